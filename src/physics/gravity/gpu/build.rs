//! Building a chunk's tree. Each kernel's file says what it does.

use super::{Chunk, Stopwatch};
use crate::base::error::Result;
use crate::gpu::compute::{Device, Kernel, Work};
use crate::gpu::shader;
use wgpu::Buffer;

/// These constants are also declared in the shaders, and a test compares the two.
const TILE: usize = 1024;
const DIGITS: usize = 256;
const KEY_BYTES: u32 = 8;
pub(super) const LEAF: usize = 8;
const FAN: usize = 4;

const BOUNDS: Kernel = Kernel::new(shader!("physics/bounds"), TILE, 10.0);
pub(super) const KEYS: Kernel = Kernel::new(shader!("physics/keys"), 64, 20.0);
pub(super) const TALLY: Kernel = Kernel::new(shader!("physics/tally"), TILE, 10.0);
pub(super) const OFFSETS: Kernel = Kernel::new(shader!("physics/offsets"), 1, 10_000.0);
pub(super) const SCATTER: Kernel = Kernel::new(shader!("physics/scatter"), TILE, 40.0);
const GATHER: Kernel = Kernel::new(shader!("physics/gather"), 64, 30.0);
const LEAVES: Kernel = Kernel::new(shader!("physics/leaves"), 64, 400.0);
const PYRAMID: Kernel = Kernel::new(shader!("physics/pyramid"), 64, 100.0);
const BRANCHES: Kernel = Kernel::new(shader!("physics/branches"), 64, 800.0);
const ERROR_BOUNDS: Kernel = Kernel::new(shader!("physics/error_bounds"), 64, 200.0);

/// The share of a body's pull that one cell's error may be. Below the usual tolerance it falls faster,
/// because there are more errors to add up. The numbers are fitted as those of the CPU's tree are.
pub(super) fn error_share(tolerance: f32) -> f32 {
    1.1 * tolerance * (tolerance / 1e-3).min(1.0).powf(0.55)
}

/// The buffers of a built tree, which the walk reads.
pub(super) struct Tree {
    /// The number of bodies that the buffers can hold.
    pub(super) capacity: usize,
    pub(super) sorted: Buffer,
    pub(super) cells: Buffer,
    pub(super) error_bounds: Buffer,
}

/// The buffers that are needed only while a tree is built.
pub(super) struct BuildScratch {
    pub(super) capacity: usize,
    pub(super) reach: Buffer,
    /// The radix sort's passes alternate between these two, and end in the first.
    pub(super) entries: [Buffer; 2],
    pub(super) tallies: Buffer,
    pub(super) totals: Buffer,
    pub(super) pyramid: Buffer,
}

impl Tree {
    pub(super) fn new(device: &Device, capacity: usize) -> Result<Self> {
        Ok(Self {
            capacity,
            sorted: device.buffer::<[f32; 4]>("sorted", capacity)?,
            cells: device.buffer::<[f32; 16]>("cells", 2 * capacity.div_ceil(LEAF))?,
            error_bounds: device.buffer::<[u32; 2]>("error_bounds", capacity)?,
        })
    }
}

impl BuildScratch {
    pub(super) fn new(device: &Device, capacity: usize) -> Result<Self> {
        let entries = || device.buffer::<[u32; 3]>("entries", capacity);
        Ok(Self {
            capacity,
            reach: device.buffer::<u32>("reach", 1)?,
            entries: [entries()?, entries()?],
            tallies: device.buffer::<[u32; DIGITS]>("tallies", capacity.div_ceil(TILE))?,
            totals: device.buffer::<[u32; DIGITS]>("totals", KEY_BYTES as usize)?,
            pyramid: device.buffer::<[f32; 16]>("pyramid", capacity.div_ceil(LEAF) * FAN / (FAN - 1))?,
        })
    }

    pub(super) fn find_keys(&self, work: &mut Work, &Chunk { points, count, .. }: &Chunk<'_>) -> Result<()> {
        work.clear(&self.reach);
        work.run(&BOUNDS, count as u32, &[points, &self.reach], count)?;
        work.run(&KEYS, count as u32, &[points, &self.reach, &self.entries[0]], count)
    }

    pub(super) fn sort(
        &self,
        work: &mut Work,
        chunk: &Chunk<'_>,
        tree: &Tree,
        watch: &mut Stopwatch,
    ) -> Result<()> {
        let count = chunk.count;
        self.find_keys(work, chunk)?;
        watch.lap("keys", work)?;
        work.clear(&self.totals);
        for byte in 0..KEY_BYTES {
            let (job, [from, to]) =
                ([count as u32, byte], [0, 1].map(|side| &self.entries[(side + byte as usize) % 2]));
            work.run(&TALLY, job, &[from, &self.tallies, &self.totals], count)?;
            work.run(&OFFSETS, job, &[&self.tallies, &self.totals], DIGITS)?;
            work.run(&SCATTER, job, &[from, &self.tallies, to], count)?;
        }
        work.run(
            &GATHER,
            count as u32,
            &[&self.entries[0], chunk.points, chunk.masses, &tree.sorted],
            count,
        )?;
        watch.lap("sort", work)
    }

    /// Makes the cells of sorted bodies.
    pub(super) fn build_cells(&self, work: &mut Work, count: usize, tree: &Tree) -> Result<()> {
        let leaves = count.div_ceil(LEAF);
        let job = [count as u32, leaves as u32];
        work.run(&LEAVES, job, &[&self.entries[0], &tree.sorted, &self.pyramid, &tree.cells], leaves)?;
        let (mut below, mut len) = (0, leaves);
        while len >= FAN {
            work.run(&PYRAMID, [below as u32, len as u32], &[&self.pyramid], len / FAN)?;
            (below, len) = (below + len, len / FAN);
        }
        work.run(&BRANCHES, job, &[&self.entries[0], &self.pyramid, &tree.cells], leaves - 1)
    }

    pub(super) fn set_error_bounds(
        &self,
        work: &mut Work,
        count: usize,
        tree: &Tree,
        softening_squared: f32,
        tolerance: f32,
    ) -> Result<()> {
        let share = error_share(tolerance).log2();
        let job = [count as u32, softening_squared.to_bits(), share.to_bits()];
        work.run(
            &ERROR_BOUNDS,
            job,
            &[&self.entries[0], &tree.sorted, &tree.cells, &tree.error_bounds],
            count,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::reflection::Reflection;

    #[test]
    fn the_kernels_are_valid_and_share_their_constants_with_rust() {
        for kernel in [BOUNDS, KEYS, TALLY, OFFSETS, SCATTER, GATHER, PYRAMID, BRANCHES, ERROR_BOUNDS] {
            Reflection::of(kernel.shader.source);
        }
        let leaves = Reflection::of(LEAVES.shader.source);
        assert_eq!(
            ["TILE", "DIGITS", "LEAF", "FAN"].map(|name| leaves.constant(name)),
            [TILE, DIGITS, LEAF, FAN]
        );
    }
}
