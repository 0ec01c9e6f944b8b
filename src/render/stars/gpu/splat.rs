//! Compute passes that run once for each instance.

use super::instances::InstanceBuffers;
use crate::gpu::{Gpu, Shader};
use crate::render::pass::{Bindings, bind};
use std::ops::Range;

const WORKGROUP_SIZE: usize = 256;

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

    /// Runs over the chunks that hold these ranks, each from its start, a chunk to a dispatch.
    pub(super) fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bindings: &Bindings<'_>,
        instances: &InstanceBuffers,
        ranks: Range<u32>,
    ) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &bind(gpu, &self.0.get_bind_group_layout(0), bindings), &[]);
        for (chunk, len) in instances.chunks(ranks) {
            pass.set_bind_group(1, &bind(gpu, &self.0.get_bind_group_layout(1), &chunk), &[]);
            pass.dispatch_workgroups(len.div_ceil(WORKGROUP_SIZE) as u32, 1, 1);
        }
    }
}
