//! Runs and their clocks. The director turns seconds on screen into whole steps, and cues into
//! changes. It has no thread and no wall clock of its own.

mod run;
mod scene_file;
mod source;
#[cfg(test)]
mod tests;

pub(crate) use run::Run;
pub(crate) use scene_file::Assignment;
pub(crate) use source::{Request, Source};

use crate::change::{Change, Cue};
use crate::error::Result;
use crate::frame::Frame;
use crate::look::Look;
use crate::models::{Purpose, Sampling};
use crate::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::units::Dimension;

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
    /// What Restart starts from: the source's settings with the viewer's own changes.
    chosen: Settings,
}

impl Director {
    /// A data file is shown paused, as it is, before gravity takes it.
    pub(crate) fn open(request: Request) -> Result<Self> {
        let source = Source::open(request)?;
        let (paused, chosen) = (source.data().is_some(), source.settings.clone());
        Ok(Self { run: Run::start(source, Purpose::Pictures)?, shown_time: 0.0, paused, chosen })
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

    pub(crate) fn cue(&mut self, cue: Cue) -> Result<()> {
        match cue {
            Cue::Pause(paused) => self.paused = paused,
            Cue::Step => {
                self.paused = true;
                let result = self.run.step();
                self.shown_time = self.run.time();
                result?;
            }
            Cue::Restart => {
                self.run.restart(&self.chosen)?;
                self.shown_time = 0.0;
                self.paused |= self.run.source().data().is_some();
            }
            Cue::Change(change) => {
                self.run.apply(change.clone())?;
                if let Change::Set(key, value) = change {
                    self.chosen.set(key, value);
                }
                // The next steps may be far shorter than the last, and must not have to wait for it.
                self.shown_time = self.shown_time.max(self.run.time() - self.run.model().dt());
            }
        }
        Ok(())
    }

    /// Lets this many seconds pass on screen. See [`Self::seek`].
    pub(crate) fn play(&mut self, seconds: f64, go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        self.seek(self.shown_time + seconds * self.run.speed(), go_on)
    }

    /// Steps until `time` can be shown, or until `go_on`, which is asked after each step, says to
    /// stop. Then the shown time falls behind instead. An error pauses.
    pub(crate) fn seek(&mut self, time: f64, mut go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        let mut result = Ok(());
        while !self.run.has_reached(time) {
            result = self.run.step();
            if result.is_err() || !go_on(&self.run) {
                break;
            }
        }
        self.paused |= result.is_err();
        self.shown_time = time.min(self.run.time());
        result
    }

    /// Returns to the last good state after a failed step, which may take as long as the run did.
    pub(crate) fn recover(&mut self) -> Result<()> {
        self.run.recover()
    }

    pub(crate) fn fill(&self, max_stars: usize, frame: &mut Frame) {
        let model = self.run.model();
        let lag = (self.run.time() - self.shown_time).clamp(0.0, model.dt());
        model.fill(&Sampling { lag, max_stars, color_by: Look::of(self.run.asked()).color_by }, frame);
    }
}
