//! `masscloud plot`.

use super::report::Report;
use super::{Console, SourceArguments, not_negative, run};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::director::{Assignment, Director, Player};
use crate::models::Purpose;
use crate::video::{self, PLOT_EXTENSIONS};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Run to exactly this simulation time first [default: the start, or a take's end]
    #[arg(long, value_name = "T", value_parser = not_negative, allow_negative_numbers = true)]
    until: Option<f64>,
    /// The picture, as .svg or .png, or the points as .csv. With --set look.plot=NAME a picture has only that plot
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    out: PathBuf,
}

pub(super) fn run(
    Arguments { source, until, out }: Arguments,
    earlier: Vec<Assignment>,
    console: &Console,
) -> Result<()> {
    if !PLOT_EXTENSIONS.contains(&&*files::extension(&out)) {
        return Err(Error::input(format!(
            "cannot write {}: end its name in .svg, .png or .csv",
            out.display()
        )));
    }
    files::check_writable(&out)?;
    let source = super::open(source.request(earlier), Some(Purpose::VIDEO), console)?;
    source.check_output(&out)?;
    until.map(|_| source.check_runnable()).transpose()?;
    console.introduce(&source);
    let seconds = if source.is_take() { source.seconds() } else { 0.0 };
    let mut director = Director::new(source, Purpose::VIDEO)?;
    run::follow(&mut Player::new(&mut director)?, &mut director, seconds, console, |_| Ok(()))?;
    video::check_plots(&director)
        .or_else(|error| if director.run().has_upcoming() { Ok(()) } else { Err(error) })?;

    let mut run = director.into_run();
    if let Some(time) = until {
        run::check_ahead(&run, "--until", time)?;
        run.steps_to(time)?;
        let (progress, start) = (console.progress("stepping"), run.time());
        while run.time() < time {
            run.step_toward(time)?;
            progress.show((run.time() - start) / (time - start));
        }
    }
    run.measure_now();
    let time = run.time();
    let keys = video::write_plots(&Director::of(run), &out)?;
    Report::default().with("out", out.to_string_lossy()).with("time", time).with("plots", keys).print(console)
}
