//! Starting over with what the viewer has chosen.

use super::Run;
use crate::base::change::{Change, Command, Side};
use crate::base::error::Result;
use crate::base::params::{Spec, Value};
use crate::models::keys::{COUNT, OBJECTS};

/// The settings that differ on side B, but for a count that only throws have made differ.
pub(in crate::director) fn set_differently(run: &Run) -> impl Iterator<Item = (&Spec, &Value)> {
    let is_count_set = run.history.sets(COUNT.spec.key);
    run.sides.differences().filter(move |(spec, _)| spec.key != COUNT.spec.key || is_count_set)
}

/// The commands that recreate side B, given that side A has the viewer's settings from the start.
pub(in crate::director) fn way_to_fork(run: &Run) -> Vec<Command> {
    let scheduled = || run.history.schedule.iter().map(|(_, command)| command);
    let of_b =
        |(spec, value): (&Spec, &Value)| Command::Change(Some(Side::B), Change::Set(spec.key, value.clone()));
    let own = set_differently(run).map(of_b).filter(|own| scheduled().all(|other| other != own));
    (run.is_forked() && !scheduled().any(Command::forks))
        .then_some(Command::Fork)
        .into_iter()
        .chain(own)
        .collect()
}

/// Starts over from the source with the viewer's settings, at the same speed, and with any other list of `objects`.
pub(in crate::director) fn restart(run: &mut Run, objects: Option<&Value>) -> Result<()> {
    let (mut settings, mut again) = (run.chosen(), Vec::new());
    let transforming_key = run.model().describe().transforming_key;
    for (spec, opening) in run.history.opening.iter() {
        let is_built_in = !run.source.is_saved_run() && transforming_key != Some(spec.key);
        if let Some(value) = settings.value(spec.key).filter(|&value| value != opening && !is_built_in) {
            again.push(Command::set(spec.key, value.clone()));
            settings.set(spec.key, opening.clone());
        }
    }
    again.extend(way_to_fork(run));
    if let Some(objects) = objects {
        settings.set(OBJECTS.spec.key, objects.clone());
        again.retain(|command| !command.sets(OBJECTS.spec.key));
    }
    // The same story unfolds again only if nothing had been changed.
    let is_repeat = objects.is_none() && run.history.changes().next().is_none();
    if !run.is_forked() && run.history.changes().any(|(_, own)| matches!(own, Command::Keep(_))) {
        again.push(Command::Keep(Side::A));
    }
    run.sides.invalidate();
    let (budget, is_watched) = (run.checkpoints.budget, run.is_watched());
    let new = Run::new(run.source.clone(), settings, run.purpose)?;
    let story = run.story.take().map(|story| if is_repeat { story } else { Default::default() });
    *run = Run { auto_speed: run.auto_speed, story, ..new };
    super::instruments::sample_story(run);
    run.checkpoints.budget = budget;
    run.watch(is_watched);
    again.into_iter().try_for_each(|command| run.apply(command))
}
