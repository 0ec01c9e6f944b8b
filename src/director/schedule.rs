//! The changes that are due at given simulation times, checked against a source's settings.

use super::scene_file::{Assignment, Entry, FORK, KEEP};
use crate::base::change::{Change, Command, Side};
use crate::base::error::{Error, Result};
use crate::base::params::{COMPARE, Effect, Settings};
use crate::base::text;

/// An entry's settings in the order of their declaration, and then its action.
pub(super) fn commands(entry: &Entry, set: &[Assignment], settings: &Settings) -> Result<Vec<Command>> {
    let mut set: Vec<&Assignment> = set.iter().collect();
    set.sort_by_key(|(key, _)| settings.position(key));
    let change = |(key, typed): &Assignment| {
        Change::parse_setting(key, typed, settings).map(|change| Command::Change(entry.side, change))
    };
    let action = |name: &str| match name {
        FORK => Command::Fork,
        KEEP => Command::Keep(entry.side.unwrap_or(Side::A)),
        _ => Command::Action(entry.side, name.to_owned()),
    };
    set.into_iter().map(change).chain(entry.action.as_deref().map(action).map(Ok)).collect()
}

/// A scene file's changes, with their times.
pub(super) fn of_changes(changes: &[Entry], settings: &Settings) -> Result<Vec<(f64, Command)>> {
    let mut schedule = Vec::new();
    for entry in changes {
        let parsed = commands(entry, &entry.set, settings);
        let parsed = parsed.map_err(|error| error.within(format!("the change at {}", entry.at)))?;
        schedule.extend(parsed.into_iter().map(|command| (entry.at, command)));
    }
    Ok(schedule)
}

/// The changes to side B that [`COMPARE`] asks for. They are due before all others.
pub(super) fn of_comparison(settings: &Settings) -> Result<Vec<(f64, Command)>> {
    let change = |pair: &str| {
        let form = || Error::input(format!("write {} as KEY=VALUE, such as G=2", text::quoted(pair)));
        let (key, typed) = pair.split_once('=').ok_or_else(form)?;
        match settings.spec(key)? {
            spec if matches!(spec.effect, Effect::Live | Effect::Reform) => {
                Ok((settings.position(key), Change::Set(spec.key, spec.parse(typed)?)))
            }
            _ => Err(Error::input(format!("both sides share {key}; name a setting of the physics"))),
        }
    };
    let changes: Result<Vec<_>> = settings.get(&COMPARE).split_whitespace().map(change).collect();
    let mut changes = changes.map_err(|error| error.within(COMPARE.spec.key))?;
    changes.sort_by_key(|&(position, _)| position);
    let command = |(_, change)| (f64::MIN, Command::Change(Some(Side::B), change));
    Ok(changes.into_iter().map(command).collect())
}
