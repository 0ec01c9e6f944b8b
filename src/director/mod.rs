//! Runs and their clocks. The director turns seconds on screen into whole steps, and commands into
//! changes. It has no thread and no wall clock of its own.

mod compare;
pub(crate) mod compose;
mod device;
mod migrate;
mod origin;
mod player;
pub(crate) mod recipe;
mod request;
mod run;
mod saved_run;
mod scene_file;
mod schedule;
mod source;
mod source_options;
pub(crate) mod story;
mod take;
#[cfg(test)]
mod tests;

pub(crate) use player::Player;
pub(crate) use request::Request;
pub(crate) use run::{DriftReading, MOST_STEPS, Run, SideOf};
pub(crate) use scene_file::{Assignment, Clip, Container, Entry, Playlist, SceneFile, Video};
pub(crate) use source::Source;
pub(crate) use source_options::SourceOptions;
pub(crate) use take::TakeWriter;

use crate::base::change::{Change, Command, Side};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::params::{Group, Kind, Param, Slider, Spec};
use crate::base::units::{Dimension, Units};
use crate::models::Purpose;
use crate::models::keys::OBJECTS;
use crate::view::camera::Camera;
use crate::view::frame::{Frame, Sampling};
use crate::view::plot_panel::PlotPanel;
use crate::view::{fit, plot_choices};
use run::Budget;
use std::sync::Arc;

/// The most memory that checkpoints take.
pub(crate) const REWIND_BYTES: u64 = 500_000_000;
/// The largest share of the free memory that they take.
const REWIND_SHARE: f64 = 0.25;
const MOST_CHECKPOINTS: usize = 32;
/// The limit on checkpoints shrinks to no fewer than this while a take is recorded.
const FEWEST_CHECKPOINTS: usize = 2;

pub(crate) const SPEED: Param<Option<f64>> = Param::new(Spec {
    key: "speed",
    label: "Speed",
    help: "Simulation time per second on screen. More speed takes more steps, never longer ones.",
    unit: Dimension::Pace,
    kind: Kind::Number(1e-100, 1e100),
    default: "auto",
    slider: Slider::Around(30.0),
    group: Group::Clock,
    ..Spec::BASE
});

pub(crate) struct Director {
    run: Run,
    /// The simulation time that is shown. Once the run has caught up, it lies within the last step.
    shown_time: f64,
    paused: bool,
    purpose: Purpose,
    checkpoint_budget: Budget,
    /// The cues since [`Self::journal`] was last called, while a take is recorded.
    journal: Option<Vec<Entry>>,
}

/// Whether a source opens paused, so that it is first seen as it was read.
fn opens_paused(source: &Source) -> bool {
    (source.data().is_some() && source.series().is_none()) || source.is_saved_run()
}

impl Director {
    pub(crate) fn open(request: Request) -> Result<Self> {
        Self::new(Source::open(request)?, Purpose::WINDOW)
    }

    pub(crate) fn new(source: Source, purpose: Purpose) -> Result<Self> {
        let purpose = source::widen(&source, purpose);
        let paused = opens_paused(&source);
        Ok(Self { paused, ..Self::of(Run::start(source, purpose)?) })
    }

    /// Goes on with another source. After an error nothing has changed.
    pub(crate) fn switch(&mut self, source: Arc<Source>) -> Result<()> {
        let (Request { name, mut set }, time) = (source.request.clone(), Some(self.shown_time));
        let (watched, has_story) = (self.run.is_watched(), self.run.story().is_some());
        self.run = Run::new(source.clone(), source.settings.clone(), self.purpose)?;
        self.run.watch(watched);
        if has_story {
            self.run.follow_story();
        }
        self.run.checkpoints.budget = self.checkpoint_budget;
        (self.shown_time, self.paused) = (self.run.time(), opens_paused(&source));
        if device::is_a_choice(&source.settings) {
            set.push((device::KEY.to_owned(), device::value(self.run.history().opened_on_gpu).to_string()));
        }
        // Of a key that was set twice, the last counts.
        set.reverse();
        set.sort_by(|a, b| a.0.cmp(&b.0));
        set.dedup_by(|a, b| a.0 == b.0);
        self.note(Entry {
            time,
            open: Some(name),
            checksum: source.file.checksum.clone(),
            set,
            ..Entry::default()
        });
        self.note_devices([self.run.history().opened_on_gpu; 2], self.shown_time);
        Ok(())
    }

    /// Spends memory to make rewinding quick. Without that it replays from the start.
    pub(crate) fn keep_checkpoints(&mut self) {
        let bytes = REWIND_BYTES.min((memory::available() as f64 * REWIND_SHARE) as u64) as usize;
        self.checkpoint_budget = Budget { bytes, count: MOST_CHECKPOINTS };
        self.run.checkpoints.budget = self.checkpoint_budget;
    }

    /// See [`Run::follow_story`].
    pub(crate) fn follow_story(&mut self) {
        self.run.follow_story();
    }

    /// See [`Run::watch`].
    pub(crate) fn watch(&mut self, wanted: bool) {
        self.run.watch(wanted);
    }

    /// Returns the cues since the last call. `go_on` says whether to keep collecting them. While they are
    /// collected, new checkpoints replace old ones, so that memory does not grow with a recording.
    pub(crate) fn journal(&mut self, go_on: bool) -> Vec<Entry> {
        let count = if go_on { self.run.checkpoints.len().max(FEWEST_CHECKPOINTS) } else { usize::MAX };
        self.run.checkpoints.budget =
            Budget { count: count.min(self.checkpoint_budget.count), ..self.checkpoint_budget };
        std::mem::replace(&mut self.journal, go_on.then(Vec::new)).unwrap_or_default()
    }

    fn note(&mut self, entry: Entry) {
        if let Some(journal) = &mut self.journal {
            journal.push(entry);
        }
    }

    /// Notes the devices that are no longer what they were.
    fn note_devices(&mut self, before: [bool; 2], time: f64) {
        let sides = if self.run.is_forked() { &[Some(Side::A), Some(Side::B)][..] } else { &[None] };
        for ((&side, was), is) in sides.iter().zip(before).zip(self.run.devices()) {
            if was != is {
                self.note(Entry { time: Some(time), ..Entry::of_command(&device::command(side, is)) });
            }
        }
    }

    /// Lets `work` step or change the run, and then shows its present state.
    pub(crate) fn drive<T>(&mut self, work: impl FnOnce(&mut Run) -> T) -> T {
        let result = work(&mut self.run);
        self.show_present();
        result
    }

    /// Shows the end of the last step, and not a moment within it.
    pub(crate) fn show_present(&mut self) {
        self.shown_time = self.run.time();
    }

    pub(crate) fn into_run(self) -> Run {
        self.run
    }

    pub(crate) fn run(&self) -> &Run {
        &self.run
    }

    pub(crate) fn paused(&self) -> bool {
        self.paused
    }

    pub(crate) fn shown_time(&self) -> f64 {
        self.shown_time
    }

    pub(crate) fn execute(&mut self, command: Command) -> Result<()> {
        let command = self.run.resolve(command)?;
        let entry = Entry { time: Some(self.shown_time), ..Entry::of_command(&command) };
        let devices = self.run.devices();
        let sets_device = command.sets(device::KEY);
        match command {
            Command::Pause(paused) => self.paused = paused,
            Command::Step => {
                self.paused = true;
                let result = self.run.step();
                self.shown_time = self.run.time();
                result?;
            }
            Command::Restart => {
                run::restart::restart(&mut self.run, None)?;
                self.shown_time = self.run.time();
                self.paused |= opens_paused(self.run.source());
            }
            Command::Change(side, Change::Set(key, list)) if key == OBJECTS.spec.key => {
                let outcome = run::relist::relist(&mut self.run, side, &list);
                self.shown_time = self.shown_time.min(self.run.time());
                outcome?;
            }
            Command::Rewind(time) => return self.rewind(time, |_| true),
            command => {
                self.run.apply(command)?;
                // The next steps may be far shorter than the last, and must not have to wait for it.
                self.shown_time = self.shown_time.max(self.run.time() - self.run.dt());
            }
        }
        if !sets_device {
            self.note(entry);
        }
        self.note_devices(devices, self.shown_time);
        Ok(())
    }

    /// [`Command::Rewind`], which `go_on` can stop short of its time after any step.
    pub(crate) fn rewind(&mut self, time: f64, go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        let (before, span) = (self.shown_time, self.run.span());
        let time = time.clamp(*span.start(), *span.end());
        run::replay::go_to(&mut self.run, time, go_on).inspect_err(|_| self.paused = true)?;
        self.shown_time = time.min(self.run.time());
        self.note(Entry { time: Some(before), rewind: Some(self.shown_time), ..Entry::default() });
        Ok(())
    }

    /// Lets this many seconds pass on screen, and pauses where the model asks for that. See [`Self::seek`].
    pub(crate) fn play(&mut self, seconds: f64, mut go_on: impl FnMut(&Run) -> bool) -> Result<bool> {
        let (time, mut must_pause) = (self.shown_time + seconds * self.run.speed(), false);
        let is_reached = self.seek(time, |run| {
            must_pause = run.wants_pause;
            go_on(run) && !must_pause
        })?;
        if must_pause {
            self.shown_time = self.run.time();
            self.execute(Command::Pause(true))?;
        }
        Ok(is_reached || must_pause)
    }

    /// Steps until `time` can be shown, or until `go_on`, which is asked after each step, says to
    /// stop. Then the shown time falls behind instead, and the answer is false. An error pauses.
    pub(crate) fn seek(&mut self, time: f64, mut go_on: impl FnMut(&Run) -> bool) -> Result<bool> {
        if self.run.model().timeline().is_some() {
            let outcome = run::replay::go_to(&mut self.run, time, go_on).inspect_err(|_| self.paused = true);
            self.shown_time = self.run.time();
            return outcome.map(|()| true);
        }
        if time < self.shown_time && self.run.has_passed(time) {
            return self.rewind(time, |_| true).map(|()| true);
        }
        let mut result = Ok(());
        while !self.run.has_reached(time) {
            let devices = self.run.devices();
            result = self.run.step();
            self.note_devices(devices, time.min(self.run.time()));
            if result.is_err() || !go_on(&self.run) {
                break;
            }
        }
        self.paused |= result.is_err();
        self.shown_time = time.clamp(*self.run.span().start(), self.run.time());
        result.map(|()| self.run.has_reached(time))
    }

    /// Whether the run plays a series, and has come to its last snapshot.
    pub(crate) fn is_at_the_end(&self) -> bool {
        self.run.model().timeline().is_some() && self.shown_time >= *self.run.span().end()
    }

    /// Returns to the last good state after a failed step, by replay from the last checkpoint.
    pub(crate) fn recover(&mut self) -> Result<()> {
        self.run.recover()
    }

    pub(crate) fn fill(&self, max_stars: usize, frame: &mut Frame) {
        self.fill_sides((max_stars, false, self.run.shown_units()), frame);
    }

    /// Fills one of a series of frames that are only watched. See [`Sampling::is_live`].
    pub(crate) fn fill_live(&self, max_stars: usize, frame: &mut Frame) {
        self.fill_sides((max_stars, true, self.run.shown_units()), frame);
    }

    fn fill_sides(&self, how: (usize, bool, Units), frame: &mut Frame) {
        let side_b = frame.side_b.take();
        self.fill_side(self.run.side(Side::A), how, frame);
        if self.run.is_forked() {
            let mut side_b = side_b.unwrap_or_default();
            self.fill_side(self.run.side(Side::B), how, &mut side_b);
            compare::pair(&self.run, frame, side_b);
        }
        plot_choices::apply(self.run.asked(), &mut frame.plot_panel);
    }

    fn fill_side(
        &self,
        side: SideOf<'_>,
        (max_stars, is_live, units): (usize, bool, Units),
        frame: &mut Frame,
    ) {
        let lag = (side.time() - self.shown_time).clamp(0.0, side.model.dt());
        frame.figure.clear();
        frame.room.clear();
        frame.plot_panel.clear();
        frame.traces.clear();
        frame.throw_scale = None;
        side.model.fill(
            &Sampling {
                lag,
                time: self.shown_time,
                max_stars,
                is_live,
                color_range: None,
                settings: side.asked(),
            },
            frame,
        );
        side.time_series().show(side.asked(), units, &mut frame.plot_panel);
    }

    /// The roll at which the present frame fills a picture of this size best. A comparison is never turned.
    pub(crate) fn best_roll(&self, camera: Camera, size: [u32; 2]) -> f64 {
        let mut frame = Frame::default();
        self.fill(1000, &mut frame);
        if frame.side_b.is_some() { 0.0 } else { fit::best_roll(&[(&frame.outline, camera)], size) }
    }

    /// The plots as they are now, in the source's own units.
    pub(crate) fn plot_panel(&self) -> PlotPanel {
        self.plot_panel_in(self.run.source().units())
    }

    pub(crate) fn plot_panel_in(&self, units: Units) -> PlotPanel {
        let mut frame = Frame::default();
        self.fill_sides((1000, false, units), &mut frame);
        frame.plot_panel
    }

    /// Wraps a finished run, to show its last state.
    pub(crate) fn of(run: Run) -> Self {
        let (shown_time, purpose) = (run.time(), run.purpose());
        Self { run, shown_time, paused: true, purpose, checkpoint_budget: Budget::default(), journal: None }
    }
}
