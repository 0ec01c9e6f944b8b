//! The room of spheres.

use super::{FromFile, Scene};
use crate::base::units::Units;
use crate::models::spheres::{self, Spheres};

pub(super) const SCENE: Scene = Scene {
    name: "spheres",
    title: "Room of spheres",
    summary: "Exact collisions, with shadows and reflections.",
    to_try: "lower the restitution, and watch a pile form.",
    thumbnail: thumbnail!("spheres"),
    units: Units::SI,
    declare: |common| {
        spheres::declare(common).with(&[
            ("camera.elevation", "21"),
            ("camera.azimuth", "22"),
            ("camera.fov", "34"),
            ("camera.z", "-0.07"),
            ("camera.x", "-0.03"),
        ])
    },
    build: Spheres::build,
    from_file: Some(FromFile { extras: &[Spheres::RADIUS, Spheres::FIXED], build: Spheres::build_from }),
};
