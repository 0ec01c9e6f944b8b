//! Bodies on their way into a file.

use super::assemble::PART_TYPE;
use super::{csv, hdf5, npy, ply, saved};
use crate::bodies::{Body, Details, Numbers};
use crate::error::{Error, Result};
use crate::files::{self, Draft};
use crate::text;
use crate::units::Units;
use std::borrow::Cow;
use std::io;
use std::path::Path;

/// All that a file could say of some bodies. Each format keeps what it has a place for.
pub(crate) struct Sheet<'a> {
    pub(crate) count: usize,
    /// Goes through them, as often as needed, so that a model's need not be copied.
    pub(crate) bodies: Box<dyn Fn() -> Box<dyn Iterator<Item = Body> + 'a> + 'a>,
    pub(crate) details: Cow<'a, Details>,
    /// Whether the positions, the velocities and the masses came as f32.
    pub(crate) is_single: [bool; 3],
    pub(crate) has_velocities: bool,
    pub(crate) has_masses: bool,
    pub(crate) time: f64,
    pub(crate) units: Units,
    /// G and the softening, if they pull each other.
    pub(crate) gravity: Option<(f64, f64)>,
}

/// A column of a sheet's details.
pub(super) struct Other<'a> {
    pub(super) name: String,
    pub(super) is_whole: bool,
    pub(super) bytes: usize,
    source: Source<'a>,
}

enum Source<'a> {
    Numbers(&'a Numbers),
    /// Every so many of these.
    Bytes(&'a [u8], usize),
}

impl Other<'_> {
    pub(super) fn value(&self, row: usize) -> f64 {
        match self.source {
            Source::Numbers(values) => values.get(row),
            Source::Bytes(bytes, step) => bytes[row * step].into(),
        }
    }

    pub(super) fn whole(&self, row: usize) -> u64 {
        if let Source::Numbers(values) = self.source { values.whole(row) } else { self.value(row) as u64 }
    }
}

impl Sheet<'_> {
    pub(super) const HOT: [&'static str; 7] = ["x", "y", "z", "vx", "vy", "vz", "mass"];

    pub(super) fn rows(&self) -> impl Iterator<Item = [f64; 7]> {
        (self.bodies)().map(|Body { position: x, velocity: v, mass }| [x.x, x.y, x.z, v.x, v.y, v.z, mass])
    }

    /// The columns of numbers after [`Self::HOT`], each with a name of its own.
    pub(super) fn others(&self) -> Vec<Other<'_>> {
        let Details { ids, kinds, colors, extras, .. } = &*self.details;
        let mut sources = Vec::from_iter((!ids.is_empty()).then_some(("id", Source::Numbers(ids))));
        sources.extend(kinds.are_gadgets().then_some((PART_TYPE, Source::Bytes(&kinds.codes, 1))));
        for (channel, name) in ["red", "green", "blue"].into_iter().enumerate().filter(|_| !colors.is_empty())
        {
            sources.push((name, Source::Bytes(&colors.as_flattened()[channel..], 3)));
        }
        sources.extend(extras.iter().map(|extra| (&*extra.name, Source::Numbers(&extra.values))));
        let mut others: Vec<Other<'_>> = Vec::new();
        for (name, source) in sources {
            let is_taken =
                |name: &str| Self::HOT.contains(&name) || others.iter().any(|other| other.name == name);
            let (is_whole, bytes) = if let Source::Numbers(values) = source {
                (values.is_whole(), values.bytes())
            } else {
                (true, 1)
            };
            others.push(Other { name: text::unique(name, is_taken), is_whole, bytes, source });
        }
        others
    }
}

pub(super) fn put_float(bytes: &mut Vec<u8>, number: f64, is_single: bool) {
    if is_single { bytes.extend((number as f32).to_le_bytes()) } else { bytes.extend(number.to_le_bytes()) }
}

type Writer = fn(&Sheet<'_>, &mut Draft) -> io::Result<()>;

/// The writers, by extension.
const WRITERS: [(&str, Writer); 5] = [
    ("csv", |sheet, out| csv::write(sheet, out)),
    ("hdf5", hdf5::write),
    ("h5", hdf5::write),
    ("ply", |sheet, out| ply::write(sheet, out)),
    ("npy", |sheet, out| npy::write(sheet, out)),
];

/// A format for bodies.
pub(crate) struct Output(Writer);

impl Output {
    /// The one that a path's extension asks for.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = files::extension(path);
        let found = WRITERS.iter().find(|(known, _)| *known == extension);
        found.map(|&(_, writer)| Self(writer)).ok_or_else(|| {
            let known = WRITERS.map(|(known, _)| format!(".{known}")).join(", ");
            Error::input(format!(
                "cannot write {}: end its name in {known} or .{}",
                path.display(),
                saved::EXTENSION
            ))
        })
    }

    pub(crate) fn write(&self, path: &Path, sheet: &Sheet<'_>) -> Result<()> {
        let written =
            Draft::new(path).and_then(|mut draft| self.0(sheet, &mut draft).and_then(|()| draft.finish()));
        written.map_err(|cause| Error::writing(path, &cause))
    }
}
