//! One step of the gas on a GPU, by the same calls as in [`CpuGas`](super::CpuGas). The CPU sorts the gas into
//! leaves before the step and gets it back afterward, so stars form by the same code on both devices.

use super::Gas;
use super::law::GasLaw;
use super::leaf::Order;
use super::particle::GasParticle;
use crate::base::cancellation;
use crate::base::error::{Error, Result};
use crate::gpu::compute::{ChunkedBuffer, Device, Kernel, Work};
use crate::gpu::shader;
use crate::physics::StepError;
use crate::physics::block_steps::TICKS;
use crate::physics::forces::Conditions;
use crate::physics::particles::LANES;
use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use rayon::prelude::*;
use wgpu::Buffer;

const EXCHANGE: Kernel = Kernel::new(shader!("physics/gas_exchange"), 64, 40.0);
const BOXES: Kernel = Kernel::new(shader!("physics/gas_boxes"), 64, 200.0);
const DENSITY: Kernel = Kernel::new(shader!("physics/gas_density"), 64, 2000.0);
const FORCE: Kernel = Kernel::new(shader!("physics/gas_force"), 64, 2000.0);
const STEPS: Kernel = Kernel::new(shader!("physics/gas_steps"), 64, 500.0);
const DRIFT: Kernel = Kernel::new(shader!("physics/gas_drift"), 64, 40.0);

/// The modes of gas_exchange.wgsl and of gas_steps.wgsl.
const LOAD: u32 = 0;
const RECEIVE_KICK: u32 = 1;
const SEND: u32 = 2;
const CLOSE: u32 = 0;
const OPEN: u32 = 1;
/// This bit in a slot's body marks a spare lane.
const SPARE: u32 = 1 << 31;

/// `Job` in gas.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Job {
    law: GasLaw,
    count: u32,
    mode: u32,
    tick: u32,
    tick_time: f32,
    first: u32,
    end: u32,
    levels: u32,
    level_starts: [u32; 8],
}

/// `Slot` in gas.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Slot {
    particle: GasParticle,
    radiated: f32,
    pressure_term: f32,
    sound_speed: f32,
}

/// The positions, the velocities and in `w` the levels under gravity of all particles, of which the first so many are `bodies`.
#[derive(Clone, Copy)]
pub(in crate::physics) struct BodyBuffers<'a> {
    pub(in crate::physics) positions: &'a ChunkedBuffer<Vec4>,
    pub(in crate::physics) velocities: &'a ChunkedBuffer<Vec4>,
    pub(in crate::physics) levels: &'a ChunkedBuffer<Vec4>,
    pub(in crate::physics) bodies: usize,
}

pub(in crate::physics) struct GpuGas {
    /// The most leaves that the buffers hold.
    capacity: usize,
    slots: Buffer,
    motions: Buffer,
    intervals: Buffer,
    boxes: Buffer,
    status: Buffer,
    /// The slot of each particle of the [`Gas`].
    slot_numbers: Vec<u32>,
    /// The number of boxes in each level that are not spare, from the leaves up. There are none if there is no gas.
    levels: Vec<usize>,
    /// The arguments that all kernels share.
    job: Job,
    due: u32,
}

impl GpuGas {
    pub(in crate::physics) fn new(device: &Device, capacity: usize) -> Result<Self> {
        if capacity * LANES * size_of::<Slot>() > device.chunk() * size_of::<Vec4>() {
            return Err(Error::failure("its buffers are too small for this much gas"));
        }
        Ok(Self {
            capacity,
            slots: device.buffer::<Slot>("gas", capacity * LANES)?,
            motions: device.buffer::<[Vec4; 4]>("gas motions", capacity * LANES)?,
            intervals: device.buffer::<[u32; 3]>("gas intervals", capacity)?,
            boxes: device.buffer::<[Vec4; 2]>("gas boxes", 2 * capacity + 8 * LANES)?,
            status: device.buffer::<[u32; 2]>("gas status", 1)?,
            slot_numbers: Vec::new(),
            levels: Vec::new(),
            job: Job::default(),
            due: 0,
        })
    }

    /// Sorts the gas into leaves for a step of `dt`, and uploads it.
    pub(in crate::physics) fn begin(
        &mut self,
        work: &mut Work,
        (gas, bodies): (&Gas, BodyBuffers<'_>),
        conditions: &Conditions,
        dt: f64,
    ) -> Result<()> {
        self.levels.clear();
        let Some(law) = gas.law(conditions) else { return Ok(()) };
        let positions = bodies.positions.read(work, bodies.bodies)?;
        let order = Order::new(gas.particles.len(), |number| {
            positions[gas.particles[number].body as usize].truncate()
        });
        if order.leaves() > self.capacity {
            *self = Self::new(&work.device, order.leaves() + order.leaves() / 16)?;
        }
        let slot = |slot: usize| {
            let (number, is_own) = order.at(slot / LANES, slot % LANES);
            let particle = gas.particles[number];
            let body = if is_own { particle.body } else { particle.body | SPARE };
            Slot { particle: GasParticle { body, ..particle }, ..Slot::zeroed() }
        };
        let slots: Vec<Slot> =
            (0..order.leaves() * LANES).into_par_iter().with_min_len(4096).map(slot).collect();
        work.write(&self.slots, 0, &slots)?;
        work.clear(&self.intervals);

        let above = |&boxes: &usize| (boxes > LANES).then(|| boxes.div_ceil(LANES));
        (self.levels, self.slot_numbers) =
            (std::iter::successors(Some(order.leaves()), above).collect(), order.slots());
        let (tick_time, levels) = ((dt / f64::from(TICKS)) as f32, self.levels.len() as u32);
        (self.job, self.due) = (Job { law, tick_time, levels, ..Job::default() }, 0);
        for (level, boxes) in self.levels.iter().enumerate() {
            self.job.level_starts[level + 1] =
                self.job.level_starts[level] + boxes.next_multiple_of(LANES) as u32;
        }
        self.exchange(work, bodies, LOAD)
    }

    /// Moves the gas on to a tick. The outer error is the GPU's, and the inner one the step's.
    pub(in crate::physics) fn advance(
        &mut self,
        work: &mut Work,
        bodies: BodyBuffers<'_>,
        to: u32,
    ) -> Result<Result<(), StepError>> {
        if self.levels.is_empty() {
            return Ok(Ok(()));
        }
        self.exchange(work, bodies, RECEIVE_KICK)?;
        while self.job.tick < to {
            if cancellation::is_canceled() {
                return Ok(Err(StepError::Canceled));
            } else if self.job.tick == self.due {
                work.clear(&self.status);
                if self.job.tick == 0 {
                    self.fit_boxes(work)?
                } else {
                    self.evaluate(work)?
                }
                self.search(work, &STEPS, CLOSE, self.levels[0])?;
                self.search(work, &STEPS, OPEN, self.levels[0])?;
                self.due = TICKS - self.read_status(work)?;
            }
            if self.due == 0 {
                return Ok(Err(StepError::GasTooFast));
            }
            let job = Job { count: self.slot_count() as u32, end: to.min(self.due), ..self.job };
            work.run(&DRIFT, job, &[&self.slots, &self.motions, &self.intervals], self.slot_count())?;
            self.job.tick = job.end;
        }
        self.exchange(work, bodies, SEND).map(Ok)
    }

    /// Ends the step of every leaf, and downloads the gas.
    pub(in crate::physics) fn finish(
        &mut self,
        work: &mut Work,
        gas: &mut Gas,
        bodies: BodyBuffers<'_>,
    ) -> Result<()> {
        if self.levels.is_empty() {
            return Ok(());
        }
        self.exchange(work, bodies, RECEIVE_KICK)?;
        self.evaluate(work)?;
        self.search(work, &STEPS, CLOSE, self.levels[0])?;
        self.exchange(work, bodies, SEND)?;
        let slots: Vec<Slot> = work.read(&self.slots, 0..self.slot_count())?;
        self.read_status(work)?;
        let numbers = self.slot_numbers.par_iter().with_min_len(4096);
        numbers.map(|&slot| slots[slot as usize].particle).collect_into_vec(&mut gas.particles);
        gas.radiated += slots.iter().map(|slot| f64::from(slot.radiated)).sum::<f64>();
        Ok(())
    }

    fn slot_count(&self) -> usize {
        self.levels[0] * LANES
    }

    /// Waits for the kernels so far, and returns the status's `lead`.
    fn read_status(&self, work: &mut Work) -> Result<u32> {
        let [lead, unfinished] = work.read::<[u32; 2]>(&self.status, 0..1)?[0];
        (unfinished == 0)
            .then_some(lead)
            .ok_or_else(|| Error::failure("its neighbor search is too slow for this gas"))
    }

    fn exchange(&self, work: &mut Work, bodies: BodyBuffers<'_>, mode: u32) -> Result<()> {
        bodies.positions.chunks(bodies.bodies).try_for_each(|range| {
            let [count, first, end] = [self.slot_count(), range.start, range.end].map(|number| number as u32);
            let [positions, velocities, levels] =
                [bodies.positions, bodies.velocities, bodies.levels].map(|own| own.at(range.start));
            let buffers = [&self.slots, &self.motions, positions, velocities, levels];
            work.run(&EXCHANGE, Job { count, mode, first, end, ..self.job }, &buffers, self.slot_count())
        })
    }

    fn fit_boxes(&self, work: &mut Work) -> Result<()> {
        (0..).zip(&self.levels).try_for_each(|(mode, &boxes)| {
            let count = boxes.next_multiple_of(LANES);
            let job = Job { count: count as u32, mode, end: boxes as u32, ..self.job };
            work.run(&BOXES, job, &[&self.slots, &self.motions, &self.boxes], count)
        })
    }

    /// Runs a kernel that imports gas_search.wgsl.
    fn search(&self, work: &mut Work, kernel: &Kernel, mode: u32, count: usize) -> Result<()> {
        let buffers = [&self.slots, &self.motions, &self.intervals, &self.boxes, &self.status];
        work.run(kernel, Job { count: count as u32, mode, ..self.job }, &buffers, count)
    }

    fn evaluate(&self, work: &mut Work) -> Result<()> {
        [DENSITY, FORCE].iter().try_for_each(|kernel| {
            self.fit_boxes(work).and_then(|()| self.search(work, kernel, 0, self.slot_count()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::steps::NEIGHBOR_RATIO;
    use super::*;
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_and_constants_are_alike_in_wgsl_and_rust() {
        let [exchange, steps, ..] = [EXCHANGE, STEPS, BOXES, DENSITY, FORCE, DRIFT]
            .map(|kernel| Reflection::of(kernel.shader.source));
        assert_offsets!(steps, "Job" = 16 + Job: law, count, mode, tick, tick_time, first, end, levels, level_starts);
        assert_offsets!(steps, "GasLaw" = 0 + GasLaw: pressure_per_energy, kept_heat, floor, neighbors, least_radius, most_radius);
        assert_offsets!(steps, "Slot" = 0 + Slot: radiated, pressure_term, sound_speed);
        assert_offsets!(steps, "Slot" = 0 + GasParticle:
            acceleration, body, energy, radius, density, correction, shear_switch, divergence, heating, cooling, frequency
        );
        assert_eq!(
            ["Slot", "Motion", "Interval", "Box"].map(|name| steps.layout(name).1),
            [size_of::<Slot>(), 64, 12, 32]
        );
        assert_eq!(
            ["LANES", "TICKS", "SPARE", "NEIGHBOR_RATIO", "CLOSE", "OPEN"]
                .map(|name| steps.constant(name) as u32),
            [LANES as u32, TICKS, SPARE, NEIGHBOR_RATIO, CLOSE, OPEN]
        );
        assert_eq!(
            ["LOAD", "RECEIVE_KICK", "SEND"].map(|name| exchange.constant(name) as u32),
            [LOAD, RECEIVE_KICK, SEND]
        );
    }
}
