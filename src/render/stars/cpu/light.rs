//! The splats of stars and of luminous patterns: stars.wgsl, clusters.wgsl and image.wgsl.
//!
//! A color's fourth number is its brightness times the share of the dust that is in front of it.

use super::bins::Batch;
use super::dust::Dust;
use super::lanes::{self, LANES, Lanes, Mask, log2};
use super::project::{self, Seen, in_lanes};
use super::pyramid::{self, Blob};
use super::sharp::{self, Point, Speck};
use crate::render::stars::patches::Patch;
use crate::render::stars::patterns::Patterns;
use crate::render::stars::uniforms::Uniforms;
use crate::view::stars::{Instance, Tint};
use fearless_simd::prelude::*;

/// As in image.wgsl.
const FAINTEST_WITH_HALO: f32 = 0.5;
const FAINTEST_DRAWN: f32 = 0.001;

/// Where one task puts its splats.
pub(super) struct Splats<'a> {
    pub(super) view: &'a Uniforms,
    pub(super) dust: Dust<'a>,
    pub(super) blobs: &'a mut Batch<Blob>,
    pub(super) points: &'a mut Batch<Point>,
    pub(super) grain: &'a mut Batch<Speck>,
}

impl Splats<'_> {
    #[inline(always)]
    pub(super) fn add_stars<S: Simd>(
        &mut self,
        simd: S,
        instances: &[Instance],
        tints: &[Tint],
        first_rank: usize,
    ) {
        let (view, mut ahead) = (self.view, instances.as_chunks().0.iter().skip(1));
        for (rank, (instances, tints)) in
            (first_rank..).step_by(LANES).zip(in_lanes(instances).zip(in_lanes(tints)))
        {
            if let Some(next) = ahead.next()
                && rank < view.glow_count.max(view.point_count) as usize
            {
                self.dust.prefetch(&Seen::new(simd, view, next, rank));
            }
            let (star, tints) = (Seen::new(simd, view, &instances, rank), project::levels(simd, &tints));
            for is_secondary in project::images(view) {
                self.add_image(&star.lensed(view, is_secondary), tints, rank);
            }
        }
    }

    #[inline(always)]
    fn add_image<S: Simd>(
        &mut self,
        star: &Seen<S>,
        (levels, sparkle): ([Lanes<S>; 3], Lanes<S>),
        rank: usize,
    ) {
        let (view, is_seen) = (self.view, star.is_among(self.view.star_count));
        if is_seen.all_false() {
            return;
        }
        let point_share = project::point_share(view, sparkle);
        let (flux, is_point) =
            (project::point_flux(view, star, point_share), star.is_among(view.point_count));
        if rank + LANES > view.point_count as usize {
            let amount = flux.min(view.brightest_grain) * view.fineness.powi(2);
            sharp::add_specks(view, (star, is_seen & !is_point & flux.simd_gt(0.0)), amount, self.grain);
        }
        if rank >= view.glow_count.max(view.point_count) as usize {
            return;
        }
        let color = self.behind_dust(
            star,
            project::color(if view.is_doppler != 0 { project::doppler(view, levels) } else { levels }),
        );
        if rank < view.glow_count as usize {
            let (light, width_px) = (
                (1.0 - point_share) * star.weighted_area() * view.glow_light,
                star.size * star.scale_px * view.glow_size,
            );
            pyramid::add_blobs(
                view,
                (star, star.is_among(view.glow_count)),
                width_px,
                lanes::scaled(color, light),
                self.blobs,
            );
        }
        self.add_points((star, is_point), flux, color);
    }

    #[inline(always)]
    pub(super) fn add_patch<S: Simd>(&mut self, simd: S, patch: &Patch) {
        let (view, patterns, first) = (self.view, Patterns::shared(), patch.first as usize);
        let points = patterns.points[first..][..(patch.count as usize).next_multiple_of(LANES)].as_chunks().0;
        let brightness = patch.amount.element_sum() / 3.0;
        for (rank, (points, tints)) in
            (first..).step_by(LANES).zip(points.iter().zip(patterns.tints[first..].as_chunks().0))
        {
            let (point, mut color) = (
                Seen::through(simd, view, &patch.rows, points, rank),
                project::color(project::levels(simd, tints).0),
            );
            for (own, factor) in color.iter_mut().zip((patch.amount / brightness).to_array()) {
                *own *= factor;
            }
            for is_secondary in project::images(view) {
                let point = point.lensed(view, is_secondary);
                let (light, width_px) =
                    (point.weighted_area() * brightness, point.size * point.scale_px * patch.scale);
                let (color, wide) = (self.behind_dust(&point, color), sharp::wide_share(width_px));
                let is_wide = (light * wide).simd_gt(0.0);
                if is_wide.any_true() {
                    pyramid::add_blobs(
                        view,
                        (&point, is_wide),
                        width_px,
                        lanes::scaled(color, light * wide * view.pattern_glow),
                        self.blobs,
                    );
                }
                let flux = project::leveled_off(light * (1.0 - wide) * view.fineness.powi(-2));
                self.add_points((&point, light.simd_gt(0.0)), flux, color);
            }
        }
    }

    #[inline(always)]
    fn behind_dust<S: Simd>(&self, star: &Seen<S>, color: [Lanes<S>; 3]) -> [Lanes<S>; 4] {
        [color[0], color[1], color[2], lanes::mean(color) * self.dust.in_front_of(star)]
    }

    /// Adds the stars' images, and the halos of the bright ones.
    #[inline(always)]
    fn add_points<S: Simd>(
        &mut self,
        (star, wanted): (&Seen<S>, Mask<S>),
        flux: Lanes<S>,
        color: [Lanes<S>; 4],
    ) {
        let (view, wanted, excess) =
            (self.view, wanted & flux.simd_gt(FAINTEST_DRAWN), (flux - FAINTEST_WITH_HALO).max(0.0));
        if wanted.any_true() {
            sharp::add_points(view, (star, wanted), flux, color, self.points);
        }
        let has_halo = wanted & excess.simd_gt(0.0);
        if has_halo.any_true() {
            let (light, widening) =
                (excess * (view.halo_share * view.fineness.powi(2)), log2(excess + 1.0).mul_add(0.25, 1.0));
            pyramid::add_blobs(
                view,
                (star, has_halo),
                widening * view.halo_px,
                lanes::scaled(color, light),
                self.blobs,
            );
        }
    }
}
