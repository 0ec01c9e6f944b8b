//! The rows of a piece of a table, or of all pieces so far.

use super::extras;
use super::fields::{self, Row, Rows, Separator};
use super::plan::{Plan, Use};
use super::quick;
use crate::bodies::Names;
use crate::error::{Error, Result};
use crate::formats::assemble::LARGEST_NUMBER;
use crate::formats::columns::Column;
use crate::formats::csv;
use crate::formats::reading::{are_distinct, is_kept};
use crate::text;
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

/// Lines with something in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) count: usize,
    pub(super) first: Option<usize>,
}

impl Tally {
    fn add(&mut self, count: usize, first: Option<usize>) {
        *self = Self { count: self.count + count, first: self.first.or(first) };
    }
}

/// Its lines are counted from its own start.
#[derive(Default)]
pub(super) struct Piece {
    /// Row after row.
    pub(super) numbers: Vec<f64>,
    pub(super) ids: Vec<u64>,
    pub(super) names: Names,
    pub(super) labels: Names,
    pub(super) lines: Vec<usize>,
    /// The usable ones, whether or not a subsample has them.
    pub(super) rows: u64,
    pub(super) lines_read: usize,
    pub(super) incomplete: Tally,
    pub(super) totals: Tally,
    pub(super) short: Tally,
    /// The line that it could not get past.
    pub(super) flaw: Option<(usize, Error)>,
}

/// What one row says.
#[derive(Default)]
pub(super) struct Values<'a> {
    pub(super) numbers: Vec<f64>,
    id: u64,
    name: Option<(usize, &'a str)>,
    label: &'a str,
}

impl<'a> Values<'a> {
    /// Takes a field that is not read as a real number.
    #[inline]
    pub(super) fn note(&mut self, usage: Use, field: &'a str) {
        match usage {
            Use::Id => self.id = fields::id(field).unwrap_or(Piece::NO_ID),
            Use::Name(rank) if !field.is_empty() && self.name.is_none_or(|(best, _)| rank < best) => {
                self.name = Some((rank, field))
            }
            Use::Label => self.label = field,
            _ => {}
        }
    }
}

impl Piece {
    pub(super) const NO_ID: u64 = u64::MAX;

    pub(super) fn read(text: &str, plan: &Plan) -> Self {
        dispatch!(Level::new(), simd => Self::read_with(simd, text, plan))
    }

    #[inline(always)]
    fn read_with<S: Simd>(simd: S, text: &str, plan: &Plan) -> Self {
        let (mut piece, mut row, mut at) =
            (Self { numbers: Vec::with_capacity(text.len() / 8), ..Self::default() }, Row::default(), 0);
        let mut values = Values { numbers: vec![0.0; plan.roles.len()], ..Values::default() };
        while at < text.len() {
            let filled = piece.numbers.len();
            at = quick::plain_rows(simd, text, at, plan, &mut piece.numbers);
            if piece.numbers.len() > filled {
                let rows = (piece.numbers.len() - filled) / plan.width;
                (piece.rows, piece.lines_read) = (piece.rows + rows as u64, piece.lines_read + rows);
            }
            values.name = None;
            if let Some(next) = quick::row(simd, text, at, plan, &mut values) {
                (at, piece.lines_read) = (next, piece.lines_read + 1);
                piece.push(&values, piece.lines_read, plan);
                continue;
            }
            let mut rows = Rows::after(piece.lines_read, &text[at..], plan.separator);
            let is_row = rows.read(&mut row) && !row.is_comment && row.fields != plan.header;
            (at, piece.lines_read) = (text.len() - rows.place().0.len(), rows.place().1);
            if is_row && let Err(error) = piece.take(&row, plan, &mut values) {
                piece.flaw = Some((row.line, error));
                break;
            }
        }
        piece
    }

    /// Any row, however it is written.
    fn take<'a>(&mut self, row: &Row<'a>, plan: &Plan, values: &mut Values<'a>) -> Result<()> {
        if row.fields.iter().find(|field| !field.is_empty()).is_some_and(|first| fields::is_total(first)) {
            self.totals.add(1, Some(row.line));
            return Ok(());
        }
        check_width(row, plan)?;
        let field = |index: usize| row.fields.get(index).copied().unwrap_or_default();
        // Such a body is held in place, and needs no velocity or mass.
        let is_flagged = || {
            plan.uses.iter().enumerate().any(|(index, usage)| {
                matches!(usage, Use::Wanted(heading, _) if heading.is_flag && extras::value(heading, field(index), plan.decimal) == Ok(1.0))
            })
        };
        values.name = None;
        for (index, &usage) in plan.uses.iter().enumerate() {
            match usage {
                Use::Core(column, to) => match number(plan, column, field(index))? {
                    Some(number) => values.numbers[to] = number,
                    None if matches!(column, Column::Color(_)) => values.numbers[to] = 0.0,
                    None if !matches!(column, Column::Position(_)) && is_flagged() => {
                        values.numbers[to] = 0.0
                    }
                    None => {
                        self.incomplete.add(1, Some(row.line));
                        return Ok(());
                    }
                },
                Use::Extra(to) => values.numbers[to] = plan.decimal.parse(field(index)).unwrap_or(f64::NAN),
                Use::Wanted(heading, to) => {
                    values.numbers[to] = extras::value(&heading, field(index), plan.decimal)?
                }
                _ => values.note(usage, field(index)),
            }
        }
        if row.fields.len() < plan.width {
            self.short.add(1, Some(row.line));
        }
        self.push(values, row.line, plan);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, values: &Values<'_>, line: usize, plan: &Plan) {
        self.numbers.extend_from_slice(&values.numbers);
        self.ids.extend(plan.has_ids.then_some(values.id));
        self.lines.extend(plan.keeps_lines.then_some(line));
        if plan.has_names {
            self.names.push(&csv::unescaped(values.name.unwrap_or_default().1));
        }
        if plan.has_labels {
            self.labels.push(&csv::unescaped(values.label));
        }
        self.rows += 1;
    }

    /// Adds the next pieces, up to the first flaw. Their numbers go into `columns`.
    pub(super) fn append(&mut self, mut pieces: Vec<Self>, columns: &mut [Vec<f64>], stride: u64) {
        let width = columns.len();
        pieces.truncate(
            pieces.iter().position(|piece| piece.flaw.is_some()).map_or(usize::MAX, |last| last + 1),
        );
        for piece in &mut pieces {
            if stride > 1 {
                piece.thin(self.rows, width, stride);
            }
            let before = self.lines_read;
            self.ids.extend(&piece.ids);
            self.names.append(&piece.names);
            self.labels.append(&piece.labels);
            self.lines.extend(piece.lines.iter().map(|line| before + line));
            for (all, more) in [
                (&mut self.incomplete, piece.incomplete),
                (&mut self.totals, piece.totals),
                (&mut self.short, piece.short),
            ] {
                all.add(more.count, more.first.map(|line| before + line));
            }
            self.flaw = piece.flaw.take().map(|(line, error)| (before + line, error));
            (self.rows, self.lines_read) = (self.rows + piece.rows, before + piece.lines_read);
        }
        columns.par_iter_mut().enumerate().for_each(|(index, column)| {
            pieces
                .iter()
                .for_each(|piece| column.extend(piece.numbers.chunks_exact(width).map(|row| row[index])));
        });
    }

    /// Leaves the subsample's rows. `first` is the number of the first in the whole table.
    fn thin(&mut self, first: u64, width: usize, stride: u64) {
        let has_ids = are_distinct(&self.ids);
        let key = |row: usize| if has_ids { self.ids[row] } else { first + row as u64 };
        let kept: Vec<usize> = (0..self.rows as usize).filter(|&row| is_kept(key(row), stride)).collect();
        self.numbers = kept.iter().flat_map(|row| &self.numbers[row * width..][..width]).copied().collect();
        self.ids = kept.iter().filter_map(|&row| self.ids.get(row).copied()).collect();
        for names in [&mut self.names, &mut self.labels].into_iter().filter(|names| !names.is_empty()) {
            *names = kept.iter().map(|&row| names.get(row)).collect();
        }
    }

    /// The memory that a row takes.
    pub(super) fn bytes_each(&self, columns: &[Vec<f64>]) -> u64 {
        let others = 8 * self.ids.len() + self.names.bytes() + self.labels.bytes();
        (8 * columns.len() + others / columns.first().map_or(0, Vec::len).max(1)) as u64
    }
}

fn check_width(row: &Row<'_>, plan: &Plan) -> Result<()> {
    let (found, needed) = (row.fields.len(), plan.columns.needed());
    // Between spaces an empty field leaves no trace, so any other width means shifted columns.
    let shifted = match plan.separator {
        Separator::Spaces => found != plan.width,
        Separator::Mark(_) => row.fields.iter().skip(plan.uses.len()).any(|field| !field.is_empty()),
    };
    if shifted || found < needed {
        let (row, expected) =
            (text::quoted(&row.fields.join(" ")), if shifted { plan.width } else { needed });
        return Err(Error::input(format!(
            "{row} has {found} fields, not {expected}; mend or remove the line"
        )));
    }
    Ok(())
}

fn number(plan: &Plan, column: Column, field: &str) -> Result<Option<f64>> {
    let problem = match plan.decimal.parse(field) {
        Some(number) if number.abs() > LARGEST_NUMBER => "is beyond 1e60",
        Some(number) if number < 0.0 && column == Column::Mass => "is negative",
        Some(number) => return Ok(Some(number)),
        None if fields::is_missing(field) => return Ok(None),
        None => "is not a number",
    };
    let (name, field) = (column.name(), text::quoted(field));
    Err(Error::input(format!("{name} is {field}, which {problem}; mend or remove the line")))
}
