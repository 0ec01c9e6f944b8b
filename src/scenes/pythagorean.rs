//! Burrau's problem: masses 3, 4 and 5 at rest, opposite the sides of those lengths in a right triangle.

use super::Scene;
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::point_masses::{self, PointMasses, Setup};

pub(super) const SCENE: Scene = Scene {
    name: "pythagorean",
    title: "Pythagorean problem",
    summary: "Masses 3, 4 and 5 fall from rest, until one is thrown out.",
    to_try: "switch on Compare integrators.",
    thumbnail: thumbnail!("pythagorean"),
    units: Units::NBODY,
    declare: |common| {
        point_masses::declare(common).with(&[("camera.elevation", "65"), ("look.center", "true")])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

fn setup(settings: &Settings) -> Result<Setup> {
    let corners = [(3.0, [1.0, 3.0, 0.0]), (4.0, [-2.0, -1.0, 0.0]), (5.0, [1.0, -1.0, 0.0])];
    Ok(Setup::lettered(&corners.map(|(mass, place)| (mass, place, [0.0; 3])), 3.7, 14.0, settings))
}
