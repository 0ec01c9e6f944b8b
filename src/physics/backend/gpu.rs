//! Particles in GPU memory, and the kernels that move and measure them.
//!
//! Each buffer holds the bodies and then the reserve.

use super::gpu_levels::{Columns, Levels};
use super::gpu_monitor::{self, Monitor};
use crate::base::cancellation;
use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, Device, Kernel, PendingRead, Work};
use crate::gpu::shader;
use crate::physics::block_steps::Substep;
use crate::physics::centers::{Centers, MOST_CENTERS};
use crate::physics::diagnostics::Sums;
use crate::physics::forces::{Conditions, GpuKernel, RESERVE_METHOD, reserve_mass_factor};
use crate::physics::gravity::gpu::Chunk;
use crate::physics::gravity::{self, FARTHEST};
use crate::physics::integrators::{KickDriftKick, Pass};
use crate::physics::particles::{Particle, Particles};
use crate::physics::sph::{BodyBuffers, Gas, GpuGas};
use crate::physics::{NotFinite, StepError};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use std::ops::Range;
use std::sync::Arc;
use wgpu::Buffer;

/// The particles that one workgroup sums, as in total.wgsl.
const BATCH: usize = 1024;
const KICK: Kernel = Kernel::new(shader!("physics/kick"), BATCH, 30.0);
const CENTER: Kernel = Kernel::new(shader!("physics/center"), 1, 10_000.0);
const MEASURE: Kernel = Kernel::new(shader!("physics/measure"), BATCH, 30.0);

/// `Field` in field.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct FieldJob {
    center: Vec3,
    softening_squared: f32,
    mass: [f32; 2],
    kind: u32,
    center_count: u32,
    centers: [[f32; 4]; MOST_CENTERS],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct KickJob {
    field: FieldJob,
    kick: [f32; 3],
    count: u32,
    first_batch: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MeasureJob {
    field: FieldJob,
    count: u32,
    first_batch: u32,
}

pub(crate) struct GpuBackend {
    pub(crate) work: Work,
    pub(crate) solver: gravity::gpu::GpuSolver,
    kernel: GpuKernel,
    /// How many of the particles are bodies.
    bodies: usize,
    /// How many times the particles have been replaced.
    pub(crate) uploads: u64,
    /// Each position has the mass that pulls the bodies in `w`.
    positions: ChunkedBuffer<Vec4>,
    /// Each velocity has the mass that pulls the reserve in `w`.
    velocities: ChunkedBuffer<Vec4>,
    /// Each acceleration, with G = 1, has the potential in `w`. Center pull stores none.
    forces: ChunkedBuffer<Vec4>,
    /// The positions before the last step, and its length, or 0 if they were not kept.
    pub(crate) starts: ChunkedBuffer<Vec4>,
    pub(crate) retraced_dt: f32,
    /// Is bound in place of a buffer that a kernel does not use.
    pub(crate) placeholder: Buffer,
    /// Three vectors for each batch of particles.
    pub(crate) sums: Buffer,
    monitor: Monitor,
    levels: Levels,
    gas: GpuGas,
    /// Each center of the restricted solver, with its mass in `w`.
    pub(crate) centers: Vec<Vec4>,
}

impl GpuBackend {
    pub(crate) fn new(device: Arc<Device>) -> Result<Self> {
        let work = Work::new(device)?;
        let (device, empty) = (&work.device, ChunkedBuffer::new(&work.device, "", 0)?);
        Ok(Self {
            solver: gravity::gpu::GpuSolver::new(&work)?,
            kernel: GpuKernel::CenterPull,
            bodies: 0,
            uploads: 0,
            positions: empty.clone(),
            velocities: empty.clone(),
            starts: empty.clone(),
            retraced_dt: 0.0,
            forces: empty,
            placeholder: device.buffer::<Vec4>("placeholder", 1)?,
            sums: device.buffer::<Vec4>("sums", 1)?,
            monitor: Monitor::new(device)?,
            levels: Levels::new(device, 0)?,
            gas: GpuGas::new(device, 0)?,
            centers: Vec::new(),
            work,
        })
    }

    fn is_pairwise(&self) -> bool {
        matches!(self.kernel, GpuKernel::Pairwise(_))
    }

    pub(crate) fn field(&self, conditions: &Conditions) -> FieldJob {
        let mass = conditions.mass as f32;
        FieldJob {
            center: conditions.center.as_vec3(),
            softening_squared: (conditions.softening as f32).min(FARTHEST).powi(2),
            mass: [mass, (conditions.mass - f64::from(mass)) as f32],
            kind: match self.kernel {
                GpuKernel::CenterPull => 0,
                GpuKernel::Restricted => 1,
                GpuKernel::Pairwise(_) => 2,
            },
            center_count: self.centers.len() as u32,
            centers: std::array::from_fn(|index| self.centers.get(index).copied().unwrap_or_default().into()),
        }
    }

    /// The range of each chunk of the first `count` particles, with its positions, velocities and forces.
    pub(crate) fn chunks(&self, count: usize) -> Vec<(Range<usize>, [Buffer; 3])> {
        let with_buffers = |range: Range<usize>| {
            let forces = if self.is_pairwise() { self.forces.at(range.start) } else { &self.placeholder };
            let buffers = [self.positions.at(range.start), self.velocities.at(range.start), forces];
            (range, buffers.map(Buffer::clone))
        };
        self.positions.chunks(count).map(with_buffers).collect()
    }

    /// The number of bodies and reserve particles together.
    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    /// Replaces the particles. Returns whether their numbers are within the kernel's range.
    pub(crate) fn upload(
        &mut self,
        [bodies, reserve]: [&Particles; 2],
        kernel: GpuKernel,
        conditions: &Conditions,
    ) -> Result<bool> {
        let (len, device) = (bodies.len() + reserve.len(), self.work.device.clone());
        (self.kernel, self.bodies, self.uploads) = (kernel, bodies.len(), self.uploads + 1);
        self.retraced_dt = 0.0;
        if self.len() != len {
            self.sums = device.buffer::<[Vec4; 3]>("sums", len.div_ceil(BATCH))?;
        }
        let solved = if self.is_pairwise() { len } else { 0 };
        for (chunked, len) in
            [(&mut self.positions, len), (&mut self.velocities, len), (&mut self.forces, solved)]
        {
            if chunked.len() != len {
                // The old buffers are freed before the new ones are allocated.
                *chunked = ChunkedBuffer::new(&device, "", 0)?;
                *chunked = ChunkedBuffer::new(&device, "particles", len)?;
            }
        }
        if self.levels.len() != solved {
            self.levels = Levels::new(&device, solved)?;
        }
        let get = |index: usize| {
            index.checked_sub(bodies.len()).map_or_else(|| bodies.get(index), |at| reserve.get(at))
        };
        let factor = reserve_mass_factor(bodies, reserve);
        self.positions.write(&mut self.work, |index| {
            get(index).position.extend(if index < bodies.len() { get(index).mass } else { 0.0 })
        })?;
        self.velocities
            .write(&mut self.work, |index| get(index).velocity.extend(get(index).mass * factor))?;
        let farthest = if self.is_pairwise() { FARTHEST } else { f32::INFINITY };
        self.monitor.start(&mut self.work, [bodies, reserve], conditions.center.as_vec3(), farthest)
    }

    /// Reads the first `count` particles, and returns a function from an index to one. The reserve has no masses.
    pub(crate) fn download(&mut self, count: usize) -> Result<impl Fn(usize) -> Particle + Sync + use<>> {
        let positions = self.positions.read(&mut self.work, count)?;
        let velocities = self.velocities.read(&mut self.work, count)?;
        Ok(move |index: usize| {
            let (position, velocity) = (positions[index], velocities[index].truncate());
            Particle { position: position.truncate(), velocity, mass: position.w }
        })
    }

    /// Keeps the present positions as the start of a step of `dt`, unless that is 0.
    pub(crate) fn keep_starts(&mut self, dt: f32) -> Result<()> {
        self.retraced_dt = dt;
        if dt > 0.0 {
            if self.starts.len() != self.len() {
                self.starts = ChunkedBuffer::new(&self.work.device, "starts", self.len())?;
            }
            self.positions.chunks(self.len()).for_each(|chunk| {
                self.work.copy(self.positions.at(chunk.start), self.starts.at(chunk.start))
            });
        }
        Ok(())
    }

    pub(crate) fn download_starts(&mut self, count: usize) -> Result<Vec<Vec3>> {
        Ok(self.starts.read(&mut self.work, count)?.into_iter().map(Vec4::truncate).collect())
    }

    /// Requests a read-back of the positions of the first `count` particles, then of their velocities, and then of `more`.
    pub(crate) fn request<'a>(
        &mut self,
        count: usize,
        more: impl Iterator<Item = wgpu::BufferSlice<'a>>,
    ) -> Result<PendingRead> {
        let mut parts = Vec::from_iter(self.positions.slices(count).chain(self.velocities.slices(count)));
        more.for_each(|part| parts.push(part));
        self.work.request(&parts)
    }

    /// Reads the forces on the bodies and on the reserve. Center pull has none.
    pub(crate) fn download_forces(&mut self) -> Result<[Vec<Vec4>; 2]> {
        gpu_monitor::check_walk(&self.work.read(self.solver.overflow_flag(), 0..1)?)?;
        let mut forces = self.forces.read(&mut self.work, self.forces.len())?;
        let on_reserve = forces.split_off(self.bodies.min(forces.len()));
        Ok([forces, on_reserve])
    }

    pub(crate) fn update_forces(&mut self, conditions: &Conditions) -> Result<()> {
        self.solve(conditions, false)
    }

    /// If the inactive bodies `are_marked`, they and the reserve may be left out.
    fn solve(&mut self, conditions: &Conditions, are_marked: bool) -> Result<()> {
        let GpuKernel::Pairwise(method) = self.kernel else { return Ok(()) };
        // The reserve's solution covers all particles, so the bodies' own comes second and overwrites their part.
        let of_reserve = (self.len() > self.bodies && !are_marked).then_some((
            RESERVE_METHOD,
            &self.velocities,
            self.len(),
        ));
        for (method, masses, count) in of_reserve.into_iter().chain([(method, &self.positions, self.bodies)])
        {
            let chunk = |range: Range<usize>| {
                let [points, masses, forces] =
                    [&self.positions, masses, &self.forces].map(|own| own.at(range.start));
                Chunk { points, masses, forces, count: range.len(), is_marked: are_marked }
            };
            let chunks: Vec<Chunk<'_>> = self.positions.chunks(count).map(chunk).collect();
            self.solver.solve(&mut self.work, method, conditions.softening as f32, &chunks)?;
        }
        Ok(())
    }

    fn kick_drift_kick(&mut self, pass: KickDriftKick, conditions: &Conditions) -> Result<()> {
        let kick =
            [pass.before * conditions.g, pass.drift, pass.after * conditions.g].map(|time| time as f32);
        for (range, [positions, velocities, forces]) in self.chunks(self.len()) {
            let (count, first_batch) = (range.len() as u32, (range.start / BATCH) as u32);
            let job = KickJob { field: self.field(conditions), kick, count, first_batch };
            let buffers = [&positions, &velocities, &forces, &self.sums, &self.monitor.buffer];
            self.work.run(&KICK, job, &buffers, range.len())?;
        }
        if pass.drift != 0.0 && conditions.mass > 0.0 {
            let job = [self.len().div_ceil(BATCH) as u32, (conditions.mass as f32).to_bits()];
            self.work.run(&CENTER, job, &[&self.sums, &self.monitor.buffer], 1)?;
        }
        self.solver.stopwatch.lap("move", &mut self.work)
    }

    /// Queues a step, which must have no [`Pass::Custom`]. Returns the center of mass at its start. The outer error is
    /// the GPU's, and the inner one the step's.
    pub(crate) fn step(
        &mut self,
        passes: &[Pass],
        centers: &mut Centers,
        conditions: &Conditions,
    ) -> Result<Result<Vec3, StepError>> {
        for pass in passes {
            centers.apply(pass, conditions);
            match *pass {
                Pass::Move(pass) => self.kick_drift_kick(pass, conditions)?,
                Pass::Forces => {
                    self.centers = centers.sources(conditions).collect();
                    self.update_forces(conditions)?;
                }
                Pass::Custom(_) => unreachable!("the CPU runs an integrator's own rules"),
            }
        }
        let pinned = Vec::from_iter((0..centers.pinned).map(|index| centers.particle(index, conditions)));
        if !pinned.is_empty() {
            let positions = Vec::from_iter(pinned.iter().map(|own| own.position.extend(own.mass)));
            let velocities = Vec::from_iter(pinned.iter().map(|own| own.velocity.extend(own.mass)));
            self.work.write(self.positions.at(0), 0, &positions)?;
            self.work.write(self.velocities.at(0), 0, &velocities)?;
        }
        self.after_step(passes, conditions)
    }

    /// Does what [`Self::step`] does with the `passes` of leapfrog, in block time steps and with the gas. The first `substep` becomes
    /// the last.
    pub(crate) fn block_step(
        &mut self,
        substep: &mut Substep,
        gas: &mut Gas,
        passes: &[Pass],
        conditions: &Conditions,
    ) -> Result<Result<Vec3, StepError>> {
        let [positions, velocities, forces] =
            &[&self.positions, &self.velocities, &self.forces].map(ChunkedBuffer::clone);
        let columns = Columns {
            positions,
            velocities,
            forces,
            summary: &self.monitor.buffer.clone(),
            bodies: self.bodies,
        };
        let bodies =
            BodyBuffers { positions, velocities, levels: &self.levels.buffer().clone(), bodies: self.bodies };
        self.gas.begin(&mut self.work, (gas, bodies), conditions, substep.dt)?;
        self.levels.kick(&mut self.work, columns, substep.probe(), conditions.g)?;
        *substep = substep.after_probe(self.levels.shortest(&mut self.work)?);
        self.levels.kick(&mut self.work, columns, *substep, conditions.g)?;
        while !substep.is_last() {
            let drift;
            (drift, *substep) =
                substep.next(if substep.has_levels { self.levels.shortest(&mut self.work)? } else { 1.0 });
            if substep.is_last() {
                self.kick_drift_kick(KickDriftKick { drift, ..Default::default() }, conditions)?;
            } else if cancellation::is_canceled() {
                return Ok(Err(StepError::Canceled));
            } else {
                self.levels.drift(&mut self.work, columns, *substep, drift)?;
            }
            if let Err(error) = self.gas.advance(&mut self.work, bodies, substep.tick)? {
                return Ok(Err(error));
            }
            self.solve(conditions, !substep.is_last())?;
            self.levels.kick(&mut self.work, columns, *substep, conditions.g)?;
        }
        self.gas.finish(&mut self.work, gas, bodies)?;
        self.after_step(passes, conditions)
    }

    fn after_step(&mut self, passes: &[Pass], conditions: &Conditions) -> Result<Result<Vec3, StepError>> {
        let center =
            self.monitor.after_step(&mut self.work, self.solver.overflow_flag(), passes, conditions)?;
        Ok(center.ok_or_else(|| NotFinite.into()))
    }

    /// Waits for the last step, and returns the center of mass after it.
    pub(crate) fn wait(&mut self) -> Result<Vec3> {
        self.monitor.wait(&self.work)
    }

    /// The center of mass after the last step but one, which needs no wait.
    pub(crate) fn recent_center(&self) -> Vec3 {
        self.monitor.center()
    }

    /// The sums over the bodies, with G = 1.
    pub(crate) fn measure(&mut self, conditions: &Conditions) -> Result<Sums> {
        for (range, [positions, velocities, forces]) in self.chunks(self.bodies) {
            let (count, first_batch) = (range.len() as u32, (range.start / BATCH) as u32);
            let job = MeasureJob { field: self.field(conditions), count, first_batch };
            self.work.run(&MEASURE, job, &[&positions, &velocities, &forces, &self.sums], range.len())?;
        }
        let batches: Vec<[f32; 12]> = self.work.read(&self.sums, 0..self.bodies.div_ceil(BATCH))?;
        Ok(std::array::from_fn(|sum| batches.iter().map(|batch| f64::from(batch[sum])).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::gpu_monitor::Summary;
    use super::*;
    use crate::gpu::reflection::{Reflection, assert_offsets};

    #[test]
    fn structs_are_laid_out_alike_in_wgsl_and_rust() {
        let [kick, center, measure] =
            [KICK, CENTER, MEASURE].map(|kernel| Reflection::of(kernel.shader.source));
        assert_offsets!(kick, "Job" = 16 + KickJob: field, kick as before, count, first_batch);
        assert_offsets!(center, "Summary" = 0 + Summary: center, farthest, fastest);
        assert_offsets!(measure, "Job" = 16 + MeasureJob: field, count, first_batch);
        assert_offsets!(measure, "Field" = 0 + FieldJob: center, softening_squared, mass, kind, center_count, centers);
        assert_eq!(["CENTER_PULL", "RESTRICTED", "SOLVED"].map(|name| measure.constant(name)), [0, 1, 2]);
        assert_eq!(center.layout("Summary").1, size_of::<Summary>());
        assert_eq!([measure.layout("Field").1, measure.constant("BATCH")], [size_of::<FieldJob>(), BATCH]);
    }
}
