//! Linear light to a picture's levels, as in tone.wgsl and encode.wgsl.

use super::lanes::{self, LANES, Lanes, U32Lanes, all, inverse, mix, saturate};
use super::project::SHADOW_RADII;
use crate::render::stars::uniforms::Uniforms;
use fearless_simd::prelude::*;

/// Red, green, blue and alpha, in the order of their bytes.
pub(super) type Pixel = u32;

const REDDENING: [f32; 3] = [0.62, 1.0, 1.42];
const SATURATION: f32 = 1.2;
const TOE: f32 = 0.009;
const POWER: f32 = 0.92;
const HALF: f32 = 0.62;
const BLACK_TINT: [f32; 3] = [0.8, 1.0, 1.7];

/// The sums at sixteen pixels of a row.
pub(super) struct Planes<S: Simd> {
    /// The glow with its bloom.
    pub(super) soft: [Lanes<S>; 4],
    pub(super) points: [Lanes<S>; 4],
    pub(super) grain: Lanes<S>,
    /// The optical depth.
    pub(super) depth: Lanes<S>,
}

#[inline(always)]
fn linear_light<S: Simd>(
    view: &Uniforms,
    Planes { soft, points, grain, depth }: Planes<S>,
    [column, row]: [usize; 2],
) -> [Lanes<S>; 3] {
    let (mut shown, mut light) = (all(grain.simd, 1.0), points);
    for &[x, y, depth, radius] in &view.lenses[..view.lens_count as usize] {
        let across = lanes::to_float(lanes::counting(grain.simd, column as u32)) + (0.5 - x);
        let shadow_px = SHADOW_RADII * radius * view.focal_px / depth;
        shown *= lanes::smoothstep(
            0.9 * shadow_px,
            1.1 * shadow_px,
            across.mul_add(across, (row as f32 + 0.5 - y).powi(2)).sqrt(),
        );
    }
    let grain = grain * inverse(lanes::mean([soft[0], soft[1], soft[2]]) + 1e-4);
    for (light, soft) in light.iter_mut().zip(soft) {
        *light += (soft + 1e-4).mul_add(grain, soft * view.glow_shown) * shown;
    }
    let mut color = [light[0], light[1], light[2]];
    let depth = (depth * lanes::saturate(light[3] * inverse(lanes::mean(color).max(1e-9)))).min(1e4);
    for (own, reddening) in color.iter_mut().zip(REDDENING) {
        let root = depth.mul_add(0.5 * reddening, 1.0);
        *own = (*own * inverse(root * root) * view.exposure).min(1e9);
    }
    color
}

/// Develops sixteen pixels of a row.
#[inline(always)]
pub(super) fn develop<S: Simd>(
    view: &Uniforms,
    planes: Planes<S>,
    first_pixel: [usize; 2],
) -> [Pixel; LANES] {
    let mut color = linear_light(view, planes, first_pixel);
    let (gray, simd) = (lanes::mean(color), color[0].simd);
    for own in &mut color {
        *own = mix(gray, *own, all(simd, SATURATION)).max(*own * 0.5);
    }
    let brightest = lanes::brightest(color).max(1e-9);
    let stretched = lanes::exp2(lanes::log2(brightest * brightest * inverse(brightest + TOE)) * POWER);
    let top = stretched * inverse(stretched + HALF);
    let (per_light, whiteness) = (inverse(brightest), top * top * top);
    for (own, tint) in color.iter_mut().zip(BLACK_TINT) {
        let (level, lift) =
            (saturate(mix(*own * per_light, all(simd, 1.0), whiteness) * top * 1.03), view.black * tint);
        *own = level.mul_add(1.0 - lift, lift);
    }
    encode(color, first_pixel)
}

/// Converts colors from 0 to 1 to dithered sRGB.
#[inline(always)]
pub(super) fn encode<S: Simd>(color: [Lanes<S>; 3], [column, row]: [usize; 2]) -> [Pixel; LANES] {
    let simd = color[0].simd;
    let noise = lanes::counting(simd, column as u32) * 0xc13f_a9a9 + (row as u32).wrapping_mul(0x91e1_0da5);
    let (rounding, mut pixels) =
        (lanes::fraction(noise).mul_add(0.98, 0.01), U32Lanes::splat(simd, 0xff00_0000));
    for (linear, shift) in color.into_iter().zip([0, 8, 16]) {
        pixels |= lanes::to_words(srgb(linear).mul_add(255.0, rounding).min(255.0)) << shift;
    }
    pixels.to_array()
}

/// The power of sRGB is a rational function of the square root here, which is right to a tenth of a level.
#[inline(always)]
fn srgb<S: Simd>(linear: Lanes<S>) -> Lanes<S> {
    let root = linear.sqrt();
    let power =
        root.mul_add(-0.069_986_05, 0.974_099_5).mul_add(root, 0.345_463_6).mul_add(root, -0.010_343_44)
            * inverse(root + 0.239_597_8);
    linear.simd_lt(0.003_130_8).select(linear * 12.92, power)
}
