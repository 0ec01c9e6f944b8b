//! Linear light to a picture's levels, as in tone.wgsl and encode.wgsl.

use super::lanes::{self, LANES, Lanes, Words, all, inverse, mix, saturate};
use crate::render::stars::uniforms::Uniforms;
use fearless_simd::prelude::*;

/// Red, green, blue and alpha, in the order of their bytes.
pub(super) type Pixel = u32;

const SATURATION: f32 = 1.3;
const BLACK_TINT: [f32; 3] = [0.8, 1.0, 1.7];

/// Develops sixteen pixels of a row. `soft` is the glow with its bloom, and `sharp` the points and the grain.
#[inline(always)]
pub(super) fn develop<S: Simd>(
    view: &Uniforms,
    soft: [Lanes<S>; 4],
    sharp: [Lanes<S>; 4],
    first_pixel: [usize; 2],
) -> [Pixel; LANES] {
    let (simd, grain) = (soft[0].simd, sharp[3] * inverse(soft[3] + 1e-4));
    let mut light = [all(simd, 0.0); 3];
    for channel in 0..3 {
        let linear =
            (soft[channel] + 1e-4).mul_add(grain, soft[channel].mul_add(view.glow_shown, sharp[channel]));
        light[channel] = (linear * view.exposure).min(1e9);
    }
    let (gray, mut bent) = (lanes::mean(light), light);
    for (light, bent) in light.iter_mut().zip(&mut bent) {
        *light = mix(gray, *light, all(simd, SATURATION)).max(*light * 0.5);
        let stretched = *light * (*light + 0.003);
        *bent = stretched * inverse((*light + 0.012).mul_add(0.72, stretched));
    }
    let top = lanes::brightest(bent);
    let mut color = lanes::scaled(light, top * inverse(lanes::brightest(light).max(1e-9)));
    for channel in 0..3 {
        let (own, lift) =
            (saturate(mix(color[channel], bent[channel], top) * 1.03), view.black * BLACK_TINT[channel]);
        color[channel] = own.mul_add(1.0 - lift, lift);
    }
    encode(color, first_pixel)
}

/// Converts colors from 0 to 1 to dithered sRGB.
#[inline(always)]
pub(super) fn encode<S: Simd>(color: [Lanes<S>; 3], [column, row]: [usize; 2]) -> [Pixel; LANES] {
    let simd = color[0].simd;
    let noise = lanes::counting(simd, column as u32) * 0xc13f_a9a9 + (row as u32).wrapping_mul(0x91e1_0da5);
    let (rounding, mut pixels) =
        (lanes::fraction(noise).mul_add(0.98, 0.01), Words::splat(simd, 0xff00_0000));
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
