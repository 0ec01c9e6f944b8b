//! How bodies lie in a periodic box: all through it, or in one place, perhaps across its edge.

use super::{Bodies, Summary};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

const SAMPLE: usize = 1 << 16;
/// The cells along a side, in which bodies are counted.
const CELLS: usize = 4;
/// The mean resultant length of the circular mean, above which bodies are in one place along an axis.
const CONCENTRATED: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PeriodicBox {
    sides: DVec3,
    /// The corner of the copy of the box in which the bodies are together.
    origin: DVec3,
    /// Whether the bodies fill the box, and are not a halo that was cut out of it.
    pub(crate) is_full: bool,
}

impl PeriodicBox {
    /// Returns `None` if the bodies do not lie in a box with these sides.
    pub(crate) fn of(bodies: &Bodies, all: &Summary, sides: DVec3) -> Option<Self> {
        let (low, high) = (all.min / sides, all.max / sides);
        if low.min_element() < -0.01 || high.max_element() > 1.01 {
            return None;
        }
        let sample: Vec<DVec3> =
            bodies.spaced_rows(SAMPLE).map(|row| bodies.positions.get(row) / sides).collect();
        let is_full = fills_the_box(&sample);
        let origin = |axis: usize| {
            if is_full || low[axis] > 0.25 || high[axis] < 0.75 {
                return 0.0;
            }
            let mean = sample.iter().map(|place| DVec2::from_angle(TAU * place[axis])).sum::<DVec2>()
                / sample.len() as f64;
            let origin = mean.to_angle() / TAU - 0.5;
            let is_off_center = (origin - origin.round()).abs() > 1.0 / 16.0;
            if mean.length() > CONCENTRATED && is_off_center { origin } else { 0.0 }
        };
        Some(Self { sides, origin: DVec3::from_array([0, 1, 2].map(origin)) * sides, is_full })
    }

    pub(crate) fn is_across_an_edge(&self) -> bool {
        self.origin != DVec3::ZERO
    }

    /// The copy of a position that is with the other bodies.
    pub(crate) fn wrap(&self, position: DVec3) -> DVec3 {
        position - ((position - self.origin) / self.sides).floor() * self.sides
    }

    /// The shortest copy of a displacement.
    pub(crate) fn shortest(&self, displacement: DVec3) -> DVec3 {
        displacement - (displacement / self.sides).round() * self.sides
    }
}

/// Whether most cells have bodies, and the corners do too, which a round halo in the middle leaves empty.
/// The places are shares of the box.
fn fills_the_box(places: &[DVec3]) -> bool {
    let mut counts = [0usize; CELLS * CELLS * CELLS];
    let mut in_corners = 0;
    for place in places {
        let cell = place.to_array().map(|share| ((share * CELLS as f64) as usize).min(CELLS - 1));
        counts[cell[0] + CELLS * (cell[1] + CELLS * cell[2])] += 1;
        in_corners += usize::from(place.distance(DVec3::splat(0.5)) > 0.6);
    }
    let occupied = counts.iter().filter(|&&count| count > 0).count();
    // A fifth of a cube is that far from its middle. In a zoom simulation, most bodies are not.
    let reaches_corners = 100 * in_corners > places.len() || occupied == counts.len() && in_corners > 64;
    places.len() >= 64 && 2 * occupied > counts.len() && reaches_corners
}
