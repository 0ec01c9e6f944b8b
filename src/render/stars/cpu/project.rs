//! Where sixteen instances appear, and with what light. splat.wgsl and starlight.wgsl give the reasons.

use super::lanes::{self, LANES, Lanes, Mask, Words, all, exp2, inverse, log2, smoothstep};
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::{Instance, Tint};
use fearless_simd::prelude::*;

/// The items in groups of sixteen, the last of which is filled with zeros.
#[inline(always)]
pub(super) fn in_lanes<T: Copy + Default>(items: &[T]) -> impl Iterator<Item = [T; LANES]> {
    let (whole, rest) = items.as_chunks();
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default());
    whole.iter().copied().chain((!rest.is_empty()).then_some(last))
}

#[derive(Clone, Copy)]
pub(super) struct Seen<S: Simd> {
    pub(super) rank: Words<S>,
    pub(super) pixel: [Lanes<S>; 2],
    pub(super) scale_px: Lanes<S>,
    pub(super) nearly_depth: Lanes<S>,
    pub(super) weight: Lanes<S>,
    pub(super) size: Lanes<S>,
}

#[inline(always)]
fn along<S: Simd>([a, b, c, offset]: [f32; 4], [x, y, z]: [Lanes<S>; 3]) -> Lanes<S> {
    x.mul_add(a, y.mul_add(b, z.mul_add(c, offset)))
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, view: &Uniforms, instances: &[Instance; LANES], first_rank: usize) -> Self {
        let [x, y, z, packed] = lanes::load_components(simd, instances);
        let (depth, near) = (along(view.forward, [x, y, z]), 0.02 * view.pivot_depth);
        let (scale_px, past_pivot) = (view.focal_px / depth.max(near), depth - view.pivot_depth);
        Self {
            rank: lanes::counting(simd, first_rank as u32),
            pixel: [
                along(view.right, [x, y, z]).mul_add(scale_px, view.center_px[0]),
                along(view.down, [x, y, z]).mul_add(scale_px, view.center_px[1]),
            ],
            scale_px,
            nearly_depth: past_pivot * inverse(past_pivot.abs() + 2.0),
            weight: Lanes::from_bits(packed.to_bits() & 0xffff_0000) * smoothstep(near, 4.0 * near, depth),
            size: Lanes::from_bits(packed.to_bits() << 16),
        }
    }

    /// Which instances are in front of the camera, and among the first `count`.
    #[inline(always)]
    pub(super) fn is_among(&self, count: u32) -> Mask<S> {
        self.weight.simd_gt(0.0) & self.rank.simd_lt(count)
    }

    #[inline(always)]
    pub(super) fn dither(&self) -> Lanes<S> {
        lanes::fraction(self.rank * 0x9e37_79b9)
    }
}

/// A tint's color and sparkle, in levels from 0 to 255.
#[inline(always)]
pub(super) fn levels<S: Simd>(simd: S, tints: &[Tint; LANES]) -> ([Lanes<S>; 3], Lanes<S>) {
    let words = Words::load_array(simd, bytemuck::cast(*tints));
    let color = [
        lanes::to_float(words & 255),
        lanes::to_float((words >> 8) & 255),
        lanes::to_float((words >> 16) & 255),
    ];
    (color, lanes::to_float(words >> 24))
}

/// The share of each star's light that is in its point.
#[inline(always)]
pub(super) fn point_share<S: Simd>(view: &Uniforms, sparkle: Lanes<S>) -> Lanes<S> {
    (sparkle * (view.point_share / f32::from(Tint::PLAIN))).min(0.9)
}

/// The linear color for a tint's levels.
#[inline(always)]
pub(super) fn color<S: Simd>(view: &Uniforms, levels: [Lanes<S>; 3]) -> [Lanes<S>; 3] {
    let mut color = lanes::scaled(
        if view.is_doppler != 0 { doppler(view, levels) } else { levels },
        all(levels[0].simd, 1.0 / 255.0),
    );
    for own in &mut color {
        *own = *own * *own * own.mul_add(0.2, 0.8);
    }
    lanes::scaled(color, lanes::brightest(color) * inverse(lanes::mean(color).max(1e-6)))
}

#[inline(always)]
fn doppler<S: Simd>(view: &Uniforms, mut levels: [Lanes<S>; 3]) -> [Lanes<S>; 3] {
    let ([x, y, z, _], simd) = (view.forward, levels[0].simd);
    let away = along([x, y, z, -128.0 * (x + y + z)], levels) * (1.0 / 42.0);
    for (level, [blue, red]) in levels.iter_mut().zip([[30.0, 255.0], [105.0, 50.0], [255.0, 35.0]]) {
        let end = away.simd_gt(0.0).select(all(simd, red), all(simd, blue));
        *level = lanes::mix(all(simd, 170.0), end, away.abs().min(1.0));
    }
    levels
}

#[inline(always)]
pub(super) fn point_flux<S: Simd>(view: &Uniforms, star: &Seen<S>, point_share: Lanes<S>) -> Lanes<S> {
    let nearness = log2(star.scale_px * view.home_scale_px.recip()) * (2.0 * view.nearness_power);
    let by_rank = log2(lanes::to_float(star.rank) + view.rank_offset) * view.rank_power;
    let share = (point_share * star.weight).max(view.point_share * view.least_weight);
    let flux = share * exp2(nearness - by_rank) * view.point_light;
    (flux * inverse(flux.mul_add(1.0 / 12.0, 1.0).sqrt())).min(300.0)
}
