//! A scene that holds only the objects that it is given.

use super::{Scene, objects, spiral};
use crate::base::objects::{Object, largest_size};
use crate::base::params::Settings;
use crate::models::nbody::{Cloud, InitialConditions, Sampler};

/// Two spirals that pass each other and merge.
const EXAMPLE: &str = "spiral position=-6,-2,0 velocity=0.105,-0.035,0 spin=0,-0.3,1; \
                       spiral mass=0.35 size=0.85 position=8,3,0 velocity=-0.15,0.05,0 spin=0.6,0,1";

pub(crate) const SCENE: Scene = Scene {
    name: "custom",
    title: "Compose your own",
    summary: "Galaxies, clusters and black holes, where you put them.",
    to_try: "add a dwarf, drag its arrow, and play.",
    thumbnail: thumbnail!("custom"),
    units: objects::UNITS,
    declare: |common| spiral::declare(common, &[]).with(&objects::DEFAULTS).with(&[("objects", EXAMPLE)]),
    build: |settings, purpose| {
        let (own_objects, listed) =
            (Some((|_, _| Vec::new()) as fn(&Settings, f64) -> Vec<Object>), listed(settings));
        let scene = InitialConditions { own_objects, ..InitialConditions::of(sampler, objects::sampler) };
        Cloud::generate(
            &objects::initial_conditions(scene, &listed, largest_size(&listed), settings)?,
            settings,
            purpose,
        )
    },
    from_file: None,
};

fn listed(settings: &Settings) -> Vec<Object> {
    objects::at_the_start(Vec::new(), settings)
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let listed = listed(settings);
    objects::joint_sampler(&listed, largest_size(&listed), settings, softening)
}
