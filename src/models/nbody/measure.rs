//! Measuring a cloud: what should be conserved, and how true its forces are.

use super::Cloud;
use super::columns::{BLOCK, BLOCKS_PER_TASK, Block, Totals, widened};
use super::field::{Field, Solver};
use crate::physics::gravity::Method;
use crate::physics::readings::{Exact, energy_size};
use crate::physics::{Conserved, Force, ForceErrors};
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use glam::DVec3;
use rayon::prelude::*;
use std::ops::Range;

/// The exact sums are shared out in this many parts, whatever the number of threads.
const PARTS: usize = 64;
const SUMS: usize = 11;
/// About how many times faster a step is on a GPU.
const GPU_SPEEDUP: f64 = 30.0;

/// The sums of mass times: 1, velocity, x × v, v², minus the potential, x·a and x².
pub(super) type Sums = [f64; SUMS];

impl Cloud {
    pub(super) fn sums(&self) -> Sums {
        let (field, level, len) = (&self.field, Level::new(), self.shown.end);
        let blocks = self.columns.blocks[..len.div_ceil(BLOCK)].par_iter().enumerate();
        let parts: Vec<Sums> = (blocks.with_min_len(BLOCKS_PER_TASK / 2))
            .map(|(index, block)| {
                let first = index * BLOCK;
                dispatch!(level, simd => sum_block(simd, block, first..len.min(first + BLOCK), self.center, field))
            })
            .collect();
        std::array::from_fn(|sum| parts.iter().map(|part| part[sum]).sum())
    }

    pub(super) fn conserved_by(
        &self,
        [mass, px, py, pz, lx, ly, lz, motion, depth, virial, reach]: Sums,
    ) -> Conserved {
        let (scale, field) = (&self.scale, &self.field);
        let (g, per_mass) = (scale.internal_g(self.g), if mass > 0.0 { mass.recip() } else { 0.0 });
        let momentum = DVec3::new(px, py, pz);
        let kinetic = (motion - momentum.length_squared() * per_mass).max(0.0) / 2.0;
        // Under true gravity each pair has been counted twice.
        let binding = g * depth * if field.solver.is_true() { 0.5 } else { 1.0 };
        let speed = ((kinetic + binding / 2.0) * per_mass).sqrt();

        let (of_momentum, of_energy) = (scale.mass * scale.speed, scale.mass * scale.speed.powi(2));
        let momentum = of_momentum * momentum + scale.mass * mass * scale.drift;
        Conserved {
            energy: of_energy * (kinetic - binding) + momentum.length_squared() * per_mass / scale.mass / 2.0,
            momentum,
            angular_momentum: of_momentum * scale.length * DVec3::new(lx, ly, lz),
            sizes: [
                of_energy * energy_size(kinetic, -binding),
                of_momentum * mass * speed,
                of_momentum * scale.length * (mass * reach).sqrt() * speed,
            ],
            virial_ratio: 2.0 * kinetic / (g * virial).abs(),
        }
    }

    /// Those of the present bodies, wherever they are.
    pub(super) fn totals(&mut self) -> Totals {
        let Some([mass, px, py, pz, ..]) = self.sums_on_gpu() else { return self.columns.totals() };
        Totals { mass, center: self.center, velocity: DVec3::new(px, py, pz) / mass.max(f64::MIN_POSITIVE) }
    }

    /// Finds the forces anew, and changes nothing.
    pub(super) fn evaluate(&mut self) {
        let is_true = self.field.solver.is_true();
        let on_gpu = self.on_gpu(|cloud, gpu_state| {
            gpu_state.gpu.solve(&cloud.field)?;
            if is_true { gpu_state.gpu.work.finish() } else { gpu_state.gpu.measure(&cloud.field).map(drop) }
        });
        if on_gpu.is_none() && self.solve().is_ok() && !is_true {
            // Center pull stores no forces, so they are found and dropped.
            let each = |slot: usize, point| {
                let (acceleration, potential) = self.field.at(slot, &point);
                acceleration.extend(potential).to_array()
            };
            std::hint::black_box((self.columns.totals(), self.columns.sum(each)));
        }
    }

    pub(super) fn force_on(&self, slot: usize) -> Force {
        let (acceleration, potential) = self.field.at(slot, &self.columns.get(slot));
        let unit = self.g * self.scale.mass / self.scale.length;
        Force { acceleration: acceleration * (unit / self.scale.length), potential: potential * unit + 0.0 }
    }

    pub(super) fn measure_force_errors(&self, sample: usize) -> ForceErrors {
        let (count, sample) = (self.shown.len(), sample.min(self.shown.len()));
        let slots: Vec<usize> = (0..sample).map(|index| self.shown.start + index * count / sample).collect();
        let places: Vec<DVec3> =
            slots.iter().map(|&slot| self.columns.get(slot).position.as_dvec3()).collect();
        let (level, softening) = (Level::new(), self.softening / self.scale.length);
        let blocks = &self.columns.blocks[..self.shown.end.div_ceil(BLOCK)];
        let per_part = blocks.len().div_ceil(PARTS).max(1);
        let of_part = |(part, blocks): (usize, &[Box<Block>])| {
            let mut sums = vec![Exact::default(); sample];
            for (index, block) in (part * per_part..).zip(blocks) {
                let len = BLOCK.min(self.shown.end - index * BLOCK);
                for (sum, &place) in sums.iter_mut().zip(&places) {
                    dispatch!(level, simd => add_block(simd, block, len, place, softening, sum));
                }
            }
            sums
        };
        let parts: Vec<Vec<Exact>> = blocks.par_chunks(per_part).enumerate().map(of_part).collect();
        ForceErrors::of(slots.iter().enumerate().map(|(index, &slot)| {
            let acceleration = parts.iter().map(|part| part[index].acceleration).sum();
            let exact = Exact { acceleration, sizes: parts.iter().map(|part| part[index].sizes).sum() };
            (self.field.at(slot, &self.columns.get(slot)).0, exact)
        }))
    }

    /// From the speeds in docs/performance.md.
    pub(super) fn exact_force_cost(&self) -> f64 {
        let on_the_processor = match self.field.solver {
            Solver::Center => 1.5,
            Solver::True(Method::Direct) => 8.0 / self.shown.len() as f64,
            Solver::True(Method::Tree { .. }) => 0.005,
        };
        on_the_processor * if self.gpu_state.is_some() { GPU_SPEEDUP } else { 1.0 }
    }
}

/// A body's pull on itself has no direction, so it need not be left out.
#[inline(always)]
fn add_block<S: Simd>(simd: S, block: &Block, len: usize, place: DVec3, softening: f64, sum: &mut Exact) {
    let zero = f64x8::splat(simd, 0.0);
    let (mut pull, mut sizes) = ([zero; 3], zero);
    for first in (0..len).step_by(8) {
        let (mut toward, mut bare) = ([zero; 3], zero);
        for axis in 0..3 {
            toward[axis] = widened(simd, &block.position[axis][first..first + 8]) - place[axis];
            bare = toward[axis].mul_add(toward[axis], bare);
        }
        let squared = (bare + softening * softening).max(1e-100);
        let strength = widened(simd, &block.mass[first..first + 8]) / (squared * squared.sqrt());
        for axis in 0..3 {
            pull[axis] = toward[axis].mul_add(strength, pull[axis]);
        }
        sizes = bare.sqrt().mul_add(strength, sizes);
    }
    sum.acceleration += DVec3::new(pull[0].reduce_sum(), pull[1].reduce_sum(), pull[2].reduce_sum());
    sum.sizes += sizes.reduce_sum();
}

#[inline(always)]
fn sum_block<S: Simd>(simd: S, block: &Block, slots: Range<usize>, center: DVec3, field: &Field) -> Sums {
    let one = f64x8::splat(simd, 1.0);
    let mut sums = [f64x8::splat(simd, 0.0); SUMS];
    for start in (0..slots.len()).step_by(8) {
        let (mut x, mut v, mass) = ([one; 3], [one; 3], widened(simd, &block.mass[start..]));
        for axis in 0..3 {
            x[axis] = widened(simd, &block.position[axis][start..]) - center[axis];
            v[axis] = widened(simd, &block.velocity[axis][start..]);
        }
        let [potential, virial] = field.potentials_and_virials(slots.start + start, x, mass);
        let (motion, reach) =
            (v[0] * v[0] + v[1] * v[1] + v[2] * v[2], x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
        let [lx, ly, lz] = [x[1] * v[2] - x[2] * v[1], x[2] * v[0] - x[0] * v[2], x[0] * v[1] - x[1] * v[0]];
        let terms = [one, v[0], v[1], v[2], lx, ly, lz, motion, -potential, virial, reach];
        for index in 0..SUMS {
            sums[index] = mass.mul_add(terms[index], sums[index]);
        }
    }
    // In order, so that twins cancel.
    sums.map(|lanes| lanes.as_slice().iter().sum())
}
