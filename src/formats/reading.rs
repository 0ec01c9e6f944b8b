//! What is asked of every reader, and what it answers.

use crate::bodies::{Bodies, Heading};
use crate::error::{Error, Result};
use crate::random::Random;
use crate::units::{Scales, Units};

#[derive(Clone, Copy)]
pub(crate) struct Reading<'a> {
    /// As `--set columns=` names them.
    pub(crate) columns: Option<&'a str>,
    /// Columns of a table that a scene needs.
    pub(crate) wanted: &'a [Heading],
    /// One body in so many is kept.
    pub(crate) stride: u64,
    /// The bytes that each body will need besides its columns. A file is refused unread without room for those.
    pub(crate) reserve: u64,
    /// Is told the share that has been read, and cancels by answering false.
    pub(crate) go_on: &'a dyn Fn(f64) -> bool,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self { columns: None, wanted: &[], stride: 1, reserve: 0, go_on: &|_| true }
    }
}

impl Reading<'_> {
    /// Reads each next batch on this thread while the pool takes in the last, until there is none or
    /// `take` answers false. A batch comes with the share of the file that it ends at.
    pub(super) fn in_batches<T: Send>(
        &self,
        mut next: impl FnMut() -> Result<Option<(T, f64)>>,
        mut take: impl FnMut(T, f64) -> Result<bool> + Send,
    ) -> Result<()> {
        let mut waiting = next()?;
        while let Some((batch, share)) = waiting {
            let mut wants_more = Ok(true);
            let following = rayon::in_place_scope(|scope| {
                scope.spawn(|_| wants_more = take(batch, share));
                next()
            });
            waiting = if wants_more? { following? } else { None };
            if !(self.go_on)(share) {
                return Err(Error::failure("opening was canceled"));
            }
        }
        Ok(())
    }
}

/// Whether a body with this id, or else row, is in the subsample: one of each run of `stride`, picked by
/// lot so that a lattice shows no pattern. Ids pick the same bodies from every snapshot.
#[inline]
pub(super) fn is_kept(key: u64, stride: u64) -> bool {
    stride == 1 || key % stride == Random::new(0, 0, key / stride).bits() % stride
}

/// Whether ids tell bodies apart, going by the first. Some files give all the same, or number groups.
pub(super) fn are_distinct(ids: &[u64]) -> bool {
    let mut first = ids[..ids.len().min(4096)].to_vec();
    first.sort_unstable();
    !first.is_empty() && first.is_sorted_by(|a, b| a < b)
}

#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) bodies: Bodies,
    pub(crate) about: About,
}

/// How a file was read.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    pub(crate) format: String,
    /// As `--set columns=` would name them, in a format that takes that.
    pub(crate) columns: Option<String>,
    /// The first rows, unless the file itself names its columns.
    pub(crate) preview: Vec<Vec<String>>,
    pub(crate) is_guessed: bool,
    /// The files of a set, after the first.
    pub(crate) other_files: usize,
    pub(crate) stated: Stated,
    pub(crate) assumed: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

/// What a file says of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Stated {
    pub(crate) time: Option<f64>,
    pub(crate) scales: Scales,
    /// See `Columns::sky_units`.
    pub(crate) sky_units: [Option<f64>; 3],
    /// Those that its format is usually in.
    pub(crate) customary: Option<Units>,
    pub(crate) g: Option<f64>,
    pub(crate) softening: Option<f64>,
    /// The side of a periodic box.
    pub(crate) period: Option<f64>,
    /// Whether its coordinates expand with the universe.
    pub(crate) is_comoving: bool,
    /// Whether its format is one for objects, such as scans and molecules.
    pub(crate) is_object: bool,
}

/// A size as a header gives it, where 0 or nonsense stands for none.
pub(super) fn given(number: f64) -> Option<f64> {
    (1e-100..1e100).contains(&number).then_some(number)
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
