//! Results go to standard output; progress, warnings and errors to standard error.

use crate::base::error::{Error, Result};
use crate::director::Source;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::cell::Cell;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(400);
/// How often progress is written where it cannot be redrawn, as in a job's log.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 10_000;

#[derive(Clone)]
pub(super) struct Console {
    json: bool,
    quiet: bool,
}

fn complain(line: std::fmt::Arguments<'_>) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}

impl Console {
    pub(super) fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet }
    }

    /// Prints one of the two forms of a result. A reader that has gone away is no error.
    pub(super) fn result(&self, json: &serde_json::Value, text: &str) -> Result<()> {
        let mut out = io::stdout();
        let written =
            if self.json { writeln!(out, "{json:#}") } else { writeln!(out, "{}", text.trim_end()) };
        match written {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::failure(format!("cannot print the result: {cause}")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn error(&self, error: &Error) {
        complain(format_args!("error: {error}"));
    }

    pub(super) fn note(&self, note: &str) {
        if !self.quiet {
            complain(format_args!("note: {note}"));
        }
    }

    /// Even `--quiet` does not hide it.
    pub(super) fn warn(&self, warning: &str) {
        complain(format_args!("warning: {warning}"));
    }

    pub(super) fn warn_about(&self, source: &Source) {
        source.warnings().iter().for_each(|warning| self.warn(warning));
        let doubt = source.data().filter(|data| data.is_simulated()).and_then(|data| data.doubt.as_ref());
        doubt.into_iter().for_each(|doubt| self.warn(&doubt.to_string()));
    }

    pub(super) fn introduce(&self, source: &Source) {
        source.assumed().iter().for_each(|sentence| self.note(sentence));
        self.warn_about(source);
    }

    pub(super) fn progress(&self, task: &'static str) -> ProgressLine {
        let style = ProgressStyle::with_template("{prefix} [{bar:32}] {percent:>3}%, {eta} left");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::hidden().with_style(style).with_prefix(task);
        bar.set_length(BAR_STEPS);
        let wait = if io::stderr().is_terminal() { PATIENCE } else { LOG_INTERVAL };
        ProgressLine { bar, next: Cell::new((!self.quiet).then(|| Instant::now() + wait)) }
    }
}

pub(super) struct ProgressLine {
    bar: ProgressBar,
    /// The time at which progress is next shown.
    next: Cell<Option<Instant>>,
}

impl ProgressLine {
    /// Shows the progress. Always returns true, so that it can be a director's `go_on`.
    pub(super) fn show(&self, share: f64) -> bool {
        self.bar.set_position((share * BAR_STEPS as f64) as u64);
        if self.next.get().is_none_or(|next| Instant::now() < next) {
            return true;
        }
        if io::stderr().is_terminal() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.next.set(None);
        } else {
            complain(format_args!("{}: {:.0}%", self.bar.prefix(), 100.0 * share));
            self.next.set(Some(Instant::now() + LOG_INTERVAL));
        }
        true
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
