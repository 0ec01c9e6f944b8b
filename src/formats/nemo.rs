//! NEMO's ASCII form: the count, the dimensions and the time, then all masses, all positions and all
//! velocities.

use super::About;
use super::columns::{Column, POSITION, VELOCITY};
use super::layout::{Group, Layout, Records};
use super::scalar::Scalar;
use super::stream::Text;
use super::table::Decimal;
use super::words::Words;
use crate::error::{Error, Result};
use std::path::Path;

/// Nothing, if the text is not in that form.
pub(super) fn layout(path: &Path, text: &Text) -> Option<Result<Layout>> {
    let lines: Vec<&str> = text.head.lines().map(str::trim).filter(|line| !line.is_empty()).take(3).collect();
    let [count, axes, time] = lines[..] else { return None };
    let (rows, time) = (u64::from(count.parse::<u32>().ok()?), Decimal::Point.parse(time)?);
    let axes = axes.parse::<usize>().ok().filter(|axes| (2..=3).contains(axes))?;

    let size = path.metadata().map_or(0, |file| file.len());
    // A number takes two bytes at least, and gzip packs by a thousand at most.
    let packing = if text.head.len() as u64 > size { 1000 } else { 1 };
    if 2 * rows * (1 + 2 * axes as u64) > size * packing {
        return Some(Err(Error::input(format!(
            "line 1 announces {rows} bodies, which its {size} bytes cannot hold; get the file again"
        ))));
    }
    let mut skipped = 3;
    let records = [&[Column::Mass], &POSITION[..axes], &VELOCITY[..axes]].map(|columns| {
        let feed = Words::feed(path, skipped, columns.len() as u64);
        skipped += rows * columns.len() as u64;
        Records::of_columns(columns, Scalar::F64, feed)
    });
    let mut about = About::of("NEMO ASCII");
    about.stated.time = Some(time);
    about
        .assumed
        .push("It is taken as NEMO lists a snapshot: all masses, all positions, all velocities.".to_owned());
    Some(Ok(Layout::new(path, about, vec![Group::new(rows, records.into())])))
}
