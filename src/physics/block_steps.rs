//! Block time steps for a cloud under leapfrog, as in GADGET (Springel, astro-ph/0505010).
//!
//! A body at *level* k takes steps of dt/2ᵏ. All bodies drift together, and only those whose step ends, the *active*
//! ones, get new forces and a kick. A body's level follows from its present state alone, so none is ever saved.
//! blocks.wgsl does the same on a GPU.
//!
//! Every change of level costs leapfrog some energy, unless the same change would be made going backward in time
//! (Dehnen, arXiv:1705.06300). So the criterion is a function of the potential, which varies smoothly along an orbit
//! where the acceleration does not, and it must hold at both ends of a step.

use super::gravity::lanes::{Lanes, Vectors, all};
use fearless_simd::prelude::*;

/// The deepest level.
pub(crate) const DEEPEST: u8 = 12;
/// See [`Substep::widened`].
const WIDENING: f32 = 0.35;
const MOST_DEEPENING: f32 = 16.0;
const TICKS: u32 = 1 << DEEPEST;

/// The factors of a body's squared rate, in internal units. Its step must be under one over that rate. With the
/// depth φ of its potential and its acceleration a, the squared rate is
///
/// `passing φ + compact max(φ − φ₀, 0) min(φ/φ₀, 16) + orbiting a²/φ`
///
/// where φ₀ is `bulk_depth`. The second term's last factor holds the error of energy in a deep well to that in the bulk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Criterion {
    pub(crate) passing: f32,
    pub(crate) compact: f32,
    pub(crate) bulk_depth: f32,
    pub(crate) orbiting: f32,
}

/// A time within a step at which some bodies are active.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    pub(crate) criterion: Criterion,
    /// The whole step, in internal units.
    pub(crate) dt: f64,
    tick: u32,
    is_probe: bool,
}

impl Substep {
    pub(crate) fn first(criterion: Criterion, dt: f64) -> Self {
        Self { criterion, dt, tick: 0, is_probe: false }
    }

    /// The first substep with no kick, which only finds the shortest step.
    pub(crate) fn probe(self) -> Self {
        Self { is_probe: true, ..self }
    }

    /// The first substep of a step in which some body needs a shorter one. The boundary between the first two levels
    /// would run through the soft core of the deepest nucleus, where orbits turn about a radian in a step and a change
    /// of level heats them. So the bulk's depth is lowered, which moves that boundary out to slower orbits.
    pub(crate) fn widened(self) -> Self {
        Self {
            criterion: Criterion { bulk_depth: WIDENING * self.criterion.bulk_depth, ..self.criterion },
            ..self
        }
    }

    pub(crate) fn is_first(&self) -> bool {
        self.tick == 0
    }

    pub(crate) fn is_last(&self) -> bool {
        self.tick == TICKS
    }

    /// The longest step that ends or may begin now, as a share of the whole. Bodies with a longer one are not active.
    pub(crate) fn longest(&self) -> f32 {
        (1u32 << self.tick.trailing_zeros().min(DEEPEST.into())) as f32 / TICKS as f32
    }

    /// The steps that bodies begin now, as shares of the whole.
    #[inline(always)]
    pub(super) fn shares<S: Simd>(
        &self,
        acceleration: Vectors<S>,
        depth: Lanes<S>,
        velocity: Vectors<S>,
    ) -> Lanes<S> {
        let (Criterion { passing, compact, bulk_depth, orbiting }, simd) = (self.criterion, depth.simd);
        let (depth, mut shares) = (depth.max(1e-30), all(simd, self.longest()));
        // In a steady field the depth grows at the rate a·v. Near a point mass, a²/φ grows as its cube.
        let (deepening, turning) = (
            acceleration.dot(velocity).max(0.0),
            acceleration.dot(acceleration * all(simd, orbiting)) / depth,
        );
        loop {
            let step = shares * self.dt as f32;
            let at_end = deepening.mul_add(step, depth);
            let (growth, excess) = (
                at_end / depth,
                (at_end - bulk_depth).max(0.0) * (at_end * bulk_depth.recip()).min(MOST_DEEPENING),
            );
            let rate = at_end.mul_add(passing, excess.mul_add(compact, turning * growth * growth * growth));
            let is_too_long = (rate * step * step).simd_gt(1.0) & shares.simd_gt(1.0 / TICKS as f32);
            if !is_too_long.any_true() {
                return shares;
            }
            shares = is_too_long.select(shares * 0.5, shares);
        }
    }

    /// The times that an active body is kicked for, for each share of the step that ends and of the one that begins.
    pub(crate) fn kicks(&self) -> [f32; 2] {
        [self.is_first(), self.is_last() || self.is_probe]
            .map(|is_none| if is_none { 0.0 } else { self.dt as f32 / 2.0 })
    }

    /// The time to drift for, and the substep after that, when the shortest step is this share of the whole.
    pub(crate) fn next(self, shortest: f32) -> (f64, Self) {
        let ticks = ((shortest.min(self.longest()) * TICKS as f32) as u32).max(1);
        (self.dt * f64::from(ticks) / f64::from(TICKS), Self { tick: self.tick + ticks, ..self })
    }
}
