//! Reading and writing bodies, one module per format. A file is recognized by its content.
//!
//! A binary format reads only its header and returns a [`Layout`], from which `binary::gather` reads the
//! numbers. A text format returns a [`Table`], which `table` parses. Both end in `assemble`, which turns
//! the columns into bodies.

pub(crate) mod arrays;
mod assemble;
mod binary;
mod columns;
mod cosmology;
pub(crate) mod csv;
mod fits;
mod foreign;
mod gadget;
pub(crate) mod gadget4;
mod hdf5;
mod horizons;
mod lammps;
mod metadata;
mod nemo;
mod npy;
mod npz;
mod output;
mod output_table;
mod parquet;
pub(crate) mod plots;
mod ply;
mod princeton;
mod reading;
pub(crate) mod recipe;
pub(crate) mod saved;
pub(crate) mod series;
mod subsample;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod tipsy;
pub(crate) mod trajectory;
mod values;
mod votable;
mod xyz;

pub(crate) use columns::{check_columns, column_names};
pub(crate) use cosmology::Cosmology;
pub(crate) use metadata::{Missing, Stated};
pub(crate) use output::Output;
pub(crate) use output_table::{Cells, OutputTable};
pub(crate) use reading::{About, Loaded, Reading};
pub(crate) use trajectory::{Snapshot, Trajectory};
pub(crate) use values::Values;

use crate::base::error::{Error, Result};
use binary::Layout;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use table::Table;
use text::Text;

/// How much of a file is read to recognize it.
const HEAD_BYTES: usize = 4096;

/// A file that is being opened.
struct Head<'a> {
    path: &'a Path,
    /// The file's first bytes.
    bytes: &'a [u8],
    /// The length of the whole file.
    size: u64,
    reading: &'a Reading<'a>,
}

struct BinaryFormat {
    recognizes: fn(&[u8]) -> bool,
    layout: fn(&Head<'_>) -> Result<Layout>,
}

struct TextFormat {
    /// Looks at the first few megabytes.
    recognizes: fn(&str) -> bool,
    open: fn(&Head<'_>, Text) -> Result<Opened>,
}

/// Tipsy has no magic number, so it is tried last.
const BINARY_FORMATS: [BinaryFormat; 8] = [
    hdf5::FORMAT,
    npy::FORMAT,
    npz::FORMAT,
    fits::FORMAT,
    parquet::FORMAT,
    ply::FORMAT,
    gadget::FORMAT,
    tipsy::FORMAT,
];

/// A text that none of these recognizes is read as a plain table.
const TEXT_FORMATS: [TextFormat; 7] = [
    votable::FORMAT,
    horizons::FORMAT,
    lammps::FORMAT,
    nemo::SNAPSHOT,
    nemo::TABLE,
    princeton::FORMAT,
    xyz::FORMAT,
];

enum Opened {
    Layout(Box<Layout>),
    Table(Box<Table>),
}

impl From<Layout> for Opened {
    fn from(layout: Layout) -> Self {
        Self::Layout(Box::new(layout))
    }
}

impl From<Table> for Opened {
    fn from(table: Table) -> Self {
        Self::Table(Box::new(table))
    }
}

/// Recognizes a file and reads its header.
fn open(path: &Path, reading: &Reading<'_>) -> Result<Opened> {
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    let size = file.metadata().map_err(unreadable)?.len();
    (&mut file).take(HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let head = Head { path, bytes: &bytes, size, reading };
    foreign::check_bytes(&bytes)?;
    if let Some(format) = BINARY_FORMATS.iter().find(|format| (format.recognizes)(&bytes)) {
        return (format.layout)(&head).map(Opened::from);
    }
    let text = Text::new(Cursor::new(bytes.clone()).chain(file), size)?;
    match TEXT_FORMATS.iter().find(|format| (format.recognizes)(&text.head)) {
        Some(format) => (format.open)(&head, text),
        None => foreign::check_text(&text.head).map(|()| Table::new(text, About::of("text table")).into()),
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::input(format!("cannot read it: {cause}"))
}

pub(crate) fn read(path: &Path, reading: &Reading<'_>) -> Result<Loaded> {
    let loaded = open(path, reading).and_then(|opened| match opened {
        Opened::Layout(layout) => binary::gather(*layout, reading),
        Opened::Table(table) => table.read(reading),
    });
    loaded.map_err(|error| error.within(path.display()))
}
