//! The commands that act on a run, and the changes that reach its model.

use crate::base::error::{Error, Result};
use crate::base::params::{Effect, Settings, Value};
use crate::base::text;

/// A change to a run, which takes effect between two steps.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Set(&'static str, Value),
    /// One of the model's [`ModelAction`]s, by its key, with the numbers that it takes.
    Act(&'static str, Vec<f64>),
}

/// Something that a model can do on request: a button, or what a drag or a typed number does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ModelAction {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    /// The names of the action's numbers. Bodies are named by id, and places by world coordinates.
    pub(crate) takes: &'static [&'static str],
}

impl Change {
    /// Reads a key and a value that a user typed, for a run that has these settings.
    pub(crate) fn parse_setting(key: &str, typed: &str, settings: &Settings) -> Result<Self> {
        match settings.spec(key)? {
            spec if spec.effect == Effect::Reopen => {
                Err(Error::input(format!("{key} cannot change during a run; move it to [set]")))
            }
            spec => Ok(Self::Set(spec.key, spec.parse(typed)?)),
        }
    }

    /// Reads an action as [`Self::action_text`] writes it.
    pub(crate) fn parse_action(typed: &str, actions: &[ModelAction]) -> Result<Self> {
        if actions.is_empty() {
            return Err(Error::input("this source has no actions"));
        }
        let mut words = typed
            .split(|letter: char| letter == ',' || letter.is_whitespace())
            .filter(|word| !word.is_empty());
        let (name, keys) = (words.next().unwrap_or_default(), actions.iter().map(|action| action.key));
        let action = actions.iter().find(|action| action.key == name);
        let action = action.ok_or_else(|| text::unknown("action", name, &keys.collect::<Vec<&str>>()))?;
        let numbers: Vec<f64> = words.map(text::number).collect::<Result<_>>()?;
        if numbers.len() != action.takes.len() {
            let form = [&[action.key], action.takes].concat().join(" ");
            return Err(Error::input(format!("write the action {} as \"{form}\"", text::quoted(typed))));
        }
        Ok(Self::Act(action.key, numbers))
    }

    /// An action as a scene file writes it: its key and its numbers, with spaces between.
    pub(crate) fn action_text(key: &str, numbers: &[f64]) -> String {
        numbers.iter().fold(key.to_owned(), |text, &number| text + " " + &text::exact(number))
    }

    /// Whether this leaves nothing of an earlier one, as the next place of a drag does.
    pub(crate) fn supersedes(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Set(key, _), Self::Set(other, _)) => key == other,
            (Self::Act(key, own), Self::Act(other, theirs)) => {
                // A place is the last three numbers.
                key == other && own.len().checked_sub(3).is_some_and(|named| own[..named] == theirs[..named])
            }
            _ => false,
        }
    }
}

/// One of the two runs of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    A,
    B,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::A, Self::B];
}

impl std::fmt::Display for Side {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{self:?}")
    }
}

/// Anything that the panel, a key or a scene file tells the director to do. Takes and a run's log are made of these.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    /// A change to both sides, or to one, which forks the run if it has only one. A change of the view applies to both.
    Change(Option<Side>, Change),
    /// The same for an action as it was typed, which only the model can check.
    Action(Option<Side>, String),
    Fork,
    Keep(Side),
    Pause(bool),
    Step,
    Restart,
    /// Goes to a simulation time that the run has already been through.
    Rewind(f64),
}

impl From<Change> for Command {
    fn from(change: Change) -> Self {
        Self::Change(None, change)
    }
}

impl Command {
    pub(crate) fn set(key: &'static str, value: Value) -> Self {
        Change::Set(key, value).into()
    }

    pub(crate) fn change(&self) -> Option<&Change> {
        if let Self::Change(_, change) = self { Some(change) } else { None }
    }

    pub(crate) fn setting(&self) -> Option<(&'static str, &Value)> {
        if let Change::Set(key, value) = self.change()? { Some((key, value)) } else { None }
    }

    pub(crate) fn sets(&self, key: &str) -> bool {
        self.setting().is_some_and(|(own, _)| own == key)
    }

    pub(crate) fn forks(&self) -> bool {
        matches!(self, Self::Change(Some(_), _) | Self::Action(Some(_), _) | Self::Fork)
    }

    /// Whether the command stops, starts or moves the clock.
    pub(crate) fn is_of_the_clock(&self) -> bool {
        matches!(self, Self::Pause(_) | Self::Step | Self::Restart | Self::Rewind(_))
    }

    /// Whether the command changes only how a run with these settings is shown, and not its physics.
    pub(crate) fn is_view(&self, settings: &Settings) -> bool {
        self.setting()
            .is_some_and(|(key, _)| settings.spec(key).is_ok_and(|spec| spec.effect == Effect::View))
    }
}
