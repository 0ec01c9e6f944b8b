//! One pass that moves every body by its velocity and its present acceleration. All integrators but
//! Runge–Kutta are one or two of these.

use super::columns::{BLOCK, BLOCKS_PER_TASK, Block, Columns, LANES, lanes_in_order};
use super::field::Field;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::DVec3;
use rayon::prelude::*;

/// `v += a before;    x += v drift;    v += a after`
#[derive(Clone, Copy)]
pub(super) struct Kick {
    pub(super) before: f32,
    pub(super) drift: f32,
    pub(super) after: f32,
}

impl Kick {
    /// Gives the sum of m x, which is finite only if every position and velocity is.
    pub(super) fn apply(self, columns: &mut Columns, field: &Field) -> DVec3 {
        let (level, len) = (Level::new(), columns.len());
        let blocks = columns.blocks.par_iter_mut().enumerate().with_min_len(BLOCKS_PER_TASK);
        let moments: Vec<DVec3> = blocks
            .map(|(index, block)| {
                let first = index * BLOCK;
                dispatch!(level, simd => self.apply_to_block(simd, block, first, BLOCK.min(len - first), field))
            })
            .collect();
        columns.clear_padding();
        moments.into_iter().sum()
    }

    #[inline(always)]
    fn apply_to_block<S: Simd>(
        self,
        simd: S,
        block: &mut Block,
        first: usize,
        len: usize,
        field: &Field,
    ) -> DVec3 {
        let mut moment = [f32x16::splat(simd, 0.0); 3];
        for start in (0..len).step_by(LANES) {
            let lanes = start..start + LANES;
            let mass = f32x16::from_slice(simd, &block.mass[lanes.clone()]);
            let mut position = [mass; 3];
            for (position, column) in position.iter_mut().zip(&block.position) {
                *position = f32x16::from_slice(simd, &column[lanes.clone()]);
            }
            let acceleration = field.accelerations(first + start, position, mass);
            for axis in 0..3 {
                let velocities = &mut block.velocity[axis][lanes.clone()];
                let drifting = acceleration[axis].mul_add(self.before, f32x16::from_slice(simd, velocities));
                let moved = drifting.mul_add(self.drift, position[axis]);
                let velocity = acceleration[axis].mul_add(self.after, drifting);
                velocity.store_slice(velocities);
                moved.store_slice(&mut block.position[axis][lanes.clone()]);
                // Zero times the velocity is nothing, unless that is not finite.
                moment[axis] = mass.mul_add(velocity.mul_add(0.0, moved), moment[axis]);
            }
        }
        lanes_in_order(moment)
    }
}
