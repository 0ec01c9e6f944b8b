//! The light that is summed pixel by pixel: the Gaussian images of points.wgsl, and the faint stars of grain.wgsl.

use super::bins::{Batch, Bins};
use super::image::BAND_ROWS;
use super::lanes::{self, Lanes, Mask, Words, all, exp2, inverse, lanes_of, log2, to_words};
use super::project::Seen;
use super::spot::Spot;
use crate::render::stars::uniforms::Uniforms;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec4};
use std::f32::consts::{LOG2_E, TAU};

/// The pixels in one vector. A band's rows must have this many to spare at their ends.
pub(super) const PIXELS_PER_VECTOR: usize = 4;

/// A star's image. Its center is measured from the first pixel's.
#[derive(Clone, Copy)]
pub(super) struct Point {
    center: Vec2,
    peak: [f32; 3],
    /// The base-2 exponent of the bell at one pixel from its center.
    falloff: f32,
    /// The bell's height at its radius, which is taken off everywhere.
    rim: f32,
    /// The first and last column, and then row.
    bounds: [u16; 4],
}

#[derive(Clone, Copy)]
pub(super) struct Grain {
    spot: Spot,
    flux: f32,
}

#[inline(always)]
pub(super) fn add_points<S: Simd>(
    view: &Uniforms,
    (star, mut wanted): (&Seen<S>, Mask<S>),
    flux: Lanes<S>,
    color: [Lanes<S>; 3],
    batch: &mut Batch<Point>,
) {
    let magnitude = log2(flux + 1.0);
    let width = (magnitude.mul_add(0.085, 0.56) * view.fineness).max(0.62);
    let widths = magnitude.min(4.0).mul_add(0.2, 2.4);
    let (radius, exponent) = (width * widths, widths * widths * 0.5);
    let rim = exp2(exponent * -LOG2_E);
    let area = width * width * (1.0 - rim * (1.0 + exponent)) * TAU;
    let [red, green, blue] = lanes::scaled(color, flux * inverse(area) * view.fineness.powi(2));
    let falloff = inverse(width * width) * (-0.5 * LOG2_E);

    let (center, mut bounds) = ([star.pixel[0] - 0.5, star.pixel[1] - 0.5], [[0; lanes::LANES]; 4]);
    for axis in 0..2 {
        let first = (center[axis] - radius).ceil().max(0.0);
        let last = (center[axis] + radius).floor().min(view.size_px[axis] as f32 - 1.0);
        wanted &= first.simd_le(last) & !center[axis].is_nan();
        (bounds[2 * axis], bounds[2 * axis + 1]) = (to_words(first).to_array(), to_words(last).to_array());
    }
    for lane in lanes_of(wanted) {
        let point = Point {
            center: Vec2::new(center[0][lane], center[1][lane]),
            peak: [red[lane], green[lane], blue[lane]],
            falloff: falloff[lane],
            rim: rim[lane],
            bounds: bounds.each_ref().map(|bound| bound[lane] as u16),
        };
        for band in bounds[2][lane] / BAND_ROWS as u32..bounds[3][lane] / BAND_ROWS as u32 + 1 {
            batch.push(band, point);
        }
    }
}

#[inline(always)]
pub(super) fn add_grain<S: Simd>(
    view: &Uniforms,
    (star, mut wanted): (&Seen<S>, Mask<S>),
    flux: Lanes<S>,
    batch: &mut Batch<Grain>,
) {
    let center = [star.pixel[0] - 0.5, star.pixel[1] - 0.5];
    for (center, size_px) in center.into_iter().zip(view.size_px) {
        wanted &= center.simd_ge(0.0) & center.simd_lt(size_px as f32 - 1.0);
    }
    let fluxes = (flux.min(view.brightest_grain) * view.fineness.powi(2)).to_array();
    Spot::sort(
        (center, wanted),
        Words::splat(flux.simd, 0),
        #[inline(always)]
        |band, spot, lane| {
            batch.push(band, Grain { spot, flux: fluxes[lane] });
        },
    );
}

#[derive(Default)]
pub(super) struct Sharp {
    pub(super) points: Bins<Point>,
    pub(super) grain: Bins<Grain>,
}

impl Sharp {
    /// Adds a band's light to its pixels: that of the points to the first three numbers, and the grain to the fourth.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S, band: usize, pixels: &mut [Vec4], stride: usize) {
        for points in self.points.of(band) {
            for point in points {
                splat_point(simd, point, band * BAND_ROWS, bytemuck::cast_slice_mut(pixels), stride);
            }
        }
        for grain in self.grain.of(band) {
            for &Grain { spot, flux } in grain {
                spot.add(Vec4::W * flux, pixels, band * BAND_ROWS, stride);
            }
        }
    }
}

/// A vector holds the four numbers of four pixels in a row.
#[inline(always)]
fn splat_point<S: Simd>(simd: S, point: &Point, first_row: usize, pixels: &mut [f32], stride: usize) {
    let (Point { center, peak: [red, green, blue], falloff, rim, .. }, bounds) = (*point, point.bounds);
    let [first_column, last_column, top, bottom] = bounds.map(usize::from);
    let peak = Lanes::block_splat([red, green, blue, 0.0].simd_into(simd));
    let columns = lanes::to_float(lanes::counting(simd, 0) >> 2);
    let mut column = first_column;
    while column <= last_column {
        let across = columns + (column as f32 - center.x);
        let across = across * across * falloff;
        for row in top.max(first_row)..(bottom + 1).min(first_row + BAND_ROWS) {
            let down = row as f32 - center.y;
            let weight = (exp2(across + down * down * falloff) - rim).max(all(simd, 0.0));
            let sums = &mut pixels[4 * ((row - first_row) * stride + column)..][..lanes::LANES];
            weight.mul_add(peak, Lanes::from_slice(simd, sums)).store_slice(sums);
        }
        column += PIXELS_PER_VECTOR;
    }
}
