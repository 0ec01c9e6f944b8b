//! The shaders' arithmetic, for sixteen numbers at a time.
//!
//! Kernels hold no closures over vectors: one that is not inlined would lose the vector instructions of its caller.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use glam::Vec4;

pub(super) const LANES: usize = 16;
pub(super) type Lanes<S> = f32x16<S>;
pub(super) type U32Lanes<S> = u32x16<S>;
pub(super) type Mask<S> = mask32x16<S>;

#[inline(always)]
pub(super) fn all<S: Simd>(simd: S, number: f32) -> Lanes<S> {
    Lanes::splat(simd, number)
}

/// The numbers from `first` on.
#[inline(always)]
pub(super) fn counting<S: Simd>(simd: S, first: u32) -> U32Lanes<S> {
    U32Lanes::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]) + first
}

/// Converts words that are under 2³¹, which takes one instruction on any processor.
#[inline(always)]
pub(super) fn to_float<S: Simd>(words: U32Lanes<S>) -> Lanes<S> {
    words.cast_signed().to_float()
}

/// Truncates numbers from 0 to 2³¹.
#[inline(always)]
pub(super) fn to_words<S: Simd>(x: Lanes<S>) -> U32Lanes<S> {
    x.to_int::<i32x16<S>>().cast_unsigned()
}

/// The numbers of the lanes where a mask is true.
#[inline(always)]
pub(super) fn lanes_of<S: Simd>(mask: Mask<S>) -> impl Iterator<Item = usize> {
    let mut bits = mask.to_bitmask();
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// Splits sixteen items of four numbers into their components.
#[inline(always)]
pub(super) fn load_components<S: Simd, T: bytemuck::Pod>(simd: S, items: &[T; LANES]) -> [Lanes<S>; 4] {
    let rows: &[[f32; LANES]] = bytemuck::cast_slice(items);
    let (xz_low, yw_low) = Lanes::load_array(simd, rows[0]).deinterleave(Lanes::load_array(simd, rows[1]));
    let (xz_high, yw_high) = Lanes::load_array(simd, rows[2]).deinterleave(Lanes::load_array(simd, rows[3]));
    let ((x, z), (y, w)) = (xz_low.deinterleave(xz_high), yw_low.deinterleave(yw_high));
    [x, y, z, w]
}

/// The inverse of [`load_components`].
#[inline(always)]
pub(super) fn join_components<S: Simd>([x, y, z, w]: [Lanes<S>; 4]) -> [Vec4; LANES] {
    let ((xz_low, xz_high), (yw_low, yw_high)) = (x.interleave(z), y.interleave(w));
    let ((first, second), (third, fourth)) = (xz_low.interleave(yw_low), xz_high.interleave(yw_high));
    bytemuck::cast([first.to_array(), second.to_array(), third.to_array(), fourth.to_array()])
}

/// 1/x, from the processor's estimate and Newton's step.
#[inline(always)]
pub(super) fn inverse<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let estimate = x.approximate_recip();
    estimate * (-x).mul_add(estimate, 2.0)
}

/// 2^x to 1e-5. Results under 2⁻⁶⁰ are raised to that, so that no product of them is subnormal.
#[inline(always)]
pub(super) fn exp2<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let x = x.max(-60.0).min(120.0);
    let whole = x.floor();
    let part = x - whole;
    let series = part.mul_add(0.013_534_17, 0.052_011_46).mul_add(part, 0.241_442_75);
    series.mul_add(part, 0.693_003_8).mul_add(part, 1.000_002_6) * power_of_two(whole)
}

/// 2^x for whole numbers from −126 to 127.
#[inline(always)]
pub(super) fn power_of_two<S: Simd>(whole: Lanes<S>) -> Lanes<S> {
    Lanes::from_bits(to_words(whole + 127.0) << 23)
}

#[inline(always)]
pub(super) fn exp<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    exp2(x * std::f32::consts::LOG2_E)
}

/// log₂ x to 2e-5, for x that is not negative. It gives −127 for 0.
#[inline(always)]
pub(super) fn log2<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let bits = x.to_bits();
    let part = Lanes::from_bits((bits & 0x007f_ffff) | 0x3f80_0000) - 1.0;
    let series = part.mul_add(0.046_385_37, -0.196_269_66).mul_add(part, 0.417_595_8);
    series.mul_add(part, -0.709_662_8).mul_add(part, 1.441_965_6).mul_add(part, to_float(bits >> 23) - 127.0)
}

#[inline(always)]
pub(super) fn saturate<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    x.max(0.0).min(1.0)
}

#[inline(always)]
pub(super) fn mix<S: Simd>(from: Lanes<S>, to: Lanes<S>, share: Lanes<S>) -> Lanes<S> {
    (to - from).mul_add(share, from)
}

#[inline(always)]
pub(super) fn smoothstep<S: Simd>(low: f32, high: f32, x: Lanes<S>) -> Lanes<S> {
    let share = saturate((x - low) * (high - low).recip());
    share * share * share.mul_add(-2.0, 3.0)
}

#[inline(always)]
pub(super) fn mean<S: Simd>([red, green, blue]: [Lanes<S>; 3]) -> Lanes<S> {
    (red + green + blue) * (1.0 / 3.0)
}

#[inline(always)]
pub(super) fn brightest<S: Simd>([red, green, blue]: [Lanes<S>; 3]) -> Lanes<S> {
    red.max(green).max(blue)
}

#[inline(always)]
pub(super) fn scaled<S: Simd, const N: usize>(mut parts: [Lanes<S>; N], factor: Lanes<S>) -> [Lanes<S>; N] {
    for part in &mut parts {
        *part *= factor;
    }
    parts
}

/// The upper 24 bits of each word, as a number from 0 to 1.
#[inline(always)]
pub(super) fn fraction<S: Simd>(words: U32Lanes<S>) -> Lanes<S> {
    to_float(words >> 8) * (1.0 / 16_777_216.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn the_series_are_as_accurate_as_they_say() {
        dispatch!(Level::new(), simd => {
            for x in (-2000..2000).map(|step| step as f32 / 97.0) {
                assert!((exp2(all(simd, x))[0] / x.exp2() - 1.0).abs() < 1e-5, "{x}");
                assert!((log2(all(simd, x.exp2()))[0] - x).abs() < 2e-5, "{x}");
            }
        });
    }
}
