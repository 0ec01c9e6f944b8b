//! The last step for a leaf, whose bodies take the lanes. Sources too near for its series pull each
//! body by their moments, or if even that is too rough, body by body.

use super::WalkContext;
use crate::physics::gravity::lanes::{
    self, Bits, Lanes, Pulls, Vectors, all, if_apart, inverse_distance, only,
};
use crate::physics::gravity::tree::accept::{ErrorBounds, clearance};
use crate::physics::gravity::tree::cells::{Source, in_lanes};
use crate::physics::gravity::tree::expansion::Expansion;
use crate::physics::gravity::tree::{BATCH, List};
use crate::physics::spatial::Point;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

/// A force has three times the error of the root that it is made from, and may use a third of the tolerance.
const TOLERANCE_PER_ROUGHNESS: f32 = 9.0;

/// The near-field test uses the bodies' own positions, so it lacks the slack of a test between two bounding
/// spheres. This factor makes up for that.
const NEAR_CAUTION: f32 = 1.15;

/// A source, and the members of a group that it is meant for.
pub(super) type Interaction = (u32, Bits);

/// The near-field stage for one group of leaves. Its lists are reused from group to group.
pub(super) struct Near<'a> {
    context: &'a WalkContext<'a>,
    interactions: &'a [Interaction],
    queue: List<u32>,
    by_moments: List<u32>,
    by_bodies: List<u32>,
}

impl<'a> Near<'a> {
    pub(super) fn new(context: &'a WalkContext<'a>, interactions: &'a [Interaction]) -> Self {
        Self { context, interactions, queue: List::new(), by_moments: List::new(), by_bodies: List::new() }
    }

    /// Writes the forces on the bodies of the leaf that is member `lane` of the group.
    #[inline(always)]
    pub(super) fn finish<S: Simd>(
        &mut self,
        simd: S,
        leaf: u32,
        series: &Expansion,
        error_bounds: &ErrorBounds<S>,
        lane: usize,
    ) {
        let Self { context, interactions, .. } = *self;
        let sources = &context.cells.sources[..];
        let own = &context.particles[sources[leaf as usize].bodies()];
        let bodies = Bodies {
            position: in_lanes(simd, own).0,
            softening_squared: all(simd, context.softening_squared),
        };

        // The results are in the bodies' own order, so each is a cache miss unless it is asked for early.
        for particle in own {
            prefetch_index(context.force_results, particle.id as usize);
        }
        (self.queue.len, self.by_moments.len, self.by_bodies.len) = (0, 0, 0);
        self.queue.extend_if(interactions, |(cell, members)| (members >> lane & 1 == 1, cell));
        let per_octupole_factor = all(simd, error_bounds.per_octupole_factor[lane] * NEAR_CAUTION);
        let (mut next, mut masks) = (0, [(0, 0, false); BATCH]);
        while next < self.queue.len {
            let batch = self.queue.batch(next);
            let judged = batch.len();
            for (&cell, opening) in batch.iter().zip(&mut masks) {
                let source = &sources[cell as usize];
                let least = clearance(source, per_octupole_factor);
                let clear = bodies.way_to(simd, source.center).1.simd_ge(least * least).all_true();
                *opening = (cell, source.second, clear);
            }
            let masks = &masks[..judged];
            self.queue.extend_pairs_if(masks, |(cell, second, clear)| {
                (!clear & (second != 0), [cell + 1, cell + second])
            });
            self.by_moments.extend_if(masks, |(cell, _, clear)| (clear, cell));
            self.by_bodies.extend_if(masks, |(cell, second, clear)| (!clear & (second == 0), cell));
            next += judged;
        }

        let mut pulls = series.at_bodies(simd, bodies.position);
        for &cell in self.by_moments.as_slice() {
            bodies.add_moments(simd, &sources[cell as usize], &mut pulls);
        }
        let rough_will_do = context.accuracy.tolerance
            > TOLERANCE_PER_ROUGHNESS * lanes::roughness(context.level)
            && lanes::keeps_apart(context.softening_squared);
        let (mut rough, mut doubled) = (Pulls::zero(simd), Pulls::zero(simd));
        for &cell in self.by_bodies.as_slice() {
            let others = &context.particles[sources[cell as usize].bodies()];
            if rough_will_do {
                for other in others {
                    let (toward, squared) = bodies.way_to(simd, other.position());
                    rough.add_masses(all(simd, other.mass()), toward, lanes::rough_inverse_root(squared));
                }
            } else {
                for other in others {
                    bodies.add_doubled(simd, other, lanes::Bits::MAX, &mut doubled);
                }
            }
        }
        for (lane, other) in own.iter().enumerate() {
            bodies.add_doubled(simd, other, !(1 << (lane % lanes::LANES)), &mut doubled);
        }
        pulls.add_doubled(doubled);

        let ([x, y, z], potential) =
            ((pulls.acceleration + rough.acceleration).0, -(pulls.depth + rough.depth));
        for (lane, particle) in own.iter().take(lanes::LANES).enumerate() {
            context.force_results[particle.id as usize].set([x[lane], y[lane], z[lane], potential[lane]]);
        }
    }
}

struct Bodies<S: Simd> {
    position: Vectors<S>,
    softening_squared: Lanes<S>,
}

impl<S: Simd> Bodies<S> {
    /// The vector from each body to a point, and its softened squared length.
    #[inline(always)]
    fn way_to(&self, simd: S, point: glam::Vec3) -> (Vectors<S>, Lanes<S>) {
        let toward = Vectors::all(simd, point) - self.position;
        (toward, toward.dot_add(toward, self.softening_squared))
    }

    #[inline(always)]
    fn add_doubled(&self, simd: S, other: &Point, pulled: lanes::Bits, doubled: &mut Pulls<S>) {
        let (toward, squared) = self.way_to(simd, other.position());
        let near = only(pulled, if_apart(squared, lanes::twice_inverse_root(squared)));
        doubled.add_masses(all(simd, other.mass()), toward, near);
    }

    #[inline(always)]
    fn add_moments(&self, simd: S, source: &Source, pulls: &mut Pulls<S>) {
        let (toward, squared) = self.way_to(simd, source.center);
        let g = inverse_distance(squared);
        let (g2, depth) = (g * g, g * source.mass);
        let spread = source.spread_along(simd, toward * g2);
        let (along, around, pull) = (spread.dot(toward) * g2, g2 * source.mean_square_radius(), depth * g2);
        let radial = along.mul_add(7.5, around.mul_add(-1.5, 1.0));
        pulls.acceleration = toward.mul_add(pull * radial, spread.mul_add(pull * -3.0, pulls.acceleration));
        pulls.depth = depth.mul_add(along.mul_add(1.5, around.mul_add(-0.5, 1.0)), pulls.depth);
    }
}
