//! A model with its settings, its time and its history. It knows no thread and no wall clock.

use super::SPEED;
use super::source::{Planned, Source};
use crate::change::Change;
use crate::error::{Error, Result};
use crate::models::{Model, Purpose};
use crate::params::{Effect, Settings, Value};
use crate::text;
use std::sync::Arc;

/// Times closer than this share of a step are the same time.
const SAME_TIME: f64 = 1e-6;
/// At `speed = auto` the scene turns once in this long.
const SECONDS_PER_TURN: f64 = 10.0;

/// What makes a step differ from the one that the model would take by itself.
#[derive(Clone, Debug)]
enum Event {
    Change(Change),
    ShortStepTo(f64),
}

pub(crate) struct Run {
    source: Arc<Source>,
    purpose: Purpose,
    model: Box<dyn Model>,
    /// As asked for, at the start and now. `auto` is still `auto` in them.
    opening: Settings,
    settings: Settings,
    auto_speed: f64,
    clock: Clock,
    /// Whether the model is of no use until [`Run::recover`] has built it anew.
    ruined: bool,
    /// The changes still to come, last first.
    upcoming: Vec<(f64, Change)>,
    /// Each event with the number of steps before it. With `opening`, that is all a replay needs.
    log: Vec<(u64, Event)>,
}

/// Time as a count of equal steps, so that a long run adds up no rounding.
#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    steps: u64,
    since: f64,
    equal_steps: u64,
    dt: f64,
}

impl Clock {
    fn time(&self) -> f64 {
        self.since + self.equal_steps as f64 * self.dt
    }

    fn tick(&mut self, dt: f64) {
        if dt != self.dt {
            *self = Self { since: self.time(), equal_steps: 0, dt, ..*self };
        }
        self.steps += 1;
        self.equal_steps += 1;
    }
}

impl Run {
    pub(crate) fn new(source: Arc<Source>, settings: Settings, purpose: Purpose) -> Result<Self> {
        let model = source.build(&settings, purpose)?;
        let actions: Vec<&str> = model.actions().iter().map(|action| action.key).collect();
        let change = |planned: &Planned| match planned {
            Planned::Change(change) => Ok(change.clone()),
            Planned::Action(_) if actions.is_empty() => Err(Error::input("this source has no actions")),
            Planned::Action(name) => (actions.iter().find(|key| *key == name).map(|key| Change::Act(key)))
                .ok_or_else(|| text::unknown("action", name, &actions)),
        };
        let upcoming = source.schedule.iter().rev().map(|(at, planned)| Ok((*at, change(planned)?)));
        let mut run = Self {
            upcoming: upcoming.collect::<Result<_>>()?,
            auto_speed: text::rounded(model.period() / SECONDS_PER_TURN, 2),
            source,
            purpose,
            model,
            opening: settings.clone(),
            settings,
            clock: Clock::default(),
            ruined: false,
            log: Vec::new(),
        };
        run.apply_due()?;
        Ok(run)
    }

    pub(crate) fn start(source: Source, purpose: Purpose) -> Result<Self> {
        let settings = source.settings.clone();
        Self::new(Arc::new(source), settings, purpose)
    }

    /// Starts over from the source with the viewer's settings, at the same pace.
    pub(super) fn restart(&mut self, chosen: &Settings) -> Result<()> {
        let (mut settings, mut again) = (chosen.clone(), Vec::new());
        for (spec, opening) in self.source.settings.iter().filter(|(spec, _)| self.model.transforms(spec.key))
        {
            again.extend(
                chosen
                    .value(spec.key)
                    .filter(|&value| value != opening)
                    .map(|value| Change::Set(spec.key, value.clone())),
            );
            settings.set(spec.key, opening.clone());
        }
        self.ruin();
        *self =
            Self { auto_speed: self.auto_speed, ..Self::new(self.source.clone(), settings, self.purpose)? };
        again.into_iter().try_for_each(|change| self.apply(change))
    }

    fn ruin(&mut self) {
        self.model.discard();
        self.ruined = true;
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(crate) fn model(&self) -> &dyn Model {
        &*self.model
    }

    pub(crate) fn time(&self) -> f64 {
        self.clock.time()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.clock.steps
    }

    pub(crate) fn speed(&self) -> f64 {
        self.settings.get(&SPEED).unwrap_or(self.auto_speed)
    }

    /// The settings as they were asked for.
    pub(crate) fn asked(&self) -> &Settings {
        &self.settings
    }

    /// Every key's value in force.
    pub(crate) fn in_force(&self) -> Settings {
        let mut settings = self.settings.clone();
        settings.set(SPEED.spec.key, Value::Number(self.speed()));
        self.model.resolve(&mut settings);
        settings
    }

    /// After an error nothing has changed.
    pub(crate) fn apply(&mut self, change: Change) -> Result<()> {
        self.recover()?;
        let mut settings = self.settings.clone();
        let mut physical = true;
        if let Change::Set(key, value) = &change {
            physical = settings.spec(key)?.effect != Effect::View;
            settings.assign(key, &value.to_string())?;
        }
        if physical {
            self.model.apply(&change, &settings)?;
            self.log.push((self.steps(), Event::Change(change)));
        }
        self.settings = settings;
        Ok(())
    }

    fn apply_due(&mut self) -> Result<()> {
        let now = self.time() + SAME_TIME * self.clock.dt;
        while let Some((_, change)) = self.upcoming.pop_if(|(at, _)| *at <= now) {
            self.apply(change)?;
        }
        Ok(())
    }

    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.time() >= time - SAME_TIME * self.clock.dt.min(self.model.dt())
    }

    /// Takes one whole step. If that ruins the state, the clock stays and the bodies are gone until
    /// [`Self::recover`].
    pub(crate) fn step(&mut self) -> Result<()> {
        self.advance(None)
    }

    /// Takes one step, shortened if it would pass `time`.
    pub(crate) fn step_toward(&mut self, time: f64) -> Result<()> {
        let dt = self.model.dt();
        self.advance((time - self.time() < dt * (1.0 + SAME_TIME)).then_some(time))
    }

    fn advance(&mut self, end: Option<f64>) -> Result<()> {
        self.recover()?;
        let dt = self.model.dt();
        if !self.take_step(end) {
            self.ruin();
            return Err(Error::failure(format!(
                "a position or velocity stopped being finite in a step of dt = {1}, and the last good \
                 state is at t = {0}; use a smaller dt or G, or more softening",
                text::brief(self.time(), 6),
                text::brief(dt, 3),
            )));
        }
        self.log.extend(end.map(|end| (self.clock.steps - 1, Event::ShortStepTo(end))));
        self.apply_due()
    }

    /// False if it ruined the model, and then the clock has not moved.
    fn take_step(&mut self, end: Option<f64>) -> bool {
        let whole = self.model.dt();
        let short = end.map(|end| end - self.time()).filter(|&left| left < whole * (1.0 - SAME_TIME));
        let dt = short.unwrap_or(whole);
        let finite = self.model.step(dt).is_ok();
        if finite {
            self.clock.tick(dt);
            if let Some(end) = end {
                self.clock = Clock { since: end, equal_steps: 0, ..self.clock };
            }
        }
        finite
    }

    /// Builds a ruined model anew and brings it to the present step. Runs repeat exactly, so this
    /// takes the place of a second copy of the state.
    pub(super) fn recover(&mut self) -> Result<()> {
        if self.ruined {
            let clock = self.clock;
            self.replay().inspect_err(|_| self.clock = clock)?;
            self.ruined = false;
        }
        Ok(())
    }

    fn replay(&mut self) -> Result<()> {
        let (steps, mut settings) = (self.steps(), self.opening.clone());
        self.model = self.source.build(&settings, self.purpose)?;
        self.clock = Clock::default();
        for (step, event) in self.log.clone() {
            while self.steps() < step && self.take_step(None) {}
            match event {
                Event::ShortStepTo(end) => drop(self.take_step(Some(end))),
                Event::Change(change) => {
                    if let Change::Set(key, value) = &change {
                        settings.set(key, value.clone());
                    }
                    self.model.apply(&change, &settings)?;
                }
            }
        }
        while self.steps() < steps && self.take_step(None) {}
        Ok(())
    }
}
