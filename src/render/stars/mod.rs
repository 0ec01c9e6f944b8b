//! Draws stars and dust: with compute shaders on a GPU, and with their native twins where the adapter is software.

mod cpu;
mod gpu;
pub(super) mod levels;
pub(super) mod patches;
mod patterns;
mod sky;
pub(super) mod uniforms;

pub(crate) use gpu::size_limits;

use super::LayerKind;
use crate::gpu::Gpu;
use crate::view::frame::Frame;

pub(super) const ON_CPU: LayerKind =
    LayerKind { is_in: |gpu, frame, _| are_on_cpu(gpu, frame), new: |_| Box::<cpu::CpuStars>::default() };
pub(super) const ON_GPU: LayerKind = LayerKind {
    is_in: |gpu, frame, _| has_stars(frame) && !are_on_cpu(gpu, frame),
    new: |gpu| Box::new(gpu::GpuStars::new(gpu)),
};

/// A frame with no layers is drawn as an empty sky.
pub(super) fn has_stars(frame: &Frame) -> bool {
    frame.stars.star_count() > 0 || !frame.has_solids()
}

pub(super) fn are_on_cpu(gpu: &Gpu, frame: &Frame) -> bool {
    has_stars(frame) && gpu.draws_stars_on_cpu && frame.stars.resident.is_none()
}
