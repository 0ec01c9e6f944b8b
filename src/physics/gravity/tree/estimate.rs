//! A rough first look at how hard each cell is pulled, from the masses of cells alone.
//!
//! The last step's accelerations would do too, but then a result would depend on the steps before it.

use super::super::lanes::{Bits, LANES, Vectors, all, if_apart, only, rough_inverse_root};
use super::active::Active;
use super::cells::Cells;
use super::{BATCH, List};
use crate::physics::spatial::{PARALLEL_POINTS, join_if};
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec3;

/// However well pulls cancel, this share of the sum of their sizes counts as left.
const LEAST_UNCANCELED: f32 = 0.03;
/// A leaf with more of all the mass than this is held to a smaller error, since no others would
/// average its error out of the momentum.
const WEIGHTY_SHARE: f32 = 0.004;
/// The largest factor by which the error bound is tightened, for a heavy leaf or for coincident bodies, which share
/// one error.
const MOST_CAUTION: f32 = 1000.0;
/// Both cells' squared radii, times this, soften the pull between them, so that it errs on the low side.
const BLUR: f32 = 0.4;
/// A cell counts as one mass from beyond this share of its radius.
const OPENING_REACH: f32 = 0.8;

/// Estimates, for each cell, the smallest acceleration of any of its leaves. Cells with no active body are left out.
pub(super) fn pulls(
    level: Level,
    (cells, active): (&Cells, &Active),
    softening_squared: f32,
    pulls: &mut Vec<f32>,
) {
    pulls.resize(cells.sources.len(), 0.0);
    below(level, (cells, active), softening_squared, 0, pulls);
}

fn below(
    level: Level,
    (cells, active): (&Cells, &Active),
    softening_squared: f32,
    cell: u32,
    pulls: &mut [f32],
) -> f32 {
    let source = &cells.sources[cell as usize];
    pulls[0] = if !active.is_in(source) {
        f32::MAX
    } else if cells.targets[cell as usize].tier == 0 {
        dispatch!(level, simd => on_leaves(simd, cells, softening_squared, cell, pulls))
    } else {
        let (first, second) = pulls[1..].split_at_mut(source.second as usize - 1);
        let (first, second) = join_if(
            source.count as usize > PARALLEL_POINTS,
            || below(level, (cells, active), softening_squared, cell + 1, first),
            || below(level, (cells, active), softening_squared, cell + source.second, second),
        );
        first.min(second)
    };
    pulls[0]
}

/// A leaf's own mass is left out: a sun is not pulled as hard as the bodies beside it.
#[inline(always)]
fn on_leaves<S: Simd>(simd: S, cells: &Cells, softening_squared: f32, cell: u32, pulls: &mut [f32]) -> f32 {
    let (group, whole) = (cells.group(cell), &cells.targets[cell as usize]);
    let (mut queue, mut taken, mut next) = (List::<u32>::new(), List::<u32>::new(), 0);
    queue.push(0);
    let (first_body, mut masks) = (cells.sources[cell as usize].bodies().start, [(0, 0); BATCH]);
    while next < queue.len {
        let batch = queue.batch(next);
        let judged = batch.len();
        for (&other, mask) in batch.iter().zip(&mut masks) {
            let source = &cells.sources[other as usize];
            let reach = OPENING_REACH * source.radius;
            let near = source.center.distance_squared(whole.center) < reach * reach;
            let open = (source.bodies().contains(&first_body) | near) & (other != cell);
            *mask = (other, source.second * u32::from(open));
        }
        queue.extend_pairs_if(&masks[..judged], |(other, second)| (second != 0, [other + 1, other + second]));
        taken.extend_if(&masks[..judged], |(other, second)| ((second == 0) & (other != cell), other));
        next += judged;
    }

    let (center, radius) = (Vectors::load(simd, &group.center), f32x16::from_slice(simd, &group.radius));
    let blur = radius.mul_add(radius * BLUR, softening_squared);
    let (mut sum, mut sizes) = (Vectors::all(simd, Vec3::ZERO), all(simd, 0.0));
    let others = taken.len;
    for &leaf in &group.cells[..group.len] {
        taken.push(leaf);
    }
    for (index, &other) in taken.as_slice().iter().enumerate() {
        let lanes = if index < others { Bits::MAX } else { !(1 << (index - others)) };
        let source = &cells.sources[other as usize];
        let toward = Vectors::all(simd, source.center) - center;
        let bare = toward.dot(toward);
        let squared = bare + blur + BLUR * source.radius * source.radius;
        let near = only(lanes, if_apart(squared, rough_inverse_root(squared)));
        let pull = near * source.mass * near * near;
        sum = toward.mul_add(pull, sum);
        sizes = (pull * bare).mul_add(near, sizes);
    }
    // Squares of the pulls in a tight clump could overflow.
    let net = sum * (all(simd, 1.0) / sizes.max(f32::MIN_POSITIVE));
    let uncanceled = net.dot(net).sqrt().max(LEAST_UNCANCELED);
    // Errors do not cancel as pulls do, so on a sheet or a ring there are more of them for the same pull.
    // Within the softening `sizes` comes out too small, and that must not loosen anything.
    let found: [f32; LANES] = (sizes * uncanceled * uncanceled.min(1.0).sqrt()).into();
    let mut weakest = f32::INFINITY;
    for (&leaf, pull) in group.cells[..group.len].iter().zip(found) {
        let share = cells.sources[leaf as usize].mass / cells.sources[0].mass.max(f32::MIN_POSITIVE);
        let is_heap = whole.radius == 0.0;
        let pull = pull
            / if is_heap { MOST_CAUTION } else { (1.0 + share / WEIGHTY_SHARE).powi(2).min(MOST_CAUTION) };
        pulls[(leaf - cell) as usize] = pull;
        weakest = weakest.min(pull);
    }
    weakest
}
