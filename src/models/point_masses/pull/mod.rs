//! Gravity among a few bodies, in f64. Their coordinates are all the x, then all the y, then all the z.

pub(super) mod pairs;

use crate::base::bodies::Body;
use crate::base::params::Settings;
use crate::models::keys::{G, SOLVER};
use crate::physics::ode::{LANES, Law, Phase, Trial};
use fearless_simd::{Level, dispatch, f64x4, prelude::*};
use glam::DVec3;

/// One body's part of the coordinates, or of their rates.
pub(super) fn vector(numbers: &[f64], index: usize) -> DVec3 {
    let stride = numbers.len() / 3;
    DVec3::new(numbers[index], numbers[stride + index], numbers[2 * stride + index])
}

#[inline(always)]
fn axes(numbers: &[f64], stride: usize) -> [&[f64]; 3] {
    [&numbers[..stride], &numbers[stride..][..stride], &numbers[2 * stride..][..stride]]
}

fn set_vector(numbers: &mut [f64], index: usize, vector: DVec3) {
    let stride = numbers.len() / 3;
    (0..3).for_each(|axis| numbers[axis * stride + index] = vector[axis]);
}

pub(super) fn phase_of(bodies: &[Body]) -> Phase {
    let zeros = vec![0.0; 3 * bodies.len().next_multiple_of(LANES)];
    let mut phase = Phase { x: zeros.clone(), v: zeros };
    for (index, body) in bodies.iter().enumerate() {
        set_vector(&mut phase.x, index, body.position);
        set_vector(&mut phase.v, index, body.velocity);
    }
    phase
}

#[derive(Clone)]
pub(super) struct Pull {
    pub(super) masses: Vec<f64>,
    pub(super) g: f64,
    pub(super) softening: f64,
    /// Whether the law is center pull and not Newtonian gravity.
    pub(super) to_center: bool,
    level: Level,
}

impl Pull {
    /// The softening is apart from the settings, since a gentle change of G scales it.
    pub(super) fn new(masses: Vec<f64>, softening: f64, settings: &Settings) -> Self {
        Self {
            masses,
            g: settings.get(&G),
            softening,
            to_center: settings.get(&SOLVER) == "center",
            level: Level::new(),
        }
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
        self.accelerate(Trial { base: &phase.x, offset, v: &phase.v }, &mut out);
        out
    }

    /// 1/√(r² + ε²), or 0 where that has no limit.
    pub(super) fn nearness(&self, gap: DVec3) -> f64 {
        let squared = gap.length_squared() + self.softening * self.softening;
        if squared > 0.0 { squared.sqrt().recip() } else { 0.0 }
    }

    pub(super) fn potentials(&self, x: &[f64]) -> Vec<f64> {
        let (count, total, center) = (self.masses.len(), self.masses.iter().sum::<f64>(), self.mean(x));
        let depth = |own: usize| {
            let place = vector(x, own);
            let of = |other: usize| self.masses[other] * self.nearness(vector(x, other) - place);
            match self.to_center {
                true => (total - self.masses[own]) * self.nearness(center - place),
                false => (0..count).filter(|&other| other != own).map(of).sum(),
            }
        };
        (0..count).map(|own| 0.0 - self.g * depth(own)).collect()
    }

    /// Every body sums the same sources in the same order, so two that are listed alike stay together.
    #[inline(always)]
    fn all_pairs<S: Simd>(&self, simd: S, Trial { base, offset, .. }: Trial<'_>, out: &mut [f64]) {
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
            for (other, &mass) in self.masses[..self.masses.len().min(stride)].iter().enumerate().rev() {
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

    fn center_pull(&self, Trial { base, offset, .. }: Trial<'_>, out: &mut [f64]) {
        let (total, [middle, shift]) =
            (self.masses.iter().sum::<f64>(), [base, offset].map(|part| self.mean(part)));
        for (index, mass) in self.masses.iter().enumerate() {
            let toward = (middle - vector(base, index)) + (shift - vector(offset, index));
            set_vector(out, index, self.g * (total - mass) * self.nearness(toward).powi(3) * toward);
        }
    }
}

impl Law for Pull {
    fn accelerate(&self, trial: Trial<'_>, out: &mut [f64]) {
        if self.to_center {
            self.center_pull(trial, out);
        } else {
            dispatch!(self.level, simd => self.all_pairs(simd, trial, out));
        }
    }

    fn energies(&self, phase: &Phase) -> [f64; 2] {
        let motion: f64 =
            self.bodies(&phase.x, &phase.v).map(|body| body.mass * body.velocity.length_squared()).sum();
        let depth: f64 =
            self.masses.iter().zip(self.potentials(&phase.x)).map(|(mass, own)| mass * own).sum();
        // Under true gravity each pair has been counted twice.
        [motion / 2.0, if self.to_center { depth } else { depth / 2.0 }]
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

    fn crash_within(&self, phase: &Phase, dt: f64) -> Option<f64> {
        pairs::collision_within(self, phase, dt).map(|(_, soon)| soon)
    }
}
