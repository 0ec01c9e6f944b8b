//! What a table's columns mean, from their numbers alone.

use super::columns::{COLOR, Column, Columns, POSITION, VELOCITY};
use crate::error::{Error, Remedy, Result};
use Column::{Mass, Skipped};
use std::cmp::Ordering;

/// Fewer rows than this can have any sign or pattern by chance.
const TELLING_ROWS: usize = 8;

/// One column's sample of numbers.
pub(super) struct Sample {
    pub(super) values: Vec<f64>,
}

impl Sample {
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

/// Whole levels up to 255, or those as shares of 1.
fn are_colors(three: &[Sample]) -> bool {
    let are_levels = |full: f64, slack: f64| {
        let is_level = |level: f64| (level - level.round()).abs() <= slack && (0.0..=255.0).contains(&level);
        three.iter().all(|column| column.all(|value| is_level(value * full)))
    };
    let any = |test: fn(f64) -> bool| three.iter().any(|column| !column.all(|value| !test(value)));
    (are_levels(1.0, 0.0) && any(|value| value > 16.0))
        || (are_levels(255.0, 2e-3) && any(|value| (10.0 * value).fract() != 0.0))
}

fn are_normals(three: &[Sample]) -> bool {
    let rows = three[0].values.len();
    let length_squared = |row: usize| three.iter().map(|column| column.values[row].powi(2)).sum::<f64>();
    rows >= TELLING_ROWS && (0..rows).all(|row| (length_squared(row) - 1.0).abs() < 2e-3)
}

fn triple(three: &[Sample]) -> [Column; 3] {
    match three {
        _ if are_colors(three) => COLOR,
        _ if are_normals(three) => [Skipped; 3],
        _ => VELOCITY,
    }
}

/// What each column means, or else an error that offers the `preview`.
pub(super) fn columns(samples: &[Sample], preview: &[Vec<String>]) -> Result<Vec<Column>> {
    meanings(samples).ok_or_else(|| {
        let examples = match samples.len() {
            4 => "x,y,z,mass or mass,x,y,z",
            7 => "x,y,z,vx,vy,vz,mass or mass,x,y,z,vx,vy,vz",
            _ => "_,x,y,z (_ skips a column)",
        };
        let message = format!(
            "cannot tell what its {} columns of numbers mean; add a header, or name them with --set columns={examples}",
            samples.len()
        );
        Error::input(message).with(Remedy::Columns(preview.to_vec()))
    })
}

fn meanings(columns: &[Sample]) -> Option<Vec<Column>> {
    let vectors = |columns: &[Sample]| -> Option<Vec<Column>> {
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
