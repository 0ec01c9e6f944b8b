//! The adaptive integrator: Gauss–Radau collocation of order 15, after Everhart (1985) and Rein and
//! Spiegel (arXiv:1409.4779).
//!
//! It holds one solved step as a polynomial, which gives the state anywhere in that step. So it never
//! shortens a step to land on a time, and its steps do not depend on who is looking.

use super::tables::{self, AT_LAST, DIFFERENCES, NODES, ONCE, ONWARD, PER_GAP, Row, TERMS, TWICE};
use super::{LANES, Law, Phase, TrialState};
use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, f64x4, prelude::*};

/// The polynomial's last term, as a share of the whole. A step's error is then below round-off.
const TOLERANCE: f64 = 1e-7;
/// A coordinate's error is measured against at least this share of the largest acceleration, since smaller ones
/// may be pure round-off.
const FLOOR: f64 = 1e-3;
/// The error scale is also at least the acceleration that, within the longest step, moves the largest coordinate by its
/// last digit, or the fastest by this share of its path.
const NEGLIGIBLE_PATH_SHARE: f64 = 1e-4;
/// A smaller error scale would underflow.
const LEAST_SCALE: f64 = 1e-280;
/// The iteration has converged when this share of the acceleration is left to correct.
const SETTLED: f64 = 2e-16;
/// Corrections under this that have stopped shrinking are round-off.
const NOISE: f64 = 1e-11;
const MOST_SWEEPS: usize = 12;
/// A step is taken again if the next should be shorter than the first share of it, and the next is at
/// most the second.
const STRETCH: (f64, f64) = (0.7, 2.0);
/// Steps under this share of the longest mean a singularity. Two bodies are then about 1e-12 of their orbit
/// apart, and passing would cost the energy all but a few digits.
const SHORTEST: f64 = 1e-19;

type Lanes = [f64; LANES];

/// Four coordinates at the start of the step, what rounding has taken from them, and their polynomial.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CoordinateLanes {
    x: Lanes,
    x_lost: Lanes,
    v: Lanes,
    v_lost: Lanes,
    g: [Lanes; TERMS],
}

#[derive(Clone)]
pub(super) struct Radau {
    groups: Vec<CoordinateLanes>,
    /// The solved step, which is 0 before the first, and the next one to try.
    h: f64,
    next_h: f64,
    longest: f64,
    level: Level,
    scratch: Scratch,
}

/// A [`TrialState`] and its accelerations, and the previous accelerations at the last node.
#[derive(Clone)]
struct Scratch {
    base: Vec<Lanes>,
    offset: Vec<Lanes>,
    v: Vec<Lanes>,
    found: Vec<Lanes>,
    before: Vec<Lanes>,
}

impl Scratch {
    #[inline(always)]
    fn ask(&mut self, law: &dyn Law) {
        let (base, offset, v) = (self.base.as_flattened(), self.offset.as_flattened(), self.v.as_flattened());
        law.accelerate(TrialState { base, offset, v }, self.found.as_flattened_mut());
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: Lanes) -> f64x4<S> {
    lanes.simd_into(simd)
}

/// Small terms first.
#[inline(always)]
fn dot<S: Simd>(simd: S, g: &[Lanes], weights: &[f64]) -> f64x4<S> {
    let mut sum = f64x4::splat(simd, 0.0);
    for j in (0..g.len()).rev() {
        sum = load(simd, g[j]).mul_add(weights[j], sum);
    }
    sum
}

/// The rounded sum and what it lacks (Knuth's two-sum).
#[inline(always)]
fn two_sum<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> (Lanes, Lanes) {
    let sum = a + b;
    let part = sum - a;
    (sum.into(), ((a - (sum - part)) + (b - part)).into())
}

impl CoordinateLanes {
    /// Returns the displacement from the step's start at the fraction `s` of the step.
    #[inline(always)]
    fn moved<S: Simd>(&self, simd: S, h: f64, s: f64, twice: &Row) -> f64x4<S> {
        let small = dot(simd, &self.g, twice).mul_add(h, load(simd, self.v_lost) * s);
        load(simd, self.v).mul_add(h * s, small.mul_add(h, load(simd, self.x_lost)))
    }

    #[inline(always)]
    fn sped<S: Simd>(&self, simd: S, h: f64, once: &Row) -> f64x4<S> {
        dot(simd, &self.g, once).mul_add(h, load(simd, self.v_lost))
    }

    #[inline(always)]
    fn size<S: Simd>(&self, simd: S) -> f64x4<S> {
        load(simd, self.g[0]).abs() + load(simd, self.g[1]).abs() + load(simd, self.g[2]).abs()
    }
}

impl Radau {
    /// Starts from `phase`. `longest` limits the step, and should be the time in which the fastest motion turns a
    /// radian.
    pub(super) fn new(phase: &Phase, longest: f64) -> Self {
        let group = |(&x, &v): (&Lanes, &Lanes)| CoordinateLanes { x, v, ..CoordinateLanes::zeroed() };
        let groups: Vec<CoordinateLanes> =
            phase.x.as_chunks().0.iter().zip(phase.v.as_chunks().0).map(group).collect();
        let [base, offset, v, found, before] = [(); 5].map(|()| vec![[0.0; LANES]; groups.len()]);
        let scratch = Scratch { base, offset, v, found, before };
        Self { groups, h: 0.0, next_h: longest / 16.0, longest, level: Level::new(), scratch }
    }

    /// The length of the solved step.
    pub(super) fn span(&self) -> f64 {
        self.h
    }

    /// The state so long after the start of the solved step.
    pub(super) fn sample(&self, time: f64, phase: &mut Phase) {
        let (h, s) = (self.h, if self.h > 0.0 { time / self.h } else { 0.0 });
        let [once, twice] = tables::integrals(s);
        let (xs, vs) = (phase.x.as_chunks_mut().0, phase.v.as_chunks_mut().0);
        dispatch!(self.level, simd => for (index, group) in self.groups.iter().enumerate() {
            xs[index] = (load(simd, group.x) + group.moved(simd, h, s, &twice)).into();
            vs[index] = (load(simd, group.v) + group.sped(simd, h, &once)).into();
        });
    }

    /// Solves the next step. False if no step is short enough.
    pub(super) fn step(&mut self, law: &dyn Law) -> bool {
        dispatch!(self.level, simd => self.step_with(simd, law))
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S, law: &dyn Law) -> bool {
        if self.h > 0.0 {
            self.move_on(simd);
        }
        let scratch = &mut self.scratch;
        for (index, group) in self.groups.iter().enumerate() {
            (scratch.base[index], scratch.offset[index], scratch.v[index]) = (group.x, group.x_lost, group.v);
        }
        scratch.ask(law);
        self.groups.iter_mut().zip(&scratch.found).for_each(|(group, &found)| group.g[0] = found);

        while self.next_h > SHORTEST * self.longest {
            self.h = self.next_h;
            let stretch = self.solve(simd, law).map_or(0.0, |error| (TOLERANCE / error).powf(1.0 / 7.0));
            self.next_h = (self.h * stretch.clamp(0.1, STRETCH.1)).min(self.longest);
            if stretch >= STRETCH.0 {
                return true;
            }
            self.groups.iter_mut().for_each(|group| group.g[1..].fill([0.0; LANES]));
        }
        self.h = 0.0;
        false
    }

    /// Goes to the end of the solved step, and extends its polynomial as a guess at the next.
    #[inline(always)]
    fn move_on<S: Simd>(&mut self, simd: S) {
        const WHOLE: [Row; 2] = tables::integrals(1.0);
        let (h, ratio) = (self.h, self.next_h / self.h);
        for group in &mut self.groups {
            let (moved, sped) = (group.moved(simd, h, 1.0, &WHOLE[1]), group.sped(simd, h, &WHOLE[0]));
            (group.x, group.x_lost) = two_sum(load(simd, group.x), moved);
            (group.v, group.v_lost) = two_sum(load(simd, group.v), sped);
            let (mut taylor, mut scale) = ([[0.0; LANES]; TERMS], 1.0);
            for k in 1..TERMS {
                scale *= ratio;
                taylor[k] = (dot(simd, &group.g[k..], &ONWARD[k][k..]) * scale).into();
            }
            for j in 1..TERMS {
                group.g[j] = dot(simd, &taylor[j..], &DIFFERENCES[j][j..]).into();
            }
        }
    }

    /// Corrects the polynomial node by node until it fits the law. Gives the share of its last term.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, law: &dyn Law) -> Option<f64> {
        let (feels_velocity, mut last_change) = (law.feels_velocity(), 0.0);
        for (before, group) in self.scratch.before.iter_mut().zip(&self.groups) {
            *before = dot(simd, &group.g, &AT_LAST).into();
        }
        for sweep in 0..MOST_SWEEPS {
            for node in 1..TERMS {
                self.correct(simd, law, node, feels_velocity);
            }
            let [change, error] = self.judge(simd)?;
            // Each sweep shrinks the change by at least as much as the last did.
            let left = if sweep == 0 { change } else { change * (change / last_change).min(1.0) };
            if left < SETTLED || (sweep > 1 && change >= last_change && change < NOISE) {
                return Some(error);
            }
            last_change = change;
            std::mem::swap(&mut self.scratch.before, &mut self.scratch.found);
        }
        None
    }

    #[inline(always)]
    fn correct<S: Simd>(&mut self, simd: S, law: &dyn Law, node: usize, feels_velocity: bool) {
        let scratch = &mut self.scratch;
        for (offset, group) in scratch.offset.iter_mut().zip(&self.groups) {
            *offset = group.moved(simd, self.h, NODES[node], &TWICE[node]).into();
        }
        if feels_velocity {
            for (v, group) in scratch.v.iter_mut().zip(&self.groups) {
                *v = (load(simd, group.v) + group.sped(simd, self.h, &ONCE[node])).into();
            }
        }
        scratch.ask(law);
        for (group, &found) in self.groups.iter_mut().zip(&scratch.found) {
            let mut difference = load(simd, found);
            for (&g, &per_gap) in group.g[..node].iter().zip(&PER_GAP[node]) {
                difference = (difference - load(simd, g)) * per_gap;
            }
            group.g[node] = difference.into();
        }
    }

    /// The largest change at the last node and the largest last term, each as a share of its own
    /// coordinate's acceleration. There are none if anything is not finite.
    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S) -> Option<[f64; 2]> {
        let [mut largest, mut farthest, mut sum, mut change, mut error] = [f64x4::splat(simd, 0.0); 5];
        for group in &self.groups {
            largest = largest.max(group.size(simd));
            let way = load(simd, group.v).abs() * (NEGLIGIBLE_PATH_SHARE * self.h);
            farthest = farthest.max(load(simd, group.x).abs().mul_add(f64::EPSILON, way));
            sum += load(simd, group.g[TERMS - 1]);
        }
        let unfelt = farthest.reduce_max() / (self.longest * self.longest);
        let floor = (FLOOR * largest.reduce_max()).max(unfelt).max(LEAST_SCALE);
        for (index, group) in self.groups.iter().enumerate() {
            let per_size = f64x4::splat(simd, 1.0) / group.size(simd).max(floor);
            let moved = load(simd, self.scratch.found[index]) - load(simd, self.scratch.before[index]);
            change = change.max(moved.abs() * per_size);
            error = error.max(load(simd, group.g[TERMS - 1]).abs() * per_size);
        }
        if sum.reduce_sum().is_finite() { Some([change.reduce_max(), error.reduce_max()]) } else { None }
    }

    pub(super) fn numbers(&self) -> Vec<f64> {
        [&[self.h, self.next_h, self.longest], bytemuck::cast_slice(&self.groups)].concat()
    }

    /// The inverse of [`Self::numbers`], for as many coordinates as `phase` has.
    pub(super) fn from_numbers(numbers: &[f64], phase: &Phase) -> Option<Self> {
        let (&[h, next_h, longest], rest) = numbers.split_first_chunk()?;
        let groups: &[CoordinateLanes] = bytemuck::try_cast_slice(rest).ok()?;
        (groups.len() * LANES == phase.x.len()).then(|| Self {
            groups: groups.to_vec(),
            h,
            next_h,
            ..Self::new(phase, longest)
        })
    }
}
