//! Named columns with one value for each particle.

use super::BLOCK;
use crate::base::bodies::Species;
use crate::base::error::Result;
use crate::base::state::{self, Column, Number, State};
use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A column's name, which saved runs store, and its type.
pub(crate) struct Attribute<T>(&'static str, PhantomData<T>);

impl<T> Attribute<T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

/// A number that stays with a particle. For one that was read from a file, it is the row.
pub(crate) const ID: Attribute<u32> = Attribute::new("id");
/// The discriminant of a [`Species`].
pub(crate) const SPECIES: Attribute<u8> = Attribute::new("species");
/// The galaxy or cluster that a particle belongs to, from 0.
pub(crate) const OBJECT: Attribute<u8> = Attribute::new("object");

/// [`ID`], [`SPECIES`] and [`OBJECT`] are always present. Any other is added by [`Self::fill`].
#[derive(Clone)]
pub(crate) struct Attributes {
    columns: Vec<Column>,
    len: usize,
    revision: u64,
}

impl Default for Attributes {
    fn default() -> Self {
        let columns = [(ID.0, u32::KIND), (SPECIES.0, u8::KIND), (OBJECT.0, u8::KIND)];
        Self { columns: columns.map(|(name, kind)| Column::new(name, kind)).into(), len: 0, revision: 0 }
    }
}

impl Attributes {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// A number that changes with every change of the attributes but those by [`Self::evolving`].
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    fn revise(&mut self) {
        static LAST: AtomicU64 = AtomicU64::new(0);
        self.revision = LAST.fetch_add(1, Relaxed) + 1;
    }

    fn position(&self, name: &str, kind: state::Kind) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name && column.kind == kind)
    }

    /// The values of an attribute, or none if it is absent.
    pub(crate) fn get<T: Number>(&self, attribute: &Attribute<T>) -> &[T] {
        self.position(attribute.0, T::KIND).map_or(&[], |at| cast_slice(self.columns[at].bytes()))
    }

    /// Returns a function from a particle's index to its species.
    pub(crate) fn species(&self) -> impl Fn(usize) -> Species + Copy + Sync {
        let codes = self.get(&SPECIES);
        |index| Species::from_code(codes[index])
    }

    /// The bytes of a column, which is added with zeros if it is absent.
    fn bytes_mut(&mut self, name: &str, kind: state::Kind) -> &mut [u8] {
        let at = self.position(name, kind).unwrap_or_else(|| {
            self.columns.push(Column::new(name, kind));
            self.columns.len() - 1
        });
        self.columns[at].resize(self.len);
        self.columns[at].bytes_mut()
    }

    /// Sets an attribute of the particles in `range`. `value` is given the offset in that range.
    pub(crate) fn fill<T: Number>(
        &mut self,
        attribute: &Attribute<T>,
        range: Range<usize>,
        value: impl Fn(usize) -> T + Sync,
    ) {
        self.revise();
        fill(self.bytes_mut(attribute.0, T::KIND), range, value);
    }

    /// The values of an attribute that changes as a run goes on. The revision stays, so whatever is kept by that must
    /// read them anew after each step.
    pub(crate) fn evolving<T: Number>(&mut self, attribute: &Attribute<T>) -> &mut [T] {
        cast_slice_mut(self.bytes_mut(attribute.0, T::KIND))
    }

    pub(crate) fn has_any(&self, [first, second]: [Species; 2]) -> bool {
        memchr::memchr2(first as u8, second as u8, self.get(&SPECIES)).is_some()
    }

    pub(super) fn remove<T: Number>(&mut self, attribute: &Attribute<T>) -> Option<Vec<T>> {
        let column = self.columns.remove(self.position(attribute.0, T::KIND)?);
        self.revise();
        Some(cast_slice(column.bytes()).to_vec())
    }

    pub(crate) fn resize(&mut self, len: usize) {
        self.columns.iter_mut().for_each(|column| column.resize(len));
        self.len = len;
        self.revise();
    }

    /// Sets every attribute that `source` has. `pick` gives the index there for each offset in `range`.
    pub(super) fn copy_from(
        &mut self,
        range: Range<usize>,
        source: &Self,
        pick: impl Fn(usize) -> usize + Sync,
    ) {
        self.revise();
        for column in &source.columns {
            let (from, to) = (column.bytes(), self.bytes_mut(&column.name, column.kind));
            match column.width() {
                1 => fill(to, range.clone(), |offset| from[pick(offset)]),
                4 => fill(to, range.clone(), |offset| cast_slice::<u8, u32>(from)[pick(offset)]),
                _ => fill(to, range.clone(), |offset| cast_slice::<u8, u64>(from)[pick(offset)]),
            }
        }
    }

    pub(super) fn save(&self, state: &mut State, prefix: &str) {
        let is_own = |name: &str| self.columns.iter().any(|column| column.name == name);
        state.retain(|name| name.strip_prefix(prefix).is_none_or(is_own));
        for column in &self.columns {
            let (name, bytes) = (format!("{prefix}{}", column.name), column.bytes());
            state.raw_column(&name, column.kind, bytes.len()).copy_from_slice(bytes);
        }
    }

    pub(super) fn restore(state: &State, prefix: &str, len: usize) -> Result<Self> {
        let restored = Self { columns: state.nested(prefix).into_columns(), len, revision: 0 };
        let is_missing = |column: &&Column| restored.position(&column.name, column.kind).is_none();
        let is_unfit = |column: &&Column| {
            ![1, 4, 8].contains(&column.width()) || column.bytes().len() != len * column.width()
        };
        match Self::default().columns.iter().find(is_missing).or(restored.columns.iter().find(is_unfit)) {
            Some(column) => Err(state::unusable(&format!("{prefix}{}", column.name))),
            None => Ok(restored),
        }
    }
}

fn fill<T: Number>(bytes: &mut [u8], range: Range<usize>, value: impl Fn(usize) -> T + Sync) {
    let values = cast_slice_mut::<u8, T>(bytes)[range].par_iter_mut().with_min_len(BLOCK);
    values.enumerate().for_each(|(offset, own)| *own = value(offset));
}
