//! A text file of any size, packed with gzip or not, in pieces that end where a row does.

use crate::base::error::{Error, Result};
use crate::io::{BINARY_FORMATS, HEAD_BYTES, unreadable};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// The first piece is the one that a table's shape is found in.
const FIRST_PIECE_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 1 << 18;
const LONGEST_LINE: usize = 16 << 20;
/// The most lines and bytes that a quoted field is expected to span.
const LONGEST_QUOTE: (usize, usize) = (200, 1 << 14);

pub(in crate::io) struct Text {
    /// The first piece, decoded.
    pub(in crate::io) head: String,
    pub(in crate::io) is_packed: bool,
    rest: Rest,
    /// Bytes of the file: read so far, and in all.
    read: Rc<Cell<u64>>,
    size: u64,
}

enum Rest {
    File(Pieces),
    Translated(Box<dyn Translator>),
}

/// Rewrites a text as the rows of a plain table. Where it can, it leaves each row on its line, with empty
/// lines for the rest, so that errors name the file's own lines.
pub(in crate::io) trait Translator {
    /// The next whole lines, or nothing at the end.
    fn next_piece(&mut self) -> Result<Option<String>>;

    /// Returns any warning about the text, once all of it has been read.
    fn warning(&self) -> Option<String> {
        None
    }
}

struct Pieces {
    input: Box<dyn Read>,
    /// The start of the next piece.
    carried: Vec<u8>,
    read: Rc<Cell<u64>>,
}

struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes).inspect(|&count| self.1.update(|read| read + count as u64))
    }
}

/// The first bytes, and the whole with them put back.
fn peek(mut input: impl Read + 'static) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    input.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

fn failed(cause: io::Error, at: u64) -> Error {
    if cause.raw_os_error().is_some() {
        return unreadable(cause);
    }
    Error::input(format!(
        "its gzip data is cut off or damaged at about byte {at}; download or copy the file again"
    ))
}

impl Text {
    pub(in crate::io) fn new(file: impl Read + 'static, size: u64) -> Result<Self> {
        let read = Rc::new(Cell::new(0));
        let (start, mut input) = peek(Counted(file, read.clone())).map_err(unreadable)?;
        let is_packed = start.starts_with(&GZIP);
        if is_packed {
            input = Box::new(MultiGzDecoder::new(input));
        }
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        let (start, input) = peek(input).map_err(|cause| failed(cause, read.get()))?;
        let is_binary = start.iter().any(|&byte| byte < b' ' && !matches!(byte, b'\t'..=b'\r' | END_OF_FILE));
        if is_packed && (is_binary || BINARY_FORMATS.iter().any(|format| (format.recognizes)(&start))) {
            return Err(Error::input(
                "only a text or a FITS table can be read with gzip compression; decompress this file first",
            ));
        } else if is_binary {
            return Err(Error::input(
                "this is a binary file whose first bytes are not those of Gadget, HDF5, Tipsy, PLY, NumPy, FITS or \
                 Parquet; export it as one of those, or as a text table of x, y, z in UTF-8",
            ));
        }
        let mut pieces = Pieces { input, carried: Vec::new(), read: read.clone() };
        let head = decode(pieces.next(FIRST_PIECE_BYTES)?.unwrap_or_default());
        Ok(Self { head, is_packed, rest: Rest::File(pieces), read, size })
    }

    /// The text that a translator makes of this one.
    pub(in crate::io) fn translated<T: Translator + 'static>(
        self,
        translator: impl FnOnce(Self) -> Result<T>,
    ) -> Result<Self> {
        let (is_packed, read, size) = (self.is_packed, self.read.clone(), self.size);
        let (mut translator, mut head) = (translator(self)?, String::new());
        while head.len() < FIRST_PIECE_BYTES / 2
            && let Some(piece) = translator.next_piece()?
        {
            head += &piece;
        }
        Ok(Self { head, is_packed, rest: Rest::Translated(Box::new(translator)), read, size })
    }

    /// The fraction of the file that has been read. For a pipe it stays 0.
    pub(in crate::io) fn share(&self) -> f64 {
        if self.size == 0 { 0.0 } else { (self.read.get() as f64 / self.size as f64).min(1.0) }
    }

    /// Whether some of the file is known to be still unread.
    pub(in crate::io) fn has_more(&self) -> bool {
        self.read.get() < self.size
    }

    /// The next piece after the head. It is left to [`decode`], which can be done on any thread.
    pub(in crate::io) fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        match &mut self.rest {
            Rest::File(pieces) => pieces.next(PIECE_BYTES),
            Rest::Translated(translator) => Ok(translator.next_piece()?.map(String::into_bytes)),
        }
    }

    /// Takes the head, and after that each other piece in turn.
    pub(in crate::io) fn next_piece(&mut self) -> Result<Option<String>> {
        if self.head.is_empty() {
            Ok(self.next_bytes()?.map(decode))
        } else {
            Ok(Some(std::mem::take(&mut self.head)))
        }
    }

    pub(in crate::io) fn warning(&self) -> Option<String> {
        if let Rest::Translated(translator) = &self.rest { translator.warning() } else { None }
    }
}

impl Pieces {
    /// A piece of about so many bytes.
    fn next(&mut self, bytes: usize) -> Result<Option<Vec<u8>>> {
        let mut piece = std::mem::take(&mut self.carried);
        loop {
            if !self.read_more(&mut piece, bytes).map_err(|cause| failed(cause, self.read.get()))? {
                return Ok(Some(piece).filter(|piece| !piece.is_empty()));
            }
            if let Some(end) = last_row_end(&piece) {
                self.carried = piece.split_off(end);
                return Ok(Some(piece));
            }
            if piece.len() > LONGEST_LINE {
                return Err(Error::input(format!(
                    "the line at byte {} is longer than the limit of 16 MB; put each body on a line of its own",
                    self.read.get()
                )));
            }
        }
    }

    /// Appends up to `bytes` to `piece`. Returns false at the end of the file.
    fn read_more(&mut self, piece: &mut Vec<u8>, bytes: usize) -> io::Result<bool> {
        // Reading into a zeroed buffer takes one call, where `read_to_end` would make many small ones.
        let (start, mut filled) = (piece.len(), piece.len());
        piece.resize(start + bytes, 0);
        while filled < piece.len()
            && let count @ 1.. = self.input.read(&mut piece[filled..])?
        {
            filled += count;
        }
        piece.truncate(filled);
        Ok(filled == start + bytes)
    }
}

/// DOS programs end a text with this.
const END_OF_FILE: u8 = 0x1a;

/// A piece as a string in which every line ends in `\n`. Bytes that are not UTF-8 become U+FFFD.
pub(in crate::io) fn decode(mut bytes: Vec<u8>) -> String {
    // Most text has none of the bytes that need work, and one look rules them out.
    let is_clean = memchr::memchr3(b'\r', 0xef, END_OF_FILE, &bytes).is_none();
    if !is_clean {
        mend_line_ends(&mut bytes);
    }
    let mut text =
        String::from_utf8(bytes).unwrap_or_else(|other| String::from_utf8_lossy(other.as_bytes()).into());
    // Tables that were joined end to end have each one's byte-order mark.
    if !is_clean && memchr::memchr2(0xef, END_OF_FILE, text.as_bytes()).is_some() {
        text.retain(|c| !matches!(c, '\u{feff}' | '\u{1a}'));
    }
    text
}

/// Turns `\r\n`, a doubly converted `\r\r\n` and a lone `\r` into `\n`.
fn mend_line_ends(bytes: &mut Vec<u8>) {
    let (mut read, mut written) = (0, 0);
    while let Some(run) = memchr::memchr(b'\r', &bytes[read..]) {
        bytes.copy_within(read..read + run, written);
        (read, written) = (read + run + 1, written + run);
        if !matches!(bytes[read..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            bytes[written] = b'\n';
            written += 1;
        }
    }
    bytes.drain(written..read);
}

/// The last end of a line that is not inside quotes. A stray quote does not count.
fn last_row_end(piece: &[u8]) -> Option<usize> {
    let lone_return = || memchr::memrchr(b'\r', &piece[..piece.len().saturating_sub(2)]);
    let last = memchr::memrchr(b'\n', piece).or_else(lone_return)?;
    let quotes = |bytes: &[u8]| memchr::memchr_iter(b'"', bytes).count();
    if quotes(&piece[last.saturating_sub(LONGEST_QUOTE.1)..]) == 0 {
        return Some(last + 1);
    }
    let all = quotes(piece);
    let mut ends = memchr::memrchr_iter(piece[last], &piece[..=last]).take(LONGEST_QUOTE.0);
    Some(ends.find(|&end| (all - quotes(&piece[end..])).is_multiple_of(2)).unwrap_or(last) + 1)
}
