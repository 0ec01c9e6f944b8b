//! NumPy's `.npy`: a table of numbers with a body in each row or column, an array of named fields, or a
//! trajectory of shape (T, N, 3).

mod header;
mod write;

pub(super) use header::Header;
pub(super) use write::write;

use super::binary::arrays::{self, Array};
use super::binary::{self, BodyGroup, Decoded, Layout, Records, Scalar, cut_off, read_at};
use super::columns::guess::{self, Sample};
use super::columns::{self, Columns, Headings, MOST_COLUMNS, Role, Schema};
use super::{About, BinaryFormat, Head, Reading, metadata, unreadable};
use crate::base::error::{Error, Result};
use header::{Dtype, Field, MAGIC};
use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::rc::Rc;

pub(super) const FORMAT: BinaryFormat = BinaryFormat { recognizes: |bytes| bytes.starts_with(MAGIC), layout };

/// The widths of the tables that can be guessed, which tell a row from a column in a small array.
const USUAL_WIDTHS: [u64; 6] = [3, 4, 6, 7, 8, 9];

fn layout(head: &Head<'_>) -> Result<Layout> {
    let mut file = File::open(head.path).map_err(unreadable)?;
    let header = Header::read(&mut file, 0)?;
    if header.end() > head.size {
        return Err(cut_off(&format!("an array of shape {:?}", header.shape), header.end(), head.size));
    }
    let trailers = trailers(&mut file, header.end());
    let own_columns = trailers.first().filter(|names| Columns::parse(names).is_ok()).map(String::as_str);
    let reading = Reading { columns: head.reading.columns.or(own_columns), ..*head.reading };
    let (head, mut about) = (Head { reading: &reading, ..*head }, About::of("NumPy array"));
    let mut layout = match (&header.shape[..], &header.fields[..]) {
        (&[rows, columns], [Field { name, dtype: Dtype::Number(scalar), .. }]) if name.is_empty() => {
            plain(&head, &header, ([rows, columns], *scalar), own_columns.is_some(), about)
        }
        ([_, _, _], [Field { name, dtype: Dtype::Number(_), .. }]) if name.is_empty() => {
            let path = head.path.to_owned();
            let items = move |header: &Header| {
                read_at(
                    &mut File::open(&path).map_err(unreadable)?,
                    header.start,
                    (header.end() - header.start) as usize,
                )
            };
            arrays::layout(&head, arrays("pos", header, items, &mut about), about)
        }
        (&[rows], [first, ..]) if !first.name.is_empty() => named(&head, &header, rows, about),
        _ => Err(Error::input(format!(
            "its array of shape {:?} is not a table of real numbers; save one of shape (N, 3), with a body in each row",
            header.shape
        ))),
    }?;
    trailers
        .iter()
        .filter(|line| metadata::is_line(line))
        .for_each(|line| layout.about.stated.read_line(line));
    Ok(layout)
}

/// An array of a file or an archive, or one for each of its fields. `items` reads all that follows the header.
pub(super) fn arrays(
    name: &str,
    header: Header,
    items: impl Fn(&Header) -> Result<Vec<u8>> + Clone + 'static,
    about: &mut About,
) -> Vec<Array> {
    let (header, mut arrays) = (Rc::new(header), Vec::new());
    for field in header.fields.iter().cloned() {
        let name = if field.name.is_empty() { name.to_owned() } else { field.name.clone() };
        if field.dtype == Dtype::Other {
            about.unread.push(name);
            continue;
        }
        let (own, items) = (header.clone(), items.clone());
        let load = move || Ok(field.decode(items(&own)?.chunks_exact(own.item_bytes)));
        arrays.push(Array::new(&name, header.shape.clone(), header.fortran_order, load));
    }
    arrays
}

fn named(head: &Head<'_>, header: &Header, rows: u64, mut about: About) -> Result<Layout> {
    // Fields of text come last, so that `columns` names only those of numbers.
    let (mut numbers, mut texts) = (Vec::new(), Vec::new());
    for field in &header.fields {
        match field.dtype {
            Dtype::Number(scalar) => numbers.push((field, scalar)),
            Dtype::Other => about.unread.extend((!field.name.is_empty()).then(|| field.name.clone())),
            _ => texts.push(field.clone()),
        }
    }
    let names = numbers.iter().map(|(field, _)| &field.name).chain(texts.iter().map(|field| &field.name));
    let schema = Schema::named_by(&Headings::of(&Vec::from_iter(names)), head.reading.columns, &mut about)?;
    let placed = |(role, &(field, scalar)): (&Option<Role>, &(&Field, Scalar))| {
        Some(binary::Field { role: role.clone()?, at: field.at, scalar })
    };
    let (fields, bytes) = (schema.roles.iter().zip(&numbers).filter_map(placed).collect(), header.item_bytes);
    let mut group = BodyGroup::new(
        rows,
        vec![Records { bytes, fields, feed: binary::stored(head.path, header.start, bytes) }],
    );
    if !texts.is_empty() {
        let mut items = binary::stored(head.path, header.start, bytes);
        let feed = move |rows| {
            items(rows).map(|all| texts.iter().map(|field| field.decode(all.chunks_exact(bytes))).collect())
        };
        group.decoded.push(Decoded { roles: schema.roles[numbers.len()..].to_vec(), feed: Box::new(feed) });
    }
    Ok(Layout { schema, ..Layout::new(head.path, about, vec![group]) })
}

fn plain(
    head: &Head<'_>,
    header: &Header,
    (shape, scalar): ([u64; 2], Scalar),
    is_ours: bool,
    mut about: About,
) -> Result<Layout> {
    let by_column = !is_ours && shape[0] < shape[1] && !USUAL_WIDTHS.contains(&shape[1]) && shape[0] >= 3;
    let [rows, width] = if by_column { [shape[1], shape[0]] } else { shape };
    if width > MOST_COLUMNS as u64 {
        return Err(columns::too_many_columns(width as usize));
    } else if width < 2 {
        return Err(Error::input(format!(
            "its rows have {width} numbers; save an array of shape (N, 3), with a body in each row"
        )));
    }
    let is_interleaved = by_column == header.fortran_order;
    let offset = |row: u64, column: u64| {
        header.start
            + scalar.bytes as u64 * if is_interleaved { row * width + column } else { column * rows + row }
    };
    let mut file = File::open(head.path).map_err(unreadable)?;
    let mut sample = |column: u64| {
        let sampled = if is_ours { 0 } else { rows.min(guess::SAMPLE_ROWS as u64) };
        let values =
            (0..sampled).map(|row| Ok(scalar.value(&read_at(&mut file, offset(row, column), scalar.bytes)?)));
        values.collect::<Result<_>>().map(|values| Sample { values })
    };
    let mut samples: Vec<Sample> = (0..width).map(&mut sample).collect::<Result<_>>()?;
    let columns = guess::for_array(&mut samples, head.reading.columns, &mut about)?.to_string();
    about.assumed.extend(by_column.then(|| "Each column of the array is taken as a body.".to_owned()));

    let schema = Schema::named_by(&Headings::of(&vec![""; width as usize]), Some(&columns), &mut about)?;
    let parts = schema.roles.iter().map(|role| (role.clone(), scalar));
    let stored = |column: u64| move |bytes: usize| binary::stored(head.path, offset(0, column), bytes);
    let records = if is_interleaved {
        vec![Records::packed(parts, stored(0))]
    } else {
        parts.zip(0..).map(|(part, column)| Records::packed([part], stored(column))).collect()
    };
    Ok(Layout { schema, ..Layout::new(head.path, about, vec![BodyGroup::new(rows, records)]) })
}

/// The short texts that [`write`] puts after its table: the names of the columns, and the metadata line.
fn trailers(file: &mut File, mut at: u64) -> Vec<String> {
    let next = || {
        file.seek(SeekFrom::Start(at)).ok()?;
        let header = Header::read(file, at)
            .ok()
            .filter(|header| header.shape.is_empty() && header.item_bytes < 1000)?;
        at = header.end();
        String::from_utf8(read_at(file, header.start, header.item_bytes).ok()?).ok()
    };
    std::iter::from_fn(next).take(2).collect()
}
