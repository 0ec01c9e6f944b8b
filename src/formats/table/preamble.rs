//! Tables that start with their number of rows: chemistry's XYZ, Princeton's course files and NEMO's tables.

use super::fields::{self, Decimal};
use crate::error::{Error, Result};
use crate::formats::About;
use crate::formats::columns::Columns;
use crate::text;
use crate::units::Units;

pub(super) struct Preamble {
    pub(super) count: u64,
    pub(super) about: About,
    /// Those that are usual, if no header names them.
    pub(super) columns: Option<&'static str>,
    /// The start of the text as an ordinary table, with every row on the same line as before.
    pub(super) plain: String,
}

impl Preamble {
    pub(super) fn of(text: &str) -> Option<Self> {
        let lines: Vec<&str> = text.splitn(4, '\n').collect();
        let words = |line: usize| {
            lines.get(line).map_or(Vec::new(), |line| line.split_whitespace().collect::<Vec<&str>>())
        };
        let (first, second, third) = (words(0), words(1), words(2));
        let count: u64 = first.first()?.parse().ok().filter(|&count| count > 0)?;
        let are_numbers = |words: &[&str]| words.iter().all(|word| fields::is_number(word));
        let (mut about, mut columns, mut header) = (About::of("XYZ"), None, String::new());
        let skipped = match (&first[1..], second.len(), third.len()) {
            ([time], 7, _) if are_numbers(&second) => {
                (about.format, about.stated.time) =
                    ("NEMO table".to_owned(), Some(Decimal::Point.parse(time)?));
                1
            }
            ([], 1, _) if is_of_the_course(second[0], &third) => {
                (about.format, about.stated.customary) =
                    ("Princeton N-body table".to_owned(), Some(Units::SI));
                columns =
                    Some(if third.len() == 8 { "x,y,vx,vy,mass,red,green,blue" } else { "x,y,vx,vy,mass" });
                2
            }
            ([], _, 4..) if are_numbers(&third[1..4]) && is_element(third[0], &second, third.len()) => {
                about.stated.is_object = true;
                header = atom_headings(lines[1], third.len()).join(" ");
                2
            }
            _ => return None,
        };
        let mut rows = 0;
        let wanted = |line: &&str| {
            rows += u64::from(!line.trim().is_empty());
            rows <= count
        };
        let rows: String = text.split_inclusive('\n').skip(skipped).take_while(wanted).collect();
        Some(Self { count, about, columns, plain: format!("{}{header}\n{rows}", "\n".repeat(skipped - 1)) })
    }

    /// Refuses a file that has too few rows, and gives a warning for one with too many.
    pub(super) fn check(&self, rows: u64) -> Result<Option<String>> {
        let (said, found) = (text::grouped(self.count), text::grouped(rows));
        if rows < self.count {
            return Err(Error::input(format!(
                "line 1 announces {said} bodies, and it ends after {found}; get the file again, or mend that line"
            )));
        }
        Ok((rows > self.count).then(|| format!("Line 1 announces {said} bodies, and all {found} are read.")))
    }
}

/// A radius, and then a row of x, y, vx, vy and a mass, with perhaps a picture or a color.
fn is_of_the_course(radius: &str, row: &[&str]) -> bool {
    let numbers: Vec<Option<f64>> = row.iter().map(|word| Decimal::Point.parse(word)).collect();
    let is_color = |three: &[&str]| three.iter().all(|level| level.parse::<u8>().is_ok());
    let has_mass = numbers.len() >= 5 && numbers[..4].iter().all(Option::is_some) && numbers[4] >= Some(0.0);
    has_mass
        && Decimal::Point.parse(radius) > Some(0.0)
        && (matches!(numbers[5..], [] | [None]) || (row.len() == 8 && is_color(&row[5..])))
}

/// A symbol, or in four columns any label, after a `comment` that is neither a row nor a header.
fn is_element(word: &str, comment: &[&str], width: usize) -> bool {
    let is_row = comment.len() == width && comment[1..].iter().all(|word| fields::is_number(word));
    let is_symbol = word.starts_with(char::is_uppercase)
        && word.chars().take_while(|letter| letter.is_alphabetic()).count() <= 2;
    let is_label = width == 4 && (word.parse::<u8>().is_ok() || word.starts_with(char::is_alphabetic));
    !is_row && Columns::from_header(comment).is_none() && (is_symbol || is_label)
}

/// The comment may name the columns, as `Properties=species:S:1:pos:R:3`.
fn atom_headings(comment: &str, width: usize) -> Vec<String> {
    let listed = comment.split_once("roperties=").and_then(|(_, rest)| rest.split_whitespace().next());
    let parts: Vec<&str> = listed.unwrap_or_default().trim_matches('"').split(':').collect();
    let names = |&[name, _, count]: &[&str; 3]| match (name, count) {
        ("velo", "3") => ["vx", "vy", "vz"].map(str::to_owned).to_vec(),
        (_, "3") => ["x", "y", "z"].map(|axis| format!("{name}_{axis}")).to_vec(),
        // Such as Z, the atomic number.
        _ if name.len() == 1 => vec![format!("atom_{name}")],
        _ => vec![name.to_owned()],
    };
    let listed: Vec<String> = parts.as_chunks().0.iter().flat_map(names).collect();
    let fits = |names: &Vec<String>| {
        names.len() == width
            && Columns::from_header(&Vec::from_iter(names.iter().map(String::as_str))).is_some()
    };
    Some(listed).filter(fits).unwrap_or_else(|| {
        let others = (5..=width).map(|column| format!("column_{column}"));
        ["element", "x", "y", "z"].map(str::to_owned).into_iter().chain(others).collect()
    })
}
