//! The registry of writers, which a file's extension chooses among.

use super::sheet::{OmittedColumns, Sheet};
use super::{csv, hdf5, npy, ply, saved};
use crate::base::error::{Error, Result};
use crate::base::files::{self, AtomicFile};
use std::io;
use std::path::Path;

type Writer = fn(&Sheet<'_>, &mut AtomicFile) -> io::Result<OmittedColumns>;

/// The writers, by extension.
const WRITERS: [(&str, Writer); 5] = [
    ("csv", |sheet, out| csv::write(sheet, out)),
    ("hdf5", hdf5::write),
    ("h5", hdf5::write),
    ("ply", |sheet, out| ply::write(sheet, out)),
    ("npy", |sheet, out| npy::write(sheet, out)),
];

/// A format for bodies.
pub(crate) struct Output(Writer);

impl Output {
    /// Returns the format that a path's extension asks for.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = files::extension(path);
        let found = WRITERS.iter().find(|(known, _)| *known == extension);
        found.map(|&(_, writer)| Self(writer)).ok_or_else(|| {
            let known = WRITERS.map(|(known, _)| format!(".{known}")).join(", ");
            Error::input(format!(
                "cannot write {}: end its name in {known} or .{}",
                path.display(),
                saved::EXTENSION
            ))
        })
    }

    /// Returns the names of the columns that the format has no place for.
    pub(crate) fn write(&self, path: &Path, sheet: &Sheet<'_>) -> Result<OmittedColumns> {
        let write = || {
            let mut atomic_file = AtomicFile::new(path)?;
            let left_out = self.0(sheet, &mut atomic_file)?;
            atomic_file.finish().map(|()| left_out)
        };
        write().map_err(|cause| Error::writing(path, &cause))
    }
}
