//! Finding a table in a text: its separator, its decimal mark, its header and its first row.

use super::fields::{self, Row, Rows, SEPARATORS, Separator};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::About;
use crate::io::assemble::sexagesimal;
use crate::io::columns::guess::SAMPLE_ROWS;
use crate::io::columns::{Headings, MOST_COLUMNS, name_positions, too_many_columns};
use crate::io::text::Decimal;

/// More lines than this above the table are not a title, and skipping them would lose data.
const MOST_TITLE_ROWS: usize = 40;

pub(super) struct Shape<'a> {
    pub(super) separator: Separator,
    pub(super) decimal: Decimal,
    pub(super) first_line: usize,
    /// The first rows of numbers.
    pub(super) sample: Vec<Row<'a>>,
    /// The rows above the first body: comments, titles and the header.
    pub(super) above: Vec<Row<'a>>,
    /// The usual number of fields in a row.
    pub(super) width: usize,
    /// Whether the decimal mark could have been read the other way.
    pub(super) decimal_in_doubt: bool,
}

/// How many of a row's fields are numbers or sexagesimal angles.
fn numbers(row: &Row<'_>) -> usize {
    let is_angle = |field: &str| field.contains([':', 'm', '\'', '′']) || field.split(' ').count() == 3;
    row.fields
        .iter()
        .filter(|field| fields::is_number(field) || (is_angle(field) && sexagesimal(field).is_some()))
        .count()
}

fn names_positions(row: &Row<'_>) -> bool {
    row.fields.len() <= MOST_COLUMNS && name_positions(&Headings::of(&row.fields))
}

/// The rows that could be bodies. They have three numbers, or two under a header or where few have more.
fn candidates<'a>(rows: Vec<Row<'a>>) -> (Vec<Row<'a>>, bool) {
    let mut counted: Vec<(usize, Row<'a>)> = rows.into_iter().map(|row| (numbers(&row), row)).collect();
    let has_header = (0..counted.len().min(MOST_TITLE_ROWS + 1)).any(|index| {
        let (numbers, header) = &counted[index];
        let fits =
            |(numbers, row): &(usize, Row<'_>)| *numbers >= 2 && row.fields.len() == header.fields.len();
        *numbers == 0 && counted[index..].iter().take(5).any(fits) && names_positions(header)
    });
    let with = |least: usize| counted.iter().filter(|row| row.0 >= least).count();
    let least = if has_header || 2 * with(3) < with(2) { 2 } else { 3 };
    counted.retain(|row| row.0 >= least);
    (counted.into_iter().map(|row| row.1).collect(), has_header)
}

fn no_rows() -> Error {
    Error::input("found no row of numbers; a table needs x and y, and any z, in each row")
}

fn most_common(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

impl<'a> Shape<'a> {
    /// Returns the shape of a text that has only empty lines and rows of `width` fields.
    pub(super) fn known(text: &'a str, separator: Separator, width: usize) -> Result<Self> {
        let sample: Vec<Row<'_>> = Rows::new(text, separator).take(SAMPLE_ROWS).collect();
        let first_line =
            sample.first().ok_or_else(|| Error::input("it has no rows; open another file"))?.line;
        let (decimal, decimal_in_doubt) =
            if separator == Separator::Spaces { Self::decimal(&sample)? } else { (Decimal::Point, false) };
        Ok(Self { separator, decimal, first_line, sample, above: Vec::new(), width, decimal_in_doubt })
    }

    /// `has_more` says that the text is only the start of its file.
    pub(super) fn find(text: &'a str, has_more: bool) -> Result<Self> {
        let data_rows =
            |separator| Rows::new(text, separator).filter(|row| !row.is_comment).take(SAMPLE_ROWS);
        // The right separator fits the header. It leaves the most rows that could be bodies, the fewest
        // fields that are numbers run together, and the most rows with three numbers.
        let fitness = |separator: Separator| {
            let rows: Vec<Row<'_>> = data_rows(separator).collect();
            let jumbled = |field: &&str| field.contains([',', ';', '|', '\t']) && !fields::is_number(field);
            let jumbles = rows.iter().flat_map(|row| &row.fields).copied().filter(jumbled).count();
            let (rows, has_header) = candidates(rows);
            let solid = rows.iter().filter(|row| numbers(row) >= 3).count();
            ((has_header, rows.len(), std::cmp::Reverse(jumbles), solid), separator, rows)
        };
        let best = SEPARATORS.into_iter().rev().map(fitness).max_by_key(|found| found.0);
        let (_, separator, candidates) = best.ok_or_else(no_rows)?;

        let width = most_common(candidates.iter().map(|row| row.fields.len()));
        if width > MOST_COLUMNS {
            return Err(too_many_columns(width));
        }
        let Some(mut first_line) = Self::first_line(text, separator, &candidates, width) else {
            let limit =
                "found no row of numbers in its first 4 MB, which is the limit for comments; remove some";
            return Err(if has_more { Error::input(limit) } else { no_rows() });
        };
        // A data frame saved without names has the header 0, 1, 2, ….
        if let Some(first) = data_rows(separator).find(|row| row.line == first_line) {
            let names = first.fields.iter().skip_while(|name| name.is_empty());
            let fractions = candidates.iter().flat_map(|row| &row.fields).any(|field| field.contains('.'));
            let counts_up = names.zip(0..).all(|(name, number): (_, u32)| *name == number.to_string());
            first_line += usize::from(counts_up && (fractions || first.fields[0].is_empty()));
        }
        let above: Vec<Row<'_>> =
            Rows::new(text, separator).take_while(|row| row.line < first_line).collect();
        if let Some(row) = above.iter().filter(|row| !row.is_comment).nth(MOST_TITLE_ROWS) {
            return Err(Error::input(format!(
                "line {}: still no row with x, y and z, and the limit is {MOST_TITLE_ROWS} title lines; remove the lines above the table, or start them with #",
                row.line
            )));
        }
        let sample: Vec<Row<'_>> = candidates.into_iter().filter(|row| row.line >= first_line).collect();
        if sample.is_empty() {
            return Err(no_rows());
        }
        let (decimal, decimal_in_doubt) = Self::decimal(&sample)?;
        Ok(Self { separator, decimal, first_line, sample, above, width, decimal_in_doubt })
    }

    /// The first values of a field, without the missing ones and the label of a total.
    pub(super) fn filled(&self, field: usize) -> Vec<&'a str> {
        self.sample
            .iter()
            .filter_map(|row| row.fields.get(field).copied())
            .filter(|value| !fields::is_missing(value) && !fields::is_total(value))
            .collect()
    }

    /// The first rows, under the header if there is one.
    pub(super) fn preview(&self) -> Vec<Vec<String>> {
        let header = self.above.last().filter(|row| row.fields.len() == self.width);
        let rows = header.into_iter().chain(&self.sample).take(About::PREVIEW_ROWS);
        rows.map(|row| row.fields.iter().map(|&field| field.to_owned()).collect()).collect()
    }

    /// The line where the bodies start: right after a header that names x, y and z, or else at the
    /// first row that looks like the others. A first row with a flaw counts, so that it is reported.
    fn first_line(text: &str, separator: Separator, candidates: &[Row<'_>], width: usize) -> Option<usize> {
        let usual = most_common(candidates.iter().map(numbers));
        let first_usual =
            candidates.iter().find(|row| numbers(row) >= usual && row.fields.len() >= width)?.line;
        let rows = Rows::new(text, separator).filter(|row| !row.is_comment);
        let earlier: Vec<Row<'_>> = rows.take_while(|row| row.line < first_usual).collect();
        let header = earlier.iter().rposition(|row| names_positions(row));
        let flawed = |row: &&Row<'_>| match header {
            Some(_) => numbers(row) > 0,
            None => {
                let meant = |field: &&&str| field.starts_with(|c: char| c.is_ascii_digit() || c == '-');
                row.fields.iter().filter(meant).count() >= (usual - 1).max(2)
                    && row.fields.len() >= (width - 1).max(3).min(width)
            }
        };
        let mut after_header = earlier[header.map_or(0, |index| index + 1)..].iter();
        Some(after_header.find(|row| flawed(row)).map_or(first_usual, |row| row.line))
    }

    /// The mark that more numbers can be read with, and whether both would have done.
    fn decimal(sample: &[Row<'_>]) -> Result<(Decimal, bool)> {
        let fields = || sample.iter().flat_map(|row| row.fields.iter().map(|field| (row.line, *field)));
        let readable =
            |decimal: Decimal| fields().filter(|(_, field)| decimal.parse(field).is_some()).count();
        let (point, comma) = (readable(Decimal::Point), readable(Decimal::Comma));
        let marked =
            |mark: char| fields().find(|(_, field)| field.contains(mark) && fields::is_number(field));
        match (marked(','), marked('.')) {
            (Some((line, field)), Some(_)) if point == comma => Err(Error::input(format!(
                "line {line}: cannot tell whether the comma in {} is a decimal mark; save the table with one kind of mark",
                text::quoted(field)
            ))),
            (Some(_), None) if point == comma => Ok((Decimal::Comma, true)),
            _ => Ok((if comma > point { Decimal::Comma } else { Decimal::Point }, false)),
        }
    }
}
