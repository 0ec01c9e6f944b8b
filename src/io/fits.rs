//! FITS tables, binary or ASCII, also packed with gzip. The first table that names positions is read.

use super::binary::{Class, Layout, Scalar, read_at};
use super::columns::{Headings, Schema, name_positions};
use super::text::Decimal;
use super::values::Values;
use super::{About, BinaryFormat, Head, unreadable};
use crate::base::bodies::Numbers;
use crate::base::error::{Error, Result};
use fitsio_pure::bintable::{self, BinaryColumnType};
use fitsio_pure::hdu::{self, Hdu, HduInfo};
use fitsio_pure::table::{self, AsciiColumnFormat};
use fitsio_pure::value::Value;
use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::slice::ChunksExact;

pub(super) const FORMAT: BinaryFormat = BinaryFormat { recognizes, layout };

const MAGIC: &[u8; 9] = b"SIMPLE  =";

fn recognizes(bytes: &[u8]) -> bool {
    let mut start = [0; MAGIC.len()];
    bytes.starts_with(MAGIC) || (MultiGzDecoder::new(bytes).read_exact(&mut start).is_ok() && start == *MAGIC)
}

/// How a column's cells are stored.
#[derive(Clone, Copy)]
enum Storage {
    Binary(Scalar),
    Text,
    /// Digits, in an ASCII table.
    WrittenInteger,
    /// The same, with the number of decimals that a cell with no point has.
    WrittenFloat(usize),
}

struct Column {
    /// The column's byte range within a row.
    place: Range<usize>,
    storage: Storage,
    /// TSCAL and TZERO.
    scaling: (f64, f64),
    /// TNULL, which stands for a missing value: as an integer, and as an ASCII table writes it.
    null: Option<i128>,
    written_null: Option<String>,
}

struct Table {
    start: u64,
    rows: u64,
    row_bytes: usize,
    headings: Headings,
    columns: Vec<Column>,
    unread: Vec<String>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!(
        "its FITS structure is damaged or cut off ({cause}); download or copy the file again"
    ))
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let mut file = File::open(head.path).map_err(unreadable)?;
    if !head.bytes.starts_with(MAGIC) {
        let mut unpacked = tempfile::tempfile().map_err(unreadable)?;
        std::io::copy(&mut MultiGzDecoder::new(file), &mut unpacked).map_err(damaged)?;
        file = unpacked;
    }
    let size = file.metadata().map_err(unreadable)?.len();
    let read_block = |at: usize, block: &mut [u8]| {
        let bytes =
            read_at(&mut file, at as u64, block.len()).or(Err(fitsio_pure::error::Error::UnexpectedEof))?;
        // Headers are ASCII by the standard, and the parser counts on it.
        block
            .iter_mut()
            .zip(bytes)
            .for_each(|(cell, byte)| *cell = if byte.is_ascii() { byte } else { b'?' });
        Ok(())
    };
    let units = hdu::parse_fits_headers(size as usize, read_block).map_err(damaged)?;
    let mut tables: Vec<Table> =
        units.iter().filter_map(|unit| Table::of(unit).transpose()).collect::<Result<_>>()?;
    if tables.is_empty() {
        return Err(Error::input(
            "this FITS file holds an image, and no table; open a catalog of its sources instead",
        ));
    }
    let mut about = About::of("FITS table");
    let placed: Vec<usize> =
        (0..tables.len()).filter(|&index| name_positions(&tables[index].headings)).collect();
    about.warnings.extend(
        (placed.len() > 1).then(|| "It holds several tables, and only the first is read.".to_owned()),
    );
    let Table { start, rows, row_bytes, headings, columns, unread } =
        tables.swap_remove(placed.first().copied().unwrap_or(0));
    about.unread = unread;
    let schema = Schema::named_by(&headings, head.reading.columns, &mut about)?;
    Ok(Layout::decoded((head.path, about, schema), rows, move |rows| {
        let bytes = read_at(
            &mut file,
            start + rows.start * row_bytes as u64,
            (rows.end - rows.start) as usize * row_bytes,
        )?;
        Ok(columns.par_iter().map(|column| column.decode(bytes.chunks_exact(row_bytes))).collect())
    }))
}

impl Table {
    /// Returns `None` for a header and data unit that is not a table, or is one with no columns.
    fn of(unit: &Hdu) -> Result<Option<Self>> {
        let (HduInfo::BinaryTable { naxis1, naxis2, tfields, .. }
        | HduInfo::AsciiTable { naxis1, naxis2, tfields }) = unit.info
        else {
            return Ok(None);
        };
        if naxis1 == 0 {
            return Ok(None);
        } else if tfields > 999 || naxis1.checked_mul(naxis2).is_none_or(|bytes| bytes > unit.data_len) {
            return Err(damaged("a table's size is invalid"));
        }
        let (headings, columns, unread) = Default::default();
        let mut table = Self {
            start: unit.data_start as u64,
            rows: naxis2 as u64,
            row_bytes: naxis1,
            headings,
            columns,
            unread,
        };
        if matches!(unit.info, HduInfo::AsciiTable { .. }) {
            for (number, column) in
                (1..).zip(table::parse_ascii_table_columns(&unit.cards, tfields).map_err(damaged)?)
            {
                let storage = match column.format {
                    AsciiColumnFormat::Character(_) => Storage::Text,
                    AsciiColumnFormat::Integer(_) => Storage::WrittenInteger,
                    AsciiColumnFormat::FloatF(_, decimals)
                    | AsciiColumnFormat::FloatE(_, decimals)
                    | AsciiColumnFormat::DoubleE(_, decimals) => Storage::WrittenFloat(decimals),
                };
                let place = column.tbcol..column.tbcol.saturating_add(column.format.width());
                table.add(unit, number, column.name.unwrap_or_default(), place, storage)?;
            }
            return Ok(Some(table));
        }
        let mut at = 0usize;
        for (number, column) in
            (1..).zip(bintable::parse_binary_table_columns(&unit.cards, tfields).map_err(damaged)?)
        {
            let (name, place) = (column.name.unwrap_or_default(), at..at.saturating_add(column.byte_width));
            at = place.end;
            match (storage(column.col_type), column.repeat) {
                (Some(storage @ Storage::Text), _) | (Some(storage), 1) => {
                    table.add(unit, number, name, place, storage)?
                }
                (Some(storage @ Storage::Binary(scalar)), parts @ (2 | 3)) => {
                    for (part, axis) in ["x", "y", "z"].into_iter().enumerate().take(parts) {
                        let start = place.start.saturating_add(part * scalar.bytes);
                        table.add(
                            unit,
                            number,
                            format!("{name}_{axis}"),
                            start..start.saturating_add(scalar.bytes),
                            storage,
                        )?;
                    }
                }
                _ => table.unread.push(name),
            }
        }
        Ok(Some(table))
    }

    /// Adds the column that the header's keywords give this number, or a part of it.
    fn add(
        &mut self,
        unit: &Hdu,
        number: usize,
        name: String,
        place: Range<usize>,
        storage: Storage,
    ) -> Result<()> {
        if place.end > self.row_bytes {
            return Err(damaged("a column lies outside its row"));
        }
        let value = |keyword: &str| {
            let keyword = format!("{keyword}{number}");
            unit.cards.iter().find(|card| card.keyword_str() == keyword)?.value.as_ref()
        };
        let (null, written_null) = match value("TNULL") {
            Some(&Value::Integer(null)) => (Some(null.into()), None),
            Some(Value::String(null)) => (null.trim().parse().ok(), Some(null.trim().to_owned())),
            _ => (None, None),
        };
        self.headings.push(name, if let Some(Value::String(unit)) = value("TUNIT") { unit } else { "" });
        self.columns.push(Column {
            place,
            storage,
            scaling: bintable::extract_column_scaling(&unit.cards, number),
            null,
            written_null,
        });
        Ok(())
    }
}

fn storage(kind: BinaryColumnType) -> Option<Storage> {
    let class = match kind {
        BinaryColumnType::Ascii | BinaryColumnType::Logical => return Some(Storage::Text),
        BinaryColumnType::Byte => Class::Unsigned,
        BinaryColumnType::Short | BinaryColumnType::Int | BinaryColumnType::Long => Class::Signed,
        BinaryColumnType::Float | BinaryColumnType::Double => Class::Float,
        _ => return None,
    };
    Some(Storage::Binary(Scalar { class, bytes: bintable::binary_type_byte_size(&kind), big_endian: true }))
}

impl Column {
    fn decode(&self, rows: ChunksExact<'_, u8>) -> Values {
        let cells = rows.clone().map(|row| &row[self.place.clone()]);
        let texts = cells
            .clone()
            .map(Values::padded_text)
            .map(|text| if self.written_null.as_ref() == Some(&text) { String::new() } else { text });
        let (scale, zero) = self.scaling;
        let integers = |integers: Vec<Option<i128>>| {
            let integers = integers.iter().map(|&integer| integer.filter(|_| integer != self.null));
            // Unsigned integers are stored as signed ones with an offset.
            if scale == 1.0 && zero.fract() == 0.0 && zero.abs() < 1e20 {
                Values::of_integers(integers.map(|integer| integer?.checked_add(zero as i128)))
            } else {
                Values::Numbers(
                    integers
                        .map(|integer| integer.map_or(f64::NAN, |own| own as f64 * scale + zero))
                        .collect(),
                )
            }
        };
        let mut floats = Numbers::default();
        match self.storage {
            Storage::Text => return Values::Text(texts.collect()),
            Storage::WrittenInteger => return integers(texts.map(|text| text.parse().ok()).collect()),
            Storage::WrittenFloat(decimals) => {
                let divisor = |text: &str| if text.contains('.') { 1.0 } else { 10f64.powf(decimals as f64) };
                floats = texts
                    .map(|text| Decimal::Point.parse(&text).unwrap_or(f64::NAN) / divisor(&text))
                    .collect()
            }
            Storage::Binary(scalar) if scalar.class == Class::Float => {
                scalar.append(rows, self.place.start, &mut floats)
            }
            Storage::Binary(scalar) => {
                return integers(cells.map(|cell| Some(scalar.integer(cell))).collect());
            }
        }
        Values::Numbers(if self.scaling == (1.0, 0.0) {
            floats
        } else {
            floats.iter().map(|own| own * scale + zero).collect()
        })
    }
}
