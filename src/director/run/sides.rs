//! A run has one side, or two while it is a comparison. They share its history, and each takes steps of its own
//! length, so neither knows of the other.

use super::clock::Clock;
use super::drift::{DriftReading, DriftTracker};
use crate::analysis::{DRIFT, TimeSeries};
use crate::base::change::{Change, Side};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::{Effect, Settings, Spec, Value};
use crate::base::state::State;
use crate::models::Model;

/// One side's clock, settings and diagnostics.
#[derive(Clone)]
pub(super) struct SideState {
    pub(super) clock: Clock,
    /// The settings as they were asked for, with `auto` unresolved. Those of the view are the same on both sides.
    pub(super) settings: Settings,
    /// Present while drifts are tracked.
    drift_tracker: Option<DriftTracker>,
    pub(super) time_series: TimeSeries,
    /// Whether this side was on a GPU according to the last log entry.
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

    /// Copies the settings of the view.
    pub(super) fn copy_view_settings(&mut self, other: &Settings) {
        for (spec, value) in other.iter().filter(|(spec, _)| spec.effect == Effect::View) {
            self.settings.set(spec.key, value.clone());
        }
    }
}

#[derive(Default)]
pub(super) struct Sides {
    pub(super) models: Vec<Box<dyn Model>>,
    /// The state of each side, in the order of the models.
    pub(super) states: Vec<SideState>,
    /// Whether the models are unusable, as after a failed step, until they have been restored.
    pub(super) is_invalid: bool,
    /// Whether drifts are tracked even while their plots are closed.
    pub(super) is_watched: bool,
}

impl Sides {
    pub(super) fn is_forked(&self) -> bool {
        self.states.len() > 1
    }

    pub(super) fn push(&mut self, model: Box<dyn Model>, state: SideState) {
        self.models.push(model);
        self.states.push(state);
    }

    pub(super) fn invalidate(&mut self) {
        self.models.iter_mut().for_each(|model| model.discard());
        self.is_invalid = true;
    }

    /// The settings that differ between the two sides, each with side B's value.
    pub(super) fn differences(&self) -> impl Iterator<Item = (&Spec, &Value)> {
        // With one side, both are side A.
        let [a, b] = [0, self.states.len() - 1].map(|index| &self.states[index].settings);
        b.iter().filter(|(spec, own)| spec.effect != Effect::Reopen && a.value(spec.key) != Some(own))
    }

    /// Makes side B a copy of side A, unless B exists. `build` makes a model of the same source.
    pub(super) fn fork(&mut self, build: impl FnOnce() -> Result<Box<dyn Model>>) -> Result<()> {
        if self.is_forked() {
            return Ok(());
        }
        let copy = self.copy(0, build).map_err(|error| error.within("cannot make a second side"))?;
        self.push(copy, self.states[0].clone());
        Ok(())
    }

    /// Moves each side's state into a new model.
    pub(super) fn rebuild(&mut self, build: impl Fn() -> Result<Box<dyn Model>>) -> Result<()> {
        self.models = (0..self.models.len()).map(|index| self.copy(index, &build)).collect::<Result<_>>()?;
        Ok(())
    }

    fn copy(&self, index: usize, build: impl FnOnce() -> Result<Box<dyn Model>>) -> Result<Box<dyn Model>> {
        let (model, mut state) = (&self.models[index], State::default());
        let bytes = model.describe().bytes_each * model.count() + State::usual_bytes(model.count());
        if let Some(free) = memory::shortage(bytes as u64).map(memory::gigabytes) {
            return Err(Error::input(format!("only {free} of memory is free; lower the count first")));
        }
        model.save(&mut state);
        let mut copy = build()?;
        copy.restore(&state, &self.states[index].settings).map(|()| copy)
    }

    /// Drops the other side. The run must be forked.
    pub(super) fn keep(&mut self, side: Side) {
        self.models.remove(1 - side as usize);
        self.states.remove(1 - side as usize);
    }

    /// Changes one side. A change of the view reaches no model.
    pub(super) fn change(&mut self, side: Side, change: &Change, is_view: bool) -> Result<()> {
        let (model, state) = (&mut self.models[side as usize], &mut self.states[side as usize]);
        let mut settings = state.settings.clone();
        if let Change::Set(key, value) = change {
            settings.assign(key, &value.to_string())?;
        }
        if !is_view {
            let drifts = state.drift_tracker.map(|tracker| tracker.drifts(&model.conserved()));
            model.apply(change, &mut settings)?;
            if let Some((tracker, drifts)) = state.drift_tracker.as_mut().zip(drifts) {
                tracker.rebase(drifts, model.conserved());
            }
        }
        self.states.iter_mut().for_each(|state| state.copy_view_settings(&settings));
        self.states[side as usize].settings = settings;
        Ok(())
    }

    /// The change by which an object enters a side, if one is due.
    pub(super) fn arrival(&self, side: Side) -> Option<Change> {
        let clock = self.states[side as usize].clock;
        self.models[side as usize].arrival(clock.time() + Clock::SAME_TIME * clock.dt)
    }

    /// Steps the side that is behind, or both, and returns the run's new clock. No step goes past `end`.
    pub(super) fn step(&mut self, run_clock: Clock, end: Option<f64>) -> Result<Clock> {
        let (now, mut clocks) =
            (run_clock.time(), [0, self.states.len() - 1].map(|index| self.states[index].clock));
        for ((side, clock), model) in Side::BOTH.into_iter().zip(&mut clocks).zip(&mut self.models) {
            let (from, full_dt) = (clock.time(), model.dt());
            // A side that is ahead, or already at the end, waits.
            if from > now && (from > now + Clock::SAME_TIME * full_dt || Some(from) == end) {
                continue;
            }
            let end_in_this_step = end.filter(|end| end - from < full_dt * (1.0 + Clock::SAME_TIME));
            let shortened_dt = end_in_this_step
                .map(|end| end - from)
                .filter(|&left| left < full_dt * (1.0 - Clock::SAME_TIME));
            clock.tick(shortened_dt.unwrap_or(full_dt));
            if let Some(end) = end_in_this_step {
                clock.set(end);
            }
            if let Err(stop) = model.step(clock.dt, clock.time()) {
                self.invalidate();
                let error = stop.explain(from, full_dt);
                return Err(if self.is_forked() { error.within(format!("side {side}")) } else { error });
            }
        }
        self.states.iter_mut().zip(clocks).for_each(|(state, clock)| state.clock = clock);
        Ok(if self.is_forked() {
            run_clock.ticked_to(clocks[0].time().min(clocks[1].time()))
        } else {
            clocks[0]
        })
    }

    /// Starts or stops tracking drifts, as [`Self::is_watched`] and the plots need. Tracking makes changes slower.
    pub(super) fn update_trackers(&mut self) {
        let is_tracked = self.is_watched || self.states[0].settings.is_on(&DRIFT);
        for (state, model) in self.states.iter_mut().zip(&self.models) {
            if !is_tracked {
                state.drift_tracker = None;
            } else if state.drift_tracker.is_none() && !self.is_invalid {
                state.drift_tracker = Some(DriftTracker::open(state.clock.time(), &**model));
            }
        }
    }

    /// Measures a side's drifts now, if they are tracked.
    pub(super) fn reading(&self, index: usize) -> Option<DriftReading> {
        let tracker = self.states[index].drift_tracker.filter(|_| !self.is_invalid)?;
        Some(tracker.reading(self.states[index].clock.time(), &self.models[index].conserved()))
    }

    /// Samples each side's open plots, if `interval` has passed since the last sample. `gap` maps the last sample's
    /// time to a time at which to break the curves, if any.
    pub(super) fn measure(&mut self, interval: f64, gap: impl Fn(f64) -> Option<f64>) {
        for index in 0..self.states.len() {
            let SideState { clock, settings, time_series, .. } = &self.states[index];
            if time_series.is_due(settings, clock.time(), interval) {
                let mut time_series = time_series.clone();
                time_series
                    .last_time()
                    .and_then(&gap)
                    .into_iter()
                    .for_each(|time| time_series.leave_gap(time));
                let drifts = |now: DriftReading| {
                    [now.energy_drift, now.momentum_drift, now.angular_momentum_drift, now.virial_ratio]
                };
                let census = || self.models[index].stars().map(|stars| stars.census());
                let rate = || self.models[index].gas().map(|gas| gas.star_formation_rate);
                time_series.note(settings, clock.time(), census, || self.reading(index).map(drifts), rate);
                self.states[index].time_series = time_series;
            }
        }
    }
}
