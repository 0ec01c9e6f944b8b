//! What a model hands to the renderer: one moment, with no physics left in it.

use crate::base::bodies::Bodies;
use crate::base::color::ColorMap;
use crate::base::params::Settings;
use crate::base::units::Dimension;
use crate::gpu::Gpu;
use crate::gpu::compute::ChunkedBuffer;
use crate::view::figure::Figure;
use crate::view::plot_panel::PlotPanel;
use crate::view::touch::{Sling, Trace};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

/// One entry of the GPU instance buffer: a star, or a puff of dust.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub(crate) struct Instance {
    /// The position relative to [`Frame::center`], in [`Frame::unit`]s.
    pub(crate) position: [f32; 3],
    /// The upper halves of two floats.
    pub(crate) weight_and_size: u32,
}

impl Instance {
    /// `weight` is light or opacity, about 1 on average. `size` is the width that its glow would
    /// have among [`Frame::TYPICAL_COUNT`] stars.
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
    /// How much of its light is a point rather than a glow, where [`Tint::PLAIN`] is usual.
    pub(crate) sparkle: u8,
}

impl Tint {
    pub(crate) const PLAIN: u8 = 64;

    /// Packs a velocity as a color for [`ColorMap::Doppler`], in units of the legend's highest speed. The shader
    /// projects it, so the camera can turn with no new frame.
    pub(crate) fn pack_velocity(velocity: Vec3) -> [u8; 3] {
        (128.5 + 42.0 * velocity).clamp(Vec3::ZERO, Vec3::splat(255.0)).to_array().map(|level| level as u8)
    }
}

/// The character of a cloud as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Lighting {
    /// The total light, as brightness times area in square [`Frame::unit`]s.
    pub(crate) total: f32,
    /// Whether stars come in order of brightness, so that more of them is a deeper exposure.
    /// Otherwise a point's brightness shows its weight alone.
    pub(crate) ranked: bool,
    /// Whether the scene is a disk in the xy plane, whose glows must shrink when it is seen edge-on.
    pub(crate) flat: bool,
}

/// What the instances are, which decides how they are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Substance {
    #[default]
    Stars,
    /// Samples of something smooth, each as wide as its size says at any count.
    Sample,
    /// Stars that stand only for themselves, and have next to no glow.
    Catalog,
    /// Points that hide each other, each with its size as its radius.
    Solid,
}

/// The quantity that bodies are colored by, and the range that the color map spans.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Legend {
    pub(crate) title: &'static str,
    pub(crate) unit: Dimension,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) is_logarithmic: bool,
    pub(crate) map: ColorMap,
}

impl Legend {
    /// A logarithmic legend for [`color::ramp`](crate::base::color::ramp).
    pub(crate) fn plain(title: &'static str, unit: Dimension, low: f64, high: f64) -> Self {
        Self { title, unit, low, high, is_logarithmic: true, map: ColorMap::Dusk }
    }
}

/// The file that the stars are from, to tell of the one under the pointer.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub(crate) bodies: Arc<Bodies>,
    /// Each star's row in the file. A star that was thrown in has a number past the last row.
    pub(crate) rows: Arc<[u32]>,
    pub(crate) speeds: Vec<f32>,
}

/// Returns an unused value for [`Frame::tint_stamp`].
pub(crate) fn fresh_stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

/// A name to write under something. Lengths are the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub(crate) name: &'static str,
    /// The position relative to [`Frame::center`].
    pub(crate) position: DVec3,
    pub(crate) radius: f64,
    /// How far it is from the first one.
    pub(crate) distance: Option<f64>,
    pub(crate) opacity: f32,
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
    /// Each buffer has room for whole rows of this many, as the renderer copies them.
    pub(crate) const ROW: usize = 8192;

    pub(crate) fn is_on(&self, gpu: &Gpu) -> bool {
        std::ptr::eq(self.gpu.as_ptr(), gpu)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    /// The stars, in an order where any prefix is a fair sample.
    pub(crate) stars: Vec<Instance>,
    /// One tint for each star.
    pub(crate) tints: Vec<Tint>,
    /// Frames with the same stamp agree on their tints, as far as both go.
    pub(crate) tint_stamp: u64,
    pub(crate) dust: Vec<Instance>,
    /// The stars, tints and dust, if they are in GPU memory. The three lists are then unused.
    pub(crate) resident: Option<Resident>,
    pub(crate) lighting: Lighting,
    pub(crate) substance: Substance,
    pub(crate) subject: Option<Subject>,
    pub(crate) legend: Option<Legend>,
    pub(crate) labels: Vec<Label>,
    pub(crate) traces: Vec<Trace>,
    /// If things can be thrown in.
    pub(crate) sling: Option<Sling>,
    pub(crate) figure: Figure,
    pub(crate) plot_panel: PlotPanel,
    /// Side B's frame in a comparison. This frame is then side A's, and has the plot panel of both.
    pub(crate) twin: Option<Box<Frame>>,
    /// How this side differs from the other.
    pub(crate) differences: Vec<String>,
    /// The point that the camera follows.
    pub(crate) center: DVec3,
    pub(crate) center_of_mass: DVec3,
    /// The world length of one unit of an instance's position.
    pub(crate) unit: f64,
    /// The world radius that fills the view at zoom 1. It changes only to keep two galaxies in view.
    pub(crate) home_radius: f64,
    /// How many times larger [`Frame::unit`] is than it was at the start.
    pub(crate) swell: f64,
    /// The world radius that frames the bodies now.
    pub(crate) radius: f64,
}

impl Frame {
    pub(crate) const TYPICAL_COUNT: f64 = 200_000.0;
    /// More glows than this would be narrower than the renderer can draw.
    pub(crate) const MOST_GLOWS: usize = 200_000;
    /// A frame and its copies on the way to the GPU, per star.
    pub(crate) const BYTES_PER_STAR: usize = 3 * (size_of::<Instance>() + size_of::<Tint>() + 3);

    pub(crate) fn star_count(&self) -> usize {
        self.resident.as_ref().map_or(self.stars.len(), |resident| resident.star_count)
    }

    pub(crate) fn dust_count(&self) -> usize {
        self.resident.as_ref().map_or(self.dust.len(), |resident| resident.dust_count)
    }

    /// Makes it a frame with no stars, for a figure of this home radius.
    pub(crate) fn stage(&mut self, center: DVec3, home_radius: f64) {
        let (figure, plot_panel) = (std::mem::take(&mut self.figure), std::mem::take(&mut self.plot_panel));
        let (center_of_mass, unit, radius) = (center, home_radius, home_radius);
        *self = Self {
            figure,
            plot_panel,
            center,
            center_of_mass,
            unit,
            home_radius,
            swell: 1.0,
            radius,
            ..Self::default()
        };
    }
}

/// The moment and the level of detail that a model should fill a frame with.
#[derive(Clone, Copy)]
pub(crate) struct Sampling<'a> {
    /// How far before the model's own time the picture is, up to one step.
    pub(crate) lag: f64,
    pub(crate) max_stars: usize,
    /// The run's settings, of which a model reads those that say how it is shown.
    pub(crate) settings: &'a Settings,
}
