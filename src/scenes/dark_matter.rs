//! A disk in real units whose halo can be weighed against a measured rotation curve. Unlike in `disk`, the visible
//! mass stays as it is when the halo's changes.

use super::disk::{self, BULGE};
use super::spiral::{self, GalaxyModel, USUAL_SCALE_LENGTH};
use super::{SHAPE, Scene};
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::{Dimension, Units};
use crate::models::keys::{COUNT, G, G_CHANGE, GAS_FRACTION, SEED};
use crate::models::nbody::{Cloud, InitialConditions, Sampler};

pub(super) const SCENE: Scene = Scene {
    name: "dark-matter",
    title: "Weigh the dark matter",
    summary: "Stars go faster than the visible mass allows.",
    to_try: "open your own points, and fit the halo.",
    thumbnail: thumbnail!("dark-matter"),
    units: Units::GALACTIC.like_the_milky_way(1.0, 1e10),
    declare: |common| {
        let physics = [COUNT.spec, G.spec, G_CHANGE.spec].map(|spec| Spec { group: Group::Physics, ..spec });
        spiral::declare(common, &[HALO.spec, DISK.spec, SIZE.spec, BULGE.spec]).declare(&physics).with(&[
            ("count", "60000"),
            ("G", "44985"),
            ("softening", "0.25"),
            ("gas_fraction", "0"),
            ("look.rotation", "true"),
            ("look.real_units", "true"),
            ("camera.elevation", "52"),
            ("camera.fov", "22"),
        ])
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

/// The sampler's unit of length, in kpc.
const LENGTH: f64 = 3.0 / USUAL_SCALE_LENGTH;
const TOOMRE_Q: f64 = 1.3;

static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    sampler,
    resolve: |_| {},
    length: LENGTH,
    weigh: Some(total_mass),
    ..disk::INITIAL_CONDITIONS
};

const MASS: Spec = Spec { unit: Dimension::Mass, group: Group::Main, ..SHAPE };

const HALO: Param<f64> = Param::new(Spec {
    key: "halo_mass",
    label: "Dark halo",
    help: "The mass of the Hernquist halo.",
    kind: Kind::Number(0.0, 1000.0),
    default: "26",
    slider: Slider::Linear(0.0, 80.0),
    ..MASS
});

const DISK: Param<f64> = Param::new(Spec {
    key: "disk_mass",
    label: "Disk",
    help: "The mass of the disk's stars and gas.",
    kind: Kind::Number(0.01, 100.0),
    default: "4",
    slider: Slider::Log(0.1, 30.0),
    ..MASS
});

const SIZE: Param<f64> = Param::new(Spec {
    key: "scale_length",
    label: "Scale length",
    help: "The disk's exponential scale length.",
    unit: Dimension::Length,
    kind: Kind::Number(0.5, 15.0),
    default: "3",
    slider: Slider::Linear(1.0, 7.0),
    group: Group::Main,
    ..SHAPE
});

fn total_mass(settings: &Settings) -> f64 {
    settings.get(&DISK) * (1.0 + settings.get(&BULGE)) + settings.get(&HALO)
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let others = [settings.get(&BULGE), settings.get(&HALO) / settings.get(&DISK)];
    let plan = GalaxyModel::usual(1.0, settings.get(&SIZE) / LENGTH, others, TOOMRE_Q);
    spiral::sampler(&[plan.with_gas(settings.get(&GAS_FRACTION))], settings.get(&SEED), softening)
}
