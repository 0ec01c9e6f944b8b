//! The sizes of the pyramids that soft light is summed and blurred in.

use bytemuck::{Pod, Zeroable};

pub(in crate::render) const MAX_LEVELS: usize = 12;
/// Texels around each level, as in view.wgsl.
pub(super) const MARGIN: u32 = 3;
/// Bloom is halved until it is about this many texels high.
const COARSEST_BLOOM: u32 = 16;
/// How much of each size of bloom comes from the wider ones.
const BLOOM_REACH: f32 = 0.6;
/// Sizes with more texels than this across the scene only pass the wider ones on, so that bloom is
/// equally wide at any resolution.
const FINEST_BLOOM: f32 = 260.0;

/// `Level` in view.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(in crate::render) struct Level {
    pub(in crate::render) first: u32,
    pub(in crate::render) width: u32,
    pub(in crate::render) height: u32,
    pub(in crate::render) texel_px: f32,
}

/// The levels for a picture of this size, from the finest on.
pub(super) fn of(size: [u32; 2]) -> impl Iterator<Item = Level> {
    let indices = (0..MAX_LEVELS).take_while(move |&index| index < 2 || 3 << index < size[0].min(size[1]));
    indices.scan(0, move |texels, index| {
        let [width, height] = size.map(|side| side.div_ceil(2 << index) + 2 * MARGIN);
        let first = std::mem::replace(texels, *texels + width * height);
        Some(Level { first, width, height, texel_px: (2 << index) as f32 })
    })
}

/// How many times the finest level is halved for the bloom.
pub(super) fn bloom_sizes(size: [u32; 2]) -> usize {
    (size[0].min(size[1]) / 2 / COARSEST_BLOOM).max(2).ilog2() as usize
}

/// The share of one size of bloom that comes from the next smaller size.
pub(super) fn wider_bloom_share(index: usize, fineness: f32) -> f32 {
    if 720.0 * fineness / (4 << index) as f32 > FINEST_BLOOM { 1.0 } else { BLOOM_REACH }
}
