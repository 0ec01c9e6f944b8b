//! Guesses the meaning of a table's columns from their numbers alone.

use super::{COLOR, Column, Columns, POSITION, VELOCITY};
use crate::base::error::{Error, Remedy, Result};
use crate::base::text;
use crate::io::About;
use Column::{Mass, Skipped, Time};
use std::cmp::Ordering;

/// The number of rows that the guess is made from.
pub(in crate::io) const SAMPLE_ROWS: usize = 400;
/// Fewer rows than this can have any sign or pattern by chance.
const TELLING_ROWS: usize = 8;

/// One column's sample of numbers.
pub(in crate::io) struct Sample {
    pub(in crate::io) values: Vec<f64>,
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

    /// Whether the column is a row number: in order from 0 or 1, or in a longer table in any order.
    fn is_counting(&self) -> bool {
        let mut sorted = self.values.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let is_run = self.all(|value| value.fract() == 0.0) && sorted.is_sorted_by(|a, b| a + 1.0 == *b);
        let is_from_the_start = matches!(sorted[..], [0.0 | 1.0, _, _, ..]) && sorted == self.values;
        is_run && (is_from_the_start || sorted.len() >= TELLING_ROWS)
            || (self.could_be_id() && self.values.len() >= TELLING_ROWS)
    }

    /// Whether each value is near the last, as along an orbit.
    fn is_smooth(&self) -> bool {
        let (low, high) =
            self.values.iter().fold((f64::MAX, f64::MIN), |(low, high), &own| (low.min(own), high.max(own)));
        self.values.is_sorted_by(|a, b| (a - b).abs() <= 0.3 * (high - low))
    }

    /// The rows at each time, if it holds the times of a trajectory in even steps.
    fn rows_per_time(&self) -> Option<usize> {
        let runs: Vec<&[f64]> = self.values.chunk_by(|a, b| a == b).collect();
        let [first, second, _, _, ..] = runs[..] else { return None };
        let step = second[0] - first[0];
        let is_even =
            |a: &&[f64], b: &&[f64]| a.len() == first.len() && (b[0] - a[0] - step).abs() < 0.02 * step;
        (self.values.len() >= TELLING_ROWS && runs.is_sorted_by(is_even)).then_some(first.len())
    }

    /// Returns every `rows`-th value, which are one body's in a trajectory of that many bodies.
    fn every(&self, rows: usize) -> Self {
        Self { values: self.values.iter().copied().step_by(rows).collect() }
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

/// Returns the meaning of each column, or else an error that shows the `preview`.
pub(in crate::io) fn columns(samples: &[Sample], preview: &[Vec<String>]) -> Result<Vec<Column>> {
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

/// The columns of a plain array, which the user may have `named`. `about` gets the preview and the guess.
pub(in crate::io) fn for_array(
    samples: &mut [Sample],
    named: Option<&str>,
    about: &mut About,
) -> Result<Columns> {
    let row = |row: usize| samples.iter().map(|column| text::brief(column.values[row], 6)).collect();
    about.preview = (0..About::PREVIEW_ROWS.min(samples[0].values.len())).map(row).collect();
    samples
        .iter_mut()
        .flat_map(|sample| &mut sample.values)
        .filter(|own| own.is_nan())
        .for_each(|own| *own = 0.0);
    match named {
        Some(list) => Columns::parse(list),
        None => columns(samples, &about.preview).map(Columns).inspect(|guessed| about.note_guess(guessed)),
    }
}

/// A time in even steps, perhaps each body's number, and then positions that follow smooth paths.
fn trajectory(columns: &[Sample]) -> Option<Vec<Column>> {
    let (time, rest) = columns.split_first().filter(|_| columns.len() > 3)?;
    let bodies = time.rows_per_time().filter(|_| !time.is_counting())?;
    let has_ids =
        bodies > 1 && rest[0].values[..bodies].is_sorted_by(|a, b| a.fract() == 0.0 && a + 1.0 == *b);
    let rest = &rest[usize::from(has_ids)..];
    let others = match rest.len() {
        4 if rest[0].likeness_to_mass() < 2 && rest[3].likeness_to_mass() < 2 => {
            [&POSITION[..2], &VELOCITY[..2]].concat()
        }
        // A circular orbit at speed 1 is no list of normals.
        6 => [POSITION, VELOCITY].concat(),
        _ => meanings(rest)?,
    };
    let is_path = rest.iter().all(|column| column.every(bodies).is_smooth());
    is_path.then(|| [&[Time, Skipped][..=usize::from(has_ids)], &others].concat())
}

fn meanings(columns: &[Sample]) -> Option<Vec<Column>> {
    let vectors = |columns: &[Sample]| -> Option<Vec<Column>> {
        let rest: Vec<Column> = columns.get(3..)?.chunks_exact(3).flat_map(triple).collect();
        let all = [&POSITION[..], &rest].concat();
        (all.len() == columns.len() && Columns(all.clone()).check().is_ok()).then_some(all)
    };
    let first_is = |meaning: Column, rest: Option<Vec<Column>>| Some([vec![meaning], rest?].concat());
    if let Some(found) = trajectory(columns) {
        return Some(found);
    }
    match columns {
        [_, _] => Some(POSITION[..2].to_vec()),
        _ if columns.len().is_multiple_of(3) => vectors(columns),
        [id, rest @ ..] if columns.len() == 8 && id.could_be_id() => first_is(Skipped, meanings(rest)),
        [id, rest @ ..] if id.is_counting() || (id.could_be_id() && columns.len() == 5) => {
            first_is(Skipped, meanings(rest))
        }
        [rest @ .., id] if id.is_counting() => Some([meanings(rest)?, vec![Skipped]].concat()),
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
