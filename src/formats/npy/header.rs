//! The header of an array: a Python dictionary of its type, order and shape.

use crate::error::{Error, Result};
use crate::formats::layout::{damaged, read_at};
use crate::formats::scalar::{Class, Scalar};
use std::fs::File;
use std::io::{self, Write};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const LONGEST: u64 = 1 << 20;
const LARGEST_ITEM: usize = 1 << 20;
const DEEPEST: usize = 8;
const ALIGNMENT: usize = 64;

#[derive(Default)]
pub(super) struct Header {
    /// The name of each, its offset in an item, and its type if it is a real number. A plain array has
    /// one, with no name.
    pub(super) fields: Vec<(String, usize, Option<Scalar>)>,
    pub(super) item_bytes: usize,
    pub(super) fortran_order: bool,
    pub(super) shape: Vec<u64>,
    /// Where the items begin.
    pub(super) start: u64,
}

/// As much of Python as a header uses. A dictionary is a list of keys and values in turn.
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
    pub(super) fn read(file: &mut File, at: u64) -> Result<Self> {
        let lead = read_at(file, at, 12)?;
        let length = Scalar::unsigned(if lead[6] == 1 { 2 } else { 4 }, false);
        let (text_start, text_bytes) = (at + 8 + length.bytes as u64, length.whole(&lead[8..]));
        if !lead.starts_with(MAGIC) || text_bytes > LONGEST {
            return Err(damaged(at + 8, "the length of its NumPy header makes no sense"));
        }
        let text = String::from_utf8_lossy(&read_at(file, text_start, text_bytes as usize)?).into_owned();
        if text.contains("'|O'") {
            return Err(Error::input("its array holds Python objects; save it again after .astype(float)"));
        }
        let header =
            Self::parse(&text).ok_or_else(|| damaged(text_start, "its NumPy header makes no sense"))?;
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
        header.add("", entry("descr")?).map(|()| header)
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
        let class = match (letter, size) {
            ("f", 4 | 8) => Some(Class::Float),
            ("i", 1..=8) => Some(Class::Signed),
            ("u" | "b", 1..=8) => Some(Class::Unsigned),
            _ => None,
        };
        let scalar = class.map(|class| Scalar { class, bytes: size, big_endian: order == ">" });
        self.fields.push((name.to_owned(), self.item_bytes, scalar));
        self.item_bytes += if letter == "U" { 4 * size } else { size };
        (self.item_bytes <= LARGEST_ITEM && self.fields.len() <= 10_000).then_some(())
    }

    /// Where the items end.
    pub(super) fn end(&self) -> u64 {
        self.shape
            .iter()
            .fold(self.item_bytes as u64, |bytes, &size| bytes.saturating_mul(size))
            .saturating_add(self.start)
    }

    pub(super) fn write(kind: &str, shape: &str, out: &mut dyn Write) -> io::Result<()> {
        let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': {shape}, }}");
        let padded = (text.len() + 11).next_multiple_of(ALIGNMENT) - 11;
        out.write_all(&[MAGIC, &[1, 0], &(padded as u16 + 1).to_le_bytes()].concat())?;
        writeln!(out, "{text:padded$}")
    }
}
