//! Eight bodies with their own times and steps: the predictor, the corrector and the step criterion.
//!
//! Times are shares of the longest block, from 0 to 1. Steps are powers of two, so all times are exact.

use super::field::{Field, Predicted, Sources};
use super::lanes::{Column, Columns, LANES, Lanes, Vectors, load, set_vector_in, vector_in};
use crate::base::bodies::Body;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::DVec3;

/// The factor in Aarseth's criterion. On a circle, a step is at most so many radians.
const ETA: f64 = 0.1;
/// The first step is this share of what the criterion gives, since it is taken with no crackle.
const FIRST_STEP: f64 = 0.125;
/// A change of the acceleration by less than this share of the field's strength is taken as rounding. Otherwise the
/// steps of a body whose pulls cancel would shrink without end.
const NOISE: f64 = 1e-9;

#[repr(C, align(64))]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Group {
    position: Columns,
    velocity: Columns,
    acceleration: Columns,
    jerk: Columns,
    snap: Columns,
    crackle: Columns,
    gm: Column,
    /// The start and the end of each body's step.
    start: Column,
    end: Column,
    /// The step that the criterion allows, in the world's units.
    allowed: Column,
}

impl Group {
    /// Takes up to eight bodies. Spare lanes repeat the first, without its mass.
    pub(super) fn new(bodies: &[Body], g: f64) -> Self {
        let mut group = Self::zeroed();
        for lane in 0..LANES {
            let body = bodies.get(lane).copied().unwrap_or(Body { mass: 0.0, ..bodies[0] });
            set_vector_in(&mut group.position, lane, body.position);
            set_vector_in(&mut group.velocity, lane, body.velocity);
            group.gm[lane] = g * body.mass;
        }
        group
    }

    /// A body's position and velocity at the start of its step.
    pub(super) fn state(&self, lane: usize) -> [DVec3; 2] {
        [&self.position, &self.velocity].map(|columns| vector_in(columns, lane))
    }

    /// Takes the field before the first step.
    #[inline(always)]
    pub(super) fn set_field<S: Simd>(&mut self, simd: S, field: &Field) {
        (self.acceleration, self.jerk, self.snap) = (field.acceleration, field.jerk, field.snap);
        self.allowed = (criterion(simd, field, Lanes::splat(simd, 0.0)) * FIRST_STEP).into();
    }

    /// Starts a longest block of `dt`. With `is_shared`, all eight bodies take the shortest of their steps.
    #[inline(always)]
    pub(super) fn begin<S: Simd>(&mut self, simd: S, dt: f64, is_shared: bool) {
        (self.start, self.end) = ([0.0; LANES], self.next_end(simd, 0.0, dt, is_shared).into());
    }

    /// The earliest end of a step.
    #[inline(always)]
    pub(super) fn due<S: Simd>(&self, simd: S) -> f64 {
        load(simd, &self.end).reduce_min()
    }

    /// One bit for each body whose step ends now.
    #[inline(always)]
    pub(super) fn active<S: Simd>(&self, simd: S, now: f64) -> u64 {
        load(simd, &self.end).simd_eq(now).to_bitmask()
    }

    /// Extrapolates each body to `now` by its Taylor series.
    #[inline(always)]
    pub(super) fn predict<S: Simd>(&self, simd: S, now: f64, dt: f64) -> Predicted {
        let h = (Lanes::splat(simd, now) - load(simd, &self.start)) * dt;
        let terms =
            [&self.position, &self.velocity, &self.acceleration, &self.jerk, &self.snap, &self.crackle];
        Predicted {
            position: taylor(&terms, h),
            velocity: taylor(&terms[1..], h),
            acceleration: taylor(&terms[2..], h),
            gm: self.gm,
        }
    }

    /// Ends the steps of eight test particles, which share them.
    #[inline(always)]
    pub(super) fn step_together<S: Simd>(&mut self, simd: S, sources: Sources<'_>, now: f64, dt: f64) {
        let field = sources.field_at_all(simd, &self.predict(simd, now, dt));
        self.correct(simd, &field, [now, dt], true);
    }

    /// Ends the steps that are due `now`, given the field at the predicted states, and starts the next.
    #[inline(always)]
    pub(super) fn correct<S: Simd>(&mut self, simd: S, field: &Field, [now, dt]: [f64; 2], is_shared: bool) {
        let (zero, is_active) = (Lanes::splat(simd, 0.0), load(simd, &self.end).simd_eq(now));
        let h = (zero + now - load(simd, &self.start)) * dt;
        let [x0, v0] = [Vectors::load(simd, &self.position), Vectors::load(simd, &self.velocity)];
        let [a0, a1] = [Vectors::load(simd, &self.acceleration), Vectors::load(simd, &field.acceleration)];
        let [j0, j1] = [Vectors::load(simd, &self.jerk), Vectors::load(simd, &field.jerk)];
        let [s0, s1] = [Vectors::load(simd, &self.snap), Vectors::load(simd, &field.snap)];
        let v1 = v0 + integral([a0 + a1, j0 - j1, s0 + s1], h);
        let x1 = x0 + integral([v0 + v1, a0 - a1, j0 + j1], h);

        // This is h³ times the crackle at the end, from the quintic through both ends' a, j and s.
        let from_snaps = s1.mul_add(h * 9.0, s0 * (h * -3.0));
        let change = j1
            .mul_add(zero - 36.0, j0.mul_add(zero - 24.0, from_snaps))
            .mul_add(h, (a1 - a0) * (zero + 60.0));
        let size = change.length();
        let per_cube =
            size.simd_gt(load(simd, &field.strength) * NOISE).select((zero + 1.0) / (h * h * h), zero);
        let allowed = criterion(simd, field, size * per_cube).min(load(simd, &self.allowed) * 2.0);

        x1.store_where(is_active, &mut self.position);
        v1.store_where(is_active, &mut self.velocity);
        a1.store_where(is_active, &mut self.acceleration);
        j1.store_where(is_active, &mut self.jerk);
        s1.store_where(is_active, &mut self.snap);
        (change * per_cube).store_where(is_active, &mut self.crackle);
        self.allowed = is_active.select(allowed, load(simd, &self.allowed)).into();
        self.start = is_active.select(zero + now, load(simd, &self.start)).into();
        self.end = is_active.select(self.next_end(simd, now, dt, is_shared), load(simd, &self.end)).into();
    }

    /// The ends of steps that start `now`. Each is the longest power of two that is allowed and that divides `now`.
    #[inline(always)]
    fn next_end<S: Simd>(&self, simd: S, now: f64, dt: f64, is_shared: bool) -> Lanes<S> {
        const EXPONENT: u64 = 0x7ff << 52;
        const TICKS: f64 = (1u64 << 52) as f64;
        let longest = (1u64 << ((now * TICKS) as u64).trailing_zeros().min(52)) as f64 / TICKS;
        let mut steps: Column = (load(simd, &self.allowed) * dt.recip()).min(longest).into();
        for step in &mut steps {
            *step = f64::from_bits(step.to_bits() & EXPONENT);
        }
        let steps = load(simd, &steps);
        (if is_shared { Lanes::splat(simd, steps.reduce_min()) } else { steps }) + now
    }

    #[inline(always)]
    pub(super) fn is_finite(&self) -> bool {
        [self.position, self.velocity]
            .as_flattened()
            .as_flattened()
            .iter()
            .fold(true, |all, own| all & (own.abs() < 1e150))
    }
}

/// Σ terms[k] hᵏ/k!
#[inline(always)]
fn taylor<S: Simd>(terms: &[&Columns], h: Lanes<S>) -> Columns {
    let mut sum = Vectors::load(h.simd, terms[terms.len() - 1]);
    for order in (1..terms.len()).rev() {
        sum = sum.mul_add(h * (1.0 / order as f64), Vectors::load(h.simd, terms[order - 1]));
    }
    sum.stored()
}

/// The two-point Hermite quadrature of f over a step, from f₀ + f₁, f₀′ − f₁′ and f₀″ + f₁″.
#[inline(always)]
fn integral<S: Simd>([values, slopes, curvatures]: [Vectors<S>; 3], h: Lanes<S>) -> Vectors<S> {
    curvatures.mul_add(h * (1.0 / 12.0), slopes).mul_add(h * 0.2, values) * (h * 0.5)
}

/// Aarseth's step, η √((a s + j²)/(j c + s²)). It is infinite where the acceleration does not change.
#[inline(always)]
fn criterion<S: Simd>(simd: S, field: &Field, crackle: Lanes<S>) -> Lanes<S> {
    let acceleration =
        load(simd, &field.strength).mul_add(NOISE, Vectors::load(simd, &field.acceleration).length());
    let [jerk, snap] = [Vectors::load(simd, &field.jerk).length(), Vectors::load(simd, &field.snap).length()];
    let denominator = jerk.mul_add(crackle, snap * snap);
    let step = (acceleration.mul_add(snap, jerk * jerk) / denominator).sqrt() * ETA;
    denominator.simd_gt(0.0).select(step, Lanes::splat(simd, f64::INFINITY))
}
