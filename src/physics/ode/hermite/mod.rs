//! Point masses with individual block time steps, in f64: the sixth-order Hermite scheme of Nitadori and Makino
//! (arXiv:0708.0738), with Aarseth's step criterion.
//!
//! *Sources* pull every body, and each has its own step. *Test particles* pull nothing, and eight of them share a
//! step. Every sum runs over the sources in one order, so results have the same bits on any number of threads.

mod field;
mod group;
mod lanes;
#[cfg(test)]
mod tests;

use super::Stall;
use crate::base::bodies::Body;
use crate::base::cancellation;
use fearless_simd::{Level, dispatch};
use field::{Predicted, Sources};
use glam::DVec3;
use group::Group;
use lanes::{LANES, vector_in};
use rayon::prelude::*;
use std::collections::HashMap;

/// A step under this share of the longest block means a collision.
const SHORTEST: f64 = 1.0 / (1u64 << 44) as f64;
/// One longest block may have the first number of shorter ones. Their total is extrapolated after each batch of
/// the second number.
const MOST_BLOCKS: (f64, u32) = (1e6, 1 << 14);
/// Fewer interactions than this are not worth waking another thread for.
const PAIRS_PER_TASK: usize = 12_000;
/// Test particles are scheduled in batches of this many groups.
const BATCH: usize = 32;

/// The bodies' masses and their law.
#[derive(Clone, Copy)]
pub(crate) struct Newtonian<'a> {
    pub(crate) masses: &'a [f64],
    /// The indices of the bodies that pull, in rising order.
    pub(crate) sources: &'a [u32],
    pub(crate) g: f64,
    pub(crate) softening: f64,
}

#[derive(Clone)]
pub(crate) struct Hermite {
    /// The index of each source, and of each test particle.
    indices: [Vec<u32>; 2],
    sources: Vec<Group>,
    tests: Vec<Group>,
    /// The sources at the present block time.
    predicted: Vec<Predicted>,
    /// The earliest end of a step in each batch of test particles.
    batches_due: Vec<f64>,
    softening_squared: f64,
    /// Whether two bodies start at one place with different velocities.
    is_singular: bool,
    level: Level,
}

impl Hermite {
    /// `state` gives each body's position and velocity.
    pub(crate) fn new(law: Newtonian<'_>, state: impl Fn(usize) -> [DVec3; 2] + Sync) -> Self {
        let tests = (0..law.masses.len() as u32).filter(|index| law.sources.binary_search(index).is_err());
        let indices = [law.sources.to_vec(), tests.collect()];
        let body = |&index: &u32| {
            let [position, velocity] = state(index as usize);
            Body { position, velocity, mass: law.masses[index as usize] }
        };
        let group = |indices: &[u32]| Group::new(&Vec::from_iter(indices.iter().map(body)), law.g);
        let [sources, tests]: [Vec<Group>; 2] =
            indices.each_ref().map(|all| all.par_chunks(LANES).map(group).collect());
        let mut hermite = Self {
            predicted: vec![Predicted::default(); sources.len()],
            batches_due: vec![0.0; tests.len().div_ceil(BATCH)],
            softening_squared: law.softening * law.softening,
            is_singular: starts_in_collision(law, &state),
            level: Level::new(),
            indices,
            sources,
            tests,
        };
        // The snap depends on the accelerations, which the first pass finds.
        (0..2).for_each(|_| hermite.find_first_field());
        hermite
    }

    fn find_first_field(&mut self) {
        self.predict_sources(0.0, 1.0);
        let Self { softening_squared, level, .. } = *self;
        let sources = Sources { groups: &self.predicted, count: self.indices[0].len(), softening_squared };
        self.sources.par_iter_mut().chain(&mut self.tests).for_each(|group| {
            dispatch!(level, simd => group.set_field(simd, &sources.field_at_all(simd, &group.predict(simd, 0.0, 1.0))));
        });
    }

    /// Each body's index, with its position and velocity. It must not be called during a step.
    pub(crate) fn states(&self) -> impl Iterator<Item = (usize, [DVec3; 2])> {
        self.indices.iter().zip([&self.sources, &self.tests]).flat_map(|(indices, groups)| {
            let state =
                |(slot, &index): (usize, &u32)| (index as usize, groups[slot / LANES].state(slot % LANES));
            indices.iter().enumerate().map(state)
        })
    }

    /// The position and the velocity of the body with this index at the present block time, if it is a source.
    pub(crate) fn source_state(&self, index: u32) -> Option<[DVec3; 2]> {
        let slot = self.indices[0].binary_search(&index).ok()?;
        let group = &self.predicted[slot / LANES];
        Some([&group.position, &group.velocity].map(|columns| vector_in(columns, slot % LANES)))
    }

    /// Takes one longest block of `dt`, after which all bodies are synchronized. `observe` is called at each block
    /// time, with the share of `dt` that has passed.
    pub(crate) fn advance(&mut self, dt: f64, mut observe: impl FnMut(&Self, f64)) -> Result<(), Stall> {
        if self.is_singular {
            return Err(Stall::Singular(0.0));
        }
        self.begin(dt);
        let (mut now, mut batch_start) = (0.0, 0.0);
        for blocks in 1u32.. {
            let sources_due = dispatch!(self.level, simd => earliest(simd, &self.sources));
            let tests_due = self.batches_due.iter().copied().fold(1.0, f64::min);
            let before = std::mem::replace(&mut now, sources_due.min(tests_due));
            if now - before < SHORTEST {
                self.stop_at(before, dt);
                // If even the first step is that short, it is the longest block that is too long.
                return Err(if blocks == 1 { Stall::TooManySubsteps } else { Stall::Singular(before * dt) });
            }
            let active = self.predict_sources(now, dt);
            self.step_sources(active, now, dt);
            if now == tests_due {
                self.step_tests(now, dt);
            }
            observe(self, now);
            if now == 1.0 {
                break;
            }
            let is_batch_over = blocks.is_multiple_of(MOST_BLOCKS.1);
            if is_batch_over
                && (now - std::mem::replace(&mut batch_start, now)) * MOST_BLOCKS.0 < MOST_BLOCKS.1.into()
            {
                self.stop_at(now, dt);
                return Err(Stall::TooManySubsteps);
            } else if cancellation::is_canceled() {
                return Err(Stall::Canceled);
            }
        }
        let is_finite =
            self.sources.iter().all(Group::is_finite) && self.batches_due.iter().all(|due| !due.is_nan());
        is_finite.then_some(()).ok_or(Stall::NotFinite)
    }

    fn begin(&mut self, dt: f64) {
        let level = self.level;
        dispatch!(level, simd => for group in &mut self.sources {
            group.begin(simd, dt, false);
        });
        let batches = self.tests.par_chunks_mut(BATCH).zip(&mut self.batches_due).with_min_len(16);
        batches.for_each(|(batch, due)| {
            dispatch!(level, simd => {
                for group in batch.iter_mut() {
                    group.begin(simd, dt, true);
                }
                *due = earliest(simd, batch);
            });
        });
    }

    /// Returns how many sources end a step `now`.
    fn predict_sources(&mut self, now: f64, dt: f64) -> usize {
        dispatch!(self.level, simd => {
            let mut active = 0;
            for (group, predicted) in self.sources.iter().zip(&mut self.predicted) {
                *predicted = group.predict(simd, now, dt);
                active += group.active(simd, now).count_ones() as usize;
            }
            active
        })
    }

    fn step_sources(&mut self, active: usize, now: f64, dt: f64) {
        let Self { softening_squared, level, .. } = *self;
        let sources = Sources { groups: &self.predicted, count: self.indices[0].len(), softening_squared };
        let step = |(groups, predicted): (&mut [Group], &[Predicted])| {
            dispatch!(level, simd => for (group, predicted) in groups.iter_mut().zip(predicted) {
                let active = group.active(simd, now);
                if active != 0 {
                    group.correct(simd, &sources.field_at_some(simd, predicted, active), [now, dt], false);
                }
            });
        };
        match active * sources.count / PAIRS_PER_TASK {
            0 | 1 => step((&mut self.sources, &self.predicted)),
            tasks => {
                let groups = self.sources.len().div_ceil(tasks);
                self.sources.par_chunks_mut(groups).zip(self.predicted.par_chunks(groups)).for_each(step);
            }
        }
    }

    /// A batch in which a number has overflowed is then due at NaN, which is never.
    fn step_tests(&mut self, now: f64, dt: f64) {
        let Self { softening_squared, level, .. } = *self;
        let sources = Sources { groups: &self.predicted, count: self.indices[0].len(), softening_squared };
        let step = |(batch, due): (&mut [Group], &mut f64)| {
            dispatch!(level, simd => {
                let mut is_finite = true;
                for group in batch.iter_mut() {
                    if group.active(simd, now) != 0 {
                        group.step_together(simd, sources, now, dt);
                        is_finite &= group.is_finite();
                    }
                }
                *due = if is_finite { earliest(simd, batch) } else { f64::NAN };
            });
        };
        let is_due = |(_, due): &(&mut [Group], &mut f64)| **due == now;
        if self.batches_due.iter().filter(|&&due| due == now).count() < 8 {
            self.tests.chunks_mut(BATCH).zip(&mut self.batches_due).filter(is_due).for_each(step);
        } else {
            self.tests.par_chunks_mut(BATCH).zip(&mut self.batches_due).filter(is_due).for_each(step);
        }
    }

    /// Brings all bodies to one time after a failure, so that those that caused it can be found.
    fn stop_at(&mut self, now: f64, dt: f64) {
        for group in self.sources.iter_mut().chain(&mut self.tests) {
            let predicted = dispatch!(self.level, simd => group.predict(simd, now, dt));
            let body = |lane: usize| Body {
                position: vector_in(&predicted.position, lane),
                velocity: vector_in(&predicted.velocity, lane),
                mass: 0.0,
            };
            *group = Group::new(&std::array::from_fn::<Body, LANES, _>(body), 0.0);
        }
    }

    /// All that the next steps depend on, besides the law.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        [
            &[f64::from(self.is_singular)],
            bytemuck::cast_slice(&self.sources),
            bytemuck::cast_slice(&self.tests),
        ]
        .concat()
    }

    /// The inverse of [`Self::numbers`], for the same law.
    pub(crate) fn set_numbers(&mut self, numbers: &[f64]) -> Option<()> {
        let [sources, tests] =
            [&mut self.sources, &mut self.tests].map(|all| bytemuck::cast_slice_mut::<Group, f64>(all));
        let (&is_singular, numbers) =
            numbers.split_first().filter(|(_, rest)| rest.len() == sources.len() + tests.len())?;
        sources.copy_from_slice(&numbers[..sources.len()]);
        tests.copy_from_slice(&numbers[sources.len()..]);
        self.is_singular = is_singular != 0.0;
        Some(())
    }
}

/// The earliest end of a step, or else of the longest block.
#[inline(always)]
fn earliest<S: fearless_simd::Simd>(simd: S, groups: &[Group]) -> f64 {
    let mut earliest = 1.0;
    for group in groups {
        earliest = group.due(simd).min(earliest);
    }
    earliest
}

/// Whether a body is at a source's place and moves otherwise. The first step would not notice, since bodies at one
/// place do not pull each other.
fn starts_in_collision(law: Newtonian<'_>, state: impl Fn(usize) -> [DVec3; 2]) -> bool {
    let place = |index: usize| (state(index)[0] + 0.0).to_array().map(f64::to_bits);
    let pulling =
        law.sources.iter().map(|&index| index as usize).filter(|&index| law.g * law.masses[index] > 0.0);
    let sources: HashMap<[u64; 3], usize, foldhash::fast::RandomState> =
        pulling.map(|index| (place(index), index)).collect();
    let collides =
        |index: usize| sources.get(&place(index)).is_some_and(|&source| state(source) != state(index));
    law.softening == 0.0 && (0..law.masses.len()).any(collides)
}
