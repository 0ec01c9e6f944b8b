//! The Virtual Observatory's VOTable (IVOA, version 1.4), with rows as XML or in either binary encoding.
//! The first table of the file is read.

mod binary;

use super::columns::Headings;
use super::table::{Separator, Table};
use super::text::{Text, Translator};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::{Error, Result};
use crate::base::text;
use base64::prelude::{BASE64_STANDARD, Engine};
use binary::Field;
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufRead, BufReader, Cursor, Read};

pub(super) const FORMAT: TextFormat = TextFormat { recognizes, open };

const PIECE_BYTES: usize = 1 << 18;

fn recognizes(text: &str) -> bool {
    text.trim_start().starts_with('<')
        && text.split('<').take(100).any(|tag| {
            tag.split(char::is_whitespace)
                .next()
                .is_some_and(|name| name.trim_end_matches('>').ends_with("VOTABLE"))
        })
}

fn open(_: &Head<'_>, text: Text) -> Result<Opened> {
    let (mut headings, mut about) = (Headings::default(), About::of("VOTable"));
    let text = text.translated(|text| Rows::new(text, &mut headings, &mut about))?;
    let known = Some((Separator::Mark(b'\t'), headings));
    Ok(Table { known, line_word: "row", ..Table::new(text, about) }.into())
}

/// A text as a stream of bytes.
struct Bytes(Text, Cursor<String>);

impl Read for Bytes {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.1.fill_buf()?.is_empty() {
            self.1 = Cursor::new(self.0.next_piece().map_err(io::Error::other)?.unwrap_or_default());
        }
        self.1.read(bytes)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Xml,
    /// A binary stream, and whether each row starts with null flags, as in BINARY2.
    Binary(bool),
}

/// Writes each row as a line of cells with tabs between them.
struct Rows {
    xml: quick_xml::Reader<BufReader<Bytes>>,
    buffer: Vec<u8>,
    fields: Vec<Field>,
    encoding: Encoding,
    /// The buffers of a binary stream: base64 that is not yet decoded, and bytes that are not yet a whole row.
    letters: Vec<u8>,
    bytes: Vec<u8>,
    has_ended: bool,
    has_more_tables: bool,
    /// Whether the archive says that its row limit or an error ended the query early.
    is_cut_short: bool,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("its VOTable is damaged or cut off ({cause}); download or copy the file again"))
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let raw = tag.try_get_attribute(name).ok()??.value;
    quick_xml::escape::unescape(&String::from_utf8_lossy(&raw)).ok().map(Into::into)
}

/// Whether a tag is a TAP service's `QUERY_STATUS` with `OVERFLOW` or `ERROR`.
fn reports_failure(tag: &BytesStart<'_>) -> bool {
    attribute(tag, "name").as_deref() == Some("QUERY_STATUS")
        && attribute(tag, "value").is_some_and(|value| value != "OK")
}

impl Rows {
    /// Reads up to the first row.
    fn new(text: Text, headings: &mut Headings, about: &mut About) -> Result<Self> {
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(Bytes(text, Cursor::default())));
        xml.config_mut().expand_empty_elements = true;
        let (mut buffer, mut fields, mut encoding) = (Vec::new(), Vec::<Field>::new(), Encoding::Xml);
        let (mut is_in_field, mut is_cut_short) = (false, false);
        loop {
            let tag = match xml.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Start(tag) => tag,
                Event::End(tag) if tag.local_name().as_ref() == b"FIELD" => {
                    is_in_field = false;
                    continue;
                }
                Event::Eof => return Err(Error::input("this VOTable has no rows; run its query again")),
                _ => continue,
            };
            match tag.local_name().as_ref() {
                b"TABLE" => (fields, *headings, about.unread) = Default::default(),
                b"FIELD" => {
                    let [name, id, unit, datatype, size] =
                        ["name", "ID", "unit", "datatype", "arraysize"].map(|key| attribute(&tag, key));
                    let name = name.or(id).unwrap_or_default();
                    let field = Field::new(&datatype.unwrap_or_default(), size.as_deref())
                        .ok_or_else(|| damaged(format!("the type of {} is invalid", text::quoted(&name))))?;
                    let unit = unit.unwrap_or_default();
                    match field.columns {
                        0 => about.unread.push(name),
                        1 => headings.push(name, unit),
                        _ => ["x", "y", "z"]
                            .iter()
                            .for_each(|axis| headings.push(format!("{name}_{axis}"), &unit)),
                    }
                    fields.push(field);
                    is_in_field = true;
                }
                b"VALUES" if is_in_field => {
                    fields.last_mut().into_iter().for_each(|own| own.null = attribute(&tag, "null"))
                }
                b"BINARY" => encoding = Encoding::Binary(false),
                b"BINARY2" => encoding = Encoding::Binary(true),
                b"INFO" => is_cut_short |= reports_failure(&tag),
                b"TABLEDATA" => break,
                b"STREAM" if encoding != Encoding::Xml && attribute(&tag, "href").is_none() => break,
                b"STREAM" => {
                    return Err(Error::input(
                        "this VOTable keeps its rows as FITS or in another file; save it as plain FITS",
                    ));
                }
                _ => {}
            }
        }
        if headings.names.is_empty() {
            return Err(Error::input("this VOTable has no columns of single numbers; give each body a row"));
        }
        let (letters, bytes) = Default::default();
        Ok(Self {
            xml,
            buffer,
            fields,
            encoding,
            letters,
            bytes,
            has_ended: false,
            has_more_tables: false,
            is_cut_short,
        })
    }

    /// Adds one row, or notes the end.
    fn read_xml_row(&mut self, lines: &mut String) -> Result<()> {
        let (mut cells, mut is_in_cell) = (Vec::<String>::new(), false);
        loop {
            self.buffer.clear();
            let text = match self.xml.read_event_into(&mut self.buffer).map_err(damaged)? {
                Event::Start(tag) => {
                    is_in_cell = tag.local_name().as_ref() == b"TD";
                    cells.extend(is_in_cell.then(String::new));
                    continue;
                }
                Event::End(tag) => {
                    (is_in_cell, self.has_ended) = (false, tag.local_name().as_ref() == b"TABLEDATA");
                    if self.has_ended || tag.local_name().as_ref() == b"TR" {
                        break;
                    }
                    continue;
                }
                Event::Text(text) => String::from_utf8_lossy(&text).into_owned(),
                Event::CData(text) => String::from_utf8_lossy(&text).into_owned(),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", String::from_utf8_lossy(&name));
                    quick_xml::escape::unescape(&entity).map_err(damaged)?.into_owned()
                }
                Event::Eof => return Err(damaged("its rows have no end")),
                _ => continue,
            };
            cells.last_mut().filter(|_| is_in_cell).into_iter().for_each(|cell| cell.push_str(&text));
        }
        if !self.has_ended {
            cells.resize(self.fields.len(), String::new());
            write_row(&self.fields, &cells, lines);
        }
        Ok(())
    }

    /// Adds the rows of the next stretch of a base64 stream, or notes the end.
    fn read_binary_rows(&mut self, has_flags: bool, lines: &mut String) -> Result<()> {
        let stream = self.xml.get_mut();
        let stretch = stream.fill_buf().map_err(damaged)?;
        if stretch.is_empty() {
            return Err(damaged("its rows have no end"));
        }
        let end = memchr::memchr(b'<', stretch);
        let length = end.unwrap_or(stretch.len());
        self.letters.extend(stretch[..length].iter().filter(|letter| !letter.is_ascii_whitespace()));
        stream.consume(length);
        let whole = self.letters.len() / 4 * 4;
        BASE64_STANDARD.decode_vec(&self.letters[..whole], &mut self.bytes).map_err(damaged)?;
        self.letters.drain(..whole);

        let mut rest = &self.bytes[..];
        while let Some((cells, after)) =
            binary::row(&self.fields, has_flags, rest).filter(|row| row.1.len() < rest.len())
        {
            write_row(&self.fields, &cells, lines);
            rest = after;
        }
        self.bytes.drain(..self.bytes.len() - rest.len());
        self.has_ended = end.is_some();
        if self.has_ended && !self.bytes.is_empty() {
            Err(damaged("its last row is not whole"))
        } else {
            Ok(())
        }
    }

    fn finds_another_table(&mut self) -> bool {
        loop {
            self.buffer.clear();
            match self.xml.read_event_into(&mut self.buffer) {
                Ok(Event::Start(tag)) if tag.local_name().as_ref() == b"DATA" => return true,
                Ok(Event::Start(tag)) => self.is_cut_short |= reports_failure(&tag),
                Ok(Event::Eof) | Err(_) => return false,
                Ok(_) => {}
            }
        }
    }
}

fn write_row(fields: &[Field], cells: &[String], lines: &mut String) {
    for (field, cell) in fields.iter().zip(cells) {
        let mut parts = cell.split_whitespace();
        for _ in 0..field.columns {
            match if field.columns == 1 { cell.trim() } else { parts.next().unwrap_or_default() } {
                cell if cell.is_empty() || field.is_null(cell) => {}
                cell if field.is_text() => {
                    lines.extend(["\"", &cell.replace('"', "\"\"").replace(char::is_control, " "), "\""])
                }
                cell => lines.push_str(cell),
            }
            lines.push('\t');
        }
    }
    lines.pop();
    lines.push('\n');
}

impl Translator for Rows {
    fn next_piece(&mut self) -> Result<Option<String>> {
        let mut lines = String::new();
        while !self.has_ended && lines.len() < PIECE_BYTES {
            match self.encoding {
                Encoding::Xml => self.read_xml_row(&mut lines)?,
                Encoding::Binary(has_flags) => self.read_binary_rows(has_flags, &mut lines)?,
            }
            self.has_more_tables = self.has_ended && self.finds_another_table();
        }
        Ok(Some(lines).filter(|lines| !lines.is_empty()))
    }

    fn warning(&self) -> Option<String> {
        let sentences = [
            (
                self.is_cut_short,
                "The archive cut this result short; run the query again with a higher row limit.",
            ),
            (self.has_more_tables, "It holds several tables, and only the first is read."),
        ];
        let told = Vec::from_iter(
            sentences.into_iter().filter_map(|(applies, sentence)| applies.then_some(sentence)),
        );
        (!told.is_empty()).then(|| told.join(" "))
    }
}
