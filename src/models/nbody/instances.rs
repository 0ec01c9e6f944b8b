//! Making a frame's instances on the CPU. instances.wgsl does the same on a GPU.

use super::columns::Point;
use super::light::InstanceSource;
use super::{Cloud, Role, Style};
use crate::view::frame::{Frame, Instance, Sampling, Tint};
use glam::Vec3;
use rayon::prelude::*;

/// Glows widen with distance from the center, as bodies thin out. This much is added to that
/// distance, in internal lengths.
const GLOW_CORE: f32 = 0.12;
/// The most crowding that still makes a difference.
const SATURATED_CROWDING: f32 = 3.0;
/// A nebula is one cloud and stands for no others, so in a tidal tail it stays as small as at this distance.
const FARTHEST_NEBULA: f32 = 1.0;
const STARS_PER_TASK: usize = 8192;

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

impl InstanceSource<'_> {
    #[inline]
    fn instance(&self, slot: usize, position: Vec3, weight: f32, widening: f32) -> Instance {
        let (style, distance) =
            (&self.styles[slot], position.distance(self.hosts[self.host_of(slot)].center));
        let distance = if self.has_hosts && style.role == Role::Nebula {
            distance.min(FARTHEST_NEBULA)
        } else {
            distance
        };
        let size = (f32::from(style.spread) * 1e-3).max(self.least_spread) * (distance + GLOW_CORE);
        Instance::new(position, weight, widening * size)
    }
}

impl Cloud {
    pub(super) fn fill_frame(&self, sampling: &Sampling<'_>, frame: &mut Frame) {
        let plan = self.plan(&self.columns, sampling, frame);
        let InstanceSource { lag, bend, center, brightest, styles, .. } = plan;
        let place = |slot: usize, point: &Point| {
            let straight = point.position - point.velocity * lag - center;
            if bend == 0.0 { straight } else { straight + self.field.acceleration(slot, point) * bend }
        };
        let place_of = |slot: usize| place(slot, &self.columns.get(slot));
        let crowding = plan.crowding(|index| place_of(plan.gas[index] as usize));
        let crowded = |slot: usize, position: Vec3| {
            let host = plan.host_of(slot);
            crowding[host].at(plan.hosts[host].in_disk(position)).min(SATURATED_CROWDING)
        };

        frame.resident = None;
        frame.stars.resize(plan.star_count, Instance::default());
        frame.tints.resize(plan.star_count, Tint::default());
        let tasks =
            frame.stars.par_chunks_mut(STARS_PER_TASK).zip(frame.tints.par_chunks_mut(STARS_PER_TASK));
        tasks.enumerate().for_each(|(task, (stars, tints))| {
            // Roles come in no order, so the few that need the crowding are listed, and not branched on.
            let (mut sensitive, mut listed) = ([0u16; STARS_PER_TASK], 0);
            let slot_at = |index: usize| plan.ranks.slot(task * STARS_PER_TASK + index);
            for (index, (star, tint)) in stars.iter_mut().zip(tints).enumerate() {
                let slot = slot_at(index);
                let (point, style) = (self.columns.get(slot), &styles[slot]);
                *star = plan.instance(slot, place(slot, &point), shine(style, 0.0).min(brightest), 1.0);
                *tint = plan.palette.as_ref().map_or(style.tint, |palette| palette.tint(&point));
                sensitive[listed] = index as u16;
                listed += usize::from(matches!(style.role, Role::Young | Role::Nebula));
            }
            for index in sensitive[..listed].iter().map(|&index| usize::from(index)) {
                let (slot, position) = (slot_at(index), Vec3::from(stars[index].position));
                let weight = shine(&styles[slot], crowded(slot, position)).min(brightest);
                stars[index] = plan.instance(slot, position, weight, 1.0);
            }
        });

        let puffs = plan.dust[..plan.dust_count].par_iter().with_min_len(STARS_PER_TASK).map(|&slot| {
            let (slot, position) = (slot as usize, place_of(slot as usize));
            let opacity = styles[slot].weight * (0.5 + 0.3 * crowded(slot, position));
            plan.instance(slot, position, opacity, plan.dust_widening)
        });
        puffs.collect_into_vec(&mut frame.dust);
    }
}
