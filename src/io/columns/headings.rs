//! Recognizing columns and their units by their headings.

use super::Column::{Color, Gm, Mass, Position, Skipped, Time, Velocity};
use super::{COLOR, Column, Columns, POSITION, Sky, VELOCITY};
use crate::base::units::Quantity;
use std::collections::HashMap;

/// Words that make `x_err` or `mass_ratio` something other than x or the mass.
const DERIVED: &str = "err error sigma std unc uncertainty min max lower upper ratio fraction frac loss rate \
                       log log10 flag acc accel acceleration force normal momentum id";

/// Headings that count only as a whole, with at most a unit after them. They are written in lower case
/// with no marks, the most trusted first.
const WHOLE_HEADINGS: [(Column, &str); 14] = [
    (Gm, "gm"),
    (
        Time,
        "times time t jd jdtdb mjd datetime date timestamp timestep steps step frame snapshot iteration snap epoch days day",
    ),
    (Column::Sky(Sky::Ra), "ra raicrs raj2000 ra2000 rightascension alphaj2000 rahms rastr"),
    (
        Column::Sky(Sky::Dec),
        "dec de deicrs decicrs dej2000 decj2000 de2000 dec2000 decl declination deltaj2000 dedms decdms decstr",
    ),
    (Column::Sky(Sky::L), "glon l gall lii galacticl galacticlongitude"),
    (Column::Sky(Sky::B), "glat b galb bii galacticb galacticlatitude"),
    (Column::Sky(Sky::Parallax), "parallax plx plxvalue syplx"),
    (
        Column::Sky(Sky::Distance),
        "distance dist sydist heliodist disthelio rmedphotogeo rpgeo rmedgeo rgeo rest distancegspphot",
    ),
    (Column::Sky(Sky::DistanceModulus), "distancemodulus distmod dmod modulus mm0 mm mu0 mu dm"),
    (Column::Sky(Sky::PmRa), "pmra pmracosdec pmracosde sypmra"),
    (Column::Sky(Sky::PmDec), "pmdec pmde sypmdec"),
    (Column::Sky(Sky::PmL), "pml pmlcosb pmglon"),
    (Column::Sky(Sky::PmB), "pmb pmglat"),
    (
        Column::Sky(Sky::RadialVelocity),
        "radialvelocity rv dr2radialvelocity rvzradvel radvel vrad hrv vhelio vlos stradv rvvalue rvel vr",
    ),
];

/// Names of quantities that are not columns of a body, by which a comment is known to be a header.
const OTHER_QUANTITIES: &str = "id name type theta phi rho lon lat radius density temperature energy \
                                pressure redshift mag inc omega";

/// Headings of the hours, minutes and seconds of a right ascension, two of each, as [`letters`] writes them.
const RA_PARTS: [&str; 6] = ["rah", "rahr", "ram", "ramin", "ras", "rasec"];

pub(in crate::io) struct Recognized<'a> {
    pub(in crate::io) column: Column,
    /// Of several headings for one column, the lowest rank wins.
    rank: usize,
    /// The text after the name, as in `x_kpc` and `vx (km/s)`.
    pub(super) suffix: &'a str,
}

/// A heading's words in lower case, without a unit in brackets or a number in front.
pub(in crate::io) fn words(heading: &str) -> Vec<String> {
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

fn letters(heading: &str) -> String {
    heading.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect()
}

pub(super) fn is_derived(word: &str) -> bool {
    DERIVED.split(' ').any(|known| known == word)
}

/// Returns the quantity that a column's unit must measure.
pub(super) fn quantity(column: Column) -> Option<Quantity> {
    Some(match column {
        Position(_) | Column::Sky(Sky::Distance) => Quantity::Length,
        Velocity(_) | Column::Sky(Sky::RadialVelocity) => Quantity::Speed,
        Mass => Quantity::Mass,
        Gm => Quantity::Gm,
        Time => Quantity::Time,
        Column::Sky(Sky::Ra | Sky::Dec | Sky::L | Sky::B | Sky::Parallax) => Quantity::Angle,
        Column::Sky(Sky::PmRa | Sky::PmDec | Sky::PmL | Sky::PmB) => Quantity::AngularSpeed,
        Column::Sky(Sky::DistanceModulus) | Color(_) | Skipped => return None,
    })
}

/// Recognizes a heading such as `X`, `pos_x`, `x (kpc)`, `VelocityX`, `mass_kg` or `RA_ICRS`.
pub(super) fn recognize(heading: &str) -> Option<Recognized<'_>> {
    // ADQL and astropy put a table's name in front, as in `c.ra`.
    let qualified = || {
        as_a_whole(heading.split_once('.').filter(|parts| parts.1.len() > 1)?.1)
            .filter(|found| matches!(found.column, Column::Sky(_)))
    };
    as_a_whole(heading).or_else(qualified).or_else(|| {
        let (column, rank) = by_its_words(heading)?;
        let mut cuts = heading.match_indices(|letter: char| !letter.is_alphanumeric()).map(|(at, _)| at);
        let names_it = |&at: &usize| by_its_words(&heading[..at]).is_some_and(|(own, _)| own == column);
        // The heading `Msun` names both the column and its unit.
        let suffix =
            if rank == UNIT_ALONE { heading } else { cuts.find(names_it).map_or("", |at| &heading[at..]) };
        Some(Recognized { column, rank, suffix })
    })
}

fn as_a_whole(heading: &str) -> Option<Recognized<'_>> {
    // The rest of the heading after the letters of a name, in any case and with any marks between them.
    let after = |name: &str| {
        let mut letters = heading.char_indices().filter(|(_, letter)| letter.is_alphanumeric());
        let mut matching =
            |wanted: char| letters.next().filter(|(_, own)| own.to_ascii_lowercase() == wanted);
        name.chars()
            .try_fold(0, |_, wanted| matching(wanted).map(|(at, _)| at + 1))
            .map(|end| &heading[end..])
    };
    WHOLE_HEADINGS.iter().find_map(|&(column, names)| {
        names.split(' ').enumerate().find_map(|(rank, name)| {
            let suffix = after(name)?;
            let bare = suffix.trim_matches([' ', '_', '*']);
            let is_unit = || {
                let is_apart = name.len() > 1 || !suffix.starts_with(char::is_alphanumeric);
                is_apart && quantity(column).is_some_and(|quantity| quantity.parse(suffix).is_some())
            };
            let is_whole = bare.is_empty() || bare.starts_with(['(', '[', '{']) || is_unit();
            // Without its hyphen, m-M would be millimeters.
            let is_other = name.starts_with("mm") && !heading.contains('-');
            (is_whole && !is_other).then_some(Recognized { column, rank, suffix })
        })
    })
}

/// The rank of a mass whose heading is only a unit.
const UNIT_ALONE: usize = 100;

/// The rank counts a heading's words, so that the plainest one wins.
fn by_its_words(heading: &str) -> Option<(Column, usize)> {
    let words = words(heading);
    let first = words.first()?.as_str();
    let axis = |word: &str| ["x", "y", "z"].iter().position(|axis| *axis == word);
    let joined = |prefixes: &[&str]| {
        prefixes.iter().find_map(|prefix| axis(first.strip_prefix(prefix).or(first.strip_suffix(prefix))?))
    };
    let speeds = ["v", "vel", "velocity", "velocities", "dot"];
    let places = ["p", "r", "pos", "position", "positions", "coord", "coords", "coordinates"];
    let own_axis = |kinds: &[&str]| match &words[..] {
        [first, second, ..] if kinds.contains(&first.as_str()) => axis(second),
        [first, second, ..] if kinds.contains(&second.as_str()) => axis(first),
        _ => None,
    };
    let rest_is = |quantity: Quantity| words.len() == 1 || quantity.parse(&words[1..].join(" ")).is_some();
    let is_mass_unit = || {
        let is_mass = |word: &String| word == "kg" || word.starts_with('m');
        words.iter().any(is_mass) && Quantity::Mass.parse(heading).is_some()
    };
    let column = match first {
        _ if words.iter().any(|word| is_derived(word)) => return None,
        "mass" | "masses" => Mass,
        // The NASA Exoplanet Archive's mass of a star.
        "st" if words.len() == 2 && words[1] == "mass" => Mass,
        // M_V is a magnitude.
        "m" if rest_is(Quantity::Mass) => Mass,
        _ if is_mass_unit() => return Some((Mass, UNIT_ALONE)),
        "points" if words.len() == 2 => Position(words[1].parse().ok().filter(|&axis| axis < 3)?),
        "r" | "rf" | "red" if words.len() == 1 => Color(0),
        "g" | "gf" | "green" if words.len() == 1 => Color(1),
        "bf" | "blue" if words.len() == 1 => Color(2),
        _ => (joined(&speeds).or(own_axis(&speeds)).map(Velocity))
            .or_else(|| axis(first).or(joined(&places)).or(own_axis(&places)).map(Position))?,
    };
    // CloudCompare may write both R and Rf.
    Some((column, words.len() + usize::from(first != column.name()) + usize::from(first.ends_with('f'))))
}

/// Recognizes the U, V and W of Galactic kinematics, which are velocities only if they come together.
fn as_uvw(heading: &str) -> Option<Recognized<'_>> {
    let name = heading.trim_start();
    let axis =
        ['u', 'v', 'w'].iter().position(|axis| name.starts_with([*axis, axis.to_ascii_uppercase()]))?;
    let (words, suffix) = (words(name), &name[1..]);
    let is_known = |word: &String| ["lsr", "helio", "gal", "vel"].contains(&word.as_str());
    let is_whole = words[1..].iter().all(is_known) || Quantity::Speed.parse(suffix).is_some();
    (words[0].len() == 1 && is_whole).then_some(Recognized { column: Velocity(axis), rank: 0, suffix })
}

/// Whether a word could be the name of a physical quantity, as opposed to a word of a sentence.
pub(in crate::io) fn is_quantity(heading: &str) -> bool {
    let is_known = |word: &String| word.len() == 1 || OTHER_QUANTITIES.split(' ').any(|known| known == word);
    recognize(heading).is_some() || words(heading).first().is_some_and(is_known)
}

pub(in crate::io) fn are_orbital_elements(headings: &[&str]) -> bool {
    let first_words: Vec<String> =
        headings.iter().filter_map(|name| words(name).into_iter().next()).collect();
    let has = |names: &str| first_words.iter().any(|word| names.split(' ').any(|name| name == word));
    has("a q qr sma semimajor semi") && has("e ec ecc eccentricity")
}

/// The names of a file's columns, and the units that it gives apart from those.
#[derive(Clone, Debug, Default)]
pub(in crate::io) struct Headings {
    pub(in crate::io) names: Vec<String>,
    /// The unit of each heading, or an empty list.
    pub(in crate::io) units: Vec<String>,
}

impl Headings {
    pub(in crate::io) fn of(names: &[impl AsRef<str>]) -> Self {
        Self { names: names.iter().map(|name| name.as_ref().to_owned()).collect(), units: Vec::new() }
    }

    pub(in crate::io) fn push(&mut self, name: impl Into<String>, unit: impl Into<String>) {
        self.names.push(name.into());
        self.units.push(unit.into());
    }

    /// Takes the units from ECSV's list of columns, which has entries such as `{name: x, unit: pc}`.
    pub(in crate::io) fn read_ecsv_units(&mut self, listing: &str) {
        let value = |text: &str| {
            text.split([',', '}', '\n']).next().unwrap_or_default().trim().trim_matches('\'').to_owned()
        };
        // The `meta` section names columns too, with the units of others between them.
        let end = ["\nmeta:", "\n meta:"].iter().filter_map(|key| listing.find(key)).min();
        let columns = &listing[..end.unwrap_or(listing.len())];
        let entries = columns
            .split("name: ")
            .filter_map(|entry| Some((value(entry), value(entry.split_once("unit: ")?.1))));
        let units: HashMap<String, String> = entries.collect();
        self.units = self.names.iter().map(|name| units.get(name).cloned().unwrap_or_default()).collect();
    }

    pub(in crate::io) fn name(&self, field: usize) -> &str {
        self.names.get(field).map_or("", String::as_str)
    }

    /// The unit of a field that is read as this column, as the file writes it.
    pub(super) fn unit(&self, field: usize, column: Column) -> &str {
        let name = self.name(field);
        let found = [recognize(name), as_uvw(name)].into_iter().flatten().find(|own| own.column == column);
        let suffix =
            found.map(|found| found.suffix).or_else(|| Some(&name[name.find(['(', '['])?..])).unwrap_or("");
        let is_complete = quantity(column).is_some_and(|quantity| quantity.parse(suffix).is_some());
        let apart = self.units.get(field).map(|unit| unit.trim());
        apart.filter(|unit| !unit.is_empty() && !is_complete).unwrap_or(suffix)
    }

    /// Whether the right ascension has a column each for its hours and its minutes.
    pub(super) fn has_split_angles(&self) -> bool {
        let has = |parts: &[&str]| self.names.iter().any(|name| parts.contains(&&*letters(name)));
        has(&RA_PARTS[..2]) && has(&RA_PARTS[2..4])
    }

    /// Returns the column that each heading names, whether or not those columns make a body.
    pub(in crate::io) fn recognized(&self) -> Vec<Column> {
        self.names.iter().filter_map(|name| recognize(name)).map(|found| found.column).collect()
    }

    /// Returns the columns that the headings name, if those give one position in each row.
    pub(in crate::io) fn columns(&self) -> Option<Columns> {
        let mut columns = self.best_matches();
        let (is_solid, is_flat) = (columns.has_all(&POSITION), columns.has_all(&POSITION[..2]));
        let has_pair = |pair: [Sky; 2]| columns.has_all(&pair.map(Column::Sky));
        let is_equatorial = has_pair([Sky::Ra, Sky::Dec]);
        // Beside angles, x and y alone are places on a detector.
        let is_sky = !is_solid && (is_equatorial || has_pair([Sky::L, Sky::B]));
        if !is_sky {
            self.add_uvw(&mut columns, if is_solid { 3 } else { 2 });
        }
        if !is_sky || is_equatorial {
            // On its own, r is a radius and b a latitude.
            let blue = self.names.iter().position(|name| name.eq_ignore_ascii_case("b"));
            blue.filter(|_| !columns.has(Color(2))).into_iter().for_each(|field| columns.0[field] = Color(2));
        }
        let (is_colored, has_mass) = (columns.has_all(&COLOR), columns.has(Mass));
        for column in &mut columns.0 {
            let counts = match *column {
                Color(_) => is_colored,
                Mass => true,
                Gm => !has_mass && !is_sky,
                Column::Sky(Sky::L | Sky::B) => is_sky && !is_equatorial,
                Column::Sky(_) => is_sky,
                Velocity(2) => is_solid,
                _ => !is_sky,
            };
            *column = if counts { *column } else { Skipped };
        }
        (is_flat || is_sky).then_some(columns)
    }

    /// Assigns each column to the heading that matches it best. Catalogs repeat their columns, so there the first
    /// of equals wins. A tie for x, y or z is left for `Columns::check` to refuse.
    fn best_matches(&self) -> Columns {
        let is_split = self.has_split_angles();
        let has_fitting_unit = |field: usize, column: Column| {
            // A cone search's `dist` is an angle, and `T (K)` is a temperature.
            let unit = self.unit(field, column);
            match column {
                Column::Sky(Sky::Distance) => Quantity::Angle.parse(unit).is_none(),
                Time => !Quantity::is_temperature(unit),
                Column::Sky(Sky::Ra) => !is_split || !RA_PARTS.contains(&&*letters(self.name(field))),
                _ => true,
            }
        };
        let found: Vec<(usize, Recognized<'_>)> = (self.names.iter().enumerate())
            .filter_map(|(field, name)| Some((field, recognize(name)?)))
            .filter(|(field, found)| has_fitting_unit(*field, found.column))
            .collect();
        let mut columns = Columns(vec![Skipped; self.names.len()]);
        for (field, own) in &found {
            let first_wins = matches!(own.column, Column::Sky(_) | Time);
            let beats_it = |(place, other): &(usize, Recognized<'_>)| {
                other.column == own.column
                    && (other.rank < own.rank || (other.rank == own.rank && place < field && first_wins))
            };
            if !found.iter().any(beats_it) {
                columns.0[*field] = own.column;
            }
        }
        columns
    }

    fn add_uvw(&self, columns: &mut Columns, axes: usize) {
        let field = |axis: &Column| {
            self.names.iter().position(|name| as_uvw(name).is_some_and(|found| found.column == *axis))
        };
        let fields: Option<Vec<usize>> = VELOCITY[..axes].iter().map(field).collect();
        if let Some(fields) = fields.filter(|_| !columns.has(Velocity(0))) {
            fields.into_iter().zip(VELOCITY).for_each(|(field, axis)| columns.0[field] = axis);
        }
    }
}
