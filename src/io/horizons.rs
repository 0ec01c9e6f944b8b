//! The vector tables of JPL Horizons, as CSV or as plain text. Several may be joined end to end.

use super::columns::Headings;
use super::table::{Separator, Table};
use super::text::{Decimal, Text, Translator};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::{Error, Result};
use crate::base::text;

pub(super) const FORMAT: TextFormat = TextFormat { recognizes, open };

const START: &str = "$$SOE";
const END: &str = "$$EOE";
const AXES: [&str; 6] = ["X", "Y", "Z", "VX", "VY", "VZ"];
/// Horizons' names for its units, with those of length and of speed.
const UNITS: [(&str, [&str; 2]); 3] =
    [("KM-S", ["km", "km/s"]), ("KM-D", ["km", "km/d"]), ("AU-D", ["au", "au/d"])];

/// The lines that all tables of a file must share. Older output gives the plane in the last, which it spells so.
const FRAME_KEYS: [&str; 5] =
    ["Center body name", "Output units", "Reference frame", "Center-site name", "Coordinate systm"];

fn recognizes(text: &str) -> bool {
    memchr::memmem::find(&text.as_bytes()[..text.len().min(1 << 16)], START.as_bytes()).is_some()
}

/// The information in the lines above one table.
#[derive(Clone, Default)]
struct Preamble {
    target: String,
    /// The values of [`FRAME_KEYS`].
    frame: [String; 5],
    /// The words between the last two rules, which name the columns.
    columns: Vec<String>,
    since_rule: String,
}

impl Preamble {
    fn take(&mut self, line: &str) {
        let value = |key: &str| {
            let (_, value) = line.strip_prefix(key)?.split_once(':')?;
            value.split('{').next().map(|value| value.trim().to_owned())
        };
        self.target = value("Target body name").unwrap_or(std::mem::take(&mut self.target));
        for (own, key) in self.frame.iter_mut().zip(FRAME_KEYS) {
            *own = value(key).unwrap_or(std::mem::take(own));
        }
        if line.starts_with("***") {
            let names = std::mem::take(&mut self.since_rule);
            let marks: &[char] = if names.contains(',') { &[','] } else { &[' '] };
            self.columns = names
                .split(marks)
                .map(|name| name.trim().to_owned())
                .filter(|name| !name.is_empty())
                .collect();
        } else {
            self.since_rule.extend([line, " "]);
        }
    }

    /// The places of the position's and any velocity's columns.
    fn fields(&self) -> Vec<usize> {
        AXES.iter().map_while(|axis| self.columns.iter().position(|name| name == axis)).collect()
    }
}

fn open(_: &Head<'_>, text: Text) -> Result<Opened> {
    if text.head.trim_start().starts_with('{') {
        return Err(Error::input("this is an answer of JPL Horizons in JSON; ask again with format=text"));
    }
    let mut first = Preamble::default();
    text.head.lines().take_while(|line| !line.starts_with(START)).for_each(|line| first.take(line));
    let axes = first.fields().len();
    if ![3, 6].contains(&axes) {
        return Err(Error::input(
            "this JPL Horizons table has no X, Y and Z; ask Horizons for the ephemeris type Vector Table, with positions",
        ));
    }
    let units =
        UNITS.iter().find(|units| first.frame[1].starts_with(units.0)).map_or([""; 2], |units| units.1);
    let mut headings = Headings::default();
    headings.push("name", "");
    headings.push("time", "d");
    AXES[..axes].iter().enumerate().for_each(|(index, name)| headings.push(*name, units[index / 3]));
    let mut about = About::of("JPL Horizons vector table");
    about.assumed.push("Times are Julian dates.".to_owned());
    let text = text.translated(|text| Ok(Tables { text, first, own: Preamble::default(), record: None }))?;
    Ok(Table {
        known: Some((Separator::Mark(b'\t'), headings)),
        is_trajectory: true,
        ..Table::new(text, about)
    }
    .into())
}

/// Writes each record as the target's name, the date and the vectors.
struct Tables {
    text: Text,
    first: Preamble,
    own: Preamble,
    /// Inside a table, the numbers so far of a record that takes several lines.
    record: Option<Vec<String>>,
}

impl Translator for Tables {
    fn next_piece(&mut self) -> Result<Option<String>> {
        let Some(piece) = self.text.next_piece()? else {
            let cut_off =
                Error::input(format!("its table has no {END} at the end; download or copy the file again"));
            return if self.record.is_some() { Err(cut_off) } else { Ok(None) };
        };
        let (mut rows, axes, mut fields) = (String::new(), self.first.fields().len(), self.own.fields());
        for line in piece.lines().map(str::trim) {
            match &mut self.record {
                None if line.starts_with(START) => {
                    (self.record, fields) = (Some(Vec::new()), self.own.fields());
                    if self.own.frame != self.first.frame || fields.len() != axes {
                        return Err(Error::input(format!(
                            "the table of {} has another center, frame, unit or type than the first; ask Horizons for all alike",
                            text::quoted(&self.own.target)
                        )));
                    }
                }
                None => self.own.take(line),
                Some(_) if line.starts_with(END) => self.record = None,
                Some(record) => {
                    let before =
                        if line.contains("A.D.") || line.contains("B.C.") { 0 } else { record.len() };
                    if line.contains(',') {
                        let cells = Vec::from_iter(line.split(',').map(str::trim));
                        let cell = |&field: &usize| cells.get(field).copied().unwrap_or("?").to_owned();
                        *record = [0].iter().chain(&fields).map(cell).collect();
                    } else {
                        let numbers =
                            line.split([' ', '=']).filter(|word| Decimal::Point.parse(word).is_some());
                        record.truncate(before);
                        record.extend(numbers.take(if before == 0 { 1 } else { 3 }).map(str::to_owned));
                    }
                    if record.len() == 1 + axes && (line.contains(',') || before < record.len()) {
                        rows += &format!(
                            "\"{}\"\t{}",
                            self.own.target.replace(['"', '\t'], ""),
                            record.join("\t")
                        );
                    }
                }
            }
            rows.push('\n');
        }
        Ok(Some(rows))
    }
}
