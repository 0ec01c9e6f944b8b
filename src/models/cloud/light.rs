//! Turning a cloud into a frame.

use super::columns::Point;
use super::crowding::Crowding;
use super::recount::RESERVE;
use super::{Cloud, Role, SAMPLE, Style};
use crate::bodies::{self, Ranked};
use crate::color;
use crate::frame::{Frame, Instance, Legend, Lighting, Tint};
use crate::look::ColorBy;
use crate::models::Sampling;
use crate::units::Dimension;
use glam::Vec3;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// Glows widen with distance from the center, as bodies thin out. This much is added to that
/// distance, in internal lengths.
const GLOW_CORE: f32 = 0.12;
/// No glow is narrower than this at the typical count. With few bodies the limit rises, because
/// narrow glows would then be lone blobs and not clusters.
const LEAST_SPREAD: f32 = 0.0055;

/// No body has more light than this at the typical count.
const BRIGHTEST_TYPICAL: f32 = 60.0;
/// The most crowding that still makes a difference.
const SATURATED_CROWDING: f32 = 3.0;
const STARS_PER_TASK: usize = 8192;

/// The cold columns, and what else only pictures need.
pub(super) struct Looks {
    pub(super) styles: Vec<Style>,
    /// The slots with [`Role::Dust`], in order.
    dust: Vec<u32>,
    stamp: u64,
    lighting: Lighting,
    home_radius: f64,
    home_length: f64,
}

fn fresh_stamp() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}

impl Looks {
    pub(super) fn new(lighting: Lighting, home_radius: f64, home_length: f64) -> Self {
        Self {
            styles: Vec::new(),
            dust: Vec::new(),
            stamp: fresh_stamp(),
            lighting,
            home_radius,
            home_length,
        }
    }

    /// Takes note that the styles from this slot on have changed.
    pub(super) fn restyled(&mut self, from: usize) {
        self.dust.truncate(self.dust_before(from));
        let slots = (from..self.styles.len()).filter(|&slot| self.styles[slot].role == Role::Dust);
        self.dust.extend(slots.map(|slot| slot as u32));
        self.stamp = fresh_stamp();
    }

    fn dust_before(&self, slot: usize) -> usize {
        self.dust.partition_point(|&dust| (dust as usize) < slot)
    }
}

/// A body's light where the gas is this crowded. It has no branches, since roles come in no order.
#[inline]
fn shine(style: &Style, crowding: f32) -> f32 {
    // A light of its own, and then the factors of its weight: constant, square and cube.
    const BY_ROLE: [[f32; 4]; 4] = {
        let mut table = [[0.0; 4]; 4];
        table[Role::Star as usize] = [0.0, 1.0, 0.0, 0.0];
        table[Role::Young as usize] = [0.0, 0.1, 0.42, 0.0];
        table[Role::Nebula as usize] = [0.0, 0.0, 0.0, 0.2];
        table[Role::Dust as usize] = [0.25, 0.0, 0.0, 0.0];
        table
    };
    let [own, constant, square, cube] = BY_ROLE[style.role as usize];
    own + style.weight * (constant + crowding * crowding * (square + crowding * cube))
}

impl Cloud {
    pub(super) fn fill_frame(&self, sampling: &Sampling, frame: &mut Frame) {
        let (looks, scale) = (&self.looks, &self.scale);
        let sample = self.sample();
        frame.center_of_mass = scale.world_position(self.center);
        let steady = self.blueprint().is_some_and(|blueprint| blueprint.mirrored);
        frame.center = if steady { frame.center_of_mass } else { bodies::bulk_center(&sample) };
        frame.radius = bodies::framing_radius(&sample, frame.center);
        (frame.unit, frame.home_radius) = (scale.length, looks.home_radius);
        frame.swell = scale.length / looks.home_length;
        frame.lighting = looks.lighting;

        // The Euler step moves a body in a straight line, so going back along it is exact.
        let lag = (sampling.lag / scale.time()) as f32;
        let center = ((frame.center - scale.origin) / scale.length).as_vec3();
        let place = |point: &Point| point.position - point.velocity * lag - center;
        let sparseness = (Frame::TYPICAL_COUNT as f32 / self.shown.len() as f32).cbrt();
        let least_spread = LEAST_SPREAD * sparseness.min(4.0);
        // Likewise, a few bright young stars must not stand in for a whole arm.
        let brightest =
            if looks.lighting.flat { (BRIGHTEST_TYPICAL / sparseness.powi(2)).max(2.0) } else { f32::MAX };
        let instance = |position: Vec3, style: &Style, weight: f32, widening: f32| {
            let size = (f32::from(style.spread) * 1e-3).max(least_spread) * (position.length() + GLOW_CORE);
            Instance::new(position, weight, widening * size)
        };

        let gas = looks.dust[..looks.dust_before(RESERVE)].iter();
        let gas = gas.filter(|&&slot| looks.styles[slot as usize].weight > 0.0);
        let crowding = Crowding::measure(gas.map(|&slot| place(&self.columns.get(slot as usize))));
        let crowded = |position: Vec3| crowding.at(position).min(SATURATED_CROWDING);
        let palette = self.palette(sampling.color_by);
        frame.legend = palette.as_ref().map(|palette| palette.legend);
        frame.tint_stamp = if palette.is_some() { fresh_stamp() } else { looks.stamp };

        // The odd body at the center is drawn last, so that no other star changes its rank.
        let (first, count) = (self.shown.start.next_multiple_of(2), self.shown.len().min(sampling.max_stars));
        let slot_of =
            |rank: usize| if first + rank < self.shown.end { first + rank } else { self.shown.start };
        frame.stars.resize(count, Instance::default());
        frame.tints.resize(count, Tint::default());
        let tasks =
            frame.stars.par_chunks_mut(STARS_PER_TASK).zip(frame.tints.par_chunks_mut(STARS_PER_TASK));
        tasks.enumerate().for_each(|(task, (stars, tints))| {
            // Roles come in no order, so the few that need the crowding are listed, and not branched on.
            let (mut sensitive, mut listed) = ([0u16; STARS_PER_TASK], 0);
            let slot_at = |index: usize| slot_of(task * STARS_PER_TASK + index);
            for (index, (star, tint)) in stars.iter_mut().zip(tints).enumerate() {
                let (point, style) = (self.columns.get(slot_at(index)), &looks.styles[slot_at(index)]);
                *star = instance(place(&point), style, shine(style, 0.0).min(brightest), 1.0);
                *tint = palette.as_ref().map_or(style.tint, |palette| palette.tint(&point));
                sensitive[listed] = index as u16;
                listed += usize::from(matches!(style.role, Role::Young | Role::Nebula));
            }
            for index in sensitive[..listed].iter().map(|&index| usize::from(index)) {
                let (position, style) = (Vec3::from(stars[index].position), &looks.styles[slot_at(index)]);
                stars[index] = instance(position, style, shine(style, crowded(position)).min(brightest), 1.0);
            }
        });

        // Dust would falsify a color map.
        let drawn = looks.dust_before(first)..looks.dust_before(self.shown.end.min(first + count).max(first));
        let dust = if palette.is_some() { &[] } else { &looks.dust[drawn] };
        let puffs = dust.par_iter().with_min_len(STARS_PER_TASK).map(|&slot| {
            let (position, style) = (place(&self.columns.get(slot as usize)), &looks.styles[slot as usize]);
            instance(
                position,
                style,
                style.weight * (0.5 + 0.3 * crowded(position)),
                sparseness.max(1.0).sqrt(),
            )
        });
        puffs.collect_into_vec(&mut frame.dust);
    }

    fn palette(&self, color_by: ColorBy) -> Option<Palette> {
        let (title, unit, world_unit) = match color_by {
            ColorBy::Natural => return None,
            ColorBy::Speed => ("Speed", Dimension::Speed, self.scale.speed),
            ColorBy::Mass => ("Mass", Dimension::Mass, self.scale.mass),
            ColorBy::Radius => ("Distance from the center", Dimension::Length, self.scale.length),
        };
        let mut palette = Palette {
            color_by,
            center: self.center.as_vec3(),
            drift: (self.scale.drift / self.scale.speed).as_vec3(),
            log_low: 0.0,
            log_span: 1.0,
            legend: Legend { title, unit, low: 0.0, high: 0.0 },
        };
        // The ends are a fixed number of deviations from the mean logarithm. Unlike quantiles, those
        // glide as the bodies move.
        let values = self.shown.clone().take(SAMPLE).map(|slot| palette.value(&self.columns.get(slot)));
        let logs: Vec<f64> = values.filter(|value| value.is_normal()).map(|v| f64::from(v).ln()).collect();
        let count = logs.len().max(1) as f64;
        let mean = logs.iter().sum::<f64>() / count;
        let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / count).sqrt();
        let ranked = Ranked::new(logs.into_iter());
        let low = (mean - 2.0 * deviation).max(ranked.at(0.0)).min(mean - 0.05);
        let high = (mean + 2.0 * deviation).min(ranked.at(1.0)).max(mean + 0.05);
        (palette.log_low, palette.log_span) = (low as f32, (high - low) as f32);
        (palette.legend.low, palette.legend.high) = (low.exp() * world_unit, high.exp() * world_unit);
        Some(palette)
    }
}

/// Colors bodies by a quantity, in internal units.
struct Palette {
    color_by: ColorBy,
    center: Vec3,
    drift: Vec3,
    log_low: f32,
    log_span: f32,
    legend: Legend,
}

impl Palette {
    fn value(&self, point: &Point) -> f32 {
        match self.color_by {
            ColorBy::Speed => (point.velocity + self.drift).length(),
            ColorBy::Mass => point.mass,
            ColorBy::Radius | ColorBy::Natural => point.position.distance(self.center),
        }
    }

    fn tint(&self, point: &Point) -> Tint {
        let color = color::ramp((self.value(point).ln() - self.log_low) / self.log_span);
        Tint { color, sparkle: 2 * Tint::PLAIN }
    }
}
