//! The light that is summed pixel by pixel: the Gaussian images of image.wgsl, and the specks of planes.wgsl.

use super::bins::{Batch, Bins};
use super::image::BAND_ROWS;
use super::lanes::{self, Lanes, Mask, U32Lanes, all, exp2, inverse, lanes_of, log2, to_words};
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
    peak: [f32; 4],
    /// The base-2 exponent of the bell at one pixel from its center.
    falloff: f32,
    /// The bell's height at its radius, which is taken off everywhere.
    rim: f32,
    /// The first and last column, and then row.
    bounds: [u16; 4],
}

/// A grain's light, or the optical depth of a bit of thread.
#[derive(Clone, Copy)]
pub(super) struct Speck {
    spot: Spot,
    amount: f32,
}

/// The share of a pattern's point that is drawn as a blob and not pixel by pixel, as in patch.wgsl.
#[inline(always)]
pub(super) fn wide_share<S: Simd>(width_px: Lanes<S>) -> Lanes<S> {
    lanes::saturate((width_px - 0.9) * (1.0 / 0.6))
}

#[inline(always)]
pub(super) fn add_points<S: Simd>(
    view: &Uniforms,
    (star, mut wanted): (&Seen<S>, Mask<S>),
    flux: Lanes<S>,
    color: [Lanes<S>; 4],
    batch: &mut Batch<Point>,
) {
    let magnitude = log2(flux + 1.0);
    let width = (magnitude.mul_add(0.085 * view.fineness, 0.47 * view.fineness.sqrt())).max(0.58);
    let widths = magnitude.min(4.0).mul_add(0.2, 2.4);
    let (radius, exponent) = (width * widths, widths * widths * 0.5);
    let rim = exp2(exponent * -LOG2_E);
    let area = width * width * (1.0 - rim * (1.0 + exponent)) * TAU;
    let peaks = lanes::join_components(lanes::scaled(color, flux * inverse(area) * view.fineness.powi(2)));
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
            peak: peaks[lane].to_array(),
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
pub(super) fn add_specks<S: Simd>(
    view: &Uniforms,
    (star, mut wanted): (&Seen<S>, Mask<S>),
    amount: Lanes<S>,
    batch: &mut Batch<Speck>,
) {
    let center = [star.pixel[0] - 0.5, star.pixel[1] - 0.5];
    for (center, size_px) in center.into_iter().zip(view.size_px) {
        wanted &= center.simd_ge(0.0) & center.simd_lt(size_px as f32 - 1.0);
    }
    let amounts = amount.to_array();
    Spot::sort(
        (center, wanted),
        U32Lanes::splat(amount.simd, 0),
        #[inline(always)]
        |band, spot, lane| {
            batch.push(band, Speck { spot, amount: amounts[lane] });
        },
    );
}

#[derive(Default)]
pub(super) struct Sharp {
    pub(super) points: Bins<Point>,
    pub(super) grain: Bins<Speck>,
    pub(super) threads: Bins<Speck>,
}

/// The sums of one band of rows.
pub(super) struct Sums {
    pub(super) stride: usize,
    pub(super) points: Vec<Vec4>,
    pub(super) grain: Vec<f32>,
    pub(super) threads: Vec<f32>,
}

impl Sums {
    pub(super) fn new(width: usize) -> Self {
        let stride = width + PIXELS_PER_VECTOR;
        let len = BAND_ROWS * stride;
        Self { stride, points: vec![Vec4::ZERO; len], grain: vec![0.0; len], threads: vec![0.0; len] }
    }
}

impl Sharp {
    /// Replaces the sums with those of a band.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S, band: usize, sums: &mut Sums) {
        sums.points.fill(Vec4::ZERO);
        for points in self.points.of(band) {
            for point in points {
                splat_point(
                    simd,
                    point,
                    band * BAND_ROWS,
                    bytemuck::cast_slice_mut(&mut sums.points),
                    sums.stride,
                );
            }
        }
        for (bins, pixels) in [(&self.grain, &mut sums.grain), (&self.threads, &mut sums.threads)] {
            pixels.fill(0.0);
            for specks in bins.of(band) {
                for &Speck { spot, amount } in specks {
                    spot.add(amount, pixels, band * BAND_ROWS, sums.stride);
                }
            }
        }
    }
}

/// A vector holds the four numbers of four pixels in a row.
#[inline(always)]
fn splat_point<S: Simd>(simd: S, point: &Point, first_row: usize, pixels: &mut [f32], stride: usize) {
    let (Point { center, peak, falloff, rim, .. }, bounds) = (*point, point.bounds);
    let [first_column, last_column, top, bottom] = bounds.map(usize::from);
    let peak = Lanes::block_splat(peak.simd_into(simd));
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
