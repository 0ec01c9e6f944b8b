//! Bodies as CSV, with the fewest digits that read back exactly.

use crate::bodies::Body;
use rayon::prelude::*;
use std::io::{self, Write};

const ROWS_PER_TASK: usize = 2048;
const ROWS_AT_ONCE: usize = 16 * ROWS_PER_TASK;

pub(super) fn write(bodies: &mut dyn Iterator<Item = Body>, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(b"x,y,z,vx,vy,vz,mass\n")?;
    loop {
        let batch: Vec<Body> = bodies.take(ROWS_AT_ONCE).collect();
        if batch.is_empty() {
            return Ok(());
        }
        for text in batch.par_chunks(ROWS_PER_TASK).map(rows).collect::<Vec<String>>() {
            out.write_all(text.as_bytes())?;
        }
    }
}

fn rows(bodies: &[Body]) -> String {
    let (mut text, mut digits) = (String::new(), zmij::Buffer::new());
    for Body { position: x, velocity: v, mass } in bodies {
        for number in [x.x, x.y, x.z, v.x, v.y, v.z] {
            text.push_str(digits.format(number));
            text.push(',');
        }
        text.push_str(digits.format(*mass));
        text.push('\n');
    }
    text
}
