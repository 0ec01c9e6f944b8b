//! The buffers and textures whose size follows the picture's.

use crate::gpu::Gpu;
use crate::render::stars::levels::{self, Level};
use wgpu::{Buffer, BufferUsages, TextureView};

pub(super) const HDR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const BYTES_PER_SUM: u64 = size_of::<u32>() as u64;
const SUMS_PER_POINT: u64 = 3;
const SUMS_PER_TEXEL: u64 = 4;
/// No picture is larger, whatever the adapter allows: 8K.
const MOST_PIXELS: u64 = 7680 * 4320;

pub(super) struct Targets {
    pub(super) size: [u32; 2],
    pub(super) level_uniforms: Vec<Buffer>,
    pub(super) point_sums: Buffer,
    /// `planes` in planes.wgsl. A solid keeps a depth and a weight there.
    pub(super) plane_sums: Buffer,
    pub(super) dust_sums: Buffer,
    pub(super) glow_sums: Buffer,
    /// Each level with all coarser ones added, and then an empty one.
    pub(super) collapsed: Vec<TextureView>,
    pub(super) dust: TextureView,
    /// The bloom's levels, from half the glow's size down.
    pub(super) bloom: Vec<TextureView>,
}

/// The most pixels that a picture can have, and its longest side.
pub(crate) fn size_limits(gpu: &Gpu) -> (u64, u32) {
    let limits = gpu.device.limits();
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    ((bytes / BYTES_PER_SUM / SUMS_PER_POINT).min(MOST_PIXELS), limits.max_texture_dimension_2d)
}

/// A buffer of so many fixed-point sums.
fn sums(gpu: &Gpu, label: &str, count: u64) -> Buffer {
    gpu.buffer(label, count * BYTES_PER_SUM, BufferUsages::STORAGE)
}

impl Targets {
    pub(super) fn glow(&self) -> &TextureView {
        &self.collapsed[0]
    }

    pub(super) fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let levels: Vec<Level> = levels::of(size).collect();
        let level_sizes = levels.iter().map(|level| [level.width, level.height]);
        let finest = [levels[0].width, levels[0].height];
        let texels: u64 = levels.iter().map(|level| u64::from(level.width * level.height)).sum();
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        Self {
            size,
            level_uniforms: levels.iter().map(|level| gpu.uniform("level", level)).collect(),
            point_sums: sums(gpu, "points", SUMS_PER_POINT * pixels),
            plane_sums: sums(gpu, "planes", SUMS_PER_POINT * pixels),
            dust_sums: sums(gpu, "dust", SUMS_PER_TEXEL * texels),
            glow_sums: sums(gpu, "glow", SUMS_PER_TEXEL * texels),
            collapsed: level_sizes.chain([[1, 1]]).map(|size| gpu.texture("level", size, HDR)).collect(),
            dust: gpu.texture("dust", finest, HDR),
            bloom: (1..=levels::bloom_sizes(size))
                .map(|halvings| gpu.texture("bloom", finest.map(|side| side.div_ceil(1 << halvings)), HDR))
                .collect(),
        }
    }
}
