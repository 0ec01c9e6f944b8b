//! The cells of the tree, in depth-first order: a cell, its first half, then its second.

use super::super::lanes::{LANES, Lanes, Vectors, all};
use super::fast_math::{exp2, log2};
use crate::physics::spatial::sort::{self, Bounds, Outline};
use crate::physics::spatial::{PARALLEL_POINTS, Point, join_if};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use std::ops::Range;

/// A cell as a source of gravity. It fills one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Source {
    /// The center of mass.
    pub(super) center: Vec3,
    pub(super) mass: f32,
    /// The mean of xx, xy, xz, yy, yz and zz about the center, by mass.
    pub(super) spread: [f32; 6],
    pub(super) radius: f32,
    /// See [`error_factors`].
    pub(super) octupole_factor: f32,
    pub(super) mass_factor: f32,
    /// The index of the second child relative to this cell, or 0 for a leaf.
    pub(super) second: u32,
    first_body: u32,
    pub(super) count: u32,
}

impl Source {
    #[inline(always)]
    pub(super) fn bodies(&self) -> Range<usize> {
        self.first_body as usize..(self.first_body + self.count) as usize
    }

    #[inline(always)]
    pub(super) fn is_leaf(&self) -> bool {
        self.second == 0
    }

    /// The spread times a vector.
    #[inline(always)]
    pub(super) fn spread_along<S: Simd>(&self, simd: S, vector: Vectors<S>) -> Vectors<S> {
        let [xx, xy, xz, yy, yz, zz] = self.spread;
        Vectors([
            vector.dot(Vectors::all(simd, Vec3::new(xx, xy, xz))),
            vector.dot(Vectors::all(simd, Vec3::new(xy, yy, yz))),
            vector.dot(Vectors::all(simd, Vec3::new(xz, yz, zz))),
        ])
    }

    #[inline(always)]
    pub(super) fn mean_square_radius(&self) -> f32 {
        self.spread[0] + self.spread[3] + self.spread[5]
    }
}

/// A cell as others pull it: a ball about the middle of its bodies, whatever their masses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    pub(super) center: Vec3,
    pub(super) radius: f32,
    /// The number of levels of groups below this cell's group, and the number of members in its group.
    pub(super) tier: u16,
    members: u16,
}

#[derive(Default)]
pub(super) struct Cells {
    pub(super) sources: Vec<Source>,
    pub(super) targets: Vec<Target>,
}

/// The cells below one cell that share a vector. Lanes beyond `len` repeat the first.
pub(super) struct SiblingLanes {
    pub(super) len: usize,
    pub(super) cells: [u32; LANES],
    pub(super) center: [[f32; LANES]; 3],
    pub(super) radius: [f32; LANES],
}

impl Cells {
    pub(super) fn build(&mut self, level: Level, outline: &Outline, particles: &mut [Point]) {
        fn resize<T: Default + Send>(cells: &mut Vec<T>, len: usize) {
            cells.truncate(len);
            if len > cells.capacity() {
                // The old cells need no copying, and the spare capacity allows for a slightly larger tree in the
                // next step.
                *cells = Vec::with_capacity(len + len / 16);
            }
            cells.par_extend((cells.len()..len).into_par_iter().with_min_len(4096).map(|_| T::default()));
        }
        resize(&mut self.sources, 2 * outline.leaves - 1);
        resize(&mut self.targets, 2 * outline.leaves - 1);
        let (sources, targets) = (&mut self.sources[..], &mut self.targets[..]);
        Branch { level, particles, first_body: 0, sources, targets }.build(Some(outline));
    }

    pub(super) fn group(&self, cell: u32) -> SiblingLanes {
        let mut group =
            SiblingLanes { len: 0, cells: [0; LANES], center: [[0.0; LANES]; 3], radius: [0.0; LANES] };
        let (tier, mut next) = (self.targets[cell as usize].tier, cell);
        while group.len < usize::from(self.targets[cell as usize].members) {
            let source = &self.sources[next as usize];
            if source.is_leaf() || self.targets[next as usize].tier < tier {
                group.cells[group.len] = next;
                group.len += 1;
                next = self.last_below(next);
            }
            next += 1;
        }
        for lane in 0..LANES {
            group.cells[lane] = group.cells[if lane < group.len { lane } else { 0 }];
            let target = &self.targets[group.cells[lane] as usize];
            for axis in 0..3 {
                group.center[axis][lane] = target.center[axis];
            }
            group.radius[lane] = target.radius;
        }
        group
    }

    fn last_below(&self, mut cell: u32) -> u32 {
        while !self.sources[cell as usize].is_leaf() {
            cell += self.sources[cell as usize].second;
        }
        cell
    }
}

/// The bodies of a subtree, and the slice that its cells are written to.
struct Branch<'a> {
    level: Level,
    particles: &'a mut [Point],
    first_body: usize,
    sources: &'a mut [Source],
    targets: &'a mut [Target],
}

impl Branch<'_> {
    fn build(self, outline: Option<&Outline>) -> Bounds {
        let Self { level, particles, first_body, sources, targets } = self;
        let ((source, sources), (target, targets)) = (sources.split_at_mut(1), targets.split_at_mut(1));
        let (source, target, count) = (&mut source[0], &mut target[0], particles.len());
        let bounds = if count <= LANES {
            dispatch!(level, simd => describe_leaf(simd, particles, source, target))
        } else {
            let ((bodies, leaves), halves) = sort::split(level, particles, outline);
            let second = 2 * leaves - 1;
            let (particles, own) = (particles.split_at_mut(bodies), sources.split_at_mut(second));
            let balls = targets.split_at_mut(second);
            let low = Branch { level, particles: particles.0, first_body, sources: own.0, targets: balls.0 };
            let first_body = first_body + bodies;
            let high = Branch { level, particles: particles.1, first_body, sources: own.1, targets: balls.1 };
            let (low, high) =
                join_if(count > PARALLEL_POINTS, || low.build(halves[0]), || high.build(halves[1]));
            let bounds = low.union(high);
            *source = Source {
                second: second as u32 + 1,
                ..merge_sources([&sources[0], &sources[second]], bounds)
            };
            *target = merge_targets([&targets[0], &targets[second]], bounds);
            bounds
        };
        (source.first_body, source.count) = (first_body as u32, count as u32);
        (source.octupole_factor, source.mass_factor) = error_factors(source);
        bounds
    }
}

/// A leaf's positions and masses. Spare lanes repeat the first body, without its mass.
#[inline(always)]
pub(super) fn in_lanes<S: Simd>(simd: S, particles: &[Point]) -> (Vectors<S>, Lanes<S>) {
    let [x, y, z, _] = particles[0].point;
    let (mut position, mut mass) = ([[x; LANES], [y; LANES], [z; LANES]], [0.0; LANES]);
    for (lane, particle) in particles.iter().take(LANES).enumerate() {
        [position[0][lane], position[1][lane], position[2][lane], mass[lane]] = particle.point;
    }
    (Vectors::load(simd, &position), Lanes::from_slice(simd, &mass))
}

#[inline(always)]
fn describe_leaf<S: Simd>(simd: S, particles: &[Point], source: &mut Source, target: &mut Target) -> Bounds {
    let (bounds, (position, masses)) = (Bounds::of(particles), in_lanes(simd, particles));
    let (middle, mass) = (Vec3::from(bounds.middle()), masses.reduce_sum());
    let offset = position - Vectors::all(simd, middle);
    *target = Target { center: middle, radius: offset.dot(offset).reduce_max().sqrt(), tier: 0, members: 1 };

    let share = masses / mass.max(f32::MIN_POSITIVE);
    let [x, y, z] = (offset * share).0;
    let center = middle + Vec3::new(x.reduce_sum(), y.reduce_sum(), z.reduce_sum());
    let offset = position - Vectors::all(simd, center);
    let ([x, y, z], [u, v, w]) = (offset.0, (offset * share).0);
    let mut spread = [0.0; 6];
    for (sum, product) in spread.iter_mut().zip([x * u, x * v, x * w, y * v, y * w, z * w]) {
        *sum = product.reduce_sum();
    }
    let radius = masses.simd_gt(0.0).select(offset.dot(offset), all(simd, 0.0)).reduce_max().sqrt();
    *source = Source { center, mass, spread, radius, ..Source::default() };
    bounds
}

fn merge_sources([first, second]: [&Source; 2], bounds: Bounds) -> Source {
    if first.mass == 0.0 || second.mass == 0.0 {
        return if first.mass == 0.0 { *second } else { *first };
    }
    let (mass, gap) = (first.mass + second.mass, second.center - first.center);
    let shares = [first.mass / mass, second.mass / mass];
    // The center is measured from the heavier child, so that a dominant mass keeps its position to the last
    // digit.
    let center =
        if shares[0] > 0.5 { first.center + gap * shares[1] } else { second.center - gap * shares[0] };
    let Vec3 { x, y, z } = gap * (shares[0] * shares[1]).sqrt();
    let between = [x * x, x * y, x * z, y * y, y * z, z * z];
    let spread =
        std::array::from_fn(|k| shares[0] * first.spread[k] + shares[1] * second.spread[k] + between[k]);
    let balls = [(first.center, first.radius), (second.center, second.radius)];
    Source { center, mass, spread, radius: radius_about(center, balls, bounds), ..Source::default() }
}

fn merge_targets([first, second]: [&Target; 2], bounds: Bounds) -> Target {
    let (center, tier) = (bounds.middle().into(), first.tier.max(second.tier));
    let members = |half: &Target| if half.tier == tier { half.members } else { 1 };
    let members = members(first) + members(second);
    let (tier, members) = if usize::from(members) <= LANES { (tier, members) } else { (tier + 1, 2) };
    let balls = [(first.center, first.radius), (second.center, second.radius)];
    Target { center, radius: radius_about(center, balls, bounds), tier, members }
}

/// A radius that holds all that lies both in one of the balls and within the bounds.
fn radius_about(center: Vec3, balls: [(Vec3, f32); 2], bounds: Bounds) -> f32 {
    let [first, second] = balls.map(|(own, radius)| own.distance(center) + radius);
    let center = Vec3A::from(center);
    first.max(second).min((bounds.high - center).max(center - bounds.low).length())
}

/// A source's factors in the error bounds of `accept`: (m σ² r)^(1/5) and m^(1/6).
fn error_factors(source: &Source) -> (f32, f32) {
    let moment = log2(source.mass) + log2(source.mean_square_radius()) + log2(source.radius);
    (if source.radius > 0.0 { exp2(moment / 5.0) } else { 0.0 }, exp2(log2(source.mass) / 6.0))
}
