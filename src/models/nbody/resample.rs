//! Changing the count while the cloud runs.
//!
//! Going down hides bodies. Going up shows hidden ones, which have kept moving, and past those adds
//! relatives of them.

use super::columns::{Point, Totals};
use super::integrate::Stages;
use super::{Cloud, SAMPLE, Solver, Style, Supply};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::models::Purpose;
use crate::physics::gravity::Gravity;
use crate::view::frame::Frame;
use std::ops::Range;

/// A generated cloud always moves this many slots. Fewer parents would show as clumps among their
/// relatives.
pub(super) const RESERVE: usize = 200_002;
/// The same under true gravity, where each costs a hundred times as much.
const TRUE_RESERVE: usize = 20_000;
/// The first pair of a mirrored cloud sits at the center, and an odd count shows one of the two.
pub(super) const CENTER_SLOTS: usize = 2;

/// With room for either Runge–Kutta or the hidden bodies' own solution.
fn solving_bytes(solver: Solver) -> usize {
    if solver.is_true() {
        Gravity::BYTES_PER_BODY + size_of::<Stages>().max(Gravity::BYTES_PER_BODY)
    } else {
        0
    }
}

pub(super) fn bytes_each(solver: Solver, purpose: Purpose) -> usize {
    let drawn = if purpose == Purpose::Pictures { Frame::BYTES_PER_STAR } else { 0 };
    size_of::<Point>() + size_of::<Style>() + 1 + solving_bytes(solver) + drawn
}

pub(super) fn check_room(present: usize, count: usize, solver: Solver, purpose: Purpose) -> Result<()> {
    memory::room_for_bodies(present, count, bytes_each(solver, purpose))
}

pub(super) fn check_room_to_solve(count: usize, solver: Solver) -> Result<()> {
    memory::room_for_bodies(0, count, solving_bytes(solver))
}

impl Cloud {
    pub(super) fn reserve(&self) -> usize {
        if self.field.solver.is_true() { TRUE_RESERVE } else { RESERVE }
    }

    /// Drops the hidden bodies that the present solver could not afford.
    pub(super) fn trim_reserve(&mut self) {
        if self.blueprint().is_some() {
            self.kept_masses.truncate(self.reserve());
            let len = self.shown.end.max(self.kept_masses.len());
            self.columns.resize(len);
            self.looks.styles.truncate(len);
            self.looks.restyled(len);
        }
    }

    pub(super) fn slots_for(&self, count: usize) -> Range<usize> {
        let first = if self.mirrored { CENTER_SLOTS - count % 2 } else { 0 };
        first..first + count
    }

    pub(super) fn recount(&mut self, count: usize) -> Result<()> {
        self.field.solver.check_count(count, self.purpose)?;
        if count <= self.guests.holes.len() {
            return Err(Error::input(
                "the black holes are part of the count; ask for more, or re-form the scene",
            ));
        }
        let was_few = self.shown.len() < count.min(SAMPLE);
        // The masses are shared out with the dark matter's.
        let has_dark_matter = self.has_dark_matter;
        self.set_dark_matter(true);
        let shown = self.show(count);
        self.set_dark_matter(has_dark_matter);
        shown?;
        let _ = self.solve();
        if was_few {
            self.measure_pace();
        }
        Ok(())
    }

    fn show(&mut self, count: usize) -> Result<()> {
        let shown = self.slots_for(count);
        let Supply::Generated { seed, .. } = self.supply else {
            // A file's bodies stay exactly where they are.
            self.shown = shown;
            self.weigh();
            return Ok(());
        };
        let (old_len, len) = (self.columns.len(), shown.end.max(self.kept_masses.len()));
        check_room(old_len, count, self.field.solver, self.purpose)?;
        let before = self.columns.totals();
        let center = self.scale.center(&before);
        self.columns.resize(len);
        self.looks.styles.truncate(len);
        self.guests.ids.truncate(len);
        if len > old_len && self.field.solver.is_true() {
            self.add_neighbors(old_len..len, seed);
        } else if len > old_len {
            self.add_relatives(old_len..len, seed, &before);
        }
        self.looks.restyled(old_len.min(len));
        self.shown = shown;
        let totals = self.weigh();
        self.scale.place(&totals, center);
        Ok(())
    }

    /// Gives mass to the shown bodies only, and scales it to the same total as ever.
    pub(super) fn weigh(&mut self) -> Totals {
        let (shown, kept) = (&self.shown, &self.kept_masses);
        self.columns.update(0..kept.len(), |slot, point| Point {
            mass: if shown.contains(&slot) { kept[slot] } else { 0.0 },
            ..point
        });
        self.weigh_holes();
        let totals = self.columns.totals();
        (self.mass_sum, self.center) = (totals.mass, totals.center);
        if totals.mass > 0.0 {
            self.scale.mass = self.total_mass() / totals.mass;
        }
        totals
    }
}
