//! The edits that have been made since the bodies started, and those that a restart will make again at their times.

use super::params::{ACTIONS, ADD, REMOVE};
use super::roster::Member;
use crate::base::change::Change;
use crate::base::error::{Error, Result};
use crate::base::text;

/// An action, with its time since the start.
pub(super) type Edit = (f64, Change);

#[derive(Clone, Default)]
pub(super) struct EditList {
    /// In order of time.
    pub(super) edits: Vec<Edit>,
    /// How many of them have been made.
    pub(super) made: usize,
}

/// Reads `TIME ACTION;…`, for a start with these members.
pub(super) fn parse(typed: &str, members: &[Member]) -> Result<Vec<Edit>> {
    let (mut members, mut last_time) = (members.to_vec(), 0.0);
    let mut one = |row: &str| {
        let (time, action) = row.trim().split_once(' ').unwrap_or((row, ""));
        let (time, change) = (text::number(time)?, Change::parse_action(action, &ACTIONS)?);
        if time < std::mem::replace(&mut last_time, time) {
            return Err(Error::input("the times must rise from 0; put the edits in order"));
        }
        apply_to_members(&mut members, &change).map(|()| (time, change))
    };
    let rows = typed.split(';').filter(|row| !row.trim().is_empty());
    (1..)
        .zip(rows)
        .map(|(number, row)| one(row).map_err(|error| error.within(format!("edits, number {number}"))))
        .collect()
}

/// The index of the member that an action's first number names.
pub(super) fn subject(members: &[Member], numbers: &[f64]) -> Result<usize> {
    members.iter().position(|member| f64::from(member.id) == numbers[0]).ok_or_else(|| {
        let id = text::exact(numbers[0]);
        Error::input(format!(
            "there is no body {id}; they count from 1, and a removed one's number is skipped"
        ))
    })
}

/// Adds or removes the member that an action does, and checks that the action has a body to act on.
pub(super) fn apply_to_members(members: &mut Vec<Member>, change: &Change) -> Result<()> {
    match *change {
        Change::Act(key, _) if key == ADD.key => members.push(Member::after(members)),
        Change::Act(key, _) if key == REMOVE.key && members.len() == 1 => {
            return Err(Error::input("the last body must stay; add another first"));
        }
        Change::Act(key, ref numbers) if key == REMOVE.key => {
            drop(members.remove(subject(members, numbers)?))
        }
        Change::Act(_, ref numbers) if !numbers.is_empty() => drop(subject(members, numbers)?),
        _ => {}
    }
    Ok(())
}

impl EditList {
    pub(super) fn new(edits: Vec<Edit>) -> Self {
        Self { edits, made: 0 }
    }

    pub(super) fn next(&self) -> Option<&Edit> {
        self.edits.get(self.made)
    }

    /// Notes an edit that has just been made, and returns whether the list changed. An edit that is not the one that
    /// `is_due` replaces those that were still to come.
    pub(super) fn note(&mut self, edit: Edit, is_due: bool) -> bool {
        let is_new = !(is_due && self.next().is_some_and(|next| next.1 == edit.1));
        if is_new {
            self.edits.truncate(self.made);
            self.edits.pop_if(|last| last.0 == edit.0 && edit.1.supersedes(&last.1));
            self.made = self.edits.len();
            self.edits.push(edit);
        }
        self.made += 1;
        is_new
    }

    /// Takes another list at a time. Its earlier edits count as made.
    pub(super) fn replace(&mut self, edits: Vec<Edit>, time: f64) {
        let shared = self.edits[..self.made].iter().zip(&edits).take_while(|(old, new)| old == new).count();
        *self = Self { made: shared.max(edits.partition_point(|edit| edit.0 < time)), edits };
    }

    pub(super) fn text(&self) -> String {
        let row = |(time, change): &Edit| match change {
            Change::Act(key, numbers) => {
                Some(format!("{} {}", text::exact(*time), Change::action_text(key, numbers)))
            }
            Change::Set(..) => None,
        };
        Vec::from_iter(self.edits.iter().filter_map(row)).join("; ")
    }
}
