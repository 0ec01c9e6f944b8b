//! The forces on one set of particles, and the passes that move it on the CPU.

use crate::base::params::Settings;
use crate::physics::forces::{self, Conditions, Derivatives, Force, GpuKernel, TILE, Tile};
use crate::physics::integrators::{KickDriftKick, Rule, Scratch};
use crate::physics::particles::{BLOCK, Block, LANES, Particles, sum_lanes_in_order};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::DVec3;
use rayon::prelude::*;
use std::ops::Range;

pub(crate) struct CpuBackend {
    /// Gravity is the first.
    pub(crate) forces: Vec<Box<dyn Force>>,
    pub(crate) scratch: Vec<Scratch>,
    /// Each block's Σ m x, kept to be added in a fixed order.
    moments: Vec<DVec3>,
}

impl CpuBackend {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { forces: forces::build(settings), scratch: Vec::new(), moments: Vec::new() }
    }

    /// The kernel that runs all the forces on a GPU, if there is one.
    pub(crate) fn gpu_kernel(&self) -> Option<GpuKernel> {
        if let [force] = &self.forces[..] { force.gpu_kernel() } else { None }
    }

    /// Returns the new Σ m x, which is finite only if every position and velocity is.
    pub(crate) fn kick_drift_kick(
        &mut self,
        particles: &mut Particles,
        conditions: &Conditions,
        pass: KickDriftKick,
    ) -> DVec3 {
        if particles.is_empty() {
            return DVec3::ZERO;
        }
        let forces = &self.forces[..];
        let move_block = |(block, range): (&mut Block, Range<usize>)| {
            if let ([force], 0.0) = (forces, pass.after)
                && let Some(moment) =
                    force.fused_kick_drift(block, range.len(), conditions, [pass.before, pass.drift])
            {
                return moment;
            }
            let level = Level::new();
            let move_tile = |offset: usize| {
                let tile = Tile::new(block, &range, offset);
                let (len, derivatives) = (tile.len, tile.derivatives(forces, conditions));
                dispatch!(level, simd => move_tile(simd, block, offset..offset + len, &derivatives, pass))
            };
            (0..range.len()).step_by(TILE).map(move_tile).sum()
        };
        particles.map_blocks(&mut self.moments, move_block);
        self.moments.iter().sum()
    }

    /// Applies an integrator's own rule, and returns what [`Self::kick_drift_kick`] does.
    pub(crate) fn apply(&mut self, particles: &mut Particles, conditions: &Conditions, rule: &Rule) -> DVec3 {
        self.scratch.resize(particles.len(), Scratch::default());
        particles.blocks_mut().zip(self.scratch.par_chunks_mut(BLOCK)).for_each(
            |((block, range), scratch)| {
                for (offset, scratch) in (0..).step_by(TILE).zip(scratch.chunks_mut(TILE)) {
                    let derivatives = Tile::new(block, &range, offset).derivatives(&self.forces, conditions);
                    for (i, scratch) in scratch.iter_mut().enumerate() {
                        block.set(
                            offset + i,
                            rule(block.get(offset + i), derivatives.get(i).truncate(), scratch),
                        );
                    }
                }
            },
        );
        // Zero times the velocity adds nothing, unless the velocity is not finite.
        DVec3::from_array(
            particles.sum(|_, own| ((own.position + 0.0 * own.velocity) * own.mass).as_dvec3().into()),
        )
    }
}

#[inline(always)]
fn move_tile<S: Simd>(
    simd: S,
    block: &mut Block,
    offsets: Range<usize>,
    derivatives: &Derivatives,
    pass: KickDriftKick,
) -> DVec3 {
    let [before, drift, after] = [pass.before as f32, pass.drift as f32, pass.after as f32];
    let mut moment = [f32x16::splat(simd, 0.0); 3];
    for start in (0..offsets.len()).step_by(LANES) {
        let lanes = offsets.start + start..offsets.start + start + LANES;
        let mass = f32x16::from_slice(simd, &block.mass[lanes.clone()]);
        for (axis, moment) in moment.iter_mut().enumerate() {
            let acceleration =
                f32x16::from_slice(simd, &derivatives.acceleration[axis][start..start + LANES]);
            let (positions, velocities) =
                (&mut block.position[axis][lanes.clone()], &mut block.velocity[axis][lanes.clone()]);
            let drifting = acceleration.mul_add(before, f32x16::from_slice(simd, velocities));
            let position = drifting.mul_add(drift, f32x16::from_slice(simd, positions));
            let velocity = acceleration.mul_add(after, drifting);
            velocity.store_slice(velocities);
            position.store_slice(positions);
            // Zero times the velocity adds nothing, unless the velocity is not finite.
            *moment = mass.mul_add(velocity.mul_add(0.0, position), *moment);
        }
    }
    sum_lanes_in_order(moment)
}
