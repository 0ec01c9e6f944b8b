//! The layer of stars and dust, as instances for the GPU.

use crate::gpu::Gpu;
use crate::gpu::compute::ChunkedBuffer;
use crate::view::decoration::{Decoration, Lens};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::sync::Weak;
use std::sync::atomic::{AtomicU64, Ordering};

/// One entry of the GPU instance buffer: a star, or a puff of dust.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    /// The position relative to the frame's `center`, in its `unit`s.
    pub(crate) position: [f32; 3],
    /// The upper halves of two floats.
    pub(crate) weight_and_size: u32,
}

impl Instance {
    /// `weight` is light or opacity, about 1 on average. `size` is the width that its glow would
    /// have among [`StarLayer::TYPICAL_COUNT`] stars.
    pub(crate) fn new(position: Vec3, weight: f32, size: f32) -> Self {
        let upper_half = |number: f32| (number.to_bits() + 0x8000) >> 16;
        Self { position: position.to_array(), weight_and_size: upper_half(weight) << 16 | upper_half(size) }
    }

    /// The instance's weight and size.
    pub(crate) fn unpacked(&self) -> (f32, f32) {
        (f32::from_bits(self.weight_and_size & 0xffff_0000), f32::from_bits(self.weight_and_size << 16))
    }
}

/// The part of a star that seldom changes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Tint {
    pub(crate) color: [u8; 3],
    /// The share of the star's light that is a point and not a glow. [`Tint::PLAIN`] is usual.
    pub(crate) sparkle: u8,
}

impl Tint {
    pub(crate) const PLAIN: u8 = 64;

    /// Packs a velocity as a color for the Doppler color map, in units of the legend's highest speed. The shader
    /// projects it, so the camera can turn with no new frame.
    pub(crate) fn pack_velocity(velocity: Vec3) -> [u8; 3] {
        (128.5 + 42.0 * velocity).clamp(Vec3::ZERO, Vec3::splat(255.0)).to_array().map(|level| level as u8)
    }
}

/// The character of a cloud as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lighting {
    /// The total light, as brightness times area in square units of the frame.
    pub(crate) total: f32,
    /// Whether stars come in order of brightness, so that more of them is a deeper exposure.
    /// Otherwise a point's brightness shows its weight alone.
    pub(crate) ranked: bool,
    /// Whether the scene is a disk in the xy plane, whose glows must shrink when it is seen edge-on.
    pub(crate) flat: bool,
}

/// What the instances are, which decides how they are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PointKind {
    #[default]
    Stars,
    /// Samples of something smooth, each as wide as its size says at any count.
    Sample,
    /// Stars that stand only for themselves, and have next to no glow.
    Catalog,
    /// Points that hide each other, each with its size as its radius.
    Solid,
}

/// Returns an unused value for a stamp of a [`StarLayer`].
pub(crate) fn fresh_stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// A frame's stars, tints and dust, where they were made on the GPU.
#[derive(Clone, Debug)]
pub(crate) struct Resident {
    pub(crate) gpu: Weak<Gpu>,
    pub(crate) stars: ChunkedBuffer<Instance>,
    pub(crate) tints: ChunkedBuffer<Tint>,
    pub(crate) dust: ChunkedBuffer<Instance>,
    pub(crate) star_count: usize,
    pub(crate) dust_count: usize,
}

impl Resident {
    pub(crate) fn is_on(&self, gpu: &Gpu) -> bool {
        std::ptr::eq(self.gpu.as_ptr(), gpu)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StarLayer {
    /// The stars, in an order where any prefix is a fair sample.
    pub(crate) instances: Vec<Instance>,
    /// Frames with the same stamp have the same stars and dust, so a renderer that has those needs no upload.
    pub(crate) instance_stamp: Option<u64>,
    /// Frames with the same stamp have the same bodies at each rank, as far as both go.
    pub(crate) list_stamp: u64,
    /// One tint for each star.
    pub(crate) tints: Vec<Tint>,
    /// Frames with the same stamp agree on their tints, as far as both go.
    pub(crate) tint_stamp: u64,
    pub(crate) dust: Vec<Instance>,
    /// The stars, tints and dust, if they are in GPU memory. The three lists are then unused.
    pub(crate) resident: Option<Resident>,
    pub(crate) decorations: Vec<Decoration>,
    pub(crate) lenses: Vec<Lens>,
    pub(crate) lighting: Lighting,
    pub(crate) substance: PointKind,
}

impl StarLayer {
    pub(crate) const TYPICAL_COUNT: f64 = 200_000.0;
    /// More glows than this would be narrower than the renderer can draw.
    pub(crate) const MOST_GLOWS: usize = 200_000;
    /// A frame and its copies on the way to the GPU, per star.
    pub(crate) const BYTES_PER_STAR: usize = 3 * (size_of::<Instance>() + size_of::<Tint>() + 3);

    pub(crate) fn star_count(&self) -> usize {
        self.resident.as_ref().map_or(self.instances.len(), |resident| resident.star_count)
    }

    pub(crate) fn dust_count(&self) -> usize {
        self.resident.as_ref().map_or(self.dust.len(), |resident| resident.dust_count)
    }
}
