//! Stars and dust, from instances to pixels.

use super::bins::{BATCH, Batch};
use super::dust::{self, Dust};
use super::image::{BAND_ROWS, Enlargement, Image};
use super::lanes::{self, LANES, log2};
use super::project::{self, Seen, in_lanes};
use super::pyramid::{self, Blob, Pyramid};
use super::sharp::{self, Grain, PIXELS_PER_VECTOR, Point, Sharp};
use super::tone::{self, Pixel};
use crate::render::stars::levels::{self, MARGIN};
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::{Instance, StarLayer, Tint};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec4;
use rayon::prelude::*;

/// As in glow.wgsl.
const FAINTEST_WITH_HALO: f32 = 0.5;

#[derive(Default)]
pub(super) struct Starlight {
    dust: Pyramid,
    glow: Pyramid,
    sharp: Sharp,
    /// The bloom's levels, from half the glow's size down.
    bloom: Vec<Image>,
}

/// Where a batch of stars puts its splats.
struct Splats<'a> {
    blobs: &'a mut Batch<Blob>,
    points: &'a mut Batch<Point>,
    grain: &'a mut Batch<Grain>,
}

impl Starlight {
    /// The rows of `pixels` are padded to whole vectors.
    pub(super) fn draw(&mut self, view: &Uniforms, layer: &StarLayer, pixels: &mut [Pixel]) {
        let dust = Dust::sum(view, &layer.dust[..view.dust_count as usize], &mut self.dust);
        let (count, bands) = (layer.instances.len(), (view.size_px[1] as usize).div_ceil(BAND_ROWS));
        let sharp = self.sharp.points.refill(count, bands).zip(self.sharp.grain.refill(count, bands));
        let stars = layer.instances.par_chunks(BATCH).zip(layer.tints.par_chunks(BATCH));
        let batches = self.glow.refill(view, count).zip(sharp).zip(stars).enumerate();
        batches.for_each(|(number, ((blobs, (points, grain)), (instances, tints)))| {
            let splats = &mut Splats { blobs, points, grain };
            dispatch!(Level::new(), simd => {
                let (groups, mut ahead) = (in_lanes(instances).zip(in_lanes(tints)), instances.as_chunks().0.iter().skip(1));
                for (rank, (instances, tints)) in (number * BATCH..).step_by(LANES).zip(groups) {
                    if let Some(next) = ahead.next() && rank < view.glow_count.max(view.point_count) as usize {
                        dust.prefetch(&Seen::new(simd, view, next, rank));
                    }
                    add_stars(simd, view, dust, (&instances, &tints, rank), splats);
                }
            });
        });

        let glow = self.glow.collapse(view, |first_row, texels| dust.dim_glow(first_row, texels));
        add_bloom(view, glow, &mut self.bloom);
        develop(view, glow, &self.sharp, pixels);
    }
}

/// Does the work of glow.wgsl, points.wgsl and grain.wgsl, for sixteen stars from a rank on.
#[inline(always)]
fn add_stars<S: Simd>(
    simd: S,
    view: &Uniforms,
    dust: Dust<'_>,
    (instances, tints, rank): (&[Instance; LANES], &[Tint; LANES], usize),
    splats: &mut Splats<'_>,
) {
    let (star, (levels, sparkle)) = (Seen::new(simd, view, instances, rank), project::levels(simd, tints));
    let point_share = project::point_share(view, sparkle);
    let (flux, is_point) = (project::point_flux(view, &star, point_share), star.is_among(view.point_count));
    if rank + LANES > view.point_count as usize {
        sharp::add_grain(view, (&star, star.is_among(view.star_count) & !is_point), flux, splats.grain);
    }
    if rank >= view.glow_count.max(view.point_count) as usize {
        return;
    }

    let (color, [depth, in_front]) = (project::color(view, levels), dust.toward(&star));
    let behind_dust = lanes::mean(color) * in_front;
    if rank < view.glow_count as usize {
        let light = (1.0 - point_share) * star.weight * star.scale_px * star.scale_px * view.glow_light;
        let ([red, green, blue], width_px) =
            (lanes::scaled(color, light), star.size * star.scale_px * view.glow_size);
        let wanted = star.is_among(view.glow_count);
        pyramid::add_blobs(
            view,
            (&star, wanted),
            width_px,
            [red, green, blue, behind_dust * light],
            splats.blobs,
        );
    }
    if is_point.any_true() {
        sharp::add_points(
            view,
            (&star, is_point),
            flux,
            dust::reddened(color, depth * in_front),
            splats.points,
        );
    }
    let excess = (flux - FAINTEST_WITH_HALO).max(0.0);
    let has_halo = is_point & excess.simd_gt(0.0);
    if has_halo.any_true() {
        let light = excess * (view.halo_share * view.fineness.powi(2));
        let ([red, green, blue], widening) =
            (lanes::scaled(color, light), log2(excess + 1.0).mul_add(0.25, 1.0));
        let amount = [red, green, blue, behind_dust * light];
        pyramid::add_blobs(view, (&star, has_halo), widening * view.halo_px, amount, splats.blobs);
    }
}

/// Blurs the glow as bloom.wgsl does, and mixes that into it.
fn add_bloom(view: &Uniforms, glow: &mut Image, sizes: &mut Vec<Image>) {
    sizes.resize_with(levels::bloom_sizes(view.size_px), Image::default);
    let mut larger = &*glow;
    for smaller in &mut *sizes {
        smaller.shrink_from(larger);
        larger = smaller;
    }
    for index in (0..sizes.len() - 1).rev() {
        let [own, smaller] = sizes.get_disjoint_mut([index, index + 1]).expect("the sizes differ");
        own.mix_in(smaller, Enlargement::blurred(0.6), levels::wider_bloom_share(index, view.fineness));
    }
    glow.mix_in(&sizes[0], Enlargement::BILINEAR, view.bloom);
}

/// Sums the sharp light of each band, adds the soft light to it, and writes its pixels.
fn develop(view: &Uniforms, soft: &Image, sharp: &Sharp, pixels: &mut [Pixel]) {
    let width = (view.size_px[0] as usize).next_multiple_of(LANES);
    let (stride, margin) = (width + PIXELS_PER_VECTOR, 2 * MARGIN as usize);
    pixels.par_chunks_mut(BAND_ROWS * width).enumerate().with_max_len(2).for_each_init(
        || (vec![Vec4::ZERO; BAND_ROWS * stride], Vec::new()),
        |(sums, scratch), (band, pixels)| {
            dispatch!(Level::new(), simd => {
                sharp.splat(simd, band, sums, stride);
                let rows = pixels.chunks_mut(width).zip(sums.chunks_mut(stride));
                for (row, (pixels, sums)) in (band * BAND_ROWS..).zip(rows) {
                    let soft = &soft.enlarged_row(margin + row, Enlargement::BILINEAR, scratch)[margin..];
                    let groups = soft.as_chunks().0.iter().zip(sums.as_chunks().0).zip(pixels.as_chunks_mut().0);
                    for (column, ((soft, sharp), pixels)) in (0..).step_by(LANES).zip(groups) {
                        let (soft, sharp) = (lanes::load_components(simd, soft), lanes::load_components(simd, sharp));
                        *pixels = tone::develop(view, soft, sharp, [column, row]);
                    }
                    sums.fill(Vec4::ZERO);
                }
            });
        },
    );
}
