//! NumPy's `.npy`: a table of numbers with a body in each row or column, or an array of named fields.

mod header;

use super::columns::Columns;
use super::guess::{self, Sample};
use super::layout::{self, Field, Group, Layout, Records, cut_off, read_at};
use super::output::{Sheet, put_float};
use super::scalar::Scalar;
use super::{About, Format, Head};
use crate::error::{Error, Result};
use crate::text;
use header::{Header, MAGIC};
use std::fs::File;
use std::io::{self, Write};

pub(super) const FORMAT: Format = Format { recognizes: |bytes| bytes.starts_with(MAGIC), layout };

const MOST_COLUMNS: u64 = 200;
const SAMPLE_ROWS: u64 = 400;
/// The widths of the tables that can be guessed, which tell a row from a column in a small array.
const USUAL_WIDTHS: [u64; 6] = [3, 4, 6, 7, 8, 9];

fn layout(head: &Head<'_>) -> Result<Layout> {
    let mut file = File::open(head.path).map_err(super::unreadable)?;
    let header = Header::read(&mut file, 0)?;
    if header.end() > head.size {
        return Err(cut_off(&format!("an array of shape {:?}", header.shape), header.end(), head.size));
    }
    let mut about = About::of("NumPy array");
    let group = match (&header.shape[..], &header.fields[..]) {
        (&[rows, columns], [(name, 0, Some(scalar))])
            if name.is_empty() && rows.min(columns) <= MOST_COLUMNS =>
        {
            plain(head, &mut file, &header, ([rows, columns], *scalar), &mut about)?
        }
        (&[rows], [(name, ..), ..]) if !name.is_empty() => named(head, &header, rows, &mut about)?,
        _ => {
            return Err(Error::input(format!(
                "its array of shape {:?} is no table of real numbers; save one of shape (N, 3), with a body in each row",
                header.shape
            )));
        }
    };
    Ok(Layout::new(head.path, about, vec![group]))
}

fn named(head: &Head<'_>, header: &Header, rows: u64, about: &mut About) -> Result<Group> {
    let numbers = || header.fields.iter().filter_map(|(name, at, scalar)| Some((&**name, *at, (*scalar)?)));
    let roles = layout::roles(&numbers().map(|field| field.0).collect::<Vec<&str>>(), head.columns, about)?;
    let fields = roles
        .into_iter()
        .zip(numbers())
        .filter_map(|(role, (_, at, scalar))| Some(Field { role: role?, at, scalar }));
    let feed = layout::stored(head.path, header.start, header.item_bytes);
    Ok(Group::new(rows, vec![Records { bytes: header.item_bytes, fields: fields.collect(), feed }]))
}

fn plain(
    head: &Head<'_>,
    file: &mut File,
    header: &Header,
    (shape, scalar): ([u64; 2], Scalar),
    about: &mut About,
) -> Result<Group> {
    let own_names = column_names(file, header.end());
    let by_column =
        own_names.is_none() && shape[0] < shape[1] && !USUAL_WIDTHS.contains(&shape[1]) && shape[0] >= 3;
    let [rows, width] = if by_column { [shape[1], shape[0]] } else { shape };
    if !(2..=MOST_COLUMNS).contains(&width) {
        return Err(Error::input(format!(
            "its rows have {width} numbers; save an array of shape (N, 3), with a body in each row"
        )));
    }
    let is_interleaved = by_column == header.fortran_order;
    let offset = |row: u64, column: u64| {
        header.start
            + scalar.bytes as u64 * if is_interleaved { row * width + column } else { column * rows + row }
    };
    let mut sample = |column: u64| {
        let values = (0..rows.min(SAMPLE_ROWS))
            .map(|row| Ok(scalar.value(&read_at(file, offset(row, column), scalar.bytes)?)));
        values.collect::<Result<_>>().map(|values| Sample { values })
    };
    let mut samples: Vec<Sample> = Vec::new();
    if own_names.is_none() {
        samples = (0..width).map(&mut sample).collect::<Result<_>>()?;
        let row = |row: usize| samples.iter().map(|column| text::brief(column.values[row], 6)).collect();
        about.preview = (0..About::PREVIEW_ROWS.min(rows as usize)).map(row).collect();
        samples.iter_mut().for_each(|sample| {
            sample.values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = 0.0)
        });
    }
    let columns = match head.columns.map(str::to_owned).or(own_names) {
        Some(columns) => columns,
        None => {
            let guessed = Columns(guess::columns(&samples, &about.preview)?).to_string();
            about.note_guess(&guessed);
            guessed
        }
    };
    about.assumed.extend(by_column.then(|| "Each column of the array is taken as a body.".to_owned()));

    let parts = layout::roles(&vec![""; width as usize], Some(&columns), about)?
        .into_iter()
        .map(|role| (role, scalar));
    let stored = |column: u64| move |bytes: usize| layout::stored(head.path, offset(0, column), bytes);
    let records = if is_interleaved {
        vec![Records::packed(parts, stored(0))]
    } else {
        parts.zip(0..).map(|(part, column)| Records::packed([part], stored(column))).collect()
    };
    Ok(Group::new(rows, records))
}

/// What [`write`] puts after its table.
fn column_names(file: &mut File, at: u64) -> Option<String> {
    let header =
        Header::read(file, at).ok().filter(|header| header.shape.is_empty() && header.item_bytes < 1000)?;
    String::from_utf8(read_at(file, header.start, header.item_bytes).ok()?)
        .ok()
        .filter(|names| Columns::parse(names).is_ok())
}

/// A table of seven columns. A second array follows it with their names, which `np.load` reads only if
/// it is called again on the open file.
pub(super) fn write(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_single = sheet.is_single == [true; 3];
    Header::write(if is_single { "<f4" } else { "<f8" }, &format!("({}, 7)", sheet.count), out)?;
    let mut record = Vec::new();
    for row in sheet.rows() {
        record.clear();
        row.iter().for_each(|&number| put_float(&mut record, number, is_single));
        out.write_all(&record)?;
    }
    let names = Sheet::HOT.join(",");
    Header::write(&format!("|S{}", names.len()), "()", out)?;
    out.write_all(names.as_bytes())
}
