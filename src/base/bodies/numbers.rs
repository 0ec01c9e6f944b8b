//! A column of numbers, as wide as its file had them.

use glam::DVec3;
use rayon::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Numbers {
    F32(Vec<f32>),
    F64(Vec<f64>),
    U32(Vec<u32>),
    U64(Vec<u64>),
}

/// Evaluates one expression for whichever element type `$values` has.
macro_rules! for_any {
    ($numbers:expr, $values:ident => $work:expr) => {
        match $numbers {
            Numbers::F32($values) => $work,
            Numbers::F64($values) => $work,
            Numbers::U32($values) => $work,
            Numbers::U64($values) => $work,
        }
    };
}

#[expect(clippy::unnecessary_cast, reason = "one expression serves all four types")]
impl Numbers {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        for_any!(self, values => values.len())
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn is_whole(&self) -> bool {
        matches!(self, Self::U32(_) | Self::U64(_))
    }

    /// The size of one element.
    pub(crate) fn bytes(&self) -> usize {
        if matches!(self, Self::F32(_) | Self::U32(_)) { 4 } else { 8 }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> f64 {
        for_any!(self, values => values[row] as f64)
    }

    #[inline]
    pub(crate) fn whole(&self, row: usize) -> u64 {
        for_any!(self, values => values[row] as u64)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Copies the numbers from `first` on into `wide`. An empty column copies nothing.
    pub(super) fn widen(&self, first: usize, wide: &mut [f64]) {
        for_any!(self, values => {
            let values = values.get(first..).unwrap_or_default();
            wide.iter_mut().zip(values).for_each(|(wide, &value)| *wide = value as f64);
        });
    }

    pub(crate) fn all(&self, test: impl Fn(f64) -> bool + Sync) -> bool {
        // Checking every number, with no early exit, lets the compiler vectorize the loop.
        for_any!(self, values => {
            values.par_chunks(1 << 14).all(|part| part.iter().fold(true, |all, &value| all & test(value as f64)))
        })
    }

    pub(crate) fn reserve(&mut self, more: usize) {
        for_any!(self, values => values.reserve_exact(more));
    }

    pub(crate) fn resize(&mut self, len: usize, value: f64) {
        for_any!(self, values => values.resize(len, value as _));
    }

    pub(crate) fn scale(&mut self, factor: f64) {
        for_any!(self, values => values.iter_mut().for_each(|value| *value = (*value as f64 * factor) as _));
    }

    /// An empty column stays so.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        match self {
            Self::F32(values) => Self::F32(picked(values, rows)),
            Self::F64(values) => Self::F64(picked(values, rows)),
            Self::U32(values) => Self::U32(picked(values, rows)),
            Self::U64(values) => Self::U64(picked(values, rows)),
        }
    }
}

pub(super) fn picked<T: Copy + Send + Sync>(values: &[T], rows: &[u32]) -> Vec<T> {
    let rows = if values.is_empty() { &[] } else { rows };
    rows.par_iter().with_min_len(1 << 14).map(|&row| values[row as usize]).collect()
}

impl Default for Numbers {
    fn default() -> Self {
        Self::F64(Vec::new())
    }
}

impl FromIterator<f64> for Numbers {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Self::F64(values.into_iter().collect())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Vectors(pub(crate) [Numbers; 3]);

impl Vectors {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0[0].len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> DVec3 {
        DVec3::new(self.0[0].get(row), self.0[1].get(row), self.0[2].get(row))
    }
}

impl FromIterator<DVec3> for Vectors {
    fn from_iter<I: IntoIterator<Item = DVec3>>(vectors: I) -> Self {
        let (x, y, z) = vectors.into_iter().map(<(f64, f64, f64)>::from).collect();
        Self([x, y, z].map(Numbers::F64))
    }
}
