//! The classical Runge–Kutta method, of fourth order.

use super::{Integrator, Step};
use crate::physics::particles::Particle;
use glam::Vec3;

pub(super) const INTEGRATOR: Integrator = Integrator { name: "rk4", step, interpolation: [0.0, 0.5] };

/// Each stage's weight, and the share of the step at which the next stage is evaluated.
const STAGES: [(f32, Option<f32>); 4] =
    [(1.0 / 6.0, Some(0.5)), (1.0 / 3.0, Some(0.5)), (1.0 / 3.0, Some(1.0)), (1.0 / 6.0, None)];

fn step(step: &mut Step, dt: f64) {
    for (stage, (weight, next)) in STAGES.into_iter().enumerate() {
        step.update(move |particle, acceleration, [start_x, start_v, sum_x, sum_v]| {
            if stage == 0 {
                (*start_x, *start_v, *sum_x, *sum_v) =
                    (particle.position, particle.velocity, Vec3::ZERO, Vec3::ZERO);
            }
            let (dx, dv) = (particle.velocity * dt as f32, acceleration * dt as f32);
            (*sum_x, *sum_v) = (*sum_x + weight * dx, *sum_v + weight * dv);
            let (dx, dv) = next.map_or((*sum_x, *sum_v), |share| (share * dx, share * dv));
            Particle { position: *start_x + dx, velocity: *start_v + dv, ..particle }
        });
        step.forces();
    }
}
