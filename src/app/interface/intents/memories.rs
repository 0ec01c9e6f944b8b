//! The records that undo keeps of the settings.

use crate::app::undo::UndoRecord;
use crate::app::worker::Status;
use crate::base::params::{Effect, Spec, Value};

/// A parameter's current value, which keeps `auto` as `auto`.
fn asked(status: &Status, key: &str) -> Value {
    let value = status.asked.value(key).filter(|&asked| *asked == Value::Auto).or(status.settings.value(key));
    value.cloned().unwrap_or(Value::Auto)
}

pub(super) fn parameter(status: &Status, key: &'static str) -> UndoRecord {
    UndoRecord::Parameter(key, asked(status, key))
}

/// Returns the undo record of a parameter. One that forms a lab anew also resets what was set or moved by hand.
pub(super) fn with_what_it_resets(status: &Status, key: &'static str) -> UndoRecord {
    let reforms = |key: &str| status.asked.spec(key).is_ok_and(|spec| spec.effect == Effect::Reform);
    if status.ui_hints.arrangement.is_empty() || !reforms(key) {
        return parameter(status, key);
    }
    let moved = Vec::from_iter(status.ui_hints.arrangement.iter().filter(|(key, _)| !reforms(key)).cloned());
    let is_overruled = |&(spec, value): &(&Spec, &Value)| {
        let is_apart = spec.key != key && moved.iter().all(|(own, _)| *own != spec.key);
        is_apart && spec.effect != Effect::View && spec.accepts_auto() && *value != Value::Auto
    };
    let overruled = status.asked.iter().filter(is_overruled).map(|(spec, value)| (spec.key, value.clone()));
    UndoRecord::Arrangement(
        [(key, asked(status, key))].into_iter().chain(overruled).chain(moved.clone()).collect(),
    )
}

/// The present values of the settings in an earlier arrangement.
pub(super) fn arrangement(status: &Status, earlier: &[(&'static str, Value)]) -> UndoRecord {
    let present = |&(key, _): &(&'static str, Value)| {
        let moved = status.ui_hints.arrangement.iter().find(|(own, _)| *own == key);
        moved.cloned().unwrap_or_else(|| (key, asked(status, key)))
    };
    UndoRecord::Arrangement(earlier.iter().map(present).collect())
}
