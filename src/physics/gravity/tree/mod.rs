//! A fast multipole method with error control (after Dehnen, arXiv:1405.2255), whose work grows in step with the count.
//!
//! One binary tree is read in two ways. As *sources*, its cells are opened one at a time. As
//! *targets*, they come in groups of up to sixteen, one to a vector lane, so that one source acts on a
//! whole group with no gathering, and each group is written by one thread only.
//!
//! 1. [`sort`] puts the bodies in the tree's order.
//! 2. [`cells`] gives each cell its mass, its quadrupole and its size.
//! 3. [`estimate`] finds roughly how hard each cell is pulled, and so how large an error it can bear.
//! 4. [`walk`] hands each source down until it is far enough from a target to join its Taylor
//!    [`expansion`].
//! 5. [`near`] sums what is left at each leaf.

mod accept;
mod active;
mod cells;
mod estimate;
mod expansion;
mod fast_math;
mod list;
mod walk;

use super::{ForceResult, IsActive, ProgressCallback};
use crate::physics::spatial::{Point, sort};
use accept::Accuracy;
use active::Active;
use cells::Cells;
use fearless_simd::Level;
use list::{BATCH, List};
use walk::WalkContext;

#[derive(Default)]
pub(super) struct Tree {
    cells: Cells,
    /// The smallest acceleration in each cell.
    pulls: Vec<f32>,
    active: Active,
}

impl Tree {
    pub(super) fn solve(
        &mut self,
        level: Level,
        particles: &mut [Point],
        softening_squared: f32,
        tolerance: f32,
        (is_active, go_on): (Option<&IsActive<'_>>, Option<&ProgressCallback<'_>>),
        force_results: &[ForceResult],
    ) {
        let outline = sort::into_buckets(particles);
        self.cells.build(level, &outline, particles);
        self.active.count(particles, is_active);
        let active = &self.active;
        estimate::pulls(level, (&self.cells, active), softening_squared, &mut self.pulls);
        let (cells, pulls, accuracy) = (&self.cells, &self.pulls[..], Accuracy::new(tolerance));
        WalkContext {
            level,
            particles,
            cells,
            active,
            pulls,
            softening_squared,
            accuracy,
            force_results,
            go_on,
            started: 0.into(),
        }
        .walk();
    }
}
