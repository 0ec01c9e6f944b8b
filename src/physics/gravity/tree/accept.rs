//! Error control: how far away a source must be for its expansion to stand for its bodies.
//!
//! Two things are cut off. With mass m, mean square radius σ² and radius r of the source, radius t of
//! the target, and softened distance d, they change the acceleration by about
//!
//! ```text
//! m σ² r / d⁵      for the source's moments beyond the quadrupole
//! m t⁴ / d⁶        for the target's Taylor series beyond the fourth order
//! ```
//!
//! Each must stay below a share of the weakest pull in the target (after Dehnen, arXiv:1405.2255).
//! Solved for d, each is one factor of the source's times one of the target's, so a test takes no
//! root and no division.

use super::super::lanes::{Bits, LANES, Lanes, Vectors, all};
use super::cells::{SiblingLanes, Source};
use super::fast_math::{exp2, log2};
use fearless_simd::prelude::*;

/// One error may be this × tolerance^1.55 of the pull; the power is there because tighter limits make
/// more errors to add up. Both are fitted so that the hardest shapes, thin disks and shells, end near
/// three quarters of the tolerance.
const SOURCE_FACTOR: f32 = 95.0;
const TARGET_FACTOR: f32 = 22.0;
/// No series is used from nearer than this many of its radii, however light the source.
const MARGIN: f32 = 1.25;
/// The bulk of a source's mass is within this share of its radius.
const BULK: f32 = 0.8;

#[derive(Clone, Copy)]
pub(super) struct Accuracy {
    pub(super) tolerance: f32,
    /// The logarithms of the shares of the pull that the two errors may be.
    source_share: f32,
    target_share: f32,
}

impl Accuracy {
    pub(super) fn new(tolerance: f32) -> Self {
        let share = |factor: f32| (factor * tolerance.powf(1.55)).log2();
        Self { tolerance, source_share: share(SOURCE_FACTOR), target_share: share(TARGET_FACTOR) }
    }
}

/// The error bounds of a group's members, which decide whether a source is far enough from each.
pub(super) struct ErrorBounds<S: Simd> {
    center: Vectors<S>,
    pub(super) radius: Lanes<S>,
    pub(super) per_octupole_factor: Lanes<S>,
    per_mass_factor: Lanes<S>,
    softening_squared: Lanes<S>,
}

impl<S: Simd> ErrorBounds<S> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        group: &SiblingLanes,
        pulls: &[f32],
        accuracy: Accuracy,
        softening_squared: f32,
    ) -> Self {
        let (mut per_octupole_factor, mut per_mass_factor) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let pull = log2(pulls[group.cells[lane] as usize]);
            per_octupole_factor[lane] = exp2(-(pull + accuracy.source_share) / 5.0);
            // Coincident bodies need no expansion, and must be allowed to accept each other's cell whole.
            if group.radius[lane] > 0.0 {
                per_mass_factor[lane] =
                    exp2((4.0 * log2(group.radius[lane]) - pull - accuracy.target_share) / 6.0);
            }
        }
        Self {
            center: Vectors::load(simd, &group.center),
            radius: Lanes::from_slice(simd, &group.radius),
            per_octupole_factor: Lanes::from_slice(simd, &per_octupole_factor),
            per_mass_factor: Lanes::from_slice(simd, &per_mass_factor),
            softening_squared: all(simd, softening_squared),
        }
    }

    /// The members whose expansions may take this source in.
    #[inline(always)]
    pub(super) fn met_by(&self, simd: S, source: &Source) -> Bits {
        let toward = Vectors::all(simd, source.center) - self.center;
        let for_source = clearance(source, self.per_octupole_factor) + self.radius;
        let for_target =
            (self.per_mass_factor * source.mass_factor).max(self.radius * MARGIN) + source.radius * BULK;
        let least = for_source.max(for_target);
        toward.dot_add(toward, self.softening_squared).simd_ge(least * least).to_bitmask() as Bits
    }
}

/// Returns the least distance from a source's center at which its multipoles are accurate enough for a body.
#[inline(always)]
pub(super) fn clearance<S: Simd>(source: &Source, per_octupole_factor: Lanes<S>) -> Lanes<S> {
    (per_octupole_factor * source.octupole_factor).max(MARGIN * source.radius)
}
