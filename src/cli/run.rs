//! `masscloud run`.

use super::report::Report;
use super::{Console, SourceArguments, not_negative};
use crate::bodies::Summary;
use crate::director::{Assignment, Director, MOST_STEPS, Player, Run, Source};
use crate::error::{Error, Result};
use crate::formats::{Output, saved};
use crate::models::Purpose;
use crate::{files, text};
use clap::{ArgGroup, Args};
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
#[command(group(ArgGroup::new("end")), group(ArgGroup::new("files").multiple(true)))]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Take this many more steps
    #[arg(long, group = "end", value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_STEPS))]
    steps: Option<u64>,
    /// Run to exactly this simulation time
    #[arg(long, group = "end", value_name = "T", value_parser = not_negative, allow_negative_numbers = true)]
    until: Option<f64>,
    /// Write the bodies at the end as .csv, or save the run as .masscloud
    #[arg(long, group = "files", value_name = "FILE", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// Write a numbered series instead: the start, then a file each N steps, and the end
    #[arg(long, value_name = "N", requires = "files", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write step, time, count and energy as CSV: each --every steps, or else about 200 times
    #[arg(long, group = "files", value_name = "FILE.csv")]
    log: Option<PathBuf>,
}

/// Plays a take up to a video second.
pub(super) fn follow(
    player: &mut Player,
    director: &mut Director,
    seconds: f64,
    console: &Console,
) -> Result<()> {
    let (progress, latest) = (console.progress("replaying"), player.latest_time(seconds));
    player.advance(director, seconds, |run| progress.show(latest.map_or(0.0, |latest| run.time() / latest)))
}

/// Refuses a time that a saved run or a take has already passed.
pub(super) fn check_ahead(run: &Run, flag: &str, time: f64) -> Result<()> {
    if run.has_passed(time) || time < *run.span().start() {
        let now = text::exact(run.time());
        return Err(Error::input(format!(
            "the run is already at t = {now}; give {flag} that time or a later one"
        )));
    }
    Ok(())
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    let Arguments { source, steps, until, out, every, log } = arguments;
    let saving = out.as_ref().is_some_and(|path| files::extension(path) == saved::EXTENSION);
    let output = out.as_deref().filter(|_| !saving).map(Output::of).transpose()?;
    out.iter().chain(&log).try_for_each(|path| files::check_writable(path))?;
    let source = Source::open(source.request(earlier))?;
    if steps.is_none() && until.is_none() && !source.script.is_take() {
        return Err(Error::input("say how far to run, with --steps <N> or --until <T>"));
    }
    console.introduce(&source);
    let mut director = Director::new(source, if saving { Purpose::Changes } else { Purpose::Numbers })?;
    let (first_step, energy_start) = (director.run().steps(), director.run().model().energy());

    let (mut player, start) = (Player::new(&mut director)?, Instant::now());
    let source = player.source().clone();
    let script = &source.script;
    if script.is_take() {
        follow(&mut player, &mut director, script.seconds(), console)?;
    }
    let (mut stepping, camera) = (start.elapsed(), player.camera(&director));
    let mut run = director.into_run();
    until.map(|time| check_ahead(&run, "--until", time)).transpose()?;
    let (from_step, from_time) = (run.steps(), run.time());
    let expected_steps = until.map_or(Ok(steps.unwrap_or(0)), |time| run.steps_to(time))?;
    let log_every = every.unwrap_or(expected_steps.div_ceil(200).max(1));

    let mut log_text = String::from("step,time,count,energy\n");
    let mut keep = |run: &Run, last: bool| -> Result<()> {
        let (model, step) = (run.model(), run.steps());
        let is_due = |interval: u64| last || step == from_step || step.is_multiple_of(interval);
        if log.is_some() && is_due(log_every) {
            log_text += &format!(
                "{step},{},{},{}\n",
                text::exact(run.time()),
                model.count(),
                text::exact(model.energy())
            );
        }
        let Some(out) =
            out.as_ref().filter(|_| last || every.is_some_and(|every| step.is_multiple_of(every)))
        else {
            return Ok(());
        };
        let path = every.map_or_else(|| out.clone(), |every| files::numbered(out, step.div_ceil(every)));
        match &output {
            Some(output) => output.write(&path, &mut model.bodies()),
            None => run.save(&path, script.is_take().then_some(&camera), script.flight()),
        }
    };

    let progress = console.progress("stepping");
    let mut outcome = Ok(());
    while outcome.is_ok() && until.map_or(run.steps() - from_step < expected_steps, |time| run.time() < time)
    {
        keep(&run, false)?;
        let start = Instant::now();
        outcome = if let Some(time) = until { run.step_toward(time) } else { run.step() };
        stepping += start.elapsed();
        let by_steps = (run.steps() - from_step) as f64 / expected_steps as f64;
        progress.show(until.map_or(by_steps, |time| (run.time() - from_time) / (time - from_time)));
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
        .with("steps", run.steps().saturating_sub(first_step))
        .with("energy_start", energy_start)
        .with("energy", run.model().energy())
        .with("step_seconds", stepping.as_secs_f64())
        .with_settings(&run.in_force())
        .print(console)
}
