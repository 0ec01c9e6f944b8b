//! Undo and redo of parameters, objects, keyframes, titles and drags. A whole drag is one step.

use crate::base::objects::Object;
use crate::base::params::Value;
use crate::director::Playlist;
use crate::view::storyboard::Storyboard;

const MOST_STEPS: usize = 500;

/// An earlier value that undo can restore.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum UndoRecord {
    Parameter(&'static str, Value),
    Storyboard(Storyboard),
    Objects(Vec<Object>),
    Playlist(Playlist),
    /// The settings that describe the bodies before the user moved them.
    Arrangement(Vec<(&'static str, Value)>),
}

impl UndoRecord {
    pub(super) fn subject(&self) -> &'static str {
        match self {
            Self::Parameter(key, _) => key,
            Self::Storyboard(_) => "the keyframes and titles",
            Self::Objects(_) => "the objects",
            Self::Playlist(_) => "the playlist",
            Self::Arrangement(_) => "the arrangement",
        }
    }
}

#[derive(Default)]
pub(super) struct Undo {
    past: Vec<UndoRecord>,
    future: Vec<UndoRecord>,
    /// Whether the last memory belongs to a drag that is still going on.
    dragging: bool,
}

impl Undo {
    pub(super) fn remember(&mut self, before: UndoRecord) {
        if !(self.dragging && self.past.last().is_some_and(|last| last.subject() == before.subject())) {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
        }
        (self.dragging, self.future) = (true, Vec::new());
    }

    pub(super) fn end_drag(&mut self) {
        self.dragging = false;
    }

    /// Returns the value to restore. `present` returns the same thing as it is now. Steps that would change
    /// nothing, as after a rewind, are skipped.
    pub(super) fn step(
        &mut self,
        forward: bool,
        present: impl Fn(&UndoRecord) -> UndoRecord,
    ) -> Option<UndoRecord> {
        self.end_drag();
        let (from, to) =
            if forward { (&mut self.future, &mut self.past) } else { (&mut self.past, &mut self.future) };
        let memory = std::iter::from_fn(|| from.pop()).find(|memory| *memory != present(memory))?;
        to.push(present(&memory));
        Some(memory)
    }
}
