//! The layout of a binary file: where its numbers lie and what they mean, as its header says.

use super::scalar::Scalar;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::columns::{Column, Role, Schema};
use crate::io::values::Values;
use crate::io::{About, unreadable};
use bytemuck::{BoxBytes, NoUninit};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(in crate::io) struct Layout {
    pub(in crate::io) about: About,
    pub(in crate::io) schema: Schema,
    /// The groups, in the order of the bodies.
    pub(in crate::io) groups: Vec<BodyGroup>,
    /// The files to read. A snapshot that is split into a set has several.
    pub(in crate::io) files: Vec<PathBuf>,
}

/// Bodies that are stored alike.
pub(in crate::io) struct BodyGroup {
    pub(in crate::io) rows: u64,
    /// Gadget's particle type.
    pub(in crate::io) kind: Option<u8>,
    /// The mass of each body, if the header gives it.
    pub(in crate::io) mass: Option<f64>,
    pub(in crate::io) records: Vec<Records>,
    pub(in crate::io) decoded: Vec<Decoded>,
    /// The number of rows that are best read together, such as one HDF5 chunk.
    pub(in crate::io) grain: u64,
}

/// Gives the bytes of these rows' records. It is asked for them in order.
pub(in crate::io) type Feed = Box<dyn FnMut(Range<u64>) -> Result<BoxBytes>>;

/// Columns that their format has to decode itself, such as text and numbers with nulls.
pub(in crate::io) struct Decoded {
    /// A column with no role is passed over.
    pub(in crate::io) roles: Vec<Option<Role>>,
    /// Gives these rows of each column. It is asked for them in order.
    pub(in crate::io) feed: Box<dyn FnMut(Range<u64>) -> Result<Vec<Values>>>,
}

/// Reinterprets numbers as bytes, without copying them.
pub(in crate::io) fn into_bytes(numbers: Vec<impl NoUninit>) -> BoxBytes {
    numbers.into_boxed_slice().into()
}

/// One record for each body of a group, with some of its numbers.
pub(in crate::io) struct Records {
    pub(in crate::io) bytes: usize,
    pub(in crate::io) fields: Vec<Field>,
    pub(in crate::io) feed: Feed,
}

#[derive(Clone, Debug)]
pub(in crate::io) struct Field {
    pub(in crate::io) role: Role,
    /// Bytes into the record.
    pub(in crate::io) at: usize,
    pub(in crate::io) scalar: Scalar,
}

impl Layout {
    pub(in crate::io) fn new(path: &Path, about: About, groups: Vec<BodyGroup>) -> Self {
        Self { about, schema: Schema::default(), groups, files: vec![path.to_owned()] }
    }

    /// Returns the layout of a table whose format decodes all of its columns, in the order of the schema.
    pub(in crate::io) fn decoded(
        (path, about, schema): (&Path, About, Schema),
        rows: u64,
        feed: impl FnMut(Range<u64>) -> Result<Vec<Values>> + 'static,
    ) -> Self {
        let decoded = vec![Decoded { roles: schema.roles.clone(), feed: Box::new(feed) }];
        Self {
            schema,
            ..Self::new(path, about, vec![BodyGroup { decoded, ..BodyGroup::new(rows, Vec::new()) }])
        }
    }
}

impl BodyGroup {
    pub(in crate::io) fn new(rows: u64, records: Vec<Records>) -> Self {
        Self { rows, kind: None, mass: None, records, decoded: Vec::new(), grain: 1 }
    }
}

impl Records {
    /// Numbers side by side. Those with no role are passed over.
    pub(in crate::io) fn packed(
        parts: impl IntoIterator<Item = (Option<Role>, Scalar)>,
        feed: impl FnOnce(usize) -> Feed,
    ) -> Self {
        let (mut bytes, mut fields) = (0, Vec::new());
        for (role, scalar) in parts {
            fields.extend(role.map(|role| Field { role, at: bytes, scalar }));
            bytes += scalar.bytes;
        }
        Self { bytes, fields, feed: feed(bytes) }
    }

    pub(in crate::io) fn of_columns(columns: &[Column], scalar: Scalar, feed: Feed) -> Self {
        Self::packed(columns.iter().map(|&column| (Some(Role::Core(column)), scalar)), |_| feed)
    }
}

/// Records of so many bytes, one after another from `offset` on.
pub(in crate::io) fn stored(path: &Path, offset: u64, bytes: usize) -> Feed {
    let path = path.to_owned();
    Box::new(move |rows| {
        let mut file = File::open(&path).map_err(unreadable)?;
        read_at(&mut file, offset + rows.start * bytes as u64, (rows.end - rows.start) as usize * bytes)
            .map(into_bytes)
    })
}

pub(in crate::io) fn read_at(file: &mut File, offset: u64, count: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    match file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)) {
        Ok(()) => Ok(bytes),
        Err(cause) if cause.kind() != std::io::ErrorKind::UnexpectedEof => Err(unreadable(cause)),
        Err(_) => Err(cut_off(
            "the data",
            offset.saturating_add(count as u64),
            file.metadata().map_or(0, |file| file.len()),
        )),
    }
}

/// The error for something that should go on up to byte `end`.
pub(in crate::io) fn cut_off(what: &str, end: u64, size: u64) -> Error {
    Error::input(format!(
        "it is cut off at byte {}, and {what} should go on to byte {}; download or copy the file again, or wait until it is written",
        text::grouped(size),
        text::grouped(end)
    ))
}

pub(in crate::io) fn damaged(at: u64, cause: &str) -> Error {
    Error::input(format!(
        "byte {}: {cause}; the file is damaged, so download or copy it again",
        text::grouped(at)
    ))
}
