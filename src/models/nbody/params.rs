//! The parameters of every cloud.

use crate::analysis;
use crate::base::params::{Group, Param, Spec};
use crate::models::keys::{COUNT, DEVICE, DT, G, G_CHANGE, KEEP_SOLVER, LIVE, OBJECTS, SOFTENING};
use crate::physics::forces;
use crate::physics::integrators::INTEGRATOR;
use crate::view::{look, touch};

/// Declared only by scenes that have some.
pub(crate) const DARK_MATTER: Param<bool> = Param::new(Spec {
    key: "dark_matter",
    label: "Dark matter",
    help: "Off makes the halo massless, and keeps all velocities.",
    default: "true",
    group: Group::Physics,
    ..LIVE
});

const FOLLOW: Spec = Spec {
    help: "The number of the object that the camera follows, from 1, or 0 for the whole scene.",
    ..look::FOLLOW.spec
};

/// Changes that come together apply in this order, so `g_change` stands before `G`.
pub(crate) fn all() -> Vec<Spec> {
    let forces = Vec::from_iter(forces::params().copied());
    let stepping = [INTEGRATOR.spec, DT.spec, SOFTENING.spec, DEVICE.spec, KEEP_SOLVER.spec, OBJECTS.spec];
    let main = [COUNT.spec, G_CHANGE.spec, G.spec];
    [
        &main[..],
        &forces,
        &stepping,
        &analysis::PARAMS,
        &[analysis::DRIFT.spec],
        &touch::PARAMS,
        &[FOLLOW, look::FIT.spec, look::ROLL.spec],
    ]
    .concat()
}
