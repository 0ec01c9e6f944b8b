//! Saved states to replay from, within a byte budget. They only save time: no result depends on which
//! are kept, so they can be spaced by what the steps cost on this machine.

use super::history::Position;
use super::sides::{SideState, Sides};
use crate::base::error::Result;
use crate::base::state::State;
use crate::models::Model;
use std::time::Instant;

/// The least seconds of stepping between two checkpoints.
const LEAST_GAP: f64 = 0.1;
/// Steps get at least this many times as long as checkpoints do.
const STEPPING_PER_SAVING: f64 = 20.0;
/// The ratio of time spent stepping to time spent saving on a GPU, where a checkpoint holds up many frames and a
/// replay is quick.
const GPU_STEPPING_PER_SAVING: f64 = 100.0;

pub(super) struct Checkpoint {
    pub(super) position: Position,
    /// The state of each side, and the columns of each side's model.
    sides: Vec<SideState>,
    states: Vec<State>,
}

impl Checkpoint {
    /// `build` makes a model for a side that is missing. After an error the sides are invalid.
    pub(super) fn restore(
        &self,
        sides: &mut Sides,
        build: impl Fn() -> Result<Box<dyn Model>>,
    ) -> Result<()> {
        sides.is_invalid = true;
        while sides.models.len() < self.states.len() {
            sides.models.push(build()?);
        }
        for ((model, state), side) in sides.models.iter_mut().zip(&self.states).zip(&self.sides) {
            model.restore(state, &side.settings)?;
        }
        sides.models.truncate(self.states.len());
        (sides.states, sides.is_invalid) = (self.sides.clone(), false);
        Ok(())
    }
}

fn bytes(states: &[State]) -> usize {
    states.iter().map(State::bytes).sum()
}

/// The most that are kept. By default, none.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::director) struct Budget {
    pub(in crate::director) bytes: usize,
    pub(in crate::director) count: usize,
}

#[derive(Default)]
pub(in crate::director) struct Checkpoints {
    pub(in crate::director) budget: Budget,
    /// Oldest first.
    kept: Vec<Checkpoint>,
    saving_seconds: f64,
}

impl Checkpoints {
    pub(super) fn bytes(&self) -> usize {
        self.kept.iter().map(|checkpoint| bytes(&checkpoint.states)).sum()
    }

    pub(in crate::director) fn len(&self) -> usize {
        self.kept.len()
    }

    pub(super) fn latest(&self, suits: impl Fn(&Position) -> bool) -> Option<&Checkpoint> {
        self.kept.iter().rev().find(|checkpoint| suits(&checkpoint.position))
    }

    pub(super) fn forget_after(&mut self, position: &Position) {
        self.kept.retain(|checkpoint| !position.is_before(&checkpoint.position));
    }

    pub(super) fn is_due(&self, position: &Position, sides: &Sides) -> bool {
        let since = position.work - self.kept.last().map_or(0.0, |last| last.position.work);
        let factor = if sides.states.iter().any(|side| side.on_gpu) {
            GPU_STEPPING_PER_SAVING
        } else {
            STEPPING_PER_SAVING
        };
        self.budget.count > 0 && since >= LEAST_GAP.max(factor * self.saving_seconds)
    }

    pub(super) fn keep(&mut self, position: &Position, Sides { models, states: sides, .. }: &Sides) {
        let least_bytes = State::usual_bytes(models.iter().map(|model| model.count()).sum());
        if least_bytes > self.budget.bytes {
            return;
        }
        let start = Instant::now();
        let expected = self.kept.last().map_or(0, |last| bytes(&last.states)).max(least_bytes);
        let mut states = self.make_room(expected, position.work).unwrap_or_default();
        states.resize_with(models.len(), State::default);
        models.iter().zip(&mut states).for_each(|(model, state)| model.save(state));
        self.make_room(bytes(&states), position.work);
        if bytes(&states) <= self.budget.bytes {
            self.kept.push(Checkpoint { position: position.clone(), sides: sides.clone(), states });
        }
        self.saving_seconds = start.elapsed().as_secs_f64();
    }

    /// Drops the checkpoints that leave the smallest gaps for their age. Returns the buffers of the last, for
    /// reuse.
    fn make_room(&mut self, bytes: usize, now: f64) -> Option<Vec<State>> {
        let mut freed = None;
        while self.bytes() + bytes > self.budget.bytes || self.kept.len() >= self.budget.count {
            let work = |index: usize| self.kept.get(index).map_or(now, |checkpoint| checkpoint.position.work);
            let loss = |&index: &usize| {
                let gap = work(index + 1) - index.checked_sub(1).map_or(0.0, work);
                gap / (now - work(index) + LEAST_GAP).sqrt()
            };
            let Some(cheapest) = (0..self.kept.len()).min_by(|a, b| loss(a).total_cmp(&loss(b))) else {
                break;
            };
            freed = Some(self.kept.remove(cheapest).states);
        }
        freed
    }
}
