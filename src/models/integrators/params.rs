//! The parameters of every model that an [`IntegratorComparison`](super::IntegratorComparison) steps.

use crate::base::params::{Effect, FromValue, Group, Kind, Param, Slider, Spec, Value};
use crate::base::units::Dimension;
use crate::physics::ode::Integrator;

const PHYSICS: Spec = Spec { group: Group::Physics, effect: Effect::Live, ..Spec::BASE };

pub(crate) const INTEGRATOR: Param<Option<Integrator>> = Param::new(Spec {
    key: "integrator",
    label: "Integrator",
    help: "Auto is adaptive (Gauss–Radau, order 15). Euler is the symplectic one.",
    kind: Kind::Choice(Integrator::KEYS.split_at(Integrator::ALL.len()).0),
    default: "auto",
    ..PHYSICS
});
pub(crate) const DT: Param<Option<f64>> = Param::new(Spec {
    key: "dt",
    label: "Time step",
    help: "The time step. Auto follows the fastest motion. For adaptive it is only the output interval.",
    unit: Dimension::Time,
    kind: Kind::Number(1e-100, 1e100),
    default: "auto",
    slider: Slider::Around(30.0),
    ..PHYSICS
});
pub(crate) const GHOSTS: Param<bool> = Param::new(Spec {
    key: "ghosts",
    label: "Compare integrators",
    help: "Run the other five integrators alongside with the same step, and plot their errors.",
    group: Group::Main,
    ..PHYSICS
});
pub(crate) const BUTTERFLY: Param<bool> = Param::new(Spec {
    key: "butterfly",
    label: "Butterfly",
    help: "Run a copy that starts 1e-9 away, and plot the separation.",
    group: Group::Main,
    ..PHYSICS
});

pub(crate) const PARAMS: [Spec; 4] = [INTEGRATOR.spec, DT.spec, GHOSTS.spec, BUTTERFLY.spec];

impl FromValue for Integrator {
    fn from_value(value: &Value) -> Option<Self> {
        Self::ALL
            .into_iter()
            .chain([Self::Hermite])
            .find(|integrator| *value == Value::Choice(integrator.key()))
    }
}
