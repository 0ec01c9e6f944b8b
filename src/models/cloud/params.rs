//! The parameters and actions of every cloud.

use crate::change::ModelAction;
use crate::params::{Effect, Group, Kind, Param, Slider, Spec};
use crate::units::Dimension;

const LIVE: Spec = Spec { effect: Effect::Live, ..Spec::BASE };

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
    help: "Gentle: as if G changed very slowly, so orbits keep their shape and it can be undone. \
           Sudden: only the force changes, so the cloud rings, collapses or flies apart.",
    kind: Kind::Choice(&["gentle", "sudden"]),
    default: "gentle",
    group: Group::Beside("G"),
    ..LIVE
});
pub(crate) const G: Param<f64> = Param::new(Spec {
    key: "G",
    label: "G",
    help: "The gravitational constant: how hard mass pulls.",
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
    help: "The length of one step. Auto follows G and softening; a number is used exactly.",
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
    help: "Within about this distance of the center, the pull fades instead of growing without limit.",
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
    help: "Another seed gives another cloud of the same kind.",
    kind: Kind::Whole(0, i64::MAX as u64),
    default: "1",
    group: Group::Shape,
    effect: Effect::Reform,
    ..Spec::BASE
});
const SOLVER: Spec = Spec {
    key: "solver",
    label: "Solver",
    help: "The force law. Center pull draws each body toward the center of mass only.",
    kind: Kind::Choice(&["center"]),
    default: "center",
    ..LIVE
};
const INTEGRATOR: Spec = Spec {
    key: "integrator",
    label: "Integrator",
    help: "The step. Euler changes the velocity, then moves the body with the new one.",
    kind: Kind::Choice(&["euler"]),
    default: "euler",
    ..LIVE
};
const DEVICE: Spec = Spec {
    key: "device",
    label: "Device",
    help: "Where the physics runs.",
    kind: Kind::Choice(&["cpu"]),
    default: "auto",
    ..LIVE
};

/// Changes that come together apply in this order, so `g_change` stands before `G`.
pub(crate) const PARAMS: [Spec; 8] =
    [COUNT.spec, G_CHANGE.spec, G.spec, DT.spec, SOFTENING.spec, SOLVER, INTEGRATOR, DEVICE];

pub(super) const DEVICE_KEY: &str = DEVICE.key;

pub(super) const REFORM: ModelAction = ModelAction {
    key: "reform",
    label: "Re-form",
    help: "Bring the scene back into balance with the present G. The clock goes on.",
};
