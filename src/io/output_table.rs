//! Bodies that are about to be written to a file, with all their columns and metadata.

use super::Stated;
use super::assemble::PART_TYPE;
use crate::base::bodies::{Body, Details, Kinds, Names, Numbers};
use crate::base::text;
use crate::base::units::{Scales, Units};
use std::borrow::Cow;
use std::collections::HashSet;

/// Everything that could be written about some bodies. Each format keeps what it has a place for.
pub(crate) struct OutputTable<'a> {
    pub(crate) count: usize,
    /// Iterates over the bodies, as often as needed, so that a model's bodies need not be copied.
    pub(crate) bodies: Box<dyn Fn() -> Box<dyn Iterator<Item = Body> + 'a> + 'a>,
    pub(crate) details: Cow<'a, Details>,
    /// Whether the positions, the velocities and the masses came as f32.
    pub(crate) is_single: [bool; 3],
    pub(crate) has_velocities: bool,
    pub(crate) has_masses: bool,
    /// Whether the rows are bodies at several times, which a column of the details gives.
    pub(crate) is_trajectory: bool,
    /// Whether the bodies come from a mechanics lab, whose forces no file of bodies can state.
    pub(crate) is_lab: bool,
    pub(crate) time: f64,
    /// `None` if the units are in doubt, so that a guess is not written as a fact.
    pub(crate) units: Option<Units>,
    /// G and the softening, if they pull each other.
    pub(crate) gravity: Option<(f64, f64)>,
    /// Further metadata, such as the periodic box. A table gets a time only if one is given here.
    pub(crate) stated: Stated,
}

/// The names of the columns that a format had no place for.
pub(super) type OmittedColumns = Vec<String>;

/// A column of a table's details.
pub(crate) struct Other<'a> {
    pub(crate) name: String,
    pub(crate) cells: Cells<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Cells<'a> {
    Numbers(&'a Numbers),
    /// A column of bytes, and the stride between its values.
    Bytes(&'a [u8], usize),
    Text(&'a Names),
    /// The names of the types.
    Labels(&'a Kinds),
}

impl<'a> Cells<'a> {
    /// Returns `None` for a column of numbers.
    pub(crate) fn text(self, row: usize) -> Option<&'a str> {
        match self {
            Self::Text(texts) => Some(texts.get(row)),
            Self::Labels(kinds) => kinds.name(row),
            Self::Numbers(_) | Self::Bytes(..) => None,
        }
    }

    /// Returns `None` for a column of floats or text.
    pub(crate) fn integer(self, row: usize) -> Option<u64> {
        match self {
            Self::Numbers(values) => values.is_whole().then(|| values.whole(row)),
            Self::Bytes(bytes, step) => Some(bytes[row * step].into()),
            Self::Text(_) | Self::Labels(_) => None,
        }
    }

    pub(crate) fn number(self, row: usize) -> f64 {
        if let Self::Numbers(values) = self {
            values.get(row)
        } else {
            self.integer(row).map_or(f64::NAN, |own| own as f64)
        }
    }
}

impl OutputTable<'_> {
    pub(super) const HOT: [&'static str; 7] = ["x", "y", "z", "vx", "vy", "vz", "mass"];

    pub(super) fn rows(&self) -> impl Iterator<Item = [f64; 7]> {
        (self.bodies)().map(|Body { position: x, velocity: v, mass }| [x.x, x.y, x.z, v.x, v.y, v.z, mass])
    }

    /// Returns the metadata that a file needs in order to reopen with the same physics.
    pub(super) fn metadata(&self) -> Stated {
        let mut stated = self.stated;
        stated.scales = self.units.and_then(|units| units.cgs).map_or(stated.scales, Scales::of);
        stated.g = self.units.map(|units| self.gravity.map_or(units.g, |(g, _)| g));
        stated.softening = self.gravity.map(|(_, softening)| softening).or(stated.softening);
        stated
    }

    /// The columns after [`Self::HOT`], each with a name of its own.
    pub(crate) fn others(&self) -> Vec<Other<'_>> {
        let Details { ids, kinds, colors, extras, texts, names, .. } = &*self.details;
        let mut columns = Vec::from_iter((!ids.is_empty()).then_some(("id", Cells::Numbers(ids))));
        columns.extend(kinds.are_gadget_types().then_some((PART_TYPE, Cells::Bytes(&kinds.codes, 1))));
        for (channel, name) in ["red", "green", "blue"].into_iter().enumerate().filter(|_| !colors.is_empty())
        {
            columns.push((name, Cells::Bytes(&colors.as_flattened()[channel..], 3)));
        }
        columns.extend(extras.iter().map(|extra| (&*extra.name, Cells::Numbers(&extra.values))));
        // Types that were numbered in a column of their own are there still.
        let is_numbered = |name: &String| {
            name.rsplit_once(' ').is_some_and(|(column, _)| self.details.extra(column).is_some())
        };
        let has_labels = !kinds.are_gadget_types() && !kinds.names.iter().all(is_numbered);
        columns.extend(has_labels.then_some(("type", Cells::Labels(kinds))));
        columns.extend((!names.is_empty()).then_some(("name", Cells::Text(names))));
        columns.extend(texts.iter().map(|text| (&*text.name, Cells::Text(&text.values))));
        let mut taken: HashSet<String> = Self::HOT.map(str::to_owned).into();
        let named = |(name, cells)| {
            let name = text::unique(name, |name| taken.contains(name));
            taken.insert(name.clone());
            Other { name, cells }
        };
        columns.into_iter().map(named).collect()
    }
}

pub(super) fn put_float(bytes: &mut Vec<u8>, number: f64, is_single: bool) {
    if is_single { bytes.extend((number as f32).to_le_bytes()) } else { bytes.extend(number.to_le_bytes()) }
}
