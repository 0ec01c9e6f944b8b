//! The columns of all the pieces of a table that have been read so far.

use super::fields;
use super::piece::{Notes, Piece};
use super::plan::RowLayout;
use crate::base::bodies::{Details, Names, Numbers};
use crate::base::error::{Error, Result};
use crate::io::About;
use crate::io::assemble::{RawColumns, is_name, left_out};
use crate::io::columns::{Column, Role};
use crate::io::subsample::Subsample;
use crate::io::text::Decimal;
use crate::io::values::Values;
use rayon::prelude::*;

pub(super) struct Totals {
    numbers: Vec<Vec<f64>>,
    cells: Vec<Values>,
    lines: Vec<usize>,
    /// The usable rows, whether or not the subsample has them.
    rows: u64,
    lines_read: usize,
    notes: Notes,
    subsample: Subsample,
}

impl Totals {
    pub(super) fn new(plan: &RowLayout, lines_read: usize, subsample: Subsample) -> Self {
        let (numbers, cells) = (vec![Vec::new(); plan.number_roles.len()], plan.empty_cells());
        Self { numbers, cells, lines: Vec::new(), rows: 0, lines_read, notes: Notes::default(), subsample }
    }

    pub(super) fn rows(&self) -> u64 {
        self.rows
    }

    /// Adds the next pieces. An error comes with its line.
    pub(super) fn append(
        &mut self,
        mut pieces: Vec<Piece>,
        plan: &RowLayout,
    ) -> std::result::Result<(), (usize, Error)> {
        for piece in &mut pieces {
            if let Some((line, error)) = piece.flaw.take() {
                return Err((self.lines_read + line, error));
            }
            if self.subsample.stride() > 1 {
                self.thin(piece, plan);
            }
            self.lines.extend(piece.lines.iter().map(|line| self.lines_read + line));
            self.notes.add(&piece.notes, self.lines_read);
            (self.rows, self.lines_read) =
                (self.rows + piece.rows as u64, self.lines_read + piece.lines_read);
        }
        let width = self.numbers.len();
        let mut cells: Vec<Vec<Values>> = vec![Vec::new(); self.cells.len()];
        for piece in &mut pieces {
            cells.iter_mut().zip(piece.cells.drain(..)).for_each(|(all, own)| all.push(own));
        }
        let append_numbers = |(index, column): (usize, &mut Vec<f64>)| {
            pieces
                .iter()
                .for_each(|piece| column.extend(piece.numbers.chunks_exact(width).map(|row| row[index])));
        };
        let append_cells =
            |(column, more): (&mut Values, Vec<Values>)| more.into_iter().for_each(|own| column.append(own));
        rayon::join(
            || self.numbers.par_iter_mut().enumerate().for_each(append_numbers),
            || self.cells.par_iter_mut().zip(cells).for_each(append_cells),
        );
        Ok(())
    }

    /// Leaves the subsample's rows in a piece.
    fn thin(&mut self, piece: &mut Piece, plan: &RowLayout) {
        let (width, none) = (self.numbers.len(), Numbers::default());
        let mass =
            plan.number_roles.iter().position(|role| matches!(role, Role::Core(Column::Mass | Column::Gm)));
        let masses = mass.map(|index| piece.numbers.chunks_exact(width).map(|row| row[index]).collect());
        let ids = plan
            .cell_roles
            .iter()
            .position(|(role, _)| *role == Role::Id)
            .and_then(|index| piece.cells[index].numbers());
        let kept = self.subsample.select(piece.rows, ids.unwrap_or(&none), &masses.unwrap_or_default(), None);
        piece.numbers =
            kept.iter().flat_map(|&row| &piece.numbers[row as usize * width..][..width]).copied().collect();
        piece.cells.iter_mut().for_each(|cells| *cells = cells.picked(&kept));
    }

    /// Refuses a table that would not fit in memory, judging by the `share` of it that has been read.
    pub(super) fn check_memory(&self, share: f64, (stride, reserve): (u64, u64)) -> Result<()> {
        let cell_bytes: usize = self.cells.iter().map(|cells| cells.bytes() / cells.len().max(1)).sum();
        let bytes_each = (8 * self.numbers.len() + cell_bytes) as u64;
        self.subsample.check_memory((self.rows as f64 / share) as u64, bytes_each + reserve, stride)
    }

    pub(super) fn finish(self, plan: RowLayout, line_word: &str, about: &mut About) -> Result<RawColumns> {
        let Self { numbers, cells, lines, rows, notes, subsample, .. } = self;
        if rows == 0 {
            let columns = &plan.schema.columns;
            return Err(Error::input(format!(
                "no row has all of {columns}; check them, or use --set columns="
            )));
        }
        for (lines, reason) in
            [(notes.incomplete, "a value is missing"), (notes.totals, "a total is not a body")]
        {
            about.warnings.extend(lines.first.map(|first| left_out(lines.count, line_word, first, reason)));
        }
        about.warnings.extend(notes.short.first.map(|line| {
            format!("Line {line} has fewer fields than the others; check that none is missing in the middle.")
        }));
        about.warnings.extend(notes.words.first.map(|line| {
            format!(
                "Text that does not belong in its column is read as a missing value; the first is in {line_word} {line}."
            )
        }));
        if cells.iter().any(|cells| matches!(cells, Values::Text(texts) if texts.contains('\u{fffd}'))) {
            about.warnings.push(
                "Some letters are not UTF-8, and are replaced; save the file as UTF-8 to keep them."
                    .to_owned(),
            );
        }
        let numbers = numbers.into_iter().map(|numbers| Values::Numbers(Numbers::F64(numbers)));
        let mut columns: Vec<(Role, Values)> = plan.number_roles.into_iter().zip(numbers).collect();
        for ((role, _), cells) in plan.cell_roles.into_iter().zip(cells) {
            let holds_names = matches!(&role, Role::Extra(name) if is_name(name));
            let numbers = if let Values::Text(texts) = &cells {
                as_numbers(texts, holds_names, plan.decimal)
            } else {
                None
            };
            columns.push((role, numbers.map_or(cells, Values::Numbers)));
        }
        let details = Details { lines, ..Details::default() };
        Ok(RawColumns { columns, schema: plan.schema, details, subsample, is_checked: true })
    }
}

/// A column that was read as text to be safe, if it turns out to hold only numbers that an f64 keeps whole.
fn as_numbers(texts: &Names, holds_names: bool, decimal: Decimal) -> Option<Numbers> {
    let number = |text: &str| match text {
        _ if fields::is_missing(text) => Some(f64::NAN),
        _ if holds_names || fields::is_code(text) => None,
        _ => decimal.parse(text),
    };
    texts.iter().map(number).collect()
}
