//! `masscloud convert`.

use super::report::Report;
use super::{Console, assignment};
use crate::director::{Assignment, Request, Run};
use crate::error::Result;
use crate::files;
use crate::formats::{Output, saved};
use crate::models::Purpose;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub(super) struct Arguments {
    /// A data file, a saved run, a scene's name or a scene file
    source: PathBuf,
    /// Its extension picks the format: .csv, .hdf5, .ply, .npy or .masscloud
    file: PathBuf,
    /// Set a parameter, such as columns, units or stride
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<Assignment>,
}

pub(super) fn run(
    Arguments { source, file, set }: Arguments,
    earlier: Vec<Assignment>,
    console: &Console,
) -> Result<()> {
    let output = (files::extension(&file) != saved::EXTENSION).then(|| Output::of(&file)).transpose()?;
    files::check_writable(&file)?;
    let source = super::open(Request { name: source, set: [earlier, set].concat() }, None, console)?;
    super::check_not_source(&source, &file)?;
    console.introduce(&source);
    let count = match (output, source.plain_data()) {
        (Some(output), Some(data)) => {
            output.write(&file, &data.sheet(&source.settings)).map(|()| data.bodies().len())?
        }
        (Some(output), None) => {
            let run = super::run::at_its_start(source, console)?;
            output.write(&file, &run.sheet()).map(|()| run.model().count())?
        }
        (None, _) => {
            let run = Run::start(source, Purpose::Changes)?;
            run.save(&file, None, run.source().script.flight()).map(|()| run.model().count())?
        }
    };
    Report::default().with("out", file.to_string_lossy()).with("count", count).print(console)
}
