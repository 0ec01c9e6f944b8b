//! What a collision does. The rebound is the restitution times the approach, except where that would mean
//! infinitely many collisions in a finite time. docs/spheres.md states the rule.

use super::Engine;
use crate::models::spheres::sphere::{Flight, Stance};
use glam::DVec3;

/// A sphere that gravity presses on another hops along it, with at least this share of its speed or of the hush.
const HOP: (f64, f64) = (0.3, 0.06);
/// It stays on the floor once it would leave that with this share of the hush.
const LANDING: f64 = 0.06;
/// A rebound of this share of the speeds survives round-off.
const LEAST_REBOUND: f64 = 1e-13;

impl Engine {
    /// Whether a sphere has only just hit something else.
    fn is_hurried(&self, id: usize) -> bool {
        self.now - self.traits[id].touched < self.scales.instant
    }

    /// With `cushioned`, a slow one is elastic.
    fn rebound(&self, approach: f64, cushioned: bool) -> f64 {
        let plain = self.chamber.restitution * approach;
        if cushioned { plain.max(approach.min(self.scales.hush)) } else { plain }
    }

    fn mark(&mut self, id: usize, approach: f64) {
        self.traits[id].touched = self.now;
        if approach > self.scales.gentle() {
            self.traits[id].struck = self.now;
        }
    }

    pub(super) fn hit_wall(&mut self, id: usize, axis: usize, upward: bool) {
        let (mut flight, mut stance) = (self.flight(id), self.stances[id]);
        let outward = if upward { 1.0 } else { -1.0 };
        let approach = (outward * flight.velocity[axis]).max(0.0);
        let is_pressed = axis == 2 && !upward && self.chamber.gravity > 0.0;
        let rebound = self.rebound(approach, !is_pressed && self.is_hurried(id));
        flight.velocity[axis] = -outward * rebound;
        let least =
            if self.chamber.restitution < 1.0 { LANDING * self.scales.hush } else { self.scales.whisper };
        if is_pressed && rebound < least {
            (flight.position.z, flight.velocity.z, stance) = (flight.radius, 0.0, Stance::Sliding);
        }
        self.turn(id, flight, stance);
        self.mark(id, approach);
        self.tally.wall_hits += 1;
        self.predict(id);
    }

    /// How a sphere's velocity yields to an impulse, along each axis. The floor takes a gentle push down.
    #[inline(always)]
    fn mobility(&self, id: usize, push: DVec3, is_gentle: bool) -> DVec3 {
        let free = DVec3::splat(1.0 / self.traits[id].mass);
        match self.stances[id] {
            Stance::Sliding if is_gentle && push.z < 0.0 => free.with_z(0.0),
            Stance::Flying | Stance::Sliding => free,
            Stance::Asleep | Stance::Fixed => DVec3::ZERO,
        }
    }

    /// The first of them is moving.
    #[inline(always)]
    pub(super) fn collide(&mut self, first: usize, second: usize) {
        let (own, other) = (self.flight(first), self.flight(second));
        let (offset, velocity) = (own.position - other.position, own.velocity - other.velocity);
        let normal = offset.normalize();
        let approach = -normal.dot(velocity);
        if self.stances[second] == Stance::Asleep && self.would_wake(first, second, approach) {
            self.wake(second);
        }
        let is_gentle = approach < self.scales.gentle();
        let mobilities = [self.mobility(first, normal, is_gentle), self.mobility(second, -normal, is_gentle)];
        let mobility = mobilities[0] + mobilities[1];
        // The impulse along the normal that adds 1 to the speed at which they part.
        let unit = normal / normal.dot(mobility * normal);

        let fall = self.chamber.fall(self.stances[first]) - self.chamber.fall(self.stances[second]);
        let is_pressed = fall * offset.z > velocity.length_squared() - approach * approach;
        let cushioned = self.is_hurried(first) || self.is_hurried(second);
        let noise = LEAST_REBOUND * (own.velocity.abs() + other.velocity.abs()).element_sum();
        let least = if fall == 0.0 { noise } else { noise.max(self.scales.whisper) };
        let rebound = self.rebound(approach, cushioned);
        let mut impulse = unit * (approach + rebound.max(least));
        if is_pressed && rebound < self.scales.hush {
            // It hops, and pays for that with its other speed.
            let borrowed = (HOP.0 * velocity.length()).min(HOP.1 * self.scales.hush);
            let hop = approach.min(self.scales.hush).max(borrowed).max(least);
            let energy = |velocity: DVec3| velocity.dot(velocity / mobility);
            let wanted = velocity + mobility * unit * (approach + hop);
            impulse = (wanted * (energy(velocity) / energy(wanted)).sqrt().min(1.0) - velocity) / mobility;
            impulse += unit * (least - normal.dot(velocity + mobility * impulse)).max(0.0);
        }

        self.push(first, own, mobilities[0] * impulse, approach);
        self.push(second, other, -mobilities[1] * impulse, approach);
        self.tally.collisions += 1;
        self.predict(first);
        self.predict(second);
    }

    #[inline(always)]
    fn push(&mut self, id: usize, flight: Flight, change: DVec3, approach: f64) {
        if self.stances[id].moves() {
            let stance = if change.z == 0.0 { self.stances[id] } else { Stance::Flying };
            self.turn(id, Flight { velocity: flight.velocity + change, ..flight }, stance);
            self.mark(id, approach);
        }
    }
}
