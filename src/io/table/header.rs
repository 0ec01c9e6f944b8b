//! Finding the line that names a table's columns, or doing without one.

use super::fields::{self, Row, Rows, Separator};
use super::shape::Shape;
use crate::base::error::{Error, Result};
use crate::base::units::Quantity;
use crate::io::About;
use crate::io::columns::guess::{self, Sample};
use crate::io::columns::{
    Column, Columns, Headings, Schema, are_orbital_elements, is_quantity, name_positions,
};

/// Headings that name a position.
pub(super) struct Header {
    pub(super) headings: Headings,
    /// The header's line, or `None` if the format supplied the headings.
    line: Option<usize>,
    /// Whether the header is a row of the table, and not a comment.
    pub(super) is_a_row: bool,
}

fn refusal(line: Option<usize>, cause: &str) -> Error {
    at_line(
        line,
        Error::input(format!("{cause}; correct the header, or name the columns with --set columns=")),
    )
}

fn at_line(line: Option<usize>, error: Error) -> Error {
    line.into_iter().fold(error, |error, line| error.within(format!("line {line}")))
}

impl Header {
    pub(super) fn known(headings: Headings) -> Self {
        Self { headings, line: None, is_a_row: true }
    }

    pub(super) fn find(text: &str, shape: &Shape<'_>) -> Option<Self> {
        let of_row = |row: &Row<'_>| {
            let headings = splits(text, row, shape).find(name_positions)?;
            Some(Self { headings, line: Some(row.line), is_a_row: !row.is_comment })
        };
        // A row comes before any comment, and a later line before an earlier one.
        let lines =
            |are_comments: bool| shape.above.iter().rev().filter(move |row| row.is_comment == are_comments);
        let found = lines(false).chain(lines(true).take(MOST_COMMENTS)).find_map(of_row);
        let mut header = found.or_else(|| listed_in_comments(text, shape))?;
        header.read_units(text, shape);
        Some(header)
    }

    /// Returns the rows between the header and the first body, such as a row of units or a rule of dashes.
    fn rows_under<'a>(&self, shape: &'a Shape<'a>) -> impl Iterator<Item = &'a Row<'a>> + use<'a> {
        let (line, width) = (self.line, self.headings.names.len());
        shape.above.iter().filter(move |row| Some(row.line) > line && row.fields.len() == width)
    }

    /// Reads the units from ECSV's comments, or from a row under the header.
    fn read_units(&mut self, text: &str, shape: &Shape<'_>) {
        let mut comments = text.lines().take_while(|line| line.starts_with('#'));
        let is_rule =
            |row: &Row<'_>| row.fields.iter().all(|field| field.chars().all(|c| "-=: ".contains(c)));
        let is_unit = |field: &&str| {
            let quantities = [Quantity::Length, Quantity::Speed, Quantity::Mass, Quantity::Angle];
            quantities.into_iter().any(|quantity| quantity.parse(field).is_some())
        };
        let are_units = |row: &Row<'_>| {
            row.fields.iter().any(|field| field.starts_with(['[', '(']))
                || 2 * row.fields.iter().copied().filter(is_unit).count() >= row.fields.len()
        };
        let mut under =
            self.rows_under(shape).filter(|row| !is_rule(row) && (!row.is_comment || are_units(row)));
        if comments.next().is_some_and(|first| first.contains("ECSV")) {
            self.headings.read_ecsv_units(&String::from_iter(comments.flat_map(|line| [&line[1..], "\n"])));
        } else if let Some(row) = under.next() {
            self.headings.units = Headings::of(&row.fields).names;
        }
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        refusal(self.line, cause)
    }

    pub(super) fn schema(&self, shape: &Shape<'_>, about: &mut About) -> Result<Schema> {
        let under: Vec<usize> = self.rows_under(shape).map(|row| row.line).chain(self.line).collect();
        note_titles(shape, &under, about);
        let mut headings = self.headings.clone();
        headings.names.resize(headings.names.len().max(shape.width), String::new());
        let schema = Schema::named_by(&headings, None, about).map_err(|error| at_line(self.line, error))?;
        if let Some((line, columns)) = self.line.filter(|_| !self.is_a_row).zip(about.columns.as_ref()) {
            about.assumed.push(format!("The comment on line {line} names the columns: {columns}."));
        }
        Ok(schema)
    }
}

/// A header is looked for in this many comments above the rows.
const MOST_COMMENTS: usize = 100;

/// Tells of the rows above the table that are not among the `used` lines.
fn note_titles(shape: &Shape<'_>, used: &[usize], about: &mut About) {
    let titles = shape.above.iter().filter(|row| !row.is_comment && !used.contains(&row.line));
    match &Vec::from_iter(titles.map(|row| row.line.to_string()))[..] {
        [] => {}
        [line] => about.assumed.push(format!("Line {line} is a title, not a body.")),
        lines => about.assumed.push(format!("Lines {} are titles, not bodies.", lines.join(", "))),
    }
}

/// The ways to cut a line into a heading for each field. A comment may be separated otherwise than the data.
pub(super) fn splits<'a>(
    text: &'a str,
    row: &'a Row<'_>,
    shape: &'a Shape<'_>,
) -> impl Iterator<Item = Headings> + 'a {
    let line = std::cell::LazyCell::new(|| text.lines().nth(row.line - 1).unwrap_or_default());
    let others = fields::SEPARATORS
        .into_iter()
        .filter_map(move |separator| Some(Rows::new(*line, separator).next()?.fields));
    // A header that was pasted from a web page may have no-break spaces.
    let words = row.fields.iter().flat_map(|field| field.split_whitespace()).collect();
    [row.fields.clone()].into_iter().chain(others).chain([words]).filter_map(|names| aligned(&names, shape))
}

/// The headings, if there is one for each field of the rows.
fn aligned(words: &[&str], shape: &Shape<'_>) -> Option<Headings> {
    let mut names = Headings::of(words).names;
    if names.len() > shape.width {
        // Cut at spaces, "columns: x [km / s] y [km / s]" has words that are not names.
        names.clear();
        for word in words.iter().skip(usize::from(words[0].ends_with(':'))) {
            let is_open = |name: &str| name.matches(['(', '[']).count() > name.matches([')', ']']).count();
            match names.last_mut() {
                Some(name) if word.starts_with(['(', '[']) || is_open(name) => name.extend([" ", word]),
                _ => names.push((*word).to_owned()),
            }
        }
    }
    let used =
        |fields: &[&str]| fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
    let filled = shape.sample.iter().take(2).map(|row| used(&row.fields)).min()?;
    // R writes no heading for its column of row names.
    let row_name = |row: &Row<'_>| row.fields[0].parse::<u64>().is_ok() || !fields::is_number(row.fields[0]);
    let is_constant = shape.sample.len() > 1 && shape.sample[0].fields[0] == shape.sample[1].fields[0];
    if names.len() + 1 == filled && shape.sample.iter().all(row_name) && !is_constant {
        names.insert(0, String::new());
    }
    let fits = match shape.separator {
        Separator::Spaces => names.len() == shape.width,
        // Spreadsheets leave off empty fields at the end of a row.
        Separator::Mark(_) => names.len() >= filled,
    };
    fits.then_some(Headings { names, units: Vec::new() })
}

/// Comments that number the columns, one on each line, as in `# 1 X` or `# column 2: y [pc]`.
fn listed_in_comments(text: &str, shape: &Shape<'_>) -> Option<Header> {
    let (mut headings, mut first_line) = (Headings::default(), None);
    for (number, line) in (1..shape.first_line).zip(text.lines()) {
        let line = line.trim_start_matches(['#', '%', ' ', '\t', '(', '[']);
        let line = ["column", "Column", "col", "Col"]
            .iter()
            .find_map(|word| line.strip_prefix(word))
            .unwrap_or(line);
        let place = (headings.names.len() + 1).to_string();
        let rest =
            line.trim_start().strip_prefix(&place).filter(|rest| !rest.starts_with(char::is_alphanumeric));
        let Some(rest) = rest.map(|rest| rest.trim_start_matches([':', '.', ')', ']', '=', '-', ' ', '\t']))
        else {
            continue;
        };
        let unit = rest.find(['[', '(']).map_or("", |at| &rest[at..]);
        headings.push(rest.split_whitespace().next().unwrap_or_default().trim_end_matches([':', ',']), unit);
        first_line = first_line.or(Some(number));
    }
    (headings.names.len() == shape.width && name_positions(&headings)).then_some(Header {
        headings,
        line: first_line,
        is_a_row: false,
    })
}

/// Returns the headings of a row that names no position. There may be none.
pub(super) fn other_headings(shape: &Shape<'_>) -> Headings {
    let row = shape.above.iter().find(|row| !row.is_comment && row.fields.len() == shape.width);
    row.map(|row| Headings::of(&row.fields)).unwrap_or_default()
}

/// The columns of a table with no header that names a position. A header that cannot be used, such as one
/// of angles and redshifts, rules out a guess.
pub(super) fn guess(text: &str, shape: &Shape<'_>, about: &mut About) -> Result<Columns> {
    note_titles(shape, &[], about);
    let guessed = from_the_numbers(shape);
    if let Some(row) = shape.above.last() {
        let line = Some(row.line);
        let is_header = |headings: &Headings| {
            let names = || headings.names.iter().map(String::as_str);
            let quantities = names().filter(|name| is_quantity(name)).count();
            let is_placeholder = |name: &str| name.ends_with(|c: char| c.is_ascii_digit()) || name.len() == 1;
            let is_word = |name: &str| !name.is_empty() && !fields::is_number(name);
            let is_meaningful = !headings.recognized().is_empty() || !names().all(is_placeholder);
            match row.is_comment {
                true => {
                    let are_quantities =
                        2 * quantities > shape.width || are_orbital_elements(&Vec::from_iter(names()));
                    names().count() == shape.width && names().all(is_word) && are_quantities
                }
                false => {
                    names().count() == shape.width
                        && names().filter(|name| is_word(name)).count() >= shape.width.min(3)
                        && is_meaningful
                }
            }
        };
        if let Some(headings) = splits(text, row, shape).find(is_header) {
            return Err(at_line(line, Schema::no_positions(&headings)));
        }
        let words = Headings::of(&Vec::from_iter(
            row.fields
                .iter()
                .flat_map(|field| field.split(|c: char| c.is_whitespace() || c == ',' || c == ';')),
        ));
        let named = words.recognized();
        // A sentence may mention the first columns, as long as the guess agrees with it.
        let agrees = |guessed: &Columns| {
            let guessed =
                Vec::from_iter(guessed.0.iter().copied().filter(|&column| column != Column::Skipped));
            row.is_comment && (guessed.starts_with(&named) || named.starts_with(&guessed))
        };
        let names_them = if row.is_comment { &words } else { &Headings::of(&row.fields) };
        if name_positions(names_them) && !guessed.as_ref().is_ok_and(agrees) {
            let count = if row.is_comment { named.len() } else { row.fields.len() };
            return Err(refusal(
                line,
                &format!("the header has {count} names, and the rows {} fields", shape.width),
            ));
        }
    }
    guessed.inspect(|columns| about.note_guess(columns))
}

/// Guesses the columns from the numeric fields of the complete rows.
fn from_the_numbers(shape: &Shape<'_>) -> Result<Columns> {
    let numbers = |row: &Row<'_>| row.fields.iter().map(|field| shape.decimal.parse(field)).collect();
    let mut rows: Vec<Vec<Option<f64>>> =
        shape.sample.iter().filter(|row| row.fields.len() >= shape.width).map(numbers).collect();
    let is_numeric = |&field: &usize| 2 * rows.iter().filter_map(|row| row[field]).count() > rows.len();
    let fields: Vec<usize> = (0..shape.width).filter(is_numeric).collect();
    rows.retain(|row| fields.iter().all(|&field| row[field].is_some()));
    let sample = |&field: &usize| Sample { values: rows.iter().filter_map(|row| row[field]).collect() };
    let meanings = guess::columns(&fields.iter().map(sample).collect::<Vec<Sample>>(), &[])?;
    let mut columns = vec![Column::Skipped; shape.width];
    fields.into_iter().zip(meanings).for_each(|(field, meaning)| columns[field] = meaning);
    Ok(Columns(columns))
}
