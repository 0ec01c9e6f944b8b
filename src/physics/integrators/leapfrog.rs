//! Leapfrog in its kick-drift-kick form: symplectic, and of second order.

use super::{Integrator, Step};

pub(super) const INTEGRATOR: Integrator = Integrator { name: "leapfrog", step, interpolation: [0.0, 0.5] };

fn step(step: &mut Step, dt: f64) {
    step.kick(dt / 2.0);
    step.drift(dt);
    step.forces();
    step.kick(dt / 2.0);
}
