//! Parses the rows of one piece of a table. Pieces are parsed in parallel.

use super::fields::{self, Row, Rows, Separator};
use super::plan::{RowLayout, Use};
use super::quick::RowValues;
use super::{quick, wanted};
use crate::base::bodies::Content;
use crate::base::bodies::Numbers;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::columns::{Column, LARGEST_NUMBER};
use crate::io::csv;
use crate::io::values::Values;
use fearless_simd::{Level, Simd, dispatch};

/// Lines with something in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) count: usize,
    pub(super) first: Option<usize>,
}

impl Tally {
    fn note(&mut self, line: usize) {
        *self = Self { count: self.count + 1, first: self.first.or(Some(line)) };
    }
}

/// The lines that the user is told of.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) incomplete: Tally,
    pub(super) totals: Tally,
    pub(super) short: Tally,
    /// The rows that have text in a column of numbers.
    pub(super) words: Tally,
}

impl Notes {
    /// Adds the counts of a piece that starts after `lines_before` lines.
    pub(super) fn add(&mut self, more: &Self, lines_before: usize) {
        let own = [&mut self.incomplete, &mut self.totals, &mut self.short, &mut self.words];
        for (all, more) in own.into_iter().zip([more.incomplete, more.totals, more.short, more.words]) {
            all.count += more.count;
            all.first = all.first.or(more.first.map(|line| lines_before + line));
        }
    }
}

/// The parsed rows of one piece. Line numbers count from the piece's start.
#[derive(Default)]
pub(super) struct Piece {
    /// Row after row.
    pub(super) numbers: Vec<f64>,
    /// The columns that are not read as floats.
    pub(super) cells: Vec<Values>,
    pub(super) lines: Vec<usize>,
    pub(super) rows: usize,
    pub(super) lines_read: usize,
    pub(super) notes: Notes,
    /// The line at which parsing failed, and the error.
    pub(super) flaw: Option<(usize, Error)>,
}

impl Piece {
    pub(super) fn read(text: &str, plan: &RowLayout) -> Self {
        dispatch!(Level::new(), simd => Self::read_with(simd, text, plan))
    }

    #[inline(always)]
    fn read_with<S: Simd>(simd: S, text: &str, plan: &RowLayout) -> Self {
        let mut piece = Self {
            numbers: Vec::with_capacity(text.len() / 8),
            cells: plan.empty_cells(),
            ..Self::default()
        };
        let mut values =
            RowValues { numbers: vec![0.0; plan.number_roles.len()], cells: vec![""; piece.cells.len()] };
        let (mut row, mut at) = (Row::default(), 0);
        while at < text.len() {
            let filled = piece.numbers.len();
            at = quick::plain_rows(simd, text, at, plan, &mut piece.numbers);
            if piece.numbers.len() > filled {
                let rows = (piece.numbers.len() - filled) / values.numbers.len();
                (piece.rows, piece.lines_read) = (piece.rows + rows, piece.lines_read + rows);
            }
            if let Some(next) = quick::row(simd, text, at, plan, &mut values) {
                (at, piece.lines_read) = (next, piece.lines_read + 1);
                piece.push(&values, piece.lines_read, plan);
                continue;
            }
            let mut rows = Rows::after(piece.lines_read, &text[at..], plan.separator);
            let is_row = rows.read(&mut row) && !row.is_comment && !plan.is_header(&row.fields);
            (at, piece.lines_read) = (text.len() - rows.place().0.len(), rows.place().1);
            if is_row && let Err(error) = piece.take(&row, plan, &mut values) {
                piece.flaw = Some((row.line, error));
                break;
            }
        }
        piece
    }

    /// Parses any row, however it is written. This is the slow path.
    fn take<'a>(&mut self, row: &Row<'a>, plan: &RowLayout, values: &mut RowValues<'a>) -> Result<()> {
        if row.fields.iter().find(|field| !field.is_empty()).is_some_and(|first| fields::is_total(first)) {
            self.notes.totals.note(row.line);
            return Ok(());
        }
        check_width(row, plan)?;
        let field = |index: usize| row.fields.get(index).copied().unwrap_or_default();
        // A body that is flagged as fixed needs no velocity or mass.
        let is_flagged = || {
            plan.uses.iter().enumerate().any(|(index, usage)| {
                matches!(usage, Use::Wanted(heading, _) if heading.content == Content::Flag && wanted::value(heading, field(index), plan.decimal) == Ok(1.0))
            })
        };
        for (index, &usage) in plan.uses.iter().enumerate() {
            match usage {
                Use::Required(column, to) => match number(plan, column, field(index))? {
                    Some(number) => values.numbers[to] = number,
                    None if matches!(column, Column::Color(_)) => values.numbers[to] = 0.0,
                    None if !matches!(column, Column::Position(_)) && is_flagged() => {
                        values.numbers[to] = 0.0
                    }
                    None => {
                        self.notes.incomplete.note(row.line);
                        return Ok(());
                    }
                },
                Use::Optional(column, to) => {
                    values.numbers[to] = number(plan, column, field(index))?.unwrap_or(f64::NAN)
                }
                Use::Extra(to) => {
                    values.numbers[to] = plan.decimal.parse(field(index)).unwrap_or(f64::NAN);
                    if values.numbers[to].is_nan() && !fields::is_missing(field(index)) {
                        self.notes.words.note(row.line);
                    }
                }
                Use::Wanted(heading, to) => {
                    values.numbers[to] = wanted::value(&heading, field(index), plan.decimal)?;
                    if values.numbers[to].is_nan() && !fields::is_missing(field(index)) {
                        self.notes.words.note(row.line);
                    }
                }
                Use::Cell(to) => values.cells[to] = field(index),
                Use::None => {}
            }
        }
        if row.fields.len() < plan.width {
            self.notes.short.note(row.line);
        }
        self.push(values, row.line, plan);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, values: &RowValues<'_>, line: usize, plan: &RowLayout) {
        self.numbers.extend_from_slice(&values.numbers);
        self.lines.extend(plan.keeps_lines.then_some(line));
        for (column, &cell) in self.cells.iter_mut().zip(&values.cells) {
            match column {
                Values::Text(texts) => texts.push(&csv::unescaped(cell)),
                Values::Numbers(Numbers::U64(integers)) if let Some(integer) = fields::id(cell) => {
                    integers.push(integer)
                }
                // A column of integers turns to text at the first cell that is not one.
                column => column.as_text().push(&csv::unescaped(cell)),
            }
        }
        self.rows += 1;
    }
}

fn check_width(row: &Row<'_>, plan: &RowLayout) -> Result<()> {
    let (found, needed) = (row.fields.len(), plan.schema.columns.needed());
    // With spaces as separators an empty field is invisible, so a row of another width has shifted columns.
    let shifted = match plan.separator {
        Separator::Spaces => found != plan.width,
        Separator::Mark(_) => row.fields.iter().skip(plan.uses.len()).any(|field| !field.is_empty()),
    };
    if shifted || found < needed {
        let (row, expected) =
            (text::quoted(&row.fields.join(" ")), if shifted { plan.width } else { needed });
        return Err(Error::input(format!(
            "{row} has {found} fields, not {expected}; correct or remove the line"
        )));
    }
    Ok(())
}

fn number(plan: &RowLayout, column: Column, field: &str) -> Result<Option<f64>> {
    let problem = match plan.decimal.parse(field) {
        Some(number) if number.abs() > LARGEST_NUMBER => "is beyond the limit of 1e60",
        Some(number) if number < 0.0 && column.least() == 0.0 => "is negative",
        Some(number) => return Ok(Some(number)),
        None if fields::is_missing(field) => return Ok(None),
        None => "is not a number",
    };
    let (name, field) = (column.name(), text::quoted(field));
    Err(Error::input(format!("{name} is {field}, which {problem}; correct or remove the line")))
}
