//! A run has one side, or two while it is a comparison. They share its history, and each takes steps of its
//! own length, so neither knows of the other.

use super::clock::Clock;
use super::drift::{DriftTracker, Reading};
use super::{Run, SAME_TIME};
use crate::analysis::TimeSeries;
use crate::appearance;
use crate::base::change::Side;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::{Effect, Settings, Spec, Value};
use crate::base::state::State;
use crate::director::SPEED;
use crate::models::{Model, UiHints};

/// The prefix of side B's columns in a saved run.
const PREFIX: &str = "b.";
const SETTINGS: &str = "settings";
const OWN_CLOCK: &str = "a.";

/// How far one side has come.
#[derive(Clone)]
pub(super) struct SideState {
    pub(super) clock: Clock,
    /// The settings as they were asked for, with `auto` unresolved. Those of the view are the same on both
    /// sides.
    pub(super) settings: Settings,
    /// While it is watched.
    pub(super) drift_tracker: Option<DriftTracker>,
    pub(super) time_series: TimeSeries,
    /// Whether the log last had this side on a GPU.
    pub(super) on_gpu: bool,
}

impl SideState {
    pub(super) fn new(clock: Clock, settings: Settings, model: &dyn Model) -> Self {
        Self {
            clock,
            settings,
            drift_tracker: None,
            time_series: TimeSeries::default(),
            on_gpu: model.is_on_gpu(),
        }
    }

    pub(super) fn look_like(&mut self, other: &Settings) {
        for (spec, value) in other.iter().filter(|(spec, _)| spec.effect == Effect::View) {
            self.settings.set(spec.key, value.clone());
        }
    }
}

/// A read-only view of one side of a run.
#[derive(Clone, Copy)]
pub(crate) struct SideOf<'a> {
    run: &'a Run,
    pub(crate) model: &'a dyn Model,
    pub(super) side_state: &'a SideState,
}

impl<'a> SideOf<'a> {
    /// Measures the drifts now, if they are tracked.
    pub(crate) fn reading(self) -> Option<Reading> {
        let tracker = self.side_state.drift_tracker.filter(|_| !self.is_invalid())?;
        Some(tracker.reading(self.time(), &self.model.conserved()))
    }

    pub(crate) fn time(self) -> f64 {
        self.side_state.clock.time()
    }

    /// The settings as they were asked for.
    pub(crate) fn asked(self) -> &'a Settings {
        &self.side_state.settings
    }

    /// Every key's value in force.
    pub(crate) fn in_force(self) -> Settings {
        let mut settings = self.asked().clone();
        settings.set(SPEED.spec.key, Value::Number(self.run.speed()));
        self.model.resolve(&mut settings);
        settings
    }

    /// The settings in force, except that an `auto` that follows other settings stays `auto`.
    pub(in crate::director) fn to_resume_with(self) -> Settings {
        let mut settings = self.in_force();
        for (spec, asked) in self.asked().iter().filter(|(_, asked)| **asked == Value::Auto) {
            settings.set(spec.key, asked.clone());
        }
        settings
    }

    /// What the panel should offer right now.
    pub(crate) fn ui_hints(self) -> UiHints {
        let mut ui_hints = self.model.describe().ui_hints;
        ui_hints.idle.extend(appearance::idle_keys(self.asked()));
        ui_hints
    }

    pub(in crate::director) fn time_series(self) -> &'a TimeSeries {
        &self.side_state.time_series
    }

    pub(super) fn is_invalid(self) -> bool {
        self.run.invalid
    }
}

impl Run {
    pub(crate) fn is_forked(&self) -> bool {
        self.place.sides.len() > 1
    }

    /// Returns side A for either side when the run is not forked.
    pub(crate) fn side(&self, side: Side) -> SideOf<'_> {
        let index = if self.is_forked() { side as usize } else { 0 };
        SideOf { run: self, model: &*self.models[index], side_state: &self.place.sides[index] }
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = SideOf<'_>> {
        Side::BOTH.into_iter().take(self.place.sides.len()).map(|side| self.side(side))
    }

    /// The shortest step that a side takes.
    pub(crate) fn dt(&self) -> f64 {
        self.sides().map(|side| side.model.dt()).fold(f64::INFINITY, f64::min)
    }

    /// The settings that differ between the two sides, each with side B's value.
    pub(in crate::director) fn differences(&self) -> impl Iterator<Item = (&Spec, &Value)> {
        let differs = |(spec, own): &(&Spec, &Value)| {
            spec.effect != Effect::Reopen && self.asked().value(spec.key) != Some(own)
        };
        self.side(Side::B).asked().iter().filter(differs)
    }

    pub(super) fn fork(&mut self) -> Result<()> {
        if self.is_forked() {
            return Ok(());
        }
        let twin = || {
            let (model, mut state) = (self.model(), State::default());
            if let Some(free) = memory::shortage(
                (model.describe().bytes_each * model.count() + State::usual_bytes(model.count())) as u64,
            ) {
                let free = memory::gigabytes(free);
                return Err(Error::input(format!("only {free} of memory is free; lower the count first")));
            }
            model.save(&mut state);
            let mut twin = self.source.build(&self.opening, self.purpose)?;
            twin.restore(&state, self.asked()).map(|()| twin)
        };
        let twin = twin().map_err(|error| error.within("cannot make a second side"))?;
        self.models.push(twin);
        self.place.sides.push(self.place.sides[0].clone());
        Ok(())
    }

    pub(super) fn keep(&mut self, side: Side) {
        if !self.is_forked() {
            return;
        }
        if side == Side::B {
            let won: Vec<_> = self.set_differently().map(|(spec, value)| (spec.key, value.clone())).collect();
            won.into_iter().for_each(|(key, value)| self.place.choose(key, value));
        }
        self.models.remove(1 - side as usize);
        self.place.sides.remove(1 - side as usize);
        self.place.sides[0].clock.steps = self.steps();
        self.place.clock = self.place.sides[0].clock;
    }

    /// Steps the side that is behind, or both. No step goes past `end`.
    pub(super) fn take_step(&mut self, end: Option<f64>) -> Result<()> {
        let (now, mut clocks) = (self.time(), Side::BOTH.map(|side| self.side(side).side_state.clock));
        for (index, clock) in clocks.iter_mut().enumerate().take(self.models.len()) {
            let (from, whole) = (clock.time(), self.models[index].dt());
            if from > now && (from > now + SAME_TIME * whole || Some(from) == end) {
                continue;
            }
            let end = end.filter(|end| end - from < whole * (1.0 + SAME_TIME));
            let short = end.map(|end| end - from).filter(|&left| left < whole * (1.0 - SAME_TIME));
            clock.tick(short.unwrap_or(whole));
            end.inspect(|&end| clock.set(end));
            if let Err(stop) = self.timed(index, |model| model.step(clock.dt, clock.time())) {
                self.invalidate();
                let error = stop.explain(from, whole);
                return Err(if self.is_forked() {
                    error.within(format!("side {}", Side::BOTH[index]))
                } else {
                    error
                });
            }
        }
        let [a, b] = clocks;
        self.place.clock =
            if self.is_forked() { self.place.clock.ticked_to(a.time().min(b.time())) } else { a };
        self.place.sides.iter_mut().zip(clocks).for_each(|(side, clock)| side.clock = clock);
        if self.place.sides[0].time_series.is_open() {
            self.measure_if_due(false);
        }
        Ok(())
    }

    /// Adds side B, if there is one, to a saved run.
    pub(super) fn save_fork(&self, state: &mut State) {
        let Some(side) = self.sides().nth(1) else { return };
        let [mut a, mut b] = [State::default(), State::default()];
        self.place.sides[0].clock.save(&mut a);
        side.side_state.clock.save(&mut b);
        side.side_state.time_series.save(&mut b);
        side.model.save(&mut b);
        let typed: Vec<_> =
            side.to_resume_with().iter().map(|(spec, own)| [spec.key.to_owned(), own.to_string()]).collect();
        b.put(SETTINGS, serde_json::json!(typed).to_string().as_bytes());
        state.nest(OWN_CLOCK, a);
        state.nest(PREFIX, b);
    }

    /// Takes side B from a saved run that has one.
    pub(super) fn restore_fork(&mut self, state: &State) -> Result<()> {
        let own = state.nested(PREFIX);
        if !own.has(SETTINGS) {
            return Ok(());
        }
        let typed: Vec<(String, String)> =
            serde_json::from_str(own.text(SETTINGS)?).map_err(|_| crate::base::state::unusable(SETTINGS))?;
        let (mut settings, mut model) =
            (self.opening.clone(), self.source.build(&self.opening, self.purpose)?);
        settings.assign_all(&typed)?;
        model.restore(&own, &settings)?;
        let mut side_state = SideState::new(Clock::restore(&own)?, settings, &*model);
        side_state.look_like(&self.opening);
        side_state.time_series = TimeSeries::restore(&own)?;
        self.place.sides[0].clock = Clock::restore(&state.nested(OWN_CLOCK))?;
        self.place.sides.push(side_state);
        self.models.push(model);
        Ok(())
    }
}
