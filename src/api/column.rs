//! Columns of values that go with bodies.

use crate::base::bodies::Numbers;
use crate::io::{Cells, Values};

/// A value for each body, such as its `id`, its `part_type` or its `name`.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// NaN stands for a missing value.
    Floats(Vec<f64>),
    /// Identifiers and types.
    Integers(Vec<u64>),
    /// Names and labels.
    Texts(Vec<String>),
}

impl Column {
    pub(super) fn of(cells: Cells<'_>, count: usize) -> Self {
        let rows = 0..count;
        if let Some(integers) = rows.clone().map(|row| cells.integer(row)).collect() {
            Self::Integers(integers)
        } else if let Some(texts) = rows.clone().map(|row| cells.text(row).map(str::to_owned)).collect() {
            Self::Texts(texts)
        } else {
            Self::Floats(rows.map(|row| cells.number(row)).collect())
        }
    }

    pub(super) fn into_values(self) -> Values {
        match self {
            Self::Floats(floats) => Values::Numbers(Numbers::F64(floats)),
            Self::Integers(integers) => Values::Numbers(Numbers::U64(integers)),
            Self::Texts(texts) => Values::Text(texts.iter().collect()),
        }
    }
}
