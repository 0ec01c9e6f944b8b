//! Center pull: each particle is drawn only toward the center of mass C, by the mass of all the others.
//!
//! `a = G (M − m) (C − x) / (|C − x|² + ε²)^(3/2)`

use super::{Conditions, Derivatives, Force, GpuKernel, Registration, Solver, Tile};
use crate::physics::particles::{BLOCK, Block, LANES, sum_lanes_in_order};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::DVec3;

pub(super) const FORCE: Registration = Registration {
    solver: Some(Solver {
        name: "center",
        summary: "Center pull: each body is drawn only toward the center of mass. It is a fast shortcut, \
                  not Newton's N-body gravity.",
        is_newtonian: false,
        has_centers: false,
        most_bodies: [usize::MAX; 2],
        bytes_per_body: 0,
        gpu_trial: None,
        steps_per_exact_force: |_| 1.5,
    }),
    params: &[],
    build: |_| Some(Box::new(CenterPull(Level::new()))),
};

/// Stands in for ε² = 0, so that a particle at the center feels nothing instead of 0/0.
const LEAST_SOFTENING_SQUARED: f32 = 1e-20;

struct CenterPull(Level);

impl Force for CenterPull {
    fn accumulate(&self, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
        dispatch!(self.0, simd => accumulate(simd, tile, conditions, out));
    }

    fn fused_kick_drift(
        &self,
        block: &mut Block,
        len: usize,
        conditions: &Conditions,
        times: [f64; 2],
    ) -> Option<DVec3> {
        Some(dispatch!(self.0, simd => kick_drift(simd, block, len, conditions, times)))
    }

    fn gpu_kernel(&self) -> Option<GpuKernel> {
        Some(GpuKernel::CenterPull)
    }
}

/// The constants of the law, in every lane.
struct Coefficients<S: Simd> {
    center: [f32x16<S>; 3],
    softening_squared: f32x16<S>,
    /// M is split in two, so that M − m keeps its digits when one particle has nearly all the mass. This is M
    /// rounded to f32, and `g_remainder` is G times the rest.
    mass: f32x16<S>,
    g: f32x16<S>,
    g_remainder: f32x16<S>,
}

impl<S: Simd> Coefficients<S> {
    /// G is multiplied by `factor` before it is rounded.
    #[inline(always)]
    fn new(simd: S, &Conditions { g, softening, mass, center, .. }: &Conditions, factor: f64) -> Self {
        let all = |number: f64| f32x16::splat(simd, number as f32);
        Self {
            center: center.to_array().map(all),
            softening_squared: all(softening.powi(2).max(LEAST_SOFTENING_SQUARED.into())),
            mass: all(mass),
            g: all(g * factor),
            g_remainder: all((mass - f64::from(mass as f32)) * g * factor),
        }
    }

    /// Returns C − x, the softened square of that distance, and G (M − m).
    #[inline(always)]
    fn at(&self, position: [f32x16<S>; 3], mass: f32x16<S>) -> ([f32x16<S>; 3], f32x16<S>, f32x16<S>) {
        let (mut toward, mut squared) = (position, self.softening_squared);
        for axis in 0..3 {
            toward[axis] = self.center[axis] - position[axis];
            squared = toward[axis].mul_add(toward[axis], squared);
        }
        (toward, squared, (self.mass - mass).mul_add(self.g, self.g_remainder))
    }
}

#[inline(always)]
fn accumulate<S: Simd>(simd: S, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives) {
    let (law, zero) = (Coefficients::new(simd, conditions, 1.0), f32x16::splat(simd, 0.0));
    for start in (0..tile.len).step_by(LANES) {
        let (lanes, mut position) = (start..start + LANES, [zero; 3]);
        for (position, column) in position.iter_mut().zip(tile.position) {
            *position = f32x16::from_slice(simd, &column[lanes.clone()]);
        }
        let (toward, squared, gm) = law.at(position, f32x16::from_slice(simd, &tile.mass[lanes.clone()]));
        let nearness = squared.simd_gt(LEAST_SOFTENING_SQUARED).select((zero + 1.0) / squared.sqrt(), zero);
        let depth = gm * nearness;
        for (toward, sums) in toward.into_iter().zip(&mut out.acceleration) {
            let sums = &mut sums[lanes.clone()];
            (toward * nearness).mul_add(depth * nearness, f32x16::from_slice(simd, sums)).store_slice(sums);
        }
        let sums = &mut out.potential[lanes];
        (f32x16::from_slice(simd, sums) - depth).store_slice(sums);
    }
}

/// `v += a kick;  x += v drift`, in one pass over memory that also sums m x for the next step's C.
#[inline(always)]
fn kick_drift<S: Simd>(
    simd: S,
    block: &mut Block,
    len: usize,
    conditions: &Conditions,
    [kick, drift]: [f64; 2],
) -> DVec3 {
    let (law, drift) = (Coefficients::new(simd, conditions, kick), f32x16::splat(simd, drift as f32));
    let mut moment = [f32x16::splat(simd, 0.0); 3];
    for vector in 0..len.div_ceil(LANES).min(BLOCK / LANES) {
        let lanes = vector * LANES..(vector + 1) * LANES;
        let mass = f32x16::from_slice(simd, &block.mass[lanes.clone()]);
        let mut position = [mass; 3];
        for (position, column) in position.iter_mut().zip(&block.position) {
            *position = f32x16::from_slice(simd, &column[lanes.clone()]);
        }
        let (toward, squared, gm_kick) = law.at(position, mass);
        let strength = gm_kick / (squared * squared.sqrt());
        for axis in 0..3 {
            let velocities = &mut block.velocity[axis][lanes.clone()];
            let velocity = strength.mul_add(toward[axis], f32x16::from_slice(simd, velocities));
            let moved = velocity.mul_add(drift, position[axis]);
            velocity.store_slice(velocities);
            moved.store_slice(&mut block.position[axis][lanes.clone()]);
            moment[axis] = mass.mul_add(moved, moment[axis]);
        }
    }
    sum_lanes_in_order(moment)
}
