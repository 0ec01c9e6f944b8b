//! Logarithms and powers of two that are read off the bits of a float. They are good to within 0.05 in the
//! exponent, which suffices for error estimates.

const MANTISSA: f32 = (1 << 23) as f32;
const BIAS: f32 = 126.957;

#[inline(always)]
pub(super) fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / MANTISSA - BIAS
}

#[inline(always)]
pub(super) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-120.0, 120.0) + BIAS) * MANTISSA) as u32)
}
