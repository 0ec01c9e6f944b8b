//! A compute shader of the physics.

use crate::gpu::Shader;

/// A compute shader. Its binding 0 is a `Job` struct: the dispatch's first workgroup as a `vec4u`, and then
/// the kernel's arguments. That is a storage buffer, since Mesa compiles a shader anew for each uniform that
/// it branches on.
pub(crate) struct Kernel {
    pub(crate) shader: Shader,
    /// How many items one workgroup takes.
    pub(crate) items: usize,
    /// About how long an item takes, in pulls between two bodies.
    pub(crate) cost: f64,
}

impl Kernel {
    pub(crate) const fn new(shader: Shader, items: usize, cost: f64) -> Self {
        Self { shader, items, cost }
    }

    pub(super) fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(self.shader.name),
            layout: None,
            module: &self.shader.compile(device),
            entry_point: Some("main"),
            // Each kernel writes its workgroup's memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}
