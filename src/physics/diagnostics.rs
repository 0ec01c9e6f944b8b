//! Measuring particles in f64: the conserved quantities, and the errors of the forces.

use super::forces::{Conditions, Derivatives, Force, TILE, Tile};
use super::particles::{BLOCKS_PER_TASK, Block, Particles, widened};
use super::readings::{Conserved, Exact, ForceErrors, energy_size};
use super::sph::GasTotals;
use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use glam::{DVec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// The exact sums are shared out in this many parts, whatever the number of threads.
const PARTS: usize = 64;

/// The sums of mass times: 1, velocity, x × v, v², minus the potential, x·a and x². Here x is the offset from the
/// center of mass. measure.wgsl computes the same.
pub(crate) type Sums = [f64; 11];

pub(super) fn sums(forces: &[Box<dyn Force>], particles: &Particles, conditions: &Conditions) -> Sums {
    let level = Level::new();
    let of_block = |(block, range): (&Block, Range<usize>)| dispatch!(level, simd => sum_block(simd, block, range, forces, conditions));
    let parts: Vec<Sums> = particles.blocks().with_min_len(BLOCKS_PER_TASK / 2).map(of_block).collect();
    std::array::from_fn(|sum| parts.iter().map(|part| part[sum]).sum())
}

#[inline(always)]
fn sum_block<S: Simd>(
    simd: S,
    block: &Block,
    range: Range<usize>,
    forces: &[Box<dyn Force>],
    conditions: &Conditions,
) -> Sums {
    let one = f64x8::splat(simd, 1.0);
    let mut sums = [f64x8::splat(simd, 0.0); 11];
    for offset in (0..range.len()).step_by(TILE) {
        let tile = Tile::new(block, &range, offset);
        let Derivatives { acceleration, potential } = tile.derivatives(forces, conditions);
        for i in (0..tile.len).step_by(8) {
            let (mut x, mut v, mut a) = ([one; 3], [one; 3], [one; 3]);
            for axis in 0..3 {
                x[axis] = widened(simd, &tile.position[axis][i..]) - conditions.center[axis];
                v[axis] = widened(simd, &block.velocity[axis][offset + i..]);
                a[axis] = widened(simd, &acceleration[axis][i..]);
            }
            let [lx, ly, lz] =
                [x[1] * v[2] - x[2] * v[1], x[2] * v[0] - x[0] * v[2], x[0] * v[1] - x[1] * v[0]];
            let depth = -widened(simd, &potential[i..]);
            let terms = [one, v[0], v[1], v[2], lx, ly, lz, dot(v, v), depth, dot(x, a), dot(x, x)];
            let mass = widened(simd, &tile.mass[i..]);
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum = mass.mul_add(term, *sum);
            }
        }
    }
    // The lanes are added in order, so that mirrored pairs cancel.
    sums.map(|lanes| lanes.as_slice().iter().sum())
}

#[inline(always)]
fn dot<S: Simd>(a: [f64x8<S>; 3], b: [f64x8<S>; 3]) -> f64x8<S> {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The readings in the world's units. `gravity` are the sums for gravity alone with G = 1, and `others` those for
/// any other forces.
pub(super) fn conserved(
    gravity: Sums,
    others: Sums,
    (is_newtonian, gas): (bool, Option<GasTotals>),
    conditions: &Conditions,
) -> Conserved {
    let ([mass, px, py, pz, lx, ly, lz, motion, depth, virial, inertia], [.., other_depth, other_virial, _]) =
        (gravity, others);
    let (scale, per_mass) = (&conditions.scale, if mass > 0.0 { mass.recip() } else { 0.0 });
    let momentum = DVec3::new(px, py, pz);
    let kinetic = (motion - momentum.length_squared() * per_mass).max(0.0) / 2.0;
    // Under Newtonian gravity each pair has been counted twice.
    let binding = conditions.g * depth * if is_newtonian { 0.5 } else { 1.0 };
    let (momentum_unit, energy_unit) = (scale.mass * scale.speed, scale.mass * scale.speed.powi(2));
    let momentum = momentum_unit * momentum + scale.mass * mass * scale.drift;
    let bulk_energy = momentum.length_squared() * per_mass / scale.mass / 2.0;
    let [thermal, thermal_motion] = gas.map_or([0.0; 2], |gas| [gas.thermal_energy, gas.thermal_motion]);
    let speed = ((kinetic + thermal / energy_unit + binding / 2.0) * per_mass).sqrt();
    Conserved {
        energy: energy_unit * (kinetic - binding - other_depth) + bulk_energy + thermal,
        momentum,
        angular_momentum: momentum_unit * scale.length * DVec3::new(lx, ly, lz),
        sizes: [
            energy_unit * energy_size(kinetic + thermal / energy_unit, -binding),
            momentum_unit * mass * speed,
            momentum_unit * scale.length * (mass * inertia).sqrt() * speed,
        ],
        virial_ratio: 2.0 * (kinetic + thermal_motion / energy_unit)
            / (conditions.g * virial + other_virial).abs(),
        gas,
    }
}

/// Compares the accelerations, with G = 1, of the particles with these indices with a direct sum in f64.
pub(super) fn force_errors(particles: &Particles, softening: f64, found: &[(usize, Vec4)]) -> ForceErrors {
    let targets: Vec<DVec3> =
        found.iter().map(|&(index, _)| particles.get(index).position.as_dvec3()).collect();
    let level = Level::new();
    let add = |mut sums: Vec<Exact>, (block, range): (&Block, Range<usize>)| {
        for (sum, &target) in sums.iter_mut().zip(&targets) {
            dispatch!(level, simd => add_block(simd, block, range.len(), target, softening, sum));
        }
        sums
    };
    let per_part = particles.blocks().len().div_ceil(PARTS).max(1);
    let parts: Vec<Vec<Exact>> =
        particles.blocks().fold_chunks_with(per_part, vec![Exact::default(); targets.len()], add).collect();
    ForceErrors::of(found.iter().enumerate().map(|(number, (_, force))| {
        let acceleration = parts.iter().map(|part| part[number].acceleration).sum();
        let exact = Exact { acceleration, sizes: parts.iter().map(|part| part[number].sizes).sum() };
        (force.truncate().as_dvec3(), exact)
    }))
}

/// A particle's pull on itself has no direction, so it need not be left out.
#[inline(always)]
fn add_block<S: Simd>(simd: S, block: &Block, len: usize, target: DVec3, softening: f64, sum: &mut Exact) {
    let zero = f64x8::splat(simd, 0.0);
    let (mut pull, mut sizes) = ([zero; 3], zero);
    for first in (0..len).step_by(8) {
        let (mut toward, mut bare) = ([zero; 3], zero);
        for axis in 0..3 {
            toward[axis] = widened(simd, &block.position[axis][first..first + 8]) - target[axis];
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
