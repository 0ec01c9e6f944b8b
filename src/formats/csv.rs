//! Writing CSV, with the fewest digits that read back exactly.

use super::Sheet;
use rayon::prelude::*;
use std::io::{self, Write};

const ROWS_PER_TASK: usize = 2048;
const ROWS_AT_ONCE: usize = 16 * ROWS_PER_TASK;
/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

pub(super) fn write(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (others, names, kinds) = (sheet.others(), &sheet.details.names, &sheet.details.kinds);
    let mut header: Vec<&str> =
        Sheet::HOT.into_iter().chain(others.iter().map(|other| &*other.name)).collect();
    // Types that were numbered in a column of their own are there still.
    let is_numbered =
        |name: &String| name.rsplit_once(' ').is_some_and(|(column, _)| header.contains(&column));
    let has_labels = !kinds.are_gadgets() && !kinds.names.iter().all(is_numbered);
    header.extend(has_labels.then_some("type").into_iter().chain((!names.is_empty()).then_some("name")));

    let more = |row: usize, line: &mut String| {
        for other in &others {
            line.push(',');
            match other.value(row) {
                _ if other.is_whole => line.push_str(&other.whole(row).to_string()),
                value if value.is_nan() => line.push_str("nan"),
                value => line.push_str(zmij::Buffer::new().format(value)),
            }
        }
        for text in kinds
            .name(row)
            .filter(|_| has_labels)
            .into_iter()
            .chain((!names.is_empty()).then(|| names.get(row)))
        {
            line.push(',');
            push_text(line, text);
        }
    };
    write_rows(&header.join(","), &mut sheet.rows(), &more, out)
}

pub(super) fn push_text(line: &mut String, text: &str) {
    let guard = if text.starts_with(FORMULA_STARTS) { "'" } else { "" };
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
