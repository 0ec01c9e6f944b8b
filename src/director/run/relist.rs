//! Changing the list of objects. An object shapes all that comes after it enters, so the run goes back to there.

use super::clock::Clock;
use super::{Run, replay, restart};
use crate::base::change::{Change, Command, Side};
use crate::base::error::Result;
use crate::base::objects::{self, Object};
use crate::base::params::{FromValue, Value};
use crate::models::keys::OBJECTS;

/// Gives one side a new list, or both. A change of what the run starts with restarts both.
pub(in crate::director) fn relist(run: &mut Run, side: Option<Side>, list: &Value) -> Result<()> {
    let list = &run.asked().spec(OBJECTS.spec.key)?.parse(&list.to_string())?;
    let new = Vec::<Object>::from_value(list).unwrap_or_default();
    let sides = Side::BOTH.into_iter().filter(|&own| side.is_none_or(|side| side == own));
    let differences =
        sides.filter_map(|own| objects::first_difference(&run.side(own).asked().get(&OBJECTS), &new));
    let Some((time, was_listed)) = differences.min_by(|a, b| a.0.total_cmp(&b.0)) else { return Ok(()) };

    let start = run.history.start_time;
    // An object that is added at the present step needs no rewind. For one side it needs no restart either.
    let is_new_now = !was_listed && time >= run.time() - Clock::SAME_TIME * run.dt();
    if time <= start && !run.source.is_saved_run() && !(is_new_now && side.is_some()) {
        return restart::restart(run, Some(list));
    }

    let mut lead = run.dt();
    while !is_new_now && run.has_reached(time) && run.time() > start {
        replay::go_to(run, (time - lead).max(start), |_| true)?;
        lead *= 2.0;
    }
    // The list is logged before its objects enter, so if one of them cannot, the old list is put back.
    let set = |list: Value| Command::Change(side, Change::Set(OBJECTS.spec.key, list));
    let old = Value::Text(objects::text(&run.side(side.unwrap_or(Side::A)).asked().get(&OBJECTS)));
    run.apply(set(list.clone())).inspect_err(|_| drop(run.apply(set(old))))
}
