//! `masscloud run`.

use super::report::Report;
use super::{Console, SourceArguments, not_negative};
use crate::bodies::Summary;
use crate::director::{Assignment, Run, Source};
use crate::error::{Error, Result};
use crate::formats::Output;
use crate::models::Purpose;
use crate::{files, text};
use clap::{ArgGroup, Args};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A run of more steps than this would never end.
const MOST_STEPS: u64 = 1_000_000_000_000;

#[derive(Args)]
#[command(group(ArgGroup::new("end").required(true)), group(ArgGroup::new("files").multiple(true)))]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Take this many steps
    #[arg(long, group = "end", value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_STEPS))]
    steps: Option<u64>,
    /// Run to exactly this simulation time
    #[arg(long, group = "end", value_name = "T", value_parser = not_negative, allow_negative_numbers = true)]
    until: Option<f64>,
    /// Write the bodies at the end, as .csv
    #[arg(long, group = "files", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a numbered series instead: the start, then a file each N steps, and the end
    #[arg(long, value_name = "N", requires = "files", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write step, time, count and energy as CSV: each --every steps, or else about 200 times
    #[arg(long, group = "files", value_name = "FILE.csv")]
    log: Option<PathBuf>,
}

/// Refuses a time that is too many steps away.
pub(super) fn steps_to(run: &Run, time: f64) -> Result<u64> {
    let (dt, span) = (run.model().dt(), time - run.time());
    if span / dt > MOST_STEPS as f64 {
        let (time, dt) = (text::brief(time, 6), text::brief(dt, 3));
        return Err(Error::input(format!(
            "t = {time} is over 1e12 steps of dt = {dt} away; ask for less, or set a larger dt"
        )));
    }
    Ok((span / dt).ceil() as u64)
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    let Arguments { source, steps, until, out, every, log } = arguments;
    let output = out.as_deref().map(Output::new).transpose()?;
    log.as_deref().map(files::check_writable).transpose()?;
    let source = Source::open(source.request(earlier))?;
    console.introduce(&source);
    let mut run = Run::start(source, Purpose::Numbers)?;
    let expected_steps = until.map_or(Ok(steps.unwrap_or(0)), |time| steps_to(&run, time))?;
    let log_every = every.unwrap_or(expected_steps.div_ceil(200).max(1));

    let energy_start = run.model().energy();
    let mut log_text = String::from("step,time,count,energy\n");
    let mut keep = |run: &Run, last: bool| -> Result<()> {
        let (model, step) = (run.model(), run.steps());
        if log.is_some() && (last || step.is_multiple_of(log_every)) {
            log_text += &format!(
                "{step},{},{},{}\n",
                text::exact(run.time()),
                model.count(),
                text::exact(model.energy())
            );
        }
        match &output {
            Some(output) if last || every.is_some_and(|every| step.is_multiple_of(every)) => {
                output.write(every.map(|every| step.div_ceil(every)), &mut model.bodies())
            }
            _ => Ok(()),
        }
    };

    let progress = console.progress("stepping");
    let (mut stepping, mut outcome) = (Duration::ZERO, Ok(()));
    while outcome.is_ok() && until.map_or(run.steps() < expected_steps, |time| run.time() < time) {
        keep(&run, false)?;
        let start = Instant::now();
        outcome = if let Some(time) = until { run.step_toward(time) } else { run.step() };
        stepping += start.elapsed();
        progress.show(until.map_or(run.steps() as f64 / expected_steps as f64, |time| run.time() / time));
    }
    drop(progress);
    // A failed run keeps its log, which shows what led to the failure.
    let outcome = outcome.and_then(|()| keep(&run, true));
    if let Some(path) = &log {
        files::write(path, |out| out.write_all(log_text.as_bytes()))?;
    }
    outcome?;

    Report::default()
        .with_bodies(&Summary::of(run.model().bodies()), run.time())
        .with("steps", run.steps())
        .with("energy_start", energy_start)
        .with("energy", run.model().energy())
        .with("step_seconds", stepping.as_secs_f64())
        .with_settings(&run.in_force())
        .print(console)
}
