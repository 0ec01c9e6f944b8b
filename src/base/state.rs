//! A model's state as plain data: named columns of numbers. Checkpoints and saved runs are made of it.

use crate::base::error::{Error, Result};
use bytemuck::Pod;

/// A type that a column can hold.
pub(crate) trait Number: Pod + Send + Sync {
    /// The type's code as NumPy spells it: a letter, and the width in bytes.
    const KIND: Kind;
}

pub(crate) type Kind = [u8; 2];

macro_rules! numbers {
    ($($type:ty => $kind:literal),*) => {$(
        impl Number for $type {
            const KIND: Kind = *$kind;
        }
    )*};
}
numbers!(u8 => b"u1", u32 => b"u4", u64 => b"u8", f32 => b"f4", f64 => b"f8");

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    bytes: usize,
    /// Aligned for any [`Number`].
    words: Vec<u64>,
}

impl Column {
    pub(crate) fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), kind, ..Self::default() }
    }

    /// The bytes in each value.
    pub(crate) fn width(&self) -> usize {
        self.kind[1].wrapping_sub(b'0').into()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.bytes]
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.bytes]
    }

    /// Keeps the first `len` values, and adds zeros if there are fewer.
    pub(crate) fn resize(&mut self, len: usize) {
        self.bytes = len * self.width();
        self.words.resize(self.bytes.div_ceil(8), 0);
        self.words.shrink_to(2 * self.words.len());
        bytemuck::cast_slice_mut::<u64, u8>(&mut self.words)[self.bytes..].fill(0);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct State {
    columns: Vec<Column>,
}

impl State {
    /// A column to overwrite. It takes over the memory of one with the same name.
    pub(crate) fn column<T: Number>(&mut self, name: &str, len: usize) -> &mut [T] {
        bytemuck::cast_slice_mut(self.raw_column(name, T::KIND, len * size_of::<T>()))
    }

    pub(crate) fn raw_column(&mut self, name: &str, kind: Kind, bytes: usize) -> &mut [u8] {
        let index = self.columns.iter().position(|column| column.name == name).unwrap_or_else(|| {
            self.columns.push(Column::new(name, kind));
            self.columns.len() - 1
        });
        let column = &mut self.columns[index];
        (column.kind, column.bytes) = (kind, bytes);
        if column.words.len() != bytes.div_ceil(8) {
            column.words = vec![0; bytes.div_ceil(8)];
        }
        column.bytes_mut()
    }

    pub(crate) fn put<T: Number>(&mut self, name: &str, values: &[T]) {
        self.column(name, values.len()).copy_from_slice(values);
    }

    pub(crate) fn raw_columns(&self) -> impl Iterator<Item = (&str, Kind, &[u8])> {
        self.columns.iter().map(|c| (c.name.as_str(), c.kind, c.bytes()))
    }

    pub(crate) fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// Keeps only the columns whose names are wanted.
    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        self.columns.retain(|column| is_wanted(&column.name));
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.name == name)
    }

    pub(crate) fn get<T: Number>(&self, name: &str) -> Result<&[T]> {
        let column = self.raw_columns().find(|&(own, kind, _)| own == name && kind == T::KIND);
        column.and_then(|(.., bytes)| bytemuck::try_cast_slice(bytes).ok()).ok_or_else(|| unusable(name))
    }

    pub(crate) fn exactly<T: Number>(&self, name: &str, len: usize) -> Result<&[T]> {
        Some(self.get(name)?).filter(|values| values.len() == len).ok_or_else(|| unusable(name))
    }

    pub(crate) fn array<T: Number, const N: usize>(&self, name: &str) -> Result<[T; N]> {
        self.get(name)?.try_into().map_err(|_| unusable(name))
    }

    pub(crate) fn one<T: Number>(&self, name: &str) -> Result<T> {
        self.array(name).map(|[value]| value)
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        str::from_utf8(self.get(name)?).map_err(|_| unusable(name))
    }

    /// Adds another's columns, with this before their names.
    pub(crate) fn nest(&mut self, prefix: &str, other: Self) {
        let renamed = |column: Column| Column { name: format!("{prefix}{}", column.name), ..column };
        self.columns.extend(other.columns.into_iter().map(renamed));
    }

    pub(crate) fn nested(&self, prefix: &str) -> Self {
        let own = |column: &Column| {
            Some(Column { name: column.name.strip_prefix(prefix)?.to_owned(), ..column.clone() })
        };
        Self { columns: self.columns.iter().filter_map(own).collect() }
    }

    /// A guess at the size of one with so many bodies.
    pub(crate) fn usual_bytes(count: usize) -> usize {
        count.saturating_mul(48)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.columns.iter().map(|column| column.bytes).sum()
    }
}

/// The error for a column that is missing, or does not fit the others.
pub(crate) fn unusable(name: &str) -> Error {
    Error::input(format!("its column \"{name}\" is missing or does not fit the rest; save the run again"))
}
