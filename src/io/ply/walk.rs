//! Going through a PLY file number by number, where text or lists make its records differ in size.

use super::header::{Element, Header};
use crate::base::error::{Error, Result};
use crate::io::binary::{Feed, Scalar, cut_off, into_bytes};
use crate::io::text::Words;
use crate::io::unreadable;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

/// A longer list means that the numbers are not what the header says.
const LONGEST_LIST: f64 = 1e6;

enum Walk {
    Text(Words),
    /// A binary file, and the byte offset reached in it.
    Binary(BufReader<File>, u64),
}

impl Walk {
    fn open(path: &Path, header: &Header) -> Result<Self> {
        if header.is_text {
            return Words::open(path, header.lines).map(Self::Text);
        }
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        file.seek_relative(header.bytes as i64).map_err(unreadable)?;
        Ok(Self::Binary(file, header.bytes))
    }

    fn number(&mut self, scalar: Scalar) -> Result<f64> {
        match self {
            Self::Text(words) => words.number(),
            Self::Binary(file, at) => {
                let (mut bytes, end) = ([0; 8], *at + scalar.bytes as u64);
                file.read_exact(&mut bytes[..scalar.bytes])
                    .map_err(|_| cut_off("its last element", end, *at))?;
                *at = end;
                Ok(scalar.value(&bytes))
            }
        }
    }

    /// Reads the element in `row`, and passes `keep` the numbers that are in no list.
    fn element(&mut self, element: &Element, row: u64, mut keep: impl FnMut(f64)) -> Result<()> {
        for property in &element.properties {
            let Some(length) = property.length else {
                keep(self.number(property.scalar)?);
                continue;
            };
            let length = self.number(length)?;
            if !(0.0..=LONGEST_LIST).contains(&length) || length.fract() != 0.0 {
                let place = format!("{} {}", element.name.escape_debug(), row + 1);
                return Err(Error::input(format!(
                    "{place} has a list of {length} numbers, and the limit is a million; the file is damaged, so download or copy it again"
                )));
            }
            (0..length as u64).try_for_each(|_| self.number(property.scalar).map(drop))?;
        }
        Ok(())
    }
}

/// The element at this `place` in the header, as records of doubles.
pub(super) fn feed(path: &Path, header: &Header, place: usize) -> Feed {
    let (path, header, mut opened) = (path.to_owned(), header.clone(), None);
    Box::new(move |rows| {
        let walk = match &mut opened {
            Some(walk) => walk,
            None => opened.insert(Walk::open(&path, &header)?),
        };
        for element in header.elements[..place]
            .iter()
            .filter(|element| rows.start == 0 && !element.properties.is_empty())
        {
            (0..element.count).try_for_each(|row| walk.element(element, row, drop))?;
        }
        let mut bytes = Vec::new();
        for row in rows {
            walk.element(&header.elements[place], row, |number| bytes.extend(number.to_le_bytes()))?;
        }
        Ok(into_bytes(bytes))
    })
}
