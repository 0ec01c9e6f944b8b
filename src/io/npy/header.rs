//! The header of an array: a Python dictionary of its type, order and shape.

use crate::base::error::{Error, Result};
use crate::io::binary::{Class, Scalar, damaged};
use crate::io::values::Values;
use std::io::{self, Read, Write};
use std::slice::ChunksExact;

pub(in crate::io) const MAGIC: &[u8] = b"\x93NUMPY";
const LONGEST: u64 = 1 << 20;
const LARGEST_ITEM: usize = 1 << 20;
const DEEPEST: usize = 8;
const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::io) enum Dtype {
    Number(Scalar),
    /// Text of this many bytes.
    Bytes(usize),
    /// Text of this many code points, each stored as this integer type.
    Unicode(usize, Scalar),
    Other,
}

#[derive(Clone)]
pub(in crate::io) struct Field {
    /// A plain array has one field, with no name.
    pub(in crate::io) name: String,
    /// The field's byte offset in an item.
    pub(in crate::io) at: usize,
    pub(in crate::io) dtype: Dtype,
}

impl Field {
    /// Decodes the field from each item.
    pub(in crate::io) fn decode(&self, items: ChunksExact<'_, u8>) -> Values {
        let cells = items.clone().map(|item| &item[self.at..]);
        match self.dtype {
            Dtype::Number(scalar) => scalar.decode(items, self.at),
            Dtype::Bytes(length) => {
                Values::Text(cells.map(|cell| Values::padded_text(&cell[..length])).collect())
            }
            Dtype::Unicode(length, unit) => {
                let text = |cell: &[u8]| -> String {
                    let letters = cell.chunks_exact(4).take(length).map(|letter| unit.whole(letter) as u32);
                    letters.take_while(|&letter| letter != 0).filter_map(char::from_u32).collect()
                };
                Values::Text(cells.map(text).collect())
            }
            Dtype::Other => Values::Numbers(cells.map(|_| f64::NAN).collect()),
        }
    }
}

#[derive(Default)]
pub(in crate::io) struct Header {
    pub(in crate::io) fields: Vec<Field>,
    pub(in crate::io) item_bytes: usize,
    pub(in crate::io) fortran_order: bool,
    pub(in crate::io) shape: Vec<u64>,
    /// The byte offset of the first item.
    pub(in crate::io) start: u64,
}

/// The subset of Python literals that a header uses. A dictionary is a list of alternating keys and values.
enum Literal<'a> {
    Word(&'a str),
    List(Vec<Self>),
}

impl<'a> Literal<'a> {
    fn parse(rest: &mut &'a str, depth: usize) -> Option<Self> {
        const CLOSERS: [char; 3] = [')', ']', '}'];
        let first = rest.chars().next().filter(|_| depth < DEEPEST)?;
        let word: &str;
        match first {
            '(' | '[' | '{' => {
                let mut items = Vec::new();
                *rest = &rest[1..];
                loop {
                    *rest = rest.trim_start_matches([' ', ',', ':', '\n']);
                    if let Some(after) = rest.strip_prefix(CLOSERS) {
                        *rest = after;
                        return Some(Self::List(items));
                    }
                    items.push(Self::parse(rest, depth + 1)?);
                }
            }
            '\'' | '"' => (word, *rest) = rest[1..].split_once(first)?,
            _ => {
                (word, *rest) =
                    rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).filter(|&end| end > 0)?)
            }
        }
        Some(Self::Word(word))
    }

    fn word(&self) -> Option<&'a str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    fn list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// Python 2 wrote an L after each.
    fn sizes(&self) -> Option<Vec<u64>> {
        self.list()?.iter().map(|size| size.word()?.trim_end_matches('L').parse().ok()).collect()
    }
}

impl Header {
    /// Reads the header that the input goes on with, which is `at` so many bytes into its file.
    pub(in crate::io) fn read(input: &mut impl Read, at: u64) -> Result<Self> {
        let mut next = |count: u64| {
            let mut bytes = Vec::new();
            let read =
                input.by_ref().take(count).read_to_end(&mut bytes).ok().filter(|&read| read as u64 == count);
            read.map(|_| bytes).ok_or_else(|| damaged(at, "its NumPy header is cut off"))
        };
        let lead = next(8)?;
        let length = Scalar::unsigned(if lead[6] == 1 { 2 } else { 4 }, false);
        let (text_start, text_bytes) =
            (at + 8 + length.bytes as u64, length.whole(&next(length.bytes as u64)?));
        if !lead.starts_with(MAGIC) || text_bytes > LONGEST {
            return Err(damaged(at + 8, "its NumPy header is damaged, or is past the limit of 1 MB"));
        }
        let text = String::from_utf8_lossy(&next(text_bytes)?).into_owned();
        if text.contains("'|O'") {
            return Err(Error::input("its array holds Python objects; save it again after .astype(float)"));
        }
        let header = Self::parse(&text).ok_or_else(|| {
            damaged(
                text_start,
                "its NumPy header is invalid, or is past the limit of 10,000 fields or 1 MB a row",
            )
        })?;
        Ok(Self { start: text_start + text_bytes, ..header })
    }

    fn parse(text: &str) -> Option<Self> {
        let dictionary = Literal::parse(&mut text.trim_start(), 0)?;
        let entry = |key: &str| {
            dictionary.list()?.chunks_exact(2).find(|pair| pair[0].word() == Some(key)).map(|pair| &pair[1])
        };
        let mut header = Self {
            fortran_order: entry("fortran_order")?.word()? == "True",
            shape: entry("shape")?.sizes()?,
            ..Self::default()
        };
        header.add("", entry("descr")?)?;
        (header.item_bytes > 0).then_some(header)
    }

    /// A vector's parts are named by their axes, so that `pos` gives `pos_x`.
    fn add(&mut self, name: &str, kind: &Literal<'_>) -> Option<()> {
        let Some(fields) = kind.list() else { return self.add_plain(name, kind.word()?) };
        for field in fields {
            let [own, kind, shape @ ..] = field.list()? else { return None };
            // A field with a title has a pair for its name.
            let own = own.word().or_else(|| own.list()?.last()?.word())?;
            let own = if name.is_empty() { own.to_owned() } else { format!("{name}_{own}") };
            let sizes = shape.first().map_or(Some(Vec::new()), Literal::sizes)?;
            match sizes.into_iter().try_fold(1u64, u64::checked_mul).filter(|&count| count <= 10_000)? {
                1 => self.add(&own, kind)?,
                3 => ["x", "y", "z"].iter().try_for_each(|axis| self.add(&format!("{own}_{axis}"), kind))?,
                count => (1..=count).try_for_each(|part| self.add(&format!("{own}_{part}"), kind))?,
            }
        }
        (!fields.is_empty()).then_some(())
    }

    fn add_plain(&mut self, name: &str, code: &str) -> Option<()> {
        let (order, letter, size) = (code.get(..1)?, code.get(1..2)?, code.get(2..)?);
        let size: usize = size.split('[').next()?.parse().ok().filter(|&size| size <= LARGEST_ITEM)?;
        let scalar = |class: Class, bytes: usize| Scalar { class, bytes, big_endian: order == ">" };
        let dtype = match (letter, size) {
            ("f", 2 | 4 | 8) => Dtype::Number(scalar(Class::Float, size)),
            ("i", 1..=8) => Dtype::Number(scalar(Class::Signed, size)),
            ("u" | "b", 1..=8) => Dtype::Number(scalar(Class::Unsigned, size)),
            ("S", _) => Dtype::Bytes(size),
            ("U", _) => Dtype::Unicode(size, scalar(Class::Unsigned, 4)),
            _ => Dtype::Other,
        };
        self.fields.push(Field { name: name.to_owned(), at: self.item_bytes, dtype });
        self.item_bytes += if letter == "U" { 4 * size } else { size };
        (self.item_bytes <= LARGEST_ITEM && self.fields.len() <= 10_000).then_some(())
    }

    /// The byte offset just past the last item.
    pub(in crate::io) fn end(&self) -> u64 {
        self.shape
            .iter()
            .fold(self.item_bytes as u64, |bytes, &size| bytes.saturating_mul(size))
            .saturating_add(self.start)
    }

    pub(in crate::io) fn write(kind: &str, shape: &str, out: &mut dyn Write) -> io::Result<()> {
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}");
        let padded = (text.len() + 11).next_multiple_of(ALIGNMENT) - 11;
        out.write_all(&[MAGIC, &[1, 0], &(padded as u16 + 1).to_le_bytes()].concat())?;
        writeln!(out, "{text:padded$}")
    }
}
