//! A sphere and the room that it is in, as plain data.

use glam::DVec3;

/// Spheres may overlap each other or a wall by this share of a radius, as decimals in a file make them.
pub(crate) const TOUCHING: f64 = 5e-10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RoomBounds {
    /// Two opposite corners. The floor is at z = 0.
    pub(crate) low: DVec3,
    pub(crate) high: DVec3,
    pub(crate) gravity: f64,
    pub(crate) restitution: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MotionState {
    Flying,
    /// On the floor, which bears its weight.
    Sliding,
    Asleep,
    Fixed,
}

/// A sphere's path from one collision to the next: all that a neighbor reads, in one cache line.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ballistic {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// The time at which the position and velocity hold.
    pub(crate) since: f64,
    pub(crate) radius: f64,
}

/// A sphere's mass and contact history, in a cache line apart from its path.
#[repr(align(64))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ContactState {
    pub(crate) mass: f64,
    /// The times of the sphere's last hit, and of its last hit that was hard enough to flash.
    pub(crate) last_hit: f64,
    pub(crate) last_hard_hit: f64,
    /// The position that the sphere has stayed near, and whether it was slow at the last sleep check.
    pub(crate) anchor: DVec3,
    pub(crate) is_slow: bool,
    /// The number of the sphere's hits in this epoch.
    pub(crate) hits: u32,
}

/// A sphere at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sphere {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) radius: f64,
    pub(crate) mass: f64,
    pub(crate) motion_state: MotionState,
}

impl RoomBounds {
    pub(crate) fn size(&self) -> DVec3 {
        self.high - self.low
    }

    /// The corners of the box that the center of a sphere keeps within.
    pub(crate) fn inner(&self, radius: f64) -> [DVec3; 2] {
        [self.low + radius, self.high - radius]
    }

    pub(crate) fn holds(&self, position: DVec3, radius: f64) -> bool {
        let [low, high] = self.inner(radius * (1.0 - TOUCHING));
        position.cmpge(low).all() && position.cmple(high).all()
    }

    /// The acceleration down z.
    pub(crate) fn fall(&self, motion_state: MotionState) -> f64 {
        if motion_state == MotionState::Flying { self.gravity } else { 0.0 }
    }
}

impl MotionState {
    pub(crate) const ALL: [Self; 4] = [Self::Flying, Self::Sliding, Self::Asleep, Self::Fixed];

    pub(crate) fn moves(self) -> bool {
        matches!(self, Self::Flying | Self::Sliding)
    }
}

impl Ballistic {
    /// The same path, described from another time.
    #[inline(always)]
    pub(crate) fn at(&self, time: f64, fall: f64) -> Self {
        let span = time - self.since;
        let (mut position, mut velocity) = (self.position + self.velocity * span, self.velocity);
        position.z -= 0.5 * fall * span * span;
        velocity.z -= fall * span;
        Self { position, velocity, since: time, radius: self.radius }
    }
}

impl ContactState {
    pub(crate) fn of(sphere: &Sphere) -> Self {
        let never = f64::NEG_INFINITY;
        Self {
            mass: sphere.mass,
            last_hit: never,
            last_hard_hit: never,
            anchor: sphere.position,
            is_slow: false,
            hits: 0,
        }
    }
}

impl Sphere {
    pub(crate) fn is_fixed(&self) -> bool {
        self.motion_state == MotionState::Fixed
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let least = self.radius + other.radius - TOUCHING * self.radius.min(other.radius);
        self.position.distance_squared(other.position) < least * least
    }

    pub(crate) fn wake(&mut self) {
        if !self.is_fixed() {
            self.motion_state = MotionState::Flying;
        }
    }
}
