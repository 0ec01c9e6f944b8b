//! The columns that make a body, and the names that they go by.

use super::assemble::LARGEST_NUMBER;
use crate::error::{Error, Result};
use crate::text;
use crate::units::Scales;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Position(usize),
    Velocity(usize),
    Mass,
    Color(usize),
    /// Right ascension, declination, parallax and distance, in place of a position.
    Sky(usize),
    Skipped,
}

use Column::{Color, Mass, Position, Skipped, Sky, Velocity};

pub(super) const POSITION: [Column; 3] = [Position(0), Position(1), Position(2)];
pub(super) const VELOCITY: [Column; 3] = [Velocity(0), Velocity(1), Velocity(2)];
pub(super) const COLOR: [Column; 3] = [Color(0), Color(1), Color(2)];

/// The names that `columns=` takes.
const NAMES: [(&str, Column); 15] = [
    ("x", Position(0)),
    ("y", Position(1)),
    ("z", Position(2)),
    ("vx", Velocity(0)),
    ("vy", Velocity(1)),
    ("vz", Velocity(2)),
    ("mass", Mass),
    ("red", Color(0)),
    ("green", Color(1)),
    ("blue", Color(2)),
    ("ra", Sky(0)),
    ("dec", Sky(1)),
    ("parallax", Sky(2)),
    ("distance", Sky(3)),
    ("_", Skipped),
];

pub(crate) fn column_names() -> impl Iterator<Item = &'static str> {
    NAMES.into_iter().map(|(name, _)| name)
}

/// Whether these names make a body.
pub(crate) fn check_columns(list: &str) -> Result<()> {
    Columns::parse(list).map(drop)
}

/// Words that make `x_err` or `mass_ratio` something other than x or the mass.
const DERIVED: [&str; 17] = [
    "err",
    "error",
    "sigma",
    "std",
    "unc",
    "uncertainty",
    "min",
    "max",
    "ratio",
    "flag",
    "acc",
    "accel",
    "acceleration",
    "force",
    "normal",
    "momentum",
    "id",
];

impl Column {
    /// The lowest value that it can have.
    pub(super) fn least(self) -> f64 {
        if self == Mass { 0.0 } else { -LARGEST_NUMBER }
    }

    pub(super) fn name(self) -> &'static str {
        NAMES.iter().find(|(_, column)| *column == self).map_or("_", |(name, _)| name)
    }

    /// Recognizes a header such as `X`, `pos_x`, `x (kpc)`, `VelocityX` or `mass_kg`. The second
    /// value counts its ornaments, so that the plainest name can win.
    fn from_heading(heading: &str) -> Option<(Self, usize)> {
        let words = words(heading);
        let has = |among: &[&str]| words.iter().any(|word| among.contains(&word.as_str()));
        let axis = |word: &str| ["x", "y", "z"].iter().position(|axis| *axis == word);
        let joined = |prefixes: &[&str]| {
            let first = words.first()?;
            prefixes
                .iter()
                .find_map(|prefix| axis(first.strip_prefix(prefix).or(first.strip_suffix(prefix))?))
        };
        let (speeds, places) = (
            ["v", "vel", "velocity", "velocities", "dot"],
            ["p", "r", "pos", "position", "coord", "coordinates"],
        );
        let own_axis = |kinds: &[&str]| match &words[..] {
            [first, second, ..] if kinds.contains(&first.as_str()) => axis(second),
            [first, second, ..] if kinds.contains(&second.as_str()) => axis(first),
            _ => None,
        };
        let column = match words.first()?.as_str() {
            _ if has(&DERIVED) => return None,
            "mass" | "masses" => Mass,
            // M_V is a magnitude.
            "m" if words.len() == 1 || has(&["kg", "sun", "msun", "sol", "solar", "earth"]) => Mass,
            "ra" | "raj2000" | "radeg" => Sky(0),
            "dec" | "de" | "dej2000" | "decj2000" | "dedeg" => Sky(1),
            "parallax" | "plx" => Sky(2),
            "dist" | "distance" => Sky(3),
            "points" if words.len() == 2 => Position(words[1].parse().ok().filter(|&axis| axis < 3)?),
            "r" | "rf" | "red" if words.len() == 1 => Color(0),
            "g" | "gf" | "green" if words.len() == 1 => Color(1),
            "b" | "bf" | "blue" if words.len() == 1 => Color(2),
            first => (joined(&speeds).or(own_axis(&speeds)).map(Velocity))
                .or_else(|| axis(first).or(joined(&places)).or(own_axis(&places)).map(Position))?,
        };
        // CloudCompare may write both R and Rf.
        Some((
            column,
            words.len() + usize::from(words[0] != column.name()) + usize::from(words[0].ends_with('f')),
        ))
    }
}

/// A heading's words in lower case, without a unit in brackets or a number in front.
pub(super) fn words(heading: &str) -> Vec<String> {
    let name = heading.split(['(', '[', '{']).next().unwrap_or(heading);
    let mut spaced = String::new();
    for (index, letter) in name.char_indices() {
        if letter.is_uppercase() && name[..index].ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.skip_while(|word| word.parse::<u32>().is_ok()).map(str::to_owned).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Columns(pub(super) Vec<Column>);

impl Columns {
    /// Reads the value of `columns=`.
    pub(super) fn parse(list: &str) -> Result<Self> {
        let column = |name: &str| match Column::from_heading(name) {
            Some((column, _)) => Ok(column),
            None if matches!(name.trim(), "_" | "" | "id") => Ok(Skipped),
            None => Err(text::unknown("column", name.trim(), &NAMES.map(|(name, _)| name))),
        };
        let columns = Self(list.split(',').map(column).collect::<Result<_>>()?);
        columns.check().map_err(|error| error.within("columns"))?;
        Ok(columns)
    }

    /// The columns that a header names, if they give a position.
    pub(super) fn from_header(headings: &[&str]) -> Option<Self> {
        let found: Vec<Option<(Column, usize)>> = headings.iter().map(|h| Column::from_heading(h)).collect();
        let plainest = |(column, words): (Column, usize)| {
            found.iter().flatten().all(|&(other, other_words)| other != column || other_words >= words)
        };
        let column =
            |found: &Option<(Column, usize)>| found.filter(|&f| plainest(f)).map_or(Skipped, |f| f.0);
        let mut columns = Self(found.iter().map(column).collect());
        let all = |wanted: [Column; 3]| wanted.iter().all(|&column| columns.has(column));
        let (is_cartesian, is_colored, has_parallax) = (all(POSITION), all(COLOR), columns.has(Sky(2)));
        for (column, heading) in columns.0.iter_mut().zip(headings) {
            let counts = match *column {
                // On its own, r is a radius and b a latitude.
                Color(_) => is_colored,
                Sky(part) => !is_cartesian && (part < 3 || !has_parallax),
                // A catalog's estimates, such as Gaia's mass_flame, are known for few of its stars.
                Mass => {
                    is_cartesian
                        || words(heading)
                            .get(1)
                            .is_none_or(|unit| Scales::parse(["", unit, ""]).mass.is_some())
                }
                _ => is_cartesian,
            };
            *column = if counts { *column } else { Skipped };
        }
        (is_cartesian || columns.is_on_the_sky()).then_some(columns)
    }

    /// Whether a header names any column that is known here.
    pub(super) fn any_named(headings: &[&str]) -> bool {
        headings.iter().any(|heading| Column::from_heading(heading).is_some())
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.0.contains(&column)
    }

    fn is_on_the_sky(&self) -> bool {
        self.has(Sky(0)) && self.has(Sky(1)) && (self.has(Sky(2)) || self.has(Sky(3)))
    }

    /// What follows a column's name in a header, as in `x_kpc` and `vx (km/s)`.
    fn unit<'a>(&self, column: Column, headings: &[&'a str]) -> Option<&'a str> {
        let heading = *headings.get(self.0.iter().position(|&own| own == column)?)?;
        let mut cuts = heading.match_indices(|letter: char| !letter.is_alphanumeric());
        let names_it = |name: &str| Column::from_heading(name).is_some_and(|(own, _)| own == column);
        cuts.find(|&(at, _)| names_it(&heading[..at])).map(|(at, _)| &heading[at..])
    }

    fn scales_along(&self, axis: usize, headings: &[&str]) -> Scales {
        let unit = |column: Column| self.unit(column, headings);
        Scales::parse(
            [unit(Position(axis)).or(unit(Sky(3))), unit(Mass), unit(Velocity(axis))]
                .map(Option::unwrap_or_default),
        )
    }

    pub(super) fn scales(&self, headings: &[&str]) -> Scales {
        self.scales_along(0, headings)
    }

    /// A warning, if the axes differ in their units.
    pub(super) fn mixed_units(&self, headings: &[&str]) -> Option<String> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.scales_along(axis, headings));
        let differs = |a: Option<f64>, b: Option<f64>| a.zip(b).is_some_and(|(a, b)| a != b);
        [y, z].iter().any(|other| differs(x.length, other.length) || differs(x.speed, other.speed)).then(|| {
            "The header gives the axes different units, and numbers are never converted; save them all in one.".to_owned()
        })
    }

    /// Of ra and dec in degrees, and of the parallax in milliarcseconds, where the header names one.
    pub(super) fn sky_units(&self, headings: &[&str]) -> [Option<f64>; 3] {
        [0, 1, 2].map(|part| match &*text::slug(self.unit(Sky(part), headings)?) {
            "h" | "hr" | "hour" | "hours" | "hourangle" => Some(15.0),
            "rad" | "radians" => Some(1f64.to_degrees()),
            "arcsec" => Some(1000.0),
            "deg" | "degrees" => Some(1.0),
            _ => None,
        })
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
        if self.is_on_the_sky() && !POSITION.iter().chain(&VELOCITY).any(|&axis| self.has(axis)) {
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
