//! Eight numbers, or eight vectors, at a time in f64.
//!
//! Kernels hold no closures: one that is not inlined would lose the vector instructions of its caller.

use fearless_simd::{f64x8, prelude::*};
use glam::DVec3;
use std::ops::{Add, Mul, Sub};

pub(super) const LANES: usize = 8;
pub(super) type Lanes<S> = f64x8<S>;
/// [`Lanes`] and [`Vectors`] as they are stored.
pub(super) type Column = [f64; LANES];
pub(super) type Columns = [Column; 3];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, column: &Column) -> Lanes<S> {
    Lanes::from_slice(simd, column)
}

#[inline(always)]
pub(super) fn vector_in([x, y, z]: &Columns, lane: usize) -> DVec3 {
    DVec3::new(x[lane], y[lane], z[lane])
}

#[inline(always)]
pub(super) fn set_vector_in([x, y, z]: &mut Columns, lane: usize, vector: DVec3) {
    [x[lane], y[lane], z[lane]] = vector.to_array();
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd>([Lanes<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, DVec3 { x, y, z }: DVec3) -> Self {
        Self([Lanes::splat(simd, x), Lanes::splat(simd, y), Lanes::splat(simd, z)])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, [x, y, z]: &Columns) -> Self {
        Self([load(simd, x), load(simd, y), load(simd, z)])
    }

    #[inline(always)]
    pub(super) fn stored(self) -> Columns {
        [self.0[0].into(), self.0[1].into(), self.0[2].into()]
    }

    /// Overwrites the lanes of `columns` that are in `mask`.
    #[inline(always)]
    pub(super) fn store_where(self, mask: fearless_simd::mask64x8<S>, columns: &mut Columns) {
        for (new, column) in self.0.into_iter().zip(columns) {
            *column = mask.select(new, load(new.simd, column)).into();
        }
    }

    /// `self · other + rest`
    #[inline(always)]
    pub(super) fn dot_add(self, other: Self, rest: Lanes<S>) -> Lanes<S> {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        x.mul_add(u, y.mul_add(v, z.mul_add(w, rest)))
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> Lanes<S> {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        x.mul_add(u, y.mul_add(v, z * w))
    }

    #[inline(always)]
    pub(super) fn length(self) -> Lanes<S> {
        self.dot(self).sqrt()
    }

    /// `self × factor + rest`
    #[inline(always)]
    pub(super) fn mul_add(self, factor: Lanes<S>, rest: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, rest.0);
        Self([x.mul_add(factor, u), y.mul_add(factor, v), z.mul_add(factor, w)])
    }

    /// The sum over the lanes.
    #[inline(always)]
    pub(super) fn total(self) -> DVec3 {
        DVec3::new(self.0[0].reduce_sum(), self.0[1].reduce_sum(), self.0[2].reduce_sum())
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl<S: Simd> Mul<Lanes<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Lanes<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}
