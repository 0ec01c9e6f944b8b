//! Compute passes that run once for each instance, or for each point of a patch.

use super::instances::InstanceBuffers;
use crate::gpu::{Gpu, Shader};
use crate::render::pass::{Bindings, bind};

const WORKGROUP_SIZE: usize = 256;
/// As in patch.wgsl.
const PATCHES_IN_A_ROW: u32 = 256;

pub(super) struct SplatPass(wgpu::ComputePipeline);

impl SplatPass {
    pub(super) fn new(gpu: &Gpu, shader: &Shader) -> Self {
        Self(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(shader.name),
            layout: None,
            module: &shader.compile(&gpu.device),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        }))
    }

    fn begin<'a>(
        &self,
        gpu: &Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        bindings: &Bindings<'_>,
    ) -> wgpu::ComputePass<'a> {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &bind(gpu, &self.0.get_bind_group_layout(0), bindings), &[]);
        pass
    }

    /// Runs over the first `count` instances, for so many images of each, a chunk to a dispatch.
    pub(super) fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bindings: &Bindings<'_>,
        instances: &InstanceBuffers,
        [count, images]: [u32; 2],
    ) {
        let mut pass = self.begin(gpu, encoder, bindings);
        for (chunk, len) in instances.chunks(count as usize) {
            pass.set_bind_group(1, &bind(gpu, &self.0.get_bind_group_layout(1), &chunk), &[]);
            pass.dispatch_workgroups(len.div_ceil(WORKGROUP_SIZE) as u32, images, 1);
        }
    }

    /// Runs over `count` patches, which are bound with their patterns in the second group.
    pub(super) fn run_patches(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        [bindings, patches]: [&Bindings<'_>; 2],
        [count, images]: [u32; 2],
    ) {
        let mut pass = self.begin(gpu, encoder, bindings);
        pass.set_bind_group(1, &bind(gpu, &self.0.get_bind_group_layout(1), patches), &[]);
        pass.dispatch_workgroups(PATCHES_IN_A_ROW, count.div_ceil(PATCHES_IN_A_ROW), images);
    }
}
