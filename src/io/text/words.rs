//! A text file as one run of numbers, for formats whose line breaks mean nothing.

use super::{Text, decode};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::binary::{Feed, into_bytes};
use crate::io::text::Decimal;
use crate::io::unreadable;
use std::fs::File;
use std::path::Path;

pub(in crate::io) struct Words {
    text: Text,
    /// The place in `text.head`, which holds each piece in turn.
    at: usize,
    line: usize,
}

impl Words {
    /// Opens a file, and skips its first `skipped_lines` lines.
    pub(in crate::io) fn open(path: &Path, skipped_lines: usize) -> Result<Self> {
        let text = Text::new(File::open(path).map_err(unreadable)?, 0)?;
        let at = text.head.split_inclusive('\n').take(skipped_lines).map(str::len).sum();
        Ok(Self { text, at, line: skipped_lines + 1 })
    }

    pub(in crate::io) fn number(&mut self) -> Result<f64> {
        loop {
            let rest = &self.text.head[self.at..];
            let start = rest.trim_ascii_start();
            self.line += rest[..rest.len() - start.len()].bytes().filter(|&byte| byte == b'\n').count();
            if let Some(word) = start.split_ascii_whitespace().next() {
                self.at += rest.len() - start.len() + word.len();
                return fast_float2::parse(word).ok().or_else(|| Decimal::Point.parse(word)).ok_or_else(
                    || self.refusal(&format!("{} is not a number; correct the line", text::quoted(word))),
                );
            }
            let piece = self.text.next_bytes()?;
            let ended = || {
                self.refusal("the file ends before all that its header announces; download or copy it again")
            };
            (self.text.head, self.at) = (decode(piece.ok_or_else(ended)?), 0);
        }
    }

    pub(in crate::io) fn skip(&mut self, numbers: u64) -> Result<()> {
        (0..numbers).try_for_each(|_| self.number().map(drop))
    }

    fn refusal(&self, cause: &str) -> Error {
        Error::input(format!("line {}: {cause}", self.line))
    }

    /// Records of so many doubles, which start after `skipped` numbers.
    pub(in crate::io) fn feed(path: &Path, skipped: u64, each: u64) -> Feed {
        let (path, mut opened) = (path.to_owned(), None);
        Box::new(move |rows| {
            let words = match &mut opened {
                Some(words) => words,
                None => opened.insert(Self::open(&path, 0)?),
            };
            words.skip(if rows.start == 0 { skipped } else { 0 })?;
            let numbers: Vec<f64> =
                (0..(rows.end - rows.start) * each).map(|_| words.number()).collect::<Result<_>>()?;
            Ok(into_bytes(numbers))
        })
    }
}
