//! Points that hide each other: disc.wgsl, front.wgsl, surface.wgsl and relief.wgsl, which give the reasons.

use super::bins::{BATCH, Bins};
use super::image::BAND_ROWS;
use super::lanes::{self, LANES, Lanes, all, exp, exp2, inverse, lanes_of, log2};
use super::project::{Seen, in_lanes};
use super::tone::{self, Pixel};
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::StarLayer;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::{IVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;

const WIDEST_PX: f32 = 110.0;
const NARROWEST_PX: f32 = 0.9;
const LEAST_BULGE: f32 = 0.25;
const TO_LIGHT: Vec3 = Vec3::new(-0.42, -0.57, 0.71);
/// The weight at which a pixel is wholly covered.
const COVERED: f32 = 16.0;
const BACKDROP: [f32; 3] = [0.011, 0.014, 0.024];

#[derive(Clone, Copy)]
struct Disc {
    /// Measured from the first pixel's center.
    center: Vec2,
    radius_px: f32,
    nearness: f32,
    color: [u8; 3],
}

#[derive(Default)]
pub(super) struct Solid {
    discs: Bins<Disc>,
    /// The nearness of the front at each pixel. Each row's ends repeat for as far as the shading looks.
    front: Vec<f32>,
}

impl Disc {
    fn thickness(&self, view: &Uniforms) -> f32 {
        self.nearness * self.radius_px / view.focal_px
    }

    /// Visits the disc's pixels in a band, each with its place in the band, its normal and its nearness.
    #[inline(always)]
    fn cover(&self, view: &Uniforms, band: usize, mut visit: impl FnMut([usize; 2], Vec3, f32)) {
        let top = (band * BAND_ROWS) as i32;
        let end = IVec2::new(view.size_px[0] as i32, (view.size_px[1] as i32).min(top + BAND_ROWS as i32));
        let first = (self.center - self.radius_px).ceil().as_ivec2().max(IVec2::new(0, top));
        let end = ((self.center + self.radius_px).floor().as_ivec2() + 1).min(end);
        let (per_px, bulge) =
            (self.radius_px.recip(), self.thickness(view) * view.roundness.max(LEAST_BULGE));
        for row in first.y..end.y {
            for column in first.x..end.x {
                let offset = (IVec2::new(column, row).as_vec2() - self.center) * per_px;
                if offset.length_squared() < 1.0 {
                    let normal = offset.extend((1.0 - offset.length_squared()).sqrt());
                    visit([column as usize, (row - top) as usize], normal, self.nearness + bulge * normal.z);
                }
            }
        }
    }

    /// The color at a normal, in levels.
    fn lit(&self, view: &Uniforms, normal: Vec3) -> Vec3 {
        let color = Vec3::from_array(self.color.map(f32::from));
        if view.roundness == 0.0 {
            return color;
        }
        let gloss = normal.dot((TO_LIGHT + Vec3::Z).normalize()).max(0.0).powi(50);
        let lit = color * (0.42 + 0.62 * normal.dot(TO_LIGHT).max(0.0)) + 0.3 * 255.0 * gloss;
        color.lerp(lit, view.roundness).min(Vec3::splat(255.0))
    }
}

impl Solid {
    /// The rows of `pixels` are padded to whole vectors.
    pub(super) fn draw(&mut self, view: &Uniforms, layer: &StarLayer, pixels: &mut [Pixel]) {
        let [width, height] = view.size_px.map(|side| side as usize);
        let turn = |offset: &Vec2| Some(1.32 * offset.rotate(Vec2::new(0.38, 0.925)));
        let spiral = std::iter::successors(Some(Vec2::X * 1.5 * view.fineness.max(0.8)), turn);
        let spiral = Vec::from_iter(spiral.take(8));
        let (margin, padded) = (spiral[7].length() as usize + 2, width.next_multiple_of(LANES));
        let stride = padded + 2 * margin;
        self.project(view, layer);
        self.front.resize(stride * height, 0.0);
        self.front.par_chunks_mut(BAND_ROWS * stride).enumerate().with_max_len(1).for_each(
            |(band, front)| {
                front.fill(0.0);
                dispatch!(Level::new(), _ => for disc in self.discs.of(band).flatten() {
                    disc.cover(view, band, |[column, row], _, nearness| {
                        let own = &mut front[row * stride + margin + column];
                        *own = own.max(nearness);
                    });
                });
                for row in front.chunks_mut(stride) {
                    let (first, last) = (row[margin], row[margin + width - 1]);
                    row[..margin].fill(first);
                    row[margin + width..].fill(last);
                }
            },
        );

        let front = Front { nearness: &self.front, stride, margin, spiral: &spiral };
        pixels.par_chunks_mut(BAND_ROWS * padded).enumerate().with_max_len(1).for_each(|(band, pixels)| {
            let mut sums = vec![Vec4::ZERO; pixels.len()];
            dispatch!(Level::new(), simd => {
                for disc in self.discs.of(band).flatten() {
                    let depth = disc.thickness(view) * (1.5 - 1.48 * view.roundness);
                    disc.cover(view, band, |[column, row], normal, nearness| {
                        if nearness + depth >= self.front[(band * BAND_ROWS + row) * stride + margin + column] {
                            let inside = (1.0 - normal.truncate().length()) * disc.radius_px;
                            let weight = 1.0 + (15.0 * inside.min(1.0) + 240.0 * normal.z.powi(8)).floor();
                            sums[row * padded + column] += disc.lit(view, normal).extend(1.0) * weight;
                        }
                    });
                }
                let groups = pixels.as_chunks_mut().0.iter_mut().zip(sums.as_chunks().0);
                for (index, (pixels, sums)) in (0..).step_by(LANES).zip(groups) {
                    let pixel = [index % padded, band * BAND_ROWS + index / padded];
                    *pixels = tone::encode(relief(view, &front, lanes::load_components(simd, sums), pixel), pixel);
                }
            });
        });
    }

    fn project(&mut self, view: &Uniforms, layer: &StarLayer) {
        let (size, bands) =
            (view.size_px.map(|side| side as f32), (view.size_px[1] as usize).div_ceil(BAND_ROWS));
        let points = layer.instances.par_chunks(BATCH).zip(layer.tints.par_chunks(BATCH));
        self.discs.refill(points.len(), bands).zip(points).for_each(|(batch, (instances, tints))| {
            dispatch!(Level::new(), simd => for (instances, tints) in in_lanes(instances).zip(in_lanes(tints)) {
                let point = Seen::new(simd, view, &instances, 0);
                let radius_px = (point.size * point.scale_px).max(NARROWEST_PX).min(WIDEST_PX);
                let (x, y) = (point.pixel[0] - 0.5, point.pixel[1] - 0.5);
                let (top, bottom) = ((y - radius_px).ceil().max(0.0), (y + radius_px).floor().min(size[1] - 1.0));
                let is_across = (x + radius_px).simd_ge(0.0) & (x - radius_px).simd_lt(size[0]);
                let is_seen = point.weight.simd_gt(0.0) & is_across & top.simd_le(bottom);
                for lane in lanes_of(is_seen).filter(|&lane| tints[lane].sparkle > 0) {
                    let (center, color) = (Vec2::new(x[lane], y[lane]), tints[lane].color);
                    let disc = Disc { center, radius_px: radius_px[lane], nearness: point.scale_px[lane], color };
                    for band in top[lane] as u32 / BAND_ROWS as u32..=bottom[lane] as u32 / BAND_ROWS as u32 {
                        batch.push(band, disc);
                    }
                }
            });
        });
    }
}

/// The finished front, and the offsets at which the shading looks at it.
struct Front<'a> {
    nearness: &'a [f32],
    stride: usize,
    margin: usize,
    spiral: &'a [Vec2],
}

impl Front<'_> {
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, [column, row]: [usize; 2], offset: Vec2) -> Lanes<S> {
        let [right, down] = (offset + 0.5).floor().as_ivec2().to_array().map(|whole| whole as isize);
        let row = row.saturating_add_signed(down).min(self.nearness.len() / self.stride - 1);
        let start = (row * self.stride + self.margin + column).saturating_add_signed(right);
        Lanes::from_slice(simd, &self.nearness[start..][..LANES])
    }

    /// Eye-dome lighting.
    #[inline(always)]
    fn shade<S: Simd>(&self, simd: S, view: &Uniforms, pixel: [usize; 2]) -> Lanes<S> {
        let (own, mut rise) = (self.at(simd, pixel, Vec2::ZERO).max(1e-30), all(simd, 0.0));
        for &offset in self.spiral {
            let mut slopes = [self.at(simd, pixel, offset), self.at(simd, pixel, -offset)];
            for other in &mut slopes {
                let slope = ((*other / own - 1.0) * (view.focal_px / offset.length())).min(1e9);
                *other = other.simd_gt(0.0).select(slope, all(simd, 0.0));
            }
            let (steep, hollow) = (slopes[0].max(slopes[1]).max(0.0), (slopes[0] + slopes[1]).max(0.0));
            rise += steep * inverse(steep + 4.0) * 0.5 + hollow * inverse(hollow + 3.0) * 0.8;
        }
        exp(rise * (0.15 * view.roundness - 0.3))
    }
}

/// The linear color of sixteen pixels of a row, from their weighted colors and their weights.
#[inline(always)]
fn relief<S: Simd>(
    view: &Uniforms,
    front: &Front<'_>,
    sums: [Lanes<S>; 4],
    pixel: [usize; 2],
) -> [Lanes<S>; 3] {
    let (simd, weight) = (sums[3].simd, sums[3]);
    let across = lanes::to_float(lanes::counting(simd, pixel[0] as u32)) + (0.5 - view.center_px[0]);
    let down = pixel[1] as f32 + 0.5 - view.center_px[1];
    let vignette =
        inverse(across.mul_add(across, down * down).mul_add(3.0 / (720.0 * view.fineness).powi(2), 1.0));
    let mut color = [vignette; 3];
    for (own, backdrop) in color.iter_mut().zip(BACKDROP) {
        *own = own.mul_add(backdrop, view.black);
    }
    if weight.simd_gt(0.0).any_true() {
        let (light, per_level) =
            (front.shade(simd, view, pixel) * (1.25 * view.exposure), inverse(weight.max(1.0) * 255.0));
        for (own, sum) in color.iter_mut().zip(sums) {
            let surface = exp2(log2(sum * per_level) * 2.2) * light;
            *own = lanes::saturate(lanes::mix(*own, surface, (weight * (1.0 / COVERED)).min(1.0)));
        }
    }
    color
}
