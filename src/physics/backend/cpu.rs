//! The forces on one set of particles, and the passes that move it on the CPU.

use crate::base::cancellation;
use crate::base::params::Settings;
use crate::physics::block_steps::Substep;
use crate::physics::forces::{self, Conditions, Derivatives, Force, GpuKernel, TILE, Tile};
use crate::physics::gravity::lanes::Vectors;
use crate::physics::integrators::{KickDriftKick, Rule, Scratch};
use crate::physics::particles::{BLOCK, BLOCKS_PER_TASK, Block, LANES, Particles, sum_lanes_in_order};
use crate::physics::sph::CpuGas;
use crate::physics::{NotFinite, StepError};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::DVec3;
use rayon::prelude::*;
use std::ops::Range;

pub(crate) struct CpuBackend {
    /// Gravity is the first.
    pub(crate) forces: Vec<Box<dyn Force>>,
    pub(in crate::physics) gas: CpuGas,
    scratch: Vec<Scratch>,
    /// Each block's Σ m x, kept to be added in a fixed order.
    moments: Vec<DVec3>,
    /// Each particle's block time step, as a share of the whole step.
    shares: Vec<f32>,
    /// For each block, what rounding has taken from its positions within a step of block time steps.
    residuals: Vec<[[f32; BLOCK]; 3]>,
}

impl CpuBackend {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            forces: forces::build(settings),
            gas: CpuGas::default(),
            scratch: Vec::new(),
            moments: Vec::new(),
            shares: Vec::new(),
            residuals: Vec::new(),
        }
    }

    /// Frees the memory that grows with the count, but for that of the forces.
    pub(crate) fn free_scratch(&mut self) {
        (self.gas, self.scratch, self.shares, self.residuals) = Default::default();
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
        let forces = if (pass.before, pass.after) == (0.0, 0.0) { &[] } else { &self.forces[..] };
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

    /// Kicks the active particles and gives them new steps. Returns the shortest step, as a share of the whole.
    pub(crate) fn kick_active(
        &mut self,
        particles: &mut Particles,
        conditions: &Conditions,
        substep: Substep,
    ) -> Result<f32, NotFinite> {
        self.shares.resize(particles.len().next_multiple_of(LANES), 1.0);
        let (level, longest) = (Level::new(), substep.longest());
        let kick_block = |((block, range), shares): ((&mut Block, Range<usize>), &mut [f32])| {
            let mut tiles = (0..)
                .step_by(TILE)
                .zip(shares.chunks_mut(TILE))
                .filter(|(_, shares)| shares.iter().any(|&share| share <= longest));
            tiles.try_fold(1.0, |shortest: f32, (offset, shares)| {
                let derivatives = Tile::new(block, &range, offset).derivatives(&self.forces, conditions);
                Ok(shortest.min(
                    dispatch!(level, simd => kick_tile(simd, block, offset, &derivatives, shares, &substep))?,
                ))
            })
        };
        particles
            .blocks_mut()
            .zip(self.shares.par_chunks_mut(BLOCK))
            .map(kick_block)
            .try_reduce(|| 1.0, |a, b| Ok(a.min(b)))
    }

    /// Takes a step of block time steps, but for its last forces and its last kick. Returns the substep of those, and
    /// Σ m x. The step of the gas must have begun.
    pub(crate) fn run_substeps(
        &mut self,
        particles: &mut Particles,
        conditions: &Conditions,
        mut substep: Substep,
    ) -> Result<(Substep, DVec3), StepError> {
        self.residuals.clear();
        substep = substep.after_probe(self.kick_active(particles, conditions, substep.probe())?);
        loop {
            let drift;
            (drift, substep) = substep.next(self.kick_active(particles, conditions, substep)?);
            if substep.is_last() {
                let pass = KickDriftKick { drift, ..Default::default() };
                let moment = self.kick_drift_kick(particles, conditions, pass);
                return self
                    .gas
                    .advance(particles, |index| self.shares[index], substep.tick)
                    .map(|()| (substep, moment));
            } else if cancellation::is_canceled() {
                return Err(StepError::Canceled);
            }
            self.drift_compensated(particles, drift as f32);
            self.gas.advance(particles, |index| self.shares[index], substep.tick)?;
            let (shares, longest) = (&self.shares, substep.longest());
            let is_active = |index: usize| shares[index] <= longest;
            self.forces
                .iter_mut()
                .try_for_each(|force| force.update_active(particles, &is_active, conditions))?;
        }
    }

    /// Drifts with Kahan's summation. A slow body moves by about its last digit in a short substep, and would be
    /// rounded the same way each time.
    fn drift_compensated(&mut self, particles: &mut Particles, time: f32) {
        self.residuals.resize(particles.len().div_ceil(BLOCK), [[0.0; BLOCK]; 3]);
        let blocks = particles.blocks_mut().zip(&mut self.residuals).with_min_len(BLOCKS_PER_TASK);
        blocks.for_each(|((block, range), residuals)| {
            for ((positions, velocities), residuals) in
                block.position.iter_mut().zip(&block.velocity).zip(residuals)
            {
                for ((x, v), residual) in positions[..range.len()].iter_mut().zip(velocities).zip(residuals) {
                    let (before, change) = (*x, v * time + *residual);
                    *x += change;
                    *residual = change - (*x - before);
                }
            }
        });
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

/// Does what [`CpuBackend::kick_active`] does, for the tile at `offset`.
#[inline(always)]
fn kick_tile<S: Simd>(
    simd: S,
    block: &mut Block,
    offset: usize,
    Derivatives { acceleration: [ax, ay, az], potential }: &Derivatives,
    shares: &mut [f32],
    substep: &Substep,
) -> Result<f32, NotFinite> {
    let ([closing, opening], zero) = (substep.kicks(), f32x16::splat(simd, 0.0));
    let (mut shortest, mut not_finite) = (zero + 1.0, zero);
    for (start, shares) in (0..).step_by(LANES).zip(shares.chunks_exact_mut(LANES)) {
        let (old, [vx, vy, vz]) = (f32x16::from_slice(simd, shares), &block.velocity);
        let (acceleration, velocity) = (
            Vectors::from_columns(simd, [ax, ay, az], start),
            Vectors::from_columns(simd, [vx, vy, vz], offset + start),
        );
        let is_active = old.simd_le(substep.longest());
        // The step is chosen with the velocity at the end of the last one, as it is at the start of a whole step.
        let closed = acceleration.mul_add(old * closing, velocity);
        let depth = -f32x16::from_slice(simd, &potential[start..start + LANES]);
        let new = is_active.select(substep.shares(acceleration, depth, closed), old);
        let kicked = acceleration.mul_add(new * opening, closed);
        for axis in 0..3 {
            let velocity = is_active.select(kicked.0[axis], velocity.0[axis]);
            velocity.store_slice(&mut block.velocity[axis][offset + start..][..LANES]);
            // Zero times the velocity adds nothing, unless the velocity is not finite.
            not_finite = velocity.mul_add(0.0, not_finite);
        }
        new.store_slice(shares);
        shortest = shortest.min(new);
    }
    (not_finite.reduce_sum() == 0.0).then_some(shortest.reduce_min()).ok_or(NotFinite)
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
