//! Planning a frame: which bodies are drawn, and all that their light depends on.

use super::columns::{Columns, Point};
use super::crowding::Crowding;
use super::hosts::Host;
use super::marks::Coat;
use super::palette::Palette;
use super::resample::RESERVE;
use super::{Cloud, Role, SAMPLE, Style};
use crate::base::bodies::Body;
use crate::view::frame::{Frame, Lighting, Sampling, Substance, fresh_stamp};
use crate::view::look::Look;
use crate::view::touch::RIDE;
use glam::Vec3;
use rayon::prelude::*;

/// No glow is narrower than this at the typical count. With few bodies the limit rises, because
/// narrow glows would then be lone blobs and not clusters.
const LEAST_SPREAD: f32 = 0.0055;

/// No body has more light than this at the typical count.
const BRIGHTEST_TYPICAL: f32 = 60.0;

/// The cold columns, and what else only pictures need.
pub(super) struct Looks {
    pub(super) styles: Vec<Style>,
    /// The slots with [`Role::Dust`], in order.
    dust: Vec<u32>,
    /// The slots that are not [`Role::Dark`], in order, if any are.
    lit: Option<Vec<u32>>,
    pub(super) stamp: u64,
    /// As of the last frame. See [`Cloud::mark`].
    pub(super) coat: Option<Coat>,
    pub(super) star: Option<usize>,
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
            coat: None,
            star: None,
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
        (self.stamp, self.coat, self.star) = (fresh_stamp(), None, None);
    }

    fn dust_before(&self, slot: usize) -> usize {
        self.dust.partition_point(|&dust| (dust as usize) < slot)
    }
}

/// The slots that are drawn, in order of rank.
pub(super) struct Ranks<'a> {
    shown: std::ops::Range<usize>,
    /// Those among them that shine, if the others are left out.
    lit: Option<&'a [u32]>,
}

impl Ranks<'_> {
    pub(super) fn len(&self) -> usize {
        self.lit.map_or(self.shown.len(), <[u32]>::len)
    }

    /// The odd body at the center is drawn last, so that no other star changes its rank.
    #[inline]
    pub(super) fn slot(&self, rank: usize) -> usize {
        let slot = self.lit.map_or(self.shown.start.next_multiple_of(2) + rank, |lit| lit[rank] as usize);
        if slot < self.shown.end { slot } else { self.shown.start }
    }

    fn slots(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).map(|rank| self.slot(rank))
    }
}

/// In internal units.
pub(super) struct InstanceSource<'a> {
    pub(super) styles: &'a [Style],
    stamp: u64,
    pub(super) ranks: Ranks<'a>,
    /// The slots of all shown dust, and of that which the crowding is measured by.
    pub(super) dust: &'a [u32],
    pub(super) gas: &'a [u32],
    /// How many of the ranks and of the dust are drawn.
    pub(super) star_count: usize,
    pub(super) dust_count: usize,
    /// See [`Cloud::way_back`].
    pub(super) lag: f32,
    pub(super) bend: f32,
    pub(super) center: Vec3,
    pub(super) hosts: Vec<Host>,
    pub(super) has_hosts: bool,
    pub(super) least_spread: f32,
    pub(super) brightest: f32,
    pub(super) dust_widening: f32,
    pub(super) palette: Option<Palette>,
}

impl InstanceSource<'_> {
    /// Plans with the same one have the same styles, ranks, dust and gas.
    pub(super) fn edition(&self) -> (u64, usize, usize) {
        (self.stamp, self.ranks.shown.start, self.ranks.shown.end)
    }

    #[inline]
    pub(super) fn host_of(&self, slot: usize) -> usize {
        usize::from(self.styles[slot].host).min(self.hosts.len() - 1)
    }

    /// For each host. `place` says where each of the gas is drawn.
    pub(super) fn crowding(&self, place: impl Fn(usize) -> Vec3 + Sync) -> Vec<Crowding> {
        let crowding_in = |(number, host): (usize, &Host)| {
            let is_own = |slot: usize| self.styles[slot].weight > 0.0 && self.host_of(slot) == number;
            let own = (0..self.gas.len()).filter(|&index| is_own(self.gas[index] as usize));
            Crowding::measure(own.map(|index| host.in_disk(place(index))), self.has_hosts)
        };
        self.hosts.par_iter().enumerate().map(crowding_in).collect()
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

    /// So many first slots are all that a plan looks at.
    pub(super) fn slots_to_plan_by(&self) -> usize {
        let lit = self
            .looks
            .lit
            .as_ref()
            .map_or(0, |lit| lit.get(SAMPLE).map_or(usize::MAX, |&slot| slot as usize));
        lit.max(self.shown.start + Host::SAMPLE)
            .max(self.looks.star.map_or(0, |slot| slot + 1))
            .min(self.shown.end)
    }

    /// Also fills in all of the frame but its instances.
    pub(super) fn plan(
        &self,
        first: &Columns,
        sampling: &Sampling<'_>,
        frame: &mut Frame,
    ) -> InstanceSource<'_> {
        let Look { color_by, dark_matter, .. } = Look::of(sampling.settings);
        let (looks, scale) = (&self.looks, &self.scale);
        let lit = looks
            .lit
            .as_deref()
            .map(|lit| &lit[..lit.partition_point(|&slot| (slot as usize) < self.shown.end)]);
        let lit = lit.filter(|lit| !lit.is_empty());
        let ranks =
            Ranks { shown: self.shown.clone(), lit: lit.filter(|_| !(dark_matter && self.has_dark_matter)) };
        let shining = Ranks { shown: self.shown.clone(), lit };
        let mut sampled: Vec<usize> = shining.slots().take(SAMPLE).collect();
        let is_own =
            |slot: &usize| looks.styles[*slot].host < self.own_hosts() && *slot >= self.guests.holes.len();
        if sampled.iter().any(is_own) {
            sampled.retain(is_own);
        }
        let sample: Vec<Body> = sampled.into_iter().map(|slot| scale.world(first.get(slot))).collect();
        let (lag, bend) = self.way_back(sampling.lag);
        (frame.substance, frame.subject) = (Substance::Stars, None);
        let (mut hosts, has_hosts) = (self.aim(first, &sample, lag, frame), self.has_hosts());
        let drawn = |slot: usize| Point {
            position: first.get(slot).position - first.get(slot).velocity * lag,
            ..first.get(slot)
        };
        let rest = Host::mean(&hosts[..self.own_hosts().into()], |host| host.velocity);
        self.trace(first, drawn, rest, sampling, frame);
        if let Some(slot) = looks.star.filter(|_| sampling.settings.is_on(&RIDE)) {
            let before = std::mem::replace(&mut frame.center, scale.world(drawn(slot)).position);
            frame.labels.iter_mut().for_each(|label| label.position += before - frame.center);
        }
        let center = ((frame.center - scale.origin) / scale.length).as_vec3();
        hosts.iter_mut().for_each(|host| host.center -= center);
        // Dark matter adds its own light, and takes none from the stars.
        let total = looks.lighting.total * (1.0 + self.guests.light as f32) * ranks.len() as f32
            / shining.len() as f32;
        frame.lighting = Lighting { total, ..looks.lighting };

        let palette = self.palette(color_by, ranks.slots().map(|slot| first.get(slot)));
        let (styles, stamp) =
            looks.coat.as_ref().map_or((&looks.styles, looks.stamp), |coat| (&coat.styles, coat.stamp));
        let stamp = stamp + u64::from(ranks.lit.is_some());
        frame.legend = palette.as_ref().map(|palette| palette.legend);
        frame.tint_stamp = if palette.is_some() { fresh_stamp() } else { stamp };

        let star_count = ranks.len().min(sampling.max_stars);
        let start = self.shown.start.next_multiple_of(2);
        let dust_up_to =
            |end: usize| &looks.dust[looks.dust_before(start)..looks.dust_before(end.max(start))];
        let end = if star_count < ranks.len() { ranks.slot(star_count) } else { self.shown.end };
        let sparseness = (Frame::TYPICAL_COUNT as f32 / shining.len() as f32).cbrt();
        let has_arms = looks.lighting.flat || has_hosts;
        InstanceSource {
            styles,
            stamp,
            ranks,
            dust: dust_up_to(self.shown.end),
            gas: &looks.dust[..looks.dust_before(RESERVE)],
            star_count,
            // Dust would falsify a color map.
            dust_count: if palette.is_some() { 0 } else { dust_up_to(end).len() },
            lag,
            bend,
            center,
            hosts,
            has_hosts,
            least_spread: LEAST_SPREAD * sparseness.min(4.0),
            // A few bright young stars must not stand in for a whole arm.
            brightest: if has_arms { (BRIGHTEST_TYPICAL / sparseness.powi(2)).max(2.0) } else { f32::MAX },
            dust_widening: sparseness.max(1.0).sqrt(),
            palette,
        }
    }
}
