//! Bodies on orbits about a softened center with GM = 1.

use crate::base::random::Random;
use glam::{DQuat, DVec2, DVec3};

/// A Kepler ellipse near the xy plane, run counterclockwise, and a place on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ellipse {
    pub(super) semi_major_axis: f64,
    pub(super) eccentricity: f64,
    /// The direction of the nearest point, in radians from x.
    pub(super) apse: f64,
    pub(super) mean_anomaly: f64,
    /// The rotation out of the xy plane, in radians about x and y.
    pub(super) tilt: DVec2,
}

impl Ellipse {
    /// Position and velocity. The energy is that of a circle of the same size, so such ellipses
    /// share one period.
    pub(super) fn state(&self, softening: f64) -> (DVec3, DVec3) {
        let (a, e) = (self.semi_major_axis, self.eccentricity);
        let mut anomaly = self.mean_anomaly;
        for _ in 0..3 {
            let (sin, cos) = anomaly.sin_cos();
            anomaly -= (anomaly - e * sin - self.mean_anomaly) / (1.0 - e * cos);
        }
        let (sin, cos) = anomaly.sin_cos();
        let squash = (1.0 - e * e).sqrt();
        let position = a * DVec3::new(cos - e, squash * sin, 0.0);
        let heading = DVec3::new(-sin, squash * cos, 0.0).normalize();
        let reach = |radius: f64| radius.hypot(softening);
        let climb = 1.0 / reach(position.length()) - 1.0 / reach(a);
        let speed = (circular_speed(a, softening).powi(2) + 2.0 * climb).max(0.0).sqrt();
        let turn = DQuat::from_scaled_axis(self.tilt.extend(0.0)) * DQuat::from_rotation_z(self.apse);
        (turn * position, turn * heading * speed)
    }
}

fn circular_speed(radius: f64, softening: f64) -> f64 {
    radius / (radius * radius + softening * softening).powf(0.75)
}

/// Position and velocity at a random place on the circle about `axis`.
pub(super) fn circle(radius: f64, axis: DVec3, softening: f64, random: &mut Random) -> (DVec3, DVec3) {
    let (first, second) = axis.any_orthonormal_pair();
    let (sin, cos) = random.angle().sin_cos();
    let outward = first * cos + second * sin;
    (outward * radius, axis.cross(outward) * circular_speed(radius, softening))
}

/// The radius that holds this share of a Plummer sphere of scale 1.
pub(super) fn plummer_radius(share: f64) -> f64 {
    (share.powf(-2.0 / 3.0) - 1.0).powf(-0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ellipse_has_keplers_energy_and_angular_momentum() {
        for mean_anomaly in [0.0, 1.0, 3.0, 5.5] {
            let ellipse =
                Ellipse { semi_major_axis: 2.0, eccentricity: 0.4, mean_anomaly, ..Default::default() };
            let (x, v) = ellipse.state(0.0);
            assert!((v.length_squared() / 2.0 - 1.0 / x.length() + 0.25).abs() < 1e-12);
            assert!((x.cross(v).z - (2.0f64 * 0.84).sqrt()).abs() < 1e-12);
        }
    }
}
