//! Walking the trees.
//!
//! A software driver silently ends a thread's loops after 65,535 turns. There a walk pauses short of that,
//! and is resumed until it is done. On hardware nothing is read back, and the limit is only for a watchdog.

use super::Chunk;
use super::build::Tree;
use crate::base::error::Result;
use crate::gpu::compute::{Device, Kernel, Work};
use crate::gpu::shader;
use wgpu::Buffer;

/// The cost is for the usual tolerance.
const WALK: Kernel = Kernel::new(shader!("physics/walk"), 64, 8000.0);

/// The most loop iterations that one thread may take in one dispatch.
const SOFTWARE_ITERATION_LIMIT: u32 = 40_000;
const HARDWARE_ITERATION_LIMIT: u32 = 2_000_000;
/// The number of groups whose walk can be suspended at once. Each saves the height of its stack, and the stack.
const PAUSES: usize = 256;
type Pause = [u32; 641];

pub(super) struct Walker {
    pauses: Buffer,
    pub(super) unfinished: Buffer,
    pub(super) iteration_limit: u32,
    pub(super) resumes: bool,
}

impl Walker {
    pub(super) fn new(device: &Device) -> Result<Self> {
        let resumes = device.gpu.is_software();
        Ok(Self {
            pauses: device.buffer::<Pause>("pauses", PAUSES)?,
            unfinished: device.buffer::<u32>("unfinished", 1)?,
            iteration_limit: if resumes { SOFTWARE_ITERATION_LIMIT } else { HARDWARE_ITERATION_LIMIT },
            resumes,
        })
    }

    pub(super) fn walk(
        &self,
        work: &mut Work,
        softening_squared: f32,
        tolerance: f32,
        chunks: &[Chunk<'_>],
        trees: &[Tree],
    ) -> Result<()> {
        let kernel = Kernel { cost: WALK.cost * (1e-3 / f64::from(tolerance)).powf(0.6), ..WALK };
        for (own, (chunk, targets)) in chunks.iter().zip(trees).enumerate() {
            for (other, sources) in trees[..chunks.len()].iter().enumerate() {
                let [same, adds, skips] =
                    [own == other, other > 0, chunk.is_marked && other == 0].map(u32::from);
                let job = [
                    chunk.count as u32,
                    softening_squared.to_bits(),
                    same,
                    adds,
                    skips,
                    self.iteration_limit,
                ];
                let Tree { sorted, cells, .. } = sources;
                let buffers = [
                    &targets.sorted,
                    &targets.error_bounds,
                    sorted,
                    cells,
                    chunk.forces,
                    &self.pauses,
                    &self.unfinished,
                ];
                if self.resumes {
                    self.see_through(work, &kernel, job, &buffers, chunk.count.div_ceil(WALK.items))?;
                } else {
                    work.run(&kernel, job, &buffers, chunk.count)?;
                }
            }
        }
        Ok(())
    }

    fn see_through(
        &self,
        work: &mut Work,
        kernel: &Kernel,
        job: [u32; 6],
        buffers: &[&Buffer],
        groups: usize,
    ) -> Result<()> {
        for first in (0..groups).step_by(PAUSES) {
            let mut resumes = 0;
            loop {
                let job = [&job[..], &[resumes]].concat();
                work.run_groups(
                    kernel,
                    bytemuck::cast_slice(&job),
                    buffers,
                    first..groups.min(first + PAUSES),
                )?;
                resumes = work.read::<u32>(&self.unfinished, 0..1)?[0];
                if resumes == 0 {
                    break;
                }
                work.clear(&self.unfinished);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::Reflection;

    #[test]
    fn the_kernel_is_valid_and_takes_a_body_for_each_thread() {
        assert_eq!(Reflection::of(WALK.shader.source).constant("THREADS"), WALK.items);
    }
}
