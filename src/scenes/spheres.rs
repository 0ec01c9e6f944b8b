//! The room of spheres.

use super::{FromFile, Scene};
use crate::models::spheres::{self, Spheres};
use crate::units::Units;

pub(super) const SCENE: Scene = Scene {
    name: "spheres",
    title: "Room of spheres",
    summary: "Exact collisions, with shadows and reflections.",
    units: Units::SI,
    declare: |common| {
        spheres::declare(common).with(&[
            ("camera.elevation", "19"),
            ("camera.azimuth", "27"),
            ("camera.fov", "36"),
        ])
    },
    build: Spheres::build,
    from_file: Some(FromFile { extras: &[Spheres::RADIUS, Spheres::FIXED], build: Spheres::build_from }),
};
