//! One step of the gas on the CPU: [`CpuGas::begin`], then [`CpuGas::advance`] in place of each of gravity's drifts,
//! and [`CpuGas::finish`] after gravity's last kick.

use super::law::GasLaw;
use super::leaf::{self, Fluid, Kicked, Motion, Order, Rates};
use super::particle::GasParticle;
use super::search::BoxTree;
use super::steps::{self, NEIGHBOR_RATIO};
use super::{Gas, density, force};
use crate::base::cancellation;
use crate::physics::StepError;
use crate::physics::block_steps::TICKS;
use crate::physics::forces::Conditions;
use crate::physics::particles::{BLOCKS_PER_TASK, LANES, Particle, Particles};
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// The leaves in a task of a pass that sums over neighbors, and the fewest in one of a pass that does not.
const LEAVES_PER_TASK: (usize, usize) = (16, 256);

#[derive(Default)]
pub(in crate::physics) struct CpuGas {
    motions: Vec<Motion>,
    fluids: Vec<Fluid>,
    rates: Vec<Rates>,
    kicked: Vec<Kicked>,
    /// Each gas body's index, with its leaf times [`LANES`] plus its lane. They are in the order of the bodies.
    slots: Vec<[u32; 2]>,
    tree: BoxTree,
    law: GasLaw,
    tick_time: f32,
    tick: u32,
    /// The next tick at which a leaf's step ends.
    due: u32,
}

impl CpuGas {
    /// Computes the densities and the forces of gas that has none yet.
    pub(in crate::physics) fn start(
        &mut self,
        gas: &mut Gas,
        bodies: &mut Particles,
        conditions: &Conditions,
    ) {
        self.begin(gas, bodies, conditions, 0.0);
        self.evaluate();
        self.store(gas);
        gas.publish(bodies, conditions, 0.0);
    }

    /// Sorts the gas into leaves for a step of `dt`.
    pub(in crate::physics) fn begin(
        &mut self,
        gas: &Gas,
        bodies: &Particles,
        conditions: &Conditions,
        dt: f64,
    ) {
        let Some(law) = gas.law(conditions) else { return *self = Self::default() };
        let body = |number: usize| bodies.get(gas.particles[number].body as usize);
        let order = Order::new(gas.particles.len(), |number| body(number).position);
        let leaves = order.leaves();
        self.motions.resize(leaves, Motion::default());
        self.fluids.resize(leaves, Fluid::default());
        self.rates.resize(leaves, Rates::default());
        self.kicked.resize(leaves, Kicked::default());
        let parts = (&mut self.motions, &mut self.fluids, &mut self.rates, &mut self.kicked).into_par_iter();
        parts.enumerate().with_min_len(LEAVES_PER_TASK.1).for_each(
            |(number, (motion, fluid, rates, kicked))| {
                leaf::pack((motion, fluid, rates, kicked), |lane| {
                    let (number, is_own) = order.at(number, lane);
                    let particle = body(number);
                    (
                        gas.particles[number],
                        Particle { mass: if is_own { particle.mass } else { 0.0 }, ..particle },
                    )
                });
            },
        );
        self.slots.clear();
        self.slots.extend(gas.particles.iter().zip(order.slots()).map(|(own, slot)| [own.body, slot]));
        (self.law, self.tick_time, self.tick, self.due) = (law, (dt / f64::from(TICKS)) as f32, 0, 0);
    }

    /// Moves the gas on to a tick, with the velocities that gravity's last kick has left. `share` gives each body's step
    /// under gravity, as a share of the whole.
    pub(in crate::physics) fn advance(
        &mut self,
        bodies: &mut Particles,
        share: impl Fn(usize) -> f32 + Sync,
        to: u32,
    ) -> Result<(), StepError> {
        if self.slots.is_empty() {
            return Ok(());
        }
        self.receive_kick(bodies, share);
        while self.tick < to {
            if cancellation::is_canceled() {
                return Err(StepError::Canceled);
            } else if self.tick == 0 {
                self.tree.fit(Level::new(), &self.motions, &self.fluids);
            } else if self.tick == self.due {
                self.evaluate();
                self.close_steps();
            }
            if self.tick == self.due {
                self.open_steps()?;
            }
            self.drift(to.min(self.due));
        }
        self.send(bodies);
        Ok(())
    }

    /// Ends the step of every leaf.
    pub(in crate::physics) fn finish(&mut self, gas: &mut Gas, bodies: &mut Particles) {
        if !self.slots.is_empty() {
            self.receive_kick(bodies, |_| 0.0);
            self.evaluate();
            self.close_steps();
            self.send(bodies);
            self.store(gas);
        }
    }

    /// The position of each gas body at the start of the step, until the first [`Self::advance`].
    pub(in crate::physics) fn positions(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.slots.iter().map(|&[body, slot]| {
            (
                body as usize,
                leaf::vector(&self.motions[slot as usize / LANES].position, slot as usize % LANES),
            )
        })
    }

    fn receive_kick(&mut self, bodies: &Particles, share: impl Fn(usize) -> f32 + Sync) {
        let leaves = (&mut self.motions, &mut self.kicked).into_par_iter().with_min_len(LEAVES_PER_TASK.1);
        leaves.for_each(|(motion, kicked)| {
            kicked.gravity_ticks = TICKS;
            for (lane, body) in kicked.bodies.map(|body| body as usize).into_iter().enumerate() {
                let ticks = share(body) * TICKS as f32;
                kicked.gravity_ticks = kicked.gravity_ticks.min(ticks as u32);
                steps::receive_kick(
                    (motion, kicked),
                    lane,
                    bodies.get(body).velocity,
                    [self.tick as f32, ticks],
                );
            }
        });
    }

    fn send(&self, bodies: &mut Particles) {
        bodies.blocks_mut().with_min_len(BLOCKS_PER_TASK).for_each(|(block, range)| {
            let first = self.slots.partition_point(|&[body, _]| (body as usize) < range.start);
            for &[body, slot] in
                self.slots[first..].iter().take_while(|&&[body, _]| (body as usize) < range.end)
            {
                let (number, lane) = (slot as usize / LANES, slot as usize % LANES);
                let (motion, velocity) =
                    (&self.motions[number], leaf::vector(&self.kicked[number].velocity, lane));
                let particle = Particle {
                    position: leaf::vector(&motion.position, lane),
                    velocity,
                    mass: motion.mass[lane],
                };
                block.set(body as usize - range.start, particle);
            }
        });
    }

    fn store(&self, gas: &mut Gas) {
        let particle = |&[_, slot]: &[u32; 2]| -> GasParticle {
            let number = slot as usize / LANES;
            leaf::unpack(
                &self.fluids[number],
                &self.rates[number],
                &self.kicked[number],
                slot as usize % LANES,
            )
        };
        self.slots
            .par_iter()
            .with_min_len(LEAVES_PER_TASK.1 * LANES)
            .map(particle)
            .collect_into_vec(&mut gas.particles);
        gas.radiated += self.kicked.iter().map(|kicked| kicked.radiated).sum::<f64>();
    }

    /// Runs the density pass and the force pass on the leaves whose steps end now.
    fn evaluate(&mut self) {
        let Self { motions, fluids, rates, kicked, tree, law, tick, .. } = self;
        let (level, is_active) = (Level::new(), |leaf: usize| kicked[leaf].interval.end == *tick);
        tree.fit(level, motions, fluids);
        for_each_leaf(fluids, is_active, |target, queue| {
            dispatch!(level, simd => density::solve(simd, target, (motions, tree), law, queue));
        });
        tree.fit(level, motions, fluids);
        for_each_leaf(rates, is_active, |target, queue| {
            dispatch!(level, simd => force::solve(simd, target, (motions, fluids, tree), law, queue));
        });
    }

    fn close_steps(&mut self) {
        let leaves =
            (&mut self.kicked, &self.motions, &self.rates).into_par_iter().with_min_len(LEAVES_PER_TASK.1);
        leaves.filter(|(kicked, ..)| kicked.interval.end == self.tick).for_each(|(kicked, motion, rates)| {
            let ticks = kicked.interval.end - kicked.interval.begin;
            steps::half_kick(kicked, motion, rates, ticks as i32, self.tick_time);
        });
    }

    /// Begins a new step for each leaf whose step has ended, and shortens those of its neighbors where they must be.
    fn open_steps(&mut self) -> Result<(), StepError> {
        let Self { motions, rates, kicked, tree, tick, tick_time, .. } = self;
        let (level, limits) = (Level::new(), Vec::from_iter(kicked.iter().map(|_| AtomicU32::new(TICKS))));
        let limit_neighbors = |queue: &mut Vec<u32>, leaf: usize| {
            let wanted = steps::wanted_ticks(&rates[leaf], &kicked[leaf], *tick, *tick_time);
            limits[leaf].fetch_min(wanted, Relaxed);
            if wanted * NEIGHBOR_RATIO < TICKS {
                for &near in dispatch!(level, simd => tree.leaves_near(simd, &tree.region(leaf), true, queue))
                {
                    limits[near as usize].fetch_min(wanted * NEIGHBOR_RATIO, Relaxed);
                }
            }
        };
        let leaves = (0..kicked.len()).into_par_iter().with_min_len(LEAVES_PER_TASK.1);
        leaves.filter(|&leaf| kicked[leaf].interval.end == *tick).for_each_init(Vec::new, limit_neighbors);
        let leaves = (kicked, &*motions, &*rates, limits).into_par_iter().with_min_len(LEAVES_PER_TASK.1);
        let ends = leaves.map(|(kicked, motion, rates, limit)| {
            let limit = Some(limit.into_inner()).filter(|&limit| limit > 0)?;
            let ticks = steps::reschedule(&mut kicked.interval, *tick, limit);
            if ticks != 0 {
                steps::half_kick(kicked, motion, rates, ticks, *tick_time);
            }
            Some(kicked.interval.end)
        });
        self.due = ends.try_reduce(|| TICKS, |a, b| Some(a.min(b))).ok_or(StepError::GasTooFast)?;
        Ok(())
    }

    fn drift(&mut self, to: u32) {
        let Self { motions, fluids, rates, kicked, law, tick, tick_time, .. } = self;
        let (level, leaves) = (Level::new(), (motions, fluids, &*rates, &*kicked).into_par_iter());
        leaves.with_min_len(LEAVES_PER_TASK.1).for_each(|(motion, fluid, rates, kicked)| {
            dispatch!(level, _ => steps::drift((motion, fluid), (rates, kicked), [*tick, to], *tick_time, law));
        });
        *tick = to;
    }
}

/// Runs a pass on the part of each active leaf that it writes. The pass also gets the leaf's number, and room for a
/// search.
fn for_each_leaf<T: Send>(
    parts: &mut [T],
    is_active: impl Fn(usize) -> bool,
    pass: impl Fn((usize, &mut T), &mut Vec<u32>) + Sync,
) {
    let active = Vec::from_iter(parts.iter_mut().enumerate().filter(|&(leaf, _)| is_active(leaf)));
    let tasks = active.into_par_iter().with_min_len(LEAVES_PER_TASK.0 / 2).with_max_len(LEAVES_PER_TASK.0);
    tasks.for_each_init(|| Vec::with_capacity(256), |queue, target| pass(target, queue));
}
