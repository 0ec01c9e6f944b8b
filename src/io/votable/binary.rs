//! The fields of a VOTable, and its rows in the BINARY and BINARY2 encodings.

use crate::io::binary::{Class, Scalar};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Datatype {
    Number(Scalar),
    Boolean,
    Bit,
    /// Text, with the size of one character in bytes.
    Text(usize),
    /// A complex number, with its size in bytes.
    Complex(usize),
}

pub(super) struct Field {
    datatype: Datatype,
    /// The elements of a cell, or of each part of one whose length varies.
    elements: usize,
    is_variable: bool,
    /// The columns that it is read as: 1 for a number or a text, 3 for a vector, and 0 for any other array.
    pub(super) columns: usize,
    /// The value that marks a missing number.
    pub(super) null: Option<String>,
}

impl Field {
    /// `arraysize` is written as in `3`, `8*` or `2x*`.
    pub(super) fn new(datatype: &str, arraysize: Option<&str>) -> Option<Self> {
        let number = |class: Class, bytes: usize| Datatype::Number(Scalar { class, bytes, big_endian: true });
        let datatype = match datatype {
            "boolean" => Datatype::Boolean,
            "bit" => Datatype::Bit,
            "unsignedByte" => number(Class::Unsigned, 1),
            "short" => number(Class::Signed, 2),
            "int" => number(Class::Signed, 4),
            "long" => number(Class::Signed, 8),
            "float" => number(Class::Float, 4),
            "double" => number(Class::Float, 8),
            "char" => Datatype::Text(1),
            "unicodeChar" => Datatype::Text(2),
            "floatComplex" => Datatype::Complex(8),
            "doubleComplex" => Datatype::Complex(16),
            _ => return None,
        };
        let sizes = arraysize.unwrap_or("1");
        let mut fixed = sizes.split('x').filter(|size| !size.ends_with('*'));
        let elements = fixed.try_fold(1u32, |all, size| all.checked_mul(size.trim().parse().ok()?))? as usize;
        let is_variable = sizes.ends_with('*');
        let columns = match datatype {
            Datatype::Text(_) => 1,
            Datatype::Complex(_) => 0,
            Datatype::Number(_) if elements == 3 && !is_variable => 3,
            _ => usize::from(elements == 1 && !is_variable),
        };
        Some(Self { datatype, elements, is_variable, columns, null: None })
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.datatype, Datatype::Text(_))
    }

    /// A float is compared by value, since it can be written in many ways.
    pub(super) fn is_null(&self, cell: &str) -> bool {
        self.null.as_deref().is_some_and(|null| match self.datatype {
            Datatype::Number(Scalar { class: Class::Float, bytes, .. }) => {
                let value = |text: &str| {
                    text.parse().map(|own: f64| if bytes == 4 { f64::from(own as f32) } else { own })
                };
                value(null).is_ok_and(|null| value(cell) == Ok(null))
            }
            _ => null == cell,
        })
    }

    /// The cell that the bytes start with, as text, and the bytes after it.
    fn cell<'a>(&self, mut bytes: &'a [u8]) -> Option<(String, &'a [u8])> {
        let mut elements = self.elements;
        if self.is_variable {
            let (count, rest) = bytes.split_first_chunk()?;
            (elements, bytes) = (elements.checked_mul(u32::from_be_bytes(*count) as usize)?, rest);
        }
        let (own, rest) = bytes.split_at_checked(match self.datatype {
            Datatype::Bit => elements.div_ceil(8),
            Datatype::Boolean => elements,
            Datatype::Number(Scalar { bytes, .. }) | Datatype::Text(bytes) | Datatype::Complex(bytes) => {
                elements.checked_mul(bytes)?
            }
        })?;
        let cell = match self.datatype {
            _ if self.columns == 0 => String::new(),
            Datatype::Number(scalar) if self.columns == 1 => written(scalar, own),
            Datatype::Number(scalar) => {
                Vec::from_iter(own.chunks(scalar.bytes).map(|part| written(scalar, part))).join(" ")
            }
            Datatype::Bit => u8::from(own[0] != 0).to_string(),
            Datatype::Text(2) => encoding_rs::UTF_16BE.decode_without_bom_handling(own).0.into_owned(),
            _ => String::from_utf8_lossy(own).into_owned(),
        };
        Some((cell.split('\0').next().unwrap_or_default().to_owned(), rest))
    }
}

fn written(scalar: Scalar, bytes: &[u8]) -> String {
    match scalar.class {
        Class::Float => zmij::Buffer::new().format(scalar.value(bytes)).to_owned(),
        _ => scalar.integer(bytes).to_string(),
    }
}

/// The cells of the row that the bytes start with, and the bytes after it. Nothing if it is not whole.
pub(super) fn row<'a>(fields: &[Field], has_flags: bool, bytes: &'a [u8]) -> Option<(Vec<String>, &'a [u8])> {
    let (flags, mut rest) = bytes.split_at_checked(if has_flags { fields.len().div_ceil(8) } else { 0 })?;
    let mut cells = Vec::with_capacity(fields.len());
    for (index, field) in fields.iter().enumerate() {
        let (cell, after) = field.cell(rest)?;
        let is_null = flags.get(index / 8).is_some_and(|flags| flags & (0x80 >> (index % 8)) != 0);
        cells.push(if is_null { String::new() } else { cell });
        rest = after;
    }
    Some((cells, rest))
}
