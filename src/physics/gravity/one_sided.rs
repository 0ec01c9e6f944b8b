//! Direct summation of the forces on a few of the bodies.

use super::ForceResult;
use super::lanes::{Bits, LANES, Pulls, Vectors, all, if_apart, only, twice_inverse_root};
use crate::physics::spatial::Point;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec4;
use rayon::prelude::*;

/// The sources are summed in parts of this many, whatever the number of threads. Short sums keep their digits.
const PART: usize = 4096;

/// `targets` are indices of the `particles`, in rising order.
pub(super) fn solve(
    level: Level,
    particles: &[Point],
    targets: &[usize],
    softening_squared: f32,
    results: &[ForceResult],
) {
    let least_packs = (16 * PART).div_ceil(particles.len().max(1));
    targets.par_chunks(LANES).with_min_len(least_packs).for_each(|targets| {
        let of_part = |first: usize| dispatch!(level, simd => sum_part(simd, particles, first, targets, softening_squared));
        let firsts = (0..particles.len()).into_par_iter().step_by(PART).with_min_len(4);
        let parts: Vec<[Vec4; LANES]> = firsts.map(of_part).collect();
        for (lane, &target) in targets.iter().enumerate() {
            results[target].set(parts.iter().map(|part| part[lane]).sum::<Vec4>().to_array());
        }
    });
}

/// The forces on up to sixteen targets by the part of the sources that starts at `first`.
#[inline(always)]
fn sum_part<S: Simd>(
    simd: S,
    particles: &[Point],
    first: usize,
    targets: &[usize],
    softening_squared: f32,
) -> [Vec4; LANES] {
    let mut places = [[0.0; LANES]; 3];
    for (lane, &target) in targets.iter().enumerate() {
        [places[0][lane], places[1][lane], places[2][lane], _] = particles[target].point;
    }
    let (places, mut doubled) = (Vectors::load(simd, &places), Pulls::zero(simd));
    let mut next_lane = targets.partition_point(|&target| target < first);
    for (index, source) in (first..).zip(&particles[first..particles.len().min(first + PART)]) {
        let toward = Vectors::all(simd, source.position()) - places;
        let squared = toward.dot_add(toward, all(simd, softening_squared));
        let mut nearness = if_apart(squared, twice_inverse_root(squared));
        // A body does not add to its own potential.
        if targets.get(next_lane) == Some(&index) {
            (nearness, next_lane) = (only(!((1 as Bits) << next_lane), nearness), next_lane + 1);
        }
        doubled.add_masses(all(simd, source.mass()), toward, nearness);
    }
    let ([x, y, z], mut forces) = (doubled.acceleration.0, [Vec4::ZERO; LANES]);
    for (lane, force) in forces.iter_mut().enumerate() {
        *force = Vec4::new(x[lane] / 8.0, y[lane] / 8.0, z[lane] / 8.0, -doubled.depth[lane] / 2.0);
    }
    forces
}
