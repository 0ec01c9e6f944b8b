//! What a collision does. The rebound is the restitution times the approach, except where that would mean
//! infinitely many collisions in a finite time. docs/spheres.md states the rule.

use super::Engine;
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

    /// The impulse that parts them at about `speed`, and slows them by any energy that this would add. They
    /// part at `least` whatever that costs. One of them must be flying.
    fn hop(&self, speed: f64, least: f64) -> DVec3 {
        let energy = |velocity: DVec3| velocity.dot(velocity / self.mobility);
        let wanted = self.velocity + self.mobility * self.parting(speed.max(least));
        let after =
            Self { velocity: wanted * (energy(self.velocity) / energy(wanted)).sqrt().min(1.0), ..*self };
        (after.velocity - self.velocity) / self.mobility
            + after.parting(least.max(self.normal.dot(after.velocity)))
    }
}

impl Engine {
    /// Whether a sphere has only just hit something else.
    fn is_hurried(&self, id: usize) -> bool {
        self.now - self.traits[id].touched < self.scales.instant
    }

    /// The speed after a collision at this speed of approach. If `cushioned`, a slow collision is elastic.
    fn rebound(&self, approach: f64, cushioned: bool) -> f64 {
        let plain = self.chamber.restitution * approach;
        if cushioned { plain.max(approach.min(self.scales.hush)) } else { plain }
    }

    fn mark(&mut self, id: usize, approach: f64) {
        self.traits[id].touched = self.now;
        self.traits[id].hits = self.traits[id].hits.saturating_add(1);
        if approach > self.scales.gentle() {
            self.traits[id].struck = self.now;
        }
    }

    pub(super) fn hit_wall(&mut self, id: usize, axis: usize, upward: bool) {
        let (mut flight, mut motion_state) = (self.flight(id), self.motion_states[id]);
        let outward = if upward { 1.0 } else { -1.0 };
        let approach = (outward * flight.velocity[axis]).max(0.0);
        let is_pressed = axis == 2 && !upward && self.chamber.gravity > 0.0;
        let rebound = self.rebound(approach, !is_pressed && self.is_hurried(id));
        flight.velocity[axis] = -outward * rebound;
        if is_pressed && rebound < self.scales.murmur() {
            // Where no energy is lost, its speed along the floor takes up the rest.
            let (along, is_elastic) = (flight.velocity.with_z(0.0), self.chamber.restitution == 1.0);
            let is_taken_up = is_elastic && rebound < HOP * along.length();
            if !is_elastic || is_taken_up || rebound < self.scales.whisper {
                flight.velocity =
                    if is_taken_up { along * (flight.velocity.length() / along.length()) } else { along };
                (flight.position.z, motion_state) = (flight.radius, MotionState::Sliding);
            }
        }
        self.turn(id, flight, motion_state);
        self.mark(id, approach);
        self.tally.wall_hits += 1;
        self.predict(id);
    }

    /// How a sphere's velocity yields to an impulse, along each axis. The floor takes a gentle push down.
    #[inline(always)]
    fn mobility(&self, id: usize, push: DVec3, is_gentle: bool) -> DVec3 {
        let free = DVec3::splat(1.0 / self.traits[id].mass);
        match self.motion_states[id] {
            MotionState::Sliding if is_gentle && push.z < 0.0 => free.with_z(0.0),
            MotionState::Flying | MotionState::Sliding => free,
            MotionState::Asleep | MotionState::Fixed => DVec3::ZERO,
        }
    }

    /// The first of them is moving.
    #[inline(always)]
    pub(super) fn collide(&mut self, first: usize, second: usize) {
        let (own, other) = (self.flight(first), self.flight(second));
        let (offset, velocity) = (own.position - other.position, own.velocity - other.velocity);
        let normal = offset.normalize();
        let approach = -normal.dot(velocity);
        self.tally.collisions += 1;
        if self.motion_states[first] != self.motion_states[second] && self.doze([first, second], normal) {
            return;
        }
        if self.motion_states[second] == MotionState::Asleep && self.would_wake(first, second, approach) {
            self.wake_and_predict(second);
        }
        let is_gentle = approach < self.scales.gentle();
        let mobilities = [self.mobility(first, normal, is_gentle), self.mobility(second, -normal, is_gentle)];
        let contact = Contact { normal, velocity, mobility: mobilities[0] + mobilities[1] };

        // Gravity presses them together if it outdoes the curve of the surface that one slides on.
        let fall =
            self.chamber.fall(self.motion_states[first]) - self.chamber.fall(self.motion_states[second]);
        let is_pressed = fall * offset.z > (velocity.length_squared() - approach * approach).max(0.0);
        let noise = LEAST_REBOUND * (own.velocity.abs() + other.velocity.abs()).element_sum();
        let least = if fall == 0.0 { noise } else { noise.max(self.scales.whisper) };
        let rebound = self.rebound(approach, self.is_hurried(first) || self.is_hurried(second));
        let impulse = if is_pressed && rebound < self.scales.hush {
            let borrowed = (HOP * velocity.length()).min(self.scales.murmur());
            contact.hop(approach.min(self.scales.hush).max(borrowed), least)
        } else {
            contact.parting(rebound.max(least))
        };
        self.push(first, own, mobilities[0] * impulse, approach);
        self.push(second, other, -mobilities[1] * impulse, approach);
        self.predict(first);
        self.predict(second);
        if self.chamber.restitution < 1.0 {
            self.pin(first, second, normal.z > 0.0);
            self.pin(second, first, normal.z < 0.0);
        }
    }

    #[inline(always)]
    fn push(&mut self, id: usize, flight: Ballistic, change: DVec3, approach: f64) {
        if self.motion_states[id].moves() {
            let motion_state = if change.z == 0.0 { self.motion_states[id] } else { MotionState::Flying };
            self.turn(id, Ballistic { velocity: flight.velocity + change, ..flight }, motion_state);
            self.mark(id, approach);
        }
    }
}
