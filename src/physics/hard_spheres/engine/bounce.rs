//! Collision response. The rebound is the restitution times the approach speed, except where that would cause
//! inelastic collapse (infinitely many collisions in a finite time). docs/spheres.md states the rule.

use super::{Engine, predict, rest};
use crate::physics::hard_spheres::barrier::Barrier;
use crate::physics::hard_spheres::sphere::{Ballistic, MotionState};
use glam::DVec3;

/// A hop takes at most this share of a sphere's speed along the surface.
const HOP: f64 = 0.3;
/// A rebound of this share of the speeds survives round-off.
const LEAST_REBOUND: f64 = 1e-13;

/// Two spheres that touch, as the first sees the second.
#[derive(Clone, Copy)]
struct Contact {
    normal: DVec3,
    velocity: DVec3,
    /// The change of `velocity` for a unit of impulse, along each axis.
    mobility: DVec3,
}

impl Contact {
    /// The impulse along the normal that parts them at this speed.
    #[inline(always)]
    fn parting(&self, speed: f64) -> DVec3 {
        self.normal
            * ((speed - self.normal.dot(self.velocity)) / self.normal.dot(self.mobility * self.normal))
    }

    /// Returns the impulse that separates the pair at about `speed`, paid for by slowing their other motion. They
    /// separate at `least` even if that adds energy. One sphere must be flying.
    fn hop(&self, speed: f64, least: f64) -> DVec3 {
        let energy = |velocity: DVec3| velocity.dot(velocity / self.mobility);
        let wanted = self.velocity + self.mobility * self.parting(speed.max(least));
        let after =
            Self { velocity: wanted * (energy(self.velocity) / energy(wanted)).sqrt().min(1.0), ..*self };
        (after.velocity - self.velocity) / self.mobility
            + after.parting(least.max(self.normal.dot(after.velocity)))
    }
}

/// Whether a sphere has only just hit something else.
fn was_just_hit(engine: &Engine, id: usize) -> bool {
    engine.now - engine.contacts[id].last_hit < engine.thresholds.hit_interval
}

/// The speed after a collision at this speed of approach. If `cushioned`, a slow collision is elastic.
fn rebound(engine: &Engine, approach: f64, cushioned: bool) -> f64 {
    let plain = engine.chamber.restitution * approach;
    if cushioned { plain.max(approach.min(engine.thresholds.jitter)) } else { plain }
}

fn record_hit(engine: &mut Engine, id: usize, approach: f64) {
    engine.contacts[id].last_hit = engine.now;
    engine.contacts[id].hits = engine.contacts[id].hits.saturating_add(1);
    if approach > engine.thresholds.wake_speed() {
        engine.contacts[id].last_hard_hit = engine.now;
    }
}

pub(super) fn hit_wall(engine: &mut Engine, id: usize, axis: usize, upward: bool) {
    let (mut path, mut motion_state) = (engine.path(id), engine.motion_states[id]);
    let outward = if upward { 1.0 } else { -1.0 };
    let (before, wall) =
        (path.velocity[axis], engine.barrier.filter(|_| axis == 0 && upward).map_or(0.0, Barrier::velocity));
    let approach = (outward * (before - wall)).max(0.0);
    let is_pressed = axis == 2 && !upward && engine.chamber.gravity > 0.0;
    let rebound = rebound(engine, approach, !is_pressed && was_just_hit(engine, id));
    path.velocity[axis] = wall - outward * rebound;
    if is_pressed && rebound < engine.thresholds.hop() {
        // In an elastic room, the energy of the lost vertical speed goes into the speed along the floor.
        let (along, is_elastic) = (path.velocity.with_z(0.0), engine.chamber.restitution == 1.0);
        let is_taken_up = is_elastic && rebound < HOP * along.length();
        if !is_elastic || is_taken_up || rebound < engine.thresholds.least_separation {
            path.velocity =
                if is_taken_up { along * (path.velocity.length() / along.length()) } else { along };
            (path.position.z, motion_state) = (path.radius, MotionState::Sliding);
        }
    }
    engine.set_path(id, path, motion_state);
    record_hit(engine, id, approach);
    engine.counts.wall_hits += 1;
    engine.wall_impulse +=
        engine.contacts[id].mass * (path.velocity[axis] - before).abs() / engine.volume_and_area()[1];
    predict::next_event(engine, id);
}

/// Returns a sphere's change of velocity per unit of impulse, along each axis. The floor absorbs a gentle
/// downward push.
#[inline(always)]
fn mobility(engine: &Engine, id: usize, push: DVec3, is_gentle: bool) -> DVec3 {
    let free = DVec3::splat(1.0 / engine.contacts[id].mass);
    match engine.motion_states[id] {
        MotionState::Sliding if is_gentle && push.z < 0.0 => free.with_z(0.0),
        MotionState::Flying | MotionState::Sliding => free,
        MotionState::Asleep | MotionState::Fixed => DVec3::ZERO,
    }
}

/// Resolves a collision between two spheres, of which `first` is moving.
#[inline(always)]
pub(super) fn collide(engine: &mut Engine, first: usize, second: usize) {
    let (own, other) = (engine.path(first), engine.path(second));
    let (offset, velocity) = (own.position - other.position, own.velocity - other.velocity);
    let normal = offset.normalize();
    let approach = -normal.dot(velocity);
    engine.counts.collisions += 1;
    if engine.motion_states[first] != engine.motion_states[second]
        && rest::sleep_if_stacked(engine, [first, second], normal)
    {
        return;
    }
    if engine.motion_states[second] == MotionState::Asleep
        && rest::would_wake(engine, first, second, approach)
    {
        rest::wake_and_predict(engine, second, approach);
    }
    let is_gentle = approach < engine.thresholds.wake_speed();
    let mobilities =
        [mobility(engine, first, normal, is_gentle), mobility(engine, second, -normal, is_gentle)];
    let contact = Contact { normal, velocity, mobility: mobilities[0] + mobilities[1] };

    // Gravity presses the spheres together if it exceeds the centripetal acceleration of sliding over the
    // surface.
    let fall =
        engine.chamber.fall(engine.motion_states[first]) - engine.chamber.fall(engine.motion_states[second]);
    let is_pressed = fall * offset.z > (velocity.length_squared() - approach * approach).max(0.0);
    let noise = LEAST_REBOUND * (own.velocity.abs() + other.velocity.abs()).element_sum();
    let least = if fall == 0.0 { noise } else { noise.max(engine.thresholds.least_separation) };
    let rebound = rebound(engine, approach, was_just_hit(engine, first) || was_just_hit(engine, second));
    let impulse = if is_pressed && rebound < engine.thresholds.jitter {
        let borrowed = (HOP * velocity.length()).min(engine.thresholds.hop());
        contact.hop(approach.min(engine.thresholds.jitter).max(borrowed), least)
    } else {
        contact.parting(rebound.max(least))
    };
    push(engine, first, own, mobilities[0] * impulse, approach);
    push(engine, second, other, -mobilities[1] * impulse, approach);
    predict::next_event(engine, first);
    predict::next_event(engine, second);
    if engine.chamber.restitution < 1.0 {
        rest::sleep_if_trapped(engine, first, second, normal.z > 0.0);
        rest::sleep_if_trapped(engine, second, first, normal.z < 0.0);
    }
}

#[inline(always)]
fn push(engine: &mut Engine, id: usize, path: Ballistic, change: DVec3, approach: f64) {
    if engine.motion_states[id].moves() {
        let motion_state = if change.z == 0.0 { engine.motion_states[id] } else { MotionState::Flying };
        engine.set_path(id, Ballistic { velocity: path.velocity + change, ..path }, motion_state);
        record_hit(engine, id, approach);
    }
}
