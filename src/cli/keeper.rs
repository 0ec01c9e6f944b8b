//! What `run` writes on its way and at its end: bodies or saved runs, and the log.

use super::log::Log;
use crate::camera::Camera;
use crate::director::Run;
use crate::error::{Error, Result};
use crate::files;
use crate::formats::{Output, saved};
use crate::models::Purpose;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// About how many rows a log has, unless `--every` says.
const USUAL_ROWS: u64 = 200;

pub(super) struct Keeper {
    /// With no format for bodies, it is a saved run.
    out: Option<(PathBuf, Option<Output>)>,
    every: Option<u64>,
    log: Option<Log>,
    log_every: u64,
    /// The step that it saw last.
    step: Option<u64>,
    /// For a saved run, if not the one in its settings.
    pub(super) camera: Option<Camera>,
    /// On the way, which does not count as stepping.
    pub(super) spent: Duration,
}

impl Keeper {
    /// Checks that the files can be written.
    pub(super) fn new(out: Option<PathBuf>, every: Option<u64>, log: Option<PathBuf>) -> Result<Self> {
        let of_bodies = out.as_deref().filter(|path| files::extension(path) != saved::EXTENSION);
        let format = of_bodies.map(Output::of).transpose()?;
        if let Some(path) = log.as_ref().filter(|&path| Some(path) == out.as_ref() && every.is_none()) {
            return Err(Error::input(format!(
                "--out and --log both name {}; give each its own file",
                path.display()
            )));
        }
        out.iter().chain(&log).try_for_each(|path| files::check_writable(path))?;
        let (out, log) = (out.map(|path| (path, format)), log.map(Log::new));
        Ok(Self { out, every, log, log_every: 1, step: None, camera: None, spent: Duration::ZERO })
    }

    pub(super) fn purpose(&self) -> Purpose {
        if matches!(self.out, Some((_, None))) { Purpose::Changes } else { Purpose::Numbers }
    }

    pub(super) fn begin(&mut self, run: &Run, expected_steps: u64) -> Result<()> {
        self.log_every = self.every.unwrap_or(expected_steps.div_ceil(USUAL_ROWS).max(1));
        self.pass(run).map(|()| self.spent = Duration::ZERO)
    }

    /// Writes what is due at this step.
    pub(super) fn pass(&mut self, run: &Run) -> Result<()> {
        let (step, before) = (run.steps(), self.step.replace(run.steps()));
        let logs = self.log.is_some() && (before.is_none() || step.is_multiple_of(self.log_every));
        let writes = self.every.is_some_and(|every| step.is_multiple_of(every));
        if before == Some(step) || !(logs || writes) {
            return Ok(());
        }
        let start = Instant::now();
        let written = self.keep(run, logs, writes);
        self.spent += start.elapsed();
        written
    }

    /// A failed run keeps its log, which shows what led to the failure.
    pub(super) fn end(mut self, run: &Run, outcome: Result<()>) -> Result<()> {
        let outcome = outcome.and_then(|()| self.keep(run, true, true));
        self.log.as_ref().map(Log::write).transpose()?;
        outcome
    }

    fn keep(&mut self, run: &Run, logs: bool, writes: bool) -> Result<()> {
        let step = run.steps();
        self.log.iter_mut().filter(|_| logs).for_each(|log| log.note(run));
        let Some((out, format)) = self.out.as_ref().filter(|_| writes) else { return Ok(()) };
        let path = self.every.map_or_else(|| out.clone(), |every| files::numbered(out, step.div_ceil(every)));
        match format {
            Some(format) => format.write(&path, &run.sheet()),
            None => run.save(&path, self.camera.as_ref(), run.source().script.flight()),
        }
    }
}
