//! Numbers as CSV, with the fewest digits that read back exactly.

use crate::bodies::{Body, Extra};
use rayon::prelude::*;
use std::io::{self, Write};

const ROWS_PER_TASK: usize = 2048;
const ROWS_AT_ONCE: usize = 16 * ROWS_PER_TASK;

pub(super) fn write(
    bodies: &mut dyn Iterator<Item = Body>,
    extras: &[Extra],
    out: &mut dyn Write,
) -> io::Result<()> {
    let row = |Body { position: x, velocity: v, mass }: Body| [x.x, x.y, x.z, v.x, v.y, v.z, mass];
    write_rows("x,y,z,vx,vy,vz,mass", &mut bodies.map(row), extras, out)
}

pub(crate) fn write_rows<const N: usize>(
    header: &str,
    rows: &mut dyn Iterator<Item = [f64; N]>,
    extras: &[Extra],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        extras.iter().fold(header.to_owned(), |header, extra| header + "," + extra.heading.name)
    )?;
    for first in (0..).step_by(ROWS_AT_ONCE) {
        let batch: Vec<[f64; N]> = rows.take(ROWS_AT_ONCE).collect();
        if batch.is_empty() {
            break;
        }
        let tasks = batch.par_chunks(ROWS_PER_TASK).enumerate();
        for text in tasks
            .map(|(task, rows)| lines(rows, extras, first + task * ROWS_PER_TASK))
            .collect::<Vec<String>>()
        {
            out.write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

/// `first` is the first row's place among the extras.
fn lines<const N: usize>(rows: &[[f64; N]], extras: &[Extra], first: usize) -> String {
    let (mut text, mut digits) = (String::new(), zmij::Buffer::new());
    for (index, row) in (first..).zip(rows) {
        for &number in row {
            text.push_str(digits.format(number));
            text.push(',');
        }
        for Extra { heading, values } in extras {
            let written = digits.format(values[index]);
            text.push_str(if heading.is_flag { written.trim_end_matches(".0") } else { written });
            text.push(',');
        }
        text.pop();
        text.push('\n');
    }
    text
}
