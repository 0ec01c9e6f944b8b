//! A globular cluster with Plummer's density.

use super::{Scene, plummer_sphere};
use crate::base::units::Units;
use crate::models::nbody::{Balance, Cloud, InitialConditions};

use crate::view::stars::Lighting;

pub(super) const SCENE: Scene = Scene {
    name: "plummer",
    title: "Star cluster",
    summary: "A Plummer sphere, in balance.",
    to_try: "throw in a black hole, under Touch.",
    thumbnail: thumbnail!("plummer"),
    units: Units::NBODY,
    declare: plummer_sphere::declare,
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    balance: Balance::Either,
    mirrored: true,
    radius: 2.6,
    lighting: Lighting { total: 2.6, ranked: true, flat: false },
    ..InitialConditions::of(plummer_sphere::sampler, super::objects::sampler)
};
