//! Putting points in the tree's order.
//!
//! Space is halved until a part holds few enough points to be a *bucket*. That follows gaps and
//! clumps, with no grid whose resolution could run out. A bucket is then halved by count, into leaves
//! that fill their vectors.

use super::{PARALLEL_POINTS, Point, join_if};
use crate::physics::particles::LANES;
use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

/// The most points in a bucket: one group of full leaves.
const BUCKET: usize = LANES * LANES;
/// Below this depth parts are halved by count, so no arrangement of points can go much deeper.
/// It is 24 decades of size.
const DEEPEST_BY_SPACE: usize = 240;
/// One pass over many points is shared out in pieces: at most this many, and of at least this size.
const PIECES: (usize, usize) = (16, 16_384);

/// The top of the tree.
pub(in crate::physics) struct Outline {
    pub(in crate::physics) len: usize,
    pub(in crate::physics) leaves: usize,
    /// A bucket has none.
    pub(in crate::physics) halves: Option<Box<[Outline; 2]>>,
}

#[derive(Clone, Copy)]
pub(in crate::physics) struct Bounds {
    pub(in crate::physics) low: Vec3A,
    pub(in crate::physics) high: Vec3A,
}

impl Bounds {
    #[inline(always)]
    pub(in crate::physics) fn of(points: &[Point]) -> Self {
        let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for point in points {
            (low, high) = (low.min(point.point.into()), high.max(point.point.into()));
        }
        Self { low: Vec3A::from_vec4(low), high: Vec3A::from_vec4(high) }
    }

    fn of_many(points: &[Point], piece: usize) -> Self {
        if points.len() <= piece {
            return Self::of(points);
        }
        let (first, second) = points.split_at(points.len() / 2);
        let (first, second) = rayon::join(|| Self::of_many(first, piece), || Self::of_many(second, piece));
        first.union(second)
    }

    #[inline(always)]
    pub(in crate::physics) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    #[inline(always)]
    pub(in crate::physics) fn middle(self) -> Vec3A {
        (self.low + self.high) / 2.0
    }

    #[inline(always)]
    fn longest_axis(self) -> usize {
        let size = self.high - self.low;
        if size.z > size.x.max(size.y) { 2 } else { usize::from(size.y > size.x) }
    }
}

pub(in crate::physics) fn into_buckets(points: &mut [Point]) -> Outline {
    let piece = points.len().div_ceil(PIECES.0).max(PIECES.1);
    divide(points, Bounds::of_many(points, piece), 0, piece)
}

/// Sorts the points all the way, and returns the number in each leaf.
pub(in crate::physics) fn into_leaves(points: &mut [Point]) -> Vec<usize> {
    let outline = into_buckets(points);
    let mut leaves = vec![0; outline.leaves];
    sort_leaves(Level::new(), points, Some(&outline), &mut leaves);
    leaves
}

fn sort_leaves(level: Level, points: &mut [Point], outline: Option<&Outline>, leaves: &mut [usize]) {
    if let [leaf] = leaves {
        *leaf = points.len();
        return;
    }
    let is_large = points.len() > PARALLEL_POINTS;
    let ((count, low_leaves), [low, high]) = split(level, points, outline);
    let (points, leaves) = (points.split_at_mut(count), leaves.split_at_mut(low_leaves));
    join_if(
        is_large,
        || sort_leaves(level, points.0, low, leaves.0),
        || sort_leaves(level, points.1, high, leaves.1),
    );
}

/// Splits a cell of more than one leaf in two: as its outline says, or within a bucket by count. Returns the number of
/// points and of leaves in the first half, and the outlines of both.
#[inline]
pub(in crate::physics) fn split<'a>(
    level: Level,
    points: &mut [Point],
    outline: Option<&'a Outline>,
) -> ((usize, usize), [Option<&'a Outline>; 2]) {
    if let Some([low, high]) = outline.and_then(|outline| outline.halves.as_deref()) {
        return ((low.len, low.leaves), [Some(low), Some(high)]);
    }
    let leaves = points.len().div_ceil(LANES) / 2;
    dispatch!(level, simd => halve_bucket(simd, points, leaves * LANES));
    ((leaves * LANES, leaves), [None; 2])
}

fn divide(points: &mut [Point], mut bounds: Bounds, depth: usize, piece: usize) -> Outline {
    let len = points.len();
    if len <= BUCKET {
        return Outline { len, leaves: len.div_ceil(LANES), halves: None };
    }
    let halve = |points: &mut [Point], bounds: Bounds| {
        let axis = bounds.longest_axis();
        let below = partition(points, axis, bounds.middle()[axis], piece);
        let mut halves = [bounds; 2];
        (halves[0].high[axis], halves[1].low[axis]) = (bounds.middle()[axis], bounds.middle()[axis]);
        (0 < below && below < len && depth < DEEPEST_BY_SPACE).then_some((below, halves))
    };
    // The bounds are only halved on the way down, and fitted again when one half is empty.
    let by_space = halve(points, bounds).or_else(|| {
        bounds = Bounds::of_many(points, piece);
        halve(points, bounds)
    });
    let (below, halves) = by_space.unwrap_or_else(|| {
        let axis = bounds.longest_axis();
        points.select_nth_unstable_by(len / 2, |a, b| a.point[axis].total_cmp(&b.point[axis]));
        (len / 2, [bounds; 2])
    });
    let (first, second) = points.split_at_mut(below);
    let (first, second) = join_if(
        len > PARALLEL_POINTS,
        || divide(first, halves[0], depth + 1, piece),
        || divide(second, halves[1], depth + 1, piece),
    );
    Outline { len, leaves: first.leaves + second.leaves, halves: Some(Box::new([first, second])) }
}

/// Moves the points below a plane to the front, and counts them.
fn partition(points: &mut [Point], axis: usize, plane: f32, piece: usize) -> usize {
    if points.len() <= piece {
        let is_below = |point: &Point| point.point[axis % 4] < plane;
        let marks: Vec<u64> = points.chunks(64).map(|part| marks_of(part, is_below)).collect();
        return bring_forward(points, &marks);
    }
    let (first, second) = points.split_at_mut(points.len() / 2);
    let (a, b) =
        rayon::join(|| partition(first, axis, plane, piece), || partition(second, axis, plane, piece));
    let misplaced = b.min(first.len() - a);
    exchange(&mut first[a..a + misplaced], &mut second[b - misplaced..b]);
    a + b
}

fn exchange(these: &mut [Point], those: &mut [Point]) {
    let pieces = these.par_chunks_mut(PIECES.1).zip(those.par_chunks_mut(PIECES.1));
    pieces.for_each(|(these, those)| these.swap_with_slice(those));
}

#[inline(always)]
fn marks_of<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> u64 {
    // Read forward, as the processor fetches ahead.
    let reversed = items.iter().fold(0, |marks, item| 2 * marks + u64::from(wanted(item)));
    reversed.reverse_bits() >> (64 - items.len())
}

/// Moves the points whose bits are set to the front, and counts them. It touches only those that are
/// on the wrong side, and no branch depends on a single one.
#[inline(always)]
fn bring_forward(points: &mut [Point], marks: &[u64]) -> usize {
    let count: usize = marks.iter().map(|word| word.count_ones() as usize).sum();
    if count == points.len() {
        return count;
    }
    let (mut front, mut back) = (0, count / 64);
    let (mut unwanted, mut wanted) = (!marks[0], marks[back] >> (count % 64) << (count % 64));
    loop {
        while unwanted != 0 && wanted != 0 {
            let place = |word: usize, bits: u64| 64 * word + bits.trailing_zeros() as usize;
            points.swap(place(front, unwanted), place(back, wanted));
            (unwanted, wanted) = (unwanted & (unwanted - 1), wanted & (wanted - 1));
        }
        if wanted != 0 {
            front += 1;
            unwanted = !marks[front];
        } else if back + 1 < marks.len() {
            back += 1;
            wanted = marks[back];
        } else {
            return count;
        }
    }
}

/// Moves the `count` points that are lowest along the longest axis to the front.
#[inline(always)]
fn halve_bucket<S: Simd>(simd: S, points: &mut [Point], count: usize) {
    // Keys are whole numbers: 65,536 steps along the axis, then the index. No two are equal, so
    // bisection finds a limit with exactly `count` below it.
    const STEPS: f32 = 65_535.0;
    let (bounds, len) = (Bounds::of(points), points.len());
    let axis = bounds.longest_axis();
    let (low, steps_per_length) = (bounds.low[axis], (STEPS / (bounds.high - bounds.low)[axis]).min(1e30));
    let mut keys = [[f32::INFINITY; LANES]; BUCKET / LANES];
    let keys = &mut keys[..len.div_ceil(LANES)];
    for (key, point) in keys.as_flattened_mut().iter_mut().zip(&*points) {
        *key = point.point[axis % 4];
    }
    let mut index =
        f32x16::from_slice(simd, &[0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.]);
    for keys in &mut *keys {
        let step = ((f32x16::from_slice(simd, keys) - low) * steps_per_length).floor();
        step.mul_add(BUCKET as f32, index).store_slice(keys);
        index += LANES as f32;
    }
    let (mut limit, mut stride) = ((STEPS + 1.0) * BUCKET as f32 / 2.0, (STEPS + 1.0) * BUCKET as f32 / 4.0);
    loop {
        let (mut marks, mut below) = ([0; BUCKET / 64], 0);
        for (at, keys) in keys.iter().enumerate() {
            let bits = f32x16::from_slice(simd, keys).simd_lt(limit).to_bitmask();
            marks[at / 4] |= bits << (at % 4 * LANES);
            below += bits.count_ones() as usize;
        }
        if below == count || stride < 1.0 {
            bring_forward(points, &marks[..len.div_ceil(64)]);
            return;
        }
        limit += stride.copysign(count as f32 - below as f32);
        stride /= 2.0;
    }
}
