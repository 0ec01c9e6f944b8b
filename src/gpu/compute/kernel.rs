//! A compute shader of the physics, put together from the files that it needs.

/// A compute shader. Its binding 0 is a `Job` struct: the dispatch's first workgroup as a `vec4u`, and then
/// the kernel's arguments. That is a storage buffer, since Mesa compiles a shader anew for each uniform that
/// it branches on.
pub(crate) struct Kernel {
    pub(crate) name: &'static str,
    pub(crate) source: &'static str,
    /// How many items one workgroup takes.
    pub(crate) items: usize,
    /// About how long an item takes, in pulls between two bodies.
    pub(crate) cost: f64,
}

macro_rules! kernel {
    ($name:literal after $($shared:literal),*; $items:expr, $cost:expr) => {
        $crate::gpu::compute::Kernel {
            name: $name,
            source: concat!(
                $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/physics/", $shared, ".wgsl")),)*
                include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/physics/", $name, ".wgsl")),
            ),
            items: $items,
            cost: $cost,
        }
    };
}
pub(crate) use kernel;

impl Kernel {
    pub(super) fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let (label, source) = (Some(self.name), wgpu::ShaderSource::Wgsl(self.source.into()));
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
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
