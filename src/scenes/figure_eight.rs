//! The periodic orbit of Moore, Chenciner and Montgomery, from Simó's initial values.

use super::Scene;
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::point_masses::{self, PointMasses, Setup};

pub(super) const SCENE: Scene = Scene {
    name: "figure-eight",
    title: "Figure eight",
    summary: "Three equal masses chase each other on one path.",
    to_try: "drag one mass a little.",
    thumbnail: thumbnail!("figure-eight"),
    units: Units::NBODY,
    declare: |common| {
        point_masses::declare(common).with(&[("camera.elevation", "58"), ("look.trail", "0.9")])
    },
    build: |settings, purpose| PointMasses::build(setup, settings, purpose),
    from_file: None,
};

fn setup(settings: &Settings) -> Result<Setup> {
    let (x, y, velocity) = (0.970_004_36, -0.243_087_53, [0.466_203_685, 0.432_365_73, 0.0]);
    let bodies = [
        (1.0, [x, y, 0.0], velocity),
        (1.0, [-x, -y, 0.0], velocity),
        (1.0, [0.0; 3], [-0.932_407_37, -0.864_731_46, 0.0]),
    ];
    Ok(Setup::lettered(&bodies, 1.12, 6.325_913_98, settings))
}
