//! Lessons in orbits. Each has a start, and a board that shows its theory beside the measurement.

pub(crate) mod hohmann;
pub(crate) mod kepler_laws;
pub(crate) mod slingshot;

use super::orbit::Orbit;
use super::{Lesson, Member, Setup};
use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::base::error::Result;
use crate::base::params::{Effect, Group, Kind, Settings, Spec};
use crate::base::units::Units;
use crate::models::integrators::params::{BUTTERFLY, GHOSTS};
use crate::models::keys::G;

use glam::DVec3;

/// A large slider that starts the lesson anew.
const MAIN: Spec = Spec { group: Group::Main, effect: Effect::Reform, ..Spec::BASE };
const SUN: Body = Body { position: DVec3::ZERO, velocity: DVec3::ZERO, mass: 1.0 };

/// The parameters of a lesson in AU, years and solar masses. The controls that it is not about are folded away.
fn declare(common: Settings, own: &[Spec]) -> Settings {
    let g = Spec { kind: Kind::Number(1e-3, 1e6), ..G.spec };
    let folded = [g, GHOSTS.spec, BUTTERFLY.spec].map(|spec| Spec { group: Group::Physics, ..spec });
    super::declare(common).declare(&folded).declare(own).with(&[("G", &Units::YEARS.g.to_string())])
}

/// The Sun and these bodies, each with its name and color. `period` is in years.
fn setup(
    lesson: &'static Lesson,
    others: &[(&str, Srgb, Body)],
    [home_radius, period]: [f64; 2],
    settings: &Settings,
) -> Setup {
    let named = (2..).zip(others).map(|(id, &(name, color, _))| Member { color, ..Member::new(id, name) });
    Setup {
        members: [Member::new(1, "Sun")].into_iter().chain(named).collect(),
        bodies: [SUN].into_iter().chain(others.iter().map(|other| other.2)).collect(),
        units: Units::YEARS,
        period: period * (Units::YEARS.g / settings.get(&G)).sqrt(),
        lesson: Some(lesson),
        ..Setup::lettered(&[], home_radius, 1.0, settings)
    }
}

/// A massless body about the Sun, at a true anomaly on an ellipse whose perihelion has this longitude in degrees.
fn planet(g: f64, [axis, eccentricity, perihelion, anomaly]: [f64; 4]) -> Result<Body> {
    let orbit = Orbit::with_elements(g * SUN.mass, [axis, eccentricity, 0.0, 0.0, perihelion, anomaly])?;
    Ok(Body { position: orbit.position, velocity: orbit.velocity, mass: 0.0 })
}
