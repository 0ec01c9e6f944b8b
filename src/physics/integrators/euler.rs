//! Semi-implicit Euler, in which the new velocity moves the particle: symplectic, and of first order.

use super::{Integrator, Step};

pub(super) const INTEGRATOR: Integrator = Integrator { name: "euler", step, interpolation: [0.0, 0.0] };

fn step(step: &mut Step, dt: f64) {
    step.kick(dt);
    step.drift(dt);
    step.forces();
}
