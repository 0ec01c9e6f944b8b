//! A globular cluster with Plummer's density.

use super::{Scene, plummer_sphere};
use crate::base::units::Units;
use crate::models::nbody::{Balance, Blueprint, Cloud};
use crate::view::frame::Lighting;

pub(super) const SCENE: Scene = Scene {
    name: "plummer",
    title: "Star cluster",
    summary: "A Plummer sphere, in balance.",
    to_try: "throw in a black hole, under Touch.",
    thumbnail: thumbnail!("plummer"),
    units: Units::NBODY,
    declare: plummer_sphere::declare,
    build: |settings, purpose| Cloud::generate(&BLUEPRINT, settings, purpose).map(Cloud::into_model),
    from_file: None,
};

static BLUEPRINT: Blueprint = Blueprint {
    balance: Balance::Either,
    mirrored: true,
    radius: 2.6,
    lighting: Lighting { total: 2.6, ranked: true, flat: false },
    ..Blueprint::of(plummer_sphere::recipe, super::guests::recipe)
};
