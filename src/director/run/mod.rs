//! A source's models with their clock and their history. A run knows no thread, and no result depends on the wall
//! clock.

mod checkpoints;
mod clock;
mod commands;
mod drift;
mod history;
mod instruments;
mod output_table;
pub(super) mod relist;
pub(super) mod replay;
pub(super) mod restart;
pub(super) mod save;
mod side_of;
mod sides;

pub(super) use checkpoints::Budget;
pub(crate) use drift::DriftReading;

pub(crate) use side_of::SideOf;

use super::SPEED;
use super::source::Source;
use crate::analysis::Story;
use crate::base::change::{Change, Command, Side};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::text;
use crate::base::units::Units;
use crate::io::OutputTable;
use crate::models::{Model, Purpose};
use crate::view::camera::Camera;
use crate::view::look;
use crate::view::storyboard::Storyboard;
use checkpoints::Checkpoints;
use clock::Clock;
use history::{Event, History, Position};
use sides::Sides;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// At `speed = auto` the scene turns once in this long.
const SECONDS_PER_TURN: f64 = 10.0;
/// A run of more steps than this would never end.
pub(crate) const MOST_STEPS: u64 = 1_000_000_000_000;
pub(crate) struct Run {
    source: Arc<Source>,
    purpose: Purpose,
    sides: Sides,
    history: History,
    position: Position,
    pub(super) checkpoints: Checkpoints,
    auto_speed: f64,
    /// Present while the run is searched for events. It may reach past the present, after a rewind.
    story: Option<Story>,
    /// Whether the last step ended where the model asks for a pause.
    pub(super) wants_pause: bool,
}

impl Run {
    pub(crate) fn start(source: Source, purpose: Purpose) -> Result<Self> {
        let settings = source.settings.clone();
        Self::new(Arc::new(source), settings, purpose)
    }

    pub(super) fn new(source: Arc<Source>, opening: Settings, purpose: Purpose) -> Result<Self> {
        let (sides, clock) = save::first_sides(&source, &opening, purpose)?;
        let (model, start_time) = (&sides.models[0], clock.time());
        let (opened_on_gpu, auto_speed) =
            (model.is_on_gpu(), text::rounded(model.describe().period / SECONDS_PER_TURN, 2));
        let history =
            History { opening, opened_on_gpu, start_time, schedule: Vec::new(), log: Vec::new(), end: None };
        let (position, checkpoints) = (Position { clock, ..Position::default() }, Checkpoints::default());
        let mut run = Self {
            source,
            purpose,
            sides,
            history,
            position,
            checkpoints,
            auto_speed,
            story: None,
            wants_pause: false,
        };
        let schedule =
            run.source.schedule.iter().map(|(at, command)| Ok((*at, run.resolve(command.clone())?)));
        run.history.schedule = schedule.collect::<Result<_>>()?;
        instruments::measure(&mut run, false);
        commands::apply_due(&mut run)?;
        Ok(run)
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub(super) fn purpose(&self) -> Purpose {
        self.purpose
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The scheduled changes that are still to come.
    pub(super) fn upcoming(&self) -> &[(f64, Command)] {
        &self.history.schedule[self.position.scheduled..]
    }

    pub(crate) fn has_upcoming(&self) -> bool {
        !self.upcoming().is_empty()
    }

    /// Whether the models can be read. They cannot after a failed step, until [`Self::recover`].
    pub(crate) fn is_intact(&self) -> bool {
        !self.sides.is_invalid
    }

    pub(crate) fn is_forked(&self) -> bool {
        self.sides.is_forked()
    }

    /// Returns side A for either side when the run is not forked.
    pub(crate) fn side(&self, side: Side) -> SideOf<'_> {
        SideOf::new(&self.sides, if self.is_forked() { side as usize } else { 0 }, self.speed())
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = SideOf<'_>> {
        Side::BOTH.into_iter().take(self.sides.states.len()).map(|side| self.side(side))
    }

    /// Side A's model. Every other method that names no side is of side A too.
    pub(crate) fn model(&self) -> &dyn Model {
        &*self.sides.models[0]
    }

    /// Takes the model out, for a benchmark that needs no clock.
    pub(crate) fn into_model(mut self) -> Box<dyn Model> {
        self.sides.models.remove(0)
    }

    pub(crate) fn asked(&self) -> &Settings {
        &self.sides.states[0].settings
    }

    pub(crate) fn in_force(&self) -> Settings {
        self.side(Side::A).in_force()
    }

    /// The source's settings with the viewer's own changes so far.
    pub(super) fn chosen(&self) -> Settings {
        let mut settings = self.history.opening.clone();
        self.position.chosen.iter().for_each(|(key, value)| settings.set(key, value.clone()));
        settings
    }

    pub(crate) fn shown_units(&self) -> Units {
        look::shown_units(self.source.units(), self.asked())
    }

    pub(crate) fn reading(&self) -> Option<DriftReading> {
        self.sides.reading(0)
    }

    /// Whether each side is on a GPU.
    pub(super) fn devices(&self) -> [bool; 2] {
        [0, self.sides.states.len() - 1].map(|index| self.sides.states[index].on_gpu)
    }

    /// The present bodies, for a file.
    pub(crate) fn output_table(&self) -> OutputTable<'_> {
        output_table::of(self)
    }

    /// Writes a saved run. With no `camera`, it keeps the one in the settings.
    pub(crate) fn save(&self, path: &Path, camera: Option<&Camera>, storyboard: &Storyboard) -> Result<()> {
        save::write(self, path, camera, storyboard)
    }

    pub(crate) fn time(&self) -> f64 {
        self.position.clock.time()
    }

    pub(crate) fn steps(&self) -> u64 {
        self.position.clock.steps
    }

    /// The shortest step that a side takes.
    pub(crate) fn dt(&self) -> f64 {
        self.sides.models.iter().map(|model| model.dt()).fold(f64::INFINITY, f64::min)
    }

    pub(super) fn auto_speed(&self) -> f64 {
        self.model().timeline().map_or(self.auto_speed, |timeline| text::rounded(timeline.usual_speed(), 3))
    }

    pub(crate) fn speed(&self) -> f64 {
        self.asked().get(&SPEED).unwrap_or_else(|| self.auto_speed())
    }

    /// The simulation times that the run can go to.
    pub(crate) fn span(&self) -> RangeInclusive<f64> {
        let own = self.history.start_time..=self.history.end.unwrap_or(self.position.clock).time();
        self.model().timeline().map_or(own, |timeline| timeline.span())
    }

    pub(crate) fn has_reached(&self, time: f64) -> bool {
        self.time() >= time - Clock::SAME_TIME * self.position.clock.dt.min(self.dt())
    }

    /// Whether an earlier step already reached this time.
    pub(super) fn has_passed(&self, time: f64) -> bool {
        self.time() > self.history.start_time
            && self.time() - self.position.clock.dt * (1.0 - Clock::SAME_TIME) >= time
    }

    /// Whether the run has been rewound, and has not been stepped or changed since.
    pub(super) fn has_future(&self) -> bool {
        self.history.end.is_some_and(|end| end.steps > self.steps())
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

    /// Takes one whole step. If the step fails, the clock stays and the model is invalid until [`Self::recover`].
    pub(crate) fn step(&mut self) -> Result<()> {
        self.advance(None)
    }

    /// Takes one step, shortened if it would pass `time`.
    pub(crate) fn step_toward(&mut self, time: f64) -> Result<()> {
        let dt = self.sides.models.iter().map(|model| model.dt()).fold(0.0, f64::max);
        self.advance((time - self.time() < dt * (1.0 + Clock::SAME_TIME)).then_some(time))
    }

    fn advance(&mut self, end: Option<f64>) -> Result<()> {
        if self.model().timeline().is_some() {
            return self.next_snapshot(end);
        }
        self.recover()?;
        self.forget_future();
        if self.checkpoints.is_due(&self.position, &self.sides) {
            self.checkpoints.keep(&self.position, &self.sides);
        }
        let (before, stop) = (self.position.clock, self.next_stop());
        let end = end.into_iter().chain(stop.map(|(time, _)| time)).reduce(f64::min);
        self.take_step(end)?;
        self.wants_pause = stop.is_some_and(|(time, pauses)| pauses && Some(time) == end);
        if let Some(end) = end {
            self.history.record(&mut self.position, before, Event::ShortStepTo(end));
        }
        commands::apply_due(self)?;
        instruments::sample_story(self);
        Ok(())
    }

    /// The time within the next step at which that must end, and whether to pause there. In an exact model a change
    /// lands on its time.
    fn next_stop(&self) -> Option<(f64, bool)> {
        if !self.sides.models.iter().all(|model| model.is_exact()) {
            return None;
        }
        let (now, dt) = (self.time(), self.dt());
        let scheduled = self.upcoming().iter().find(|(_, command)| !command.is_view(self.asked()));
        let foreseen = self
            .sides()
            .filter_map(|side| side.model.next_stop().map(|stop| (side.time() + stop.wait, stop.pauses)));
        let stops = foreseen.chain(scheduled.map(|&(time, _)| (time, false)));
        // A change that the step would end on anyway leaves the step as it is.
        let is_within = |&(time, pauses): &(f64, bool)| {
            time > now && time - now < dt * (1.0 + if pauses { Clock::SAME_TIME } else { -Clock::SAME_TIME })
        };
        stops.filter(is_within).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn take_step(&mut self, end: Option<f64>) -> Result<()> {
        let clock = self.position.clock;
        self.position.clock = self.timed(|sides| sides.step(clock, end))?;
        if self.sides.states[0].time_series.is_open() {
            instruments::measure(self, false);
        }
        Ok(())
    }

    /// Takes a timeline's step, which may `end` earlier.
    fn next_snapshot(&mut self, end: Option<f64>) -> Result<()> {
        if self.time() >= *self.span().end() {
            self.source.check_runnable()?;
            let last = text::exact(self.time());
            return Err(Error::input(format!(
                "the last snapshot is at t = {last}; to go on from there, open that snapshot as a file of its own"
            )));
        }
        replay::go_to(self, end.unwrap_or(self.time() + self.model().dt()), |_| true)?;
        if let Some(end) = end.filter(|end| end <= self.span().end()) {
            self.position.clock.set(end);
        }
        self.position.clock.steps += 1;
        Ok(())
    }

    /// Adds the time that `work` takes to the position's, by which checkpoints are spaced.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Sides) -> T) -> T {
        let start = (self.checkpoints.budget.count > 0).then(Instant::now);
        let result = work(&mut self.sides);
        self.position.work += start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        result
    }

    /// Makes the models keep what is needed to draw the moments between steps. The results stay the same.
    pub(crate) fn prepare_to_film(&mut self) -> Result<()> {
        let purpose = Purpose { is_drawn: true, ..self.purpose };
        if purpose != self.purpose {
            self.sides.rebuild(|| self.source.build(&self.history.opening, purpose))?;
            self.purpose = purpose;
        }
        Ok(())
    }

    /// Starts or stops tracking drifts while their plots are closed.
    pub(crate) fn watch(&mut self, wanted: bool) {
        self.sides.is_watched = wanted;
        self.sides.update_trackers();
    }

    pub(super) fn is_watched(&self) -> bool {
        self.sides.is_watched
    }

    /// Searches the run for events from now on.
    pub(crate) fn follow_story(&mut self) {
        self.story.get_or_insert_default();
        instruments::sample_story(self);
    }

    pub(crate) fn story(&self) -> Option<&Story> {
        self.story.as_ref()
    }

    /// Reads the open instruments, even if that is not due.
    pub(crate) fn measure_now(&mut self) {
        instruments::measure(self, true);
    }

    /// Turns an action that was typed into a change, if the model has that action.
    pub(super) fn resolve(&self, command: Command) -> Result<Command> {
        let Command::Action(side, typed) = command else { return Ok(command) };
        Change::parse_action(&typed, self.model().describe().actions)
            .map(|change| Command::Change(side, change))
    }

    /// Makes a change, a fork or the end of one for the viewer. After an error nothing has changed.
    pub(crate) fn apply(&mut self, command: impl Into<Command>) -> Result<()> {
        commands::apply(self, command.into())
    }

    /// Forgets what came after the present, if the run has been rewound.
    fn forget_future(&mut self) {
        if self.history.end.take().is_some() {
            // With no later change, the same story will unfold again.
            if self.history.log.len() > self.position.logged {
                let now = self.time();
                self.story.iter_mut().for_each(|story| story.forget_after(now));
            }
            self.history.log.truncate(self.position.logged);
            self.checkpoints.forget_after(&self.position);
        }
    }

    /// Restores invalid models to the present step, by replay from a checkpoint.
    pub(crate) fn recover(&mut self) -> Result<()> {
        if self.is_intact() { Ok(()) } else { replay::recover(self) }
    }

    /// Keeps a checkpoint now, and returns the bytes that all of them take.
    #[cfg(test)]
    pub(super) fn keep_checkpoint(&mut self) -> usize {
        self.checkpoints.keep(&self.position, &self.sides);
        self.checkpoints.bytes()
    }
}
