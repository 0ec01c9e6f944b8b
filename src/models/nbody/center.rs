//! Center pull with the Euler step: one pass over memory, in place.
//!
//! `a = G (M − m) (C − x) / (|C − x|² + ε²)^(3/2);    v += a dt;    x += v dt`
//!
//! The same pass sums m x for the next step's center C.

use super::columns::{BLOCK, BLOCKS_PER_TASK, Block, Columns, LANES, lanes_in_order};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::DVec3;
use rayon::prelude::*;

/// Stands in for ε² = 0, so that a body at the center feels nothing instead of 0/0.
pub(super) const LEAST_SOFTENING_SQUARED: f32 = 1e-20;

/// One step's constants, in the cloud's internal units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pull {
    pub(super) g: f64,
    pub(super) total_mass: f64,
    pub(super) center: DVec3,
    pub(super) softening: f64,
    pub(super) dt: f64,
}

pub(super) struct Kernel {
    level: Level,
    /// Each block's sum of m x, kept to add them in a fixed order.
    moments: Vec<DVec3>,
}

impl Kernel {
    pub(super) fn new() -> Self {
        Self { level: Level::new(), moments: Vec::new() }
    }

    /// Steps every body and returns the sum of m x, which is finite only if every body is.
    pub(super) fn step(&mut self, columns: &mut Columns, pull: &Pull) -> DVec3 {
        let (level, len) = (self.level, columns.len());
        let step = |(index, block): (usize, &mut Box<Block>)| {
            let vectors = BLOCK.min(len - index * BLOCK).div_ceil(LANES);
            dispatch!(level, simd => step_block(simd, block, vectors, pull))
        };
        if columns.blocks.len() < 2 * BLOCKS_PER_TASK {
            self.moments.clear();
            self.moments.extend(columns.blocks.iter_mut().enumerate().map(step));
        } else {
            let blocks = columns.blocks.par_iter_mut().enumerate().with_min_len(BLOCKS_PER_TASK);
            blocks.map(step).collect_into_vec(&mut self.moments);
        }
        columns.clear_padding();
        self.moments.iter().sum()
    }
}

#[inline(always)]
fn step_block<S: Simd>(simd: S, block: &mut Block, vectors: usize, pull: &Pull) -> DVec3 {
    let all = |number: f64| f32x16::splat(simd, number as f32);
    let center = pull.center.to_array().map(all);
    let dt = all(pull.dt);
    let softening_squared = all(pull.softening.powi(2).max(LEAST_SOFTENING_SQUARED.into()));
    // M in two parts, so that M − m keeps its digits when one body has nearly all the mass.
    let (total_mass, g_dt) = (all(pull.total_mass), all(pull.g * pull.dt));
    let rest_g_dt = all((pull.total_mass - f64::from(pull.total_mass as f32)) * pull.g * pull.dt);

    let mut moment = [all(0.0); 3];
    for vector in 0..vectors.min(BLOCK / LANES) {
        let lanes = vector * LANES..(vector + 1) * LANES;
        let mass = f32x16::from_slice(simd, &block.mass[lanes.clone()]);
        let (mut position, mut toward) = (center, center);
        let mut squared = softening_squared;
        for axis in 0..3 {
            position[axis] = f32x16::from_slice(simd, &block.position[axis][lanes.clone()]);
            toward[axis] = center[axis] - position[axis];
            squared = toward[axis].mul_add(toward[axis], squared);
        }
        let kick = (total_mass - mass).mul_add(g_dt, rest_g_dt) / (squared * squared.sqrt());
        for axis in 0..3 {
            let velocities = &mut block.velocity[axis][lanes.clone()];
            let velocity = kick.mul_add(toward[axis], f32x16::from_slice(simd, velocities));
            let moved = velocity.mul_add(dt, position[axis]);
            velocity.store_slice(velocities);
            moved.store_slice(&mut block.position[axis][lanes.clone()]);
            moment[axis] = mass.mul_add(moved, moment[axis]);
        }
    }
    lanes_in_order(moment)
}
