//! The dust's optical depth, and how it dims what is behind it: dust.wgsl, shadow.wgsl and the end of collapse.wgsl.

use super::bins::BATCH;
use super::image::Image;
use super::lanes::{self, LANES, Lanes, all, exp, inverse, smoothstep};
use super::project::{Seen, in_lanes};
use super::pyramid::{self, Pyramid};
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::Instance;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec4;
use rayon::prelude::*;

/// As in view.wgsl.
const REDDENING: [f32; 3] = [0.78, 1.0, 1.28];

/// The optical depth at each texel of the finest level, with the first two moments of where along the line of sight it
/// lies. The moments are those of a depth from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Dust<'a>(Option<&'a Image>);

impl<'a> Dust<'a> {
    pub(super) fn sum(view: &Uniforms, puffs: &[Instance], pyramid: &'a mut Pyramid) -> Self {
        if puffs.is_empty() {
            return Self(None);
        }
        pyramid.refill(view, puffs.len()).zip(puffs.par_chunks(BATCH)).enumerate().for_each(
            |(number, (batch, puffs))| {
                dispatch!(Level::new(), simd => {
                    for (rank, puffs) in (number * BATCH..).step_by(LANES).zip(in_lanes(puffs)) {
                        let puff = Seen::new(simd, view, &puffs, rank);
                        let opacity = puff.weight * puff.scale_px * puff.scale_px * view.dust_opacity;
                        let depth = puff.nearly_depth.mul_add(0.5, 0.5);
                        let moments = [opacity, opacity * depth, opacity * depth * depth, all(simd, 0.0)];
                        let width_px = puff.size * puff.scale_px * view.dust_size;
                        pyramid::add_blobs(view, (&puff, opacity.simd_gt(0.0)), width_px, moments, batch);
                    }
                });
            },
        );
        Self(Some(pyramid.collapse(view, |_, _| ())))
    }

    /// The optical depth along each star's whole line of sight, and the share of it that is in front of the star.
    #[inline(always)]
    pub(super) fn toward<S: Simd>(self, star: &Seen<S>) -> [Lanes<S>; 2] {
        let Some(image) = self.0 else { return [all(star.weight.simd, 0.0); 2] };
        let [depth, first, second, _] = pyramid::sample(image, star);
        let per_depth = inverse(depth.max(1e-4));
        let middle = first.mul_add(2.0, -depth) * per_depth;
        let square = (second - first).mul_add(4.0, depth) * per_depth;
        let spread = ((square - middle * middle).max(0.0) + 4e-4).sqrt();
        [depth, smoothstep(-2.8, 1.5, (star.nearly_depth - middle) * inverse(spread))]
    }

    /// Asks for what [`Self::toward`] will read of these stars, which is all over the image.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(self, star: &Seen<S>) {
        if let Some(image) = self.0 {
            pyramid::prefetch(image, star);
        }
    }

    /// Dims a band of the glow. Its fourth numbers, which are the light times the share of dust in front, become the
    /// brightness without dust.
    pub(super) fn dim_glow(self, first_row: usize, glow: &mut [Vec4]) {
        dispatch!(Level::new(), simd => {
            let glow = glow.as_chunks_mut::<LANES>().0;
            let Some(image) = self.0 else {
                for texels in glow {
                    let [red, green, blue, _] = lanes::load_components(simd, texels);
                    *texels = lanes::join_components([red, green, blue, lanes::mean([red, green, blue])]);
                }
                return;
            };
            for (row, glow) in (first_row as isize..).zip(glow.chunks_mut(image.stride() / LANES)) {
                for (texels, dust) in glow.iter_mut().zip(image.row(row).as_chunks::<LANES>().0) {
                    let depth = lanes::load_components(simd, dust)[0];
                    *texels = lanes::join_components(dimmed_glow(lanes::load_components(simd, texels), depth));
                }
            }
        });
    }
}

#[inline(always)]
fn dimmed_glow<S: Simd>([red, green, blue, behind]: [Lanes<S>; 4], depth: Lanes<S>) -> [Lanes<S>; 4] {
    let mut glow = [red, green, blue, lanes::mean([red, green, blue])];
    if depth.simd_gt(0.0).any_true() {
        let share = lanes::saturate(behind * inverse(glow[3].max(1e-6)));
        let scatter = share.min(1.0 - share) * 0.8;
        for (own, reddening) in glow.iter_mut().zip(REDDENING) {
            let depth = depth * -reddening;
            *own *= (exp(depth * (share - scatter)) + exp(depth * (share + scatter))) * 0.5;
        }
    }
    glow
}

/// A color as it is seen through this optical depth.
#[inline(always)]
pub(super) fn reddened<S: Simd>(mut color: [Lanes<S>; 3], depth: Lanes<S>) -> [Lanes<S>; 3] {
    for (own, reddening) in color.iter_mut().zip(REDDENING) {
        *own *= exp(depth * -reddening);
    }
    color
}
