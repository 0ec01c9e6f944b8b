//! Where sixteen instances appear, and with what light. seen.wgsl and stars.wgsl give the reasons.

use super::lanes::{self, LANES, Lanes, Mask, U32Lanes, all, exp2, inverse, log2, smoothstep};
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::{Instance, Tint};
use fearless_simd::prelude::*;

/// As in view.wgsl and lens.wgsl.
pub(super) const SHADOW_RADII: f32 = 2.6;
const MOST_MAGNIFICATION: f32 = 5.0;
const FAINTEST_IMAGE: f32 = 0.004;

/// Whether each image that an instance has is the secondary one.
#[inline(always)]
pub(super) fn images(view: &Uniforms) -> impl Iterator<Item = bool> {
    [false, true].into_iter().take(1 + usize::from(view.lens_count > 0))
}

/// The items in groups of sixteen, the last of which is filled with zeros.
#[inline(always)]
pub(super) fn in_lanes<T: Copy + Default>(items: &[T]) -> impl Iterator<Item = [T; LANES]> {
    let (whole, rest) = items.as_chunks();
    let last = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or_default());
    whole.iter().copied().chain((!rest.is_empty()).then_some(last))
}

#[derive(Clone, Copy)]
pub(super) struct Seen<S: Simd> {
    pub(super) rank: U32Lanes<S>,
    pub(super) pixel: [Lanes<S>; 2],
    pub(super) scale_px: Lanes<S>,
    depth: Lanes<S>,
    pub(super) nearly_depth: Lanes<S>,
    pub(super) weight: Lanes<S>,
    pub(super) size: Lanes<S>,
    /// The factor by which lenses enlarge the image.
    pub(super) magnification: Lanes<S>,
}

#[inline(always)]
fn along<S: Simd>([a, b, c, offset]: [f32; 4], [x, y, z]: [Lanes<S>; 3]) -> Lanes<S> {
    x.mul_add(a, y.mul_add(b, z.mul_add(c, offset)))
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, view: &Uniforms, instances: &[Instance; LANES], first_rank: usize) -> Self {
        Self::through(simd, view, &[view.right, view.down, view.forward], instances, first_rank)
    }

    /// Sees instances that these rows take to view space.
    #[inline(always)]
    pub(super) fn through(
        simd: S,
        view: &Uniforms,
        &[right, down, forward]: &[[f32; 4]; 3],
        instances: &[Instance; LANES],
        first_rank: usize,
    ) -> Self {
        let [x, y, z, packed] = lanes::load_components(simd, instances);
        let (depth, near) = (along(forward, [x, y, z]), 0.02 * view.pivot_depth);
        let (scale_px, past_pivot) = (view.focal_px / depth.max(near), depth - view.pivot_depth);
        Self {
            rank: lanes::counting(simd, first_rank as u32),
            pixel: [
                along(right, [x, y, z]).mul_add(scale_px, view.center_px[0]),
                along(down, [x, y, z]).mul_add(scale_px, view.center_px[1]),
            ],
            scale_px,
            depth,
            magnification: all(simd, 1.0),
            nearly_depth: past_pivot * inverse(past_pivot.abs() + 2.0),
            weight: Lanes::from_bits(packed.to_bits() & 0xffff_0000) * smoothstep(near, 4.0 * near, depth),
            size: Lanes::from_bits(packed.to_bits() << 16),
        }
    }

    /// The weight times the square pixels in a square unit of length.
    #[inline(always)]
    pub(super) fn weighted_area(&self) -> Lanes<S> {
        self.weight * self.magnification * self.scale_px * self.scale_px
    }

    /// The primary image through the lenses, or the secondary one through the strongest. lens.wgsl gives the reasons.
    #[inline(always)]
    pub(super) fn lensed(&self, view: &Uniforms, is_secondary: bool) -> Self {
        let (mut image, simd) = (*self, self.depth.simd);
        if is_secondary {
            image.magnification = all(simd, 0.0);
        }
        for &[x, y, depth, radius] in &view.lenses[..view.lens_count as usize] {
            let (offset, behind) = ([self.pixel[0] - x, self.pixel[1] - y], (self.depth - depth).max(0.0));
            let einstein_squared = behind * self.scale_px * (2.0 * radius * view.focal_px / depth);
            let away = offset[0].mul_add(offset[0], offset[1].mul_add(offset[1], 1e-4)).sqrt();
            let (root, sign) =
                (away.mul_add(away, einstein_squared * 4.0).sqrt(), if is_secondary { -1.0 } else { 1.0 });
            let (seen_at, shadow_px) =
                (root.mul_add(sign, away) * 0.5, SHADOW_RADII * radius * view.focal_px / depth);
            let gain = (away.mul_add(away, einstein_squared * 2.0) / (away * root * 2.0) + 0.5 * sign)
                .min(MOST_MAGNIFICATION);
            let hidden = (1.0 - smoothstep(0.9 * shadow_px, 1.1 * shadow_px, seen_at.abs()))
                * (behind * radius.recip()).min(1.0);
            let (gain, stretch) = (gain * (1.0 - hidden), seen_at / away - 1.0);
            if is_secondary {
                let is_stronger = gain.simd_gt(image.magnification.max(FAINTEST_IMAGE));
                image.magnification = is_stronger.select(gain, image.magnification);
                for ((pixel, own), offset) in image.pixel.iter_mut().zip(self.pixel).zip(offset) {
                    *pixel = is_stronger.select(offset.mul_add(stretch, own), *pixel);
                }
            } else {
                image.magnification *= gain;
                for (pixel, offset) in image.pixel.iter_mut().zip(offset) {
                    *pixel += offset * stretch;
                }
            }
        }
        image
    }

    /// Which instances are in front of the camera, and among the first `count`.
    #[inline(always)]
    pub(super) fn is_among(&self, count: u32) -> Mask<S> {
        (self.weight * self.magnification).simd_gt(0.0) & self.rank.simd_lt(count)
    }

    #[inline(always)]
    pub(super) fn dither(&self) -> Lanes<S> {
        lanes::fraction(self.rank * 0x9e37_79b9)
    }
}

/// A tint's color and sparkle, in levels from 0 to 255.
#[inline(always)]
pub(super) fn levels<S: Simd>(simd: S, tints: &[Tint; LANES]) -> ([Lanes<S>; 3], Lanes<S>) {
    let words = U32Lanes::load_array(simd, bytemuck::cast(*tints));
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
pub(super) fn color<S: Simd>(levels: [Lanes<S>; 3]) -> [Lanes<S>; 3] {
    let mut color = lanes::scaled(levels, all(levels[0].simd, 1.0 / 255.0));
    for own in &mut color {
        *own = *own * *own * own.mul_add(0.2, 0.8);
    }
    lanes::scaled(color, lanes::brightest(color) * inverse(lanes::mean(color).max(1e-6)))
}

#[inline(always)]
pub(super) fn doppler<S: Simd>(view: &Uniforms, mut levels: [Lanes<S>; 3]) -> [Lanes<S>; 3] {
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
    leveled_off(share * star.magnification * exp2(nearness - by_rank) * view.point_light)
}

#[inline(always)]
pub(super) fn leveled_off<S: Simd>(flux: Lanes<S>) -> Lanes<S> {
    (flux * inverse(flux.mul_add(1.0 / 12.0, 1.0).sqrt())).min(300.0)
}
