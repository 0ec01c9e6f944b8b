//! The columns of bodies besides their motion and mass.

use super::numbers::{Numbers, picked};
use super::{Kinds, Names};
use crate::base::color::Srgb;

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

    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        let extra = |extra: &Extra| Extra { name: extra.name.clone(), values: extra.values.picked(rows) };
        let text =
            |text: &TextColumn| TextColumn { name: text.name.clone(), values: text.values.picked(rows) };
        Self {
            texts: self.texts.iter().map(text).collect(),
            extras: self.extras.iter().map(extra).collect(),
            lines: picked(&self.lines, rows),
            ..self.lasting(rows)
        }
    }

    /// The columns of these rows that still hold once the bodies have moved.
    pub(crate) fn lasting(&self, rows: &[u32]) -> Self {
        Self {
            ids: self.ids.picked(rows),
            kinds: Kinds { codes: picked(&self.kinds.codes, rows), names: self.kinds.names.clone() },
            colors: picked(&self.colors, rows),
            names: self.names.picked(rows),
            ..Self::default()
        }
    }
}
