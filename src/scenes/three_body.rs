//! Three planets in three dimensions, whose chaotic dance keeps them together for a long time.

use super::Scene;
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::point_masses::{self, PointMasses, Setup};

pub(super) const SCENE: Scene = Scene {
    name: "three-body",
    title: "Three bodies",
    summary: "Three planets in a chaotic dance. Drag them.",
    to_try: "switch on Butterfly.",
    thumbnail: thumbnail!("three-body"),
    units: Units::NBODY,
    declare: |common| {
        point_masses::declare(common).with(&[
            ("look.velocities", "true"),
            ("look.forces", "true"),
            ("look.center", "true"),
            ("look.trail", "1.6"),
            ("camera.elevation", "36"),
        ])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

fn setup(settings: &Settings) -> Result<Setup> {
    let planets = [
        (1.2, [-0.7, 0.2, 0.1], [-0.2, -0.4, -0.2]),
        (1.0, [0.7, -0.8, 0.2], [0.3, 0.2, -0.5]),
        (0.8, [0.175, 0.7, -0.4], [-0.075, 0.35, 0.925]),
    ];
    Ok(Setup::lettered(&planets, 1.55, 8.0, settings))
}
