//! A scene that holds only the objects that it is given.

use super::{Scene, objects, spiral};
use crate::base::objects::{Object, largest_size};
use crate::base::params::{Settings, Spec};
use crate::base::text;
use crate::models::keys::SOFTENING;
use crate::models::nbody::{Cloud, InitialConditions, Sampler};

/// Two spirals that pass each other and merge.
const EXAMPLE: &str = "spiral position=-6,-2,0 velocity=0.105,-0.035,0 spin=0,-0.3,1; \
                       spiral mass=0.35 size=0.85 position=8,3,0 velocity=-0.15,0.05,0 spin=0.6,0,1";

const FITTED_SOFTENING: Spec = Spec {
    help: "The Plummer softening length. auto is a third of the smallest object's size, within 0.02 to 0.1 of the largest's.",
    default: "auto",
    ..SOFTENING.spec
};

pub(crate) const SCENE: Scene = Scene {
    name: "custom",
    title: "Compose your own",
    summary: "Galaxies, clusters and black holes, where you put them.",
    to_try: "add a dwarf, drag its arrow, and play.",
    thumbnail: thumbnail!("custom"),
    units: objects::UNITS,
    declare: |common| {
        spiral::declare(common, &[])
            .with(&objects::DEFAULTS)
            .declare(&[FITTED_SOFTENING])
            .with(&[("objects", EXAMPLE)])
    },
    build: |settings, purpose| {
        let (own_objects, listed) =
            (Some((|_, _| Vec::new()) as fn(&Settings, f64) -> Vec<Object>), listed(settings));
        let scene = InitialConditions {
            own_objects,
            auto_softening: softening(&listed),
            ..InitialConditions::of(sampler, objects::sampler)
        };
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

/// Resolves the smallest object, unless so short a length would let two-body encounters heat the largest.
fn softening(objects: &[Object]) -> f64 {
    let largest = largest_size(objects);
    let smallest =
        objects.iter().filter(|object| !object.is_hole()).map(|object| object.size).fold(largest, f64::min);
    text::rounded((smallest / 3.0).clamp(0.02 * largest, 0.1 * largest), 2)
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let listed = listed(settings);
    objects::joint_sampler(&listed, largest_size(&listed), settings, softening)
}
