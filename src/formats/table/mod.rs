//! Text tables of x, y, z, with or without velocities, masses, colors and a header.

mod columns;
mod extras;
mod fields;
mod guess;
mod header;
mod shape;
#[cfg(test)]
mod tests;

use super::Loaded;
use crate::bodies::{Bodies, Extra, Heading};
use crate::error::{Error, Result};
use crate::text;
use columns::{COLOR, Column, Columns};
use fields::{Decimal, Row, Rows, Separator};
use glam::DVec3;
use shape::Shape;

/// Past this, products of a few such numbers would overflow.
const LARGEST_NUMBER: f64 = 1e60;

pub(super) fn read(text: &str, named_columns: Option<&str>) -> Result<Loaded> {
    read_with(text, named_columns, &[])
}

pub(super) fn read_with(text: &str, named_columns: Option<&str>, wanted: &[Heading]) -> Result<Loaded> {
    let shape = Shape::find(text)?;
    let (mut assumed, mut doubts, mut found) = (Vec::new(), Vec::new(), Vec::new());
    let (columns, self_described) = match named_columns {
        Some(list) => (Columns::parse(list)?, false),
        None if wanted.is_empty() => header::columns(text, &shape, &mut assumed)?,
        None => {
            let columns: Columns;
            (columns, found) = extras::find(text, &shape, wanted, [&mut assumed, &mut doubts])?;
            (columns, true)
        }
    };
    if shape.decimal_in_doubt {
        assumed.push("Commas in numbers are decimal marks, not thousands.".to_owned());
    }

    let name_column = header::name_column(&shape)
        .filter(|&column| columns.0.get(column).is_none_or(|own| *own == Column::Skipped));
    let mut table = Table {
        shape: &shape,
        columns: &columns,
        name_column,
        extra_fields: found.iter().map(|&(field, _)| field).collect(),
        keeps_lines: !wanted.is_empty(),
        bodies: Bodies {
            extras: found.iter().map(|&(_, heading)| Extra { heading, values: Vec::new() }).collect(),
            ..Bodies::default()
        },
        colors: Vec::new(),
    };
    let first_line = shape.first_line;
    let (mut rows, mut row) = (Rows::new(text, shape.separator), Row::default());
    let (mut incomplete, mut totals, mut first_short) = (Vec::new(), Vec::new(), None);
    while rows.read(&mut row) {
        if row.is_comment || row.line < first_line || is_repeated_header(&row, &shape) {
            continue;
        }
        if is_total(&row) {
            totals.push(row.line);
        } else if !table.push(&row).map_err(|error| error.within(format!("line {}", row.line)))? {
            incomplete.push(row.line);
        } else if row.fields.len() < shape.width {
            first_short.get_or_insert(row.line);
        }
    }
    if table.bodies.len() == 0 {
        return Err(Error::input(format!("no row has all of {columns}; check them, or use --set columns=")));
    }
    let warnings = [
        left_out(&incomplete, "a value is missing"),
        left_out(&totals, "a total is not a body"),
        first_short.map(|line| {
            format!("Line {line} has fewer fields than the others; check that none is missing in the middle.")
        }),
    ];
    Ok(Loaded {
        bodies: table.finish(),
        format: "text table".to_owned(),
        columns: columns.to_string(),
        self_described,
        assumed,
        warnings: warnings.into_iter().flatten().chain(doubts).collect(),
    })
}

fn left_out(lines: &[usize], reason: &str) -> Option<String> {
    lines.first().map(|line| match lines.len() {
        1 => format!("Line {line} was left out, because {reason}."),
        count => format!("{count} rows were left out, because {reason}; the first is line {line}."),
    })
}

/// A spreadsheet's closing row.
fn is_total(row: &Row<'_>) -> bool {
    let labels = ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];
    let first =
        row.fields.iter().find(|field| !field.is_empty()).map_or("", |field| field.trim_end_matches(':'));
    labels.iter().any(|label| first.eq_ignore_ascii_case(label))
}

/// Tables joined end to end repeat their header.
fn is_repeated_header(row: &Row<'_>, shape: &Shape<'_>) -> bool {
    shape.above.last().is_some_and(|header| header.fields == row.fields)
}

/// The bodies read so far.
struct Table<'a> {
    shape: &'a Shape<'a>,
    columns: &'a Columns,
    name_column: Option<usize>,
    extra_fields: Vec<usize>,
    keeps_lines: bool,
    bodies: Bodies,
    colors: Vec<[f32; 3]>,
}

impl Table<'_> {
    /// False if the row was left out for a missing value.
    fn push(&mut self, row: &Row<'_>) -> Result<bool> {
        let (found, usual) = (row.fields.len(), self.shape.width.max(self.columns.0.len()));
        // Between spaces an empty field leaves no trace, so any other width means shifted columns.
        let shifted = match self.shape.separator {
            Separator::Spaces => found != self.shape.width,
            Separator::Mark(_) => row.fields.iter().skip(usual).any(|field| !field.is_empty()),
        };
        if shifted || found < self.columns.needed() {
            let expected = if shifted { self.shape.width } else { self.columns.needed() };
            let row = text::quoted(&row.fields.join(" "));
            return Err(Error::input(format!(
                "{row} has {found} fields, not {expected}; mend or remove the line"
            )));
        }
        let (mut position, mut velocity, mut mass, mut color) = (DVec3::ZERO, DVec3::ZERO, 0.0, DVec3::ZERO);
        for (&column, field) in self.columns.0.iter().zip(&row.fields) {
            let slot = match column {
                Column::Skipped => continue,
                Column::Position(axis) => &mut position[axis],
                Column::Velocity(axis) => &mut velocity[axis],
                Column::Color(channel) => &mut color[channel],
                Column::Mass => &mut mass,
            };
            match number(self.shape.decimal, column, field)? {
                Some(number) => *slot = number,
                None if matches!(column, Column::Color(_)) => {}
                None if !matches!(column, Column::Position(_)) && self.is_flagged(row) => {}
                None => return Ok(false),
            }
        }
        for (extra, &field) in self.bodies.extras.iter_mut().zip(&self.extra_fields) {
            extra.values.push(extras::value(&extra.heading, row, field, self.shape)?);
        }
        self.bodies.lines.extend(self.keeps_lines.then_some(row.line));
        let has = |column: Column| self.columns.has(column);
        self.bodies.positions.push(position);
        self.bodies.velocities.extend(has(Column::Velocity(0)).then_some(velocity));
        self.bodies.masses.extend(has(Column::Mass).then_some(mass));
        self.colors.extend(has(COLOR[0]).then_some(color.as_vec3().to_array()));
        if let Some(column) = self.name_column.filter(|_| self.bodies.len() <= Bodies::MOST_NAMED) {
            self.bodies
                .names
                .push(row.fields.get(column).map_or_else(String::new, |name| name.replace('\n', " ")));
        }
        Ok(true)
    }

    /// Such a body is held in place, and needs no velocity or mass.
    fn is_flagged(&self, row: &Row<'_>) -> bool {
        let mut extras = self.bodies.extras.iter().zip(&self.extra_fields);
        extras.any(|(Extra { heading, .. }, &field)| {
            heading.is_flag && extras::value(heading, row, field, self.shape) == Ok(1.0)
        })
    }

    /// Colors may run to 1, 255 or 65535.
    fn finish(mut self) -> Bodies {
        let brightest = self.colors.iter().flatten().copied().fold(0.0, f32::max);
        let full = [1.0, 255.0].into_iter().find(|&full| brightest <= full).unwrap_or(65535.0);
        self.bodies.colors =
            self.colors.iter().map(|rgb| rgb.map(|c| (c / full * 255.0).round() as u8)).collect();
        if self.bodies.len() > Bodies::MOST_NAMED {
            self.bodies.names = Vec::new();
        }
        self.bodies
    }
}

fn number(decimal: Decimal, column: Column, field: &str) -> Result<Option<f64>> {
    let problem = match decimal.parse(field) {
        Some(number) if number.abs() > LARGEST_NUMBER => "is beyond 1e60",
        Some(number) if number < 0.0 && column == Column::Mass => "is negative",
        Some(number) => return Ok(Some(number)),
        None if fields::is_missing(field) => return Ok(None),
        None => "is not a number",
    };
    let (name, field) = (column.name(), text::quoted(field));
    Err(Error::input(format!("{name} is {field}, which {problem}; mend or remove the line")))
}
