//! Bodies in and out, one module per format.

pub(crate) mod csv;
pub(crate) mod recipe;
pub(crate) mod saved;
mod table;

use crate::bodies::{Bodies, Body, Extra, Heading};
use crate::error::{Error, Result};
use crate::files;
use std::io::{self, Write};
use std::path::Path;

/// A file's bodies, and how they were read.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) bodies: Bodies,
    pub(crate) format: String,
    /// The columns as `--set columns=` would name them.
    pub(crate) columns: String,
    /// Whether the file itself names them.
    pub(crate) self_described: bool,
    pub(crate) assumed: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn read(path: &Path, columns: Option<&str>) -> Result<Loaded> {
    table::read(&files::read_text(path)?, columns).map_err(|error| error.within(path.display()))
}

/// With any of these columns that the file has.
pub(crate) fn read_with(path: &Path, extras: &[Heading]) -> Result<Loaded> {
    table::read_with(&files::read_text(path)?, None, extras).map_err(|error| error.within(path.display()))
}

type Writer = fn(&mut dyn Iterator<Item = Body>, &[Extra], &mut dyn Write) -> io::Result<()>;

/// The writers, by extension.
const WRITERS: [(&str, Writer); 1] = [("csv", csv::write)];

/// A format for bodies.
pub(crate) struct Output {
    writer: Writer,
}

impl Output {
    /// The one that a path's extension asks for.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = files::extension(path);
        let found = WRITERS.iter().find(|(known, _)| *known == extension);
        found.map(|&(_, writer)| Self { writer }).ok_or_else(|| {
            let known = WRITERS.map(|(known, _)| format!(".{known}")).join(", ");
            Error::input(format!(
                "cannot write {}: end its name in {known} or .{}",
                path.display(),
                saved::EXTENSION
            ))
        })
    }

    pub(crate) fn write(
        &self,
        path: &Path,
        bodies: &mut dyn Iterator<Item = Body>,
        extras: &[Extra],
    ) -> Result<()> {
        files::write(path, |out| (self.writer)(bodies, extras, out))
    }
}
