//! Parquet tables, packed with Snappy, gzip or Zstandard or not at all.

use super::binary::Layout;
use super::columns::{Headings, Schema};
use super::values::Values;
use super::{About, BinaryFormat, Head, unreadable};
use crate::base::bodies::Numbers;
use crate::base::error::{Error, Result};
use crate::base::panics;
use parquet::basic::{Compression, ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};
use std::fs::File;
use std::ops::Range;

pub(super) const FORMAT: BinaryFormat =
    BinaryFormat { recognizes: |bytes| bytes.starts_with(b"PAR1"), layout };

/// Makes a call into the parquet crate, whose decoders panic at some kinds of damage.
fn checked<T>(call: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    let outcome =
        panics::contain(call).unwrap_or_else(|| Err(ParquetError::General("invalid encoding".to_owned())));
    outcome.map_err(|cause| {
        Error::input(format!("it is damaged or cut off ({cause}); download or copy the file again"))
    })
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let file = File::open(head.path).map_err(unreadable)?;
    let file = checked(|| SerializedFileReader::new(file))?;
    let (metadata, mut about) = (file.metadata(), About::of("Parquet table"));
    for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
        match chunk.compression() {
            Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::GZIP(_) => {}
            Compression::ZSTD(_) if cfg!(feature = "zstd") => {}
            other => {
                let name = other.to_string();
                return Err(Error::input(format!(
                    "this Parquet file is compressed with {}; save it again with Snappy or gzip",
                    name.split('(').next().unwrap_or_default()
                )));
            }
        }
    }
    // Astropy lists the units in the form that ECSV has them.
    let pairs = metadata.file_metadata().key_value_metadata().into_iter().flatten();
    let listing = pairs.filter(|pair| pair.key == "table_meta_yaml").find_map(|pair| pair.value.as_deref());
    let (mut headings, mut columns) = (Headings::default(), Vec::new());
    for (index, column) in metadata.file_metadata().schema_descr().columns().iter().enumerate() {
        if is_readable(column) {
            headings.names.push(column.path().parts().join("_"));
            columns.push((index, column.clone()));
        } else {
            about.unread.extend(column.path().parts().first().cloned());
        }
    }
    headings.read_ecsv_units(listing.unwrap_or_default());
    let mut schema = Schema::named_by(&headings, head.reading.columns, &mut about)?;
    let masks = masks(&columns);
    masks.iter().for_each(|&(_, mask)| schema.roles[mask] = None);
    let rows = metadata
        .row_groups()
        .iter()
        .fold(0u64, |rows, group| rows.saturating_add(group.num_rows().max(0) as u64));
    let mut reader = Reader { file, columns, next_group: 0, rows_left: 0, chunks: Vec::new() };
    Ok(Layout::decoded((head.path, about, schema), rows, move |rows| {
        let mut columns = checked(|| reader.read(rows))?;
        for &(column, mask) in &masks {
            let is_masked = Vec::from_iter(columns[mask].as_text().iter().map(|flag| flag == "true"));
            columns[column].mask(&is_masked);
        }
        Ok(columns)
    }))
}

/// Astropy marks the missing values of `rv` in a column `rv.mask`. These are the places of such pairs.
fn masks(columns: &[(usize, ColumnDescPtr)]) -> Vec<(usize, usize)> {
    let masked = |(mask, (_, own)): (usize, &(usize, ColumnDescPtr))| {
        let name = own.name().strip_suffix(".mask").filter(|_| own.physical_type() == Type::BOOLEAN)?;
        Some((columns.iter().position(|(_, other)| other.name() == name)?, mask))
    };
    columns.iter().enumerate().filter_map(masked).collect()
}

/// Whether a column is read. Lists are not, nor are the rarer types that are stored as bytes.
fn is_readable(column: &ColumnDescriptor) -> bool {
    let is_decimal = column.converted_type() == ConvertedType::DECIMAL;
    column.max_rep_level() == 0
        && match column.physical_type() {
            Type::FIXED_LEN_BYTE_ARRAY if is_decimal => column.type_length() <= 16,
            Type::FIXED_LEN_BYTE_ARRAY => column.logical_type_ref() == Some(&LogicalType::Float16),
            Type::BYTE_ARRAY => !is_decimal,
            other => other != Type::INT96,
        }
}

struct Reader {
    file: SerializedFileReader<File>,
    /// The columns to read, each with its index in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    next_group: usize,
    /// The rows left in the row group that `chunks` are reading.
    rows_left: u64,
    chunks: Vec<ColumnReader>,
}

impl Reader {
    fn read(&mut self, rows: Range<u64>) -> parquet::errors::Result<Vec<Values>> {
        let mut columns = vec![Values::Numbers(Numbers::default()); self.columns.len()];
        let mut wanted = rows.end - rows.start;
        while wanted > 0 {
            if self.rows_left == 0 {
                let group = self.file.get_row_group(self.next_group)?;
                self.chunks = self
                    .columns
                    .iter()
                    .map(|column| group.get_column_reader(column.0))
                    .collect::<parquet::errors::Result<_>>()?;
                (self.next_group, self.rows_left) =
                    (self.next_group + 1, group.metadata().num_rows().max(0) as u64);
            }
            let count = wanted.min(self.rows_left);
            for ((values, chunk), (_, column)) in columns.iter_mut().zip(&mut self.chunks).zip(&self.columns)
            {
                values.append(decode(chunk, column, count as usize)?);
            }
            (wanted, self.rows_left) = (wanted - count, self.rows_left - count);
        }
        Ok(columns)
    }
}

/// The next cells of a column, with `None` for each null.
fn cells<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    rows: usize,
) -> parquet::errors::Result<std::vec::IntoIter<Option<T::T>>> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (read, ..) = reader.read_records(rows, Some(&mut levels), None, &mut values)?;
    levels.resize(read, 0);
    let mut values = values.into_iter();
    let cell = |level: i16| if level == column.max_def_level() { values.next() } else { None };
    Ok(Vec::from_iter(levels.into_iter().map(cell)).into_iter())
}

fn decode(
    chunk: &mut ColumnReader,
    column: &ColumnDescriptor,
    rows: usize,
) -> parquet::errors::Result<Values> {
    use ConvertedType::{UINT_32, UINT_64};
    let is_unsigned = matches!(column.converted_type(), UINT_32 | UINT_64);
    Ok(match chunk {
        ColumnReader::DoubleColumnReader(reader) => {
            Values::Numbers(cells(reader, column, rows)?.map(|cell| cell.unwrap_or(f64::NAN)).collect())
        }
        ColumnReader::FloatColumnReader(reader) => Values::Numbers(Numbers::F32(
            cells(reader, column, rows)?.map(|cell| cell.unwrap_or(f32::NAN)).collect(),
        )),
        ColumnReader::FixedLenByteArrayColumnReader(reader)
            if column.converted_type() == ConvertedType::DECIMAL =>
        {
            // A decimal is big-endian, in two's complement.
            let integer = |bytes: &[u8]| {
                Some(
                    bytes
                        .iter()
                        .fold(-i128::from(bytes.first()? >> 7), |high, &byte| high << 8 | i128::from(byte)),
                )
            };
            integers(cells(reader, column, rows)?.map(|cell| integer(cell?.data())), column)
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            let number = |bytes: &[u8]| Some(half::f16::from_le_bytes(bytes.try_into().ok()?).to_f32());
            let numbers = cells(reader, column, rows)?.map(|cell| cell.and_then(|own| number(own.data())));
            Values::Numbers(Numbers::F32(numbers.map(|number| number.unwrap_or(f32::NAN)).collect()))
        }
        ColumnReader::Int32ColumnReader(reader) => {
            let widened = |own: i32| if is_unsigned { own.cast_unsigned().into() } else { own.into() };
            integers(cells(reader, column, rows)?.map(|cell| cell.map(widened)), column)
        }
        ColumnReader::Int64ColumnReader(reader) => {
            let widened = |own: i64| if is_unsigned { own.cast_unsigned().into() } else { own.into() };
            integers(cells(reader, column, rows)?.map(|cell| cell.map(widened)), column)
        }
        ColumnReader::BoolColumnReader(reader) => {
            let word = |cell: Option<bool>| cell.map_or("", |flag| if flag { "true" } else { "false" });
            Values::Text(cells(reader, column, rows)?.map(word).collect())
        }
        ColumnReader::ByteArrayColumnReader(reader) => {
            let texts =
                cells(reader, column, rows)?.map(|cell| cell.map(|own| Values::padded_text(own.data())));
            Values::Text(texts.map(Option::unwrap_or_default).collect())
        }
        ColumnReader::Int96ColumnReader(_) => return Err(ParquetError::NYI("INT96".to_owned())),
    })
}

/// Converts integers to their logical type: integers, decimals, or dates in ISO form.
fn integers(cells: impl Iterator<Item = Option<i128>> + Clone, column: &ColumnDescriptor) -> Values {
    let nanoseconds: i128 = match column.logical_type_ref() {
        Some(LogicalType::Date) => 86_400_000_000_000,
        Some(LogicalType::Timestamp(timestamp)) => match timestamp.unit {
            TimeUnit::MILLIS => 1_000_000,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1,
        },
        _ if column.converted_type() == ConvertedType::DECIMAL => {
            let unit = 10f64.powi(column.type_scale());
            return Values::Numbers(
                cells.map(|cell| cell.map_or(f64::NAN, |own| own as f64 / unit)).collect(),
            );
        }
        _ => return Values::of_integers(cells),
    };
    let date =
        |cell: Option<i128>| Some(jiff::Timestamp::from_nanosecond(cell? * nanoseconds).ok()?.to_string());
    Values::Text(cells.map(|cell| date(cell).unwrap_or_default().replace("T00:00:00Z", "")).collect())
}
