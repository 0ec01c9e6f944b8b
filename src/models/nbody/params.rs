//! The parameters of every cloud.

use crate::analysis;
use crate::base::params::{Group, Kind, Param, Spec};
use crate::models::keys::{COUNT, DEVICE, DT, G, G_CHANGE, LIVE, SOFTENING, SOLVER, TOLERANCE};

pub(super) const INTEGRATOR: Param<Option<&str>> = Param::new(Spec {
    key: "integrator",
    label: "Integrator",
    help: "The step. Leapfrog and Euler keep the energy near its start; explicit Euler and constant \
           acceleration gain energy; RK4 is the most exact over short times, at four times the cost. \
           Auto is Euler for center pull and leapfrog for true gravity.",
    kind: Kind::Choice(&["leapfrog", "euler", "rk4", "explicit-euler", "constant-acceleration"]),
    default: "auto",
    group: Group::Physics,
    ..LIVE
});
/// Declared only by scenes that have some.
pub(crate) const DARK_MATTER: Param<bool> = Param::new(Spec {
    key: "dark_matter",
    label: "Dark matter",
    help: "Off, the halo ceases to pull. The stars keep their speeds, which they alone cannot hold.",
    default: "true",
    group: Group::Physics,
    ..LIVE
});

/// Changes that come together apply in this order, so `g_change` stands before `G`.
pub(crate) const PARAMS: [Spec; 14] = [
    COUNT.spec,
    G_CHANGE.spec,
    G.spec,
    SOLVER.spec,
    TOLERANCE.spec,
    INTEGRATOR.spec,
    DT.spec,
    SOFTENING.spec,
    DEVICE.spec,
    analysis::PARAMS[0],
    analysis::PARAMS[1],
    analysis::PARAMS[2],
    analysis::PARAMS[3],
    analysis::DRIFT.spec,
];
