//! What can be done to a run.

use crate::params::Value;

/// A change to a run, which takes effect between two steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Set(&'static str, Value),
    /// One of the model's [`ModelAction`]s, by its key.
    Act(&'static str),
}

/// Something that a model can do on request. The panel makes it a button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelAction {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
}

/// Anything that the viewer does to the director.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cue {
    Change(Change),
    Pause(bool),
    Step,
    Restart,
    /// Goes to a simulation time that the run has already been through.
    Rewind(f64),
}

impl Cue {
    pub(crate) fn set(key: &'static str, value: Value) -> Self {
        Self::Change(Change::Set(key, value))
    }
}
