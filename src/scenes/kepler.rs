//! Kepler's problem: a planet and its sun, on ellipses about their barycenter.

use super::{SHAPE, Scene};
use crate::base::error::Result;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::base::units::Units;
use crate::models::point_masses::{self, Member, PointMasses, Setup};
use std::f64::consts::TAU;

pub(super) const SCENE: Scene = Scene {
    name: "kepler",
    title: "Kepler's ellipse",
    summary: "One planet and its sun, the orbit that repeats.",
    to_try: "drag the planet's arrow until it escapes.",
    thumbnail: thumbnail!("kepler"),
    units: Units::NBODY,
    declare: |common| {
        point_masses::declare(common).declare(&[ECCENTRICITY.spec, PLANET_MASS.spec]).with(&[
            ("camera.elevation", "62"),
            ("look.orbits", "true"),
            ("look.velocities", "true"),
            ("look.forces", "true"),
            ("look.trail", "0.5"),
        ])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

const ECCENTRICITY: Param<f64> = Param::new(Spec {
    key: "eccentricity",
    label: "Eccentricity",
    help: "The eccentricity, at a = 1.",
    kind: Kind::Number(0.0, 0.99),
    default: "0.6",
    slider: Slider::Linear(0.0, 0.95),
    ..SHAPE
});
const PLANET_MASS: Param<f64> = Param::new(Spec {
    key: "planet_mass",
    label: "Planet's mass",
    help: "The planet's mass over the sun's.",
    kind: Kind::Number(0.0, 1.0),
    default: "0.02",
    slider: Slider::Log(0.001, 1.0),
    ..SHAPE
});

fn setup(settings: &Settings) -> Result<Setup> {
    let (eccentricity, planet) = (settings.get(&ECCENTRICITY), settings.get(&PLANET_MASS));
    // The bodies start at apocenter, at the speed that the vis-viva equation gives there.
    let (total, gap) = (1.0 + planet, 1.0 + eccentricity);
    let speed = (total * (1.0 - eccentricity) / gap).sqrt();
    let bodies = [(1.0, -planet / total), (planet, 1.0 / total)]
        .map(|(mass, share)| (mass, [share * gap, 0.0, 0.0], [0.0, share * speed, 0.0]));
    let members = vec![Member::new(1, "Sun"), Member::new(2, "Planet")];
    Ok(Setup { members, ..Setup::lettered(&bodies, gap / total, TAU / total.sqrt(), settings) })
}
