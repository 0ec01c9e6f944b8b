//! Newtonian gravity as a [`Force`], by either [`Method`].

use super::{Conditions, Derivatives, Force, GpuKernel, Tile};
use crate::physics::NotFinite;
use crate::physics::gravity::{Gravity, Method};
use crate::physics::particles::Particles;
use glam::Vec4;

/// The reserve only has to be about right when it comes back.
pub(crate) const RESERVE_METHOD: Method = Method::Tree { tolerance: 1e-2 };

/// The reserve moves in the field of the bodies and of itself. This factor on all those masses makes them add up
/// to the bodies' mass.
pub(crate) fn reserve_mass_factor(bodies: &Particles, reserve: &Particles) -> f32 {
    let mass = bodies.mass();
    (mass / (mass + reserve.mass()).max(f64::MIN_POSITIVE)) as f32
}

pub(super) struct Pairwise {
    method: Method,
    /// The results of the last update, with G = 1, so that a change of G needs no new one.
    gravity: Gravity,
}

impl Pairwise {
    pub(super) const BYTES_PER_BODY: usize = 2 * Gravity::BYTES_PER_BODY;

    pub(super) fn new(method: Method) -> Self {
        Self { method, gravity: Gravity::new() }
    }
}

impl Force for Pairwise {
    fn accumulate(&self, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
        (0..tile.len).for_each(|i| out.add(i, self.gravity.at(tile.first + i) * conditions.g as f32));
    }

    fn update(
        &mut self,
        particles: &Particles,
        bodies: Option<&Particles>,
        conditions: &Conditions,
    ) -> Result<(), NotFinite> {
        let (len, softening) = (particles.len(), conditions.softening as f32);
        if particles.is_empty() {
            self.gravity = Gravity::new();
            return Ok(());
        }
        let Some(bodies) = bodies else {
            return self.gravity.solve(
                self.method,
                softening,
                len,
                |index| particles.position_and_mass(index),
                None,
            );
        };
        let factor = Vec4::ONE.with_w(reserve_mass_factor(bodies, particles));
        let source = |index: usize| {
            factor
                * if index < len {
                    particles.position_and_mass(index)
                } else {
                    bodies.position_and_mass(index - len)
                }
        };
        self.gravity.solve(RESERVE_METHOD, softening, len + bodies.len(), source, None)
    }

    fn update_active(
        &mut self,
        bodies: &Particles,
        is_active: &(dyn Fn(usize) -> bool + Sync),
        conditions: &Conditions,
    ) -> Result<(), NotFinite> {
        let body = |index: usize| bodies.position_and_mass(index);
        self.gravity.solve_active(self.method, conditions.softening as f32, bodies.len(), body, is_active)
    }

    fn gpu_kernel(&self) -> Option<GpuKernel> {
        Some(GpuKernel::Pairwise(self.method))
    }

    fn adopt(&mut self, results: &[Vec4]) {
        self.gravity.adopt(results);
    }
}
