//! The fast way through an ordinary row: one pass, with each number read where it stands. At anything
//! unusual it gives up, and the row is cut into fields the careful way.

use super::digits;
use super::fields::{self, Separator};
use super::plan::{PlainRow, RowLayout, Use};
use crate::io::columns::LARGEST_NUMBER;
use crate::io::text::Decimal;
use fearless_simd::Simd;

/// Reads rows of nothing but numbers and single separators from a place on, for as long as they are that.
/// Gives the place after them.
#[inline(always)]
pub(super) fn plain_rows<S: Simd>(
    simd: S,
    text: &str,
    mut at: usize,
    plan: &RowLayout,
    numbers: &mut Vec<f64>,
) -> usize {
    let (text, Some(PlainRow { fields, has_filler })) = (text.as_bytes(), &plan.plain) else { return at };
    let mark = plan.decimal.mark();
    loop {
        let (start, filled) = (at, numbers.len());
        for &(is_signed, end) in fields {
            match digits::number(simd, text, at, mark) {
                Some((number, length))
                    if text.get(at + length) == Some(&end) && (is_signed || text[at] != b'-') =>
                {
                    numbers.push(number);
                    at += length + 1;
                }
                _ => {
                    numbers.truncate(filled);
                    return start;
                }
            }
        }
        if *has_filler {
            if text.get(at..at + 2) != Some(b"0\n") {
                numbers.truncate(filled);
                return start;
            }
            at += 2;
        }
    }
}

/// Reads the row at a place, and gives the place after it.
#[inline(always)]
pub(super) fn row<'a, S: Simd>(
    simd: S,
    text: &'a str,
    at: usize,
    plan: &RowLayout,
    values: &mut RowValues<'a>,
) -> Option<usize> {
    let mut line = Line { text, at, separator: plan.separator };
    let mut is_blank = true;
    for (index, &usage) in plan.uses.iter().enumerate() {
        let start = line.at;
        line.pass_padding();
        match plan.separator {
            _ if index == 0 => {}
            Separator::Spaces => (line.at > start).then_some(())?,
            Separator::Mark(mark) => line.pass(mark).then(|| line.pass_padding())?,
        }
        let is_quoted = line.pass(b'"');
        match usage {
            Use::Required(column, to) => {
                let least = column.least();
                values.numbers[to] = line
                    .number(simd, plan.decimal)
                    .filter(|number| (least..=LARGEST_NUMBER).contains(number))?;
                is_blank = false;
            }
            Use::Optional(_, to) | Use::Extra(to) => {
                let least = if let Use::Optional(column, _) = usage { column.least() } else { f64::MIN };
                values.numbers[to] = match line.number(simd, plan.decimal).filter(|number| number.is_finite())
                {
                    Some(number) => Some(number).filter(|&number| number >= least)?,
                    None => line.word(is_quoted).filter(|word| fields::is_missing(word)).map(|_| f64::NAN)?,
                };
                is_blank &= values.numbers[to].is_nan();
            }
            Use::Wanted(..) => return None,
            _ => {
                let word = line.word(is_quoted)?;
                if is_blank && (word.starts_with(['#', '%', '!', '/', '`']) || fields::is_total(word)) {
                    return None;
                }
                is_blank &= word.is_empty();
                if let Use::Cell(to) = usage {
                    values.cells[to] = word;
                }
            }
        }
        (!is_quoted || line.pass(b'"')).then_some(())?;
    }
    line.pass_padding();
    let is_whole = plan.uses.len() == plan.width && (line.pass(b'\n') || line.at == text.len());
    is_whole.then_some(line.at)
}

struct Line<'a> {
    text: &'a str,
    at: usize,
    separator: Separator,
}

impl<'a> Line<'a> {
    #[inline(always)]
    fn pass(&mut self, byte: u8) -> bool {
        let is_next = self.text.as_bytes().get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn pass_padding(&mut self) {
        while self.pass(b' ') || (self.separator == Separator::Spaces && self.pass(b'\t')) {}
    }

    /// Parses and skips a number, if it is finite.
    #[inline(always)]
    fn number<S: Simd>(&mut self, simd: S, decimal: Decimal) -> Option<f64> {
        let text = self.text.as_bytes();
        let (number, length) = match digits::number(simd, text, self.at, decimal.mark()) {
            _ if self.separator == Separator::Mark(decimal.mark()) => return None,
            Some(found) => found,
            None => {
                fast_float2::parse_partial(&text[self.at..]).ok().filter(|_| decimal == Decimal::Point)?
            }
        };
        self.at += if number.is_finite() { length } else { 0 };
        Some(number)
    }

    #[inline(always)]
    fn word(&mut self, is_quoted: bool) -> Option<&'a str> {
        let rest = &self.text[self.at..];
        let [a, b] = match self.separator {
            _ if is_quoted => [b'"'; 2],
            Separator::Mark(mark) => [mark; 2],
            Separator::Spaces => [b' ', b'\t'],
        };
        let word = &rest[..memchr::memchr3(a, b, b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        self.at += word.len();
        let is_no_field = self.separator == Separator::Spaces && (word.is_empty() || word.starts_with('#'));
        (!is_no_field && !word.starts_with('\t')).then(|| word.trim())
    }
}

/// The values of one row.
pub(super) struct RowValues<'a> {
    pub(super) numbers: Vec<f64>,
    pub(super) cells: Vec<&'a str>,
}
