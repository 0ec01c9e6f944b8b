//! Sixteen numbers, or sixteen points, at a time.
//!
//! Kernels hold no closures: one that is not inlined would lose the vector instructions of its caller.

use fearless_simd::{Level, f32x16, mask32x16, prelude::*};
use glam::Vec3;
use std::ops::{Add, Mul, Sub};

pub(in crate::physics) use crate::physics::particles::LANES;
pub(in crate::physics) type Lanes<S> = f32x16<S>;
/// One bit for each lane.
pub(in crate::physics) type Bits = u16;

/// Bodies whose squared distance, softening included, is below this are at one place.
const TOUCHING: f32 = 1e-24;

#[inline(always)]
pub(in crate::physics) fn all<S: Simd>(simd: S, number: f32) -> Lanes<S> {
    Lanes::splat(simd, number)
}

/// `values` in the lanes that `bits` names, and 0 in the others.
#[inline(always)]
pub(in crate::physics) fn only<S: Simd>(bits: Bits, values: Lanes<S>) -> Lanes<S> {
    mask32x16::from_bitmask(values.simd, bits.into()).select(values, all(values.simd, 0.0))
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__m256, __m512, _mm256_rsqrt_ps, _mm512_rsqrt14_ps};

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn of_sixteen(avx512: Avx512, x: __m512) -> __m512 {
            _mm512_rsqrt14_ps(x)
        }
    );
    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn of_eight(avx2: Avx2, x: __m256) -> __m256 {
            _mm256_rsqrt_ps(x)
        }
    );
}

/// The typical relative error of [`rough_inverse_root`].
pub(in crate::physics) fn roughness(level: Level) -> f32 {
    #[cfg(target_arch = "x86_64")]
    if level.as_avx2().is_some() {
        return if level.as_avx512().is_some() { 2e-5 } else { 1e-4 };
    }
    let _ = level;
    0.0
}

/// 1/√x as the processor estimates it.
#[inline(always)]
pub(in crate::physics) fn rough_inverse_root<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let simd = x.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::of_sixteen(avx512, x.into()).simd_into(simd);
    } else if let Some(avx2) = simd.level().as_avx2() {
        let (low, high) = x.split();
        let low: fearless_simd::f32x8<S> = x86::of_eight(avx2, low.into()).simd_into(simd);
        return low.combine(x86::of_eight(avx2, high.into()));
    }
    all(simd, 1.0) / x.sqrt()
}

/// 2/√x to full precision: the estimate and Newton's step, less its last halving.
#[inline(always)]
pub(in crate::physics) fn twice_inverse_root<S: Simd>(x: Lanes<S>) -> Lanes<S> {
    let estimate = rough_inverse_root(x);
    estimate * (-(x * estimate)).mul_add(estimate, 3.0)
}

/// Zero where the squared distance says that two bodies are at one place.
#[inline(always)]
pub(in crate::physics) fn if_apart<S: Simd>(squared: Lanes<S>, values: Lanes<S>) -> Lanes<S> {
    squared.simd_gt(TOUCHING).select(values, all(values.simd, 0.0))
}

/// Whether a squared softening alone keeps bodies from being at one place.
pub(in crate::physics) fn keeps_apart(softening_squared: f32) -> bool {
    softening_squared > TOUCHING
}

/// The inverse of a distance, given its square. It is 0 for bodies at one place.
#[inline(always)]
pub(in crate::physics) fn inverse_distance<S: Simd>(squared: Lanes<S>) -> Lanes<S> {
    if_apart(squared, twice_inverse_root(squared) * 0.5)
}

#[derive(Clone, Copy)]
pub(in crate::physics) struct Vectors<S: Simd>(pub(in crate::physics) [Lanes<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(in crate::physics) fn all(simd: S, vector: Vec3) -> Self {
        Self([all(simd, vector.x), all(simd, vector.y), all(simd, vector.z)])
    }

    #[inline(always)]
    pub(in crate::physics) fn load(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Self {
        Self([Lanes::from_slice(simd, x), Lanes::from_slice(simd, y), Lanes::from_slice(simd, z)])
    }

    /// The points from `start` on in three columns.
    #[inline(always)]
    pub(in crate::physics) fn from_columns(simd: S, [x, y, z]: [&[f32]; 3], start: usize) -> Self {
        let lanes = start..start + LANES;
        Self([
            Lanes::from_slice(simd, &x[lanes.clone()]),
            Lanes::from_slice(simd, &y[lanes.clone()]),
            Lanes::from_slice(simd, &z[lanes]),
        ])
    }

    /// `self · other + rest`
    #[inline(always)]
    pub(in crate::physics) fn dot_add(self, other: Self, rest: Lanes<S>) -> Lanes<S> {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        x.mul_add(u, y.mul_add(v, z.mul_add(w, rest)))
    }

    #[inline(always)]
    pub(in crate::physics) fn dot(self, other: Self) -> Lanes<S> {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        x.mul_add(u, y.mul_add(v, z * w))
    }

    /// The cross product of `self` and `other`, plus `rest`.
    #[inline(always)]
    pub(in crate::physics) fn cross_add(self, other: Self, rest: Self) -> Self {
        let ([x, y, z], [u, v, w], [a, b, c]) = (self.0, other.0, rest.0);
        Self([
            y.mul_add(w, (-z).mul_add(v, a)),
            z.mul_add(u, (-x).mul_add(w, b)),
            x.mul_add(v, (-y).mul_add(u, c)),
        ])
    }

    /// `self × factor + rest`
    #[inline(always)]
    pub(in crate::physics) fn mul_add(self, factor: Lanes<S>, rest: Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, rest.0);
        Self([x.mul_add(factor, u), y.mul_add(factor, v), z.mul_add(factor, w)])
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

/// The accelerations and potentials of sixteen bodies. The depth is minus the potential.
#[derive(Clone, Copy)]
pub(in crate::physics) struct Pulls<S: Simd> {
    pub(in crate::physics) acceleration: Vectors<S>,
    pub(in crate::physics) depth: Lanes<S>,
}

impl<S: Simd> Pulls<S> {
    #[inline(always)]
    pub(in crate::physics) fn zero(simd: S) -> Self {
        Self { acceleration: Vectors::all(simd, Vec3::ZERO), depth: all(simd, 0.0) }
    }

    /// Adds the pull of masses that lie `toward`, at one over `inverse_distance`.
    #[inline(always)]
    pub(in crate::physics) fn add_masses(
        &mut self,
        mass: Lanes<S>,
        toward: Vectors<S>,
        inverse_distance: Lanes<S>,
    ) {
        let depth = mass * inverse_distance;
        self.depth += depth;
        self.acceleration = toward.mul_add(depth * (inverse_distance * inverse_distance), self.acceleration);
    }

    /// Adds pulls that were summed with [`twice_inverse_root`] for the nearness.
    #[inline(always)]
    pub(in crate::physics) fn add_doubled(&mut self, doubled: Self) {
        self.acceleration = doubled.acceleration.mul_add(all(self.depth.simd, 0.125), self.acceleration);
        self.depth = doubled.depth.mul_add(0.5, self.depth);
    }
}
