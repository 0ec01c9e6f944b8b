//! Soft blobs of any width, as pyramid.wgsl adds them and collapse.wgsl sums them up.

use super::bins::{Batch, Bins};
use super::image::{BAND_ROWS, Enlargement, Image};
use super::lanes::{self, Lanes, Mask, all, log2, smoothstep, to_words};
use super::project::Seen;
use super::spot::Spot;
use crate::render::stars::levels::{Level, MARGIN};
use crate::render::stars::uniforms::Uniforms;
use fearless_simd::{dispatch, prelude::*};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// As in pyramid.wgsl.
const FINEST_BLOB_PX: f32 = 1.6;
const SHOWS: f32 = 0.6;
/// The most that one blob adds to a texel, as in splat.wgsl.
const LARGEST_ADDITION: f32 = 1024.0;

#[derive(Clone, Copy)]
pub(super) struct Blob {
    spot: Spot,
    amount: [f32; 4],
}

#[derive(Default)]
pub(super) struct Pyramid {
    blobs: Bins<Blob>,
    /// Each level with all coarser ones added, from the finest on.
    levels: Vec<Image>,
}

/// Every level has as many bins as the finest one needs.
#[inline(always)]
fn bands_per_level(view: &Uniforms) -> usize {
    (view.levels[0].height as usize).div_ceil(BAND_ROWS)
}

/// Adds a blob for each of the `wanted` instances. `amount` is per pixel, summed over the blob.
#[inline(always)]
pub(super) fn add_blobs<S: Simd>(
    view: &Uniforms,
    (seen, wanted): (&Seen<S>, Mask<S>),
    true_width_px: Lanes<S>,
    amount: [Lanes<S>; 4],
    batch: &mut Batch<Blob>,
) {
    let width_px = true_width_px.min(view.widest_glow_px).max(FINEST_BLOB_PX);
    let fade = 1.0 - smoothstep(view.widest_glow_px, 7.0 * view.widest_glow_px, true_width_px);
    let exact = log2(width_px * FINEST_BLOB_PX.recip());
    let shows = (amount[0] + amount[1] + amount[2]).simd_gt(width_px * width_px * SHOWS);
    let place = shows.select(exact, (exact + seen.dither()).floor());
    let (level, wanted) = (place.floor(), wanted & fade.simd_gt(0.0));
    let coarser = place - level;
    add_to_level(view, (seen, wanted), level, fade * (1.0 - coarser), amount, batch);
    let is_shared = wanted & coarser.simd_gt(0.0);
    if is_shared.any_true() {
        add_to_level(view, (seen, is_shared), level + 1.0, fade * coarser, amount, batch);
    }
}

#[inline(always)]
fn add_to_level<S: Simd>(
    view: &Uniforms,
    (seen, mut wanted): (&Seen<S>, Mask<S>),
    level: Lanes<S>,
    share: Lanes<S>,
    mut amount: [Lanes<S>; 4],
    batch: &mut Batch<Blob>,
) {
    let (texels_per_px, margin, mut place) = (lanes::power_of_two(-1.0 - level), MARGIN as f32, seen.pixel);
    for (place, size_px) in place.iter_mut().zip(view.size_px) {
        *place = place.mul_add(texels_per_px, margin - 0.5);
        let last = (texels_per_px * size_px as f32).ceil() + (2.0 * margin - 1.0);
        wanted &= place.simd_ge(0.0) & place.simd_lt(last);
    }
    for own in &mut amount {
        *own = (*own * (share * texels_per_px * texels_per_px)).min(LARGEST_ADDITION);
    }
    let (amounts, first_band) =
        (lanes::join_components(amount), to_words(level) * bands_per_level(view) as u32);
    Spot::sort(
        (place, wanted),
        first_band,
        #[inline(always)]
        |band, spot, lane| {
            batch.push(band, Blob { spot, amount: amounts[lane].to_array() });
        },
    );
}

impl Pyramid {
    /// Returns `count` batches for [`add_blobs`] to fill.
    pub(super) fn refill(
        &mut self,
        view: &Uniforms,
        count: usize,
    ) -> impl IndexedParallelIterator<Item = &mut Batch<Blob>> {
        self.blobs.refill(count, view.used_levels().len() * bands_per_level(view))
    }

    /// Sums the blobs, coarsest level first, and returns the finest.
    pub(super) fn collapse(&mut self, view: &Uniforms) -> &mut Image {
        self.levels.resize_with(view.used_levels().len(), Image::default);
        for (index, &Level { width, height, .. }) in view.used_levels().iter().enumerate().rev() {
            let (own, coarser) = self.levels[index..].split_first_mut().expect("each level has an image");
            own.resize([width as usize, height as usize]);
            let (stride, coarser, blobs) = (own.stride(), coarser.first(), &self.blobs);
            own.bands_mut().for_each_init(Vec::new, |scratch, (band, texels)| {
                let first_row = band * BAND_ROWS;
                dispatch!(fearless_simd::Level::new(), _ => {
                    for (row, texels) in (MARGIN as usize + first_row..).zip(texels.chunks_mut(stride)) {
                        let enlarged = match coarser {
                            Some(image) if index == 0 => image.enlarged_row(row, Enlargement::BILINEAR, scratch),
                            Some(image) => image.enlarged_row(row, Enlargement::blurred(0.5), scratch),
                            None => {
                                texels.fill(Vec4::ZERO);
                                continue;
                            }
                        };
                        texels.copy_from_slice(&enlarged[MARGIN as usize..][..stride]);
                    }
                    for blobs in blobs.of(index * bands_per_level(view) + band) {
                        for &Blob { spot, amount } in blobs { spot.add(Vec4::from_array(amount), texels, first_row, stride); }
                    }
                });
            });
        }
        &mut self.levels[0]
    }
}

/// Each instance's first texel in the finest level, and how far it is toward the next column and row.
#[inline(always)]
fn locate<S: Simd>(finest: &Image, seen: &Seen<S>) -> ([u32; lanes::LANES], [[f32; lanes::LANES]; 2]) {
    let (mut corner, mut part, simd) = (seen.pixel, [[0.0; lanes::LANES]; 2], seen.weight.simd);
    for ((corner, part), side) in corner.iter_mut().zip(&mut part).zip(finest.size()) {
        let place =
            corner.mul_add(0.5, MARGIN as f32 - 0.5).max_precise(all(simd, 0.0)).min(side as f32 - 1.01);
        *corner = place.floor();
        *part = (place - *corner).to_array();
    }
    ((to_words(corner[1]) * finest.stride() as u32 + to_words(corner[0])).to_array(), part)
}

/// Asks for the texels that [`sample`] will need.
#[inline(always)]
pub(super) fn prefetch<S: Simd>(finest: &Image, seen: &Seen<S>) {
    for index in locate(finest, seen).0 {
        finest.prefetch(index as usize);
    }
}

/// Samples the finest level at each instance's pixel.
#[inline(always)]
pub(super) fn sample<S: Simd>(finest: &Image, seen: &Seen<S>) -> [Lanes<S>; 4] {
    let ((indices, part), mut texels) = (locate(finest, seen), [Vec4::ZERO; lanes::LANES]);
    for (lane, texel) in texels.iter_mut().enumerate() {
        *texel = finest.bilinear(indices[lane] as usize, Vec2::new(part[0][lane], part[1][lane]));
    }
    lanes::load_components(seen.weight.simd, &texels)
}
