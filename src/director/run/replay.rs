//! Going back and forth in a run, by restoring an earlier state and replaying the steps and the log from there. Runs
//! repeat exactly, so that is also how a run recovers from a failed step.

use super::history::{Event, Position};
use super::sides::Sides;
use super::{Run, save};
use crate::base::change::Command;
use crate::base::error::Result;

/// Goes to the first step that reaches `time`, or as far as `go_on` allows. What came after is kept until the next
/// step or change.
pub(in crate::director) fn go_to(
    run: &mut Run,
    time: f64,
    mut go_on: impl FnMut(&Run) -> bool,
) -> Result<()> {
    run.recover()?;
    let scheduled = run.position.scheduled;
    if let Some(time) = run.model().timeline().map(|timeline| timeline.nearest(time)) {
        seek_timeline(run, time)?;
    } else {
        let end = *run.history.end.get_or_insert(run.position.clock);
        let suits = |position: &Position| position.clock.time() <= time;
        let has_shortcut =
            run.checkpoints.latest(suits).is_some_and(|kept| run.position.is_before(&kept.position));
        if run.has_passed(time) || has_shortcut {
            restore_latest(run, suits)?;
        }
        replay(run, |run| run.steps() < end.steps && !run.has_reached(time) && go_on(run))?;
    }
    follow_scheduled_view(run, scheduled);
    super::instruments::measure(run, false);
    Ok(())
}

/// Restores invalid models to the present step. After an error the run stays at that step, and invalid.
pub(super) fn recover(run: &mut Run) -> Result<()> {
    let (present, steps) = ((run.position.clone(), run.sides.states.clone()), run.steps());
    let outcome = restore_latest(run, |position| position.clock.steps <= steps)
        .and_then(|()| replay(run, |run| run.steps() < steps));
    if outcome.is_err() {
        (run.position, run.sides.states) = present;
        run.sides.states.truncate(run.sides.models.len());
    }
    outcome
}

fn seek_timeline(run: &mut Run, time: f64) -> Result<()> {
    for (state, model) in run.sides.states.iter_mut().zip(&mut run.sides.models) {
        model.step(0.0, time).map_err(|stop| stop.explain(time, 0.0))?;
        state.clock.set(time);
    }
    run.position.clock.set(time);
    run.position.scheduled = run.history.schedule.partition_point(|(at, _)| *at <= time);
    Ok(())
}

/// Makes or undoes the scene file's changes to the view that lie between the present and an earlier count of
/// `scheduled` changes. The viewer's own changes stay.
fn follow_scheduled_view(run: &mut Run, scheduled: usize) {
    let (history, now) = (&run.history, run.position.scheduled);
    let crossed = history.schedule[now.min(scheduled)..now.max(scheduled)].iter().map(|(_, command)| command);
    for (key, _) in crossed.filter(|command| command.is_view(&history.opening)).filter_map(Command::setting) {
        if let Some(value) = history.scheduled_value(key, now) {
            run.sides.states.iter_mut().for_each(|state| state.settings.set(key, value.clone()));
        }
    }
}

/// Restores the latest checkpoint that suits, or else the start.
fn restore_latest(run: &mut Run, suits: impl Fn(&Position) -> bool) -> Result<()> {
    let view = run.asked().clone();
    if let Some(checkpoint) = run.checkpoints.latest(suits) {
        checkpoint.restore(&mut run.sides, || run.source.build(&run.history.opening, run.purpose))?;
        run.position = checkpoint.position.clone();
    } else {
        run.sides.invalidate();
        let (sides, clock) = save::first_sides(&run.source, &run.history.opening, run.purpose)?;
        run.sides = Sides { is_watched: run.sides.is_watched, ..sides };
        run.position = Position { clock, ..Position::default() };
    }
    run.sides.states.iter_mut().for_each(|state| state.copy_view_settings(&view));
    super::instruments::measure(run, false);
    Ok(())
}

/// Does what was done at the present step, and takes the next while `go_on` says so.
fn replay(run: &mut Run, mut go_on: impl FnMut(&Run) -> bool) -> Result<()> {
    loop {
        let end = replay_commands(run)?;
        if !go_on(run) {
            return Ok(());
        }
        run.take_step(end)?;
        run.position.logged += usize::from(end.is_some());
    }
}

/// Performs the commands of the present step. Returns the time at which the next step ended, if it was shortened.
fn replay_commands(run: &mut Run) -> Result<Option<f64>> {
    while let Some(command) = run.history.next_due(&mut run.position) {
        if !command.is_view(run.asked()) {
            // A command that fails in a replay failed the first time too, and was reported then.
            let _ = super::commands::perform(run, &command);
        }
    }
    let _ = super::commands::admit_arrivals(run);
    while let Some(event) = run.history.event_at(&run.position) {
        match event {
            Event::Command(command) => {
                super::commands::perform_and_choose(run, &command).inspect_err(|_| run.sides.invalidate())?;
                let _ = super::commands::admit_arrivals(run);
            }
            Event::Moved { side, to_gpu } => {
                if let Some(state) = run.sides.states.get_mut(side.map_or(0, |side| side as usize)) {
                    state.on_gpu = to_gpu;
                }
            }
            Event::ShortStepTo(time) => return Ok(Some(time)),
        }
        run.position.logged += 1;
    }
    Ok(None)
}
