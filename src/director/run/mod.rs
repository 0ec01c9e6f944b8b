//! A model with its settings, its time and its history. It knows no thread, and no result depends on
//! the wall clock.

mod changes;
mod checkpoints;
mod clock;
mod drift;
mod rewind;
mod sheet;

pub(super) use checkpoints::Budget;
pub(crate) use drift::Reading;

use super::SPEED;
use super::source::Source;
use crate::change::Change;
use crate::error::{Error, Result};
use crate::models::{Advice, Model, Purpose, portrait};
use crate::params::{Settings, Value};
use crate::state::State;
use crate::text;
use checkpoints::Checkpoints;
use clock::Clock;
use drift::Ledger;
use std::sync::Arc;
use std::time::Instant;

/// Times closer than this share of a step are the same time.
const SAME_TIME: f64 = 1e-6;
/// At `speed = auto` the scene turns once in this long.
const SECONDS_PER_TURN: f64 = 10.0;
/// A run of more steps than this would never end.
pub(crate) const MOST_STEPS: u64 = 1_000_000_000_000;

/// What makes a step differ from the one that the source would take by itself.
#[derive(Clone, Debug)]
enum Event {
    Change(Change),
    ShortStepTo(f64),
    /// The model went to a graphics card, or left it. A replay here does that by itself, but a take must say so.
    Moved {
        to_gpu: bool,
    },
}

struct Logged {
    /// The number of steps before it, and the time there.
    step: u64,
    time: f64,
    event: Event,
}

/// How far a run has come. With the model's state, it is all that the next step depends on.
#[derive(Clone)]
struct Place {
    clock: Clock,
    /// As asked for. `auto` is still `auto` in them.
    settings: Settings,
    /// The physics that the viewer's changes have set, themselves or through the model.
    chosen: Vec<(&'static str, Value)>,
    /// How much of the schedule and of the log has happened.
    scheduled: usize,
    logged: usize,
    /// The seconds that it took to get here, where checkpoints are kept.
    work: f64,
    /// While it is watched.
    ledger: Option<Ledger>,
    /// As far as the log knows.
    on_gpu: bool,
}

impl Place {
    fn first(clock: Clock, settings: Settings, on_gpu: bool) -> Self {
        Self { clock, settings, chosen: Vec::new(), scheduled: 0, logged: 0, work: 0.0, ledger: None, on_gpu }
    }

    fn is_before(&self, other: &Self) -> bool {
        (self.clock.steps, self.logged) < (other.clock.steps, other.logged)
    }
}

pub(crate) struct Run {
    source: Arc<Source>,
    purpose: Purpose,
    model: Box<dyn Model>,
    /// Whether the model is of no use until [`Run::recover`] has brought it back.
    ruined: bool,
    watched: bool,
    place: Place,
    auto_speed: f64,
    /// The physics that it started with, and the view as the viewer last set it.
    opening: Settings,
    opened_on_gpu: bool,
    start_time: f64,
    /// The scene file's changes.
    schedule: Vec<(f64, Change)>,
    /// With `opening` and `schedule`, this is all that a replay needs.
    log: Vec<Logged>,
    /// How far it had come before it was rewound.
    end: Option<Clock>,
    checkpoints: Checkpoints,
}

/// The model and the clock before the first step.
fn begin(source: &Source, settings: &Settings, purpose: Purpose) -> Result<(Box<dyn Model>, Clock)> {
    let mut model = source.build(settings, purpose)?;
    let Some(state) = &source.saved else {
        let mut clock = Clock::default();
        clock.set(source.data().map_or(0.0, |data| data.time()));
        return Ok((model, clock));
    };
    let clock = model.restore(state, settings).and_then(|()| Clock::restore(state));
    Ok((model, clock.map_err(|error| error.within(source.file.source.display()))?))
}

impl Run {
    pub(super) fn new(source: Arc<Source>, settings: Settings, purpose: Purpose) -> Result<Self> {
        let (model, clock) = begin(&source, &settings, purpose)?;
        let mut run = Self {
            auto_speed: text::rounded(model.period() / SECONDS_PER_TURN, 2),
            opened_on_gpu: model.is_on_gpu(),
            place: Place::first(clock, settings.clone(), model.is_on_gpu()),
            source,
            purpose,
            model,
            ruined: false,
            watched: false,
            opening: settings,
            start_time: clock.time(),
            schedule: Vec::new(),
            log: Vec::new(),
            end: None,
            checkpoints: Checkpoints::default(),
        };
        let schedule = run.source.schedule.iter().map(|(at, planned)| Ok((*at, run.change_for(planned)?)));
        run.schedule = schedule.collect::<Result<_>>()?;
        run.apply_due()?;
        Ok(run)
    }

    pub(crate) fn start(source: Source, purpose: Purpose) -> Result<Self> {
        let settings = source.settings.clone();
        Self::new(Arc::new(source), settings, purpose)
    }

    /// Starts over from the source with the viewer's settings, at the same pace.
    pub(super) fn restart(&mut self) -> Result<()> {
        let (mut settings, mut again) = (self.chosen(), Vec::new());
        for (spec, opening) in self.opening.iter() {
            let built_in = !self.source.is_saved_run() && !self.model.transforms(spec.key);
            if let Some(value) = settings.value(spec.key).filter(|&value| value != opening && !built_in) {
                again.push(Change::Set(spec.key, value.clone()));
                settings.set(spec.key, opening.clone());
            }
        }
        self.ruin();
        let (budget, watched) = (self.checkpoints.budget, self.watched);
        *self =
            Self { auto_speed: self.auto_speed, ..Self::new(self.source.clone(), settings, self.purpose)? };
        self.checkpoints.budget = budget;
        self.watch(watched);
        again.into_iter().try_for_each(|change| self.apply(change))
    }

    fn ruin(&mut self) {
        self.model.discard();
        self.ruined = true;
    }

    pub(super) fn set_checkpoint_budget(&mut self, budget: Budget) {
        self.checkpoints.budget = budget;
    }

    pub(super) fn is_watched(&self) -> bool {
        self.watched
    }

    pub(super) fn checkpoint_count(&self) -> usize {
        self.checkpoints.len()
    }

    #[cfg(test)]
    pub(super) fn keep_checkpoint(&mut self) -> usize {
        self.checkpoints.keep(&self.place, &*self.model);
        self.checkpoints.bytes()
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(crate) fn model(&self) -> &dyn Model {
        &*self.model
    }

    /// Finds all forces anew, and says how many seconds that took.
    pub(crate) fn time_forces(&mut self) -> f64 {
        let start = Instant::now();
        self.model.evaluate();
        start.elapsed().as_secs_f64()
    }

    /// For a benchmark, which has no use for the clock.
    pub(crate) fn into_model(self) -> Box<dyn Model> {
        self.model
    }

    /// See [`Model::finish`].
    pub(crate) fn finish(&mut self) {
        self.model.finish();
    }

    pub(crate) fn time(&self) -> f64 {
        self.place.clock.time()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.place.clock.steps
    }

    pub(super) fn auto_speed(&self) -> f64 {
        self.model.recording().map_or(self.auto_speed, |recording| text::rounded(recording.usual_speed(), 3))
    }

    pub(crate) fn speed(&self) -> f64 {
        self.asked().get(&SPEED).unwrap_or_else(|| self.auto_speed())
    }

    /// The settings as they were asked for.
    pub(crate) fn asked(&self) -> &Settings {
        &self.place.settings
    }

    /// Every key's value in force.
    pub(crate) fn in_force(&self) -> Settings {
        let mut settings = self.asked().clone();
        settings.set(SPEED.spec.key, Value::Number(self.speed()));
        self.model.resolve(&mut settings);
        settings
    }

    /// What the panel should offer right now.
    pub(crate) fn advice(&self) -> Advice {
        let mut advice = self.model.advice();
        advice.idle.extend(portrait::idle_keys(self.asked()));
        advice
    }

    pub(super) fn opening(&self) -> &Settings {
        &self.opening
    }

    /// The source's settings with the viewer's own changes so far.
    pub(super) fn chosen(&self) -> Settings {
        let mut settings = self.opening.clone();
        self.place.chosen.iter().for_each(|(key, value)| settings.set(key, value.clone()));
        settings
    }

    pub(super) fn schedule(&self) -> &[(f64, Change)] {
        &self.schedule
    }

    pub(super) fn upcoming(&self) -> &[(f64, Change)] {
        &self.schedule[self.place.scheduled..]
    }

    pub(super) fn save_state(&self, state: &mut State) -> Result<()> {
        if self.ruined {
            return Err(Error::failure("the run has no state to save; restart it"));
        }
        self.model.save(state);
        self.place.clock.save(state);
        Ok(())
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut dyn Model) -> T) -> T {
        let start = (self.checkpoints.budget.count > 0).then(Instant::now);
        let result = work(&mut *self.model);
        self.place.work += start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        result
    }

    /// Forgets what came after the present, if it has been rewound.
    fn branch(&mut self) {
        if self.end.take().is_some() {
            self.log.truncate(self.place.logged);
            self.checkpoints.forget_after(&self.place);
        }
    }

    fn log_event(&mut self, clock: Clock, event: Event) {
        self.log.push(Logged { step: clock.steps, time: clock.time(), event });
        self.place.logged += 1;
    }

    fn next_due(&mut self) -> Option<Change> {
        let now = self.time() + SAME_TIME * self.place.clock.dt;
        let change = self.upcoming().first().filter(|(at, _)| *at <= now)?.1.clone();
        self.place.scheduled += 1;
        Some(change)
    }

    /// One that fails does not hold up the others.
    fn apply_due(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while let Some(change) = self.next_due() {
            outcome = outcome.and(self.change(&change));
        }
        self.log_device();
        outcome
    }

    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.time() >= time - SAME_TIME * self.place.clock.dt.min(self.model.dt())
    }

    /// About how many steps away a time is. One that is too far is refused.
    pub(crate) fn steps_to(&self, time: f64) -> Result<u64> {
        let (dt, span) = (self.model.dt(), time - self.time());
        if span / dt > MOST_STEPS as f64 && self.model.recording().is_none() {
            let (time, dt) = (text::brief(time, 6), text::brief(dt, 3));
            return Err(Error::input(format!(
                "t = {time} is over 1e12 steps of dt = {dt} away; ask for less, or set a larger dt"
            )));
        }
        Ok((span / dt).ceil() as u64)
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
        if self.model.recording().is_some() {
            return self.next_snapshot(end);
        }
        self.recover()?;
        self.branch();
        if self.checkpoints.is_due(&self.place) {
            self.checkpoints.keep(&self.place, &*self.model);
        }
        let before = self.place.clock;
        self.take_step(end)?;
        if let Some(end) = end {
            self.log_event(before, Event::ShortStepTo(end));
        }
        self.apply_due()
    }

    fn take_step(&mut self, end: Option<f64>) -> Result<()> {
        let whole = self.model.dt();
        let short = end.map(|end| end - self.time()).filter(|&left| left < whole * (1.0 - SAME_TIME));
        let dt = short.unwrap_or(whole);
        let mut clock = self.place.clock;
        clock.tick(dt);
        if let Some(end) = end {
            clock.set(end);
        }
        if let Err(stop) = self.timed(|model| model.step_to(clock.time(), dt)) {
            self.ruin();
            return Err(stop.explain(self.time(), whole));
        }
        self.place.clock = clock;
        Ok(())
    }
}
