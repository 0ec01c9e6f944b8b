//! The lessons, each of which shows a theory beside its measurement.

use super::{Scene, labs, spheres};
use crate::base::units::Units;
use crate::models::pendulum;
use crate::models::point_masses::PointMasses;
use crate::models::point_masses::lessons::{hohmann, kepler_laws, slingshot};
use crate::models::spheres::Spheres;
use crate::models::spheres::lessons::{brownian, mixing, piston};

pub(super) const KEPLER_LAWS: Scene = Scene {
    name: "kepler-laws",
    title: "Kepler's three laws",
    summary: "Foci, equal areas, and T² against a³.",
    to_try: "click another planet, and type its elements.",
    thumbnail: thumbnail!("kepler-laws"),
    units: Units::YEARS,
    declare: |common| kepler_laws::declare(common).with(&[("camera.elevation", "80")]),
    build: |settings, purpose| PointMasses::build(kepler_laws::setup, settings, purpose),
    from_file: None,
};

pub(super) const HOHMANN: Scene = Scene {
    name: "hohmann",
    title: "Hohmann transfer",
    summary: "Two burns take a ship from Earth's orbit to Mars.",
    to_try: "turn off the autopilot, and fly it yourself.",
    thumbnail: thumbnail!("hohmann"),
    declare: |common| hohmann::declare(common).with(&[("camera.elevation", "72")]),
    build: |settings, purpose| PointMasses::build(hohmann::setup, settings, purpose),
    ..KEPLER_LAWS
};

pub(super) const SLINGSHOT: Scene = Scene {
    name: "slingshot",
    title: "Slingshot",
    summary: "A probe takes energy from a passing planet.",
    to_try: "pass in front of the planet instead.",
    thumbnail: thumbnail!("slingshot"),
    declare: |common| slingshot::declare(common).with(&[("camera.elevation", "72")]),
    build: |settings, purpose| PointMasses::build(slingshot::setup, settings, purpose),
    ..KEPLER_LAWS
};

pub(super) const RESONANCE: Scene = Scene {
    name: "resonance",
    title: "Resonance",
    summary: "A shaking wall drives the spring pendulum.",
    to_try: "tune the frequency to the second peak.",
    thumbnail: thumbnail!("resonance"),
    declare: |common| {
        let own = [("drive", "0.05"), ("drive_frequency", "2.2"), ("damping", "0.3")];
        pendulum::declare_driven((labs::PENDULUM.declare)(common)).with(&own)
    },
    ..labs::PENDULUM
};

pub(super) const POINCARE: Scene = Scene {
    name: "poincare",
    title: "Poincaré section",
    summary: "Driven hard, the pendulum has a strange attractor.",
    to_try: "lower the drive until the chaos ends.",
    thumbnail: thumbnail!("poincare"),
    declare: |common| {
        let own = [("drive", "0.45"), ("drive_frequency", "4.6"), ("damping", "0.8")];
        // A light bob hardly moves the cart, so the attractor is nearly flat, and its folds show.
        let constants = [("cart_mass", "20"), ("bob_mass", "0.1"), ("length", "0.6"), ("stiffness", "1000")];
        let plots = [("look.resonance", "false"), ("look.section", "true"), ("camera.zoom", "0.78")];
        pendulum::declare_driven((labs::PENDULUM.declare)(common)).with(&own).with(&constants).with(&plots)
    },
    ..labs::PENDULUM
};

pub(super) const PISTON: Scene = Scene {
    name: "piston",
    title: "Piston",
    summary: "PV = NkT, and the adiabat.",
    to_try: "speed the piston up, and the gas stays hot.",
    thumbnail: thumbnail!("piston"),
    declare: |common| spheres::aimed(piston::declare(common)),
    build: |settings, purpose| Spheres::build_lesson(&piston::LESSON, settings, purpose),
    from_file: None,
    ..spheres::SCENE
};

pub(super) const MIXING: Scene = Scene {
    name: "mixing",
    title: "Mixing",
    summary: "A divider lifts, and two gases diffuse.",
    to_try: "make the spheres smaller, and they mix faster.",
    thumbnail: thumbnail!("mixing"),
    declare: |common| spheres::aimed(mixing::declare(common)),
    build: |settings, purpose| Spheres::build_lesson(&mixing::LESSON, settings, purpose),
    ..PISTON
};

pub(super) const BROWNIAN: Scene = Scene {
    name: "brownian",
    title: "Brownian motion",
    summary: "A large particle takes a random walk.",
    to_try: "make it heavier, and it coasts for longer.",
    thumbnail: thumbnail!("brownian"),
    declare: |common| spheres::aimed(brownian::declare(common)),
    build: |settings, purpose| Spheres::build_lesson(&brownian::LESSON, settings, purpose),
    ..PISTON
};
