//! Bodies as the vertices of a binary PLY file.

use crate::formats::output::{Sheet, put_float};
use crate::text;
use std::io::{self, Write};

pub(in crate::formats) fn write(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let time = text::exact(sheet.time);
    writeln!(
        out,
        "ply\nformat binary_little_endian 1.0\ncomment time {time}\nelement vertex {}",
        sheet.count
    )?;
    let float = |is_single: bool| if is_single { "float" } else { "double" };
    let has = |index: &usize| [true, sheet.has_velocities, sheet.has_masses][index / 3];
    let hot: Vec<usize> = (0..Sheet::HOT.len()).filter(has).collect();
    for &index in &hot {
        writeln!(out, "property {} {}", float(sheet.is_single[index / 3]), Sheet::HOT[index])?;
    }
    let mut others = sheet.others();
    // PLY has no integers of 64 bits, and a double would round such an id.
    others.retain(|other| !other.is_whole || (0..sheet.count).all(|row| other.whole(row) <= u32::MAX.into()));
    for other in &others {
        let kind = if other.is_whole {
            ["uint", "uchar"][usize::from(other.bytes == 1)]
        } else {
            float(other.bytes == 4)
        };
        writeln!(out, "property {kind} {}", other.name)?;
    }
    writeln!(out, "end_header")?;

    let mut record = Vec::new();
    for (row, numbers) in sheet.rows().enumerate() {
        record.clear();
        hot.iter().for_each(|&index| put_float(&mut record, numbers[index], sheet.is_single[index / 3]));
        for other in &others {
            if other.is_whole {
                record.extend(&other.whole(row).to_le_bytes()[..other.bytes.min(4)]);
            } else {
                put_float(&mut record, other.value(row), other.bytes == 4);
            }
        }
        out.write_all(&record)?;
    }
    Ok(())
}
