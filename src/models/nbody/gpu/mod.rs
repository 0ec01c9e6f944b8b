//! A cloud's bodies in GPU memory, and the kernels that step them, measure them and make their instances.

mod instances;
mod measure;
mod step;

pub(super) use instances::InstanceCache;

use super::columns::{Columns, Point};
use super::field::{FOR_HIDDEN, Field, Solver};
use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, Device, Work};
use crate::physics::gravity;
use crate::physics::gravity::gpu::Chunk;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use std::sync::Arc;
use step::Watch;
use wgpu::Buffer;

/// As in total.wgsl.
const BATCH: usize = 1024;

pub(super) struct Card {
    pub(super) work: Work,
    /// With the mass last.
    points: ChunkedBuffer<Vec4>,
    /// With the mass last that pulls hidden bodies.
    velocities: ChunkedBuffer<Vec4>,
    /// With the potential last. Center pull stores none.
    forces: ChunkedBuffer<Vec4>,
    nothing: Buffer,
    /// Three vectors for each batch of bodies.
    sums: Buffer,
    pub(super) solver: gravity::gpu::Solver,
    watch: Watch,
}

/// As in field.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct FieldJob {
    center: Vec3,
    softening_squared: f32,
    mass: [f32; 2],
    is_solved: [u32; 2],
}

impl FieldJob {
    fn of(field: &Field) -> Self {
        let mass = field.mass as f32;
        Self {
            center: field.center.as_vec3(),
            softening_squared: (field.softening as f32).min(gravity::FARTHEST).powi(2),
            mass: [mass, (field.mass - f64::from(mass)) as f32],
            is_solved: [field.solver.is_true().into(), 0],
        }
    }
}

/// The first bodies, brought back.
pub(super) struct Readback {
    points: Vec<Vec4>,
    velocities: Vec<Vec4>,
}

impl Readback {
    pub(super) fn unpack_into(&self, columns: &mut Columns) {
        columns.resize(self.points.len());
        columns.update(0..self.points.len(), |slot, _| Point {
            position: self.points[slot].truncate(),
            velocity: self.velocities[slot].truncate(),
            mass: self.points[slot].w,
        });
    }
}

impl Card {
    /// Without bodies.
    pub(super) fn new(device: Arc<Device>) -> Result<Self> {
        let work = Work::new(device)?;
        let (device, empty) = (&work.device, ChunkedBuffer::new(&work.device, "", 0)?);
        Ok(Self {
            points: empty.clone(),
            velocities: empty.clone(),
            forces: empty,
            nothing: device.buffer::<Vec4>("nothing", 1)?,
            sums: device.buffer::<Vec4>("sums", 1)?,
            solver: gravity::gpu::Solver::new(&work)?,
            watch: Watch::new(device)?,
            work,
        })
    }

    /// Takes these bodies in place of its own. False if true gravity could not be found for them.
    pub(super) fn load(
        &mut self,
        columns: &Columns,
        field: &Field,
        hidden_mass: impl Fn(usize) -> f32 + Sync,
    ) -> Result<bool> {
        let (len, device) = (columns.len(), self.work.device.clone());
        if self.points.len() != len {
            self.sums = device.buffer::<[Vec4; 3]>("sums", len.div_ceil(BATCH))?;
        }
        let solved = if field.solver.is_true() { len } else { 0 };
        for (chunked, len) in
            [(&mut self.points, len), (&mut self.velocities, len), (&mut self.forces, solved)]
        {
            if chunked.len() != len {
                // The old memory goes first.
                *chunked = ChunkedBuffer::new(&device, "", 0)?;
                *chunked = ChunkedBuffer::new(&device, "bodies", len)?;
            }
        }
        // Bodies that no solver reaches feel nothing.
        self.forces.chunks(solved).for_each(|chunk| self.work.clear(self.forces.at(chunk.start)));
        self.points.write(&mut self.work, |slot| columns.position_and_mass(slot))?;
        self.velocities.write(&mut self.work, |slot| columns.get(slot).velocity.extend(hidden_mass(slot)))?;
        self.watch.start(&mut self.work, columns, field)
    }

    pub(super) fn solve(&mut self, field: &Field) -> Result<()> {
        let Solver::True(method) = field.solver else { return Ok(()) };
        // The results for all slots come first, and those for the shown slots replace theirs.
        let hidden = field.has_hidden().then_some((FOR_HIDDEN, &self.velocities, self.points.len()));
        for (method, masses, count) in hidden.into_iter().chain([(method, &self.points, field.shown.end)]) {
            let chunk = |slots: std::ops::Range<usize>| {
                let [points, masses, forces] =
                    [&self.points, masses, &self.forces].map(|chunked| chunked.at(slots.start));
                Chunk { points, masses, forces, count: slots.len() }
            };
            let chunks: Vec<Chunk<'_>> = self.points.chunks(count).map(chunk).collect();
            self.solver.solve(&mut self.work, method, field.softening as f32, &chunks)?;
        }
        Ok(())
    }

    /// The points, velocities and forces of the chunk that starts at this slot.
    fn bindings(&self, first: usize) -> [Buffer; 3] {
        let forces = if self.forces.len() == 0 { &self.nothing } else { self.forces.at(first) };
        [self.points.at(first), self.velocities.at(first), forces].map(Buffer::clone)
    }

    pub(super) fn unload(&mut self, count: usize) -> Result<Readback> {
        let points = self.points.read(&mut self.work, count)?;
        Ok(Readback { points, velocities: self.velocities.read(&mut self.work, count)? })
    }

    /// For every slot, or under center pull for none.
    pub(super) fn forces(&mut self) -> Result<Vec<Vec4>> {
        self.check_solver()?;
        self.forces.read(&mut self.work, self.forces.len())
    }
}
