//! Where a body was during the last step, for drawing. The path ends where the step did and begins where it began, so slow
//! motion has no jump from one step to the next. instances.wgsl does the same on a GPU.

use super::particles::Particle;
use glam::Vec3;

#[derive(Clone, Copy)]
pub(crate) struct Retrace {
    /// The length of the last step, or 0 if its start is not known. Both times are internal.
    pub(crate) dt: f32,
    pub(crate) lag: f32,
    /// A body that took many block time steps went around, and no parabola is its path. It strays at most this far from
    /// the straight line.
    pub(crate) widest_bend: f32,
}

impl Retrace {
    pub(crate) fn applies(&self) -> bool {
        self.dt > 0.0 && self.lag > 0.0
    }

    /// The position on the parabola from `start` that ends with the body's velocity, which is leapfrog's own.
    #[inline]
    pub(crate) fn position(&self, start: Vec3, end: Particle) -> Vec3 {
        let share = (self.lag / self.dt).min(1.0);
        let bend = (end.position - start - end.velocity * self.dt).clamp_length_max(4.0 * self.widest_bend);
        end.position + (start - end.position + bend * (1.0 - share)) * share
    }
}
