//! Newtonian gravity by a fast multipole method.

use super::pairwise::Pairwise;
use super::{Registration, Solver};
use crate::base::params::{Effect, Group, Kind, Param, Slider, Spec};
use crate::physics::gravity::Method;

pub(super) const FORCE: Registration = Registration {
    solver: Some(Solver {
        name: "tree",
        summary: "True gravity by a fast multipole method, to within the tolerance.",
        is_newtonian: true,
        has_centers: false,
        most_bodies: [usize::MAX; 2],
        bytes_per_body: Pairwise::BYTES_PER_BODY,
        gpu_trial: Some(50_000..=1 << 17),
        steps_per_exact_force: |_| 0.005,
    }),
    params: &[TOLERANCE.spec],
    build: |settings| {
        Some(Box::new(Pairwise::new(Method::Tree { tolerance: settings.get(&TOLERANCE) as f32 })))
    },
};

pub(crate) const TOLERANCE: Param<f64> = Param::new(Spec {
    key: "tolerance",
    label: "Tolerance",
    help: "The bound on the tree's median relative force error.",
    kind: Kind::Number(1e-6, 0.1),
    default: "0.001",
    slider: Slider::Log(1e-5, 0.1),
    group: Group::Physics,
    effect: Effect::Live,
    ..Spec::BASE
});
