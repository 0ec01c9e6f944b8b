//! Bodies in and out, one module per format. A file is recognized by its content.
//!
//! A binary format only reads its header, and says where the numbers lie as a [`Layout`]. All that
//! they have in common (checking sizes, subsampling, progress, speed) is done once, in `gather`.

mod assemble;
mod catalog;
mod columns;
pub(crate) mod csv;
mod gadget;
pub(crate) mod gadget4;
mod gather;
mod guess;
mod hdf5;
mod layout;
mod nemo;
mod npy;
mod output;
pub(crate) mod plots;
mod ply;
mod reading;
pub(crate) mod recipe;
mod roles;
pub(crate) mod saved;
mod scalar;
pub(crate) mod series;
mod sets;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod tipsy;
mod words;

pub(crate) use columns::{check_columns, column_names};
pub(crate) use output::{Output, Sheet};
pub(crate) use reading::{About, Loaded, Reading, Stated};

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use layout::Layout;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use stream::Text;

/// The start of a file, to know it by.
struct Head<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    /// Of the whole file.
    size: u64,
    /// As the user has named them.
    columns: Option<&'a str>,
}

struct Format {
    recognizes: fn(&[u8]) -> bool,
    layout: fn(&Head<'_>) -> Result<Layout>,
}

/// Tipsy has no magic number, so it is tried last. What none of them knows may be text.
const FORMATS: [Format; 5] = [hdf5::FORMAT, npy::FORMAT, ply::FORMAT, gadget::FORMAT, tipsy::FORMAT];

/// The starts of files that people may well try, with the cure.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a zip archive, workbook or .npz; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "a workbook; save the sheet as CSV"),
    (b"SIMPLE  =", "a FITS file; export its table as CSV or ECSV"),
    (b"PAR1", "a Parquet file; export it as CSV"),
    (b"LASF", "a LAS scan; export it as PLY"),
    (b"BZh9", "packed with bzip2; unpack it"),
    (b"\xfd7zXZ", "packed with xz; unpack it"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it"),
];

#[expect(clippy::large_enum_variant, reason = "there is one at a time, and only briefly")]
enum Opened {
    Laid(Layout),
    Text(Text),
}

fn open(path: &Path, columns: Option<&str>) -> Result<Opened> {
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?, Vec::new());
    let size = file.metadata().map_err(unreadable)?.len();
    (&mut file).take(Encoding::TELLING_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let head = Head { path, bytes, size, columns };
    if let Some(format) = FORMATS.iter().find(|format| (format.recognizes)(&head.bytes)) {
        return (format.layout)(&head).map(Opened::Laid);
    }
    if let Some((_, what)) = FOREIGN.iter().find(|(start, _)| head.bytes.starts_with(start)) {
        return Err(Error::input(format!("this is {what}")));
    }
    let text = Text::new(std::io::Cursor::new(head.bytes).chain(file), size)?;
    Ok(nemo::layout(path, &text).transpose()?.map_or(Opened::Text(text), Opened::Laid))
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::input(format!("cannot read it: {cause}"))
}

pub(crate) fn read(path: &Path, reading: &Reading<'_>) -> Result<Loaded> {
    let loaded = open(path, reading.columns).and_then(|opened| match opened {
        Opened::Laid(layout) => gather::gather(layout, reading),
        Opened::Text(text) => table::read(text, reading),
    });
    loaded.map_err(|error| error.within(path.display()))
}
