//! A column as it is read from a file: numbers or text.

use crate::base::bodies::{Names, Numbers};
use crate::base::text;

/// An f64 holds every integer below this exactly.
const EXACT_INTEGERS: u64 = 1 << 53;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Values {
    Numbers(Numbers),
    Text(Names),
}

impl Values {
    /// The narrowest column that keeps these integers exact, where `None` is a missing value.
    pub(super) fn of_integers(integers: impl Iterator<Item = Option<i128>> + Clone) -> Self {
        let unsigned = integers.clone().map(|integer| u64::try_from(integer?).ok());
        if let Some(unsigned) = unsigned.collect() {
            Self::Numbers(Numbers::U64(unsigned))
        } else if integers.clone().flatten().all(|integer| integer.unsigned_abs() < EXACT_INTEGERS.into()) {
            Self::Numbers(integers.map(|integer| integer.map_or(f64::NAN, |own| own as f64)).collect())
        } else {
            Self::Text(
                integers.map(|integer| integer.map(|own| own.to_string()).unwrap_or_default()).collect(),
            )
        }
    }

    /// A cell of text without the spaces or NULs that pad it.
    pub(super) fn padded_text(bytes: &[u8]) -> String {
        String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(texts) => texts.len(),
        }
    }

    /// The memory that all rows take.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len() * numbers.bytes(),
            Self::Text(texts) => texts.bytes(),
        }
    }

    pub(super) fn numbers(&self) -> Option<&Numbers> {
        if let Self::Numbers(numbers) = self { Some(numbers) } else { None }
    }

    pub(super) fn picked(&self, rows: &[u32]) -> Self {
        match self {
            Self::Numbers(numbers) => Self::Numbers(numbers.picked(rows)),
            Self::Text(texts) => Self::Text(texts.picked(rows)),
        }
    }

    /// Converts the column to text, in which a missing number is empty.
    pub(super) fn as_text(&mut self) -> &mut Names {
        if let Self::Numbers(numbers) = self {
            let written = |row: usize| match numbers.get(row) {
                _ if numbers.is_whole() => numbers.whole(row).to_string(),
                number if number.is_nan() => String::new(),
                number => text::exact(number),
            };
            *self = Self::Text((0..numbers.len()).map(written).collect());
        }
        let Self::Text(texts) = self else { unreachable!("it has just been converted") };
        texts
    }

    /// Adds rows. If their type is another, the column changes to one that holds both exactly.
    pub(super) fn append(&mut self, mut more: Self) {
        use Numbers::{F32, F64, U64};
        let fits_f64 = |numbers: &Numbers| !numbers.is_whole() || numbers.all(|n| n < EXACT_INTEGERS as f64);
        match (&mut *self, &more) {
            (Self::Numbers(F32(all)), Self::Numbers(F32(more))) => all.extend(more),
            (Self::Numbers(F64(all)), Self::Numbers(F64(more))) => all.extend(more),
            (Self::Numbers(U64(all)), Self::Numbers(U64(more))) => all.extend(more),
            (all, _) if all.len() == 0 => *all = more,
            (_, more) if more.len() == 0 => {}
            (Self::Numbers(F64(all)), Self::Numbers(more)) if fits_f64(more) => all.extend(more.iter()),
            (Self::Numbers(all), Self::Numbers(more)) if fits_f64(all) && fits_f64(more) => {
                *all = all.iter().chain(more.iter()).collect()
            }
            _ => self.as_text().append(more.as_text()),
        }
    }

    /// Takes the value out of each row that is masked.
    pub(super) fn mask(&mut self, is_masked: &[bool]) {
        let rows = (0..self.len()).zip(is_masked).map(|(row, is_masked)| (!is_masked).then_some(row));
        *self = match &*self {
            Self::Text(texts) => Self::Text(rows.map(|row| row.map_or("", |row| texts.get(row))).collect()),
            Self::Numbers(own) if own.is_whole() => {
                Self::of_integers(rows.map(|row| Some(own.whole(row?).into())))
            }
            Self::Numbers(own) => {
                Self::Numbers(rows.map(|row| row.map_or(f64::NAN, |row| own.get(row))).collect())
            }
        }
    }

    /// Adds rows that have no value.
    pub(super) fn append_missing(&mut self, rows: usize) {
        match self {
            Self::Text(texts) => (0..rows).for_each(|_| texts.push("")),
            Self::Numbers(numbers) if !numbers.is_whole() => numbers.resize(numbers.len() + rows, f64::NAN),
            Self::Numbers(_) => self.append(Self::Numbers(Numbers::F64(vec![f64::NAN; rows]))),
        }
    }
}
