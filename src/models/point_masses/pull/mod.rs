//! Gravity among point masses, in f64.

pub(super) mod pairs;

use super::roles::Roles;
use crate::base::bodies::Body;
use crate::base::params::Settings;
use crate::models::keys::{G, SOLVER};
use crate::physics::ode::{LANES, Law, Newtonian, Phase, TrialState, set_vector, vector};
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use glam::DVec3;
use rayon::prelude::*;

/// Below this many pairs, the potentials are summed on one thread.
const PAIRS_PER_TASK: usize = 100_000;

#[inline(always)]
fn axes(numbers: &[f64], stride: usize) -> [&[f64]; 3] {
    [&numbers[..stride], &numbers[stride..][..stride], &numbers[2 * stride..][..stride]]
}

pub(super) fn phase_of(bodies: &[Body]) -> Phase {
    Phase::of_bodies(bodies.iter().map(|body| [body.position, body.velocity]))
}

#[derive(Clone)]
pub(super) struct Pull {
    pub(super) masses: Vec<f64>,
    pub(super) roles: Roles,
    pub(super) g: f64,
    pub(super) softening: f64,
    /// Whether the law is center pull and not Newtonian gravity.
    pub(super) to_center: bool,
    level: Level,
}

impl Pull {
    /// The softening is apart from the settings, since a gentle change of G scales it.
    pub(super) fn new(masses: Vec<f64>, roles: Roles, softening: f64, settings: &Settings) -> Self {
        Self {
            masses,
            roles,
            g: settings.get(&G),
            softening,
            to_center: settings.get(&SOLVER) == "center",
            level: Level::new(),
        }
    }

    /// The law among the prominent bodies alone.
    pub(super) fn among_prominent(&self) -> Self {
        let masses = Vec::from_iter(self.roles.prominent.iter().map(|&index| self.masses[index as usize]));
        Self { roles: Roles::all(masses.len()), masses, ..*self }
    }

    pub(super) fn has_crowd(&self) -> bool {
        self.roles.prominent.len() < self.masses.len()
    }

    pub(super) fn coordinates(&self) -> usize {
        3 * self.masses.len().next_multiple_of(LANES)
    }

    pub(super) fn bodies(&self, x: &[f64], v: &[f64]) -> impl Iterator<Item = Body> {
        let body = |(index, &mass): (usize, &f64)| Body {
            position: vector(x, index),
            velocity: vector(v, index),
            mass,
        };
        self.masses.iter().enumerate().map(body)
    }

    /// The mean of positions or velocities by mass, or a plain one where there is no mass.
    pub(super) fn mean(&self, numbers: &[f64]) -> DVec3 {
        let total: f64 = self.masses.iter().sum();
        let share = |mass: f64| if total > 0.0 { mass / total } else { 1.0 / self.masses.len() as f64 };
        self.masses.iter().enumerate().map(|(index, &mass)| share(mass) * vector(numbers, index)).sum()
    }

    pub(super) fn accelerations(&self, phase: &Phase) -> Vec<f64> {
        let (offset, mut out) = (&vec![0.0; phase.x.len()], vec![0.0; phase.x.len()]);
        self.accelerate(TrialState { base: &phase.x, offset, v: &phase.v }, &mut out);
        out
    }

    /// 1/√(r² + ε²), or 0 where that has no limit.
    pub(super) fn nearness(&self, gap: DVec3) -> f64 {
        let squared = gap.length_squared() + self.softening * self.softening;
        if squared > 0.0 { squared.sqrt().recip() } else { 0.0 }
    }

    pub(super) fn potentials(&self, x: &[f64]) -> Vec<f64> {
        if self.to_center {
            let (total, center) = (self.masses.iter().sum::<f64>(), self.mean(x));
            let depth =
                |(index, mass): (usize, &f64)| (total - mass) * self.nearness(center - vector(x, index));
            return self.masses.iter().enumerate().map(|own| 0.0 - self.g * depth(own)).collect();
        }
        let mut potentials = vec![[0.0; LANES]; x.len() / 3 / LANES];
        let fill = |(group, out): (usize, &mut [f64; LANES])| {
            *out = dispatch!(self.level, simd => self.potentials_from(simd, x, group * LANES));
        };
        let least_groups = PAIRS_PER_TASK.div_ceil(LANES * self.roles.sources.len().max(1));
        if potentials.len() < least_groups {
            potentials.iter_mut().enumerate().for_each(fill);
        } else {
            potentials.par_iter_mut().enumerate().with_min_len(least_groups).for_each(fill);
        }
        let mut potentials = potentials.into_flattened();
        potentials.truncate(self.masses.len());
        potentials
    }

    /// The potentials of one vector of bodies, from the index `first` on.
    #[inline(always)]
    fn potentials_from<S: Simd>(&self, simd: S, x: &[f64], first: usize) -> [f64; LANES] {
        let (columns, zero) = (axes(x, x.len() / 3), f64x4::splat(simd, 0.0));
        let (indices, mut depth) = (f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0]) + first as f64, zero);
        for other in self.roles.sources.iter().map(|&index| index as usize) {
            let mut squared = zero + self.softening * self.softening;
            for column in columns {
                let offset = f64x4::from_slice(simd, &column[first..first + LANES]) - column[other];
                squared = offset.mul_add(offset, squared);
            }
            let is_left_out = squared.simd_eq(zero) | indices.simd_eq(other as f64);
            depth += is_left_out.select(zero, (zero + self.masses[other]) / squared.sqrt());
        }
        (zero - depth * self.g).into()
    }

    /// Every body sums the same sources in the same order, so two that are listed alike stay together.
    #[inline(always)]
    fn all_pairs<S: Simd>(&self, simd: S, TrialState { base, offset, .. }: TrialState<'_>, out: &mut [f64]) {
        let (stride, zero) = (base.len() / 3, f64x4::splat(simd, 0.0));
        let (base, offset) = (axes(base, stride), axes(offset, stride));
        let soft = zero + self.softening * self.softening;
        for first in (0..stride / LANES).map(|group| group * LANES) {
            let (mut own_base, mut own_offset, mut sum) = ([zero; 3], [zero; 3], [zero; 3]);
            for axis in 0..3 {
                own_base[axis] = f64x4::from_slice(simd, &base[axis][first..first + LANES]);
                own_offset[axis] = f64x4::from_slice(simd, &offset[axis][first..first + LANES]);
            }
            // The sum runs backward, because lists tend to start with the heaviest body and small terms should be
            // added first.
            for other in self.roles.sources.iter().rev().map(|&index| index as usize) {
                let mass = self.masses[other];
                if mass == 0.0 {
                    continue;
                }
                let (mut from, mut squared) = ([zero; 3], soft);
                for axis in 0..3 {
                    from[axis] =
                        (own_base[axis] - base[axis][other]) + (own_offset[axis] - offset[axis][other]);
                    squared = from[axis].mul_add(from[axis], squared);
                }
                let strength = f64x4::splat(simd, -self.g * mass) / (squared * squared.sqrt());
                let strength = squared.simd_eq(zero).select(zero, strength);
                for axis in 0..3 {
                    sum[axis] = from[axis].mul_add(strength, sum[axis]);
                }
            }
            for axis in 0..3 {
                let lanes = &mut out[axis * stride + first..][..LANES];
                sum[axis].store_slice(lanes);
                lanes.iter_mut().skip(self.masses.len() - first).for_each(|spare| *spare = 0.0);
            }
        }
    }

    fn center_pull(&self, TrialState { base, offset, .. }: TrialState<'_>, out: &mut [f64]) {
        let (total, [middle, shift]) =
            (self.masses.iter().sum::<f64>(), [base, offset].map(|part| self.mean(part)));
        for (index, mass) in self.masses.iter().enumerate() {
            let toward = (middle - vector(base, index)) + (shift - vector(offset, index));
            set_vector(out, index, self.g * (total - mass) * self.nearness(toward).powi(3) * toward);
        }
    }
}

impl Law for Pull {
    fn accelerate(&self, trial: TrialState<'_>, out: &mut [f64]) {
        if self.to_center {
            self.center_pull(trial, out);
        } else {
            dispatch!(self.level, simd => self.all_pairs(simd, trial, out));
        }
    }

    fn energies(&self, phase: &Phase) -> [f64; 2] {
        let motion: f64 =
            self.bodies(&phase.x, &phase.v).map(|body| body.mass * body.velocity.length_squared()).sum();
        let mut potentials = self.potentials(&phase.x);
        if !self.to_center {
            // Each pair of sources has been counted twice.
            self.roles.sources.iter().for_each(|&index| potentials[index as usize] /= 2.0);
        }
        [motion / 2.0, self.masses.iter().zip(potentials).map(|(mass, own)| mass * own).sum()]
    }

    /// Returns the energies that errors are measured by. Massless bodies have no energy, so theirs is taken per
    /// unit of mass.
    fn judged_energies(&self, phase: &Phase) -> [f64; 2] {
        if self.masses.iter().filter(|&&mass| mass > 0.0).count() > 1 {
            return self.energies(phase);
        }
        let drift = self.mean(&phase.v);
        let motion: f64 =
            self.bodies(&phase.x, &phase.v).map(|body| body.velocity.distance_squared(drift)).sum();
        [motion / 2.0, self.potentials(&phase.x).iter().sum()]
    }

    fn newtonian(&self) -> Option<Newtonian<'_>> {
        let Self { g, softening, .. } = *self;
        (!self.to_center).then_some(Newtonian {
            masses: &self.masses,
            sources: &self.roles.sources,
            g,
            softening,
        })
    }

    fn recorded(&self) -> Option<&[u32]> {
        self.has_crowd().then_some(&self.roles.prominent)
    }

    fn crash_within(&self, phase: &Phase, dt: f64) -> Option<f64> {
        pairs::collision_within(self, phase, dt).map(|(_, soon)| soon)
    }
}
