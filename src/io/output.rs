//! The registry of writers, which a file's extension chooses among.

use super::output_table::{OmittedColumns, OutputTable};
use super::{csv, hdf5, npy, ply, saved};
use crate::base::error::{Error, Result};
use crate::base::files::{self, AtomicFile};
use std::io;
use std::path::Path;

type Writer = fn(&OutputTable<'_>, &mut AtomicFile) -> io::Result<OmittedColumns>;

/// The writers, by extension.
const WRITERS: [(&str, Writer); 5] = [
    ("csv", |table, out| csv::write(table, out)),
    ("hdf5", hdf5::write),
    ("h5", hdf5::write),
    ("ply", |table, out| ply::write(table, out)),
    ("npy", |table, out| npy::write(table, out)),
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
    pub(crate) fn write(&self, path: &Path, table: &OutputTable<'_>) -> Result<OmittedColumns> {
        let write = || {
            let mut atomic_file = AtomicFile::new(path)?;
            let left_out = self.0(table, &mut atomic_file)?;
            atomic_file.finish().map(|()| left_out)
        };
        write().map_err(|cause| Error::writing(path, &cause))
    }
}
