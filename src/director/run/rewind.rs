//! Going back: restore an earlier state, then replay the steps and the log. Runs repeat exactly, so
//! this also takes the place of a second copy of the state for when a step fails.

use super::checkpoints::Checkpoint;
use super::{Event, Place, Run, SAME_TIME};
use crate::base::error::{Error, Result};
use crate::base::text;
use std::ops::RangeInclusive;

impl Run {
    /// The simulation times that it can go to.
    pub(crate) fn span(&self) -> RangeInclusive<f64> {
        let own = self.start_time..=self.end.unwrap_or(self.place.clock).time();
        self.model().timeline().map_or(own, |timeline| timeline.span())
    }

    /// Whether the run has been rewound, and has not been stepped or changed since.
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
        if let Some(time) = self.model().timeline().map(|timeline| timeline.nearest(time)) {
            for (side, model) in self.place.sides.iter_mut().zip(&mut self.models) {
                model.step(0.0, time).map_err(|stop| stop.explain(time, 0.0))?;
                side.clock.set(time);
                self.place.clock.set(side.clock.time());
            }
            self.place.scheduled = self.schedule.partition_point(|(at, _)| *at <= self.time());
        } else {
            let end = *self.end.get_or_insert(self.place.clock);
            self.go_back(self.has_passed(time), |place| place.clock.time() <= time)?;
            self.replay(|run| run.steps() < end.steps && !run.has_reached(time) && go_on(run))?;
        }

        // The scene file's changes to the view go back and forth with the time. The viewer's stay.
        let now = self.place.scheduled;
        for (_, crossed) in &self.schedule[now.min(scheduled)..now.max(scheduled)] {
            let Some((key, _)) = crossed.setting().filter(|_| self.is_view(crossed)) else { continue };
            let last =
                self.schedule[..now].iter().filter_map(|(_, own)| own.setting()).rfind(|own| own.0 == key);
            if let Some(value) = last.map(|own| own.1).or(self.opening.value(key)) {
                self.place.sides.iter_mut().for_each(|side| side.settings.set(key, value.clone()));
            }
        }
        self.measure_if_due(false);
        Ok(())
    }

    /// A timeline's step, which may `end` earlier.
    pub(super) fn next_snapshot(&mut self, end: Option<f64>) -> Result<()> {
        if self.time() >= *self.span().end() {
            self.source.check_runnable()?;
            let last = text::exact(self.time());
            return Err(Error::input(format!(
                "the last snapshot is at t = {last}; to go on from there, open that snapshot as a file of its own"
            )));
        }
        self.rewind(end.unwrap_or(self.time() + self.model().dt()), |_| true)?;
        end.filter(|&end| end <= *self.span().end()).inspect(|&end| self.place.clock.set(end));
        self.place.clock.steps += 1;
        Ok(())
    }

    /// Restores an invalid model to the present step, by replay from a checkpoint.
    pub(crate) fn recover(&mut self) -> Result<()> {
        if self.invalid {
            let present = self.place.clone();
            let steps = present.clock.steps;
            let recovered = self.go_back(true, |place| place.clock.steps <= steps);
            recovered.and_then(|()| self.replay(|run| run.steps() < steps)).inspect_err(|_| {
                self.place = present;
                self.place.sides.truncate(self.models.len());
            })?;
        }
        Ok(())
    }

    /// Restores the latest state that suits, if it `must` or if that is a shortcut.
    fn go_back(&mut self, must: bool, suits: impl Fn(&Place) -> bool) -> Result<()> {
        let checkpoint = self.checkpoints.latest(suits);
        if !must && checkpoint.is_none_or(|checkpoint| !self.place.is_before(&checkpoint.place)) {
            return Ok(());
        }
        self.invalid = true;
        let view = self.asked().clone();
        let is_from_the_start = checkpoint.is_none();
        match checkpoint {
            Some(Checkpoint { place, states }) => {
                while self.models.len() < states.len() {
                    self.models.push(self.source.build(&self.opening, self.purpose)?);
                }
                for ((model, state), side) in self.models.iter_mut().zip(states).zip(&place.sides) {
                    model.restore(state, &side.settings)?;
                }
                self.models.truncate(states.len());
                self.place = place.clone();
            }
            None => {
                self.invalidate();
                let (model, place) = super::begin(&self.source, &self.opening, self.purpose)?;
                (self.models, self.place) = (vec![model], place);
            }
        }
        self.place.sides.iter_mut().for_each(|side| side.look_like(&view));
        self.invalid = false;
        if is_from_the_start {
            self.settle_in()?;
        }
        self.watch(self.watched);
        self.measure_if_due(false);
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
                    Event::Directive(own) => self.choose(&own).inspect_err(|_| self.invalidate())?,
                    Event::Moved { side, to_gpu } => {
                        let own = self.place.sides.get_mut(side.map_or(0, |side| side as usize));
                        own.into_iter().for_each(|own| own.on_gpu = to_gpu);
                    }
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
