//! The map between a cloud's f32 columns and the world.
//!
//! The columns hold numbers near 1 about an origin that follows the cloud. That keeps SI masses
//! from overflowing and map coordinates from losing their digits, and makes a gentle change of G
//! exact: it changes this map and no body.

use super::columns::{Point, Totals};
use crate::base::bodies::Body;
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    pub(super) origin: DVec3,
    /// The origin's velocity.
    pub(super) drift: DVec3,
    pub(super) length: f64,
    pub(super) speed: f64,
    pub(super) mass: f64,
}

impl Scale {
    pub(super) fn time(&self) -> f64 {
        self.length / self.speed
    }

    pub(super) fn internal_g(&self, g: f64) -> f64 {
        g * self.mass / (self.length * self.speed * self.speed)
    }

    pub(super) fn world_position(&self, position: DVec3) -> DVec3 {
        self.origin + position * self.length
    }

    pub(super) fn world_velocity(&self, velocity: DVec3) -> DVec3 {
        self.drift + velocity * self.speed
    }

    pub(super) fn world(&self, point: Point) -> Body {
        Body {
            position: self.world_position(point.position.as_dvec3()),
            velocity: self.world_velocity(point.velocity.as_dvec3()),
            mass: f64::from(point.mass) * self.mass,
        }
    }

    pub(super) fn internal(&self, body: Body) -> Point {
        Point {
            position: ((body.position - self.origin) / self.length).as_vec3(),
            velocity: ((body.velocity - self.drift) / self.speed).as_vec3(),
            mass: (body.mass / self.mass) as f32,
        }
    }

    /// Where the center of mass is in the world, and how it moves.
    pub(super) fn center(&self, totals: &Totals) -> (DVec3, DVec3) {
        (self.world_position(totals.center), self.world_velocity(totals.velocity))
    }

    /// Moves the whole cloud so that its center of mass is at this place and velocity.
    pub(super) fn place(&mut self, totals: &Totals, (position, velocity): (DVec3, DVec3)) {
        self.origin = position - totals.center * self.length;
        self.drift = velocity - totals.velocity * self.speed;
    }

    /// What multiplying G by `k` infinitely slowly does: about the center of mass, lengths divide
    /// by `k` and speeds multiply by it.
    pub(super) fn squeeze(&mut self, k: f64, totals: &Totals) {
        let center = self.center(totals);
        self.length /= k;
        self.speed *= k;
        self.place(totals, center);
    }
}

/// A power of two near `size`, as a unit that converts without rounding.
pub(super) fn power_of_two_near(size: f64) -> f64 {
    if size.is_normal() { size.log2().round().exp2() } else { 1.0 }
}
