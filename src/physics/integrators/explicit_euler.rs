//! Explicit Euler, in which the old velocity moves the particle. An orbit gains energy.

use super::{Integrator, Step};

pub(super) const INTEGRATOR: Integrator =
    Integrator { name: "explicit-euler", step, interpolation: [1.0, 0.0] };

fn step(step: &mut Step, dt: f64) {
    step.drift(dt);
    step.kick(dt);
    step.forces();
}
