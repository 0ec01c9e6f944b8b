//! The levels of [block time steps](crate::physics::block_steps) in GPU memory, and the kernel that uses them.

use crate::base::error::Result;
use crate::gpu::compute::{ChunkedBuffer, Device, Kernel, Work};
use crate::gpu::shader;
use crate::physics::block_steps::{Criterion, Substep};
use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wgpu::Buffer;

const BLOCKS: Kernel = Kernel::new(shader!("physics/blocks"), 64, 30.0);

/// `Job` in blocks.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    count: u32,
    bodies: u32,
    g: f32,
    dt: f32,
    passing: f32,
    compact: f32,
    bulk_depth: f32,
    orbiting: f32,
    longest: f32,
    closing: f32,
    opening: f32,
    drift: f32,
    zero: u32,
}

/// The buffers that the kernel reads and writes besides the levels.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub(super) positions: &'a ChunkedBuffer<Vec4>,
    pub(super) velocities: &'a ChunkedBuffer<Vec4>,
    pub(super) forces: &'a ChunkedBuffer<Vec4>,
    pub(super) summary: &'a Buffer,
    /// How many of the particles are bodies.
    pub(super) bodies: usize,
}

pub(super) struct Levels {
    /// What rounding has taken from each position within the step, and in `w` the level.
    levels: ChunkedBuffer<Vec4>,
    deepest: Buffer,
}

impl Levels {
    pub(super) fn new(device: &Device, len: usize) -> Result<Self> {
        Ok(Self {
            levels: ChunkedBuffer::new(device, "levels", len)?,
            deepest: device.buffer::<u32>("deepest", 1)?,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.levels.len()
    }

    /// Each item has a level in `w`.
    pub(super) fn buffer(&self) -> &ChunkedBuffer<Vec4> {
        &self.levels
    }

    /// Kicks the active particles, and gives them new levels.
    pub(super) fn kick(&self, work: &mut Work, columns: Columns<'_>, substep: Substep, g: f64) -> Result<()> {
        let Criterion { passing, compact, bulk_depth, orbiting } = substep.criterion;
        let (g, dt, longest, [closing, opening]) =
            (g as f32, substep.dt as f32, substep.longest(), substep.kicks());
        work.clear(&self.deepest);
        self.run(
            work,
            columns,
            Job { g, dt, passing, compact, bulk_depth, orbiting, longest, closing, opening, ..Job::zeroed() },
        )
    }

    /// Waits for the last kick, and returns the shortest step that it gave, as a share of the whole.
    pub(super) fn shortest(&self, work: &mut Work) -> Result<f32> {
        Ok(0.5f32.powi(work.read::<i32>(&self.deepest, 0..1)?[0]))
    }

    /// Drifts all particles to a substep before the last, and replaces the forces with the marks that tell a solver which bodies it may leave out.
    pub(super) fn drift(
        &self,
        work: &mut Work,
        columns: Columns<'_>,
        substep: Substep,
        time: f64,
    ) -> Result<()> {
        self.run(
            work,
            columns,
            Job { longest: substep.longest(), drift: (time as f32).max(f32::MIN_POSITIVE), ..Job::zeroed() },
        )
    }

    fn run(&self, work: &mut Work, columns: Columns<'_>, job: Job) -> Result<()> {
        for range in self.levels.chunks(self.len()) {
            let [count, bodies] =
                [range.len(), columns.bodies.saturating_sub(range.start)].map(|count| count as u32);
            let [positions, velocities, forces] =
                [columns.positions, columns.velocities, columns.forces].map(|column| column.at(range.start));
            let buffers =
                [velocities, forces, self.levels.at(range.start), &self.deepest, columns.summary, positions];
            work.run(&BLOCKS, Job { count, bodies, ..job }, &buffers, range.len())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::{Reflection, assert_offsets};
    use crate::physics::block_steps::DEEPEST;

    #[test]
    fn the_job_and_the_constants_are_alike_in_wgsl_and_rust() {
        let shader = Reflection::of(BLOCKS.shader.source);
        assert_offsets!(shader, "Job" = 16 + Job:
            count, bodies, g, dt, passing, compact, bulk_depth, orbiting, longest, closing, opening, drift, zero
        );
        assert_eq!(["DEEPEST", "THREADS"].map(|name| shader.constant(name)), [DEEPEST.into(), BLOCKS.items]);
    }
}
