//! NEMO's text forms. A snapshot has the count, the dimensions and the time, then all masses, all positions
//! and all velocities. A table has the count and the time, then a row for each body.

use super::binary::{BodyGroup, Layout, Records, Scalar};
use super::columns::{Column, POSITION, VELOCITY};
use super::table::Table;
use super::text::{CountedRows, Decimal, SpareRows, Text, Words};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::{Error, Result};

pub(super) const SNAPSHOT: TextFormat =
    TextFormat { recognizes: |text| snapshot_preamble(text).is_some(), open: open_snapshot };
pub(super) const TABLE: TextFormat =
    TextFormat { recognizes: |text| table_preamble(text).is_some(), open: open_table };

/// The count, the dimensions and the time.
fn snapshot_preamble(text: &str) -> Option<(u32, usize, f64)> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (count, axes) = (lines.next()?.parse().ok()?, lines.next()?.parse().ok()?);
    (2..=3).contains(&axes).then_some((count, axes, Decimal::Point.parse(lines.next()?)?))
}

fn open_snapshot(head: &Head<'_>, text: Text) -> Result<Opened> {
    let (rows, axes, time) = snapshot_preamble(&text.head).unwrap_or_default();
    let (rows, size) = (u64::from(rows), head.size);
    // A number takes two bytes at least, and gzip packs by a thousand at most.
    if 2 * rows * (1 + 2 * axes as u64) > size * if text.is_packed { 1000 } else { 1 } {
        return Err(Error::input(format!(
            "line 1 announces {rows} bodies, which its {size} bytes cannot hold; download or copy the file again"
        )));
    }
    let mut skipped = 3;
    let records = [&[Column::Mass], &POSITION[..axes], &VELOCITY[..axes]].map(|columns| {
        let feed = Words::feed(head.path, skipped, columns.len() as u64);
        skipped += rows * columns.len() as u64;
        Records::of_columns(columns, Scalar::F64, feed)
    });
    let mut about = About::of("NEMO ASCII");
    about.stated.time = Some(time);
    about
        .assumed
        .push("It is taken as NEMO lists a snapshot: all masses, all positions, all velocities.".to_owned());
    Ok(Layout::new(head.path, about, vec![BodyGroup::new(rows, records.into())]).into())
}

/// The count and the time.
fn table_preamble(text: &str) -> Option<(u64, f64)> {
    let mut lines = text.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let ([count, time], row) = (<[&str; 2]>::try_from(lines.next()?).ok()?, lines.next()?);
    let is_row = row.len() == 7 && row.iter().all(|word| Decimal::Point.parse(word).is_some());
    count.parse().ok().filter(|&count| count > 0 && is_row).zip(Decimal::Point.parse(time))
}

fn open_table(_: &Head<'_>, text: Text) -> Result<Opened> {
    let (count, time) = table_preamble(&text.head).unwrap_or_default();
    let mut about = About::of("NEMO table");
    about.stated.time = Some(time);
    let text = text.translated(|text| Ok(CountedRows::new(text, 1, count, SpareRows::ReadIfAlike)))?;
    Ok(Table::new(text, about).into())
}
