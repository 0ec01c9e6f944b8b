//! Falling asleep and waking. A sleeper has no events, and stands like a fixed sphere against gentle hits.

use super::Engine;
use super::predict::Prediction;
use crate::physics::hard_spheres::contact::NEVER;
use crate::physics::hard_spheres::grid::NONE;
use crate::physics::hard_spheres::sphere::{Ballistic, Chamber, MotionState, Sphere, Traits};
use glam::DVec3;

/// In units of √(g r) and √(r / g), for a usual radius r.
const HUSH: f64 = 0.08;
const WHISPER: f64 = 1e-6;
const ROLL_CALL: f64 = 1.5;
/// The hush is at least this share of the rms speed, which matters where there is little gravity.
const WEIGHTLESS_HUSH: f64 = 0.002;
/// As shares of its radius: how far a sphere may stray from its bed, and how near another may lean on it.
const BED: f64 = 0.04;
const LEANING: f64 = 0.1;
/// A sphere with more hits than this in one epoch is pinned.
const PINNED: u32 = 300;
/// A hit that comes so many instants after the last is no part of a pile.
const LONE: f64 = 25.0;
/// What is placed at rest is borne by what is within a share of its radius, if they take all but a share of its weight.
const HAIR: f64 = 1e-6;
const UNBORNE: f64 = 1e-6;
/// The slope on which one sphere dozes off atop another, where energy is being lost.
const LEVEL: f64 = 0.01;

/// What counts as slow and as soon, for one epoch. The speeds rise from whisper through murmur and hush to gentle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RestThresholds {
    /// The usual and the smallest radius of those that can move.
    pub(super) radius: f64,
    pub(super) smallest: f64,
    /// The rms speed that they would have at the floor.
    pub(super) speed: f64,
    /// The speed at which a pile jitters.
    pub(super) hush: f64,
    /// The least speed at which a sphere leaves what it is pressed on. Its energy is 5e-13 m g r.
    pub(super) whisper: f64,
    /// Two hits within this time are nearly at once.
    pub(super) instant: f64,
}

impl RestThresholds {
    pub(super) fn of(chamber: &Chamber, spheres: impl Iterator<Item = Sphere>) -> Self {
        let (mut count, mut radii, mut squares, mut heights, mut smallest) = (0.0, 0.0, 0.0, 0.0, f64::MAX);
        for sphere in spheres.filter(|sphere| !sphere.is_fixed()) {
            (count, radii, smallest) = (count + 1.0, radii + sphere.radius, smallest.min(sphere.radius));
            (squares, heights) = (squares + sphere.velocity.length_squared(), heights + sphere.position.z);
        }
        let [radius, square, height] = [radii, squares, heights].map(|sum| sum / f64::max(count, 1.0));
        let hush = (HUSH * (chamber.gravity * radius).sqrt()).max(WEIGHTLESS_HUSH * square.sqrt());
        Self {
            radius,
            smallest,
            speed: (square + 2.0 * chamber.gravity * height).sqrt(),
            hush,
            whisper: WHISPER * (chamber.gravity * smallest.min(radius)).sqrt(),
            instant: if hush > 0.0 { HUSH * HUSH * radius / hush } else { 0.0 },
        }
    }

    /// The speed of a hop, and that at which a sphere stays on the floor.
    pub(super) fn murmur(&self) -> f64 {
        0.06 * self.hush
    }

    /// A slower knock within a pile wakes no one.
    pub(super) fn gentle(&self) -> f64 {
        1.25 * self.hush
    }
}

/// Whether pushes along these normals can bear a weight. It is found by projecting on each in turn.
fn can_bear(normals: &[DVec3]) -> bool {
    let (mut force, mut pushes) = (DVec3::NEG_Z, vec![0.0; normals.len()]);
    (0..400).any(|_| {
        for (normal, push) in normals.iter().zip(&mut pushes) {
            let more = (-force.dot(*normal)).max(-*push);
            (force, *push) = (force + more * *normal, *push + more);
        }
        force.length() < UNBORNE
    })
}

impl Engine {
    /// The others whose gap to a sphere at this place would be under `margin` of its radius.
    fn beside(&mut self, id: usize, place: DVec3, margin: f64) -> Vec<usize> {
        let radius = self.flights[id].radius * (1.0 + margin);
        let mut others: Vec<usize> =
            self.grid.around(self.grid.cell_of(place), radius).iter().map(|&other| other as usize).collect();
        others.retain(|&other| {
            other != id && self.flight(other).position.distance(place) < radius + self.flights[other].radius
        });
        others.sort_unstable();
        others
    }

    fn is_on_floor(&self, id: usize) -> bool {
        let Ballistic { position, velocity, radius, .. } = self.flights[id];
        self.chamber.gravity > 0.0 && velocity.z == 0.0 && (position.z - radius).abs() < 1e-12 * radius
    }

    /// Sets the motion states of spheres that have just been added, from the floor upward.
    pub(super) fn bed_down(&mut self) {
        let mut resting = Vec::new();
        for id in 0..self.len() {
            if self.motion_states[id].moves()
                || (self.motion_states[id] == MotionState::Asleep && self.chamber.gravity == 0.0)
            {
                self.motion_states[id] =
                    if self.is_on_floor(id) { MotionState::Sliding } else { MotionState::Flying };
                resting.extend(
                    (self.chamber.gravity > 0.0 && self.flights[id].velocity == DVec3::ZERO).then_some(id),
                );
            }
        }
        resting.sort_by(|&a, &b| self.flights[a].position.z.total_cmp(&self.flights[b].position.z));
        for id in resting {
            let Ballistic { position, radius, .. } = self.flights[id];
            let supports = self
                .beside(id, position, HAIR)
                .into_iter()
                .filter(|&other| !self.motion_states[other].moves());
            let mut normals: Vec<DVec3> =
                supports.map(|other| (position - self.flights[other].position).normalize()).collect();
            let [low, high] = self.chamber.inner(radius * (1.0 + HAIR));
            for (axis, &way) in DVec3::AXES.iter().enumerate() {
                normals.extend((position[axis] < low[axis]).then_some(way));
                normals.extend((position[axis] > high[axis]).then_some(-way));
            }
            if !normals.is_empty() && can_bear(&normals) {
                self.motion_states[id] = MotionState::Asleep;
            }
        }
        self.traits
            .iter_mut()
            .zip(&self.motion_states)
            .for_each(|(traits, &motion_state)| traits.calm = motion_state == MotionState::Asleep);
    }

    fn has_roll_calls(&self) -> bool {
        self.chamber.gravity > 0.0
            && (self.chamber.restitution < 1.0 || self.motion_states.contains(&MotionState::Asleep))
    }

    pub(super) fn until_roll_call(&self) -> f64 {
        if self.has_roll_calls() {
            ROLL_CALL * (self.scales.radius / self.chamber.gravity).sqrt()
        } else {
            NEVER
        }
    }

    /// Puts to sleep those that have stayed slow and in place since the last call, and wakes those that may
    /// have leaned on one that has not.
    pub(super) fn call_roll(&mut self) {
        if self.epoch[0] < self.roll_call || !self.has_roll_calls() {
            return;
        }
        let (gentle, mut sleepy, mut strays) = (self.scales.gentle(), Vec::new(), Vec::new());
        for id in (0..self.len()).filter(|&id| self.motion_states[id].moves()) {
            let (flight, traits) = (&self.flights[id], &mut self.traits[id]);
            // One at the top of its arc is slow too, but has touched nothing lately.
            let has_touched = self.motion_states[id] == MotionState::Sliding
                || -traits.touched * self.chamber.gravity < 2.0 * gentle;
            let is_calm = self.chamber.restitution < 1.0 && has_touched && flight.velocity.length() < gentle;
            let was_calm = std::mem::replace(&mut traits.calm, is_calm);
            if flight.position.distance(traits.bed) > BED * flight.radius {
                strays.push((id, std::mem::replace(&mut traits.bed, flight.position)));
            } else if was_calm && is_calm {
                sleepy.push(id);
            }
        }
        let mut disturbed = vec![false; self.len()];
        if !sleepy.is_empty() || self.motion_states.contains(&MotionState::Asleep) {
            for (id, bed) in strays {
                for place in [bed, self.flights[id].position] {
                    for other in self.beside(id, place, LEANING) {
                        disturbed[other] = !self.is_on_floor(other);
                    }
                }
            }
        }
        for id in (0..self.len()).filter(|&id| disturbed[id]) {
            self.wake(id);
        }
        for id in 0..self.len() {
            if self.motion_states[id] == MotionState::Asleep && !self.traits[id].calm {
                self.wake(id).into_iter().for_each(|woken| self.traits[woken].calm = true);
            }
        }
        for id in sleepy.into_iter().filter(|&id| !disturbed[id]) {
            let position = self.flights[id].position;
            let beside = self.beside(id, position, LEANING);
            if self.is_on_floor(id) || beside.iter().any(|&other| self.flights[other].position.z < position.z)
            {
                self.fall_asleep(id);
            }
        }
    }

    fn fall_asleep(&mut self, id: usize) {
        let flight = self.flight(id);
        self.turn(id, Ballistic { velocity: DVec3::ZERO, ..flight }, MotionState::Asleep);
        self.traits[id].bed = flight.position;
        self.schedule(
            id,
            Prediction { turns: self.plans[id].turns, ..Prediction::idle(self.plans[id].cell) },
            NONE,
        );
    }

    /// Puts a sphere to sleep between two roll calls. Unless that is `sound`, the next call wakes it, since
    /// what bears it may have gone by then unseen.
    #[cold]
    fn nod_off(&mut self, id: usize, sound: bool) {
        if self.motion_states[id].moves() {
            let Traits { bed, calm, .. } = self.traits[id];
            let has_stayed = calm && self.flight(id).position.distance(bed) < BED * self.flights[id].radius;
            self.fall_asleep(id);
            self.traits[id].calm = sound || has_stayed;
            // A sleeper looks at no one, so its neighbors must look at it.
            let others = self.grid.around(self.plans[id].cell, self.flights[id].radius).to_vec();
            others.into_iter().for_each(|other| self.predict(other as usize));
        }
    }

    /// Puts a sphere to sleep that rattles in a tight place: if it is slow and borne, or caught by what cannot
    /// give way.
    #[inline(always)]
    pub(super) fn pin(&mut self, id: usize, other: usize, is_above: bool) {
        let hits = self.traits[id].hits;
        if hits > PINNED && self.chamber.gravity > 0.0 {
            let is_borne = self.motion_states[id] == MotionState::Sliding
                || (is_above && self.motion_states[other] != MotionState::Flying);
            let is_slow = self.flights[id].velocity.length() < 0.5 * self.scales.hush;
            if (is_borne && is_slow) || (hits > 10 * PINNED && !self.motion_states[other].moves()) {
                self.nod_off(id, false);
            }
        }
    }

    /// Puts two that touch to sleep at once, if one stands still right on top of the other, which is borne.
    /// Where no energy is lost, they would otherwise chatter for good.
    #[inline(always)]
    pub(super) fn doze(&mut self, ids: [usize; 2], normal: DVec3) -> bool {
        let is_elastic = self.chamber.restitution == 1.0;
        let (slope, speed) =
            if is_elastic { (UNBORNE, 3.0 * self.scales.whisper) } else { (LEVEL, self.scales.murmur()) };
        let lower = ids[usize::from(normal.z > 0.0)];
        let dozes = normal.truncate().length_squared() < slope * slope
            && self.chamber.gravity > 0.0
            && self.motion_states[lower] != MotionState::Flying
            && ids.iter().all(|&id| self.flight(id).velocity.length() < speed);
        if dozes {
            ids.into_iter().for_each(|id| self.nod_off(id, is_elastic));
        }
        dozes
    }

    /// A sleeper stands only the light, quick knocks of a pile that is losing energy.
    pub(super) fn would_wake(&self, hitter: usize, sleeper: usize, approach: f64) -> bool {
        let is_hard = self.traits[hitter].mass * approach > self.traits[sleeper].mass * self.scales.gentle();
        let is_lone = self.now - self.traits[hitter].touched > LONE * self.scales.instant;
        is_hard || is_lone || self.chamber.restitution == 1.0
    }

    #[cold]
    pub(super) fn wake_and_predict(&mut self, id: usize) {
        self.wake(id).into_iter().for_each(|woken| self.predict(woken));
    }

    /// Wakes a sleeper, all that lie on it, and so on upward, and says who they are.
    fn wake(&mut self, first: usize) -> Vec<usize> {
        let (mut woken, mut waiting) = (Vec::new(), vec![first]);
        while let Some(id) = waiting.pop() {
            if self.motion_states[id] == MotionState::Asleep {
                let flight = self.flight(id);
                self.turn(
                    id,
                    flight,
                    if self.is_on_floor(id) { MotionState::Sliding } else { MotionState::Flying },
                );
                self.traits[id].calm = false;
                woken.push(id);
                let beside = self.beside(id, flight.position, LEANING).into_iter();
                waiting.extend(beside.filter(|&other| {
                    self.flights[other].position.z > flight.position.z + BED * flight.radius
                }));
            }
        }
        woken
    }
}
