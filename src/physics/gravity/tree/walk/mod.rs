//! The walk down the targets.
//!
//! A group inherits a series, and the sources that were too near for it. Each of those is opened,
//! if it is the larger and some member cannot use it. Otherwise it joins the series of the members
//! that can, and is handed on to the others.

mod near;

use super::super::lanes::Bits;
use super::accept::ErrorBounds;
use super::active::Active;
use super::cells::SiblingLanes;
use super::expansion::{Expansion, Expansions};
use super::{Accuracy, BATCH, Cells, ForceResult, Level, List, Point, ProgressCallback};
use crate::physics::spatial::PARALLEL_POINTS;
use fearless_simd::{dispatch, prelude::*};
use near::{Interaction, Near};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// For one source, the targets that accept it, those that open it, and those that pass it on to their children.
#[derive(Clone, Copy, Default)]
struct OpeningMask {
    cell: u32,
    second: u32,
    accepting: Bits,
    opening: Bits,
    waiting: Bits,
}

/// The inputs and the output of the tree walk.
pub(super) struct WalkContext<'a> {
    pub(super) level: Level,
    pub(super) particles: &'a [Point],
    pub(super) cells: &'a Cells,
    pub(super) active: &'a Active,
    pub(super) pulls: &'a [f32],
    pub(super) softening_squared: f32,
    pub(super) accuracy: Accuracy,
    pub(super) force_results: &'a [ForceResult],
    pub(super) go_on: Option<&'a ProgressCallback<'a>>,
    /// The bodies that the walk has reached. They are counted only for `go_on`.
    pub(super) started: AtomicUsize,
}

impl WalkContext<'_> {
    pub(super) fn walk(&self) {
        self.visit(0, &Expansion::NONE, &[], 0);
    }

    /// The cell is member `lane` of the group that deferred these interactions.
    fn visit(&self, cell: u32, series: &Expansion, interactions: &[Interaction], lane: usize) {
        let group = self.cells.group(cell);
        if self.cells.targets[cell as usize].tier == 0 {
            return dispatch!(self.level, simd => {
                let error_bounds = self.error_bounds(simd, &group);
                let (series, left) = self.interact(simd, &group, &error_bounds, series, interactions, lane);
                let mut near = Near::new(self, left.as_slice());
                for lane in (0..group.len).filter(|&lane| self.is_active(&group, lane)) {
                    let series = series.of_member(&group, lane);
                    near.finish(simd, group.cells[lane], &series, &error_bounds, lane);
                }
            });
        }
        let (series, left) = dispatch!(self.level, simd => {
            self.interact(simd, &group, &self.error_bounds(simd, &group), series, interactions, lane)
        });
        let visit = |lane: usize| {
            if self.is_active(&group, lane) {
                self.visit(group.cells[lane], &series.of_member(&group, lane), left.as_slice(), lane);
            }
        };
        if self.is_shared_out(cell) {
            let tasks = (0..group.len).into_par_iter().with_max_len(1);
            tasks.filter(|&lane| self.may_start(group.cells[lane])).for_each(visit);
        } else {
            (0..group.len).for_each(visit);
        }
    }

    /// Whether a cell's members are visited in parallel.
    fn is_shared_out(&self, cell: u32) -> bool {
        self.cells.sources[cell as usize].count as usize > PARALLEL_POINTS / 2
    }

    /// Reports the start of a task, and returns false if the walk is to stop.
    fn may_start(&self, cell: u32) -> bool {
        self.go_on.is_none_or(|go_on| {
            let count =
                if self.is_shared_out(cell) { 0 } else { self.cells.sources[cell as usize].count as usize };
            go_on(self.started.fetch_add(count, Relaxed) as f64 / self.particles.len() as f64)
        })
    }

    #[inline(always)]
    fn is_active(&self, group: &SiblingLanes, lane: usize) -> bool {
        self.active.is_in(&self.cells.sources[group.cells[lane] as usize])
    }

    #[inline(always)]
    fn error_bounds<S: Simd>(&self, simd: S, group: &SiblingLanes) -> ErrorBounds<S> {
        ErrorBounds::new(simd, group, self.pulls, self.accuracy, self.softening_squared)
    }

    /// Returns the members' local expansions, and the interactions that are deferred to their children.
    #[inline(always)]
    fn interact<S: Simd>(
        &self,
        simd: S,
        group: &SiblingLanes,
        error_bounds: &ErrorBounds<S>,
        series: &Expansion,
        interactions: &[Interaction],
        own_lane: usize,
    ) -> (Expansions, List<Interaction>) {
        let sources = &self.cells.sources[..];
        let everyone =
            (0..group.len).fold(0, |bits, lane| bits | Bits::from(self.is_active(group, lane)) << lane);
        let (mut queue, mut taken, mut left) = (List::new(), List::new(), List::new());
        queue.extend_if(interactions, |(cell, members)| (members >> own_lane & 1 == 1, (cell, everyone)));
        // No cell is ever its own source, so no body's own potential has to be taken out again.
        for lane in 0..group.len {
            queue.push((group.cells[lane], everyone & !(1 << lane)));
        }
        let (mut next, mut masks) = (0, [OpeningMask::default(); BATCH]);
        while next < queue.len {
            let batch = queue.batch(next);
            let judged = batch.len();
            for (&(cell, members), mask) in batch.iter().zip(&mut masks) {
                let source = &sources[cell as usize];
                let members = if source.mass > 0.0 { members } else { 0 };
                let accepting = members & error_bounds.met_by(simd, source);
                let smaller = error_bounds.radius.simd_lt(source.radius).to_bitmask() as Bits;
                let opening = if source.is_leaf() { 0 } else { members & !accepting & smaller };
                let waiting = members & !(accepting | opening);
                *mask = OpeningMask { cell, second: cell + source.second, accepting, opening, waiting };
            }
            let masks = &masks[..judged];
            // Members that accept a source also take its children, since each child costs a whole vector anyway.
            queue.extend_pairs_if(masks, |mask| {
                (
                    mask.opening != 0,
                    [mask.cell + 1, mask.second].map(|child| (child, mask.accepting | mask.opening)),
                )
            });
            taken.extend_if(masks, |mask| {
                ((mask.opening == 0) & (mask.accepting != 0), (mask.cell, mask.accepting))
            });
            left.extend_if(masks, |mask| (mask.waiting != 0, (mask.cell, mask.waiting)));
            next += judged;
        }
        (series.handed_down(simd, group, sources, taken.as_slice(), self.softening_squared), left)
    }
}
