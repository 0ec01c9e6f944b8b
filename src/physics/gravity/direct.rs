//! Direct summation. Each pair is computed once and pulls both ways, so momentum is conserved to rounding.
//!
//! The triangle of pairs is halved again and again into parts that share no body. Those run in
//! parallel with no locks, and every sum keeps its order.

use super::ForceResult;
use super::lanes::{self, LANES, Lanes, Pulls, Vectors, all, if_apart, only, twice_inverse_root};
use crate::physics::spatial::{Point, join_if};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;

/// Packs in a part that is summed by itself. It fits the first cache, and its short sums keep their digits.
const TILE: usize = 48;

/// Sixteen bodies, and their pulls so far, as [`Pulls::add_doubled`] takes them.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Pack {
    position: [[f32; LANES]; 3],
    mass: [f32; LANES],
    sums: [[f32; LANES]; 4],
}

#[derive(Clone, Copy)]
struct Job {
    level: Level,
    softening_squared: f32,
}

pub(super) fn solve(
    level: Level,
    particles: &[Point],
    softening_squared: f32,
    force_results: &[ForceResult],
) {
    let mut packs = vec![Pack::default(); particles.len().div_ceil(LANES)];
    for index in 0..packs.len() * LANES {
        let (pack, particle) = (&mut packs[index / LANES], particles.get(index));
        for axis in 0..3 {
            pack.position[axis][index % LANES] = particle.unwrap_or(&particles[0]).point[axis];
        }
        pack.mass[index % LANES] = particle.map_or(0.0, Point::mass);
    }
    Job { level, softening_squared }.within(&mut packs);
    for (index, force_result) in force_results.iter().enumerate() {
        let [x, y, z, depth] = packs[index / LANES].sums.each_ref().map(|sums| sums[index % LANES]);
        force_result.set([x / 8.0, y / 8.0, z / 8.0, -depth / 2.0]);
    }
}

impl Job {
    fn within(self, packs: &mut [Pack]) {
        if let [pack] = packs {
            return dispatch!(self.level, simd => within_pack(simd, pack, self.softening_squared));
        }
        let large = packs.len() > TILE;
        let (first, second) = packs.split_at_mut(packs.len() / 2);
        join_if(large, || self.within(first), || self.within(second));
        self.between(first, second);
    }

    fn between(self, these: &mut [Pack], those: &mut [Pack]) {
        if those.len() <= TILE {
            let softening = self.softening_squared;
            return if lanes::keeps_apart(softening) {
                dispatch!(self.level, simd => between_tiles::<_, false>(simd, these, those, softening))
            } else {
                dispatch!(self.level, simd => between_tiles::<_, true>(simd, these, those, softening))
            };
        }
        let ((a, b), (c, d)) = (these.split_at_mut(these.len() / 2), those.split_at_mut(those.len() / 2));
        rayon::join(|| self.between(a, c), || self.between(b, d));
        rayon::join(|| self.between(a, d), || self.between(b, c));
    }
}

impl Pack {
    #[inline(always)]
    fn body<S: Simd>(&self, simd: S, lane: usize) -> (Vectors<S>, Lanes<S>) {
        let [x, y, z] = &self.position;
        (Vectors::all(simd, Vec3::new(x[lane], y[lane], z[lane])), all(simd, self.mass[lane]))
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, pulls: &Pulls<S>) {
        let [x, y, z] = pulls.acceleration.0;
        for (sums, part) in self.sums.iter_mut().zip([x, y, z, pulls.depth]) {
            (Lanes::from_slice(part.simd, sums) + part).store_slice(sums);
        }
    }
}

#[inline(always)]
fn within_pack<S: Simd>(simd: S, pack: &mut Pack, softening_squared: f32) {
    let mut pulls = Pulls::zero(simd);
    for lane in 0..LANES {
        let (position, mass) = pack.body(simd, lane);
        let toward = position - Vectors::load(simd, &pack.position);
        let squared = toward.dot_add(toward, all(simd, softening_squared));
        pulls.add_masses(mass, toward, only(!(1 << lane), if_apart(squared, twice_inverse_root(squared))));
    }
    pack.add(&pulls);
}

#[inline(always)]
fn between_tiles<S: Simd, const MAY_TOUCH: bool>(
    simd: S,
    these: &mut [Pack],
    those: &mut [Pack],
    softening_squared: f32,
) {
    let (mut theirs, mut nears) = ([Pack::default(); TILE], [all(simd, 0.0); TILE]);
    for (theirs, other) in theirs.iter_mut().zip(&*those) {
        *theirs = Pack { sums: Default::default(), ..*other };
    }
    let theirs = &mut theirs[..those.len()];
    for own in these {
        for lane in 0..LANES {
            // The work is split into several loops, because one loop's dependency chain would be too long for
            // out-of-order execution to overlap.
            let position = own.body(simd, lane).0;
            for (other, near) in theirs.iter().zip(&mut nears) {
                let toward_us = position - Vectors::load(simd, &other.position);
                let squared = toward_us.dot_add(toward_us, all(simd, softening_squared));
                *near = twice_inverse_root(squared);
                if MAY_TOUCH {
                    *near = if_apart(squared, *near);
                }
            }
            pull_both_ways(simd, own, lane, theirs, &nears);
        }
    }
    for (other, theirs) in those.iter_mut().zip(theirs) {
        for (sum, part) in other.sums.as_flattened_mut().iter_mut().zip(theirs.sums.as_flattened()) {
            *sum += part;
        }
    }
}

/// Adds each pair's force to both bodies. It uses the CPU's native vector width, since sixteen lanes of all
/// this would not fit the registers.
#[inline(always)]
fn pull_both_ways<S: Simd>(simd: S, own: &mut Pack, lane: usize, theirs: &mut [Pack], nears: &[Lanes<S>]) {
    let (width, mass) = (S::f32s::LEN, S::f32s::splat(simd, own.mass[lane]));
    let position = [own.position[0][lane], own.position[1][lane], own.position[2][lane]];
    let mut ours = [S::f32s::splat(simd, 0.0); 4];
    for (other, near) in theirs.iter_mut().zip(nears) {
        for part in 0..LANES / width {
            let lanes = part * width..(part + 1) * width;
            let near = S::f32s::from_slice(simd, &near.as_slice()[lanes.clone()]);
            let (cube, their_mass) =
                (near * near * near, S::f32s::from_slice(simd, &other.mass[lanes.clone()]));
            let (on_them, on_us) = (mass * cube, their_mass * cube);
            for axis in 0..3 {
                let toward = S::f32s::from_slice(simd, &other.position[axis][lanes.clone()]) - position[axis];
                let sums = &mut other.sums[axis][lanes.clone()];
                (-toward).mul_add(on_them, S::f32s::from_slice(simd, sums)).store_slice(sums);
                ours[axis] = toward.mul_add(on_us, ours[axis]);
            }
            let sums = &mut other.sums[3][lanes];
            mass.mul_add(near, S::f32s::from_slice(simd, sums)).store_slice(sums);
            ours[3] = their_mass.mul_add(near, ours[3]);
        }
    }
    for (sums, part) in own.sums.iter_mut().zip(ours) {
        sums[lane] += part.reduce_sum();
    }
}
