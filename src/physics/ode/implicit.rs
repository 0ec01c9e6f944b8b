//! The adaptive integrator for stiff equations: Radau IIA collocation of order 13, solved by Newton's method (Hairer
//! and Wanner, Solving Ordinary Differential Equations II, section IV.5).
//!
//! The method is L-stable, so its steps follow the slow motion once the fast one has died down. Its error is estimated
//! by step doubling. Like the explicit integrator, it holds a solved step as a polynomial.

use super::{LANES, Law, Phase, Stiffness, TrialState};
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;
use std::sync::LazyLock;

const STAGES: usize = 7;
/// The right-hand Radau points: the roots of P₇(2c − 1) − P₆(2c − 1).
const NODES: Row = [
    0.029_316_427_159_784_892,
    0.148_078_599_668_484_3,
    0.336_984_690_281_154_3,
    0.558_671_518_771_550_1,
    0.769_233_862_030_054_5,
    0.926_945_671_319_741_1,
    1.0,
];
/// The first so many coordinates may be stiff. The others must have no acceleration.
const STIFF: usize = 2;
const UNKNOWNS: usize = STAGES * STIFF;
/// The most that one step and its two halves may differ by, in a coordinate's scale. The halves are kept, and are
/// thousands of times more accurate than that. A faster oscillation of less than this size is damped out.
const TOLERANCE: f64 = 1e-9;
/// Newton's method has converged when it moves the end by less than this, in the same scale.
const SETTLED: f64 = 1e-13;
const MOST_ITERATIONS: usize = 10;
/// Steps under this share of the longest mean an overflow.
const SHORTEST: f64 = 1e-19;

type Row = [f64; STAGES];
type Lanes = [f64; LANES];

/// The integrals of the Lagrange polynomials of the nodes from 0 to `end`, by Radau's own quadrature.
fn integrals(end: f64) -> Row {
    /// Those from 0 to 1, which are the quadrature's weights.
    const WEIGHTS: Row = [
        0.074_494_235_556_010_32,
        0.159_102_115_733_650_74,
        0.212_351_889_502_977_8,
        0.223_554_914_507_283_24,
        0.190_474_936_822_115_58,
        0.119_613_744_612_656_2,
        1.0 / 49.0,
    ];
    let lagrange = |own: usize, at: f64| -> f64 {
        let others = (0..STAGES).filter(|&other| other != own);
        others.map(|other| (at - NODES[other]) / (NODES[own] - NODES[other])).product()
    };
    from_fn(|own| end * dot(&WEIGHTS, &NODES.map(|node| lagrange(own, end * node))))
}

/// The Butcher matrix A, and A², which takes the accelerations to the displacements.
static MATRICES: LazyLock<[[Row; STAGES]; 2]> = LazyLock::new(|| {
    let once = NODES.map(integrals);
    [once, once.map(|row| twice(&row, &once))]
});

fn twice(row: &Row, once: &[Row; STAGES]) -> Row {
    from_fn(|column| dot(row, &once.map(|other| other[column])))
}

fn dot(a: &Row, b: &Row) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Solves a linear system by Gaussian elimination with partial pivoting. Each row ends with its right-hand side.
fn solve(mut rows: [[f64; UNKNOWNS + 1]; UNKNOWNS]) -> [f64; UNKNOWNS] {
    for column in 0..UNKNOWNS {
        let pivot =
            (column..UNKNOWNS).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()));
        rows.swap(column, pivot.unwrap_or(column));
        let pivot = rows[column];
        for row in &mut rows[column + 1..] {
            let factor = row[column] / pivot[column];
            row.iter_mut().zip(pivot).for_each(|(own, other)| *own -= factor * other);
        }
    }
    let mut solution = [0.0; UNKNOWNS];
    for (index, row) in rows.iter().enumerate().rev() {
        let known: f64 = row.iter().zip(solution).map(|(factor, other)| factor * other).sum();
        solution[index] = (row[UNKNOWNS] - known) / row[index];
    }
    solution
}

/// A step of length `h` from a state, with the stiff coordinates' accelerations at the nodes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Collocation {
    x: Lanes,
    v: Lanes,
    h: f64,
    accelerations: [Row; STIFF],
}

impl Collocation {
    /// The displacement and the velocity at a share of the step, given that share's rows of A and A².
    fn at(&self, share: f64, once: &Row, twice: &Row) -> [Lanes; 2] {
        let sum =
            |lane: usize, row: &Row| self.accelerations.get(lane).map_or(0.0, |own| self.h * dot(own, row));
        [
            from_fn(|lane| self.h * (share * self.v[lane] + sum(lane, twice))),
            from_fn(|lane| self.v[lane] + sum(lane, once)),
        ]
    }

    fn at_node(&self, node: usize) -> [Lanes; 2] {
        self.at(NODES[node], &MATRICES[0][node], &MATRICES[1][node])
    }

    /// A step of `h` from the end of this one, yet to be solved.
    fn followed_by(&self, h: f64) -> Self {
        let [moved, v] = self.at_node(STAGES - 1);
        Self { x: from_fn(|lane| self.x[lane] + moved[lane]), v, h, ..Self::zeroed() }
    }

    /// Returns `None` if Newton's method does not converge.
    fn solved(mut self, law: &dyn Law, scales: [f64; STIFF]) -> Option<Self> {
        let mut last_change = f64::INFINITY;
        for _ in 0..MOST_ITERATIONS {
            let mut rows = [[0.0; UNKNOWNS + 1]; UNKNOWNS];
            rows.as_chunks_mut()
                .0
                .iter_mut()
                .enumerate()
                .for_each(|(node, rows)| *rows = self.linearized(law, node, scales));
            let mut change = 0.0;
            for (unknown, correction) in solve(rows).into_iter().enumerate() {
                self.accelerations[unknown % STIFF][unknown / STIFF] += correction;
                change += self.h * self.h * correction.abs() / scales[unknown % STIFF] / UNKNOWNS as f64;
            }
            // Corrections that have stopped shrinking, far below the tolerance, are round-off.
            if change < SETTLED || (change >= last_change && change < 0.01 * TOLERANCE) {
                return Some(self);
            }
            last_change = change;
        }
        None
    }

    /// The rows of Newton's system for one node, with the law's Jacobian there by finite differences.
    fn linearized(&self, law: &dyn Law, node: usize, scales: [f64; STIFF]) -> [[f64; UNKNOWNS + 1]; STIFF] {
        let accelerate = |[offset, v]: [Lanes; 2]| {
            let mut found = [0.0; LANES];
            law.accelerate(TrialState { base: &self.x, offset: &offset, v: &v }, &mut found);
            found
        };
        let (state, mut rows) = (self.at_node(node), [[0.0; UNKNOWNS + 1]; STIFF]);
        let found = accelerate(state);
        for (lane, scale) in scales.into_iter().enumerate() {
            let [by_position, by_velocity]: [Lanes; 2] = [0, 1].map(|part| {
                let (mut beside, nudge) =
                    (state, 1e-8 * state[part][lane].abs().max(scale / [1.0, self.h][part]));
                beside[part][lane] += nudge;
                let moved = accelerate(beside);
                from_fn(|own| (moved[own] - found[own]) / nudge)
            });
            for (own, row) in rows.iter_mut().enumerate() {
                for (other, (once, twice)) in MATRICES[0][node].into_iter().zip(MATRICES[1][node]).enumerate()
                {
                    row[other * STIFF + lane] -=
                        self.h * (by_velocity[own] * once + self.h * by_position[own] * twice);
                }
            }
            rows[lane][node * STIFF + lane] += 1.0;
            rows[lane][UNKNOWNS] = found[lane] - self.accelerations[lane][node];
        }
        rows
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Implicit {
    /// The two halves of the solved step, which have no length before the first.
    halves: [Collocation; 2],
    next_h: f64,
    longest: f64,
    scales: [f64; STIFF],
}

impl Implicit {
    /// `phase` must have one group of lanes. `longest` limits the step.
    pub(super) fn new(phase: &Phase, longest: f64, Stiffness { timescale, scales }: Stiffness) -> Self {
        let start = Collocation {
            x: from_fn(|lane| phase.x[lane]),
            v: from_fn(|lane| phase.v[lane]),
            ..Zeroable::zeroed()
        };
        // The first steps resolve the fastest motion, so that none of any size is stepped over.
        Self { halves: [start; 2], next_h: timescale.min(longest), longest, scales }
    }

    pub(super) fn span(&self) -> f64 {
        2.0 * self.halves[0].h
    }

    pub(super) fn sample(&self, time: f64, phase: &mut Phase) {
        let h = self.halves[0].h;
        let (half, time) = if time > h { (&self.halves[1], time - h) } else { (&self.halves[0], time) };
        let share = if h > 0.0 { time / h } else { 0.0 };
        let once = integrals(share);
        let [moved, v] = half.at(share, &once, &twice(&once, &MATRICES[0]));
        phase.x.iter_mut().enumerate().for_each(|(lane, x)| *x = half.x[lane] + moved[lane]);
        phase.v.copy_from_slice(&v);
    }

    /// Solves the next step. False if no step is short enough.
    pub(super) fn step(&mut self, law: &dyn Law) -> bool {
        let start = self.halves[1].followed_by(0.0);
        while self.next_h > SHORTEST * self.longest {
            let attempt = self.attempt(law, Collocation { h: self.next_h, ..start });
            let stretch = attempt.map_or(0.25, |(_, error)| 0.85 * (TOLERANCE / error).powf(0.1));
            self.next_h = (self.next_h * stretch.clamp(0.2, 2.0)).min(self.longest);
            if let Some((halves, _)) = attempt.filter(|&(_, error)| error <= TOLERANCE) {
                self.halves = halves;
                return true;
            }
        }
        self.halves = [start; 2];
        false
    }

    /// The two halves of a step, and how far they end from the whole.
    fn attempt(&self, law: &dyn Law, whole: Collocation) -> Option<([Collocation; 2], f64)> {
        let first = Collocation { h: whole.h / 2.0, ..whole }.solved(law, self.scales)?;
        let second = first.followed_by(first.h).solved(law, self.scales)?;
        let [one, other] = [whole.solved(law, self.scales)?, second].map(|step| step.followed_by(0.0));
        let gap = |lane: usize| {
            (one.x[lane] - other.x[lane]).abs() + first.h * (one.v[lane] - other.v[lane]).abs() / 8.0
        };
        let error: f64 = (0..STIFF).map(|lane| gap(lane) / self.scales[lane]).sum();
        error.is_finite().then_some(([first, second], error))
    }

    pub(super) fn numbers(&self) -> Vec<f64> {
        bytemuck::cast_slice(&[*self]).to_vec()
    }

    /// The inverse of [`Self::numbers`].
    pub(super) fn from_numbers(numbers: &[f64]) -> Option<Self> {
        bytemuck::try_from_bytes(bytemuck::cast_slice(numbers)).ok().copied()
    }
}
