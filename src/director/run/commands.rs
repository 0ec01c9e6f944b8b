//! Applying the viewer's commands and the scheduled ones to a run, and logging them.

use super::history::Event;
use super::instruments;
use super::{Run, restart};
use crate::base::change::{Command, Side};
use crate::base::error::Result;
use crate::base::params::Effect;
use crate::models::keys::OBJECTS;
use crate::view::touch::Throw;

pub(super) fn apply(run: &mut Run, command: Command) -> Result<()> {
    run.recover()?;
    let clock = run.position.clock;
    // An object that could not enter earlier is reported by each step, and must not make other changes seem to fail.
    let was_refused =
        run.sides().any(|side| side.model.arrival(side.time()).is_some()) && !command.sets(OBJECTS.spec.key);
    if let Some((key, value)) = command.setting().filter(|_| command.is_view(run.asked())) {
        perform(run, &command)?;
        run.history.opening.set(key, value.clone());
    } else {
        perform_and_choose(run, &command)?;
        run.forget_future();
        run.story.iter_mut().for_each(|story| story.forget_after(clock.time()));
        run.history.record(&mut run.position, clock, Event::Command(command));
        let admitted = admit_arrivals(run);
        record_devices(run);
        if !was_refused {
            admitted?;
        }
    }
    Ok(())
}

/// Applies the scheduled changes that are due. One that fails does not hold up the others.
pub(super) fn apply_due(run: &mut Run) -> Result<()> {
    let mut outcome = Ok(());
    while let Some(command) = run.history.next_due(&mut run.position) {
        outcome = outcome.and(perform(run, &command));
    }
    outcome = outcome.and(admit_arrivals(run));
    record_devices(run);
    outcome
}

/// Makes the listed objects and edits happen whose time has come. That follows from the settings, and so is in no log.
pub(super) fn admit_arrivals(run: &mut Run) -> Result<()> {
    for side in Side::BOTH.into_iter().take(run.sides.states.len()) {
        while let Some(change) = run.sides.arrival(side) {
            run.timed(|sides| sides.change(side, &change, false))?;
            instruments::measure(run, true);
        }
    }
    Ok(())
}

fn record_devices(run: &mut Run) {
    let (is_forked, clock) = (run.is_forked(), run.position.clock);
    for ((side, state), model) in Side::BOTH.into_iter().zip(&mut run.sides.states).zip(&run.sides.models) {
        let to_gpu = model.is_on_gpu();
        if std::mem::replace(&mut state.on_gpu, to_gpu) != to_gpu {
            run.history.record(
                &mut run.position,
                clock,
                Event::Moved { side: is_forked.then_some(side), to_gpu },
            );
        }
    }
}

/// Performs a command of the viewer's, and notes the settings that it leads to, which a restart will keep.
pub(super) fn perform_and_choose(run: &mut Run, command: &Command) -> Result<()> {
    let before = run.asked().clone();
    perform(run, command)?;
    // A restart drops thrown bodies, so their count is not kept. `keep` records its own settings.
    if command.change().and_then(Throw::of).is_some() || matches!(command, Command::Keep(_)) {
        return Ok(());
    }
    let is_set = |key: &str| command.sets(key) && !matches!(command, Command::Change(Some(Side::B), _));
    for (spec, value) in run.sides.states[0].settings.iter() {
        match spec.effect {
            _ if !is_set(spec.key) && before.value(spec.key) == Some(value) => {}
            Effect::View => run.history.opening.set(spec.key, value.clone()),
            _ => run.position.choose(spec.key, value.clone()),
        }
    }
    Ok(())
}

pub(super) fn perform(run: &mut Run, command: &Command) -> Result<()> {
    let (is_view, was_forked) = (command.is_view(run.asked()), run.is_forked());
    if command.forks() && !is_view {
        run.sides.fork(|| run.source.build(&run.history.opening, run.purpose))?;
    }
    match command {
        Command::Fork => {}
        Command::Keep(side) => keep(run, *side),
        Command::Change(_, change) if is_view => run.sides.change(Side::A, change, true)?,
        Command::Change(Some(side), change) => {
            let changed = run.timed(|sides| sides.change(*side, change, false));
            if changed.is_err() && !was_forked {
                keep(run, Side::A);
            }
            changed?;
        }
        Command::Change(None, change) => {
            run.timed(|sides| sides.change(Side::A, change, false))?;
            if was_forked {
                // If side B refuses the change, the sides differ from here on, and their captions say so.
                let _ = run.timed(|sides| sides.change(Side::B, change, false));
            }
        }
        other => unreachable!("the director resolves or executes {other:?}"),
    }
    instruments::measure(run, !is_view);
    Ok(())
}

fn keep(run: &mut Run, side: Side) {
    if !run.is_forked() {
        return;
    } else if side == Side::B {
        let won =
            Vec::from_iter(restart::set_differently(run).map(|(spec, value)| (spec.key, value.clone())));
        won.into_iter().for_each(|(key, value)| run.position.choose(key, value));
    }
    run.sides.keep(side);
    run.sides.states[0].clock.steps = run.steps();
    run.position.clock = run.sides.states[0].clock;
}
