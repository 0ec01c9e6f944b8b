//! Two galaxies that fall together from afar.

use super::spiral::{self, GalaxyModel, USUAL_SCALE_LENGTH};
use super::{SHAPE, Scene};
use crate::appearance::Galaxies;
use crate::base::params::{Kind, Param, Settings, Slider, Spec, Value};
use crate::base::units::{Dimension, Units};
use crate::models::nbody::{Balance, Cloud, InitialConditions, Sampler};
use crate::physics::sph::GasSource;
use crate::view::stars::Lighting;
use glam::{DQuat, DVec3};

pub(super) const SCENE: Scene = Scene {
    name: "collision",
    title: "Colliding galaxies",
    summary: "Tides draw out tails, bridges and rings.",
    to_try: "paint a tail, and rewind to see where it came from.",
    thumbnail: thumbnail!("collision"),
    units: Units::NBODY,
    declare: |common| {
        let shape = [PRESET.spec, MASS_RATIO.spec, PERICENTER.spec, TILT_1.spec, TILT_2.spec];
        spiral::declare(common, &shape).with(&[
            ("softening", "0.1"),
            ("star_efficiency", "0.008"),
            ("camera.elevation", "55"),
            ("camera.fov", "22"),
        ])
    },
    build: |settings, purpose| Cloud::generate(&INITIAL_CONDITIONS, settings, purpose),
    from_file: None,
};

/// The larger disk's scale length is 1.
static INITIAL_CONDITIONS: InitialConditions = InitialConditions {
    resolve,
    balance: Balance::TrueGravity,
    length: 1.0 / USUAL_SCALE_LENGTH,
    radius: 2.4,
    period: 16.0,
    gas: GasSource { sound_speed: 0.015, usual_density: 0.04 },
    lighting: Lighting { total: 3.7, ranked: true, flat: false },
    galaxies: Some(Galaxies { count: 2, names: &[], framed_spread: 1.55, widest: 12.0 }),
    ..InitialConditions::of(sampler, super::projectiles::sampler)
};

const PRESET: Param<&str> = Param::new(Spec {
    key: "preset",
    label: "Preset",
    help: "Antennae: two long curved tails. Mice: one tail seen edge-on and one from above. \
           Cartwheel: a small galaxy plunges through a large one and sends out a ring.",
    kind: Kind::Choice(&["antennae", "mice", "cartwheel"]),
    default: "antennae",
    ..SHAPE
});
const FROM_PRESET: Spec = Spec { default: "auto", ..SHAPE };
const MASS_RATIO: Param<Option<f64>> = Param::new(Spec {
    key: "mass_ratio",
    label: "Mass ratio",
    help: "The second galaxy's mass over the first's. Auto follows the preset.",
    kind: Kind::Number(0.01, 100.0),
    slider: Slider::Log(0.05, 1.0),
    ..FROM_PRESET
});
const PERICENTER: Param<Option<f64>> = Param::new(Spec {
    key: "pericenter",
    label: "Pericenter",
    help: "How near two points on their parabola would pass; the wide halos make it a little more. \
           Auto follows the preset.",
    unit: Dimension::Fixed("scale lengths"),
    kind: Kind::Number(0.0, 100.0),
    slider: Slider::Linear(0.0, 10.0),
    ..FROM_PRESET
});
const TILT: Spec = Spec {
    help: "The angle between its spin and the orbit's. 0 makes the longest tail, and 180 almost none. \
           Auto follows the preset.",
    unit: Dimension::Fixed("°"),
    kind: Kind::Number(-360.0, 360.0),
    slider: Slider::Linear(0.0, 180.0),
    ..FROM_PRESET
};
const TILT_1: Param<Option<f64>> = Param::new(Spec { key: "tilt_1", label: "First tilt", ..TILT });
const TILT_2: Param<Option<f64>> = Param::new(Spec { key: "tilt_2", label: "Second tilt", ..TILT });

/// The galaxies start this many scale lengths apart, or 1.5 times the pericenter if that is more.
const FIRST_GAP: f64 = 15.0;

/// Angles are in degrees.
#[derive(Clone, Copy)]
struct Encounter {
    mass_ratio: f64,
    pericenter: f64,
    tilts: [f64; 2],
    /// The line that each disk is tilted about, from the direction of the pericenter.
    nodes: [f64; 2],
    /// The size of the second galaxy, over that of one as dense as the first.
    compactness: f64,
    /// Turns of the whole about z and then x, to face the camera as the real pair faces us.
    facing: [f64; 2],
}

impl Encounter {
    fn of(settings: &Settings) -> Self {
        let equal = Self {
            mass_ratio: 1.0,
            pericenter: 3.0,
            tilts: [60.0; 2],
            nodes: [-30.0, 150.0],
            compactness: 1.0,
            facing: [112.0, 12.0],
        };
        let preset = match settings.get(&PRESET) {
            "mice" => Self {
                pericenter: 2.5,
                tilts: [15.0, 50.0],
                nodes: [-60.0, 210.0],
                facing: [150.0, -50.0],
                ..equal
            },
            "cartwheel" => Self {
                mass_ratio: 0.4,
                pericenter: 0.02,
                tilts: [90.0, 75.0],
                nodes: [90.0, 110.0],
                compactness: 0.5,
                facing: [-90.0, -90.0],
            },
            _ => equal,
        };
        let tilt =
            |param: &Param<Option<f64>>, galaxy: usize| settings.get(param).unwrap_or(preset.tilts[galaxy]);
        Self {
            mass_ratio: settings.get(&MASS_RATIO).unwrap_or(preset.mass_ratio),
            pericenter: settings.get(&PERICENTER).unwrap_or(preset.pericenter),
            tilts: [tilt(&TILT_1, 0), tilt(&TILT_2, 1)],
            ..preset
        }
    }
}

fn resolve(settings: &mut Settings) {
    let Encounter { mass_ratio, pericenter, tilts, .. } = Encounter::of(settings);
    for (param, value) in
        [(MASS_RATIO, mass_ratio), (PERICENTER, pericenter), (TILT_1, tilts[0]), (TILT_2, tilts[1])]
    {
        settings.set(param.spec.key, Value::Number(value));
    }
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let Encounter { mass_ratio, pericenter, tilts, nodes, compactness, facing } = Encounter::of(settings);
    let [first, tip] = facing.map(f64::to_radians);
    let facing = DQuat::from_rotation_x(tip) * DQuat::from_rotation_z(first);

    // A parabola in the xy plane, whose nearest point is on the x axis.
    let (nearest, gap) =
        (pericenter * USUAL_SCALE_LENGTH, FIRST_GAP.max(1.5 * pericenter) * USUAL_SCALE_LENGTH);
    let apart = DVec3::new(2.0 * nearest - gap, -2.0 * (nearest * (gap - nearest)).sqrt(), 0.0);
    let closing = DVec3::new((gap - nearest).sqrt(), nearest.sqrt(), 0.0) * 2f64.sqrt() / gap;

    let masses = [1.0, mass_ratio].map(|mass| mass / (1.0 + mass_ratio));
    let plans = [0, 1].map(|galaxy| {
        let size = (masses[galaxy] / masses[0].max(masses[1])).sqrt() * [1.0, compactness][galaxy];
        let (node, side) =
            (DQuat::from_rotation_z(nodes[galaxy].to_radians()), [-masses[1], masses[0]][galaxy]);
        GalaxyModel {
            turn: facing * node * DQuat::from_rotation_x(tilts[galaxy].to_radians()),
            position: facing * apart * side,
            velocity: facing * closing * side,
            ..GalaxyModel::usual(masses[galaxy], size * USUAL_SCALE_LENGTH, [0.25, 3.5], 1.3)
        }
    });
    spiral::sampler(&plans, settings, softening)
}
