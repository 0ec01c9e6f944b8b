//! The flight of point masses since their start: its age and its edits. Restart replays it, and undo goes back in it.

use super::edit_list::{self, Edit, EditList};
use super::params::{EDITS, START};
use super::roster::Member;
use super::setup::Setup;
use crate::base::error::Result;
use crate::base::params::{Settings, Value};
use crate::base::state::{self, State};

pub(super) struct EditTimeline {
    /// The model's time at the start.
    pub(super) epoch: f64,
    /// The value of `start` that the flight began from.
    pub(super) start: Value,
    pub(super) list: EditList,
}

/// The edits that the settings list, or else the scene's own.
pub(super) fn listed(setup: &Setup, settings: &Settings) -> Result<Vec<Edit>> {
    match settings.get(&EDITS) {
        Some(typed) => edit_list::parse(&typed, &setup.start(settings)?.0),
        None if settings.get(&START).is_none() => Ok(setup.edits.clone()),
        None => Ok(Vec::new()),
    }
}

impl EditTimeline {
    pub(super) fn new(epoch: f64, setup: &Setup, settings: &Settings) -> Result<Self> {
        let start = settings.get(&START).map_or(Value::Auto, Value::Text);
        Ok(Self { epoch, start, list: EditList::new(listed(setup, settings)?) })
    }

    /// Whether the bodies are where the scene itself would have them.
    pub(super) fn is_untouched(&self) -> bool {
        self.start == Value::Auto && self.list.made == 0
    }

    /// The members that the first so many edits leave.
    pub(super) fn members_after(&self, count: usize, mut members: Vec<Member>) -> Result<Vec<Member>> {
        self.list
            .edits
            .iter()
            .take(count)
            .try_for_each(|(_, change)| edit_list::apply_to_members(&mut members, change))?;
        Ok(members)
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("few.edits_made", &[self.list.made as u64]);
    }

    pub(super) fn restore(state: &State, epoch: f64, setup: &Setup, settings: &Settings) -> Result<Self> {
        let mut flight = Self::new(epoch, setup, settings)?;
        let made = Some(state.one::<u64>("few.edits_made")? as usize)
            .filter(|&made| made <= flight.list.edits.len());
        flight.list.made = made.ok_or_else(|| state::unusable("few.edits_made"))?;
        Ok(flight)
    }
}
