//! Text tables of any size. The shape is found in the first piece, and then all pieces are read in parallel.

mod digits;
mod fields;
mod header;
pub(crate) mod measured;
mod piece;
mod plan;
mod quick;
mod shape;
#[cfg(test)]
mod tests;
mod totals;
mod wanted;

pub(super) use fields::{Separator, is_number};

use super::assemble::{assemble, subsample_for};
use super::columns::Headings;
use super::reading::in_batches;
use super::text::{Text, decode};
use super::{About, Loaded, Reading};
use crate::base::error::Result;
use piece::Piece;
use plan::RowLayout;
use rayon::prelude::*;
use shape::Shape;
use totals::Totals;

const PIECES_PER_THREAD: usize = 16;

/// A text of rows, with what its format knows of them.
pub(super) struct Table {
    pub(super) text: Text,
    pub(super) about: About,
    /// The separator and the headings, if the text holds nothing but rows.
    pub(super) known: Option<(Separator, Headings)>,
    /// The columns that the format has by custom, as `columns=` would name them.
    pub(super) usual_columns: Option<&'static str>,
    /// Whether the format says that the rows are bodies at several times.
    pub(super) is_trajectory: bool,
    /// The word that messages use for a line of the text.
    pub(super) line_word: &'static str,
}

impl Table {
    pub(super) fn new(text: Text, about: About) -> Self {
        Self { text, about, known: None, usual_columns: None, is_trajectory: false, line_word: "line" }
    }

    pub(super) fn read(self, reading: &Reading<'_>) -> Result<Loaded> {
        let Self { mut text, mut about, known, usual_columns, is_trajectory, line_word } = self;
        let mut head = std::mem::take(&mut text.head);
        let shape = match &known {
            Some((separator, headings)) => Shape::known(&head, *separator, headings.names.len()),
            None => Shape::find(&head, text.has_more()),
        }?;
        let headings = known.map(|(_, headings)| headings);
        let mut plan = RowLayout::new(&head, &shape, (headings, usual_columns), reading, &mut about)?;
        plan.schema.is_certain |= is_trajectory;

        let skipped_lines = shape.first_line - 1;
        let mut totals = Totals::new(&plan, skipped_lines, subsample_for(&plan.schema, reading));
        head.drain(..head.split_inclusive('\n').take(skipped_lines).map(str::len).sum::<usize>());
        let mut first = Some((vec![head.into_bytes()], text.share()));
        let next = || {
            if first.is_some() {
                return Ok(first.take());
            }
            let pieces = std::iter::from_fn(|| text.next_bytes().transpose());
            let pieces: Vec<Vec<u8>> =
                pieces.take(PIECES_PER_THREAD * rayon::current_num_threads()).collect::<Result<_>>()?;
            Ok((!pieces.is_empty()).then(|| (pieces, text.share())))
        };
        let limits = (reading.stride, reading.reserve);
        in_batches(next, |texts, share| {
            let is_first = totals.rows() == 0;
            let pieces = texts.into_par_iter().map(|text| Piece::read(&decode(text), &plan));
            totals
                .append(pieces.collect(), &plan)
                .map_err(|(line, error)| error.within(format!("{line_word} {line}")))?;
            if is_first && share > 0.0 {
                totals.check_memory(share, limits)?;
            }
            Ok(())
        })?;
        about.warnings.extend(text.warning());
        let raw = totals.finish(plan, line_word, &mut about)?;
        assemble(raw, reading, about)
    }
}
