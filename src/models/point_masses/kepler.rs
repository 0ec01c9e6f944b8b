//! The ellipse that a body would follow about one other.

use crate::base::bodies::Body;
use crate::models::scenery::shares;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

const PARTS: usize = 240;

/// The heavier body with the strongest tide on it. So a moon circles its planet, though the sun pulls it harder.
pub(super) fn primary(bodies: &[Body], own: &Body) -> Option<Body> {
    let tide = |other: &Body| other.mass / other.position.distance(own.position).powi(3);
    bodies.iter().filter(|other| other.mass > own.mass).max_by(|a, b| tide(a).total_cmp(&tide(b))).copied()
}

/// An unbound body has none.
pub(super) fn semi_major_axis(own: &Body, primary: &Body, g: f64) -> Option<f64> {
    let motion = own.velocity.distance_squared(primary.velocity) / (g * (own.mass + primary.mass));
    Some(1.0 / (2.0 / own.position.distance(primary.position) - motion))
        .filter(|axis| axis.is_normal() && *axis > 0.0)
}

/// Returns points on a body's osculating ellipse from its position onward, each with its fraction of the orbit.
/// An unbound body has none.
pub(super) fn ellipse(
    own: &Body,
    primary: &Body,
    g: f64,
) -> Option<impl Iterator<Item = (DVec3, f64)> + use<>> {
    let (x, v, strength) =
        (own.position - primary.position, own.velocity - primary.velocity, g * (own.mass + primary.mass));
    let axis = semi_major_axis(own, primary, g)?;
    // Lagrange's f and g, as functions of the change in the eccentric anomaly.
    let (per_rate, center) = (axis * (axis / strength).sqrt(), primary.position);
    Some(shares(PARTS).map(move |share| {
        let DVec2 { x: cos, y: sin } = DVec2::from_angle(TAU * share);
        let f = 1.0 - axis / x.length() * (1.0 - cos);
        let g = axis * x.dot(v) / strength * (1.0 - cos) + per_rate * x.length() / axis * sin;
        (center + f * x + g * v, share)
    }))
}
