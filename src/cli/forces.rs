//! `masscloud forces`.

use super::report::Report;
use super::{Console, SourceArguments};
use crate::base::error::{Error, Result};
use crate::base::{files, interrupt};
use crate::director::Assignment;
use crate::gpu::compute::Accelerator;
use crate::io::csv;
use crate::models::Purpose;
use crate::physics::FieldSample;
use clap::Args;
use std::path::PathBuf;

/// How many bodies are checked against a direct sum: at least, at most, and in between, for this many pairs.
const SAMPLE: (usize, usize) = (400, 2000);
const CHECKED_PAIRS: u64 = 4_000_000_000;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Write ax, ay, az and the potential of each body, in the source's order
    #[arg(long, value_name = "FILE.csv", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// Compute the forces this many times, and report the fastest
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeat: u32,
}

pub(super) fn run(arguments: Arguments, earlier: Vec<Assignment>, console: &Console) -> Result<()> {
    if let Some(path) = &arguments.out {
        if files::extension(path) != "csv" {
            return Err(Error::input(format!("cannot write {}: end its name in .csv", path.display())));
        }
        files::check_writable(path)?;
    }
    let source = super::open(arguments.source.request(earlier), Some(Purpose::NUMBERS), console)?;
    source.check_runnable()?;
    arguments.out.iter().try_for_each(|path| source.check_output(path))?;
    console.introduce(&source);
    let (run, mut seconds) = (super::run::at_its_start(source, console)?, f64::INFINITY);
    Accelerator::shared().check_name()?;
    let no_gravity =
        || Error::input("this source has no self-gravitating bodies; name a scene or a file that does");
    let (model, gravity) = (run.model(), run.model().gravity().ok_or_else(no_gravity)?);
    let progress = console.progress("timing");
    for done in 1..=arguments.repeat {
        seconds = seconds.min(gravity.time_evaluation());
        progress.show(f64::from(done) / f64::from(arguments.repeat));
    }
    drop(progress);
    if let Some(path) = &arguments.out {
        let row = |FieldSample { acceleration: a, potential }: FieldSample| [a.x, a.y, a.z, potential];
        interrupt::defer(true);
        files::write(path, |out| {
            csv::write_rows("ax,ay,az,potential", &mut gravity.forces().map(row), &|_, _| {}, out)
        })?;
    }
    let errors =
        gravity.force_errors(((CHECKED_PAIRS / model.count() as u64) as usize).clamp(SAMPLE.0, SAMPLE.1));
    Report::default()
        .with("count", model.count())
        .with("seconds", seconds)
        .with("median_error", errors.median)
        .with("p99_error", errors.p99)
        .with_adapter(model)
        .with_settings(&run.in_force())
        .print(console)
}
