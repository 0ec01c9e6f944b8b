//! What a source's schedule and script will ask of its model.

use super::Source;
use crate::base::change::Command;
use crate::base::params::Value;
use crate::models::Purpose;
use crate::models::keys::{COUNT, SOLVER};

/// Adds what the schedule and the script need to a purpose. They need a reserve unless they only lower the count.
pub(in crate::director) fn widen(source: &Source, purpose: Purpose) -> Purpose {
    let opens = source.script.cues.iter().any(|cue| cue.opens.is_some());
    let cued = source.script.cues.iter().flat_map(|cue| &cue.commands).filter_map(Command::setting);
    let scheduled = source.schedule.iter().filter_map(|(_, command)| command.setting());
    let count = |(key, value): (&str, &Value)| value.as_number().filter(|_| key == COUNT.spec.key);
    let [cued_counts, scheduled_counts] =
        [Vec::from_iter(cued.clone().filter_map(count)), scheduled.clone().filter_map(count).collect()];
    let first = source.settings.value(COUNT.spec.key).and_then(Value::as_number).filter(|_| !opens);
    let only_lowers = |counts: &[f64]| {
        counts.is_empty()
            || first.is_some_and(|first| [first].iter().chain(counts).is_sorted_by(|a, b| a >= b))
    };
    let may_raise_count = match (&cued_counts[..], &scheduled_counts[..]) {
        (counts, []) | ([], counts) => !only_lowers(counts),
        _ => true,
    };
    // The reserve lights the arms under center pull, so it must be there when the solver changes to that.
    let changes_solver = purpose.is_drawn && cued.chain(scheduled).any(|(key, _)| key == SOLVER.spec.key);
    Purpose { may_raise_count: purpose.may_raise_count || may_raise_count || changes_solver, ..purpose }
}
