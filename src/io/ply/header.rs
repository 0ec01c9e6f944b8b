//! The text at the top of a PLY file.

use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::binary::{Class, Scalar, read_at};
use crate::io::{Head, metadata, unreadable};
use std::fs::File;

const LONGEST: u64 = 1 << 20;
const TYPES: [([&str; 2], Class, usize); 10] = [
    (["char", "int8"], Class::Signed, 1),
    (["uchar", "uint8"], Class::Unsigned, 1),
    (["short", "int16"], Class::Signed, 2),
    (["ushort", "uint16"], Class::Unsigned, 2),
    (["int", "int32"], Class::Signed, 4),
    (["uint", "uint32"], Class::Unsigned, 4),
    (["long", "int64"], Class::Signed, 8),
    (["ulong", "uint64"], Class::Unsigned, 8),
    (["float", "float32"], Class::Float, 4),
    (["double", "float64"], Class::Float, 8),
];

#[derive(Clone, Default)]
pub(super) struct Header {
    pub(super) form: &'static str,
    pub(super) is_text: bool,
    big_endian: bool,
    pub(super) elements: Vec<Element>,
    pub(super) time: Option<f64>,
    pub(super) metadata: Option<String>,
    /// The header's length in bytes.
    pub(super) bytes: u64,
    pub(super) lines: usize,
}

#[derive(Clone)]
pub(super) struct Element {
    pub(super) name: String,
    pub(super) count: u64,
    pub(super) properties: Vec<Property>,
}

#[derive(Clone)]
pub(super) struct Property {
    pub(super) name: String,
    pub(super) scalar: Scalar,
    /// For a list, the type of the count that it starts with.
    pub(super) length: Option<Scalar>,
}

impl Element {
    /// The size of one element whose lists are empty.
    pub(super) fn least_bytes(&self, is_text: bool) -> u64 {
        let bytes = |property: &Property| {
            if is_text { 2 } else { property.length.unwrap_or(property.scalar).bytes as u64 }
        };
        self.properties.iter().map(bytes).sum()
    }
}

impl Header {
    pub(super) fn read(head: &Head<'_>) -> Result<Self> {
        let start =
            read_at(&mut File::open(head.path).map_err(unreadable)?, 0, head.size.min(LONGEST) as usize)?;
        let line_end =
            if start.starts_with(b"ply\r") && !start.starts_with(b"ply\r\n") { b'\r' } else { b'\n' };
        let mut header = Self::default();
        for line in start.split_inclusive(|&byte| byte == line_end) {
            (header.bytes, header.lines) = (header.bytes + line.len() as u64, header.lines + 1);
            let line = String::from_utf8_lossy(line);
            let words: Vec<&str> = line.split_whitespace().collect();
            if words == ["end_header"] && !header.form.is_empty() {
                return Ok(header);
            }
            if header.lines > 1 && header.take(&words).is_none() {
                let (number, line) = (header.lines, text::quoted(line.trim()));
                return Err(Error::input(format!(
                    "line {number}: {line} does not belong in a PLY header; correct the line"
                )));
            }
        }
        Err(Error::input(format!(
            "line {}: its PLY header has no end_header within the limit of 1 MB; download or copy the file again",
            header.lines
        )))
    }

    /// Takes in one line of the header. Returns `None` if the line is not valid PLY.
    fn take(&mut self, words: &[&str]) -> Option<()> {
        let big_endian = self.big_endian;
        let scalar = |name: &str| {
            TYPES.iter().find(|known| known.0.contains(&name)).map(|&(_, class, bytes)| Scalar {
                class,
                bytes,
                big_endian,
            })
        };
        let (length, kind, name) = match *words {
            ["property", "list", length, kind, name] => (Some(scalar(length)?), kind, name.to_owned()),
            ["property", kind, ref name @ ..] if !name.is_empty() => (None, kind, name.join(" ")),
            _ => return self.take_other(words),
        };
        let properties = &mut self.elements.last_mut()?.properties;
        properties.push(Property { name, scalar: scalar(kind)?, length });
        Some(())
    }

    fn take_other(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            ["format", "ascii", _] => (self.form, self.is_text) = ("text", true),
            ["format", "binary_little_endian", _] => self.form = "little-endian",
            ["format", "binary_big_endian", _] => (self.form, self.big_endian) = ("big-endian", true),
            ["comment", "time", time] => self.time = time.parse().ok(),
            ["comment", metadata::TAG, ..] => self.metadata = Some(words[1..].join(" ")),
            [] | ["comment" | "obj_info", ..] => {}
            ["element", name, count] if !self.form.is_empty() => {
                self.elements.push(Element {
                    name: name.to_lowercase(),
                    count: count.parse().ok()?,
                    properties: Vec::new(),
                });
            }
            _ => return None,
        }
        Some(())
    }
}
