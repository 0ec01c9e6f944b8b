//! Where a file's numbers lie and what they mean, as its header says.

use super::About;
use super::columns::{Column, Columns};
use super::roles::Role;
use super::scalar::Scalar;
use crate::error::{Error, Result};
use crate::text;
use bytemuck::{BoxBytes, NoUninit};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(super) struct Layout {
    pub(super) about: About,
    /// In the order of the bodies.
    pub(super) groups: Vec<Group>,
    /// More than one, for a set.
    pub(super) files: Vec<PathBuf>,
}

/// Bodies that are stored alike.
pub(super) struct Group {
    pub(super) rows: u64,
    /// Gadget's particle type.
    pub(super) kind: Option<u8>,
    /// That of each, if the header gives it.
    pub(super) mass: Option<f64>,
    pub(super) records: Vec<Records>,
    /// So many rows are best read together.
    pub(super) grain: u64,
}

/// Gives the bytes of these rows' records. It is asked for them in order.
pub(super) type Feed = Box<dyn FnMut(Range<u64>) -> Result<BoxBytes>>;

/// Without copying them.
pub(super) fn into_bytes(numbers: Vec<impl NoUninit>) -> BoxBytes {
    numbers.into_boxed_slice().into()
}

/// One record for each body of a group, with some of its numbers.
pub(super) struct Records {
    pub(super) bytes: usize,
    pub(super) fields: Vec<Field>,
    pub(super) feed: Feed,
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) role: Role,
    /// Bytes into the record.
    pub(super) at: usize,
    pub(super) scalar: Scalar,
}

impl Layout {
    pub(super) fn new(path: &Path, about: About, groups: Vec<Group>) -> Self {
        Self { about, groups, files: vec![path.to_owned()] }
    }
}

impl Group {
    pub(super) fn new(rows: u64, records: Vec<Records>) -> Self {
        Self { rows, kind: None, mass: None, records, grain: 1 }
    }
}

impl Records {
    /// Numbers side by side. Those with no role are passed over.
    pub(super) fn packed(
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

    pub(super) fn of_columns(columns: &[Column], scalar: Scalar, feed: Feed) -> Self {
        Self::packed(columns.iter().map(|&column| (Some(Role::Core(column)), scalar)), |_| feed)
    }
}

/// The roles of fields with these names, unless the user has `named` them otherwise.
pub(super) fn roles(names: &[&str], named: Option<&str>, about: &mut About) -> Result<Vec<Option<Role>>> {
    let found = || {
        let names = text::quoted(&names.join(", "));
        Error::input(format!("its fields {names} do not include x, y and z; name them with --set columns="))
    };
    let columns = named.map_or_else(|| Columns::from_header(names).ok_or_else(found), Columns::parse)?;
    columns.check()?;
    if columns.needed() > names.len() {
        return Err(Error::input(format!("it has only {} columns; name no more than that", names.len())));
    }
    about.stated.scales = columns.scales(names);
    about.columns = Some(columns.to_string());
    Ok(Role::of_fields(&columns, names, names.len()))
}

/// Records of so many bytes, one after another from `offset` on.
pub(super) fn stored(path: &Path, offset: u64, bytes: usize) -> Feed {
    let path = path.to_owned();
    Box::new(move |rows| {
        let mut file = File::open(&path).map_err(super::unreadable)?;
        read_at(&mut file, offset + rows.start * bytes as u64, (rows.end - rows.start) as usize * bytes)
            .map(into_bytes)
    })
}

pub(super) fn read_at(file: &mut File, offset: u64, count: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    match file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)) {
        Ok(()) => Ok(bytes),
        Err(cause) if cause.kind() != std::io::ErrorKind::UnexpectedEof => Err(super::unreadable(cause)),
        Err(_) => Err(cut_off(
            "the data",
            offset.saturating_add(count as u64),
            file.metadata().map_or(0, |file| file.len()),
        )),
    }
}

/// The error for something that should go on up to byte `end`.
pub(super) fn cut_off(what: &str, end: u64, size: u64) -> Error {
    Error::input(format!(
        "it is cut off at byte {}, and {what} should go on to byte {}; get the file again, or wait until it is written",
        text::grouped(size),
        text::grouped(end)
    ))
}

pub(super) fn damaged(at: u64, cause: &str) -> Error {
    Error::input(format!("byte {}: {cause}; the file is damaged, so get it again", text::grouped(at)))
}
