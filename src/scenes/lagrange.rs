//! Lagrange's solution: any three masses can keep an equilateral triangle, each on its own ellipse.

use super::{SHAPE, Scene};
use crate::base::error::Result;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::{Dimension, Units};
use crate::models::point_masses::{self, PointMasses, Setup};
use glam::DVec2;
use std::f64::consts::TAU;

pub(super) const SCENE: Scene = Scene {
    name: "lagrange",
    title: "Lagrange's triangle",
    summary: "Three bodies keep an equilateral triangle as they orbit.",
    to_try: "make B and C heavier, until it breaks.",
    thumbnail: thumbnail!("lagrange"),
    units: Units::NBODY,
    declare: |common| {
        point_masses::declare(common)
            .declare(&[COMPANIONS.spec, ECCENTRICITY.spec, NUDGE.spec])
            .with(&[("camera.elevation", "55")])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

const COMPANIONS: Param<f64> = Param::new(Spec {
    key: "companions",
    label: "Mass of B and C",
    help: "The mass of B and of C, over A's. Circular orbits are stable up to 0.0198.",
    kind: Kind::Number(0.0, 1000.0),
    default: "0.01",
    slider: Slider::Log(0.001, 1.0),
    ..SHAPE
});
const ECCENTRICITY: Param<f64> = Param::new(Spec {
    key: "eccentricity",
    label: "Eccentricity",
    help: "At 0 the triangle turns rigidly. Above that it also shrinks and swells.",
    kind: Kind::Number(0.0, 0.99),
    default: "0",
    slider: Slider::Linear(0.0, 0.9),
    ..SHAPE
});

const NUDGE: Param<f64> = Param::new(Spec {
    key: "nudge",
    label: "Nudge C",
    help: "Starts C this far ahead, so that it librates as a Trojan does.",
    unit: Dimension::Fixed("°"),
    kind: Kind::Number(-50.0, 180.0),
    default: "0",
    slider: Slider::Linear(-20.0, 30.0),
    ..SHAPE
});

fn setup(settings: &Settings) -> Result<Setup> {
    let (light, eccentricity) = (settings.get(&COMPANIONS), settings.get(&ECCENTRICITY));
    let ahead = TAU / 6.0 + settings.get(&NUDGE).to_radians();
    let corners = [(1.0, DVec2::ZERO), (light, DVec2::X), (light, DVec2::from_angle(ahead))];
    let total = 1.0 + 2.0 * light;
    let center = corners.iter().map(|&(mass, corner)| mass / total * corner).sum::<DVec2>();
    // The triangle starts at its widest, with sides of 1.
    let spin = (total * (1.0 - eccentricity)).sqrt();
    let bodies = corners.map(|(mass, corner)| {
        let place = corner - center;
        (mass, place.extend(0.0).into(), (spin * place.perp()).extend(0.0).into())
    });
    let period = TAU / (total * (1.0 + eccentricity).powi(3)).sqrt();
    Ok(Setup { joined: true, ..Setup::lettered(&bodies, 1.1, period, settings) })
}
