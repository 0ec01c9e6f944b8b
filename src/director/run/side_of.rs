//! A read-only view of one side of a run.

use super::drift::DriftReading;
use super::sides::{SideState, Sides};
use crate::analysis::TimeSeries;
use crate::appearance;
use crate::base::params::{Settings, Value};
use crate::director::SPEED;
use crate::models::{Model, UiHints};
use crate::view::look::ROLL;

#[derive(Clone, Copy)]
pub(crate) struct SideOf<'a> {
    pub(crate) model: &'a dyn Model,
    pub(super) state: &'a SideState,
    sides: &'a Sides,
    index: usize,
    speed: f64,
}

impl<'a> SideOf<'a> {
    pub(super) fn new(sides: &'a Sides, index: usize, speed: f64) -> Self {
        Self { model: &*sides.models[index], state: &sides.states[index], sides, index, speed }
    }

    /// Measures the drifts now, if they are tracked.
    pub(crate) fn reading(self) -> Option<DriftReading> {
        self.sides.reading(self.index)
    }

    pub(crate) fn time(self) -> f64 {
        self.state.clock.time()
    }

    /// The settings as they were asked for.
    pub(crate) fn asked(self) -> &'a Settings {
        &self.state.settings
    }

    /// Every key's value in force.
    pub(crate) fn in_force(self) -> Settings {
        let mut settings = self.asked().clone();
        settings.set(SPEED.spec.key, Value::Number(self.speed));
        settings.set(ROLL.spec.key, Value::Number(settings.find(&ROLL).flatten().unwrap_or(0.0)));
        self.model.resolve(&mut settings);
        settings
    }

    /// The settings in force, except that an `auto` that follows other settings stays `auto`.
    pub(super) fn to_resume_with(self) -> Settings {
        let mut settings = self.in_force();
        for (spec, asked) in self.asked().iter().filter(|(_, asked)| **asked == Value::Auto) {
            settings.set(spec.key, asked.clone());
        }
        settings
    }

    /// The controls and hints that the panel should offer now.
    pub(crate) fn ui_hints(self) -> UiHints {
        let mut ui_hints = self.model.describe().ui_hints;
        ui_hints.idle.extend(appearance::idle_keys(self.asked()));
        ui_hints
    }

    pub(in crate::director) fn time_series(self) -> &'a TimeSeries {
        &self.state.time_series
    }
}
