//! Columns that a model asks for by name, such as a sphere's radius.

use super::fields;
use super::header::Header;
use super::shape::Shape;
use crate::base::bodies::{Content, Heading};
use crate::base::error::{Error, Result};
use crate::base::{color, text};
use crate::io::columns::{self, Column, Columns, LARGEST_NUMBER};
use crate::io::text::Decimal;
use crate::io::{About, metadata};

/// The columns of a table with no header. It may stop after any whole vector, and the extras follow in order.
const PLAIN: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "mass"];

/// The columns, and the field of each extra that the table has.
pub(super) fn find(
    header: Option<&Header>,
    shape: &Shape<'_>,
    wanted: &[Heading],
    about: &mut About,
) -> Result<(Columns, Vec<(usize, Heading)>)> {
    let Some((header, columns)) = header.and_then(|header| Some((header, header.headings.columns()?))) else {
        return by_place(shape, wanted, &mut about.assumed);
    };
    columns.check().map_err(|cause| header.refusal(&cause.to_string()))?;
    let names: Vec<&str> = header.headings.names.iter().map(String::as_str).collect();
    let free = || (0..names.len()).filter(|&field| columns.0[field] == Column::Skipped);
    let field = |heading: &Heading| {
        let words = |field: usize| columns::words(names[field]).into_iter().skip_while(|word| word == "is");
        // A heading may have a unit after the name. A short name with a suffix, such as r_xy, is another
        // quantity.
        let named = free().filter(|&field| words(field).next().is_some_and(|word| word == heading.name));
        let also = || free().find(|&field| heading.also.iter().any(|&name| words(field).eq([name])));
        Some((named.min_by_key(|&field| names[field].len()).or_else(also)?, *heading))
    };
    let found: Vec<(usize, Heading)> = wanted.iter().filter_map(field).collect();
    let is_label = |field: usize| {
        ["", "id", "name", "body", "planet", "label"].contains(&&*names[field].to_lowercase())
            || metadata::is_line(names[field])
    };
    let unused = free().filter(|&field| !is_label(field) && found.iter().all(|(own, _)| *own != field));
    let unused: Vec<&str> = unused.map(|field| names[field]).collect();
    if !unused.is_empty() && found.len() < wanted.len() {
        let known = all_names(wanted).join(", ");
        about.warnings.push(format!(
            "These columns are ignored: {}; the columns are {known}.",
            text::quoted(&unused.join(", "))
        ));
    }
    Ok((columns, found))
}

fn all_names(wanted: &[Heading]) -> Vec<&'static str> {
    PLAIN.into_iter().chain(wanted.iter().map(|heading| heading.name)).collect()
}

fn by_place(
    shape: &Shape<'_>,
    wanted: &[Heading],
    assumed: &mut Vec<String>,
) -> Result<(Columns, Vec<(usize, Heading)>)> {
    let (names, width) = (all_names(wanted), shape.width);
    let has_words = shape.above.last().is_some_and(|row| !row.is_comment && row.fields.len() >= 3);
    if has_words || !(width == 3 || (6..=names.len()).contains(&width)) {
        return Err(Error::input(format!(
            "no header names its {width} columns; put one on top, with x, y, z and any of {}",
            names[3..].join(", ")
        )));
    }
    assumed.push(format!("No header names the columns, so they are taken as {}.", names[..width].join(",")));
    let columns = Columns::parse(&names[..width.min(PLAIN.len())].join(","))?;
    Ok((columns, (PLAIN.len()..width).zip(wanted.iter().copied()).collect()))
}

/// A row's value. An empty flag is off.
pub(super) fn value(heading: &Heading, typed: &str, decimal: Decimal) -> Result<f64> {
    let (name, is_flag) = (heading.name, heading.content == Content::Flag);
    if heading.content == Content::Color {
        return Ok(color::parse(typed)
            .map_or(f64::NAN, |[red, green, blue]| u32::from_be_bytes([0, red, green, blue]).into()));
    }
    let value = match typed.to_lowercase().as_str() {
        "true" | "yes" if is_flag => Some(1.0),
        "false" | "no" if is_flag => Some(0.0),
        _ if is_flag && fields::is_missing(typed) => Some(0.0),
        _ => decimal.parse(typed),
    };
    let is_valid =
        |&value: &f64| if is_flag { value == 0.0 || value == 1.0 } else { value.abs() <= LARGEST_NUMBER };
    value.filter(is_valid).ok_or_else(|| {
        let wanted = if is_flag { "0 or 1" } else { "a number" };
        Error::input(format!(
            "{name} is {}, which is not {wanted}; correct or remove the line",
            text::quoted(typed)
        ))
    })
}
