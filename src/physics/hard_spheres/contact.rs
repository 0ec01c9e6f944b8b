//! Times of contact. Each is counted from now, and is infinite if there is no contact.
//!
//! Round-off leaves touching things slightly overlapped, so "overlapping and approaching" is a
//! collision now (Bannerman, Strobl, Formella and Pöschel, arXiv:1211.6718).

use glam::DVec3;

pub(crate) const NEVER: f64 = f64::INFINITY;
/// Advancement ends sooner than this, except in a graze. It then goes on as an event of its own.
const MOST_ADVANCES: usize = 64;

/// Returns the time at which `gap + rate t + pull t² / 2` next falls through zero. If it is below zero and stays
/// so, returns the time of its turning point.
#[inline(always)]
pub(crate) fn plane(gap: f64, rate: f64, pull: f64) -> f64 {
    let square = rate * rate - 2.0 * pull * gap;
    if rate < 0.0 {
        match gap {
            ..=0.0 => 0.0,
            _ if square < 0.0 => NEVER,
            _ => 2.0 * gap / (square.sqrt() - rate),
        }
    } else if pull < 0.0 {
        (rate + square.max(0.0).sqrt()) / -pull
    } else {
        NEVER
    }
}

/// A branch-free filter that is true whenever [`straight`] finds a time, and seldom otherwise.
#[inline(always)]
pub(crate) fn may_meet(offset: DVec3, velocity: DVec3, reach: f64) -> bool {
    let closing = -offset.dot(velocity);
    let clearance = (1.0 - 1e-12) * offset.length_squared() - reach * reach;
    (closing > 0.0) & (closing * closing >= velocity.length_squared() * clearance)
}

/// The time of contact of two spheres with equal acceleration, whose relative motion is a straight line.
/// `reach` is the sum of their radii.
#[inline(always)]
pub(crate) fn straight(offset: DVec3, velocity: DVec3, reach: f64) -> f64 {
    let closing = -offset.dot(velocity);
    // This form of the discriminant keeps its digits when they are many radii apart.
    let square = velocity.length_squared() * reach * reach - offset.cross(velocity).length_squared();
    if closing.min(square) > 0.0 {
        (offset.length_squared() - reach * reach).max(0.0) / (closing + square.sqrt())
    } else {
        NEVER
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ContactPrediction {
    Touch(f64),
    /// The spheres do not touch before this time.
    Clear(f64),
}

/// Predicts the contact of two spheres whose relative acceleration is `fall`, which is the root of a quartic.
/// It advances to the plane that separates them, and again from there, so it never passes a root (Mirtich's
/// conservative advancement). It stops looking once it is past `horizon`.
pub(crate) fn curved(
    offset: DVec3,
    velocity: DVec3,
    fall: f64,
    reach: f64,
    horizon: f64,
) -> ContactPrediction {
    let mut time = 0.0;
    for _ in 0..MOST_ADVANCES {
        let place = offset + (velocity - DVec3::Z * (0.5 * fall * time)) * time;
        let distance = place.length();
        let (gap, normal) = (distance - reach, place / distance);
        let rate = normal.dot(velocity) - normal.z * fall * time;
        let next = time + plane(gap, rate, -fall * normal.z);
        if (gap <= 4.0 * f64::EPSILON * reach && rate < 0.0) || next == time {
            return ContactPrediction::Touch(time);
        }
        time = next;
        if time > horizon || time == NEVER {
            break;
        }
    }
    ContactPrediction::Clear(time)
}
