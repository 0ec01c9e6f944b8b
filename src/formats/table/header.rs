//! Finding the line that names a table's columns, or doing without one.

use super::fields::{self, Row, Rows};
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::formats::About;
use crate::formats::columns::{Column, Columns};
use crate::formats::guess::{self, Sample};
use crate::text;
use std::collections::HashMap;

/// The columns, and whether a header row names them.
/// Adds an assumption to `about` for anything short of a plain header on top of the rows.
pub(super) fn columns(text: &str, shape: &Shape<'_>, about: &mut About) -> Result<(Columns, bool)> {
    let assumed = &mut about.assumed;
    let failed = |line: usize, cause: &str| {
        Error::input(format!(
            "line {line}: {cause}; mend the header, or name the columns with --set columns="
        ))
    };
    let header = shape
        .above
        .iter()
        .rev()
        .find_map(|row| Some((row, Columns::from_header(&named_by(text, row, shape)?)?)));
    let skipped =
        |row: &&Row<'_>| !row.is_comment && header.as_ref().is_none_or(|(header, _)| header.line != row.line);
    let titles: Vec<String> = shape.above.iter().filter(skipped).map(|row| row.line.to_string()).collect();
    match &titles[..] {
        [] => {}
        [line] => assumed.push(format!("Line {line} is a title, not a body.")),
        lines => assumed.push(format!("Lines {} are titles, not bodies.", lines.join(", "))),
    }
    if let Some((row, columns)) = header {
        columns.check().map_err(|cause| failed(row.line, &cause.to_string()))?;
        if row.is_comment {
            assumed.push(format!("The comment on line {} names the columns: {columns}.", row.line));
        }
        return Ok((columns, !row.is_comment));
    }

    // A header that cannot be used, such as l, b and redshift, rules out a guess.
    if let Some(row) = shape.above.last().filter(|row| !row.is_comment) {
        let (names, count, width) = (text::quoted(&row.fields.join(", ")), row.fields.len(), shape.width);
        if Columns::from_header(&row.fields).is_some() {
            return Err(failed(
                row.line,
                &format!("the header has {count} names, and the rows {width} fields"),
            ));
        }
        let words = row.fields.iter().filter(|field| !field.is_empty() && !fields::is_number(field));
        let placeholder = |name: &&str| name.ends_with(|c: char| c.is_ascii_digit()) || name.len() == 1;
        let meaningful = Columns::any_named(&row.fields) || !row.fields.iter().all(placeholder);
        if count == width && words.count() >= 3 && meaningful {
            return Err(failed(row.line, &format!("the header {names} does not name x, y and z")));
        }
    }
    let columns = guessed(shape)?;
    about.note_guess(&columns);
    Ok((columns, false))
}

/// From the fields that hold numbers, in the rows that have them all.
fn guessed(shape: &Shape<'_>) -> Result<Columns> {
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

/// What the fields are called, even by a header that does not name x, y and z. It may be empty.
pub(super) fn headings<'a>(text: &'a str, shape: &Shape<'a>) -> Vec<&'a str> {
    let mut fitting = shape.above.iter().filter(|row| !row.is_comment && row.fields.len() == shape.width);
    names(text, shape).or_else(|| Some(fitting.next()?.fields.clone())).unwrap_or_default()
}

/// The headings, each with any unit that an ECSV comment or a row under the header gives it.
pub(super) fn with_units(text: &str, shape: &Shape<'_>, headings: &[&str]) -> Vec<String> {
    let under = shape
        .above
        .last()
        .filter(|row| !row.is_comment && row.fields.len() == headings.len() && row.fields != headings);
    let mut comments = text.lines().take_while(|line| line.starts_with('#'));
    let is_ecsv = comments.next().is_some_and(|first| first.contains("ECSV"));
    let comments: String = comments.filter(|_| is_ecsv).flat_map(|line| [&line[1..], "\n"]).collect();
    let value = |text: &str| text.split([',', '}', '\n']).next().unwrap_or_default().trim().to_owned();
    let entries = comments
        .split("name: ")
        .filter_map(|entry| Some((value(entry), value(entry.split_once("unit: ")?.1))));
    let entries: HashMap<String, String> = entries.collect();
    let with_unit = |(field, &name): (usize, &&str)| match entries
        .get(name)
        .map(String::as_str)
        .or(under.map(|row| row.fields[field]))
    {
        Some(unit) => format!("{name} ({unit})"),
        None => name.to_owned(),
    };
    headings.iter().enumerate().map(with_unit).collect()
}

/// The heading of each field, if there is a header.
pub(super) fn names<'a>(text: &'a str, shape: &Shape<'a>) -> Option<Vec<&'a str>> {
    shape.above.iter().rev().find_map(|row| named_by(text, row, shape))
}

/// The headings in a row, if it names x, y and z. A comment may be separated otherwise than the data.
fn named_by<'a>(text: &'a str, row: &Row<'a>, shape: &Shape<'_>) -> Option<Vec<&'a str>> {
    aligned(row.fields.clone(), shape).or_else(|| {
        let line = text.lines().nth(row.line - 1)?;
        fields::SEPARATORS
            .into_iter()
            .find_map(|separator| aligned(Rows::new(line, separator).next()?.fields, shape))
    })
}

/// The headings, if there is one for each field of the rows.
fn aligned<'a>(mut names: Vec<&'a str>, shape: &Shape<'_>) -> Option<Vec<&'a str>> {
    // Cut at spaces, "columns: x [m] y [m] z [m]" has words that are not names.
    if names.starts_with(&["ITEM:", "ATOMS"]) {
        // As LAMMPS writes it.
        names.drain(..2);
    } else if names.len() > shape.width {
        let lead = names.first().copied().filter(|word| word.ends_with(':'));
        names.retain(|&name| !name.starts_with(['(', '[']) && Some(name) != lead);
    }
    let used =
        |fields: &[&str]| fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
    let filled = shape.sample.iter().take(2).map(|row| used(&row.fields)).min()?;
    // R writes no heading for its column of row names.
    let row_name = |row: &Row<'_>| row.fields[0].parse::<u64>().is_ok() || !fields::is_number(row.fields[0]);
    if names.len() + 1 == filled && shape.sample.iter().all(row_name) {
        names.insert(0, "");
    }
    let fits = match shape.separator {
        fields::Separator::Spaces => names.len() == shape.width,
        // Spreadsheets leave off empty fields at the end of a row.
        fields::Separator::Mark(_) => names.len() >= filled,
    };
    (fits && Columns::from_header(&names).is_some()).then_some(names)
}
