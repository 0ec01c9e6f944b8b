//! The columns that make a body, and what each column of a file is used for.

pub(super) mod guess;
mod headings;
mod schema;
mod wide;

pub(super) use headings::{Headings, are_orbital_elements, is_quantity, words};
pub(super) use schema::{Role, Schema, too_many_columns};

use crate::base::error::{Error, Result};
use crate::base::text;
use std::fmt;

/// Past this, products of a few such numbers would overflow.
pub(super) const LARGEST_NUMBER: f64 = 1e60;
pub(super) const MOST_COLUMNS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Column {
    Position(usize),
    Velocity(usize),
    Mass,
    /// G times the mass.
    Gm,
    Color(usize),
    Time,
    Sky(Sky),
    Skipped,
}

/// The columns that a star catalog has in place of a position and a velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Sky {
    Ra,
    Dec,
    /// Galactic longitude.
    L,
    /// Galactic latitude.
    B,
    Parallax,
    Distance,
    DistanceModulus,
    /// The proper motion in right ascension, times the cosine of the declination.
    PmRa,
    PmDec,
    PmL,
    PmB,
    RadialVelocity,
}

use Column::{Color, Gm, Mass, Position, Skipped, Time, Velocity};

pub(super) const POSITION: [Column; 3] = [Position(0), Position(1), Position(2)];
pub(super) const VELOCITY: [Column; 3] = [Velocity(0), Velocity(1), Velocity(2)];
pub(super) const COLOR: [Column; 3] = [Color(0), Color(1), Color(2)];

/// The names that `columns=` takes.
const NAMES: [(&str, Column); 25] = [
    ("x", Position(0)),
    ("y", Position(1)),
    ("z", Position(2)),
    ("vx", Velocity(0)),
    ("vy", Velocity(1)),
    ("vz", Velocity(2)),
    ("mass", Mass),
    ("GM", Gm),
    ("time", Time),
    ("red", Color(0)),
    ("green", Color(1)),
    ("blue", Color(2)),
    ("ra", Column::Sky(Sky::Ra)),
    ("dec", Column::Sky(Sky::Dec)),
    ("glon", Column::Sky(Sky::L)),
    ("glat", Column::Sky(Sky::B)),
    ("parallax", Column::Sky(Sky::Parallax)),
    ("distance", Column::Sky(Sky::Distance)),
    ("distance_modulus", Column::Sky(Sky::DistanceModulus)),
    ("pmra", Column::Sky(Sky::PmRa)),
    ("pmdec", Column::Sky(Sky::PmDec)),
    ("pml", Column::Sky(Sky::PmL)),
    ("pmb", Column::Sky(Sky::PmB)),
    ("radial_velocity", Column::Sky(Sky::RadialVelocity)),
    ("_", Skipped),
];

pub(crate) fn column_names() -> impl Iterator<Item = &'static str> {
    NAMES.into_iter().map(|(name, _)| name)
}

/// Whether these names make a body.
pub(crate) fn check_columns(list: &str) -> Result<()> {
    Columns::parse(list).map(drop)
}

impl Column {
    /// The lowest valid value of the column.
    pub(super) fn least(self) -> f64 {
        if matches!(self, Mass | Gm) { 0.0 } else { -LARGEST_NUMBER }
    }

    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, column)| *column == self).map_or("_", |(name, _)| name)
    }
}

/// The meaning of each field of a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Columns(pub(super) Vec<Column>);

impl Columns {
    /// Reads the value of `columns=`.
    pub(super) fn parse(list: &str) -> Result<Self> {
        let column = |name: &str| match headings::recognize(name) {
            Some(found) => Ok(found.column),
            None if matches!(name.trim(), "_" | "" | "id") => Ok(Skipped),
            None => Err(text::unknown("column", name.trim(), &NAMES.map(|(name, _)| name))),
        };
        let mut columns = Self(list.split(',').map(column).collect::<Result<_>>()?);
        // Without a longitude column, `b` is the blue of a color and not a latitude.
        if !columns.has(Column::Sky(Sky::L)) {
            columns.replace(Column::Sky(Sky::B), Color(2));
        }
        columns.check().map_err(|error| error.within("columns"))?;
        Ok(columns)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.0.contains(&column)
    }

    fn has_all(&self, columns: &[Column]) -> bool {
        columns.iter().all(|&column| self.has(column))
    }

    /// Whether the bodies are placed by angles, and not by x, y and z.
    pub(super) fn is_on_the_sky(&self) -> bool {
        let has_angles =
            [[Sky::Ra, Sky::Dec], [Sky::L, Sky::B]].map(|pair| self.has_all(&pair.map(Column::Sky)));
        has_angles.contains(&true) && !POSITION.iter().chain(&VELOCITY).any(|&axis| self.has(axis))
    }

    pub(super) fn replace(&mut self, old: Column, new: Column) {
        self.0.iter_mut().filter(|own| **own == old).for_each(|own| *own = new);
    }

    /// How many fields a row needs.
    pub(super) fn needed(&self) -> usize {
        self.0.iter().rposition(|&column| column != Skipped).map_or(0, |last| last + 1)
    }

    pub(super) fn check(&self) -> Result<()> {
        for (name, column) in NAMES {
            if column != Skipped && self.0.iter().filter(|&&other| other == column).count() > 1 {
                return Err(Error::input(format!("{name} is named twice")));
            }
        }
        if self.has_all(&[Mass, Gm]) {
            return Err(Error::input("both mass and GM are named"));
        }
        if self.is_on_the_sky() {
            return Ok(());
        }
        // A flat table may leave out z and vz.
        let moving = VELOCITY.iter().any(|&axis| self.has(axis));
        let axes = if self.has(Position(2)) { 3 } else { 2 };
        let required = POSITION[..2].iter().chain(if moving { &VELOCITY[..axes] } else { &[] });
        match required.into_iter().find(|&&column| !self.has(column)) {
            Some(column) => Err(Error::input(format!("{} is missing", column.name()))),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.0[..self.needed()].iter().map(|column| column.name()).collect();
        out.write_str(&names.join(","))
    }
}

/// Whether headings name a position, for one body in each row or for several.
pub(super) fn name_positions(headings: &Headings) -> bool {
    headings.columns().is_some() || wide::members(headings).is_some()
}
