//! Bodies as the vertices of a binary PLY file.

use crate::base::text;
use crate::io::output_table::{Cells, OmittedColumns, Other, OutputTable, put_float};
use std::io::{self, Write};

/// The types that a column is written as.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Property {
    Uchar,
    Uint,
    Float,
    Double,
}

impl Property {
    /// PLY has no text and no integers of 64 bits, and a double would round a long one.
    fn of(cells: Cells<'_>) -> Option<Self> {
        match cells {
            Cells::Bytes(..) => Some(Self::Uchar),
            Cells::Numbers(values) if !values.is_whole() => Some(Self::float(values.bytes() == 4)),
            Cells::Numbers(values) if values.all(|value| value <= u32::MAX.into()) => Some(Self::Uint),
            Cells::Numbers(values) => values.all(|value| value < 9e15).then_some(Self::Double),
            Cells::Text(_) | Cells::Labels(_) => None,
        }
    }

    fn float(is_single: bool) -> Self {
        if is_single { Self::Float } else { Self::Double }
    }

    fn name(self) -> &'static str {
        ["uchar", "uint", "float", "double"][self as usize]
    }

    fn put(self, number: f64, record: &mut Vec<u8>) {
        match self {
            Self::Uchar => record.push(number as u8),
            Self::Uint => record.extend((number as u32).to_le_bytes()),
            Self::Float | Self::Double => put_float(record, number, self == Self::Float),
        }
    }
}

pub(in crate::io) fn write(table: &OutputTable<'_>, out: &mut dyn Write) -> io::Result<OmittedColumns> {
    let has = |index: &usize| [true, table.has_velocities, table.has_masses][index / 3];
    let hot = (0..OutputTable::HOT.len())
        .filter(has)
        .map(|index| (index, Property::float(table.is_single[index / 3])));
    let (hot, mut others, mut left_out) = (Vec::from_iter(hot), Vec::new(), Vec::new());
    for Other { name, cells } in table.others() {
        match Property::of(cells) {
            Some(property) => others.push((name, cells, property)),
            None => left_out.push(name),
        }
    }
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment time {}", text::exact(table.time))?;
    writeln!(out, "comment {}\nelement vertex {}", table.metadata().to_line(), table.count)?;
    let names = hot.iter().map(|&(index, property)| (OutputTable::HOT[index], property));
    for (name, property) in names.chain(others.iter().map(|(name, _, property)| (&**name, *property))) {
        writeln!(out, "property {} {name}", property.name())?;
    }
    writeln!(out, "end_header")?;

    let mut record = Vec::new();
    for (row, numbers) in table.rows().enumerate() {
        record.clear();
        hot.iter().for_each(|&(index, property)| property.put(numbers[index], &mut record));
        others.iter().for_each(|(_, cells, property)| property.put(cells.number(row), &mut record));
        out.write_all(&record)?;
    }
    Ok(left_out)
}
