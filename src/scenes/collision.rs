//! Two galaxies that fall together from afar.

use super::{SHAPE, Scene, objects, spiral};
use crate::base::error::Result;
use crate::base::objects::{Object, ObjectKind};
use crate::base::params::{Kind, Param, Settings, Slider, Spec, Value};
use crate::base::units::Dimension;
use crate::models::keys::EXACT_OBJECTS;
use crate::models::keys::G;
use crate::models::nbody::{Cloud, InitialConditions, Sampler};
use glam::{DQuat, DVec3};

pub(super) const SCENE: Scene = Scene {
    name: "collision",
    title: "Colliding galaxies",
    summary: "Tides draw out tails, bridges and rings.",
    to_try: "paint a tail, and rewind to see where it came from.",
    thumbnail: thumbnail!("collision"),
    units: objects::UNITS,
    declare: |common| {
        let shape = [PRESET.spec, MASS_RATIO.spec, PERICENTER.spec, TILT_1.spec, TILT_2.spec];
        spiral::declare(common, &shape).declare(&[EXACT_OBJECTS.spec]).with(&objects::DEFAULTS)
    },
    build: |settings, purpose| Cloud::generate(&initial_conditions(settings)?, settings, purpose),
    from_file: None,
};

/// The larger disk's scale length.
const SIZE: f64 = 1.0;

const PRESET: Param<&str> = Param::new(Spec {
    key: "preset",
    label: "Preset",
    help: "A likeness of a known interacting pair. It sets the keys that are auto.",
    kind: Kind::Choice(&["antennae", "mice", "cartwheel"]),
    default: "antennae",
    ..SHAPE
});
const FROM_PRESET: Spec = Spec { default: "auto", ..SHAPE };
const MASS_RATIO: Param<Option<f64>> = Param::new(Spec {
    key: "mass_ratio",
    label: "Mass ratio",
    help: "The second galaxy's mass over the first's.",
    kind: Kind::Number(0.01, 100.0),
    slider: Slider::Log(0.05, 1.0),
    ..FROM_PRESET
});
const PERICENTER: Param<Option<f64>> = Param::new(Spec {
    key: "pericenter",
    label: "Pericenter",
    help: "The pericenter of the equivalent point-mass parabola.",
    unit: Dimension::Fixed("scale lengths"),
    kind: Kind::Number(0.0, 100.0),
    slider: Slider::Linear(0.0, 10.0),
    ..FROM_PRESET
});
const TILT: Spec = Spec {
    help: "The disk's inclination to the orbit. 0 is prograde.",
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

/// The light and the gas are those of two equal galaxies, since the sliders re-form the scene without building it anew.
fn initial_conditions(settings: &Settings) -> Result<InitialConditions> {
    let equal = vec![Object::new(ObjectKind::Spiral); 2];
    let scene = InitialConditions {
        resolve,
        own_objects: Some(galaxies),
        ..InitialConditions::of(sampler, objects::sampler)
    };
    objects::initial_conditions(scene, &objects::at_the_start(equal, settings), SIZE, settings)
}

fn sampler(settings: &Settings, softening: f64) -> Sampler {
    let all = objects::at_the_start(galaxies(settings, settings.get(&G)), settings);
    objects::joint_sampler(&all, SIZE, settings, softening)
}

/// The two galaxies under a G. Their masses sum to 1.
fn galaxies(settings: &Settings, g: f64) -> Vec<Object> {
    let Encounter { mass_ratio, pericenter, tilts, nodes, compactness, facing } = Encounter::of(settings);
    let [first, tip] = facing.map(f64::to_radians);
    let facing = DQuat::from_rotation_x(tip) * DQuat::from_rotation_z(first);

    // A parabola in the xy plane, whose nearest point is on the x axis.
    let (nearest, gap) = (pericenter, FIRST_GAP.max(1.5 * pericenter));
    let apart = DVec3::new(2.0 * nearest - gap, -2.0 * (nearest * (gap - nearest)).sqrt(), 0.0);
    let closing = DVec3::new((gap - nearest).sqrt(), nearest.sqrt(), 0.0) * (2.0 * g).sqrt() / gap;

    let masses = [1.0, mass_ratio].map(|mass| mass / (1.0 + mass_ratio));
    let galaxies = [0, 1].map(|galaxy| {
        let size = (masses[galaxy] / masses[0].max(masses[1])).sqrt() * [1.0, compactness][galaxy];
        let (node, side) =
            (DQuat::from_rotation_z(nodes[galaxy].to_radians()), [-masses[1], masses[0]][galaxy]);
        let turn = facing * node * DQuat::from_rotation_x(tilts[galaxy].to_radians());
        let spin = turn * DVec3::Z;
        let twist = DQuat::from_rotation_arc(DVec3::Z, spin.normalize()).inverse() * turn;
        Object {
            mass: masses[galaxy],
            size,
            position: facing * apart * side,
            velocity: facing * closing * side,
            spin,
            phase: 2.0 * twist.z.atan2(twist.w).to_degrees(),
            ..Object::new(ObjectKind::Spiral)
        }
    });
    galaxies.to_vec()
}
