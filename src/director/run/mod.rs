//! A model with its settings, its time and its history. It knows no thread, and no result depends on
//! the wall clock.

mod changes;
mod checkpoints;
mod clock;
mod drift;
mod measure;
mod restart;
mod rewind;
mod save;
mod sheet;
mod sides;

pub(super) use checkpoints::Budget;
pub(crate) use drift::Reading;
pub(crate) use sides::SideOf;

use super::SPEED;
use super::source::Source;
use crate::analysis::TimeSeries;
use crate::base::change::{Directive, Side};
use crate::base::error::{Error, Result};
use crate::base::params::{Settings, Value};
use crate::base::state::State;
use crate::base::text;
use crate::models::{Model, Purpose};
use checkpoints::Checkpoints;
use clock::Clock;
use sides::SideState;
use std::sync::Arc;
use std::time::Instant;

/// Times closer than this share of a step are the same time.
const SAME_TIME: f64 = 1e-6;
/// At `speed = auto` the scene turns once in this long.
const SECONDS_PER_TURN: f64 = 10.0;
/// A run of more steps than this would never end.
pub(crate) const MOST_STEPS: u64 = 1_000_000_000_000;

/// Anything that makes a step differ from the one that the source would take by itself.
#[derive(Clone, Debug)]
enum Event {
    Directive(Directive),
    ShortStepTo(f64),
    /// The model went to a GPU, or left it. A replay here does that by itself, but a take must say so.
    Moved {
        side: Option<Side>,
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
    /// The run's clock. In a comparison, it has the time of the side that is behind.
    clock: Clock,
    sides: Vec<SideState>,
    /// The physics that the viewer's changes have set on side A, themselves or through the model.
    chosen: Vec<(&'static str, Value)>,
    /// How much of the schedule and of the log has happened.
    scheduled: usize,
    logged: usize,
    /// The seconds that it took to get here, where checkpoints are kept.
    work: f64,
}

impl Place {
    fn first(side: SideState) -> Self {
        Self { clock: side.clock, sides: vec![side], chosen: Vec::new(), scheduled: 0, logged: 0, work: 0.0 }
    }

    fn choose(&mut self, key: &'static str, value: Value) {
        self.chosen.retain(|(own, _)| *own != key);
        self.chosen.push((key, value));
    }

    fn is_before(&self, other: &Self) -> bool {
        (self.clock.steps, self.logged) < (other.clock.steps, other.logged)
    }
}

pub(crate) struct Run {
    source: Arc<Source>,
    purpose: Purpose,
    /// One model for each side.
    models: Vec<Box<dyn Model>>,
    /// Whether the models are unusable, as after a failed step, until [`Run::recover`] has restored them.
    invalid: bool,
    watched: bool,
    place: Place,
    auto_speed: f64,
    /// The physics that it started with, and the view as the viewer last set it.
    opening: Settings,
    opened_on_gpu: bool,
    start_time: f64,
    /// The scene file's changes.
    schedule: Vec<(f64, Directive)>,
    /// The events so far. With `opening` and `schedule`, this is all that a replay needs.
    log: Vec<Logged>,
    /// How far it had come before it was rewound.
    end: Option<Clock>,
    checkpoints: Checkpoints,
}

/// Side A before the first step.
fn begin(source: &Source, settings: &Settings, purpose: Purpose) -> Result<(Box<dyn Model>, Place)> {
    let mut model = source.build(settings, purpose)?;
    let mut clock = Clock::default();
    clock.set(source.data().map_or(0.0, |data| data.time()));
    if let Some(state) = &source.saved {
        let restored = model.restore(state, settings).and_then(|()| Clock::restore(state));
        clock = restored.map_err(|error| error.within(source.file.source.display()))?;
    }
    let place = Place::first(SideState::new(clock, settings.clone(), &*model));
    Ok((model, place))
}

impl Run {
    pub(super) fn new(source: Arc<Source>, settings: Settings, purpose: Purpose) -> Result<Self> {
        let (model, place) = begin(&source, &settings, purpose)?;
        let mut run = Self {
            auto_speed: text::rounded(model.describe().period / SECONDS_PER_TURN, 2),
            opened_on_gpu: model.is_on_gpu(),
            start_time: place.clock.time(),
            place,
            source,
            purpose,
            models: vec![model],
            invalid: false,
            watched: false,
            opening: settings,
            schedule: Vec::new(),
            log: Vec::new(),
            end: None,
            checkpoints: Checkpoints::default(),
        };
        let schedule = run.source.schedule.iter().map(|(at, planned)| Ok((*at, run.directive_for(planned)?)));
        run.schedule = schedule.collect::<Result<_>>()?;
        run.settle_in()?;
        run.apply_due()?;
        Ok(run)
    }

    /// Completes what [`begin`] has made.
    fn settle_in(&mut self) -> Result<()> {
        let source = self.source.clone();
        let restored = source.saved.iter().try_for_each(|state| {
            self.place.sides[0].time_series = TimeSeries::restore(state)?;
            self.restore_fork(state)
        });
        restored.map_err(|error| error.within(source.file.source.display()))?;
        self.watch(self.watched);
        self.measure_if_due(false);
        Ok(())
    }

    pub(crate) fn start(source: Source, purpose: Purpose) -> Result<Self> {
        let settings = source.settings.clone();
        Self::new(Arc::new(source), settings, purpose)
    }

    /// False after a failed step, until [`Self::recover`].
    pub(crate) fn is_intact(&self) -> bool {
        !self.invalid
    }

    fn invalidate(&mut self) {
        self.models.iter_mut().for_each(|model| model.discard());
        self.invalid = true;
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
        self.checkpoints.keep(&self.place, &self.models);
        self.checkpoints.bytes()
    }

    pub(super) fn purpose(&self) -> Purpose {
        self.purpose
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Side A's model. Every other method that names no side is of side A too.
    pub(crate) fn model(&self) -> &dyn Model {
        &*self.models[0]
    }

    /// Finds all forces anew, and says how many seconds that took.
    pub(crate) fn time_forces(&self) -> f64 {
        let start = Instant::now();
        self.model().gravity().inspect(|gravity| gravity.evaluate());
        start.elapsed().as_secs_f64()
    }

    /// Takes the model out, for a benchmark that needs no clock.
    pub(crate) fn into_model(mut self) -> Box<dyn Model> {
        self.models.remove(0)
    }

    /// Waits for the steps that a GPU is still taking.
    pub(crate) fn finish(&self) {
        self.models.iter().filter_map(|model| model.gravity()).for_each(|gravity| gravity.wait());
    }

    pub(crate) fn time(&self) -> f64 {
        self.place.clock.time()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.place.clock.steps
    }

    pub(super) fn auto_speed(&self) -> f64 {
        self.model().timeline().map_or(self.auto_speed, |timeline| text::rounded(timeline.usual_speed(), 3))
    }

    pub(crate) fn speed(&self) -> f64 {
        self.asked().get(&SPEED).unwrap_or_else(|| self.auto_speed())
    }

    pub(crate) fn asked(&self) -> &Settings {
        &self.place.sides[0].settings
    }

    pub(crate) fn in_force(&self) -> Settings {
        self.side(Side::A).in_force()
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

    pub(super) fn schedule(&self) -> &[(f64, Directive)] {
        &self.schedule
    }

    pub(super) fn upcoming(&self) -> &[(f64, Directive)] {
        &self.schedule[self.place.scheduled..]
    }

    pub(super) fn save_state(&self, state: &mut State) -> Result<()> {
        if self.invalid {
            return Err(Error::failure("the run has no state to save; restart it"));
        }
        self.model().save(state);
        self.place.clock.save(state);
        self.place.sides[0].time_series.save(state);
        self.save_fork(state);
        Ok(())
    }

    fn timed<T>(&mut self, side: usize, work: impl FnOnce(&mut dyn Model) -> T) -> T {
        let start = (self.checkpoints.budget.count > 0).then(Instant::now);
        let result = work(&mut *self.models[side]);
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

    fn next_due(&mut self) -> Option<Directive> {
        let now = self.time() + SAME_TIME * self.place.clock.dt;
        let change = self.upcoming().first().filter(|(at, _)| *at <= now)?.1.clone();
        self.place.scheduled += 1;
        Some(change)
    }

    /// Applies the scheduled changes that are due. One that fails does not hold up the others.
    fn apply_due(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while let Some(change) = self.next_due() {
            outcome = outcome.and(self.change(&change));
        }
        self.log_devices();
        outcome
    }

    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.time() >= time - SAME_TIME * self.place.clock.dt.min(self.dt())
    }

    /// About how many steps away a time is. One that is too far is refused.
    pub(crate) fn steps_to(&self, time: f64) -> Result<u64> {
        let (dt, span) = (self.dt(), time - self.time());
        if span / dt > MOST_STEPS as f64 && self.model().timeline().is_none() {
            let (time, dt) = (text::brief(time, 6), text::brief(dt, 3));
            return Err(Error::input(format!(
                "t = {time} is over 1e12 steps of dt = {dt} away; ask for less, or set a larger dt"
            )));
        }
        Ok((span / dt).ceil() as u64)
    }

    /// Takes one whole step. If the step fails, the clock stays and the model is invalid until
    /// [`Self::recover`].
    pub(crate) fn step(&mut self) -> Result<()> {
        self.advance(None)
    }

    /// Takes one step, shortened if it would pass `time`.
    pub(crate) fn step_toward(&mut self, time: f64) -> Result<()> {
        let dt = self.sides().map(|side| side.model.dt()).fold(0.0, f64::max);
        self.advance((time - self.time() < dt * (1.0 + SAME_TIME)).then_some(time))
    }

    fn advance(&mut self, end: Option<f64>) -> Result<()> {
        if self.model().timeline().is_some() {
            return self.next_snapshot(end);
        }
        self.recover()?;
        self.branch();
        if self.checkpoints.is_due(&self.place) {
            self.checkpoints.keep(&self.place, &self.models);
        }
        let before = self.place.clock;
        self.take_step(end)?;
        if let Some(end) = end {
            self.log_event(before, Event::ShortStepTo(end));
        }
        self.apply_due()
    }
}
