//! The parameters and actions that mean the same in every model that has them. They are all that the layers
//! above may know by name.

pub(crate) use crate::physics::forces::{SOLVER, TOLERANCE};

use crate::base::change::ModelAction;
use crate::base::objects::Object;
use crate::base::params::FromValue;
use crate::base::params::{Effect, Group, Kind, Param, Slider, Spec, Value};
use crate::base::text;
use crate::base::units::Dimension;

pub(super) const LIVE: Spec = Spec { effect: Effect::Live, ..Spec::BASE };

pub(crate) const COUNT: Param<u64> = Param::new(Spec {
    key: "count",
    label: "Mass count",
    help: "How many bodies share the total mass. Changing it keeps the clock and the shape.",
    kind: Kind::Whole(1, 2_000_000_000),
    default: "200000",
    slider: Slider::Log(100.0, 1e7),
    group: Group::Main,
    ..LIVE
});
pub(crate) const G_CHANGE: Param<&str> = Param::new(Spec {
    key: "g_change",
    label: "Change of G",
    help: "Gentle changes G adiabatically, so orbits keep their shape. Sudden changes only the force.",
    kind: Kind::Choice(&["gentle", "sudden"]),
    default: "gentle",
    group: Group::Beside("G"),
    ..LIVE
});
pub(crate) const G: Param<f64> = Param::new(Spec {
    key: "G",
    label: "G",
    help: "The gravitational constant.",
    unit: Dimension::Gravitation,
    kind: Kind::Number(0.0, 1e100),
    default: "1",
    slider: Slider::Around(10.0),
    group: Group::Main,
    ..LIVE
});
pub(crate) const DT: Param<Option<f64>> = Param::new(Spec {
    key: "dt",
    label: "Time step",
    help: "The time step. Auto uses block time steps under true gravity; a number holds for all bodies.",
    unit: Dimension::Time,
    kind: Kind::Number(1e-100, 1e100),
    default: "auto",
    slider: Slider::Around(30.0),
    group: Group::Physics,
    ..LIVE
});
pub(crate) const SOFTENING: Param<f64> = Param::new(Spec {
    key: "softening",
    label: "Softening",
    help: "The Plummer softening length.",
    unit: Dimension::Length,
    kind: Kind::Number(0.0, 1e100),
    default: "0",
    slider: Slider::Around(10.0),
    group: Group::Physics,
    ..LIVE
});
pub(crate) const SEED: Param<u64> = Param::new(Spec {
    key: "seed",
    label: "Seed",
    help: "The random seed.",
    kind: Kind::Whole(0, i64::MAX as u64),
    default: "1",
    group: Group::Shape,
    effect: Effect::Reform,
    ..Spec::BASE
});
/// Declared only by scenes that have disks in balance with true gravity.
pub(crate) const GAS_FRACTION: Param<f64> = Param::new(Spec {
    key: "gas_fraction",
    label: "Share of gas",
    help: "The share of a disk's mass that is gas.",
    kind: Kind::Number(0.0, 0.9),
    default: "0.25",
    slider: Slider::Linear(0.0, 0.6),
    group: Group::Gas,
    effect: Effect::Reform,
    ..Spec::BASE
});
pub(crate) const OBJECTS: Param<Vec<Object>> = Param::new(Spec {
    key: "objects",
    label: "Objects",
    help: "Galaxies, clusters and black holes besides the scene's own, such as \"dwarf position=6,0,0; black-hole \
           time=20\". A scene file lists them as [[object]]. A change takes the run back to where it first matters.",
    kind: Kind::Objects,
    default: "",
    group: Group::Objects,
    ..LIVE
});

pub(crate) const EXACT_OBJECTS: Param<bool> = Param::new(Spec {
    key: "exact_objects",
    label: "Exact objects",
    help: "Remove the sampling noise from each galaxy's mass, position and velocity.",
    default: "true",
    effect: Effect::Reform,
    ..Spec::BASE
});

pub(crate) const KEEP_SOLVER: Param<bool> = Param::new(Spec {
    key: "keep_solver",
    label: "Keep the solver",
    help: "Keep center pull after a throw, instead of switching to restricted.",
    ..LIVE
});
pub(crate) const DEVICE: Param<Option<&str>> = Param::new(Spec {
    key: "device",
    label: "Device",
    help: "Where the physics runs. Auto takes a GPU for a large cloud if that is faster.",
    kind: Kind::Choice(&["cpu", "gpu"]),
    default: "auto",
    group: Group::Physics,
    ..LIVE
});
/// The `device` parameter of models that cannot run on a GPU.
pub(crate) const CPU_ONLY: Spec = Spec {
    help: "Where the physics runs.",
    kind: Kind::Choice(&["cpu"]),
    group: Spec::BASE.group,
    ..DEVICE.spec
};

pub(crate) const REFORM: ModelAction = ModelAction {
    key: "reform",
    label: "Re-form",
    help: "Bring the scene back into balance with the present G and solver. The clock goes on.",
    takes: &[],
};

pub(crate) const DELTA_V: Param<Option<f64>> = Param::new(Spec {
    key: "delta_v",
    label: "Size of a burn Δv",
    help: "The speed that the two Burn buttons add or take. Auto is a lesson's next burn, or a small share of the \
           orbital speeds.",
    unit: Dimension::Speed,
    kind: Kind::Number(0.0, 1e60),
    default: "auto",
    slider: Slider::Around(10.0),
    ..LIVE
});

pub(crate) const PAUSE_AT_APSIS: Param<u64> = Param::new(Spec {
    key: "pause_at_apsis",
    label: "Pause at each apsis",
    help: "The body at whose apsides a step ends and the window pauses, or 0.",
    kind: Kind::Whole(0, u32::MAX as u64),
    default: "0",
    ..LIVE
});

pub(crate) const PROGRADE: ModelAction = ModelAction {
    key: "prograde",
    label: "Burn prograde",
    help: "Speeds the selected body up along its orbit, by Δv.",
    takes: &["BODY"],
};

pub(crate) const RETROGRADE: ModelAction = ModelAction {
    key: "retrograde",
    label: "Burn retrograde",
    help: "Slows the selected body down, by Δv.",
    ..PROGRADE
};

/// Returns the wording of a setting in a side's caption, where "label = value" would read badly.
pub(crate) fn phrase(spec: &Spec, value: &Value) -> Option<String> {
    match *value {
        Value::Whole(count) if spec.key == COUNT.spec.key => {
            Some(format!("{}: {}", spec.label, text::grouped(count)))
        }
        Value::Text(_) if spec.key == OBJECTS.spec.key => {
            let labels = Vec::<Object>::from_value(value)?
                .into_iter()
                .map(|object| format!("+ {}", object.kind.label()));
            Some(Vec::from_iter(labels).join(" "))
        }
        Value::Choice("center") if spec.key == SOLVER.spec.key => Some("Center pull".to_owned()),
        Value::Choice("restricted") if spec.key == SOLVER.spec.key => Some("Several centers".to_owned()),
        Value::Choice(method) if spec.key == SOLVER.spec.key => Some(format!("True gravity ({method})")),
        _ => None,
    }
}
