//! The files of Princeton's N-body assignment: the count, a radius, and then rows of x, y, vx, vy and a mass,
//! each with a picture's name or a color.

use super::table::Table;
use super::text::{CountedRows, Decimal, SpareRows, Text};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::Result;
use crate::base::units::Units;

pub(super) const FORMAT: TextFormat = TextFormat { recognizes: |text| preamble(text).is_some(), open };

/// The count, the lines up to and with the radius, and whether the rows have colors.
fn preamble(text: &str) -> Option<(u64, usize, bool)> {
    let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let ((_, count), (skipped, radius), (_, row)) = (lines.next()?, lines.next()?, lines.next()?);
    let (count, row) =
        (count.parse().ok().filter(|&count| count > 0)?, Vec::from_iter(row.split_whitespace()));
    let numbers: Vec<Option<f64>> = row.iter().map(|word| Decimal::Point.parse(word)).collect();
    numbers.get(..5)?.iter().try_for_each(|number| number.map(drop))?;
    let has_colors = row.len() == 8 && row[5..].iter().all(|level| level.parse::<u8>().is_ok());
    let is_row = has_colors || matches!(numbers[5..], [] | [None]);
    (is_row && Decimal::Point.parse(radius)? > 0.0).then_some((count, skipped, has_colors))
}

fn open(_: &Head<'_>, text: Text) -> Result<Opened> {
    let (count, skipped, has_colors) = preamble(&text.head).unwrap_or_default();
    let mut about = About::of("Princeton N-body table");
    about.stated.customary = Some(Units::SI);
    let text = text.translated(|text| Ok(CountedRows::new(text, skipped, count, SpareRows::Ignored)))?;
    let usual_columns = Some(if has_colors { "x,y,vx,vy,mass,red,green,blue" } else { "x,y,vx,vy,mass" });
    Ok(Table { usual_columns, ..Table::new(text, about) }.into())
}
