//! How far each body is from its neighbors.

use crate::base::bodies::Ranked;
use glam::Vec3;
use rayon::prelude::*;

/// Neighbors are looked for this many radii from the center, and those beyond lie on the faces of that box.
const REACH: f32 = 8.0;
const BITS: u32 = 20;
/// The steps along the curve that lead to a body's neighbors.
const STEPS: [usize; 4] = [3, 5, 7, 9];
/// A gap is averaged with so many to either side, so that it does not flicker as the order changes.
const SMOOTHING: usize = 3;
/// Up to this many points are shown as balls.
const MOST_BALLS: usize = 2000;
/// A type with fewer bodies than this is no sample of something smooth, and its gaps count for less.
const CROWD: f32 = 600.0;

/// Each of the lowest 20 bits, with two zeros after it.
fn spread(bits: u32) -> u64 {
    let steps = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    steps.into_iter().fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
}

/// About the distance to the fifth nearest body with the same number in `kin`, if that has any.
///
/// Along Morton's curve, near places in the order are near in space, except across a jump. A jump lies
/// on one side of a body only, so the nearer side is taken.
pub(super) fn among_kin(positions: &[Vec3], kin: &[u8]) -> Vec<f32> {
    let key = |(index, position): (usize, &Vec3)| {
        let cell = ((*position / REACH + 1.0) * (1 << (BITS - 1)) as f32)
            .as_uvec3()
            .min(glam::UVec3::splat((1 << BITS) - 1));
        let kin = u64::from(kin.get(index).copied().unwrap_or(0)) << (3 * BITS);
        (kin | spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2, index as u32)
    };
    let mut order: Vec<(u64, u32)> = positions.par_iter().with_min_len(4096).enumerate().map(key).collect();
    order.par_sort_unstable();
    let mut gaps = vec![0.0; positions.len()];
    for kin in order.chunk_by(|a, b| a.0 >> (3 * BITS) == b.0 >> (3 * BITS)) {
        let sorted: Vec<Vec3> =
            kin.par_iter().with_min_len(4096).map(|&(_, index)| positions[index as usize]).collect();
        let gap = |at: usize| {
            let to = |other: usize| sorted.get(other).map_or(1.0, |other| other.distance_squared(sorted[at]));
            STEPS.map(|step| to(at.wrapping_sub(step)).min(to(at + step)).sqrt()).iter().sum::<f32>()
                / STEPS.len() as f32
        };
        let raw: Vec<f32> = (0..sorted.len()).into_par_iter().with_min_len(4096).map(gap).collect();
        let crowding = (kin.len() as f32 / CROWD).min(1.0);
        for (at, &(_, index)) in kin.iter().enumerate() {
            let near = &raw[at.saturating_sub(SMOOTHING)..raw.len().min(at + SMOOTHING + 1)];
            gaps[index as usize] = crowding * near.iter().sum::<f32>() / near.len() as f32;
        }
    }
    gaps
}

/// The median distance to the nearest other point, if they are few.
pub(super) fn usual_nearest(positions: &[Vec3]) -> Option<f32> {
    let nearest = |own: &Vec3| {
        positions.iter().map(|other| other.distance(*own)).filter(|&gap| gap > 0.0).fold(1.0, f32::min)
    };
    (positions.len() <= MOST_BALLS)
        .then(|| Ranked::new(positions.iter().map(|own| nearest(own).into())).at(0.5) as f32)
}
