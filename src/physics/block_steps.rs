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
/// The factors on the bulk's depth in a step with several levels, and in the probe after such a step. See
/// [`Substep::after_probe`].
const LOWERED_DEPTH: (f32, f32) = (0.35, 0.8);
/// The limit on the last factor of the [`Criterion`]'s second term.
const MOST_DEEPENING: f32 = 16.0;
/// The steps of the deepest level in a whole one.
pub(super) const TICKS: u32 = 1 << DEEPEST;

/// The ticks in the longest step that ends or may begin at a tick.
pub(super) fn longest_at(tick: u32) -> u32 {
    1 << (tick | TICKS).trailing_zeros()
}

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

impl Criterion {
    /// Keeps every body at level 0.
    pub(super) const NONE: Self = Self { passing: 0.0, compact: 0.0, bulk_depth: 1.0, orbiting: 0.0 };
}

/// A time within a step at which some bodies are active.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    pub(crate) criterion: Criterion,
    /// The whole step, in internal units.
    pub(crate) dt: f64,
    pub(super) tick: u32,
    is_probe: bool,
    /// Whether the step has several levels. Until the probe, it is whether the step before had.
    pub(super) has_levels: bool,
}

impl Substep {
    pub(crate) fn first(criterion: Criterion, dt: f64, had_levels: bool) -> Self {
        Self { criterion, dt, tick: 0, is_probe: false, has_levels: had_levels }
    }

    /// The first substep with no kick, which only finds the shortest step. Levels are kept a little longer than they
    /// are needed, since a nucleus that hovers at the limit would be heated each time that they come or go.
    pub(crate) fn probe(self) -> Self {
        Self { is_probe: true, ..self.with_bulk_depth(if self.has_levels { LOWERED_DEPTH.1 } else { 1.0 }) }
    }

    /// The first substep, given the `shortest` step that the probe found. If there are several levels, the boundary
    /// between the first two would run through the soft core of the deepest nucleus, where orbits turn about a radian
    /// in a step and a change of level heats them. So the bulk's depth is lowered, which moves it out to slower orbits.
    pub(crate) fn after_probe(self, shortest: f32) -> Self {
        Self {
            has_levels: shortest < 1.0,
            ..self.with_bulk_depth(if shortest < 1.0 { LOWERED_DEPTH.0 } else { 1.0 })
        }
    }

    fn with_bulk_depth(self, factor: f32) -> Self {
        Self {
            criterion: Criterion { bulk_depth: factor * self.criterion.bulk_depth, ..self.criterion },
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
        longest_at(self.tick) as f32 / TICKS as f32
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
