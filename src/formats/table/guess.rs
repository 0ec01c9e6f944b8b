//! What a table's columns mean, from their numbers alone.

use super::columns::{COLOR, Column, Columns, POSITION, VELOCITY};
use super::shape::Shape;
use crate::error::{Error, Result};
use Column::{Mass, Skipped};
use std::cmp::Ordering;

/// Fewer rows than this can have any sign or pattern by chance.
const TELLING_ROWS: usize = 8;

/// One column's sample of numbers.
struct Numbers {
    field: usize,
    values: Vec<f64>,
}

impl Numbers {
    fn all(&self, test: impl Fn(f64) -> bool) -> bool {
        self.values.iter().copied().all(test)
    }

    /// Masses are never negative, seldom zero, and often all equal.
    fn likeness_to_mass(&self) -> u8 {
        match self.values[..] {
            _ if !self.all(|value| value >= 0.0) || self.all(|value| value == 0.0) => 0,
            _ if !self.all(|value| value > 0.0) => 1,
            [first, _, ..] if self.all(|value| value == first) => 3,
            _ => 2,
        }
    }

    /// Whole numbers that rise, or NBabel's placeholder.
    fn could_be_id(&self) -> bool {
        let rising = self.values.is_sorted_by(|a, b| a < b) && self.values.len() > 2;
        self.all(|value| value.fract() == 0.0) && (rising || self.all(|value| value == -1.0))
    }
}

fn are_colors(three: &[Numbers]) -> bool {
    three.iter().all(|column| column.all(|value| value.fract() == 0.0 && (0.0..=255.0).contains(&value)))
        && three.iter().any(|column| !column.all(|value| value <= 16.0))
}

fn are_normals(three: &[Numbers]) -> bool {
    let rows = three[0].values.len();
    let length_squared = |row: usize| three.iter().map(|column| column.values[row].powi(2)).sum::<f64>();
    rows >= TELLING_ROWS && (0..rows).all(|row| (length_squared(row) - 1.0).abs() < 2e-3)
}

fn triple(three: &[Numbers]) -> [Column; 3] {
    match three {
        _ if are_colors(three) => COLOR,
        _ if are_normals(three) => [Skipped; 3],
        _ => VELOCITY,
    }
}

pub(super) fn columns(shape: &Shape<'_>) -> Result<Columns> {
    let rows: Vec<_> = shape.sample.iter().filter(|row| row.fields.len() >= shape.width).collect();
    let number = |field: usize| rows.iter().map(move |row| shape.decimal.parse(row.fields[field]));
    let fields: Vec<usize> =
        (0..shape.width).filter(|&f| 2 * number(f).flatten().count() > rows.len()).collect();
    let whole =
        |row: usize| fields.iter().all(|&field| shape.decimal.parse(rows[row].fields[field]).is_some());
    let whole: Vec<bool> = (0..rows.len()).map(whole).collect();
    let values =
        |field: usize| number(field).zip(&whole).filter_map(|(n, &whole)| n.filter(|_| whole)).collect();
    let numeric: Vec<Numbers> =
        fields.iter().map(|&field| Numbers { field, values: values(field) }).collect();

    let title_numbers = shape.above.iter().filter(|row| !row.is_comment && row.fields.len() == 1);
    let title_numbers = title_numbers.filter(|row| shape.decimal.parse(row.fields[0]).is_some()).count();
    let meanings = match numeric.len() {
        // The files of Princeton's course begin with the count and a radius.
        5 if title_numbers == 2 => Some([&POSITION[..2], &VELOCITY[..2], &[Mass]].concat()),
        8 if title_numbers == 2 && are_colors(&numeric[5..]) => {
            Some([&POSITION[..2], &VELOCITY[..2], &[Mass], &COLOR].concat())
        }
        // NEMO's lists all masses, then all positions, then all velocities.
        _ if title_numbers > 2 => {
            return Err(Error::input(
                "this lists one quantity after another; write one row per body instead",
            ));
        }
        _ => meanings(&numeric),
    };
    let meanings = meanings.ok_or_else(|| {
        let examples = match numeric.len() {
            4 => "x,y,z,mass or mass,x,y,z",
            7 => "x,y,z,vx,vy,vz,mass or mass,x,y,z,vx,vy,vz",
            _ => "_,x,y,z (_ skips a column)",
        };
        Error::input(format!(
            "cannot tell what its {} columns of numbers mean; add a header, or name them with --set columns={examples}",
            numeric.len()
        ))
    })?;
    let mut columns = vec![Skipped; shape.width];
    for (numbers, meaning) in numeric.iter().zip(meanings) {
        columns[numbers.field] = meaning;
    }
    Ok(Columns(columns))
}

fn meanings(columns: &[Numbers]) -> Option<Vec<Column>> {
    let vectors = |columns: &[Numbers]| -> Option<Vec<Column>> {
        let rest: Vec<Column> = columns.get(3..)?.chunks_exact(3).flat_map(triple).collect();
        let all = [&POSITION[..], &rest].concat();
        (all.len() == columns.len() && Columns(all.clone()).check().is_ok()).then_some(all)
    };
    let first_is = |meaning: Column, rest: Option<Vec<Column>>| Some([vec![meaning], rest?].concat());
    match columns {
        _ if columns.len().is_multiple_of(3) => vectors(columns),
        [id, rest @ ..] if columns.len() == 8 && id.could_be_id() => first_is(Skipped, meanings(rest)),
        [id, rest @ ..] if id.could_be_id() && (id.values.len() >= TELLING_ROWS || columns.len() == 5) => {
            first_is(Skipped, meanings(rest))
        }
        // A laser scan: position, intensity and color.
        [_, _, _, _, color @ ..] if color.len() == 3 && are_colors(color) => {
            Some([&POSITION[..], &[Skipped], &COLOR].concat())
        }
        [first, .., last] if matches!(columns.len(), 4 | 7) => {
            match first.likeness_to_mass().cmp(&last.likeness_to_mass()) {
                Ordering::Greater => first_is(Mass, vectors(&columns[1..])),
                Ordering::Less => Some([vectors(&columns[..columns.len() - 1])?, vec![Mass]].concat()),
                Ordering::Equal => None,
            }
        }
        _ => None,
    }
}
