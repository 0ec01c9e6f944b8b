//! The restricted N-body problem of Toomre and Toomre (1972): each particle is pulled by a few
//! [centers](crate::physics::centers), and pulls nothing.
//!
//! `a = G (1 − m/M) Σ Mₖ (Cₖ − x) / (|Cₖ − x|² + ε²)^(3/2)`
//!
//! The factor 1 − m/M makes this the law of center pull when there is one center.

use super::{Conditions, Derivatives, Force, GpuKernel, Registration, Solver, Tile};
use crate::physics::gravity::lanes::{Lanes, Pulls, Vectors, all, if_apart, twice_inverse_root};
use crate::physics::particles::{BLOCK, Block, LANES, sum_lanes_in_order};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::{DVec3, Vec4};

pub(super) const FORCE: Registration = Registration {
    solver: Some(Solver {
        name: "restricted",
        summary: "Restricted N-body: each galaxy or black hole is one point mass, and stars are test particles. There are tails and bridges, but no dynamical friction and no mergers.",
        is_newtonian: false,
        has_centers: true,
        most_bodies: [usize::MAX; 2],
        bytes_per_body: 0,
        gpu_trial: None,
        steps_per_exact_force: |_| 1.0,
    }),
    params: &[],
    build: |_| Some(Box::new(Restricted { level: Level::new(), centers: Vec::new() })),
};

struct Restricted {
    level: Level,
    /// Each position, with the mass in `w`.
    centers: Vec<Vec4>,
}

impl Force for Restricted {
    fn accumulate(&self, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
        dispatch!(self.level, simd => self.add_to(simd, tile, conditions, out));
    }

    fn fused_kick_drift(
        &self,
        block: &mut Block,
        len: usize,
        conditions: &Conditions,
        times: [f64; 2],
    ) -> Option<DVec3> {
        Some(dispatch!(self.level, simd => self.kick_drift(simd, block, len, conditions, times)))
    }

    fn set_centers(&mut self, centers: &[Vec4]) {
        centers.clone_into(&mut self.centers);
    }

    fn gpu_kernel(&self) -> Option<GpuKernel> {
        Some(GpuKernel::Restricted)
    }
}

/// The constants of the law.
#[derive(Clone, Copy)]
struct Coefficients {
    softening_squared: f32,
    g: f32,
    g_per_mass: f32,
}

impl Coefficients {
    /// G is multiplied by `factor` before it is rounded.
    fn new(&Conditions { g, softening, mass, .. }: &Conditions, factor: f64) -> Self {
        let g_per_mass = if mass > 0.0 { g * factor / mass } else { 0.0 };
        Self {
            softening_squared: softening.powi(2) as f32,
            g: (g * factor) as f32,
            g_per_mass: g_per_mass as f32,
        }
    }

    /// G (1 − m/M)
    #[inline(always)]
    fn strength<S: Simd>(&self, mass: Lanes<S>) -> Lanes<S> {
        mass.mul_add(-self.g_per_mass, self.g)
    }
}

impl Restricted {
    /// Returns eight times the acceleration and twice the depth of the potential, with G = 1.
    #[inline(always)]
    fn doubled_pulls<S: Simd>(&self, simd: S, position: Vectors<S>, law: Coefficients) -> Pulls<S> {
        let mut pulls = Pulls::zero(simd);
        for center in &self.centers {
            let toward = Vectors::all(simd, center.truncate()) - position;
            let squared = toward.dot_add(toward, all(simd, law.softening_squared));
            pulls.add_masses(all(simd, center.w), toward, if_apart(squared, twice_inverse_root(squared)));
        }
        pulls
    }

    #[inline(always)]
    fn add_to<S: Simd>(&self, simd: S, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
        let law = Coefficients::new(conditions, 1.0);
        for start in (0..tile.len).step_by(LANES) {
            let pulls = self.doubled_pulls(simd, Vectors::from_columns(simd, tile.position, start), law);
            let (lanes, strength) = (
                start..start + LANES,
                law.strength(Lanes::from_slice(simd, &tile.mass[start..start + LANES])),
            );
            for (pull, sums) in pulls.acceleration.0.into_iter().zip(&mut out.acceleration) {
                let sums = &mut sums[lanes.clone()];
                pull.mul_add(strength * 0.125, Lanes::from_slice(simd, sums)).store_slice(sums);
            }
            let sums = &mut out.potential[lanes];
            pulls.depth.mul_add(strength * -0.5, Lanes::from_slice(simd, sums)).store_slice(sums);
        }
    }

    /// `v += a kick;  x += v drift`, in one pass over memory that also sums m x.
    #[inline(always)]
    fn kick_drift<S: Simd>(
        &self,
        simd: S,
        block: &mut Block,
        len: usize,
        conditions: &Conditions,
        [kick, drift]: [f64; 2],
    ) -> DVec3 {
        let (law, drift) = (Coefficients::new(conditions, kick / 8.0), all(simd, drift as f32));
        let mut moment = [all(simd, 0.0); 3];
        for vector in 0..len.div_ceil(LANES).min(BLOCK / LANES) {
            let (lanes, [x, y, z]) = (vector * LANES..(vector + 1) * LANES, &block.position);
            let position = Vectors::from_columns(simd, [x, y, z], lanes.start);
            let mass = Lanes::from_slice(simd, &block.mass[lanes.clone()]);
            let (pulls, strength) =
                (self.doubled_pulls(simd, position, law).acceleration.0, law.strength(mass));
            for axis in 0..3 {
                let velocities = &mut block.velocity[axis][lanes.clone()];
                let velocity = pulls[axis].mul_add(strength, Lanes::from_slice(simd, velocities));
                let moved = velocity.mul_add(drift, position.0[axis]);
                velocity.store_slice(velocities);
                moved.store_slice(&mut block.position[axis][lanes.clone()]);
                moment[axis] = mass.mul_add(moved, moment[axis]);
            }
        }
        sum_lanes_in_order(moment)
    }
}
