//! Bodies in and out, one module per format.

mod csv;
mod table;

use crate::bodies::{Bodies, Body};
use crate::error::{Error, Result};
use crate::files;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A file's bodies, and how they were read.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) bodies: Bodies,
    pub(crate) format: &'static str,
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

type Writer = fn(&mut dyn Iterator<Item = Body>, &mut dyn Write) -> io::Result<()>;

/// The writers, by extension.
const WRITERS: [(&str, Writer); 1] = [("csv", csv::write)];

/// A place to write bodies that has been checked.
pub(crate) struct Output {
    path: PathBuf,
    writer: Writer,
}

impl Output {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let extension = files::extension(path);
        let Some(&(_, writer)) = WRITERS.iter().find(|(known, _)| *known == extension) else {
            let known = WRITERS.map(|(known, _)| format!(".{known}")).join(" or ");
            return Err(Error::input(format!("cannot write {}: end its name in {known}", path.display())));
        };
        files::check_writable(path)?;
        Ok(Self { path: path.to_owned(), writer })
    }

    /// Writes the file, or this number in a series named after it.
    pub(crate) fn write(&self, number: Option<u64>, bodies: &mut dyn Iterator<Item = Body>) -> Result<()> {
        let path = number.map_or_else(|| self.path.clone(), |number| files::numbered(&self.path, number));
        files::write(&path, |out| (self.writer)(bodies, out))
    }
}
