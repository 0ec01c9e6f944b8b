//! The pendulum's parameters, and the presets that stand behind those left at `auto`.

use super::law::Constants;
use crate::base::change::ModelAction;
use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec, Value};
use crate::base::units::Dimension;
use crate::models::integrators::params::{BUTTERFLY, GHOSTS};
use crate::models::{integrators, scenery, throw};
use std::f64::consts::PI;

type Preset = Param<Option<f64>>;

const CONSTANT: Spec = Spec { default: "auto", group: Group::Constants, effect: Effect::Live, ..Spec::BASE };
const MASS: Spec =
    Spec { unit: Dimension::Mass, kind: Kind::Number(1e-9, 1e9), slider: Slider::Log(0.1, 20.0), ..CONSTANT };
const START: Spec =
    Spec { kind: Kind::Number(-1e6, 1e6), group: Group::Start, effect: Effect::Reform, ..CONSTANT };
/// The normal modes swing by this much: enough to see, and little enough to stay nearly pure.
const SMALL: f64 = 0.2;

pub(super) const PRESET: Param<&str> = Param::new(Spec {
    key: "preset",
    label: "Preset",
    help: "Sets the constants and the initial state.",
    kind: Kind::Choice(&["swing", "slow-mode", "fast-mode", "beats", "chaos"]),
    default: "swing",
    group: Group::Main,
    effect: Effect::Reform,
    ..Spec::BASE
});
const CONSTANTS: [Preset; 5] = [
    Param::new(Spec { key: "cart_mass", label: "Cart mass M", help: "The mass of the cart.", ..MASS }),
    Param::new(Spec {
        key: "bob_mass",
        label: "Bob mass m",
        help: "The mass of the bob. The rod has none.",
        ..MASS
    }),
    Param::new(Spec {
        key: "length",
        label: "Length l",
        help: "From the pivot to the middle of the bob.",
        unit: Dimension::Length,
        kind: Kind::Number(1e-6, 1e6),
        slider: Slider::Log(0.25, 2.5),
        ..CONSTANT
    }),
    Param::new(Spec {
        key: "stiffness",
        label: "Stiffness k",
        help: "The spring's force for each meter of stretch.",
        unit: Dimension::Fixed("N/m"),
        kind: Kind::Number(0.0, 1e12),
        slider: Slider::Log(2.0, 400.0),
        ..CONSTANT
    }),
    Param::new(Spec { label: "Gravity g", default: "auto", effect: Effect::Live, ..throw::GRAVITY.spec }),
];
const DAMPING: Param<f64> = Param::new(Spec {
    key: "damping",
    label: "Damping γ",
    help: "The linear drag γ. Small swings decay as exp(−γt/2).",
    unit: Dimension::Fixed("/s"),
    kind: Kind::Number(0.0, 1e6),
    default: "0",
    slider: Slider::Linear(0.0, 1.5),
    ..CONSTANT
});
const DRIVE: Param<f64> = Param::new(Spec {
    key: "drive",
    label: "Drive A",
    help: "The wall shakes as A sin Ωt.",
    unit: Dimension::Length,
    kind: Kind::Number(0.0, 1e6),
    default: "0",
    slider: Slider::Log(0.005, 0.8),
    ..CONSTANT
});

pub(super) const DRIVE_FREQUENCY: Param<f64> = Param::new(Spec {
    key: "drive_frequency",
    label: "Frequency Ω",
    help: "The angular frequency at which the wall shakes.",
    unit: Dimension::Fixed("rad/s"),
    kind: Kind::Number(1e-3, 1e4),
    default: "2",
    slider: Slider::Linear(0.5, 7.0),
    ..CONSTANT
});

pub(super) const RESONANCE: Param<bool> = Param::new(Spec {
    key: "look.resonance",
    label: "Resonance curve",
    help: "Plot the resonance curve.",
    default: "true",
    group: Group::Look,
    ..Spec::BASE
});

pub(super) const SECTION: Param<bool> = Param::new(Spec {
    key: "look.section",
    label: "Poincaré section",
    help: "Plot the Poincaré section.",
    default: "false",
    ..RESONANCE.spec
});

pub(super) const STATE: [Preset; 4] = [
    Param::new(Spec {
        key: "x",
        label: "Stretch x",
        help: "The spring's stretch at the start.",
        unit: Dimension::Length,
        slider: Slider::Linear(-0.8, 0.8),
        ..START
    }),
    Param::new(Spec {
        key: "theta",
        label: "Angle θ",
        help: "The rod's angle at the start, from straight down toward +x.",
        unit: Dimension::Fixed("rad"),
        slider: Slider::Linear(-PI, PI),
        ..START
    }),
    Param::new(Spec {
        key: "v",
        label: "Velocity v",
        help: "The cart's velocity at the start.",
        unit: Dimension::Speed,
        slider: Slider::Linear(-3.0, 3.0),
        ..START
    }),
    Param::new(Spec {
        key: "omega",
        label: "Spin ω",
        help: "The rate of the angle at the start.",
        unit: Dimension::Fixed("rad/s"),
        slider: Slider::Linear(-10.0, 10.0),
        ..START
    }),
];
pub(super) const WALL: Param<f64> = Param::new(Spec {
    key: "wall",
    label: "Wall",
    help: "How far the wall has been dragged along x. The stretch counts from there.",
    unit: Dimension::Length,
    default: "0",
    group: Group::Unlisted,
    ..START
});

const fn drag(key: &'static str, help: &'static str) -> ModelAction {
    ModelAction { key, label: key, help, takes: &["X", "Y", "Z"] }
}

pub(super) const MOVE_CART: ModelAction = drag("cart", "Holds the cart still at this x.");
pub(super) const MOVE_BOB: ModelAction = drag("bob", "Holds the rod still, pointing at this place.");
pub(super) const MOVE_WALL: ModelAction =
    drag("wall", "Moves the wall by this x from its first place, and holds the rest still.");

pub(crate) fn declare(common: Settings) -> Settings {
    scenery::declare(common)
        .declare(&[PRESET.spec])
        .declare(&CONSTANTS.map(|param| param.spec))
        .declare(&[DAMPING.spec, DRIVE.spec, DRIVE_FREQUENCY.spec, WALL.spec, RESONANCE.spec, SECTION.spec])
        .declare(&STATE.map(|param| param.spec))
        .declare(&integrators::params::PARAMS)
        .declare(&[scenery::TRAIL.spec])
        .with(&[("speed", "1")])
}

/// Puts the drive on the large sliders, and starts the pendulum at rest.
pub(crate) fn declare_driven(pendulum: Settings) -> Settings {
    let main =
        [DRIVE_FREQUENCY.spec, DRIVE.spec, DAMPING.spec].map(|spec| Spec { group: Group::Main, ..spec });
    let folded = [GHOSTS.spec, BUTTERFLY.spec].map(|spec| Spec { group: Group::Physics, ..spec });
    pendulum.declare(&main).declare(&folded).unlist(&[PRESET.spec.key]).with(&[("x", "0"), ("theta", "0")])
}

fn or_preset<const N: usize>(params: &[Preset; N], preset: [f64; N], settings: &Settings) -> [f64; N] {
    std::array::from_fn(|index| settings.get(&params[index]).unwrap_or(preset[index]))
}

pub(super) fn constants(settings: &Settings) -> Constants {
    let preset = match settings.get(&PRESET) {
        // The cart is heavy, and tuned to the pendulum: k / (M + m) = g / l.
        "beats" => [8.0, 0.4, 1.0, 82.4, 9.81],
        "chaos" => [1.0, 1.0, 1.0, 50.0, 9.81],
        _ => [2.0, 1.0, 1.0, 20.0, 9.81],
    };
    let [cart_mass, bob_mass, length, stiffness, gravity] = or_preset(&CONSTANTS, preset, settings);
    let [damping, drive, drive_frequency] =
        [DAMPING, DRIVE, DRIVE_FREQUENCY].map(|param| settings.get(&param));
    Constants { cart_mass, bob_mass, length, stiffness, gravity, damping, drive, drive_frequency }
}

/// Returns the initial x, θ, v and ω.
pub(super) fn start(settings: &Settings) -> [f64; 4] {
    let constants = constants(settings);
    let mode = |which: usize| constants.shape(constants.modes()[which]).map(|part| SMALL * part);
    let [x, theta] = match settings.get(&PRESET) {
        "slow-mode" => mode(0),
        "fast-mode" => mode(1),
        "beats" => [0.12, 0.0],
        "chaos" => [0.3, 2.5],
        _ => [0.3, 1.0],
    };
    or_preset(&STATE, [x, theta, 0.0, 0.0], settings)
}

/// Gives back to the preset all that it sets.
pub(super) fn follow_preset(settings: &mut Settings) {
    CONSTANTS.iter().chain(&STATE).for_each(|param| settings.set(param.spec.key, Value::Auto));
}

pub(super) fn resolve(settings: &mut Settings) {
    let (Constants { cart_mass, bob_mass, length, stiffness, gravity, .. }, start) =
        (constants(settings), start(settings));
    let values = [cart_mass, bob_mass, length, stiffness, gravity].into_iter().chain(start);
    CONSTANTS
        .iter()
        .chain(&STATE)
        .zip(values)
        .for_each(|(param, value)| settings.set(param.spec.key, Value::Number(value)));
}
