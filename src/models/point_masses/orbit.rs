//! The osculating orbit of one body about another, and its classical elements.

use crate::base::bodies::Body;
use crate::base::error::{Error, Result};
use crate::models::scenery::shares;
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::{PI, TAU};

const PARTS: usize = 240;
/// An orbit of less eccentricity than this has no apsides to speak of.
const CIRCULAR: f64 = 1e-7;

/// A state relative to the primary.
#[derive(Clone, Copy, Debug)]
pub(super) struct Orbit {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    /// G times both masses.
    pub(super) strength: f64,
}

/// The index of the heavier body with the strongest tide on one. So a moon circles its planet, though the sun pulls
/// it harder.
pub(super) fn primary(bodies: &[Body], own: &Body) -> Option<usize> {
    let tide = |&other: &usize| bodies[other].mass / bodies[other].position.distance(own.position).powi(3);
    (0..bodies.len())
        .filter(|&other| bodies[other].mass > own.mass)
        .max_by(|a, b| tide(a).total_cmp(&tide(b)))
}

impl Orbit {
    pub(super) fn of(own: &Body, primary: &Body, g: f64) -> Self {
        let strength = g * (own.mass + primary.mass);
        Self {
            position: own.position - primary.position,
            velocity: own.velocity - primary.velocity,
            strength,
        }
    }

    /// A body's orbit about its primary, with the index of that.
    pub(super) fn among(bodies: &[Body], index: usize, g: f64) -> Option<(Self, usize)> {
        let primary = primary(bodies, &bodies[index])
            .filter(|&own| g > 0.0 && bodies[own].position != bodies[index].position)?;
        Some((Self::of(&bodies[index], &bodies[primary], g), primary))
    }

    /// The inverse of [`Self::elements`]. The sign of the semi-major axis does not matter.
    pub(super) fn with_elements(strength: f64, elements: [f64; 6]) -> Result<Self> {
        let [axis, eccentricity, angles @ ..] = elements;
        let [inclination, node, periapsis, anomaly] = angles.map(f64::to_radians);
        let (semi_latus_rectum, (sin, cos)) =
            ((axis * (1.0 - eccentricity * eccentricity)).abs(), anomaly.sin_cos());
        if eccentricity < 0.0 || !semi_latus_rectum.is_normal() {
            return Err(Error::input(
                "an orbit needs a semi-major axis other than 0, and an eccentricity of 0 or more, but not 1",
            ));
        } else if eccentricity * cos <= -1.0 {
            return Err(Error::input(
                "that hyperbola never reaches this true anomaly; set the anomaly nearer to 0 first",
            ));
        }
        let turn = DQuat::from_rotation_z(node)
            * DQuat::from_rotation_x(inclination)
            * DQuat::from_rotation_z(periapsis);
        Ok(Self {
            position: turn * DVec3::new(cos, sin, 0.0) * (semi_latus_rectum / (1.0 + eccentricity * cos)),
            velocity: turn
                * DVec3::new(-sin, eccentricity + cos, 0.0)
                * (strength / semi_latus_rectum).sqrt(),
            strength,
        })
    }

    /// The semi-major axis, the eccentricity, and in degrees the inclination, the longitude of the ascending node, the
    /// argument of periapsis and the true anomaly. An angle that is undefined is 0.
    pub(super) fn elements(&self) -> [f64; 6] {
        let normal = self.angular_momentum().normalize_or(DVec3::Z);
        let node = Some(DVec3::Z.cross(normal)).filter(|node| node.length() > 1e-12).unwrap_or(DVec3::X);
        let periapsis = Some(self.eccentricity()).filter(|own| own.length() > CIRCULAR).unwrap_or(node);
        let between = |from: DVec3, to: DVec3| from.cross(to).dot(normal).atan2(from.dot(to));
        let angles =
            [normal.truncate().length().atan2(normal.z), node.y.atan2(node.x), between(node, periapsis)];
        let [inclination, node, argument] =
            angles.map(|angle| (angle.to_degrees() + 1e-10).rem_euclid(360.0) - 1e-10);
        let anomaly = between(periapsis, self.position).to_degrees();
        [self.semi_major_axis(), self.eccentricity().length(), inclination, node, argument, anomaly]
    }

    /// The energy for each unit of reduced mass.
    pub(super) fn energy(&self) -> f64 {
        self.velocity.length_squared() / 2.0 - self.strength / self.position.length()
    }

    pub(super) fn angular_momentum(&self) -> DVec3 {
        self.position.cross(self.velocity)
    }

    /// The eccentricity vector, which points to the periapsis.
    pub(super) fn eccentricity(&self) -> DVec3 {
        self.velocity.cross(self.angular_momentum()) / self.strength - self.position.normalize()
    }

    /// The semi-major axis, which is negative for a hyperbola.
    pub(super) fn semi_major_axis(&self) -> f64 {
        -self.strength / (2.0 * self.energy())
    }

    /// The semi-major axis, if the orbit is an ellipse.
    pub(super) fn bound_axis(&self) -> Option<f64> {
        Some(self.semi_major_axis()).filter(|axis| axis.is_normal() && *axis > 0.0)
    }

    /// The inverse of the mean motion.
    fn time_per_radian(&self) -> f64 {
        let axis = self.semi_major_axis().abs();
        axis * (axis / self.strength).sqrt()
    }

    pub(super) fn period(&self) -> Option<f64> {
        self.bound_axis().map(|_| TAU * self.time_per_radian())
    }

    /// The time until the next periapsis or apoapsis, by Kepler's equation.
    pub(super) fn time_to_apsis(&self) -> Option<f64> {
        let (axis, eccentricity) = (self.semi_major_axis(), self.eccentricity().length());
        // This is e sin E on an ellipse, and e sinh H on a hyperbola.
        let climb = self.position.dot(self.velocity) / (self.strength * axis.abs()).sqrt();
        let mean_anomaly_left = match axis > 0.0 {
            true => PI - (climb.atan2(1.0 - self.position.length() / axis) - climb).rem_euclid(PI),
            false => (climb / eccentricity).asinh() - climb,
        };
        Some(mean_anomaly_left * self.time_per_radian()).filter(|&wait| wait > 0.0 && eccentricity > CIRCULAR)
    }

    /// Returns points on the ellipse from the body's position onward, each with its fraction of the orbit.
    pub(super) fn ellipse(self) -> Option<impl Iterator<Item = (DVec3, f64)>> {
        let (Self { position: x, velocity: v, strength }, axis) = (self, self.bound_axis()?);
        // Lagrange's f and g, as functions of the change in the eccentric anomaly.
        Some(shares(PARTS).map(move |share| {
            let DVec2 { x: cos, y: sin } = DVec2::from_angle(TAU * share);
            let f = 1.0 - axis / x.length() * (1.0 - cos);
            let g =
                axis * x.dot(v) / strength * (1.0 - cos) + self.time_per_radian() * x.length() / axis * sin;
            (f * x + g * v, share)
        }))
    }
}
