//! The buffers and textures whose size follows the picture's.

use super::uniforms::{Level, MAX_LEVELS};
use crate::gpu::Gpu;
use crate::render::table::{self, Sums, odd};
use wgpu::TextureFormat::{R32Uint, Rgba32Uint};
use wgpu::{Buffer, TextureView};

pub(super) const HDR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// Texels around each level, as in view.wgsl.
const MARGIN: u32 = 3;
const SUMS_PER_POINT: u64 = 3;
/// No picture is larger, whatever the adapter allows: 8K.
const MOST_PIXELS: u64 = 7680 * 4320;
/// Bloom is halved until it is about this many texels high.
const COARSEST_BLOOM: u32 = 16;

pub(super) struct Targets {
    pub(super) size: [u32; 2],
    pub(super) levels: Vec<Level>,
    pub(super) level_uniforms: Vec<Buffer>,
    pub(super) point_sums: Sums,
    /// Two pictures' worth, one for each half of a dispatch.
    pub(super) grain_sums: Sums,
    pub(super) dust_sums: Sums,
    pub(super) glow_sums: Sums,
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
    let row = u64::from(table::WIDTH);
    let rows = (bytes / size_of::<u32>() as u64 / row).min(u64::from(limits.max_texture_dimension_2d) - 1);
    ((rows * row / SUMS_PER_POINT).min(MOST_PIXELS), limits.max_texture_dimension_2d)
}

impl Targets {
    pub(super) fn glow(&self) -> &TextureView {
        &self.collapsed[0]
    }

    pub(super) fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let shorter_side = size[0].min(size[1]);
        let mut levels: Vec<Level> = Vec::new();
        let mut texels = 0;
        while levels.len() < 2 || (levels.len() < MAX_LEVELS && 3 << levels.len() < shorter_side) {
            let texel_px = 2 << levels.len();
            let [width, height] = size.map(|side| odd(side.div_ceil(texel_px) + 2 * MARGIN));
            levels.push(Level { first: texels, width, height, texel_px: texel_px as f32 });
            texels += width * height;
        }
        let level_sizes = levels.iter().map(|level| [level.width, level.height]);
        let finest = [levels[0].width, levels[0].height];
        let halvings = (shorter_side / 2 / COARSEST_BLOOM).max(2).ilog2();
        let pyramid = |label: &str| Sums::new(gpu, label, texels.into(), Rgba32Uint);
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        Self {
            size,
            level_uniforms: levels.iter().map(|level| gpu.uniform("level", level)).collect(),
            point_sums: Sums::new(gpu, "points", SUMS_PER_POINT * pixels, R32Uint),
            grain_sums: Sums::new(gpu, "grain", 2 * pixels, R32Uint),
            dust_sums: pyramid("dust"),
            glow_sums: pyramid("glow"),
            collapsed: level_sizes.chain([[odd(1); 2]]).map(|size| gpu.texture("level", size, HDR)).collect(),
            dust: gpu.texture("dust", finest, HDR),

            bloom: (1..=halvings)
                .map(|n| gpu.texture("bloom", finest.map(|side| odd(side >> n)), HDR))
                .collect(),
            levels,
        }
    }
}
