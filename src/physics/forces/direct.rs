//! Newtonian gravity by direct summation over all pairs.

use super::pairwise::Pairwise;
use super::{Registration, Solver};
use crate::physics::gravity::Method;

pub(super) const FORCE: Registration = Registration {
    solver: Some(Solver {
        name: "direct",
        summary: "True gravity by direct summation over all pairs.",
        is_newtonian: true,
        has_centers: false,
        // At these limits a step takes minutes with no drawing, and seconds in a drawn run.
        most_bodies: [2_000_000, 300_000],
        bytes_per_body: Pairwise::BYTES_PER_BODY,
        gpu_trial: Some(5_000..=1 << 14),
        steps_per_exact_force: |count| 8.0 / count as f64,
    }),
    params: &[],
    build: |_| Some(Box::new(Pairwise::new(Method::Direct))),
};
