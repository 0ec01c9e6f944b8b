//! Reading each format that is written, beside splitting and parsing lines, or only reading the bytes.

use super::{Figures, best_of, figure};
use crate::base::error::{Error, Result};
use crate::director::{Request, Run, Source};
use crate::io::{self, Output, Reading};
use crate::models::Purpose;
use std::hint::black_box;
use std::path::Path;

const COUNT: usize = 2_000_000;

fn plain_read(path: &Path, is_text: bool) -> std::io::Result<()> {
    if is_text {
        let text = std::fs::read_to_string(path)?;
        black_box(Vec::<f64>::from_iter(
            text.lines().flat_map(|line| line.split(',')).filter_map(|field| field.parse().ok()),
        ));
    } else {
        black_box(std::fs::read(path)?);
    }
    Ok(())
}

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let run = Run::start(
        Source::open(Request::new("galaxy", &[("count", &COUNT.to_string())]))?,
        Purpose::NUMBERS,
    )?;
    let folder = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    let mut figures = Figures::new();
    for format in ["csv", "hdf5", "ply", "npy"] {
        let path = folder.path().join(format!("bodies.{format}"));
        Output::of(&path)?.write(&path, &run.output_table())?;
        let seconds = best_of(5, || io::read(&path, &Reading::default()).map(drop))?;
        let plain =
            best_of(3, || plain_read(&path, format == "csv").map_err(|cause| Error::reading(&path, &cause)))?;
        figures.push(figure(format!("{format}_million_rows_per_second"), COUNT as f64 / 1e6 / seconds));
        figures.push(figure(
            format!("{format}_over_{}", if format == "csv" { "plain_parsing" } else { "reading_the_bytes" }),
            plain / seconds,
        ));
    }
    Ok(figures)
}
