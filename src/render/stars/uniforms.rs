//! How a cloud's light is shared out, as the numbers that the shaders read.
//!
//! The total light is fixed. Each star puts some of its part in a crisp point and the rest in a glow
//! as wide as the gaps between stars. More stars means narrower glows and more light in the points,
//! so the picture gains detail and keeps its brightness.

use super::levels::{self, Level, MAX_LEVELS};
use crate::base::color::ColorMap;
use crate::view::camera::View;
use crate::view::decoration::{Lens, Pattern};
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::stars::{PointKind, StarLayer};
use bytemuck::{Pod, Zeroable};

/// A star's point is as bright as (rank + `RANK_OFFSET`)^−`RANK_POWER`, whatever the count. Stars
/// that come and go with the count are always the faintest, so nothing pops.
const RANK_POWER: f64 = 0.65;
const RANK_OFFSET: f64 = 30.0;
/// With this many stars the points would hold all the light.
const FULLY_RESOLVED: f64 = 1.5e7;
/// Points of equal rank can be this much brighter before they crowd each other.
const UNRANKED_POINTS: f64 = 3.0;
/// However compact their cloud, unranked points have at least this flux over the root of their count.
const LONE_POINT: f64 = 75.0;
/// The least flux of ranked points, before their ranks dim them, in a scene of about a hundred.
const FEW_POINTS: f64 = 200.0;
/// A typical star with less flux than this, in the pixels of a picture 720 high, is only grain.
const FAINTEST_POINT: f64 = 0.05;
/// The same, and the most glows, where decorations bring the detail.
const DECORATED: (f64, usize) = (0.15, 100_000);
/// The limit on one grain's brightness, relative to the typical grain.
const GRAIN_RANGE: f64 = 8.0;
/// The share of a catalog's light that is in its points, and a typical point's flux times the root of their
/// count.
const CATALOG_POINTS: (f64, f64) = (0.9, 150.0);
/// The most dust puffs in a picture 720 pixels high that shows the whole scene. A closer or finer one can use
/// more.
const MOST_DUST: f64 = 110_000.0;
/// The dust's optical depth times its area, in the frame's square units.
const TOTAL_DUST: f64 = 6.0;
/// The total light of the galaxy that has that much dust.
const USUAL_TOTAL: f64 = 1.5;
/// The share of light that goes into bloom.
const BLOOM_SHARE: f64 = 0.1;
/// The light that nothing falls below in presentation mode, where a projector would lose it.
const LIFTED_BLACK: f32 = 0.011;
/// The same where there is a sky, which is never quite black.
const SKY_BLACK: f32 = 0.0018;
const HALO_SHARE: f64 = 0.35;
const HALO_PX: f64 = 2.4;
/// Halos and the grain's color come through the glow, so it is dimmed at the end and never to nothing.
const DIMMEST_GLOW: f64 = 0.01;

/// `View` in view.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(in crate::render) struct Uniforms {
    pub(in crate::render) right: [f32; 4],
    pub(in crate::render) down: [f32; 4],
    pub(in crate::render) forward: [f32; 4],
    pub(in crate::render) center_px: [f32; 2],
    pub(in crate::render) size_px: [u32; 2],
    pub(in crate::render) focal_px: f32,
    pub(in crate::render) pivot_depth: f32,
    pub(in crate::render) fineness: f32,
    pub(in crate::render) widest_glow_px: f32,

    pub(in crate::render) star_count: u32,
    pub(in crate::render) point_count: u32,
    pub(in crate::render) point_share: f32,
    pub(in crate::render) point_light: f32,
    pub(in crate::render) rank_offset: f32,
    pub(in crate::render) rank_power: f32,
    pub(in crate::render) nearness_power: f32,
    pub(in crate::render) home_scale_px: f32,
    pub(in crate::render) least_weight: f32,
    pub(in crate::render) brightest_grain: f32,
    pub(in crate::render) pattern_glow: f32,

    pub(in crate::render) glow_count: u32,
    pub(in crate::render) glow_light: f32,
    pub(in crate::render) glow_size: f32,
    pub(in crate::render) halo_px: f32,
    pub(in crate::render) dust_count: u32,
    pub(in crate::render) dust_opacity: f32,
    pub(in crate::render) dust_size: f32,
    pub(in crate::render) bloom: f32,
    pub(in crate::render) exposure: f32,
    pub(in crate::render) glow_shown: f32,
    pub(in crate::render) halo_share: f32,
    pub(in crate::render) black: f32,
    pub(in crate::render) roundness: f32,
    pub(in crate::render) is_doppler: u32,
    pub(in crate::render) level_count: u32,
    pub(in crate::render) lens_count: u32,
    /// The factor from the puffs' total opacity to that which threads have shares of.
    pub(in crate::render) thread_gain: f32,

    pub(in crate::render) levels: [Level; MAX_LEVELS],
    /// Each black hole's pixel, depth and Schwarzschild radius.
    pub(in crate::render) lenses: [[f32; 4]; Lens::MOST],
}

/// Rises smoothly from 0 to 1 as `count` grows from `low` to `high`, evenly in the logarithm.
fn rise(count: f64, low: f64, high: f64) -> f64 {
    let t = ((count / low).ln() / (high / low).ln()).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// How the light of a few bodies is shown. They should look like stars, and not like a galaxy out of focus.
struct Crowd {
    /// The share of the glow and the dust that is drawn.
    glow: f64,
    /// The factor on the points, which make up for the rest.
    point_gain: f64,
}

impl Crowd {
    fn of(stars: f64, layer: &StarLayer) -> Self {
        if !layer.lighting.ranked {
            let (low, high) =
                if layer.substance == PointKind::Sample { (200.0, 6000.0) } else { (1000.0, 1e5) };
            return Self { glow: rise(stars, low, high).powi(2), point_gain: 1.0 };
        }
        // The numbers are fitted so that the picture is equally bright from 1,000 stars up. Fewer would be blots.
        let (glow, whole) = (rise(stars, 10.0, StarLayer::TYPICAL_COUNT), rise(stars, 65.0, 900.0));
        let point_gain = 1.0 + 135.0 * whole * (1.0 - glow) * (1000.0 / (stars + 1200.0)).powf(0.9);
        Self { glow: glow * whole, point_gain }
    }
}

impl Uniforms {
    #[inline]
    pub(super) fn used_levels(&self) -> &[Level] {
        &self.levels[..self.level_count as usize]
    }

    pub(super) fn new(frame: &Frame, view: &View, look: &Look) -> Self {
        let to_instance_units = frame.home_radius / frame.unit;
        let [right, down, forward] = view.rows(to_instance_units).map(|row| row.as_vec4().to_array());
        let fit_px = view.viewport.fit_px;
        let home_scale_px = fit_px / 2.0 / to_instance_units / frame.apparent_scale;
        let magnification = (view.zoom * frame.apparent_scale).max(1.0);
        let fineness = fit_px / 720.0;
        let lighting = frame.stars.lighting;
        let total = f64::from(lighting.total);

        let stars = frame.stars.star_count().max(1) as f64;
        let depth = 1.0 - RANK_POWER;
        let ranks = (stars + RANK_OFFSET).powf(depth) - RANK_OFFSET.powf(depth);
        let resolved = ranks / FULLY_RESOLVED.powf(depth);
        let (point_share, rank_power, rank_sum) = if lighting.ranked {
            (resolved, RANK_POWER, ranks / depth)
        } else if frame.stars.substance == PointKind::Catalog {
            (CATALOG_POINTS.0, 0.0, stars)
        } else {
            (UNRANKED_POINTS * resolved, 0.0, stars)
        };
        let Crowd { glow: crowd, point_gain } = Crowd::of(stars, &frame.stars);
        // The light of a galaxy that has drawn in is more concentrated, though less so than its area says.
        let concentration = frame.apparent_scale.powf(-1.5);

        let least_light = if lighting.ranked {
            FEW_POINTS * rise(stars, 2.0, 40.0) * (1.0 - rise(stars, 100.0, 1000.0))
        } else {
            LONE_POINT / (stars + 100.0).sqrt()
        } / point_share;
        let point_light = match frame.stars.substance {
            PointKind::Catalog => CATALOG_POINTS.1 / (stars + 100.0).sqrt(),
            _ => (total * (home_scale_px / fineness).powi(2) / rank_sum * point_gain * concentration)
                .max(least_light),
        };
        let nearness_power = 0.3 + 0.7 * rise(stars, 100.0, 3e4);
        let first_flux = point_light * point_share * magnification.powf(2.0 * nearness_power);
        let is_decorated =
            lighting.ranked && frame.stars.decorations.iter().any(|own| own.pattern != Pattern::Accretion);
        let (faintest_point, most_glows) =
            if is_decorated { DECORATED } else { (FAINTEST_POINT, StarLayer::MOST_GLOWS) };
        // Unranked stars may each have a color of their own, which grain would lose.
        let points =
            if lighting.ranked { (first_flux / faintest_point).powf(1.0 / RANK_POWER) } else { stars };

        // Going in, the glow gives way to the stars that it stands for.
        let closeness = magnification.min(10.0);
        let glow_shown = (look.glow * closeness.powf(-0.6)).max(DIMMEST_GLOW);
        let useful_puffs = MOST_DUST * (fineness * closeness).max(1.0).powi(2);
        let (glows, puffs) =
            (frame.stars.star_count().min(most_glows), frame.stars.dust_count().min(useful_puffs as usize));
        // Seen edge-on, the same stars crowd into less sky.
        let foreshortening = if lighting.flat { view.forward.z.abs().max(0.2).sqrt() } else { 1.0 };
        // Glows widen as the camera nears, so that they go on overlapping instead of parting into spots.
        let width_among = |count: f64| {
            foreshortening * closeness.powf(0.35) * (StarLayer::TYPICAL_COUNT / count.max(1.0)).powf(0.36)
        };
        // Wide glows smear a disk's dust lanes and its burned-out core, so more of the light shows.
        let smearing =
            if lighting.flat { (stars / StarLayer::TYPICAL_COUNT).min(1.0).powf(0.012) } else { 1.0 };
        let total_dust = TOTAL_DUST * if lighting.ranked { (total / USUAL_TOTAL).powf(0.55) } else { 1.0 };
        // Going in, the puffs give way to threads.
        let puff_share = if is_decorated { closeness.powf(-0.35) } else { 1.0 };
        let dusty_stars = stars * puffs as f64 / frame.stars.dust_count().max(1) as f64;

        let (size_px, mut levels) =
            (view.viewport.size_px.as_uvec2().to_array(), [Level::default(); MAX_LEVELS]);
        let level_count =
            levels.iter_mut().zip(levels::of(size_px)).map(|(slot, level)| *slot = level).count();
        let coarsest_px = f64::from(levels[level_count - 1].texel_px);
        let mut lenses = [[0.0; 4]; Lens::MOST];
        let seen = frame.stars.lenses.iter().filter_map(|lens| {
            let position = lens.position.as_dvec3() / to_instance_units;
            let depth = (position - view.eye).dot(view.forward) * to_instance_units;
            view.project(position).map(|pixel| [pixel.x as f32, pixel.y as f32, depth as f32, lens.radius])
        });
        let lens_count = lenses.iter_mut().zip(seen).map(|(slot, lens)| *slot = lens).count();
        Self {
            right,
            down,
            forward,
            center_px: view.viewport.center_px.as_vec2().to_array(),
            size_px,
            focal_px: view.focal_px as f32,
            pivot_depth: (view.distance * to_instance_units) as f32,
            fineness: fineness as f32,
            widest_glow_px: (0.25 * fit_px).min(0.79 * coarsest_px) as f32,

            star_count: frame.stars.star_count() as u32,
            point_share: point_share as f32,
            point_count: (points as usize).min(frame.stars.star_count()) as u32,
            point_light: point_light as f32,
            rank_offset: RANK_OFFSET as f32,
            rank_power: rank_power as f32,
            nearness_power: nearness_power as f32,
            home_scale_px: home_scale_px as f32,
            least_weight: if lighting.ranked { 3.0 * (1.0 - rise(stars, 100.0, 2e4)) as f32 } else { 0.0 },

            brightest_grain: (GRAIN_RANGE * faintest_point) as f32,
            pattern_glow: closeness.powf(0.6) as f32,

            glow_count: glows as u32,
            black: if look.present {
                LIFTED_BLACK
            } else if look.sky {
                SKY_BLACK
            } else {
                0.0
            },
            roundness: 1.0 - rise(stars, 2000.0, 3000.0) as f32,
            glow_light: (total * crowd * smearing * concentration / glows.max(1) as f64) as f32,
            glow_size: width_among(if frame.stars.substance == PointKind::Stars {
                glows as f64
            } else {
                StarLayer::TYPICAL_COUNT
            }) as f32,
            dust_count: if look.dust > 0.0 { puffs as u32 } else { 0 },
            dust_opacity: (total_dust * puff_share * look.dust * crowd * concentration.sqrt()
                / puffs.max(1) as f64) as f32,
            dust_size: width_among(dusty_stars) as f32,
            glow_shown: glow_shown as f32,
            halo_share: (HALO_SHARE * point_gain.powf(0.05) * look.bloom / glow_shown) as f32,
            halo_px: (HALO_PX * fineness * point_gain.powf(-0.12)) as f32,
            bloom: (BLOOM_SHARE * look.bloom).min(0.9) as f32,
            // Like an eye, the camera stops down as it goes into the light.
            exposure: (look.exposure_stops.exp2()
                * if frame.stars.substance == PointKind::Solid {
                    1.0
                } else {
                    closeness.powf(-0.3) / (magnification / closeness).min(2.0)
                }) as f32,
            is_doppler: frame.legend.is_some_and(|legend| legend.map == ColorMap::Doppler).into(),
            level_count: level_count as u32,
            lens_count: lens_count as u32,
            thread_gain: (closeness.powf(0.08) / puff_share) as f32,
            lenses,
            levels,
        }
    }
}
