//! A text file of any size, packed with gzip or not, in pieces that end where a row does.

use crate::encoding::Encoding;
use crate::error::{Error, Result};
use flate2::read::MultiGzDecoder;
use std::cell::Cell;
use std::io::{self, Cursor, Read};
use std::rc::Rc;

const GZIP: [u8; 2] = [0x1f, 0x8b];
/// The first piece is the one that a table's shape is found in.
const HEAD_BYTES: usize = 4 << 20;
const PIECE_BYTES: usize = 1 << 18;
const LONGEST_LINE: usize = 16 << 20;
/// The most lines and bytes that a quoted field is expected to span.
const LONGEST_QUOTE: (usize, usize) = (200, 1 << 14);

pub(super) struct Text {
    /// The first piece, decoded.
    pub(super) head: String,
    pub(super) rest: Pieces,
    pub(super) is_packed: bool,
}

pub(super) struct Pieces {
    input: Box<dyn Read>,
    encoding: Encoding,
    /// The start of the next.
    carried: Vec<u8>,
    /// Bytes of the file: read so far, and in all.
    read: Rc<Cell<u64>>,
    size: u64,
}

struct Counted<R>(R, Rc<Cell<u64>>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes).inspect(|&count| self.1.update(|read| read + count as u64))
    }
}

/// The first bytes, and the whole with them put back.
fn peek(mut input: Box<dyn Read>) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut start = Vec::new();
    input.by_ref().take(Encoding::TELLING_BYTES as u64).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

fn failed(cause: io::Error, at: u64) -> Error {
    if cause.raw_os_error().is_some() {
        return super::unreadable(cause);
    }
    Error::input(format!("its gzip data is cut off or damaged at about byte {at}; get the file again"))
}

impl Text {
    pub(super) fn new(file: impl Read + 'static, size: u64) -> Result<Self> {
        let read = Rc::new(Cell::new(0));
        let (mut start, mut input) =
            peek(Box::new(Counted(file, read.clone()))).map_err(super::unreadable)?;
        let is_packed = start.starts_with(&GZIP);
        if is_packed {
            (start, input) =
                peek(Box::new(MultiGzDecoder::new(input))).map_err(|cause| failed(cause, read.get()))?;
        }
        let is_table = !is_packed || !super::FORMATS.iter().any(|format| (format.recognizes)(&start));
        let encoding = Encoding::of(&start).filter(|_| is_table).ok_or_else(|| {
            Error::input(if is_packed {
                "only a text table can stay packed with gzip; unpack this file first"
            } else {
                "this is a binary file whose first bytes are not those of Gadget, HDF5, Tipsy, PLY or NumPy; \
                 export it as one of those, or as a text table of x, y, z"
            })
        })?;
        let mut rest = Pieces { input, encoding, carried: Vec::new(), read, size };
        let head = Encoding::Bytes.decode(rest.of_about(HEAD_BYTES)?.unwrap_or_default());
        Ok(Self { head, rest, is_packed })
    }
}

impl Pieces {
    /// How much of the file has been read. That of a pipe is not known, and stays 0.
    pub(super) fn share(&self) -> f64 {
        if self.size == 0 { 0.0 } else { (self.read.get() as f64 / self.size as f64).min(1.0) }
    }

    /// For [`Encoding::Bytes`] to decode, which can be done on any thread.
    pub(super) fn next(&mut self) -> Result<Option<Vec<u8>>> {
        self.of_about(PIECE_BYTES)
    }

    fn of_about(&mut self, bytes: usize) -> Result<Option<Vec<u8>>> {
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
                    "the line at byte {} is longer than 16 MB; put each body on a line of its own",
                    self.read.get()
                )));
            }
        }
    }

    /// False at the end.
    fn read_more(&mut self, piece: &mut Vec<u8>, bytes: usize) -> io::Result<bool> {
        let Encoding::Utf16 { big_endian } = self.encoding else {
            // Reading into zeros takes one call, where `read_to_end` would feel its way in small ones.
            let (start, mut filled) = (piece.len(), piece.len());
            piece.resize(start + bytes, 0);
            while let count @ 1.. = self.input.read(&mut piece[filled..])? {
                filled += count;
            }
            piece.truncate(filled);
            return Ok(filled == start + bytes);
        };
        let mut wide = Vec::new();
        let is_full = self.input.by_ref().take(bytes as u64).read_to_end(&mut wide)? == bytes;
        if is_full && (0xd8..0xdc).contains(&wide[bytes - 1 - usize::from(big_endian)]) {
            // It ends in half of a surrogate pair.
            self.input.by_ref().take(2).read_to_end(&mut wide)?;
        }
        piece.extend(self.encoding.narrowed(wide));
        Ok(is_full)
    }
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
