//! A sphere and the room that it is in, as plain data.

use glam::DVec3;

/// Spheres may overlap each other or a wall by this share of a radius, as decimals in a file make them.
pub(super) const TOUCHING: f64 = 5e-10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Chamber {
    /// Two opposite corners. The floor is at z = 0.
    pub(super) low: DVec3,
    pub(super) high: DVec3,
    pub(super) gravity: f64,
    pub(super) restitution: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stance {
    Flying,
    /// On the floor, which bears its weight.
    Sliding,
    Asleep,
    Fixed,
}

/// A sphere's path from one collision to the next: all that a neighbor reads, in one cache line.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Flight {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    /// The time at which it has those two.
    pub(super) since: f64,
    pub(super) radius: f64,
}

/// The rest of a sphere, in another.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Traits {
    pub(super) mass: f64,
    /// When it last hit anything, and when it last did so hard enough to be seen.
    pub(super) touched: f64,
    pub(super) struck: f64,
    /// Where it has stayed lately, and whether it was slow there at the last roll call.
    pub(super) bed: DVec3,
    pub(super) calm: bool,
    /// How often it has hit something in this epoch.
    pub(super) hits: u32,
}

/// A sphere at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sphere {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    pub(super) radius: f64,
    pub(super) mass: f64,
    pub(super) stance: Stance,
}

impl Chamber {
    pub(super) fn size(&self) -> DVec3 {
        self.high - self.low
    }

    /// The corners of the box that the center of a sphere keeps within.
    pub(super) fn inner(&self, radius: f64) -> [DVec3; 2] {
        [self.low + radius, self.high - radius]
    }

    pub(super) fn holds(&self, position: DVec3, radius: f64) -> bool {
        let [low, high] = self.inner(radius * (1.0 - TOUCHING));
        position.cmpge(low).all() && position.cmple(high).all()
    }

    /// The acceleration down z.
    pub(super) fn fall(&self, stance: Stance) -> f64 {
        if stance == Stance::Flying { self.gravity } else { 0.0 }
    }
}

impl Stance {
    pub(super) const ALL: [Self; 4] = [Self::Flying, Self::Sliding, Self::Asleep, Self::Fixed];

    pub(super) fn moves(self) -> bool {
        matches!(self, Self::Flying | Self::Sliding)
    }
}

impl Flight {
    /// The same path, described from another time.
    #[inline(always)]
    pub(super) fn at(&self, time: f64, fall: f64) -> Self {
        let span = time - self.since;
        let (mut position, mut velocity) = (self.position + self.velocity * span, self.velocity);
        position.z -= 0.5 * fall * span * span;
        velocity.z -= fall * span;
        Self { position, velocity, since: time, radius: self.radius }
    }
}

impl Traits {
    pub(super) fn of(sphere: &Sphere) -> Self {
        let never = f64::NEG_INFINITY;
        Self { mass: sphere.mass, touched: never, struck: never, bed: sphere.position, calm: false, hits: 0 }
    }
}

impl Sphere {
    pub(super) fn is_fixed(&self) -> bool {
        self.stance == Stance::Fixed
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let least = self.radius + other.radius - TOUCHING * self.radius.min(other.radius);
        self.position.distance_squared(other.position) < least * least
    }

    pub(super) fn wake(&mut self) {
        if !self.is_fixed() {
            self.stance = Stance::Flying;
        }
    }
}
