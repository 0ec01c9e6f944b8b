//! Walls inside the room, across x: a divider in its middle, or a piston.

use super::contact;
use super::sphere::{Ballistic, RoomBounds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Barrier {
    /// A thin wall at x = 0. A sphere belongs to the side that its center is on.
    Divider,
    /// A wall that takes the place of the one at +x, and moves evenly. It is at `position` at `time`.
    Piston { position: f64, velocity: f64, time: f64 },
}

impl Barrier {
    pub(crate) fn position(self, now: f64) -> f64 {
        match self {
            Self::Divider => 0.0,
            Self::Piston { position, velocity, time } => position + velocity * (now - time),
        }
    }

    pub(super) fn velocity(self) -> f64 {
        if let Self::Piston { velocity, .. } = self { velocity } else { 0.0 }
    }

    /// The time until a sphere meets the barrier, and whether that lies toward +x.
    #[cold]
    pub(super) fn meeting(self, own: &Ballistic, now: f64) -> (f64, bool) {
        let is_ahead = self != Self::Divider || own.position.x < 0.0;
        let side = if is_ahead { 1.0 } else { -1.0 };
        let gap = side * (self.position(now) - own.position.x) - own.radius;
        (contact::plane(gap, side * (self.velocity() - own.velocity.x), 0.0), is_ahead)
    }

    pub(super) fn numbers(self) -> Vec<f64> {
        if let Self::Piston { position, velocity, time } = self {
            vec![position, velocity, time]
        } else {
            vec![0.0]
        }
    }

    /// The inverse of [`Self::numbers`].
    pub(super) fn from_numbers(numbers: &[f64]) -> Option<Self> {
        match *numbers {
            [] => None,
            [position, velocity, time] => Some(Self::Piston { position, velocity, time }),
            _ => Some(Self::Divider),
        }
    }
}

/// The volume that the spheres have, and the area of all the walls that they can hit.
pub(crate) fn volume_and_area(chamber: &RoomBounds, barrier: Option<Barrier>, now: f64) -> [f64; 2] {
    let (size, ends) = match barrier {
        None => (chamber.size(), 2.0),
        Some(Barrier::Divider) => (chamber.size(), 4.0),
        Some(piston) => (chamber.size().with_x(piston.position(now) - chamber.low.x), 2.0),
    };
    [size.element_product(), ends * size.y * size.z + 2.0 * size.x * (size.y + size.z)]
}
