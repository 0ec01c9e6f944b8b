//! Going back: restore an earlier state, then replay the steps and the log. Runs repeat exactly, so
//! this also takes the place of a second copy of the state for when a step fails.

use super::clock::Clock;
use super::{Event, Place, Run, SAME_TIME};
use crate::change::Change;
use crate::error::{Error, Result};
use crate::params::Effect;
use crate::text;
use std::ops::RangeInclusive;

impl Run {
    /// The simulation times that it can go to.
    pub(crate) fn span(&self) -> RangeInclusive<f64> {
        let own = self.start_time..=self.end.unwrap_or(self.place.clock).time();
        self.model.recording().map_or(own, |recording| recording.span())
    }

    /// Whether it has been rewound, and has not branched off since.
    pub(in crate::director) fn has_future(&self) -> bool {
        self.end.is_some_and(|end| end.steps > self.steps())
    }

    /// Whether an earlier step already reached this time.
    pub(in crate::director) fn has_passed(&self, time: f64) -> bool {
        let clock = self.place.clock;
        self.time() > self.start_time && clock.time() - clock.dt * (1.0 - SAME_TIME) >= time
    }

    /// Goes to the first step that reaches `time`, or as far as `go_on` allows. What came after is
    /// kept until the next step or change.
    pub(in crate::director) fn rewind(
        &mut self,
        time: f64,
        mut go_on: impl FnMut(&Self) -> bool,
    ) -> Result<()> {
        self.recover()?;
        let scheduled = self.place.scheduled;
        if self.model.recording().is_some() {
            self.place.clock.set(self.model.go_to(time)?);
            self.place.scheduled = self.schedule.partition_point(|(at, _)| *at <= self.time());
        } else {
            let end = *self.end.get_or_insert(self.place.clock);
            self.go_back(self.has_passed(time), |place| place.clock.time() <= time)?;
            self.replay(|run| run.steps() < end.steps && !run.has_reached(time) && go_on(run))?;
        }

        // The scene file's changes to the view go back and forth with the time. The viewer's stay.
        let now = self.place.scheduled;
        for (_, crossed) in &self.schedule[now.min(scheduled)..now.max(scheduled)] {
            let Change::Set(key, _) = crossed else { continue };
            let last = self.schedule[..now].iter().rev().find_map(|(_, change)| match change {
                Change::Set(own, value) if own == key => Some(value),
                _ => None,
            });
            if let Some(value) = last.or(self.opening.value(key)).filter(|_| self.is_view(crossed)) {
                self.place.settings.set(key, value.clone());
            }
        }
        Ok(())
    }

    /// A recording's step, which may `end` earlier.
    pub(super) fn next_snapshot(&mut self, end: Option<f64>) -> Result<()> {
        if self.time() >= *self.span().end() {
            let last = text::exact(self.time());
            return Err(Error::input(format!(
                "the last snapshot is at t = {last}; open its file to go on from there"
            )));
        }
        self.rewind(end.unwrap_or(self.time() + self.model.dt()), |_| true)?;
        end.filter(|&end| end <= *self.span().end()).inspect(|&end| self.place.clock.set(end));
        self.place.clock.steps += 1;
        Ok(())
    }

    /// Brings a ruined model back to the present step.
    pub(in crate::director) fn recover(&mut self) -> Result<()> {
        if self.ruined {
            let present = self.place.clone();
            let steps = present.clock.steps;
            let recovered = self.go_back(true, |place| place.clock.steps <= steps);
            recovered
                .and_then(|()| self.replay(|run| run.steps() < steps))
                .inspect_err(|_| self.place = present)?;
        }
        Ok(())
    }

    /// Restores the latest state that suits, if it `must` or if that is a shortcut.
    fn go_back(&mut self, must: bool, suits: impl Fn(&Place) -> bool) -> Result<()> {
        let checkpoint = self.checkpoints.latest(suits);
        if !must && checkpoint.is_none_or(|checkpoint| !self.place.is_before(&checkpoint.place)) {
            return Ok(());
        }
        self.ruined = true;
        let mut place = match checkpoint {
            Some(checkpoint) => {
                self.model.restore(&checkpoint.state, &checkpoint.place.settings)?;
                checkpoint.place.clone()
            }
            None => {
                self.model.discard();
                let clock: Clock;
                (self.model, clock) = super::begin(&self.source, &self.opening, self.purpose)?;
                Place::first(clock, self.opening.clone(), self.opened_on_gpu)
            }
        };
        for (spec, value) in self.place.settings.iter().filter(|(spec, _)| spec.effect == Effect::View) {
            place.settings.set(spec.key, value.clone());
        }
        (self.place, self.ruined) = (place, false);
        self.watch(self.watched);
        Ok(())
    }

    /// Does what was done at the present step, and takes the next while `go_on` says so.
    fn replay(&mut self, mut go_on: impl FnMut(&Self) -> bool) -> Result<()> {
        loop {
            while let Some(change) = self.next_due() {
                // One that fails now failed the first time too, and was reported then.
                let _ = self.is_view(&change) || self.change(&change).is_ok();
            }
            let mut end = None;
            while let Some(logged) =
                self.log.get(self.place.logged).filter(|logged| logged.step == self.steps())
            {
                match logged.event.clone() {
                    Event::Change(change) => self.choose(&change).inspect_err(|_| self.ruin())?,
                    Event::Moved { to_gpu } => self.place.on_gpu = to_gpu,
                    Event::ShortStepTo(time) => {
                        end = Some(time);
                        break;
                    }
                }
                self.place.logged += 1;
            }
            if !go_on(self) {
                return Ok(());
            }
            self.take_step(end)?;
            self.place.logged += usize::from(end.is_some());
        }
    }
}
