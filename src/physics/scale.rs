//! The map between the internal units of f32 particles and the world.
//!
//! Particles hold numbers near 1, about an origin that follows them. That keeps SI masses from overflowing and map
//! coordinates from losing their digits. It also makes a gentle change of G exact, since that changes this map and
//! no particle.

use super::particles::{Particle, Totals};
use crate::base::bodies::Body;
use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub(crate) origin: DVec3,
    /// The origin's velocity.
    pub(crate) drift: DVec3,
    pub(crate) length: f64,
    pub(crate) speed: f64,
    pub(crate) mass: f64,
}

impl Scale {
    pub(crate) const IDENTITY: Self =
        Self { origin: DVec3::ZERO, drift: DVec3::ZERO, length: 1.0, speed: 1.0, mass: 1.0 };

    /// A power of two near `size`, as a unit that converts without rounding.
    pub(crate) fn unit_near(size: f64) -> f64 {
        if size.is_normal() { size.log2().round().exp2() } else { 1.0 }
    }

    pub(crate) fn time(&self) -> f64 {
        self.length / self.speed
    }

    pub(crate) fn internal_g(&self, g: f64) -> f64 {
        g * self.mass / (self.length * self.speed * self.speed)
    }

    pub(crate) fn world_position(&self, position: DVec3) -> DVec3 {
        self.origin + position * self.length
    }

    pub(crate) fn world_velocity(&self, velocity: DVec3) -> DVec3 {
        self.drift + velocity * self.speed
    }

    #[inline]
    pub(crate) fn world(&self, particle: Particle) -> Body {
        Body {
            position: self.world_position(particle.position.as_dvec3()),
            velocity: self.world_velocity(particle.velocity.as_dvec3()),
            mass: f64::from(particle.mass) * self.mass,
        }
    }

    #[inline]
    pub(crate) fn internal_position(&self, position: DVec3) -> Vec3 {
        ((position - self.origin) / self.length).as_vec3()
    }

    #[inline]
    pub(crate) fn internal(&self, body: Body) -> Particle {
        Particle {
            position: self.internal_position(body.position),
            velocity: ((body.velocity - self.drift) / self.speed).as_vec3(),
            mass: (body.mass / self.mass) as f32,
        }
    }

    /// The position and the velocity of the center of mass, in the world.
    pub(crate) fn center(&self, totals: &Totals) -> (DVec3, DVec3) {
        (self.world_position(totals.center), self.world_velocity(totals.velocity))
    }

    /// Moves the origin so that the center of mass has this position and velocity in the world.
    pub(crate) fn place(&mut self, totals: &Totals, (position, velocity): (DVec3, DVec3)) {
        self.origin = position - totals.center * self.length;
        self.drift = velocity - totals.velocity * self.speed;
    }

    /// Does what multiplying G by `k` adiabatically does. About the center of mass, lengths divide by `k` and speeds
    /// multiply by it.
    pub(crate) fn contract(&mut self, k: f64, totals: &Totals) {
        let center = self.center(totals);
        self.length /= k;
        self.speed *= k;
        self.place(totals, center);
    }
}
