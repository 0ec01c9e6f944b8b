//! Turning a cloud into a frame.

use super::columns::Point;
use super::crowding::Crowding;
use super::recount::RESERVE;
use super::{Cloud, Role, SAMPLE, Style};
use crate::bodies::Body;
use crate::frame::{Frame, Instance, Lighting, Substance, Tint, fresh_stamp};
use crate::look::Look;
use crate::models::{Model, Sampling};
use glam::Vec3;
use rayon::prelude::*;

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
/// A nebula is one cloud and stands for no others, so in a tidal tail it stays as small as at this distance.
const FARTHEST_NEBULA: f32 = 1.0;
const STARS_PER_TASK: usize = 8192;

/// The cold columns, and what else only pictures need.
pub(super) struct Looks {
    pub(super) styles: Vec<Style>,
    /// The slots with [`Role::Dust`], in order.
    dust: Vec<u32>,
    /// The slots that are not [`Role::Dark`], in order, if any are.
    lit: Option<Vec<u32>>,
    stamp: u64,
    lighting: Lighting,
    pub(super) home_radius: f64,
    pub(super) home_length: f64,
}

impl Looks {
    pub(super) fn new(lighting: Lighting, home_radius: f64, home_length: f64) -> Self {
        Self {
            styles: Vec::new(),
            dust: Vec::new(),
            lit: None,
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
        let is_lit = |&slot: &u32| self.styles[slot as usize].role != Role::Dark;
        let has_dark = !(0..self.styles.len().min(SAMPLE) as u32).all(|slot| is_lit(&slot));
        self.lit = has_dark.then(|| (0..self.styles.len() as u32).filter(is_lit).collect());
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
    const BY_ROLE: [[f32; 4]; 5] = {
        let mut table = [[0.0; 4]; 5];
        table[Role::Star as usize] = [0.0, 1.0, 0.0, 0.0];
        table[Role::Dark as usize] = [0.0, 1.0, 0.0, 0.0];
        table[Role::Young as usize] = [0.0, 0.1, 0.42, 0.0];
        table[Role::Nebula as usize] = [0.0, 0.0, 0.0, 0.2];
        table[Role::Dust as usize] = [0.25, 0.0, 0.0, 0.0];
        table
    };
    let [own, constant, square, cube] = BY_ROLE[style.role as usize];
    own + style.weight * (constant + crowding * crowding * (square + crowding * cube))
}

/// The slots that are drawn, in order of rank.
struct Ranks<'a> {
    shown: std::ops::Range<usize>,
    /// Those among them that shine, if the others are left out.
    lit: Option<&'a [u32]>,
}

impl Ranks<'_> {
    fn len(&self) -> usize {
        self.lit.map_or(self.shown.len(), <[u32]>::len)
    }

    /// The odd body at the center is drawn last, so that no other star changes its rank.
    #[inline]
    fn slot(&self, rank: usize) -> usize {
        let slot = self.lit.map_or(self.shown.start.next_multiple_of(2) + rank, |lit| lit[rank] as usize);
        if slot < self.shown.end { slot } else { self.shown.start }
    }

    fn slots(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|rank| self.slot(rank))
    }
}

impl Cloud {
    /// Bodies are drawn on the path that the last step took them along. These are the factors of the
    /// velocity and the acceleration that lead back so far on it.
    pub(super) fn way_back(&self, lag: f64) -> (f32, f32) {
        let ((linear, square), time) = (self.integrator.way_back(), self.scale.time());
        let lag = (lag / time) as f32;
        (
            lag,
            self.scale.internal_g(self.g) as f32 * lag * (linear * (self.dt() / time) as f32 + square * lag),
        )
    }

    pub(super) fn fill_frame(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let Look { color_by, dark_matter, .. } = Look::of(sampling.settings);
        let (looks, scale) = (&self.looks, &self.scale);
        let lit = looks
            .lit
            .as_deref()
            .map(|lit| &lit[..lit.partition_point(|&slot| (slot as usize) < self.shown.end)]);
        let lit = lit.filter(|lit| !lit.is_empty());
        let ranks = Ranks { shown: self.shown.clone(), lit: lit.filter(|_| !dark_matter) };
        let shining = Ranks { shown: self.shown.clone(), lit };
        let sample: Vec<Body> =
            shining.slots().take(SAMPLE).map(|slot| scale.world(self.columns.get(slot))).collect();
        let (lag, bend) = self.way_back(sampling.lag);
        (frame.substance, frame.subject) = (Substance::Stars, None);
        let (hosts, has_hosts) = (self.aim(&sample, lag, frame), self.galaxies().is_some());
        // Dark matter adds its own light, and takes none from the stars.
        let total = looks.lighting.total * ranks.len() as f32 / shining.len() as f32;
        frame.lighting = Lighting { total, ..looks.lighting };

        let center = ((frame.center - scale.origin) / scale.length).as_vec3();
        let place = |slot: usize, point: &Point| {
            let straight = point.position - point.velocity * lag - center;
            if bend == 0.0 { straight } else { straight + self.field.acceleration(slot, point) * bend }
        };
        let place_of = |slot: usize| place(slot, &self.columns.get(slot));
        let host_of = |style: &Style| usize::from(style.host).min(hosts.len() - 1);
        let sparseness = (Frame::TYPICAL_COUNT as f32 / shining.len() as f32).cbrt();
        let least_spread = LEAST_SPREAD * sparseness.min(4.0);
        // Likewise, a few bright young stars must not stand in for a whole arm.
        let has_arms = looks.lighting.flat || has_hosts;
        let brightest = if has_arms { (BRIGHTEST_TYPICAL / sparseness.powi(2)).max(2.0) } else { f32::MAX };
        let instance = |position: Vec3, style: &Style, weight: f32, widening: f32| {
            let distance = position.distance(hosts[host_of(style)].center);
            let distance = if has_hosts && style.role == Role::Nebula {
                distance.min(FARTHEST_NEBULA)
            } else {
                distance
            };
            let size = (f32::from(style.spread) * 1e-3).max(least_spread) * (distance + GLOW_CORE);
            Instance::new(position, weight, widening * size)
        };

        let in_disk = |position: Vec3, host: usize| hosts[host].flatten * (position - hosts[host].center);
        let crowding_in = |host: usize| {
            let gas = looks.dust[..looks.dust_before(RESERVE)].iter().map(|&slot| slot as usize);
            let gas =
                gas.filter(|&slot| looks.styles[slot].weight > 0.0 && host_of(&looks.styles[slot]) == host);
            Crowding::measure(gas.map(|slot| in_disk(place_of(slot), host)), has_hosts)
        };
        let crowding: Vec<Crowding> = (0..hosts.len()).into_par_iter().map(crowding_in).collect();
        let crowded = |position: Vec3, style: &Style| {
            crowding[host_of(style)].at(in_disk(position, host_of(style))).min(SATURATED_CROWDING)
        };
        let palette = self.palette(color_by, ranks.slots());
        frame.legend = palette.as_ref().map(|palette| palette.legend);
        frame.tint_stamp =
            if palette.is_some() { fresh_stamp() } else { looks.stamp + u64::from(ranks.lit.is_some()) };

        let count = ranks.len().min(sampling.max_stars);
        frame.stars.resize(count, Instance::default());
        frame.tints.resize(count, Tint::default());
        let tasks =
            frame.stars.par_chunks_mut(STARS_PER_TASK).zip(frame.tints.par_chunks_mut(STARS_PER_TASK));
        tasks.enumerate().for_each(|(task, (stars, tints))| {
            // Roles come in no order, so the few that need the crowding are listed, and not branched on.
            let (mut sensitive, mut listed) = ([0u16; STARS_PER_TASK], 0);
            let slot_at = |index: usize| ranks.slot(task * STARS_PER_TASK + index);
            for (index, (star, tint)) in stars.iter_mut().zip(tints).enumerate() {
                let slot = slot_at(index);
                let (point, style) = (self.columns.get(slot), &looks.styles[slot]);
                *star = instance(place(slot, &point), style, shine(style, 0.0).min(brightest), 1.0);
                *tint = palette.as_ref().map_or(style.tint, |palette| palette.tint(&point));
                sensitive[listed] = index as u16;
                listed += usize::from(matches!(style.role, Role::Young | Role::Nebula));
            }
            for index in sensitive[..listed].iter().map(|&index| usize::from(index)) {
                let (position, style) = (Vec3::from(stars[index].position), &looks.styles[slot_at(index)]);
                let weight = shine(style, crowded(position, style)).min(brightest);
                stars[index] = instance(position, style, weight, 1.0);
            }
        });

        // Dust would falsify a color map.
        let first = self.shown.start.next_multiple_of(2);
        let end = if count < ranks.len() { ranks.slot(count) } else { self.shown.end };
        let dust = if palette.is_some() {
            &[]
        } else {
            &looks.dust[looks.dust_before(first)..looks.dust_before(end.max(first))]
        };
        let puffs = dust.par_iter().with_min_len(STARS_PER_TASK).map(|&slot| {
            let (position, style) = (place_of(slot as usize), &looks.styles[slot as usize]);
            let opacity = style.weight * (0.5 + 0.3 * crowded(position, style));
            instance(position, style, opacity, sparseness.max(1.0).sqrt())
        });
        puffs.collect_into_vec(&mut frame.dust);
    }
}
