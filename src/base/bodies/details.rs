//! The columns of bodies besides their motion and mass.

use super::Species;
use super::numbers::{Numbers, picked};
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

/// The type of each body.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Kinds {
    /// Places in `names`.
    pub(crate) codes: Vec<u8>,
    pub(crate) names: Vec<String>,
}

impl Kinds {
    /// A column with more different values than this is not one of types.
    pub(crate) const MOST: usize = 16;
    /// Gadget's particle types, in order of number.
    pub(crate) const GADGET: [&str; 7] =
        ["gas", "halo", "disk", "bulge", "stars", "black holes", "neutrinos"];
    pub(crate) const GAS: u8 = 0;
    pub(crate) const HALO: u8 = 1;
    pub(crate) const DISK: u8 = 2;
    pub(crate) const STARS: u8 = 4;
    pub(crate) const BLACK_HOLES: u8 = 5;

    pub(crate) fn of_gadget(codes: Vec<u8>) -> Self {
        let name = |code: usize| {
            Self::GADGET.get(code).map_or_else(|| format!("type {code}"), |&own| own.to_owned())
        };
        let count =
            codes.iter().copied().max().map_or(0, |last| Self::GADGET.len().max(usize::from(last) + 1));
        let names = (0..count).map(name).collect();
        Self { codes, names }
    }

    /// Numbers the labels in order of first appearance. Returns `None` if there are too many different ones.
    pub(crate) fn of_labels<T: PartialEq>(
        labels: impl Iterator<Item = T>,
        name: impl Fn(&T) -> String,
    ) -> Option<Self> {
        let (mut seen, mut codes) = (Vec::new(), Vec::new());
        for label in labels {
            let code = seen.iter().position(|own| *own == label).unwrap_or(seen.len());
            seen.extend((code == seen.len()).then_some(label));
            codes.push((code < Self::MOST).then_some(code as u8)?);
        }
        Some(Self { codes, names: seen.iter().map(name).collect() })
    }

    /// Appends bodies that are not from a file. Unless the types are Gadget's, they get one of their own if there is room.
    pub(crate) fn extend(&mut self, species: impl Iterator<Item = Species>) {
        if self.are_gadget_types() {
            return self.codes.extend(species.map(|species| match species {
                Species::Gas => Self::GAS,
                Species::DarkMatter => Self::HALO,
                Species::BlackHole => Self::BLACK_HOLES,
                _ => Self::DISK,
            }));
        }
        let code = self.code_of("thrown in");
        self.codes.extend(species.map(|_| code));
    }

    /// Gives these rows the type of stars that have formed from gas.
    pub(crate) fn turn_into_stars(&mut self, rows: impl Iterator<Item = usize>) {
        for row in rows {
            self.codes[row] = self.code_of(Self::GADGET[usize::from(Self::STARS)]);
        }
    }

    /// The code of a name, which is added if there is room. Otherwise it is the last code.
    fn code_of(&mut self, name: &str) -> u8 {
        if !self.names.iter().any(|own| own == name) && self.names.len() < Self::MOST {
            self.names.push(name.to_owned());
        }
        self.names.iter().position(|own| own == name).unwrap_or(Self::MOST - 1) as u8
    }

    pub(crate) fn are_gadget_types(&self) -> bool {
        self.names.get(..Self::GADGET.len()).is_some_and(|first| first == Self::GADGET)
    }

    pub(crate) fn has(&self, species: Species) -> bool {
        (0..)
            .zip(&self.names)
            .any(|(code, name)| Species::of_type(name) == species && self.codes.contains(&code))
    }

    /// Bodies without types are all of type 0.
    #[inline]
    pub(crate) fn code(&self, row: usize) -> u8 {
        self.codes.get(row).copied().unwrap_or(0)
    }

    /// Returns a function from a row to its species.
    pub(crate) fn species(&self) -> impl Fn(usize) -> Species + Copy + Sync {
        let by_code: [Species; Self::MOST] = std::array::from_fn(|code| {
            self.names.get(code).map_or(Species::Star, |name| Species::of_type(name))
        });
        move |row| by_code[usize::from(self.code(row))]
    }

    pub(crate) fn name(&self, row: usize) -> Option<&str> {
        self.names.get(usize::from(*self.codes.get(row)?)).map(String::as_str)
    }

    /// The name and count of each that occurs, with its code.
    pub(crate) fn census(&self) -> Vec<(u8, &str, usize)> {
        let count = |code: u8| memchr::memchr_iter(code, &self.codes).count();
        (0..)
            .zip(&self.names)
            .map(|(code, name)| (code, &**name, count(code)))
            .filter(|kind| kind.2 > 0)
            .collect()
    }
}

/// Many short texts in one piece of memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub(crate) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn contains(&self, letter: char) -> bool {
        memchr::memmem::find(self.text.as_bytes(), letter.encode_utf8(&mut [0; 4]).as_bytes()).is_some()
    }

    /// An empty column stays so.
    pub(crate) fn picked(&self, rows: &[u32]) -> Self {
        rows.iter().filter(|_| !self.is_empty()).map(|&row| self.get(row as usize)).collect()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    /// Empty for a body that has none.
    pub(crate) fn get(&self, row: usize) -> &str {
        let start = |row: usize| row.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.ends.get(row).map_or("", |&end| &self.text[start(row)..end])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.ends.len()).map(|row| self.get(row))
    }

    pub(crate) fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    pub(crate) fn append(&mut self, more: &Self) {
        self.ends.extend(more.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&more.text);
    }
}

impl<T: AsRef<str>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name.as_ref()));
        all
    }
}
