//! One dataset of numbers or text, checked against its file before anything is read.

use super::{OpenFile, failed};
use crate::base::bodies::Numbers;
use crate::base::error::{Error, Result};
use crate::base::{files, text};
use crate::io::binary::{Class, Feed, MOST_PACKING, Scalar, into_bytes};
use crate::io::values::Values;
use bytemuck::{BoxBytes, Pod};
use rust_hdf5::{DatatypeMessage, H5Dataset, H5File, H5Type, StorageLayout};
use std::ops::Range;

/// A chunk is unpacked whole, so a larger one than this would be a large allocation.
const MOST_CHUNK_BYTES: u64 = 1 << 32;

pub(super) struct Dataset {
    set: H5Dataset,
    place: String,
    pub(super) shape: Vec<u64>,
    /// The type that the numbers are returned as, in this machine's byte order, or `None` for text.
    pub(super) scalar: Option<Scalar>,
    /// Whether the numbers need converting: from half precision, or from the fewer bits of SWIFT's lossy filters.
    is_converted: bool,
}

impl Dataset {
    pub(super) fn open(file: &OpenFile, place: &str) -> Result<Self> {
        let opened = file.file.dataset(place).and_then(|set| Ok((set.shape()?, set.datatype()?, set)));
        let (shape, datatype, set) = opened.map_err(|cause| failed(place, &cause))?;
        let scalar = |class: Class, bytes: u32| Scalar {
            class,
            bytes: bytes as usize,
            big_endian: cfg!(target_endian = "big"),
        };
        let (scalar, is_converted) = match datatype {
            DatatypeMessage::FloatingPoint { size: size @ 1..=8, mantissa_size, exponent_size, .. } => {
                let is_ieee = matches!((size, mantissa_size, exponent_size), (4, 23, 8) | (8, 52, 11));
                let fits_single = mantissa_size <= 23 && exponent_size <= 8;
                (Some(scalar(Class::Float, if fits_single { 4 } else { 8 })), !is_ieee)
            }
            DatatypeMessage::FixedPoint { size: size @ (1 | 2 | 4 | 8), signed, bit_precision, .. } => {
                let is_packed = u32::from(bit_precision) != 8 * size;
                let class = if signed { Class::Signed } else { Class::Unsigned };
                (Some(scalar(class, if is_packed { 8 } else { size })), is_packed)
            }
            DatatypeMessage::FixedString { .. } | DatatypeMessage::VarLenString { .. } => (None, false),
            _ => {
                return Err(Error::input(format!(
                    "{place} holds neither plain numbers nor text; save it as floats"
                )));
            }
        };
        let dataset = Self { set, place: place.to_owned(), shape, scalar, is_converted };
        dataset.check_size(file.size)?;
        dataset.check_parts(file).map(|()| dataset)
    }

    /// The elements in each row.
    pub(super) fn width(&self) -> u64 {
        self.shape.iter().skip(1).fold(1, |width, &side| width.saturating_mul(side))
    }

    pub(super) fn chunk_rows(&self) -> u64 {
        self.set.chunk_dims().and_then(|chunk| chunk.first().copied()).unwrap_or(1)
    }

    fn is_virtual(&self) -> bool {
        matches!(self.set.storage_layout(), Ok(StorageLayout::Virtual))
    }

    /// Whether a file of this `size` can hold it.
    fn check_size(&self, size: u64) -> Result<()> {
        let room = match self.set.filters() {
            _ if self.is_virtual() => u64::MAX,
            Ok(filters) if !filters.is_empty() => size.saturating_mul(MOST_PACKING),
            _ => size,
        };
        let bytes = |sides: &[u64]| {
            sides.iter().fold(self.set.element_size() as u64, |all, &side| all.saturating_mul(side))
        };
        let (all, chunk, place) =
            (bytes(&self.shape), bytes(&self.set.chunk_dims().unwrap_or_default()), &self.place);
        if all > room || chunk > room.max(1 << 24) {
            let (claimed, size) = (text::grouped(all.max(chunk)), text::grouped(size));
            return Err(Error::input(format!(
                "{place} claims {claimed} bytes, which a file of {size} cannot hold; download or copy the file again"
            )));
        }
        if chunk > MOST_CHUNK_BYTES {
            let chunk = text::file_size(chunk);
            return Err(Error::input(format!(
                "{place} has chunks of {chunk}, and the limit is 4 GB; rechunk it with h5repack"
            )));
        }
        Ok(())
    }

    /// HDF5 reads a missing part of a virtual dataset as zeros, so each part is looked for first.
    fn check_parts(&self, file: &OpenFile) -> Result<()> {
        let mappings = if self.is_virtual() { self.set.virtual_mappings() } else { Ok(Vec::new()) };
        for mapping in mappings.map_err(|cause| failed(&self.place, &cause))? {
            let (name, dataset) = (&mapping.source_file_name, &mapping.source_dset_name);
            let own = std::path::Path::new(name);
            let beside = |name: &std::path::Path| files::folder_of(&file.path).join(name);
            let places = [beside(own), beside(own.file_name().unwrap_or_default().as_ref()), own.to_owned()];
            let has_it = |file: &H5File| file.dataset(dataset.trim_start_matches('/')).is_ok();
            let is_there = match &**name {
                "." => has_it(&file.file),
                _ => places
                    .iter()
                    .any(|path| H5File::options().no_locking().open(path).is_ok_and(|file| has_it(&file))),
            };
            if !is_there {
                let (place, name) = (&self.place, name.escape_debug());
                return Err(Error::input(format!(
                    "a part of {place} is in {name}, which is missing or not whole; put that file beside this one"
                )));
            }
        }
        Ok(())
    }

    /// The start and the counts of these rows.
    fn slice(&self, rows: Range<u64>) -> (Vec<u64>, Vec<u64>) {
        let (mut starts, mut counts) = (vec![0; self.shape.len()], self.shape.clone());
        (starts[0], counts[0]) = (rows.start, rows.end - rows.start);
        (starts, counts)
    }

    /// The bytes of these rows of a dataset of numbers.
    fn bytes(&self, rows: Range<u64>) -> Result<BoxBytes> {
        fn stored<T: H5Type + Pod>(
            set: &H5Dataset,
            starts: &[u64],
            counts: &[u64],
        ) -> rust_hdf5::Result<BoxBytes> {
            set.read_slice::<T>(starts, counts).map(into_bytes)
        }
        let ((starts, counts), set, scalar) =
            (self.slice(rows), &self.set, self.scalar.unwrap_or(Scalar::F64));
        match (scalar.class, scalar.bytes) {
            (_, bytes) if !self.is_converted => [stored::<u8>, stored::<u16>, stored::<u32>, stored::<u64>]
                [bytes.ilog2() as usize](
                set, &starts, &counts
            ),
            (Class::Float, 4) => set.read_numeric_slice_as::<f32>(&starts, &counts).map(into_bytes),
            (Class::Float, _) => set.read_numeric_slice_as::<f64>(&starts, &counts).map(into_bytes),
            (Class::Signed, _) => set.read_numeric_slice_as::<i64>(&starts, &counts).map(into_bytes),
            (Class::Unsigned, _) => set.read_numeric_slice_as::<u64>(&starts, &counts).map(into_bytes),
        }
        .map_err(|cause| failed(&self.place, &cause))
    }

    pub(super) fn into_feed(self) -> Feed {
        Box::new(move |rows| self.bytes(rows))
    }

    /// The elements of these rows, one row after another.
    pub(super) fn values(&self, rows: Range<u64>) -> Result<Values> {
        let Some(scalar) = self.scalar else {
            let (starts, counts) = self.slice(rows);
            let texts =
                self.set.read_strings_slice(&starts, &counts).map_err(|cause| failed(&self.place, &cause))?;
            return Ok(Values::Text(texts.into_iter().collect()));
        };
        Ok(scalar.decode(self.bytes(rows)?.chunks_exact(scalar.bytes), 0))
    }

    /// Reads all elements of the dataset, which may be a scalar.
    pub(super) fn all_values(&self) -> Result<Values> {
        match self.shape.first() {
            Some(&rows) => self.values(0..rows),
            None => Ok(Values::Numbers(Numbers::F64(self.set.read_numeric_as().unwrap_or(vec![f64::NAN])))),
        }
    }
}
