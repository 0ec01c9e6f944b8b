//! Orbits about the Sun, and those of the planets.
//!
//! The elements are Standish's, from JPL's "Keplerian Elements for Approximate Positions of the Major
//! Planets", for the ecliptic and equinox of J2000. They only give the start, and gravity does the rest.

use crate::base::bodies::{Body, Summary};
use glam::{DQuat, DVec3};

/// The Sun's mass over the planet's with its moons. Then the semi-major axis in AU, the eccentricity, and in
/// degrees the inclination, the mean longitude and the longitudes of the perihelion and the node: at J2000,
/// and their change in a century.
#[rustfmt::skip]
const PLANETS: [(&str, f64, [f64; 6], [f64; 6]); 8] = [
    ("Mercury", 6023600.0, [0.38709927, 0.20563593, 7.00497902, 252.25032350, 77.45779628, 48.33076593],
        [0.00000037, 0.00001906, -0.00594749, 149472.67411175, 0.16047689, -0.12534081]),
    ("Venus", 408523.71, [0.72333566, 0.00677672, 3.39467605, 181.97909950, 131.60246718, 76.67984255],
        [0.00000390, -0.00004107, -0.00078890, 58517.81538729, 0.00268329, -0.27769418]),
    ("Earth", 328900.56, [1.00000261, 0.01671123, -0.00001531, 100.46457166, 102.93768193, 0.0],
        [0.00000562, -0.00004392, -0.01294668, 35999.37244981, 0.32327364, 0.0]),
    ("Mars", 3098708.0, [1.52371034, 0.09339410, 1.84969142, -4.55343205, -23.94362959, 49.55953891],
        [0.00001847, 0.00007882, -0.00813131, 19140.30268499, 0.44441088, -0.29257343]),
    ("Jupiter", 1047.3486, [5.20288700, 0.04838624, 1.30439695, 34.39644051, 14.72847983, 100.47390909],
        [-0.00011607, -0.00013253, -0.00183714, 3034.74612775, 0.21252668, 0.20469106]),
    ("Saturn", 3497.898, [9.53667594, 0.05386179, 2.48599187, 49.95424423, 92.59887831, 113.66242448],
        [-0.00125060, -0.00050991, 0.00193609, 1222.49362201, -0.41897216, -0.28867794]),
    ("Uranus", 22902.98, [19.18916464, 0.04725744, 0.77263783, 313.23810451, 170.95427630, 74.01692503],
        [-0.00196176, -0.00004397, -0.00242939, 428.48202785, 0.40805281, 0.04240589]),
    ("Neptune", 19412.24, [30.06992276, 0.00859048, 1.77004347, -55.12002969, 44.96476227, 131.78422574],
        [0.00026291, 0.00005105, 0.00035372, 218.45945325, -0.32241464, -0.00508664]),
];

/// A heliocentric ellipse, and a place on it. Angles are in radians.
#[derive(Clone, Copy)]
pub(super) struct Elements {
    pub(super) semi_major_axis: f64,
    pub(super) eccentricity: f64,
    pub(super) inclination: f64,
    pub(super) mean_longitude: f64,
    /// The longitudes of the perihelion and of the ascending node.
    pub(super) perihelion: f64,
    pub(super) node: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Planet {
    pub(super) name: &'static str,
    pub(super) mass: f64,
    pub(super) elements: Elements,
}

/// The planets, from Mercury on, so many centuries after J2000.
pub(super) fn at(centuries: f64) -> [Planet; 8] {
    PLANETS.map(|(name, ratio, first, rates)| {
        let [semi_major_axis, eccentricity, angles @ ..]: [f64; 6] =
            std::array::from_fn(|part| first[part] + centuries * rates[part]);
        let [inclination, mean_longitude, perihelion, node] = angles.map(f64::to_radians);
        let elements =
            Elements { semi_major_axis, eccentricity, inclination, mean_longitude, perihelion, node };
        Planet { name, mass: 1.0 / ratio, elements }
    })
}

impl Elements {
    /// The heliocentric state of a body with this mass, in solar masses.
    pub(super) fn body(self, mass: f64, g: f64) -> Body {
        let Self { semi_major_axis: axis, eccentricity, inclination, mean_longitude, perihelion, node } =
            self;
        let mean = mean_longitude - perihelion;
        let newton = |anomaly: f64, _| {
            anomaly - (anomaly - eccentricity * anomaly.sin() - mean) / (1.0 - eccentricity * anomaly.cos())
        };
        let ((sin, cos), squash) =
            ((0..8).fold(mean, newton).sin_cos(), (1.0 - eccentricity * eccentricity).sqrt());
        let speed = (g * (1.0 + mass) / axis).sqrt() / (1.0 - eccentricity * cos);
        let turn = DQuat::from_rotation_z(node)
            * DQuat::from_rotation_x(inclination)
            * DQuat::from_rotation_z(perihelion - node);
        Body {
            position: turn * DVec3::new(cos - eccentricity, squash * sin, 0.0) * axis,
            velocity: turn * DVec3::new(-sin, squash * cos, 0.0) * speed,
            mass,
        }
    }
}

/// The Sun and then these heliocentric bodies, in the frame of their barycenter.
pub(super) fn about_barycenter(others: impl Iterator<Item = Body>) -> Vec<Body> {
    let sun = Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 };
    let mut bodies = Vec::from_iter([sun].into_iter().chain(others));
    let all = Summary::of(bodies.iter().copied());
    for body in &mut bodies {
        body.position -= all.center_of_mass;
        body.velocity -= all.momentum / all.total_mass;
    }
    bodies
}
