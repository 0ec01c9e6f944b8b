//! The text dumps of LAMMPS: for each time step, a box and a row for each atom.

use super::columns::Headings;
use super::table::{Separator, Table};
use super::text::{Decimal, Text, Translator};
use super::{About, Head, Opened, TextFormat};
use crate::base::error::{Error, Result};
use crate::base::text;
use glam::{DAffine3, DVec3};

pub(super) const FORMAT: TextFormat = TextFormat { recognizes: |text| text.starts_with("ITEM: "), open };

const ATOMS: &str = "ITEM: ATOMS";
/// The endings of x, y and z for plain, unwrapped, scaled, and scaled and unwrapped coordinates.
const COORDINATES: [&str; 4] = ["", "u", "s", "su"];

fn open(_: &Head<'_>, text: Text) -> Result<Opened> {
    let names = text.head.lines().find_map(|line| line.strip_prefix(ATOMS));
    let names = names.ok_or_else(|| {
        Error::input("this LAMMPS dump lists no atoms; write one with dump atom or dump custom")
    })?;
    let mut headings = Headings::of(&Vec::from_iter(names.split_whitespace()));
    let field = |name: String| headings.names.iter().position(|own| *own == name);
    let found = COORDINATES.into_iter().find_map(|ending| {
        let fields: Vec<usize> =
            ["x", "y", "z"].iter().map_while(|axis| field(format!("{axis}{ending}"))).collect();
        (fields.len() >= 2).then_some((ending, fields))
    });
    let (ending, fields) =
        found.ok_or_else(|| Error::input("this LAMMPS dump has no coordinates; add x y z to the dump"))?;
    fields.iter().for_each(|&field| headings.names[field].truncate(1));
    headings.names.push("timestep".to_owned());
    let scaled = if ending.starts_with('s') { fields } else { Vec::new() };
    let (item, bounds) = Default::default();
    let text =
        text.translated(|text| Ok(Dump { text, scaled, item, bounds, step: "0".to_owned(), owed: 0 }))?;
    let table = Table::new(text, About::of("LAMMPS dump"));
    Ok(Table { known: Some((Separator::Spaces, headings)), is_trajectory: true, ..table }.into())
}

/// Leaves the atoms' rows, with true coordinates and with their time step at the end.
struct Dump {
    text: Text,
    /// The fields that hold coordinates as shares of the box.
    scaled: Vec<usize>,
    /// The heading of the section that is being read.
    item: String,
    /// For each axis: the low and high bounds, and a tilt.
    bounds: Vec<[f64; 3]>,
    step: String,
    /// The atoms that the frame has announced and not yet listed.
    owed: u64,
}

impl Dump {
    /// The map from scaled to true coordinates. A triclinic box states the bounds of its tilted shape.
    fn world_from_scaled(&self) -> Option<DAffine3> {
        let [[x_low, x_high, xy], [y_low, y_high, xz], [z_low, z_high, yz]] =
            self.bounds[..].try_into().ok()?;
        let shifts = [0.0, xy, xz, xy + xz];
        let low = DVec3::new(x_low - shifts.into_iter().fold(0.0, f64::min), y_low - yz.min(0.0), z_low);
        let high = DVec3::new(x_high - shifts.into_iter().fold(0.0, f64::max), y_high - yz.max(0.0), z_high);
        let size = high - low;
        Some(DAffine3::from_cols(
            DVec3::X * size.x,
            DVec3::new(xy, size.y, 0.0),
            DVec3::new(xz, yz, size.z),
            low,
        ))
    }

    /// Returns `None` if the box or a coordinate cannot be read.
    fn unscaled(&self, row: &str) -> Option<String> {
        let (mut words, mut scaled) =
            (Vec::from_iter(row.split_whitespace().map(str::to_owned)), DVec3::ZERO);
        for (axis, &field) in self.scaled.iter().enumerate() {
            scaled[axis] = Decimal::Point.parse(words.get(field)?)?;
        }
        let position = self.world_from_scaled()?.transform_point3(scaled);
        self.scaled.iter().enumerate().for_each(|(axis, &field)| words[field] = text::exact(position[axis]));
        Some(words.join(" "))
    }

    fn check_frame(&self) -> Result<()> {
        if self.owed == 0 {
            return Ok(());
        }
        let (step, owed) = (text::quoted(&self.step), text::grouped(self.owed));
        Err(Error::input(format!(
            "time step {step} lacks {owed} of its atoms; download or copy the file again, or wait until it is written"
        )))
    }
}

impl Translator for Dump {
    fn next_piece(&mut self) -> Result<Option<String>> {
        let Some(piece) = self.text.next_piece()? else { return self.check_frame().map(|()| None) };
        let mut rows = String::with_capacity(piece.len() * 5 / 4);
        for line in piece.lines().map(str::trim) {
            match &*self.item {
                _ if line.is_empty() => {}
                item if line.starts_with("ITEM:") => {
                    item.starts_with(ATOMS).then(|| self.check_frame()).transpose()?;
                    self.bounds.retain(|_| !line.starts_with("ITEM: BOX"));
                    self.item = line.to_owned();
                }
                "ITEM: TIMESTEP" => self.step = line.to_owned(),
                "ITEM: NUMBER OF ATOMS" => self.owed = line.parse().unwrap_or(0),
                item if item.starts_with("ITEM: BOX") && !item.contains("abc") => {
                    let mut numbers = line.split_whitespace().map(|word| word.parse().unwrap_or(f64::NAN));
                    self.bounds.push([(); 3].map(|()| numbers.next().unwrap_or(0.0)));
                }
                item if item.starts_with(ATOMS) => {
                    let unreadable = || {
                        let line = text::quoted(line);
                        Error::input(format!(
                            "the atom {line} cannot be placed in its box; dump x y z instead"
                        ))
                    };
                    let row = if self.scaled.is_empty() {
                        line
                    } else {
                        &self.unscaled(line).ok_or_else(unreadable)?
                    };
                    rows.extend([row, " ", &self.step]);
                    self.owed = self.owed.saturating_sub(1);
                }
                _ => {}
            }
            rows.push('\n');
        }
        Ok(Some(rows))
    }
}
