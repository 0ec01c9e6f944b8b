//! The files that `run` writes during and after a run: bodies or saved runs, and the log.

use super::Console;
use super::log::Log;
use crate::base::error::{Error, Result};
use crate::base::{files, interrupt, text};
use crate::director::{Run, Source};
use crate::io::{Output, saved};
use crate::models::Purpose;
use crate::view::camera::Camera;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// About how many rows a log has, unless `--every` says.
const USUAL_ROWS: u64 = 200;

pub(super) struct OutputWriter {
    /// The output's path, and its format for bodies. With no format, it is a saved run.
    out: Option<(PathBuf, Option<Output>)>,
    every: Option<u64>,
    log: Option<Log>,
    log_every: u64,
    /// The last step that was handled.
    step: Option<u64>,
    /// The number of numbered files written so far.
    written: usize,
    /// The files of an earlier run that it has moved aside and not yet replaced, by number.
    moved: BTreeMap<u64, PathBuf>,
    /// The camera to write into a saved run, if not the one in its settings.
    pub(super) camera: Option<Camera>,
    /// The time spent on writing during the run, which does not count as stepping.
    pub(super) spent: Duration,
    /// The columns that the format had no place for.
    omitted: Vec<String>,
}

/// The folder for the files of an earlier series: `end.earlier` for `end.csv`.
fn aside(out: &Path) -> PathBuf {
    out.with_extension("earlier")
}

impl OutputWriter {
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
        Ok(Self {
            out,
            every,
            log,
            log_every: 1,
            step: None,
            written: 0,
            moved: BTreeMap::new(),
            camera: None,
            omitted: Vec::new(),
            spent: Duration::ZERO,
        })
    }

    /// Refuses to write over the source, unless that is a saved run that goes on in place.
    pub(super) fn check_outputs(&self, source: &Source) -> Result<()> {
        let outputs: Vec<PathBuf> = match (&self.out, self.every) {
            (Some((out, _)), Some(_)) => {
                files::numbered_files(out).into_iter().map(|(_, path)| path).collect()
            }
            (out, _) => out.iter().map(|(out, _)| out.clone()).collect(),
        };
        let is_free = |path: &&PathBuf| !source.is_resumed_from(path);
        source.check_outputs(
            outputs.iter().filter(is_free).map(PathBuf::as_path).chain(self.log.as_ref().map(Log::path)),
        )
    }

    pub(super) fn purpose(&self) -> Purpose {
        if matches!(self.out, Some((_, None))) { Purpose::CHANGES } else { Purpose::NUMBERS }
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

    /// A run that failed or was interrupted keeps its log, which shows what led there.
    pub(super) fn end(mut self, run: &Run, outcome: Result<()>, console: &Console) -> Result<()> {
        let is_interrupted = outcome.is_err() && interrupt::raised();
        if is_interrupted && run.is_intact() {
            self.keep(run, true, false)?;
        }
        let outcome = outcome.and_then(|()| self.keep(run, true, true));
        self.log.as_ref().map(Log::write).transpose()?;
        if let Some((out, _)) = self.out.as_ref().filter(|_| !self.moved.is_empty()) {
            let folder = aside(out);
            console.note(&format!(
                "{} later files of an earlier series by this name were moved to {}.",
                self.moved.len(),
                folder.display()
            ));
        }
        if !self.omitted.is_empty() && run.source().data().is_some() {
            console.note(&format!(
                "This format has no place for {}. A .csv file keeps every column.",
                self.omitted.join(", ")
            ));
        }
        if is_interrupted { Err(self.how_far(run)) } else { outcome }
    }

    fn how_far(&self, run: &Run) -> Error {
        let mut parts =
            vec![format!("interrupted at step {}, t = {}", run.steps(), text::brief(run.time(), 9))];
        parts
            .extend(self.log.as_ref().map(|log| format!("{} has the log up to there", log.path().display())));
        parts.extend(self.out.as_ref().map(|(out, _)| match self.every {
            Some(_) => format!("{} numbered files are whole", self.written),
            None => format!("{} was not written", out.display()),
        }));
        Error::failure(parts.join("; "))
    }

    fn keep(&mut self, run: &Run, logs: bool, writes: bool) -> Result<()> {
        self.log.iter_mut().filter(|_| logs).for_each(|log| log.note(run));
        let Some((out, format)) = self.out.as_ref().filter(|_| writes) else { return Ok(()) };
        let number = self.every.map(|every| run.steps().div_ceil(every));
        let path = number.map_or_else(|| out.clone(), |number| files::numbered(out, number));
        match format {
            Some(format) => self.omitted = format.write(&path, &run.output_table())?,
            None => run.save(&path, self.camera.as_ref(), run.source().script.storyboard())?,
        }
        // The later files of an earlier run would play as if they were this one's.
        if let Some(number) = number.filter(|_| self.written == 0) {
            for (own, stale) in files::numbered_files(out).into_iter().filter(|(own, _)| *own > number) {
                let folder = aside(out);
                let place = folder.join(stale.file_name().unwrap_or_default());
                fs::create_dir_all(folder)
                    .and_then(|()| fs::rename(&stale, &place))
                    .map_err(|cause| Error::writing(&place, &cause))?;
                self.moved.insert(own, place);
            }
        }
        if let Some(replaced) = number.and_then(|number| self.moved.remove(&number)) {
            // The folder goes too, once it is empty.
            let _ = fs::remove_file(replaced).and_then(|()| fs::remove_dir(aside(out)));
        }
        self.written += 1;
        Ok(())
    }
}
