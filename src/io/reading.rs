//! The options that every reader takes, and the result that it returns.

use super::{Stated, Trajectory};
use crate::base::bodies::{Bodies, Heading};
use crate::base::error::{Error, Result};
use crate::base::{cancellation, progress};
use std::path::PathBuf;

#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    /// The columns' meanings, as `--set columns=` names them.
    pub(crate) columns: Option<&'a str>,
    /// Columns of a table that a scene needs.
    pub(crate) wanted: &'a [Heading],
    /// Only one body in this many is kept.
    pub(crate) stride: u64,
    /// The bytes that each body will need besides its columns. A file is refused unread without room for those.
    pub(crate) reserve: u64,
    /// Whether to read what only a conversion needs, such as a snapshot's other vectors.
    pub(crate) is_complete: bool,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self { columns: None, wanted: &[], stride: 1, reserve: 0, is_complete: false }
    }
}

/// Reads each next batch on this thread while the pool takes in the last, until there is none.
/// A batch comes with the share of the file that it ends at.
pub(super) fn in_batches<T: Send>(
    mut next: impl FnMut() -> Result<Option<(T, f64)>>,
    mut take: impl FnMut(T, f64) -> Result<()> + Send,
) -> Result<()> {
    let mut waiting = next()?;
    while let Some((batch, share)) = waiting {
        let mut taken = Ok(());
        let following = rayon::in_place_scope(|scope| {
            scope.spawn(|_| taken = take(batch, share));
            next()
        });
        waiting = taken.and(following)?;
        progress::report(share);
        if cancellation::is_canceled() {
            return Err(Error::failure("opening was canceled"));
        }
    }
    Ok(())
}

#[derive(Debug)]
pub(crate) struct Loaded {
    /// The bodies. For a trajectory, these are the bodies at its first time.
    pub(crate) bodies: Bodies,
    pub(crate) about: About,
    pub(crate) trajectory: Option<Trajectory>,
}

/// A report of how a file was read.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    pub(crate) format: String,
    /// The columns as `--set columns=` would name them, if the format takes that setting.
    pub(crate) columns: Option<String>,
    /// The first rows, unless the file itself names its columns.
    pub(crate) preview: Vec<Vec<String>>,
    pub(crate) is_guessed: bool,
    /// The files that were read, which are several for a set. The list is empty for a text table.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) stated: Stated,
    pub(crate) assumed: Vec<String>,
    pub(crate) warnings: Vec<String>,
    /// The parts of the file that were not read, by name.
    pub(crate) unread: Vec<String>,
}

impl About {
    pub(super) const PREVIEW_ROWS: usize = 5;

    pub(super) fn of(format: impl Into<String>) -> Self {
        Self { format: format.into(), ..Self::default() }
    }

    pub(super) fn note_guess(&mut self, columns: impl std::fmt::Display) {
        self.is_guessed = true;
        self.assumed.push(format!(
            "No header names the columns, so they are taken as {columns}. To change that, use --set columns=…"
        ));
    }
}
