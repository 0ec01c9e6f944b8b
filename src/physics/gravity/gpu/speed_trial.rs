//! Timing a GPU against the CPU.

use super::super::{Gravity, Method};
use super::{Chunk, GpuSolver};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::gpu::compute::{ChunkedBuffer, Device, Work};
use glam::Vec4;
use std::sync::Arc;
use std::time::{Duration, Instant};

const SOFTENING: f32 = 0.01;

/// Whether the GPU is faster with so many bodies. They must fit one chunk.
pub(crate) fn is_faster_than_cpu(device: Arc<Device>, method: Method, count: usize) -> Result<bool> {
    let body = |index: usize| {
        let mut random = Random::new(0, 0, index as u64);
        (random.normal_vector() * random.unit()).as_vec3().extend(1.0)
    };
    let work = &mut Work::new(device)?;
    let (points, forces) = (
        ChunkedBuffer::of(work, "speed trial", count, body)?,
        ChunkedBuffer::<Vec4>::new(&work.device, "speed trial", count)?,
    );
    let chunk =
        Chunk { points: points.at(0), masses: points.at(0), forces: forces.at(0), count, is_marked: false };
    let (mut solver, mut gravity) = (GpuSolver::new(work)?, Gravity::new());
    let gpu = best_time(|| solver.solve(work, method, SOFTENING, &[chunk]).and_then(|()| work.finish()))?;
    Ok(gpu < best_time(|| gravity.solve(method, SOFTENING, count, body, None).or(Ok(())))?)
}

/// The first try also compiles and allocates.
fn best_time(mut job: impl FnMut() -> Result<()>) -> Result<Duration> {
    (0..3).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        job().map(|()| best.min(start.elapsed()))
    })
}
