//! Tables that start with their number of rows.

use super::{Text, Translator};
use crate::base::error::{Error, Result};
use crate::base::text;

/// The treatment of rows beyond the announced number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::io) enum SpareRows {
    Ignored,
    /// Spare rows are read for as long as they have as many words as the row before.
    ReadIfAlike,
}

/// Leaves the rows of such a table, and holds it to its number.
pub(in crate::io) struct CountedRows {
    text: Text,
    count: u64,
    spare_rows: SpareRows,
    rows: u64,
    lines: usize,
    width: usize,
    /// The first line after the rows, if there is one.
    end: Option<usize>,
}

impl CountedRows {
    /// The rows come after so many lines.
    pub(in crate::io) fn new(
        mut text: Text,
        skipped_lines: usize,
        count: u64,
        spare_rows: SpareRows,
    ) -> Self {
        let preamble: usize = text.head.split_inclusive('\n').take(skipped_lines).map(str::len).sum();
        text.head.replace_range(..preamble, &"\n".repeat(skipped_lines));
        Self { text, count, spare_rows, rows: 0, lines: 0, width: 0, end: None }
    }
}

impl Translator for CountedRows {
    fn next_piece(&mut self) -> Result<Option<String>> {
        let Some(mut piece) = self.end.map_or_else(|| self.text.next_piece(), |_| Ok(None))? else {
            if self.rows < self.count {
                let (said, found) = (text::grouped(self.count), text::grouped(self.rows));
                return Err(Error::input(format!(
                    "it announces {said} bodies, and ends after {found}; download or copy the file again, or correct its first line"
                )));
            }
            return Ok(None);
        };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', piece.as_bytes()).chain([piece.len()]) {
            let line = &piece[start.min(end)..end];
            self.lines += usize::from(start < piece.len());
            if !line.trim_ascii_start().is_empty() && !line.starts_with('#') {
                if self.rows + 1 >= self.count {
                    let width = line.split_whitespace().count();
                    let is_alike = self.spare_rows == SpareRows::ReadIfAlike && width == self.width;
                    if self.rows >= self.count && !is_alike {
                        self.end = Some(self.lines);
                        break;
                    }
                    self.width = width;
                }
                self.rows += 1;
            }
            start = end + 1;
        }
        piece.truncate(start);
        Ok(Some(piece))
    }

    fn warning(&self) -> Option<String> {
        let (said, found) = (text::bodies(self.count as usize), text::grouped(self.rows));
        let ended = |line: usize| format!("It announces {said}, and from line {line} on nothing is read.");
        self.end.map(ended).or_else(|| {
            (self.rows > self.count).then(|| format!("It announces {said}, and all {found} are read."))
        })
    }
}
