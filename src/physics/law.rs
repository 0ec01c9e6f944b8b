//! The force laws as they are written down, in f64. Every tuned kernel is tested and timed against them.

use crate::base::bodies::Body;
use glam::DVec3;

/// One Euler step of center pull.
pub(crate) fn center_pull_step(bodies: &mut [Body], g: f64, softening: f64, dt: f64) {
    let (total_mass, moment) = (bodies.iter()).fold((0.0, DVec3::ZERO), |(mass, moment), body| {
        (mass + body.mass, moment + body.mass * body.position)
    });
    let center = moment / total_mass;
    for body in bodies {
        let toward = center - body.position;
        let squared = toward.length_squared() + softening * softening;
        if squared > 0.0 {
            body.velocity += g * (total_mass - body.mass) * dt / (squared * squared.sqrt()) * toward;
        }
        body.position += body.velocity * dt;
    }
}

/// The acceleration and the potential of one body under true gravity, and the sum of the pulls' sizes.
pub(crate) fn true_pull(bodies: &[Body], on: usize, g: f64, softening: f64) -> (DVec3, f64, f64) {
    let (mut acceleration, mut potential, mut sizes) = (DVec3::ZERO, 0.0, 0.0);
    for (index, other) in bodies.iter().enumerate() {
        let toward = other.position - bodies[on].position;
        let squared = toward.length_squared() + softening * softening;
        if index != on && squared > 0.0 {
            let depth = g * other.mass / squared.sqrt();
            acceleration += depth / squared * toward;
            potential -= depth;
            sizes += depth / squared * toward.length();
        }
    }
    (acceleration, potential, sizes)
}
