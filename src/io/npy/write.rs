//! Bodies as an array of shape (N, 7), or a trajectory as one of shape (T, N, 7).

use super::Header;
use crate::io::output_table::{OmittedColumns, OutputTable, put_float};
use crate::io::trajectory::TIME;
use std::io::{self, Write};

/// Two short arrays follow, with the names of the columns and the metadata line. `np.load` reads those only
/// if it is called again on the open file.
pub(in crate::io) fn write(table: &OutputTable<'_>, out: &mut dyn Write) -> io::Result<OmittedColumns> {
    let is_single = table.is_single == [true; 3];
    Header::write(if is_single { "<f4" } else { "<f8" }, &shape(table)?, out)?;
    let mut record = Vec::new();
    for row in table.rows() {
        record.clear();
        row.iter().for_each(|&number| put_float(&mut record, number, is_single));
        out.write_all(&record)?;
    }
    let metadata = crate::io::Stated { time_unit: None, ..table.metadata() };
    for text in [OutputTable::HOT.join(","), metadata.to_line()] {
        Header::write(&format!("|S{}", text.len()), "()", out)?;
        out.write_all(text.as_bytes())?;
    }
    Ok(table.others().into_iter().map(|other| other.name).collect())
}

fn shape(table: &OutputTable<'_>) -> io::Result<String> {
    let Some(times) = table.details.extra(TIME).filter(|_| table.is_trajectory) else {
        return Ok(format!("({}, 7)", table.count));
    };
    let (ids, bodies) = (&table.details.ids, times.iter().take_while(|&time| time == times.get(0)).count());
    let is_in_place = |row: usize| {
        ids.whole(row) == ids.whole(row % bodies) && times.get(row) == times.get(row - row % bodies)
    };
    if !table.count.is_multiple_of(bodies) || !(0..table.count).all(is_in_place) {
        let cause =
            "an array needs the same bodies in the same order at every time; write this trajectory as .csv";
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    Ok(format!("({}, {bodies}, 7)", table.count / bodies))
}
