//! The columns of bodies besides their motion and mass.

use super::numbers::{Numbers, picked};
use super::{Kinds, Names};
use crate::base::color::Srgb;
use std::cell::OnceCell;

/// An f64 holds every integer below this exactly.
const LEAST_INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// Each column is empty, or has a row for every body.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Details {
    pub(crate) ids: Numbers,
    pub(crate) kinds: Kinds,
    pub(crate) colors: Vec<Srgb>,
    pub(crate) names: Names,
    pub(crate) extras: Vec<Extra>,
    pub(crate) texts: Vec<TextColumn>,
    /// Each body's line in its file, if a scene has asked for columns of its own.
    pub(crate) lines: Vec<usize>,
}

/// Any other column of numbers. A body that has no value has NaN.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extra {
    /// The column's name, in lower-case letters, digits and `_`.
    pub(crate) name: String,
    pub(crate) values: Numbers,
}

/// Any other column of text, or of integers too long for an f64 of which some are missing or negative.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TextColumn {
    pub(crate) name: String,
    pub(crate) values: Names,
}

/// A column that a scene asks for by name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Heading {
    pub(crate) name: &'static str,
    /// Alternative headings that the column is recognized by.
    pub(crate) also: &'static [&'static str],
    pub(crate) content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Content {
    Number,
    /// Only 0 and 1.
    Flag,
    /// A color as CSS writes it, which is kept as the number 0xRRGGBB. Any other cell is kept as NaN.
    Color,
}

impl Details {
    /// The extra that says how much light each star of a catalog gives.
    pub(crate) const MAGNITUDE: &str = "absolute_magnitude";

    /// The extras for the specific internal energy of gas, and for the time at which a star formed.
    pub(crate) const ENERGY: &str = "u";
    pub(crate) const BIRTH_TIME: &str = "birth_time";
    /// The names of that energy: ours, Gadget's and SWIFT's.
    pub(crate) const ENERGIES: [&str; 3] = [Self::ENERGY, "internal_energy", "internal_energies"];

    /// The name under which a run carries a column of measurements, which it does not keep up to date.
    pub(crate) fn initial(name: &str) -> String {
        format!("initial_{}", name.strip_prefix("initial_").unwrap_or(name))
    }

    pub(crate) fn internal_energy(&self) -> Option<&Numbers> {
        Self::ENERGIES.into_iter().find_map(|name| self.extra(name))
    }

    pub(crate) fn extra(&self, name: &str) -> Option<&Numbers> {
        self.extras.iter().find(|extra| extra.name == name).map(|extra| &extra.values)
    }

    pub(crate) fn take_extra(&mut self, name: &str) -> Option<Numbers> {
        let index = self.extras.iter().position(|extra| extra.name == name)?;
        Some(self.extras.remove(index).values)
    }

    /// Adds the other columns of a file that a run started from. A body that was added since has no row, and gets no
    /// values. Text and unsigned integers are taken to be labels, which keep their names.
    pub(crate) fn carry(&mut self, file: &Self, rows: impl Iterator<Item = Option<usize>> + Clone) {
        let all_rows = OnceCell::new();
        let all_rows = || {
            all_rows.get_or_init(|| rows.clone().map(|row| Some(row? as u32)).collect::<Option<Vec<u32>>>())
        };
        for Extra { name, values } in &file.extras {
            let is_constant = values.is_whole() || [Self::MAGNITUDE, Self::BIRTH_TIME].contains(&&**name);
            let name = if is_constant { name.clone() } else { Self::initial(name) };
            if let Some(rows) = all_rows() {
                self.extras.push(Extra { name, values: values.picked(rows) });
            } else if values.is_whole() && !values.all(|value| value < LEAST_INEXACT) {
                let digits =
                    |row: Option<usize>| row.map_or(String::new(), |row| values.whole(row).to_string());
                self.texts.push(TextColumn { name, values: rows.clone().map(digits).collect() });
            } else {
                let value = |row: Option<usize>| row.map_or(f64::NAN, |row| values.get(row));
                self.extras.push(Extra { name, values: rows.clone().map(value).collect() });
            }
        }
        for TextColumn { name, values } in &file.texts {
            let text = |row: Option<usize>| row.map_or("", |row| values.get(row));
            self.texts.push(TextColumn { name: name.clone(), values: rows.clone().map(text).collect() });
        }
    }

    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        let extra = |extra: &Extra| Extra { name: extra.name.clone(), values: extra.values.picked(rows) };
        let text =
            |text: &TextColumn| TextColumn { name: text.name.clone(), values: text.values.picked(rows) };
        Self {
            texts: self.texts.iter().map(text).collect(),
            extras: self.extras.iter().map(extra).collect(),
            lines: picked(&self.lines, rows),
            ..self.identities(rows)
        }
    }

    /// The ids, types, colors and names of these rows.
    pub(crate) fn identities(&self, rows: &[u32]) -> Self {
        Self {
            ids: self.ids.picked(rows),
            kinds: Kinds { codes: picked(&self.kinds.codes, rows), names: self.kinds.names.clone() },
            colors: picked(&self.colors, rows),
            names: self.names.picked(rows),
            ..Self::default()
        }
    }
}
