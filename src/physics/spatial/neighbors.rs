//! Approximate neighbor searches: a point's neighbors are taken from the points that are close in the tree's order.
//!
//! Each point has a group, and its neighbors are only those of that group. With no groups, all are in one.

use super::{PARALLEL_POINTS, Point, sort};
use crate::physics::particles::LANES;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

/// The rank of the neighbor whose distance is measured.
const RANK: usize = 8;
/// Each distance is averaged with this many on each side in the tree's order, which makes it flicker less.
const SMOOTHING: usize = 3;

/// The points of one group in the tree's order, and the number in each leaf.
fn sorted_groups(positions: &[Vec3], groups: &[u8]) -> impl Iterator<Item = (Vec<Point>, Vec<usize>)> {
    let mut by_group: Vec<Vec<Point>> =
        vec![Vec::new(); 1 + usize::from(groups.iter().copied().max().unwrap_or(0))];
    for (id, position) in (0..).zip(positions) {
        let group = groups.get(id as usize).copied().unwrap_or(0);
        by_group[usize::from(group)].push(Point { point: position.extend(0.0).into(), id });
    }
    by_group.into_iter().filter(|points| !points.is_empty()).map(|mut points| {
        let leaves = sort::into_leaves(&mut points);
        (points, leaves)
    })
}

/// For each point, about the distance to its eighth nearest neighbor, and at most 1. The positions must be
/// scaled to a size of about 1.
pub(crate) fn neighbor_distances(positions: &[Vec3], groups: &[u8]) -> Vec<f32> {
    let (mut distances, level) = (vec![0.0; positions.len()], Level::new());
    for (points, _) in sorted_groups(positions, groups) {
        let batches = (0..points.len().div_ceil(LANES)).into_par_iter().with_min_len(PARALLEL_POINTS / LANES);
        let raw: Vec<[f32; LANES]> = batches
            .map(|vector| dispatch!(level, simd => nth_nearest(simd, &points, vector * LANES)))
            .collect();
        let raw = &raw.as_flattened()[..points.len()];
        for (at, point) in points.iter().enumerate() {
            let near = &raw[at.saturating_sub(SMOOTHING)..raw.len().min(at + SMOOTHING + 1)];
            distances[point.id as usize] = near.iter().sum::<f32>() / near.len() as f32;
        }
    }
    distances
}

/// Returns the distances for the batch of 16 points from `first` on, searching that batch and the 16 points before
/// and after it.
#[inline(always)]
fn nth_nearest<S: Simd>(simd: S, points: &[Point], first: usize) -> [f32; LANES] {
    let mut own = [[0.0; LANES]; 3];
    for (lane, point) in points[first..].iter().take(LANES).enumerate() {
        [own[0][lane], own[1][lane], own[2][lane], _] = point.point;
    }
    // The smallest squares so far, in order. The first is that of the point's distance from itself.
    let mut nearest = [f32x16::splat(simd, 1.0); RANK + 1];
    for other in &points[first.saturating_sub(LANES)..points.len().min(first + 2 * LANES)] {
        let mut square = f32x16::splat(simd, 0.0);
        for (own, coordinate) in own.iter().zip(other.point) {
            let offset = f32x16::from_slice(simd, own) - coordinate;
            square = offset.mul_add(offset, square);
        }
        for kept in &mut nearest {
            (*kept, square) = (kept.min(square), kept.max(square));
        }
    }
    let mut distances = [0.0; LANES];
    nearest[RANK].sqrt().store_slice(&mut distances);
    distances
}

/// A partition of points into the tree's leaves. A leaf that is less than half full joins the one before it.
pub(crate) struct Neighborhoods {
    /// The indices of the points, with neighbors side by side.
    order: Vec<u32>,
    /// For each point, where its neighborhood lies in that order.
    spans: Vec<Range<u32>>,
}

impl Neighborhoods {
    pub(crate) fn new(positions: &[Vec3], groups: &[u8]) -> Self {
        let (mut order, mut spans) = (Vec::with_capacity(positions.len()), vec![0..0; positions.len()]);
        for (points, leaves) in sorted_groups(positions, groups) {
            let mut start = order.len();
            order.extend(points.iter().map(|point| point.id));
            for joined in leaves.chunk_by(|_, &next| 2 * next < LANES) {
                let end = start + joined.iter().sum::<usize>();
                order[start..end].iter().for_each(|&id| spans[id as usize] = start as u32..end as u32);
                start = end;
            }
        }
        Self { order, spans }
    }

    /// The indices of the points in this one's neighborhood, itself included.
    pub(crate) fn of(&self, index: usize) -> &[u32] {
        &self.order[self.spans[index].start as usize..self.spans[index].end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::bodies::Ranked;
    use crate::base::random::Random;

    /// Two groups that fill the same cube, one with eight times the points of the other.
    fn cube() -> (Vec<Vec3>, Vec<u8>) {
        let mut random = Random::new(3, 0, 0);
        let mut unit = || random.unit() as f32;
        (0..9000).map(|index| (Vec3::new(unit(), unit(), unit()), u8::from(index % 9 == 0))).unzip()
    }

    #[test]
    fn distances_are_near_those_of_an_exact_search_within_each_group() {
        let (positions, groups) = cube();
        let found = neighbor_distances(&positions, &groups);
        let ratio = |index: usize| {
            let others = (0..9000).filter(|&other| groups[other] == groups[index]);
            let mut all: Vec<f32> = others.map(|other| positions[other].distance(positions[index])).collect();
            f64::from(found[index] / *all.select_nth_unstable_by(RANK, f32::total_cmp).1)
        };
        for first in [0, 1] {
            let ratios = Ranked::new((first..9000).step_by(18).map(ratio));
            // A search among fewer points can only find farther ones.
            assert!(ratios.at(0.05) > 0.85 && (1.0..1.35).contains(&ratios.at(0.5)) && ratios.at(0.95) < 2.0);
        }
    }

    #[test]
    fn a_neighborhood_is_small_holds_its_point_and_keeps_to_one_group() {
        let (positions, groups) = cube();
        let all = Neighborhoods::new(&positions, &groups);
        for index in 0..9000 {
            let own = all.of(index);
            assert!(own.contains(&(index as u32)) && (8..24).contains(&own.len()));
            let is_near = |other: usize| {
                groups[other] == groups[index] && positions[other].distance(positions[index]) < 0.7
            };
            assert!(own.iter().all(|&other| is_near(other as usize)));
        }
    }
}
