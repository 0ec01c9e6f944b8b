//! A column of particle types.

use super::Species;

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
