//! `masscloud run`.

use super::output_writer::OutputWriter;
use super::report::Report;
use super::{Console, SourceArguments, not_negative};
use crate::base::bodies::Summary;
use crate::base::error::{Error, Result};
use crate::base::{cancellation, files, interrupt, text};
use crate::director::{Assignment, Director, MOST_STEPS, Player, Run, SideOf, Source};
use crate::gpu::compute::Accelerator;
use crate::io::plots;
use crate::models::Purpose;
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
    /// Write the bodies at the end as .csv, .hdf5, .ply or .npy, or save the run as .masscloud
    #[arg(long, group = "files", value_name = "FILE", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// Write a numbered series instead: the start, then a file each N steps, and the end
    #[arg(long, value_name = "N", requires = "files", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Write energy, drifts, virial ratio and force error as CSV: each --every steps, or else about 200 times
    #[arg(long, group = "files", value_name = "FILE.csv")]
    log: Option<PathBuf>,
    /// Write the data of a lab's plots at the end, or of those opened by a key such as look.rotation=true
    #[arg(long, value_name = "FILE.csv")]
    plots: Option<PathBuf>,
    /// Report the events of galaxies with their times: passes, a merger, a starburst, a bar
    #[arg(long)]
    events: bool,
}

/// Plays a take up to a video second. `stepped` is told of each step, and an error from it stops the play.
pub(super) fn follow(
    player: &mut Player,
    director: &mut Director,
    seconds: f64,
    console: &Console,
    mut stepped: impl FnMut(&Run) -> Result<()>,
) -> Result<()> {
    let (progress, latest, mut outcome) =
        (console.progress("replaying"), player.latest_time(seconds), Ok(()));
    player.advance(director, seconds, |run| {
        outcome = stepped(run);
        outcome.is_ok() && progress.show(latest.map_or(0.0, |latest| run.time() / latest))
    })?;
    outcome
}

/// Returns a source's run as it opens. A take is advanced to its first frame, so a picture's run is as the
/// picture shows it.
pub(super) fn at_its_start(source: Source, console: &Console) -> Result<Run> {
    let mut director = Director::new(source, Purpose::NUMBERS)?;
    follow(&mut Player::new(&mut director)?, &mut director, 0.0, console, |_| Ok(()))?;
    Ok(director.into_run())
}

/// Refuses a time that a saved run or a take has already passed.
pub(super) fn check_ahead(run: &Run, flag: &str, time: f64) -> Result<()> {
    if time < run.time() {
        let now = text::exact(run.time());
        return Err(Error::input(format!(
            "the run is already at t = {now}; give {flag} that time or a later one"
        )));
    }
    Ok(())
}

fn check_not_interrupted() -> Result<()> {
    if interrupt::raised() { Err(Error::failure("interrupted")) } else { Ok(()) }
}

/// Steps on to the end that was asked for.
fn go_on(
    run: &mut Run,
    arguments: &Arguments,
    output_writer: &mut OutputWriter,
    console: &Console,
) -> Result<()> {
    let (until, steps) = (arguments.until, arguments.steps.unwrap_or(0));
    until.map(|time| check_ahead(run, "--until", time)).transpose()?;
    let (progress, from_step, from_time) = (console.progress("stepping"), run.steps(), run.time());
    while until.map_or(run.steps() - from_step < steps, |time| run.time() < time) {
        check_not_interrupted()?;
        output_writer.pass(run)?;
        if let Some(time) = until { run.step_toward(time) } else { run.step() }?;
        let by_steps = (run.steps() - from_step) as f64 / steps as f64;
        progress.show(until.map_or(by_steps, |time| (run.time() - from_time) / (time - from_time)));
    }
    Ok(())
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    let mut output_writer = OutputWriter::new(arguments.out.clone(), arguments.every, arguments.log.clone())?;
    let source = super::open(arguments.source.request(earlier), Some(Purpose::NUMBERS), console)?;
    if arguments.steps.is_none() && arguments.until.is_none() && !source.is_timed() {
        return Err(Error::input("say how far to run, with --steps <N> or --until <T>"));
    }
    if source.playlist.is_some() {
        return Err(Error::input(
            "a playlist is for the window and for render; run one of its scenes instead",
        ));
    }
    source.check_runnable()?;
    output_writer.check_outputs(&source)?;
    if let Some(path) = &arguments.plots {
        if files::extension(path) != "csv" || [&arguments.out, &arguments.log].contains(&&arguments.plots) {
            return Err(Error::input("give --plots a file of its own, whose name ends in .csv"));
        }
        files::check_writable(path).and_then(|()| source.check_output(path))?;
    }
    console.introduce(&source);
    let (saving, is_drawn) = (output_writer.purpose(), arguments.plots.is_some());
    let purpose = Purpose { is_drawn, may_be_drawn: is_drawn || saving.may_be_drawn, ..saving };
    let mut director = Director::new(source, purpose)?;
    Accelerator::shared().check_name()?;
    let mut player = Player::new(&mut director)?;
    director.watch(arguments.log.is_some());
    if arguments.events {
        director.follow_story();
    }
    let (source, run) = (player.source().clone(), director.run());
    // Keyframes only say how far to run if nothing else does.
    let is_played = source.is_take() || (arguments.steps.is_none() && arguments.until.is_none());
    let (first_step, energy_start) = (run.steps(), run.model().conserved().energy);
    let take_time =
        is_played.then(|| player.latest_time(source.seconds()).unwrap_or(source.seconds() * run.speed()));
    let last_time = arguments.until.or(take_time).unwrap_or(run.time());
    interrupt::defer(true);
    output_writer.begin(run, run.steps_to(last_time)? + arguments.steps.unwrap_or(0))?;

    let (start, mut outcome) = (Instant::now(), Ok(()));
    if is_played {
        outcome = follow(&mut player, &mut director, source.seconds(), console, |run| {
            check_not_interrupted().and_then(|()| output_writer.pass(run))
        });
        output_writer.camera = Some(player.camera(&director));
    }
    let mut run = director.into_run();
    // One step of an adaptive model can take hours, so a signal ends that too.
    let outcome = outcome.and_then(|()| {
        cancellation::unless(interrupt::raised, || go_on(&mut run, &arguments, &mut output_writer, console))
    });
    run.sides().filter_map(|side| side.model.gravity()).for_each(|gravity| gravity.wait());
    let stepping = start.elapsed().saturating_sub(output_writer.spent);
    let output_writer_writes_bodies = arguments.out.is_some() && output_writer.purpose() == Purpose::NUMBERS;
    output_writer.end(&run, outcome, console)?;
    Accelerator::shared().check_name()?;

    if run.is_forked() && (arguments.log.is_some() || output_writer_writes_bodies) {
        console.note("bodies and logs are side A's; for B's, end a scene file with a change that keeps it");
    }
    let other = |side: SideOf<'_>| {
        let report = Report::default().with_bodies(&Summary::of(side.model.bodies()), side.time());
        report
            .with("energy", side.model.conserved().energy)
            .with_gas(side.model)
            .with_settings_unlike(&side.in_force(), &run.in_force())
    };
    let report = Report::default()
        .with_bodies(&Summary::of(run.model().bodies()), run.time())
        .with("steps", run.steps().saturating_sub(first_step))
        .with("energy_start", energy_start)
        .with("energy", run.model().conserved().energy)
        .with_gas(run.model())
        .with("step_seconds", stepping.as_secs_f64())
        .with_readings(&run.model().describe().readings)
        .with_events(run.story())
        .with_adapter(run.model())
        .with_settings(&run.in_force())
        .with_side_b(run.sides().nth(1).map(other));
    if let Some(path) = &arguments.plots {
        plots::write(path, &Director::of(run).plot_panel())?;
    }
    report.print(console)
}
