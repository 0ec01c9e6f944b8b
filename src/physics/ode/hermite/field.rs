//! The acceleration by the sources, with its first two time derivatives, the jerk and the snap.

use super::lanes::{Column, Columns, LANES, Lanes, Vectors, load, set_vector_in, vector_in};
use fearless_simd::prelude::*;
use glam::DVec3;

/// Eight bodies, all at the present time.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Predicted {
    pub(super) position: Columns,
    pub(super) velocity: Columns,
    pub(super) acceleration: Columns,
    pub(super) gm: Column,
}

impl Predicted {
    #[inline(always)]
    fn all_lanes<S: Simd>(&self, simd: S) -> [Vectors<S>; 3] {
        [
            Vectors::load(simd, &self.position),
            Vectors::load(simd, &self.velocity),
            Vectors::load(simd, &self.acceleration),
        ]
    }

    #[inline(always)]
    fn one_lane<S: Simd>(&self, simd: S, lane: usize) -> [Vectors<S>; 3] {
        [
            Vectors::splat(simd, vector_in(&self.position, lane)),
            Vectors::splat(simd, vector_in(&self.velocity, lane)),
            Vectors::splat(simd, vector_in(&self.acceleration, lane)),
        ]
    }
}

/// The field at eight bodies.
#[derive(Default)]
pub(super) struct Field {
    pub(super) acceleration: Columns,
    pub(super) jerk: Columns,
    pub(super) snap: Columns,
    /// The sum of the sizes of the pulls, which sets the size of the rounding in their sum.
    pub(super) strength: Column,
}

#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub(super) groups: &'a [Predicted],
    pub(super) count: usize,
    pub(super) softening_squared: f64,
}

impl Sources<'_> {
    /// The field at the `targets` whose bits are set in `wanted`. The sources take the lanes, so the work is in
    /// proportion to the targets.
    #[inline(always)]
    pub(super) fn field_at_some<S: Simd>(self, simd: S, targets: &Predicted, wanted: u64) -> Field {
        let mut field = Field::default();
        for lane in (0..LANES).filter(|lane| wanted >> lane & 1 == 1) {
            let (target, mut sums) = (targets.one_lane(simd, lane), Sums::zero(simd));
            for group in self.groups {
                sums.add(load(simd, &group.gm), group.all_lanes(simd), target, self.softening_squared);
            }
            set_vector_in(&mut field.acceleration, lane, sums.acceleration.total());
            set_vector_in(&mut field.jerk, lane, sums.jerk.total());
            set_vector_in(&mut field.snap, lane, sums.snap.total());
            field.strength[lane] = sums.strength.reduce_sum();
        }
        field
    }

    /// The field at all the `targets`. They take the lanes, so the work is in proportion to the sources.
    #[inline(always)]
    pub(super) fn field_at_all<S: Simd>(self, simd: S, targets: &Predicted) -> Field {
        let (targets, mut sums) = (targets.all_lanes(simd), Sums::zero(simd));
        for index in 0..self.count {
            let (group, lane) = (&self.groups[index / LANES], index % LANES);
            let gm = Lanes::splat(simd, group.gm[lane]);
            sums.add(gm, group.one_lane(simd, lane), targets, self.softening_squared);
        }
        Field {
            acceleration: sums.acceleration.stored(),
            jerk: sums.jerk.stored(),
            snap: sums.snap.stored(),
            strength: sums.strength.into(),
        }
    }
}

struct Sums<S: Simd> {
    acceleration: Vectors<S>,
    jerk: Vectors<S>,
    snap: Vectors<S>,
    strength: Lanes<S>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = Vectors::splat(simd, DVec3::ZERO);
        Self { acceleration: zero, jerk: zero, snap: zero, strength: Lanes::splat(simd, 0.0) }
    }

    /// Adds the pull of a source on a target, each given by its position, velocity and acceleration. Bodies at one
    /// place do not pull each other, so a body need not be left out of its own sum.
    #[inline(always)]
    fn add(
        &mut self,
        gm: Lanes<S>,
        source: [Vectors<S>; 3],
        target: [Vectors<S>; 3],
        softening_squared: f64,
    ) {
        let [r, v, a] = [source[0] - target[0], source[1] - target[1], source[2] - target[2]];
        let zero = Lanes::splat(gm.simd, 0.0);
        let squared = r.dot_add(r, Lanes::splat(gm.simd, softening_squared));
        let per_square = squared.simd_eq(zero).select(zero, Lanes::splat(gm.simd, 1.0) / squared);
        let pull = gm * per_square;
        let per_cube = pull * per_square.sqrt();
        let alpha = r.dot(v) * per_square;
        let beta = alpha.mul_add(alpha, r.dot_add(a, v.dot(v)) * per_square);
        // Each of these is a derivative of r/|r|³, times |r|³.
        let jerk = r.mul_add(alpha * -3.0, v);
        let snap = jerk.mul_add(alpha * -6.0, r.mul_add(beta * -3.0, a));
        self.acceleration = r.mul_add(per_cube, self.acceleration);
        self.jerk = jerk.mul_add(per_cube, self.jerk);
        self.snap = snap.mul_add(per_cube, self.snap);
        self.strength += pull;
    }
}
