//! The room of spheres.

use super::{FromFile, Scene};
use crate::base::params::Settings;
use crate::base::units::Units;
use crate::models::spheres::{self, Spheres};

pub(super) const SCENE: Scene = Scene {
    name: "spheres",
    title: "Room of spheres",
    summary: "Exact collisions, with shadows and reflections.",
    to_try: "lower the restitution, and watch a pile form.",
    thumbnail: thumbnail!("spheres"),
    units: Units::SI,
    declare: |common| aimed(spheres::declare(common)),
    build: Spheres::build,
    from_file: Some(FromFile {
        extras: &[Spheres::RADIUS, Spheres::FIXED, Spheres::COLOR],
        build: Spheres::build_from,
    }),
};

/// Aims the camera at a room.
pub(super) fn aimed(settings: Settings) -> Settings {
    settings.with(&[
        ("camera.elevation", "21"),
        ("camera.azimuth", "22"),
        ("camera.fov", "34"),
        ("camera.z", "-0.07"),
        ("camera.x", "-0.03"),
    ])
}
