//! Softened Newtonian gravity on a GPU, in portable compute shaders. Results have the same bits each time on
//! one adapter: floats are added in a fixed order, and no workgroup waits for another.
//!
//! Bodies come in chunks that each fit in one storage buffer binding, and every chunk pulls every chunk.

mod build;
mod direct;
mod speed_trial;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use speed_trial::is_faster_than_cpu;

use super::Method;
use crate::base::error::Result;
use crate::gpu::compute::Work;
use build::{BuildScratch, Tree};
use std::time::Instant;
use walk::Walker;
use wgpu::Buffer;

/// Buffers of four floats for each body.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    /// The position, and the mass.
    pub(crate) points: &'a Buffer,
    /// The buffer whose `w` components are the masses. It is the buffer of points, or for the forces on
    /// the reserve, the buffer of velocities.
    pub(crate) masses: &'a Buffer,
    /// The acceleration, and the potential.
    pub(crate) forces: &'a Buffer,
    pub(crate) count: usize,
    /// Whether a positive `w` in the forces marks a body whose force is not wanted.
    pub(crate) is_marked: bool,
}

/// The GPU buffers that are reused from one force evaluation to the next.
pub(crate) struct GpuSolver {
    build_scratch: Option<BuildScratch>,
    trees: Vec<Tree>,
    walker: Walker,
    pub(crate) stopwatch: Stopwatch,
}

/// A profiler that waits for each stage and times it.
#[derive(Default)]
pub(crate) struct Stopwatch {
    pub(crate) laps: Vec<(&'static str, f64)>,
    /// The start of the current stage. `None` switches timing off.
    pub(crate) since: Option<Instant>,
}

impl Stopwatch {
    pub(crate) fn lap(&mut self, stage: &'static str, work: &mut Work) -> Result<()> {
        if let Some(since) = &mut self.since {
            work.finish()?;
            self.laps.push((stage, std::mem::replace(since, Instant::now()).elapsed().as_secs_f64()));
        }
        Ok(())
    }
}

impl GpuSolver {
    pub(crate) fn new(work: &Work) -> Result<Self> {
        let walker = Walker::new(&work.device)?;
        Ok(Self { build_scratch: None, trees: Vec::new(), walker, stopwatch: Stopwatch::default() })
    }

    /// A buffer of one word, which is not zero if a walk hit its iteration limit. The forces are then
    /// invalid.
    pub(crate) fn overflow_flag(&self) -> &Buffer {
        &self.walker.unfinished
    }

    /// Computes the forces on all chunks. No chunk may be empty, and only the last may be shorter than the
    /// first.
    pub(crate) fn solve(
        &mut self,
        work: &mut Work,
        method: Method,
        softening: f32,
        chunks: &[Chunk<'_>],
    ) -> Result<()> {
        let softening_squared = softening.min(super::FARTHEST).powi(2);
        let Method::Tree { tolerance } = method else {
            direct::solve(work, softening_squared, chunks)?;
            return self.stopwatch.lap("pairs", work);
        };
        let build_scratch =
            self.build_scratch.take().filter(|build_scratch| build_scratch.capacity >= chunks[0].count);
        let build_scratch = self
            .build_scratch
            .insert(build_scratch.map_or_else(|| BuildScratch::new(&work.device, chunks[0].count), Ok)?);
        for (index, chunk) in chunks.iter().enumerate() {
            if self.trees.get(index).is_none_or(|tree| tree.capacity < chunk.count) {
                self.trees.truncate(index);
                self.trees.push(Tree::new(&work.device, chunk.count)?);
            }
            let tree = &self.trees[index];
            build_scratch.sort(work, chunk, tree, &mut self.stopwatch)?;
            build_scratch.build_cells(work, chunk.count, tree)?;
            self.stopwatch.lap("cells", work)?;
            build_scratch.set_error_bounds(work, chunk.count, tree, softening_squared, tolerance)?;
            self.stopwatch.lap("error_bounds", work)?;
        }
        self.walker.walk(work, softening_squared, tolerance, chunks, &self.trees)?;
        self.stopwatch.lap("walk", work)
    }
}
