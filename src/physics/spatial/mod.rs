//! The k-d tree that gravity, gas and the widths of glows share. [`sort`] puts points in its order, where
//! the points of every cell lie side by side.

mod neighbors;
pub(super) mod sort;

pub(crate) use neighbors::{Neighborhoods, neighbor_distances};

use glam::Vec3;

/// Work on fewer points than this stays on its thread.
pub(super) const PARALLEL_POINTS: usize = 1024;

/// A particle as the tree sorts it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// x, y, z and mass.
    pub(super) point: [f32; 4],
    /// The particle's index.
    pub(super) id: u32,
}

impl Point {
    #[inline(always)]
    pub(super) fn position(&self) -> Vec3 {
        Vec3::from_slice(&self.point)
    }

    #[inline(always)]
    pub(super) fn mass(&self) -> f32 {
        self.point[3]
    }
}

/// Runs two jobs, on two threads if they are worth it.
pub(super) fn join_if<A: Send, B: Send>(
    worth_it: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if worth_it { rayon::join(first, second) } else { (first(), second()) }
}
