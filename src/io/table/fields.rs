//! Cutting a table's text into rows, fields and numbers.

use crate::io::text::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::io) enum Separator {
    Mark(u8),
    Spaces,
}

/// The separators, in order of preference where several would do.
pub(super) const SEPARATORS: [Separator; 5] = [
    Separator::Mark(b'\t'),
    Separator::Mark(b';'),
    Separator::Mark(b'|'),
    Separator::Spaces,
    Separator::Mark(b','),
];

/// The texts that a spreadsheet saves for a failed formula. Each is a missing value, not the start of a comment.
const FAILED_FORMULAS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"];

#[derive(Clone, Debug, Default)]
pub(super) struct Row<'a> {
    /// Counted from 1.
    pub(super) line: usize,
    /// The fields, without quotes or padding.
    pub(super) fields: Vec<&'a str>,
    pub(super) is_comment: bool,
}

/// The rows that have anything in them.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    rest: &'a str,
    lines_read: usize,
    separator: Separator,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, separator: Separator) -> Self {
        Self::after(0, text, separator)
    }

    /// Returns a reader of `text`, which begins after `lines_read` lines of its file.
    pub(super) fn after(lines_read: usize, text: &'a str, separator: Separator) -> Self {
        Self { rest: text, lines_read, separator }
    }

    /// The text that is left, and the lines before it.
    pub(super) fn place(&self) -> (&'a str, usize) {
        (self.rest, self.lines_read)
    }

    /// Reads the next row into `row`, reusing its memory. False at the end.
    pub(super) fn read(&mut self, row: &mut Row<'a>) -> bool {
        while !self.rest.is_empty() {
            row.fields.clear();
            row.line = self.lines_read + 1;
            let start = self.rest.trim_start_matches(' ');
            row.is_comment =
                start.starts_with(['#', '%', '!']) || start.starts_with("//") || start.starts_with("```");
            row.is_comment &= !FAILED_FORMULAS.iter().any(|error| start.starts_with(error));
            if row.is_comment {
                self.rest = start.trim_start_matches(['#', '%', '!', '/']);
            }
            while self.read_field(row) {}
            self.lines_read += 1;
            if row.fields.iter().any(|field| !field.is_empty()) {
                return true;
            }
        }
        false
    }

    /// Reads one field into `row`. Returns false if it was the row's last.
    fn read_field(&mut self, row: &mut Row<'a>) -> bool {
        let separator = self.separator;
        let separates = |byte: u8| match separator {
            Separator::Mark(mark) => byte == mark,
            Separator::Spaces => byte == b' ' || byte == b'\t',
        };
        let padding = |c: char| c == ' ' || (c == '\t' && separator != Separator::Mark(b'\t'));
        let rest = self.rest.trim_start_matches(padding);
        if separator == Separator::Spaces && (rest.is_empty() || rest.starts_with(['\n', '#'])) {
            self.rest = rest.split_once('\n').map_or("", |(_, next)| next);
            return false;
        }
        let quoted = if row.is_comment { None } else { closing_quote(rest, separates) };
        let from = quoted.unwrap_or(0);
        let end = rest.bytes().skip(from).position(|byte| byte == b'\n' || separates(byte));
        let end = end.map_or(rest.len(), |end| from + end);
        let field = quoted.map_or(&rest[..end], |close| &rest[1..close]);
        if quoted.is_some() {
            self.lines_read += field.matches('\n').count();
        }
        row.fields.push(field.trim());
        self.rest = rest.get(end + 1..).unwrap_or("");
        rest.as_bytes().get(end).is_some_and(|&byte| byte != b'\n')
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let mut row = Row::default();
        self.read(&mut row).then_some(row)
    }
}

/// Returns the end of the quoted field that `text` starts with, if any. A ditto mark or an unclosed quote is
/// ordinary text.
fn closing_quote(text: &str, separates: impl Fn(u8) -> bool) -> Option<usize> {
    let inside = text.as_bytes().strip_prefix(b"\"").filter(|inside| !inside.starts_with(b"\n"))?;
    let mut at = 0;
    loop {
        at += inside[at..].iter().position(|&byte| byte == b'"')?;
        match inside.get(at + 1) {
            Some(b'"') => at += 2,
            Some(&next) if !matches!(next, b'\n' | b' ') && !separates(next) => return None,
            _ => return Some(at + 1),
        }
    }
}

/// Whether a field says that there is no value that could be used.
pub(super) fn is_missing(field: &str) -> bool {
    let words = ["", "nan", "na", "n/a", "null", "none", "-", "--", "—", "inf", "-inf"];
    words.iter().chain(&FAILED_FORMULAS).any(|word| field.eq_ignore_ascii_case(word))
}

/// Parses an id, even if it was saved as a float.
pub(super) fn id(field: &str) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..9e15).contains(number);
    let exact = field.strip_suffix(".0").unwrap_or(field).parse().ok();
    exact.or_else(|| Decimal::Point.parse(field).filter(is_whole).map(|number| number as u64))
}

/// The digits of an integer, or nothing for any other text.
pub(super) fn integer_digits(field: &str) -> Option<&str> {
    let digits = field.strip_prefix(['-', '+']).unwrap_or(field);
    Some(digits).filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether an integer would lose digits as an f64: leading zeros, or those past the 15th.
pub(super) fn is_code(field: &str) -> bool {
    integer_digits(field)
        .is_some_and(|digits| digits.len() > 15 || (digits.len() > 1 && digits.starts_with('0')))
}

/// Whether a row that starts with this field is a spreadsheet's closing row.
pub(super) fn is_total(first: &str) -> bool {
    let labels = ["total", "totals", "subtotal", "grand total", "sum", "mean", "average"];
    labels.iter().any(|label| first.trim_end_matches(':').eq_ignore_ascii_case(label))
}

/// Whether a field is a number in either style.
pub(in crate::io) fn is_number(field: &str) -> bool {
    Decimal::Point.parse(field).or_else(|| Decimal::Comma.parse(field)).is_some()
}
