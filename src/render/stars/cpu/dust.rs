//! The dust's optical depth, and how much of it is in front of a star: dust.wgsl, threads.wgsl, puff.wgsl and shadow.wgsl.

use super::bins::{self, BATCH, Batch, Bins};
use super::image::{BAND_ROWS, Image};
use super::lanes::{LANES, Lanes, all, inverse, smoothstep};
use super::project::{self, Seen, in_lanes};
use super::pyramid::{self, Blob, Pyramid};
use super::sharp::{self, Speck};
use crate::render::stars::patches::Patch;
use crate::render::stars::patterns::Patterns;
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::Instance;
use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

/// The optical depth at each texel of the finest level, with the first two moments of where along the line of sight it
/// lies. The moments are those of a depth from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Dust<'a>(pub(super) Option<&'a Image>);

#[inline(always)]
fn add_puffs<S: Simd>(
    view: &Uniforms,
    puff: &Seen<S>,
    opacity: Lanes<S>,
    width_px: Lanes<S>,
    batch: &mut Batch<Blob>,
) {
    let (depth, wanted) = (puff.nearly_depth.mul_add(0.5, 0.5), opacity.simd_gt(0.0));
    if wanted.any_true() {
        let moments = [opacity, opacity * depth, opacity * depth * depth, all(depth.simd, 0.0)];
        pyramid::add_blobs(view, (puff, wanted), width_px, moments, batch);
    }
}

impl<'a> Dust<'a> {
    /// Threads that are narrower than the pyramid can hold go to `fine`, to be summed pixel by pixel.
    pub(super) fn sum(
        view: &Uniforms,
        (puffs, patches): (&[Instance], &[Patch]),
        pyramid: &'a mut Pyramid,
        fine: &mut Bins<Speck>,
    ) -> Self {
        let (of_puffs, bands) = (puffs.len().div_ceil(BATCH), (view.size_px[1] as usize).div_ceil(BAND_ROWS));
        let count = of_puffs + bins::batches(patches).len();
        pyramid.refill(view, count).zip(fine.refill(count, bands)).enumerate().for_each(|(number, (blobs, specks))| {
            dispatch!(Level::new(), simd => {
                let own = puffs.chunks(BATCH).nth(number).unwrap_or_default();
                for (rank, puffs) in (number * BATCH..).step_by(LANES).zip(in_lanes(own)) {
                    let puff = Seen::new(simd, view, &puffs, rank);
                    for is_secondary in project::images(view) {
                        let puff = puff.lensed(view, is_secondary);
                        add_puffs(view, &puff, puff.weighted_area() * view.dust_opacity, puff.size * puff.scale_px * view.dust_size, blobs);
                    }
                }
                let own = number.checked_sub(of_puffs).and_then(|number| bins::batches(patches).nth(number));
                for patch in own.unwrap_or_default() {
                    add_threads(simd, view, patch, blobs, specks);
                }
            });
        });
        Self((count > 0).then(|| &*pyramid.collapse(view)))
    }

    /// The share of the dust along each star's line of sight that is in front of the star.
    #[inline(always)]
    pub(super) fn in_front_of<S: Simd>(self, star: &Seen<S>) -> Lanes<S> {
        let Some(image) = self.0 else { return all(star.weight.simd, 0.0) };
        let [depth, first, second, _] = pyramid::sample(image, star);
        let per_depth = inverse(depth.max(1e-4));
        let middle = first.mul_add(2.0, -depth) * per_depth;
        let square = (second - first).mul_add(4.0, depth) * per_depth;
        let spread = ((square - middle * middle).max(0.0) + 4e-4).sqrt();
        smoothstep(-2.8, 1.5, (star.nearly_depth - middle) * inverse(spread))
    }

    /// Asks for what [`Self::in_front_of`] will read of these stars, which is all over the image.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(self, star: &Seen<S>) {
        if let Some(image) = self.0 {
            pyramid::prefetch(image, star);
        }
    }
}

#[inline(always)]
fn add_threads<S: Simd>(
    simd: S,
    view: &Uniforms,
    patch: &Patch,
    blobs: &mut Batch<Blob>,
    specks: &mut Batch<Speck>,
) {
    let (first, count) = (patch.first as usize, patch.count as usize);
    let points = Patterns::shared().points[first..][..count.next_multiple_of(LANES)].as_chunks().0;
    for (rank, points) in (first..).step_by(LANES).zip(points) {
        let point = Seen::through(simd, view, &patch.rows, points, rank);
        for is_secondary in project::images(view) {
            let point = point.lensed(view, is_secondary);
            let (opacity, width_px) =
                (point.weighted_area() * patch.amount.x, point.size * point.scale_px * patch.scale);
            let wide = sharp::wide_share(width_px);
            add_puffs(view, &point, opacity * wide, width_px, blobs);
            let narrow = opacity * (1.0 - wide);
            sharp::add_specks(view, (&point, narrow.simd_gt(0.0)), narrow, specks);
        }
    }
}
