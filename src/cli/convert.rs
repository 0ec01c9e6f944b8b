//! `masscloud convert`.

use super::report::Report;
use super::{Console, assignment};
use crate::base::error::Result;
use crate::base::{files, interrupt};
use crate::director::{Assignment, Request, Run, SourceOptions};
use crate::io::{Output, OutputTable, saved};
use crate::models::Purpose;
use crate::scenes::data::DataScene;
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
    let opening =
        SourceOptions { purpose: None, needs_checksum: false, is_complete: true, ..SourceOptions::default() };
    let source = super::open_with(Request { name: source, set: [earlier, set].concat() }, opening, console)?;
    source.check_output(&file)?;
    output.is_none().then(|| source.check_runnable()).transpose()?;
    console.introduce(&source);
    let mut left_out = source.data().map(unconverted).unwrap_or_default();
    let mut write = |output: Output, table: OutputTable<'_>| {
        interrupt::defer(true);
        output.write(&file, &table).map(|columns| left_out.extend(columns)).map(|()| table.count)
    };
    let count = match (output, source.plain_data()) {
        (Some(output), Some(data)) => write(output, data.output_table(&source.settings))?,
        (Some(output), None) => {
            let others = source.data().map(other_columns).unwrap_or_default();
            let count = write(output, super::run::at_its_start(source, console)?.output_table())?;
            left_out.extend(others);
            count
        }
        (None, _) => {
            let texts = source.data().into_iter().flat_map(|data| &data.bodies().details.texts);
            left_out.extend(texts.map(|text| text.name.clone()));
            let run = Run::start(source, Purpose::CHANGES)?;
            interrupt::defer(true);
            run.save(&file, None, run.source().script.storyboard()).map(|()| run.model().count())?
        }
    };
    if !left_out.is_empty() {
        console.warn(&format!("These are left out of {}: {}.", file.display(), left_out.join(", ")));
    }
    Report::default()
        .with("out", file.to_string_lossy())
        .with("count", count)
        .with("left_out", left_out)
        .print(console)
}

/// The parts of a source that no conversion has.
fn unconverted(data: &DataScene) -> Vec<String> {
    let files =
        data.series.as_ref().filter(|series| series.trajectory().is_none() && series.with(<[_]>::len) > 1);
    let later = files.map(|_| "the snapshots after the first".to_owned());
    data.about.unread.iter().map(|name| name.escape_debug().to_string()).chain(later).collect()
}

/// The columns of a file that a run does not carry along.
fn other_columns(data: &DataScene) -> Vec<String> {
    let details = &data.bodies().details;
    details
        .extras
        .iter()
        .map(|extra| extra.name.clone())
        .chain(details.texts.iter().map(|text| text.name.clone()))
        .collect()
}
