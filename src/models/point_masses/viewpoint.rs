//! The frame of reference that the bodies are shown in: at rest, riding a body, or turning with a pair.

use super::pull::Pull;
use crate::physics::ode::vector;
use glam::{DAffine3, DMat3, DVec2, DVec3};

#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    pub(super) followed: Option<usize>,
    /// The second is kept to the right of the first.
    pub(super) pair: Option<[usize; 2]>,
}

/// The reference frame's position and orientation at one moment.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    origin: DVec3,
    drift: DVec3,
    /// The frame's x axis, and its angular velocity.
    heading: DVec2,
    spin: f64,
}

impl Viewpoint {
    pub(super) fn new(masses: &[f64], followed: Option<usize>, rotating: bool) -> Self {
        let heaviest = |but: Option<usize>| {
            (0..masses.len())
                .rev()
                .filter(|&index| Some(index) != but)
                .max_by(|&a, &b| masses[a].total_cmp(&masses[b]))
        };
        let first = heaviest(followed);
        let pair = first.zip(followed.or(heaviest(first))).filter(|_| rotating);
        Self { followed, pair: pair.map(<[usize; 2]>::from) }
    }

    pub(super) fn is_at_rest(&self) -> bool {
        self.followed.is_none() && self.pair.is_none()
    }

    pub(super) fn pose(&self, pull: &Pull, x: &[f64], v: &[f64]) -> Pose {
        let [origin, drift] = [x, v].map(|numbers| match self.followed {
            Some(index) => vector(numbers, index),
            None if self.pair.is_some() => pull.mean(numbers),
            None => DVec3::ZERO,
        });
        let [gap, speed] = [x, v].map(|numbers| {
            self.pair.map_or(DVec2::ZERO, |[first, second]| {
                (vector(numbers, second) - vector(numbers, first)).truncate()
            })
        });
        let spin = Some(gap.perp_dot(speed) / gap.length_squared()).filter(|spin| spin.is_finite());
        Pose { origin, drift, heading: gap.normalize_or(DVec2::X), spin: spin.unwrap_or(0.0) }
    }
}

impl Pose {
    /// A direction of the world, as it is shown.
    pub(super) fn turned(&self, way: DVec3) -> DVec3 {
        DVec3::new(self.heading.dot(way.truncate()), self.heading.perp_dot(way.truncate()), way.z)
    }

    pub(super) fn place(&self, position: DVec3) -> DVec3 {
        self.turned(position - self.origin)
    }

    /// The velocity in the world of what is shown at rest at a position.
    pub(super) fn flow(&self, position: DVec3) -> DVec3 {
        self.drift + self.spin * DVec3::Z.cross(position - self.origin)
    }

    /// The inverse of [`Self::place`].
    pub(super) fn to_world(self) -> DAffine3 {
        let turn = DMat3::from_cols(self.heading.extend(0.0), self.heading.perp().extend(0.0), DVec3::Z);
        DAffine3::from_mat3_translation(turn, self.origin)
    }
}
