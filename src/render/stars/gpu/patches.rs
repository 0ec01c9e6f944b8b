//! The patterns in GPU memory, and the patches of them that a frame draws.

use super::instances::Uploader;
use super::splat::SplatPass;
use crate::gpu::{Gpu, Shader};
use crate::render::pass::Bindings;
use crate::render::stars::patches::Patch;
use crate::render::stars::patterns::Patterns;
use wgpu::{BindingResource, Buffer, BufferBinding, BufferSize, BufferUsages, CommandEncoder};

/// Returns the points of all patterns, and their tints.
pub(super) fn upload_patterns(gpu: &Gpu) -> [Buffer; 2] {
    let Patterns { points, tints, .. } = Patterns::shared();
    [bytemuck::cast_slice(points), bytemuck::cast_slice(tints)].map(|bytes: &[u8]| {
        let buffer = gpu.buffer("patterns", bytes.len() as u64, BufferUsages::STORAGE);
        gpu.queue.write_buffer(&buffer, 0, bytes);
        buffer
    })
}

pub(super) struct PatchPass {
    pass: SplatPass,
    /// The parts of the patterns that the shader reads.
    patterns: Vec<Buffer>,
    patches: Buffer,
    count: usize,
}

impl PatchPass {
    pub(super) fn new(gpu: &Gpu, shader: &Shader, patterns: &[Buffer]) -> Self {
        let patches = gpu.buffer("patches", 1 << 20, BufferUsages::STORAGE);
        Self { pass: SplatPass::new(gpu, shader), patterns: patterns.to_vec(), patches, count: 0 }
    }

    pub(super) fn upload(&mut self, uploader: &mut Uploader<'_>, patches: &[Patch]) {
        let bytes = size_of_val(patches) as u64;
        if bytes > self.patches.size() {
            self.patches = uploader.gpu.buffer("patches", bytes.next_power_of_two(), BufferUsages::STORAGE);
        }
        uploader.write(&self.patches, patches);
        self.count = patches.len();
    }

    pub(super) fn run(&self, gpu: &Gpu, encoder: &mut CommandEncoder, bindings: &Bindings<'_>, images: u32) {
        let Some(size) = BufferSize::new((self.count * size_of::<Patch>()) as u64) else { return };
        let patches =
            BindingResource::Buffer(BufferBinding { buffer: &self.patches, offset: 0, size: Some(size) });
        let own = Vec::from_iter(
            (0..).zip([patches].into_iter().chain(self.patterns.iter().map(Buffer::as_entire_binding))),
        );
        self.pass.run_patches(gpu, encoder, [bindings, &own], [self.count as u32, images]);
    }
}
