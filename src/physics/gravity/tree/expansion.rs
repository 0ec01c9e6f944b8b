//! The field about a target's center, as a Taylor series of the fourth order.
//!
//! It expands the softened kernel g = 1/√(R² + ε²) itself. That is not harmonic, so no term can be
//! dropped as a trace. With n = g R pointing at the source, its derivatives are
//!
//! ```text
//! g² n      g³ (3 nn − δ)      g⁴ (15 nnn − 3 δn)      g⁵ (105 nnnn − 15 δnn + 3 δδ)
//! ```
//!
//! where each product with δ is summed over its distinct arrangements. Derivatives beyond the first are
//! kept times powers of the target's radius. All are then accelerations, and none overflows.

use super::super::lanes::{Bits, LANES, Lanes, Pulls, Vectors, all, inverse_distance, only};
use super::cells::{SiblingLanes, Source};
use fearless_simd::prelude::*;
use glam::Vec3;

const ORDER: usize = 4;
/// The index of the first term of each order.
const START: [usize; ORDER + 2] = [0, 1, 4, 10, 20, 35];
const TERMS: usize = START[ORDER + 1];

/// The place of the term with these powers of x, y and z.
const fn term([x, y, z]: [usize; 3]) -> usize {
    START[x + y + z] + (y + z) * (y + z + 1) / 2 + z
}

/// The powers of each term: 1, x, y, z, xx, xy, xz, yy and so on.
const POWERS: [[usize; 3]; TERMS] = {
    let (mut table, mut code) = ([[0; 3]; TERMS], 0);
    while code < 125 {
        let powers = [code / 25, code / 5 % 5, code % 5];
        if powers[0] + powers[1] + powers[2] <= ORDER {
            table[term(powers)] = powers;
        }
        code += 1;
    }
    table
};

/// Runs a block once for each number, as a constant, so that the tables are read while compiling.
macro_rules! unrolled {
    ($name:ident in [$($number:literal)*] $body:block) => { $({ const $name: usize = $number; $body })* };
}

/// Likewise for each term but the first.
macro_rules! each_term {
    ($name:ident $body:block) => {
        unrolled!($name in [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30
            31 32 33 34] $body)
    };
}

const fn order(term: usize) -> usize {
    POWERS[term][0] + POWERS[term][1] + POWERS[term][2]
}

const fn product(first: usize, second: usize) -> usize {
    let ([x, y, z], [u, v, w]) = (POWERS[first], POWERS[second]);
    term([x + u, y + v, z + w])
}

/// Splits a term into the product of a term of `order` and a remainder.
const fn factors(whole: usize, mut order: usize) -> (usize, usize) {
    let (mut taken, mut left, mut axis) = ([0; 3], POWERS[whole], 0);
    while axis < 3 {
        taken[axis] = if left[axis] < order { left[axis] } else { order };
        (left[axis], order) = (left[axis] - taken[axis], order - taken[axis]);
        axis += 1;
    }
    (term(taken), term(left))
}

/// Returns the number of ways in which a Kronecker δ can pair two of a term's factors along `axis`, and the
/// remaining term.
const fn without_pair(whole: usize, axis: usize) -> (f32, usize) {
    let mut powers = POWERS[whole];
    let power = powers[axis];
    powers[axis] = power.saturating_sub(2);
    ((power * power.saturating_sub(1) / 2) as f32, term(powers))
}

/// The local (Taylor) expansion of one cell.
pub(super) struct Expansion {
    center: Vec3,
    radius: f32,
    terms: [f32; TERMS],
}

/// The series of a group's members.
pub(super) struct Expansions([[f32; LANES]; TERMS]);

impl Expansions {
    #[inline(always)]
    pub(super) fn of_member(&self, group: &SiblingLanes, lane: usize) -> Expansion {
        let (lane, [x, y, z]) = (lane % LANES, &group.center);
        let mut terms = [0.0; TERMS];
        for (term, lanes) in terms.iter_mut().zip(&self.0) {
            *term = lanes[lane];
        }
        Expansion { center: Vec3::new(x[lane], y[lane], z[lane]), radius: group.radius[lane], terms }
    }
}

impl Expansion {
    pub(super) const NONE: Self = Self { center: Vec3::ZERO, radius: 0.0, terms: [0.0; TERMS] };

    #[inline(always)]
    fn per_radius(&self) -> f32 {
        if self.radius.is_normal() { self.radius.recip() } else { 0.0 }
    }

    /// Returns each term's monomial in the offsets of `points`, in cell radii, divided by its factorial.
    #[inline(always)]
    fn monomials<S: Simd>(&self, simd: S, points: Vectors<S>) -> [Lanes<S>; TERMS] {
        let way = (points - Vectors::all(simd, self.center)) * all(simd, self.per_radius());
        let mut monomials = [all(simd, 1.0); TERMS];
        each_term!(TERM {
            let (first, rest) = const { factors(TERM, 1) };
            monomials[TERM] = way.0[first - 1] * (1.0 / POWERS[TERM][first - 1] as f32) * monomials[rest];
        });
        monomials
    }

    /// Evaluates one derivative of the potential at the points that `monomials` were made from.
    #[inline(always)]
    fn derivative<S: Simd, const OF: usize>(&self, simd: S, monomials: &[Lanes<S>; TERMS]) -> Lanes<S> {
        let mut sum = all(simd, 0.0);
        each_term!(TERM {
            if const { order(OF) + order(TERM) <= ORDER } {
                let higher = const { if order(OF) + order(TERM) <= ORDER { product(OF, TERM) } else { 0 } };
                sum = monomials[TERM].mul_add(self.terms[higher], sum);
            }
        });
        (if OF == 0 { sum * self.radius } else { sum }) + self.terms[OF]
    }

    #[inline(always)]
    pub(super) fn at_bodies<S: Simd>(&self, simd: S, positions: Vectors<S>) -> Pulls<S> {
        let monomials = self.monomials(simd, positions);
        let mut pulls = Pulls { depth: self.derivative::<S, 0>(simd, &monomials), ..Pulls::zero(simd) };
        unrolled!(TERM in [1 2 3] {
            pulls.acceleration.0[TERM - 1] = self.derivative::<S, TERM>(simd, &monomials);
        });
        pulls
    }

    /// The same series about each member of its group, with more sources added for some members each.
    #[inline(always)]
    pub(super) fn handed_down<S: Simd>(
        &self,
        simd: S,
        group: &SiblingLanes,
        sources: &[Source],
        taken: &[(u32, Bits)],
        softening_squared: f32,
    ) -> Expansions {
        let (center, radius) = (Vectors::load(simd, &group.center), Lanes::from_slice(simd, &group.radius));
        let zero = all(simd, 0.0);
        let mut sums = Sums { plain: [zero; TERMS], one_delta: [zero; START[3]], two_deltas: zero };
        for &(cell, members) in taken {
            let source = &sources[cell as usize];
            let toward = Vectors::all(simd, source.center) - center;
            let g = only(members, inverse_distance(toward.dot_add(toward, all(simd, softening_squared))));
            sums.add(simd, source, toward * g, g, radius * g);
        }

        let (monomials, shrink) = (self.monomials(simd, center), radius * self.per_radius());
        let shrink = [zero, all(simd, 1.0), shrink, shrink * shrink, shrink * shrink * shrink];
        let mut result = Expansions([[0.0; LANES]; TERMS]);
        (self.derivative::<S, 0>(simd, &monomials) + sums.plain[0]).store_slice(&mut result.0[0]);
        each_term!(TERM {
            let inherited = self.derivative::<S, TERM>(simd, &monomials);
            inherited.mul_add(shrink[order(TERM)], sums.total::<TERM>()).store_slice(&mut result.0[TERM]);
        });
        result
    }
}

/// Derivatives summed over sources. The parts with δ are few, and are spread over the terms once, at the end.
struct Sums<S: Simd> {
    plain: [Lanes<S>; TERMS],
    /// The sums with one Kronecker δ, indexed by the remaining term.
    one_delta: [Lanes<S>; START[3]],
    two_deltas: Lanes<S>,
}

impl<S: Simd> Sums<S> {
    /// The mass counts in all four orders, and the quadrupole up to the second.
    #[inline(always)]
    fn add(&mut self, simd: S, source: &Source, n: Vectors<S>, g: Lanes<S>, angle: Lanes<S>) {
        let (depth, g2) = (g * source.mass, g * g);
        let first = depth * g;
        let (second, spread_n) = (first * angle, source.spread_along(simd, n) * g2);
        let (third, along, around) = (second * angle, spread_n.dot(n), g2 * source.mean_square_radius());
        let fourth = third * angle;

        let radial = along.mul_add(7.5, around.mul_add(-1.5, 1.0));
        self.plain[0] = depth.mul_add(along.mul_add(1.5, around.mul_add(-0.5, 1.0)), self.plain[0]);
        let pull = spread_n.mul_add(all(simd, -3.0), n * radial);
        let tide = along.mul_add(26.25, around.mul_add(-3.75, 1.5));
        let tide = spread_n.mul_add(all(simd, -15.0), n * tide) * second;
        let of_spread = second * g2 * 3.0;
        self.one_delta[0] = (-second).mul_add(radial, self.one_delta[0]);
        self.two_deltas += fourth;

        let mut powers = [all(simd, 1.0); START[3]];
        unrolled!(TERM in [1 2 3] {
            powers[TERM] = n.0[TERM - 1];
            self.plain[TERM] = first.mul_add(pull.0[TERM - 1], self.plain[TERM]);
            self.one_delta[TERM] = third.mul_add(powers[TERM], self.one_delta[TERM]);
        });
        unrolled!(TERM in [4 5 6 7 8 9] {
            let (i, j) = const { factors(TERM, 1) };
            powers[TERM] = powers[i] * powers[j];
            let sum = of_spread.mul_add(source.spread[TERM - START[2]], self.plain[TERM]);
            self.plain[TERM] = tide.0[i - 1].mul_add(powers[j], tide.0[j - 1].mul_add(powers[i], sum));
            self.one_delta[TERM] = fourth.mul_add(powers[TERM], self.one_delta[TERM]);
        });
        each_term!(TERM {
            if TERM >= START[3] {
                let (head, pair) = const { factors(TERM, order(TERM).saturating_sub(2)) };
                let weight = if TERM < START[4] { third } else { fourth };
                self.plain[TERM] = (weight * powers[head]).mul_add(powers[pair], self.plain[TERM]);
            }
        });
    }

    #[inline(always)]
    fn total<const TERM: usize>(&self) -> Lanes<S> {
        let (plain, one_delta, two_deltas) = match order(TERM) {
            3 => (15.0, -3.0, 0.0),
            4 => (105.0, -15.0, 3.0),
            _ => (1.0, 1.0, 0.0),
        };
        let mut sum = self.plain[TERM] * plain;
        unrolled!(AXIS in [0 1 2] {
            let (ways, left) = const { without_pair(TERM, AXIS) };
            if ways > 0.0 {
                let more = without_pair(left, 0).0 + without_pair(left, 1).0 + without_pair(left, 2).0;
                let join_if = self.two_deltas * (two_deltas * more / 2.0);
                sum += self.one_delta[left].mul_add(one_delta, join_if) * ways;
            }
        });
        sum
    }
}
