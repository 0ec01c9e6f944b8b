//! One galaxy that starts smooth, and grows its own arms and bar.

use super::spiral::{self, GalaxyModel, USUAL_SCALE_LENGTH};
use super::{SHAPE, Scene};
use crate::appearance::Galaxies;
use crate::base::params::{Kind, Param, Settings, Slider, Spec, Value};
use crate::base::text;
use crate::base::units::{Dimension, Units};
use crate::models::keys::{GAS_FRACTION, SEED};
use crate::models::nbody::{Balance, Cloud, InitialConditions, Sampler};
use crate::physics::sph::GasSource;
use crate::view::stars::Lighting;

pub(super) const SCENE: Scene = Scene {
    name: "disk",
    title: "Living disk",
    summary: "A smooth disk grows arms and a bar.",
    to_try: "open the rotation curve, under Measure.",
    thumbnail: thumbnail!("disk"),
    units: Units::NBODY.like_the_milky_way(3.0, 3.5e11),
    declare: |common| {
        let defaults = [
            ("softening", "0.07"),
            ("star_efficiency", "0.007"),
            ("camera.elevation", "52"),
            ("camera.fov", "22"),
        ];
        spiral::declare(common, &[TOOMRE_Q.spec, BULGE.spec, HALO.spec, THICKNESS.spec]).with(&defaults)
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

/// The disk's scale length is 1.
pub(super) const INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    resolve: |settings| settings.set(HALO.spec.key, Value::Number(halo_mass(settings))),
    balance: Balance::TrueGravity,
    length: 1.0 / USUAL_SCALE_LENGTH,
    radius: 1.95,
    period: 16.0,
    gas: GasSource { sound_speed: 0.019, usual_density: 0.1 },
    lighting: Lighting { total: 1.7, ranked: true, flat: true },
    galaxies: Some(Galaxies { count: 1, names: &[], framed_spread: 0.7, widest: 4.0 }),
    ..InitialConditions::of(sampler, super::objects::sampler)
};

const TOOMRE_Q: Param<f64> = Param::new(Spec {
    key: "toomre_q",
    label: "Toomre Q",
    help: "Toomre's stability parameter. Below 1 the disk fragments.",
    kind: Kind::Number(0.1, 5.0),
    default: "1.2",
    slider: Slider::Linear(0.4, 2.5),
    ..SHAPE
});
pub(super) const BULGE: Param<f64> = Param::new(Spec {
    key: "bulge_mass",
    label: "Bulge",
    help: "The mass of the central bulge.",
    unit: Dimension::Fixed("disks"),
    kind: Kind::Number(0.0, 10.0),
    default: "0.12",
    slider: Slider::Linear(0.0, 1.0),
    ..SHAPE
});
const HALO: Param<Option<f64>> = Param::new(Spec {
    key: "halo_mass",
    label: "Dark halo",
    help: "The dark halo's mass. Auto rises from 2.6 to 5.5 with the gas fraction, to keep the disk stable.",
    unit: Dimension::Fixed("disks"),
    kind: Kind::Number(0.0, 100.0),
    default: "auto",
    slider: Slider::Linear(0.0, 12.0),
    ..SHAPE
});
const THICKNESS: Param<f64> = Param::new(Spec {
    key: "thickness",
    label: "Thickness",
    help: "The old stars' density goes as sech²(z / thickness). Young stars and dust lie half as high.",
    unit: Dimension::Fixed("scale lengths"),
    kind: Kind::Number(0.01, 1.0),
    default: "0.17",
    slider: Slider::Linear(0.05, 0.5),
    ..SHAPE
});

fn halo_mass(settings: &Settings) -> f64 {
    settings
        .get(&HALO)
        .unwrap_or_else(|| text::rounded(2.6 + 11.6 * settings.get(&GAS_FRACTION).min(0.25), 3))
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let others = [settings.get(&BULGE), halo_mass(settings)];
    let mut plan = GalaxyModel::usual(1.0, USUAL_SCALE_LENGTH, others, settings.get(&TOOMRE_Q));
    plan.disk.thickness = settings.get(&THICKNESS) * USUAL_SCALE_LENGTH;
    // Less of the gas lies in the outskirts than in galaxies that are to grow tails.
    plan.disk.gas_peak = 0.88;
    spiral::sampler(&[plan.with_gas(settings.get(&GAS_FRACTION))], settings.get(&SEED), softening)
}
