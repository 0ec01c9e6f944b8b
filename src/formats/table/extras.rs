//! Columns that a model asks for by name, such as a sphere's radius.

use super::columns::{self, Column, Columns};
use super::fields::{self, Row};
use super::shape::Shape;
use super::{LARGEST_NUMBER, header};
use crate::bodies::{Extra, Heading};
use crate::error::{Error, Result};
use crate::text;

/// With no header, a table is taken as it is written: these, and then the extras in order.
const PLAIN: &str = "x,y,z,vx,vy,vz,mass";

/// The columns, and the field of each extra that the table has.
pub(super) fn find(
    text: &str,
    shape: &Shape<'_>,
    wanted: &[Heading],
    assumed: &mut Vec<String>,
) -> Result<(Columns, Vec<(usize, Heading)>)> {
    let plain = Columns::parse(PLAIN)?;
    let Some(names) = header::names(text, shape) else {
        let has_words = shape.above.last().is_some_and(|row| !row.is_comment && row.fields.len() >= 3);
        if has_words || !(plain.0.len()..=plain.0.len() + wanted.len()).contains(&shape.width) {
            return Ok((header::columns(text, shape, assumed)?.0, Vec::new()));
        }
        let found: Vec<(usize, Heading)> = (plain.0.len()..shape.width).zip(wanted.iter().copied()).collect();
        let names = found.iter().fold(PLAIN.to_owned(), |names, (_, heading)| names + "," + heading.name);
        assumed.push(format!("No header names the columns, so they are taken as {names}."));
        return Ok((plain, found));
    };
    let (columns, _) = header::columns(text, shape, assumed)?;
    let field = |heading: &Heading| {
        let is_free = |field: &usize| columns.0[*field] == Column::Skipped;
        let called = |name: &str| {
            let is_it = |field: &usize| {
                columns::words(names[*field])
                    .iter()
                    .find(|word| *word != "is")
                    .is_some_and(|word| word == name)
            };
            (0..names.len()).filter(is_free).filter(is_it).min_by_key(|&field| names[field].len())
        };
        Some(([heading.name].iter().chain(heading.also).find_map(|name| called(name))?, *heading))
    };
    let found = wanted.iter().filter_map(field).collect();
    Ok((columns, found))
}

/// Adds a row's value. An empty flag is off.
pub(super) fn push(extra: &mut Extra, row: &Row<'_>, field: usize, shape: &Shape<'_>) -> Result<()> {
    let (typed, Heading { name, is_flag, .. }) =
        (row.fields.get(field).copied().unwrap_or_default(), extra.heading);
    let value = match typed.to_lowercase().as_str() {
        "true" | "yes" if is_flag => Some(1.0),
        "false" | "no" if is_flag => Some(0.0),
        _ if is_flag && fields::is_missing(typed) => Some(0.0),
        _ => shape.decimal.parse(typed),
    };
    let value = value
        .filter(|&value| if is_flag { value == 0.0 || value == 1.0 } else { value.abs() <= LARGEST_NUMBER });
    let wanted = if is_flag { "0 or 1" } else { "a number" };
    let problem = || {
        Error::input(format!(
            "{name} is {}, which is not {wanted}; mend or remove the line",
            text::quoted(typed)
        ))
    };
    extra.values.push(value.ok_or_else(problem)?);
    Ok(())
}
