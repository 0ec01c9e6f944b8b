//! Chemistry's XYZ: the count, a comment, and a row for each atom. A trajectory repeats that for each frame.

use super::columns::{Headings, name_positions};
use super::table::{Separator, Table, is_number};
use super::text::{CountedRows, Decimal, SpareRows, Text, Translator};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::{Error, Result};
use crate::base::text;

pub(super) const FORMAT: TextFormat = TextFormat { recognizes: |text| preamble(text).is_some(), open };

/// The count, the comment, and the number of columns.
fn preamble(text: &str) -> Option<(u64, &str, usize)> {
    let mut lines = text.lines();
    let count = lines.next()?.trim().parse().ok().filter(|&count| count > 0)?;
    let (comment, row) = (lines.next()?, Vec::from_iter(lines.next()?.split_whitespace()));
    let words = Vec::from_iter(comment.split_whitespace());
    let are_numbers = |words: &[&str]| words.iter().all(|word| is_number(word));
    // An atom is an element's symbol, or in four columns any label, after a line that is no row and no header.
    let (label, width) = (*row.first()?, row.len());
    let is_symbol =
        label.starts_with(char::is_uppercase) && label.chars().take_while(|c| c.is_alphabetic()).count() <= 2;
    let is_label = width == 4 && (label.parse::<u8>().is_ok() || label.starts_with(char::is_alphabetic));
    let is_row = words.len() == width && are_numbers(&words[1..]);
    let is_comment = !is_row && !name_positions(&Headings::of(&words));
    (are_numbers(row.get(1..4)?) && (is_symbol || is_label) && is_comment).then_some((count, comment, width))
}

/// The comment may name the columns, as `Properties=species:S:1:pos:R:3`.
fn headings(comment: &str, width: usize) -> Headings {
    let listed = comment.split_once("roperties=").and_then(|(_, rest)| rest.split_whitespace().next());
    let parts: Vec<&str> = listed.unwrap_or_default().trim_matches('"').split(':').collect();
    let names = |&[name, _, count]: &[&str; 3]| match (name, count) {
        ("velo", "3") => ["vx", "vy", "vz"].map(str::to_owned).to_vec(),
        (_, "3") => ["x", "y", "z"].map(|axis| format!("{name}_{axis}")).to_vec(),
        // A one-letter name such as Z, the atomic number, would be taken for a coordinate.
        _ if name.len() == 1 => vec![format!("atom_{name}")],
        _ => vec![name.to_owned()],
    };
    let listed = Headings::of(&Vec::from_iter(parts.as_chunks().0.iter().flat_map(names)));
    Some(listed).filter(|listed| listed.names.len() == width && name_positions(listed)).unwrap_or_else(|| {
        let others = (5..=width).map(|column| format!("column_{column}"));
        Headings::of(&Vec::from_iter(["element", "x", "y", "z"].map(str::to_owned).into_iter().chain(others)))
    })
}

/// Whether a second frame follows the first. Where that is beyond the head, the file's size tells.
fn has_frames(text: &Text, count: u64) -> bool {
    let lines = memchr::memchr_iter(b'\n', text.head.as_bytes()).count() as u64;
    if lines < count.saturating_add(3) {
        return text.has_more() && lines as f64 > 1.5 * count as f64 * text.share();
    }
    let mut after = text.head.lines().skip(count as usize + 2).map(str::trim);
    after.find(|line| !line.is_empty()).is_some_and(|line| line.parse::<u64>().is_ok())
}

fn open(head: &Head<'_>, text: Text) -> Result<Opened> {
    let (count, comment, width) = preamble(&text.head).unwrap_or_default();
    let (mut headings, mut about) = (headings(comment, width), About::of("XYZ"));
    about.stated.is_object = true;
    let wants_frames = head.reading.columns.is_none_or(|list| list.contains("time"));
    let is_trajectory = wants_frames && has_frames(&text, count);
    let text = if is_trajectory {
        let is_timed = time_in(comment).is_some();
        about
            .assumed
            .extend((!is_timed).then(|| "It gives no times, so the frames are numbered from 0.".to_owned()));
        headings.names.push("time".to_owned());
        text.translated(|text| {
            Ok(Frames { text, is_timed, line: 0, next: Next::Count, time: None, ending: String::new() })
        })?
    } else {
        text.translated(|text| Ok(CountedRows::new(text, 2, count, SpareRows::ReadIfAlike)))?
    };
    Ok(Table { known: Some((Separator::Spaces, headings)), is_trajectory, ..Table::new(text, about) }.into())
}

/// The number after `Time=` or `t =` in a comment.
fn time_in(comment: &str) -> Option<f64> {
    let words =
        Vec::from_iter(comment.split([' ', '\t', '=', ':', ',', '"']).filter(|word| !word.is_empty()));
    let is_key = |word: &str| word.eq_ignore_ascii_case("time") || word == "t";
    words.windows(2).find(|pair| is_key(pair[0])).and_then(|pair| Decimal::Point.parse(pair[1]))
}

/// The kind of line that is expected, with the atoms that are still to come in the frame.
#[derive(Clone, Copy)]
enum Next {
    Count,
    Comment(u64),
    Atom(u64),
}

/// Appends the frame's time to each atom's row.
struct Frames {
    text: Text,
    is_timed: bool,
    line: usize,
    next: Next,
    time: Option<f64>,
    /// The text that is appended to each row of the current frame.
    ending: String,
}

impl Translator for Frames {
    fn next_piece(&mut self) -> Result<Option<String>> {
        let Some(piece) = self.text.next_piece()? else {
            let Next::Count = self.next else {
                return Err(Error::input(
                    "its last frame is cut off; download or copy the file again, or wait until it is written",
                ));
            };
            return Ok(None);
        };
        let mut rows = String::with_capacity(piece.len() * 5 / 4);
        for line in piece.lines() {
            self.line += 1;
            let mut ending = "\n";
            self.next = match self.next {
                Next::Comment(atoms) => {
                    // A time that does not go on, as after a restart, would merge two frames.
                    let stated = time_in(line).filter(|&time| self.is_timed && Some(time) > self.time);
                    let time = stated.unwrap_or(self.time.map_or(0.0, |last| last + 1.0));
                    (self.time, self.ending) = (Some(time), format!(" {}\n", text::exact(time)));
                    if atoms == 0 { Next::Count } else { Next::Atom(atoms) }
                }
                next if line.trim().is_empty() => next,
                Next::Count => Next::Comment(line.trim().parse().map_err(|_| {
                    let (number, line) = (self.line, text::quoted(line.trim()));
                    Error::input(format!(
                        "line {number}: a frame starts with {line}, not with its count; correct the line"
                    ))
                })?),
                Next::Atom(atoms) => {
                    rows.push_str(line.trim_end());
                    ending = &self.ending;
                    if atoms == 1 { Next::Count } else { Next::Atom(atoms - 1) }
                }
            };
            rows.push_str(ending);
        }
        Ok(Some(rows))
    }
}
