//! The force on each body, by whichever solver is chosen. After every step and change it is that of
//! the present positions, so it never has to be saved.

use super::Cloud;
use super::center::LEAST_SOFTENING_SQUARED;
use super::columns::{LANES, Point, widened};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::text;
use crate::models::Purpose;
use crate::models::keys::{SOLVER, TOLERANCE};
use crate::physics::NotFinite;
use crate::physics::gravity::{Gravity, Method};
use fearless_simd::{f32x16, f64x8, prelude::*};
use glam::{DVec3, Vec3, Vec4};
use std::ops::Range;

/// Hidden bodies only have to be about right when they come back.
pub(super) const FOR_HIDDEN: Method = Method::Tree { tolerance: 1e-2 };
/// Nearer than the root of this, softening included, a body feels no center pull.
const AT_THE_CENTER: f64 = 1e-24;
/// The most bodies for `direct`, whose step then takes minutes; and the most to draw, when it takes seconds.
const MOST_DIRECT: (usize, usize) = (2_000_000, 300_000);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Solver {
    Center,
    True(Method),
}

impl Solver {
    pub(crate) fn of(settings: &Settings) -> Self {
        match settings.get(&SOLVER) {
            "direct" => Self::True(Method::Direct),
            "tree" => Self::True(Method::Tree { tolerance: settings.get(&TOLERANCE) as f32 }),
            _ => Self::Center,
        }
    }

    pub(crate) fn is_true(self) -> bool {
        self != Self::Center
    }

    pub(super) fn check_count(self, count: usize, purpose: Purpose) -> Result<()> {
        let most = if purpose == Purpose::Pictures { MOST_DIRECT.1 } else { MOST_DIRECT.0 };
        if self == Self::True(Method::Direct) && count > most {
            return Err(Error::input(format!(
                "the direct solver would take too long over {}; use the tree, or at most {}",
                text::bodies(count),
                text::grouped(most as u64)
            )));
        }
        Ok(())
    }
}

/// In internal units, with G = 1.
pub(super) struct Field {
    pub(super) solver: Solver,
    pub(super) shown: Range<usize>,
    pub(super) softening: f64,
    pub(super) center: DVec3,
    pub(super) mass: f64,
    gravity: Gravity,
    /// Hidden bodies get a solution of their own, so that keeping them changes no other body's bits.
    hidden: Option<Gravity>,
}

impl Cloud {
    /// Tells the field all but the bodies.
    pub(super) fn set_field(&mut self) {
        let Self { field, shown, .. } = self;
        (field.shown, field.softening, field.center, field.mass) =
            (shown.clone(), self.softening / self.scale.length, self.center, self.mass_sum);
        if self.purpose == Purpose::Numbers || shown.end >= self.columns.len() || !field.solver.is_true() {
            field.hidden = None;
        } else {
            field.hidden.get_or_insert_with(Gravity::new);
        }
    }

    /// The mass that each slot has in the hidden bodies' solution. A scene's reserve moves under its own
    /// gravity, since a few heavy bodies would stir it hot. A file's may be millions, which cost less
    /// with no mass.
    pub(super) fn hidden_masses(&self) -> impl Fn(usize) -> f32 + Sync {
        let (own, columns) =
            (if self.blueprint().is_some() { &self.kept_masses[..] } else { &[] }, &self.columns);
        let share = (self.mass_sum / own.iter().copied().map(f64::from).sum::<f64>()) as f32;
        move |slot| own.get(slot).map_or_else(|| columns.get(slot).mass, |mass| mass * share)
    }

    /// Brings the forces up to date with the host's bodies. Where that fails outside a step, the next
    /// step fails too.
    pub(super) fn solve(&mut self) -> std::result::Result<(), NotFinite> {
        self.set_field();
        if let Some(outcome) = self.solve_on_gpu() {
            return outcome;
        }
        let Solver::True(method) = self.field.solver else { return Ok(()) };
        let (columns, first, softening) = (&self.columns, self.shown.start, self.field.softening as f32);
        let body = |slot: usize| columns.position_and_mass(slot);
        self.field.gravity.solve(method, softening, self.shown.len(), |index| body(first + index))?;
        let Some(mut hidden) = self.field.hidden.take() else { return Ok(()) };
        let outcome = {
            let mass = self.hidden_masses();
            hidden.solve(FOR_HIDDEN, softening, columns.len(), |slot| body(slot).with_w(mass(slot)))
        };
        self.field.hidden = Some(hidden);
        outcome
    }
}

impl Field {
    pub(super) fn new(solver: Solver) -> Self {
        Self {
            solver,
            shown: 0..0,
            softening: 0.0,
            center: DVec3::ZERO,
            mass: 0.0,
            gravity: Gravity::new(),
            hidden: None,
        }
    }

    pub(super) fn has_hidden(&self) -> bool {
        self.hidden.is_some()
    }

    /// Takes the forces that the GPU computed, which cover every slot or none.
    pub(super) fn adopt(&mut self, forces: &[Vec4]) {
        self.gravity.adopt(forces.get(self.shown.clone()).unwrap_or_default());
        self.hidden.iter_mut().for_each(|hidden| hidden.adopt(forces));
    }

    /// The acceleration of the sixteen bodies from a slot on, which are at `position`.
    #[inline(always)]
    pub(super) fn accelerations<S: Simd>(
        &self,
        first: usize,
        position: [f32x16<S>; 3],
        mass: f32x16<S>,
    ) -> [f32x16<S>; 3] {
        let simd = mass.simd;
        if self.solver.is_true() {
            let [x, y, z, _] = &self.stored::<LANES>(first);
            return [f32x16::from_slice(simd, x), f32x16::from_slice(simd, y), f32x16::from_slice(simd, z)];
        }
        let (mut toward, mut squared) =
            (position, f32x16::splat(simd, (self.softening.powi(2) as f32).max(LEAST_SOFTENING_SQUARED)));
        for axis in 0..3 {
            toward[axis] = -position[axis] + self.center[axis] as f32;
            squared = toward[axis].mul_add(toward[axis], squared);
        }
        // M in two parts, so that M − m keeps its digits when one body has nearly all the mass.
        let others = (-mass + self.mass as f32) + (self.mass - f64::from(self.mass as f32)) as f32;
        let strength = others / (squared * squared.sqrt());
        [toward[0] * strength, toward[1] * strength, toward[2] * strength]
    }

    /// The potential, and x·a, of the eight bodies from a slot on, which are at x from the center.
    #[inline(always)]
    pub(super) fn potentials_and_virials<S: Simd>(
        &self,
        first: usize,
        x: [f64x8<S>; 3],
        mass: f64x8<S>,
    ) -> [f64x8<S>; 2] {
        let simd = mass.simd;
        if self.solver.is_true() {
            let [ax, ay, az, potential] = &self.stored::<8>(first);
            let virial = x[0] * widened(simd, ax) + x[1] * widened(simd, ay) + x[2] * widened(simd, az);
            return [widened(simd, potential), virial];
        }
        let bare = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
        let squared = bare + self.softening * self.softening;
        let nearness = squared
            .simd_gt(AT_THE_CENTER)
            .select(f64x8::splat(simd, 1.0) / squared.sqrt(), f64x8::splat(simd, 0.0));
        let potential = (mass - self.mass) * nearness;
        [potential, potential * bare * nearness * nearness]
    }

    #[inline(always)]
    fn stored<const N: usize>(&self, first: usize) -> [[f32; N]; 4] {
        let mut columns = [[0.0; N]; 4];
        for (lane, slot) in (first..first + N).enumerate() {
            [columns[0][lane], columns[1][lane], columns[2][lane], columns[3][lane]] =
                self.solved(slot).to_array();
        }
        columns
    }

    #[inline(always)]
    fn solved(&self, slot: usize) -> Vec4 {
        match &self.hidden {
            _ if self.shown.contains(&slot) => self.gravity.at(slot - self.shown.start),
            Some(all) if slot < all.len() => all.at(slot),
            _ => Vec4::ZERO,
        }
    }

    /// The acceleration and the potential.
    #[inline]
    pub(super) fn at(&self, slot: usize, point: &Point) -> (DVec3, f64) {
        if self.solver == Solver::Center {
            return self.center_pull(point);
        }
        let both = self.solved(slot).as_dvec4();
        (both.truncate(), both.w)
    }

    #[inline]
    pub(super) fn acceleration(&self, slot: usize, point: &Point) -> Vec3 {
        self.at(slot, point).0.as_vec3()
    }

    #[inline]
    pub(super) fn center_pull(&self, point: &Point) -> (DVec3, f64) {
        let toward = self.center - point.position.as_dvec3();
        let squared = toward.length_squared() + self.softening * self.softening;
        let nearness = if squared > AT_THE_CENTER { squared.sqrt().recip() } else { 0.0 };
        let depth = (self.mass - f64::from(point.mass)) * nearness;
        (toward * (depth * nearness * nearness), -depth)
    }
}
