//! Writing CSV, with the fewest digits that read back exactly.

use super::output_table::{OmittedColumns, OutputTable};
use rayon::prelude::*;
use std::io::{self, Write};

const ROWS_PER_TASK: usize = 2048;
const ROWS_AT_ONCE: usize = 16 * ROWS_PER_TASK;
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// A comment would trip `pandas.read_csv`, so the metadata line is the heading of a last column of zeros.
pub(super) fn write(table: &OutputTable<'_>, out: &mut dyn Write) -> io::Result<OmittedColumns> {
    let (others, metadata) = (table.others(), (!table.is_lab).then(|| table.metadata().to_line()));
    let names = OutputTable::HOT
        .into_iter()
        .chain(others.iter().map(|other| &*other.name))
        .chain(metadata.as_deref());
    let more = |row: usize, line: &mut String| {
        for cells in others.iter().map(|other| other.cells) {
            line.push(',');
            match (cells.text(row), cells.integer(row), cells.number(row)) {
                (Some(text), ..) => push_text(line, text),
                (_, Some(integer), _) => line.push_str(&integer.to_string()),
                (.., number) if number.is_nan() => line.push_str("nan"),
                (.., number) => line.push_str(zmij::Buffer::new().format(number)),
            }
        }
        line.extend(metadata.is_some().then_some(",0"));
    };
    write_rows(&Vec::from_iter(names).join(","), &mut table.rows(), &more, out)
        .map(|()| OmittedColumns::new())
}

pub(super) fn push_text(line: &mut String, text: &str) {
    let guard = if text.starts_with(FORMULA_STARTS) && text.parse::<i128>().is_err() { "'" } else { "" };
    if text.contains([',', '"', ';', '|', '#', '\t', '\n', '\r']) {
        line.push_str(&format!("\"{guard}{}\"", text.replace('"', "\"\"")));
    } else {
        line.extend([guard, text]);
    }
}

/// The text that a field was written for.
pub(super) fn unescaped(field: &str) -> std::borrow::Cow<'_, str> {
    let field = field.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(field);
    if field.contains(['"', '\n']) {
        field.replace("\"\"", "\"").replace('\n', " ").into()
    } else {
        field.into()
    }
}

/// `more` may add fields to the line of each row.
pub(crate) fn write_rows<const N: usize>(
    header: &str,
    rows: &mut dyn Iterator<Item = [f64; N]>,
    more: &(dyn Fn(usize, &mut String) + Sync),
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{header}")?;
    for first in (0..).step_by(ROWS_AT_ONCE) {
        let batch: Vec<[f64; N]> = rows.take(ROWS_AT_ONCE).collect();
        if batch.is_empty() {
            break;
        }
        let lines = |(task, rows): (usize, &[[f64; N]])| {
            let (mut text, mut digits) = (String::new(), zmij::Buffer::new());
            for (index, row) in (first + task * ROWS_PER_TASK..).zip(rows) {
                row.iter().for_each(|&number| text.extend([digits.format(number), ","]));
                text.pop();
                more(index, &mut text);
                text.push('\n');
            }
            text
        };
        let texts: Vec<String> = batch.par_chunks(ROWS_PER_TASK).enumerate().map(lines).collect();
        texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}
