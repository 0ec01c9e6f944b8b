//! Direct summation on the GPU.

use super::Chunk;
use crate::base::error::Result;
use crate::gpu::compute::{Kernel, Work};
use crate::gpu::shader;

/// The sources in one dispatch. It is fixed, since it sets the order of the sums.
const SOURCES: usize = 16_384;

const DIRECT: Kernel = Kernel::new(shader!("physics/direct"), 256, SOURCES as f64);

pub(super) fn solve(work: &mut Work, softening_squared: f32, chunks: &[Chunk<'_>]) -> Result<()> {
    for (own, targets) in chunks.iter().enumerate() {
        for (other, sources) in chunks.iter().enumerate() {
            for first in (0..sources.count).step_by(SOURCES) {
                let end = sources.count.min(first + SOURCES);
                let [same, adds] = [own == other, other + first > 0].map(u32::from);
                let job =
                    [targets.count as u32, first as u32, end as u32, softening_squared.to_bits(), same, adds];
                let kernel = Kernel { cost: (end - first) as f64, ..DIRECT };
                work.run(&kernel, job, &[targets.points, sources.points, targets.forces], targets.count)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::Reflection;

    #[test]
    fn the_kernel_is_valid_and_takes_a_tile_for_each_workgroup() {
        assert_eq!(Reflection::of(DIRECT.shader.source).constant("TILE"), DIRECT.items);
    }
}
