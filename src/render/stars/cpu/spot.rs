//! A place between four texels, in the form that is quickest to splat.

use super::image::BAND_ROWS;
use super::lanes::{LANES, Lanes, Mask, U32Lanes, lanes_of, to_words};
use fearless_simd::prelude::*;
use glam::Vec2;
use std::ops::{AddAssign, Mul, Sub};

/// The column and the row, with 16 bits of fraction.
#[derive(Clone, Copy)]
pub(super) struct Spot([u32; 2]);

const ONE: f32 = 65_536.0;

impl Spot {
    /// Calls `push` for each of the `wanted` places and each band that it touches, with the band, the spot and the lane.
    /// Places are measured from the first texel's center, and bands are numbered from `first_band`.
    #[inline(always)]
    pub(super) fn sort<S: Simd>(
        ([x, y], wanted): ([Lanes<S>; 2], Mask<S>),
        first_band: U32Lanes<S>,
        mut push: impl FnMut(u32, Self, usize),
    ) {
        let (x, y, last_row) = (to_words(x * ONE), to_words(y * ONE), BAND_ROWS as u32 - 1);
        let bands: [u32; LANES] = (first_band + (y >> (16 + BAND_ROWS.ilog2()))).to_array();
        let (is_on_edge, x, y) = (((y >> 16) & last_row).simd_eq(last_row), x.to_array(), y.to_array());
        for lane in lanes_of(wanted) {
            push(bands[lane], Self([x[lane], y[lane]]), lane);
        }
        for lane in lanes_of(wanted & is_on_edge) {
            push(bands[lane] + 1, Self([x[lane], y[lane]]), lane);
        }
    }

    /// Shares an amount among those of the four texels that are in a band.
    #[inline(always)]
    pub(super) fn add<T: Copy + AddAssign + Sub<Output = T> + Mul<f32, Output = T>>(
        self,
        amount: T,
        texels: &mut [T],
        first_row: usize,
        stride: usize,
    ) {
        let [column, row] = self.0.map(|own| (own >> 16) as usize);
        let part = Vec2::from_array(self.0.map(|own| f32::from(own as u16))) * ONE.recip();
        let (right, upper) =
            (amount * part.x, row.wrapping_sub(first_row).wrapping_mul(stride).wrapping_add(column));
        for (start, share) in [(upper, 1.0 - part.y), (upper.wrapping_add(stride), part.y)] {
            if let Some([first, second, ..]) = texels.get_mut(start..) {
                *first += (amount - right) * share;
                *second += right * share;
            }
        }
    }
}
