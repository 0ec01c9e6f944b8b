//! The closed form for a uniform acceleration, at each step: `x += v dt + a dt²/2;  v += a dt`.

use super::{Integrator, Step};

pub(super) const INTEGRATOR: Integrator =
    Integrator { name: "constant-acceleration", step, interpolation: [0.0, 0.5] };

fn step(step: &mut Step, dt: f64) {
    step.kick(dt / 2.0);
    step.drift(dt);
    step.kick(dt / 2.0);
    step.forces();
}
