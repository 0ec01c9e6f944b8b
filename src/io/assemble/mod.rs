//! Making bodies of the columns that were read, whatever the format.

mod catalog;
mod labels;
mod photometry;
mod sky;
mod times;

pub(super) use labels::{PART_TYPE, is_name};
pub(super) use sky::sexagesimal;

use super::columns::{Column, LARGEST_NUMBER, Role, Schema};
use super::subsample::Subsample;
use super::values::Values;
use super::{About, Loaded, Reading};
use crate::base::bodies::{Bodies, Details, Extra, Numbers, TextColumn};
use crate::base::color::Srgb;
use crate::base::error::{Error, Result};
use crate::base::text;
use rayon::prelude::*;
use sky::SkyColumns;

/// The column of each body's place in its source, in a file that had to store them in another order.
pub(super) const ROW: &str = "masscloud_row";

/// The columns that a reader has taken from a file, before they are assembled into bodies.
pub(super) struct RawColumns {
    pub(super) columns: Vec<(Role, Values)>,
    pub(super) schema: Schema,
    /// The details that the format gives outside its columns.
    pub(super) details: Details,
    pub(super) subsample: Subsample,
    /// Whether every position, velocity and mass is known to be usable.
    pub(super) is_checked: bool,
}

/// The subsample to take while reading. A table with times is read whole, since its rows may not be bodies,
/// and so is one with logarithms, whose masses are not known until then.
pub(super) fn subsample_for(schema: &Schema, reading: &Reading<'_>) -> Subsample {
    let is_read_whole =
        schema.roles.contains(&Some(Role::Core(Column::Time))) || !schema.logarithms.is_empty();
    Subsample::new(if is_read_whole { 1 } else { reading.stride })
}

pub(super) fn assemble(raw: RawColumns, reading: &Reading<'_>, mut about: About) -> Result<Loaded> {
    let RawColumns { mut columns, mut schema, details, subsample, mut is_checked } = raw;
    if columns.iter().all(|(_, values)| values.len() == 0) {
        return Err(Error::input(match subsample.stride() {
            1 => "it holds no bodies; open another file",
            _ => "that stride leaves none of its bodies; set a smaller one",
        }));
    }
    for (role, values) in &mut columns {
        if let Some((_, own)) = schema.logarithms.iter().find(|(read_as, _)| read_as == role) {
            if let Values::Numbers(numbers) = values {
                *numbers = numbers.iter().map(|power| 10f64.powf(power)).collect();
            }
            (*role, is_checked) = (own.clone(), false);
        }
        if let (Some(factor), Values::Numbers(numbers)) = (schema.factor(role, about.stated.scales), values) {
            *numbers = numbers.iter().map(|number| number * factor).collect();
        }
    }
    if !schema.members.is_empty() {
        (columns, is_checked) = (times::to_long_form(columns, &schema.members)?, false);
    }
    let (mut bodies, sky) = distribute(columns, details, &schema)?;
    subsample.reweight(&mut bodies.masses);
    about.assumed.extend(subsample.note());
    labels::find_names_and_kinds(&mut bodies.details);
    let gap = catalog::complete(&mut bodies, sky, &mut schema, subsample.weight(), &mut about)?;
    restore_order(&mut bodies);
    if !is_checked || gap.is_some() {
        leave_out_unusable(&mut bodies, gap.unwrap_or("a value is missing"), &mut about)?;
    }
    let mut loaded = times::split(bodies, &mut schema, reading.stride / subsample.stride(), about)?;
    if loaded.about.columns.is_some() {
        loaded.about.columns = Some(schema.columns.to_string());
    }
    Ok(loaded)
}

/// A column that must hold numbers, as floats.
fn real_numbers(values: Values, column: Column) -> Result<Numbers> {
    match values {
        Values::Numbers(numbers) if numbers.is_whole() => Ok(numbers.iter().collect()),
        Values::Numbers(numbers) => Ok(numbers),
        Values::Text(texts) => {
            let number = |(row, text): (usize, &str)| match text {
                "" => Ok(f64::NAN),
                _ => text::number(text)
                    .map_err(|error| error.within(format!("{} in row {}", column.name(), row + 1))),
            };
            texts.iter().enumerate().map(number).collect()
        }
    }
}

/// Puts each column where its role says.
fn distribute(
    columns: Vec<(Role, Values)>,
    details: Details,
    schema: &Schema,
) -> Result<(Bodies, SkyColumns)> {
    let len = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    let (mut bodies, mut sky) = (Bodies { details, ..Bodies::default() }, SkyColumns::default());
    let mut channels = <[Numbers; 3]>::default();
    for (role, values) in columns {
        let mut add_other = |name: String, values: Values| match values {
            Values::Numbers(values) if values.all(f64::is_nan) => {}
            Values::Numbers(values) => bodies.details.extras.push(Extra { name, values }),
            Values::Text(values) => bodies.details.texts.push(TextColumn { name, values }),
        };
        match (role, values) {
            (Role::Id, Values::Numbers(ids)) if ids.is_whole() => bodies.details.ids = ids,
            (Role::Id, values @ Values::Numbers(_)) => add_other("id_number".to_owned(), values),
            (Role::Id, values) => add_other(schema.id_name.clone(), values),
            (Role::Extra(name), values) => add_other(name, values),
            (Role::Core(Column::Time), values) => add_other(schema.time_name.clone(), values),
            (Role::Core(Column::Sky(part)), values) => {
                sky.insert(part, values, schema.unit(Column::Sky(part)))?
            }
            (Role::Core(column) | Role::Member(_, column), values) => {
                let numbers = real_numbers(values, column)?;
                match column {
                    Column::Position(axis) => bodies.positions.0[axis] = numbers,
                    Column::Velocity(axis) => bodies.velocities.0[axis] = numbers,
                    Column::Mass | Column::Gm => bodies.masses = numbers,
                    Column::Color(channel) => channels[channel] = numbers,
                    Column::Time | Column::Sky(_) | Column::Skipped => {}
                }
            }
        }
    }
    // A flat file lies in the plane z = 0.
    for vectors in [&mut bodies.positions, &mut bodies.velocities] {
        let is_present = !vectors.is_empty();
        for axis in vectors.0.iter_mut().filter(|axis| is_present && axis.is_empty()) {
            *axis = Numbers::F32(vec![0.0; len]);
        }
    }
    bodies.details.colors = colors(channels, len);
    Ok((bodies, sky))
}

/// The levels may run to 1, 255 or 65535.
fn colors(channels: [Numbers; 3], len: usize) -> Vec<Srgb> {
    if channels.iter().all(Numbers::is_empty) {
        return Vec::new();
    }
    let within =
        |&full: &f64| channels.iter().all(|channel| channel.all(|level| level <= full || level.is_nan()));
    let gain = 255.0 / [1.0, 255.0].into_iter().find(within).unwrap_or(65535.0);
    let level = |channel: &Numbers, row: usize| {
        if channel.is_empty() { 0 } else { (channel.get(row) * gain + 0.5) as u8 }
    };
    (0..len).into_par_iter().map(|row| channels.each_ref().map(|channel| level(channel, row))).collect()
}

fn restore_order(bodies: &mut Bodies) {
    if let Some(places) = bodies.details.take_extra(ROW) {
        let mut rows: Vec<u32> = (0..bodies.len() as u32).collect();
        rows.par_sort_by_key(|&row| places.whole(row as usize));
        bodies.pick(&rows);
    }
}

/// The error for a body with an impossible position, velocity or mass. NaN counts only if the body `must_be_whole`.
#[inline]
pub(super) fn flaw(numbers: [f64; 7], row: usize, must_be_whole: bool) -> Option<Error> {
    let is_wrong = |number: &f64| number.abs() > LARGEST_NUMBER || (must_be_whole && number.is_nan());
    let flaw = match (numbers.into_iter().find(is_wrong), numbers[6]) {
        (Some(number), _) if !number.is_finite() => {
            format!("the value {number}, which is not a finite number")
        }
        (Some(number), _) => {
            format!("the value {}, which is beyond the limit of 1e60", text::brief(number, 3))
        }
        (None, mass) if mass < 0.0 => format!("the negative mass {}", text::brief(mass, 3)),
        (None, _) => return None,
    };
    Some(Error::input(format!("body {} has {flaw}; correct it, or leave that body out", row + 1)))
}

/// Drops the bodies with a missing value. Fails on an impossible value, which means that the file was misread.
fn leave_out_unusable(bodies: &mut Bodies, reason: &str, about: &mut About) -> Result<()> {
    let mut vectors = bodies.positions.0.iter().chain(&bodies.velocities.0);
    if vectors.all(|axis| axis.all(|value| value.abs() <= LARGEST_NUMBER))
        && bodies.masses.all(|mass| (0.0..=LARGEST_NUMBER).contains(&mass))
    {
        return Ok(());
    }
    let (mut usable, mut first_missing) = (Vec::new(), None);
    for (row, body) in bodies.iter().enumerate() {
        let (x, v) = (body.position, body.velocity);
        let numbers = [x.x, x.y, x.z, v.x, v.y, v.z, body.mass];
        if let Some(error) = flaw(numbers, row, false) {
            return Err(error);
        } else if numbers.into_iter().any(f64::is_nan) {
            first_missing.get_or_insert(row + 1);
        } else {
            usable.push(row as u32);
        }
    }
    if usable.is_empty() {
        return Err(Error::input(format!("no body can be used, because {reason}; check the file")));
    }
    about
        .warnings
        .extend(first_missing.map(|first| left_out(bodies.len() - usable.len(), "row", first, reason)));
    bodies.pick(&usable);
    Ok(())
}

/// `first` is counted from 1, in lines or rows.
pub(super) fn left_out(count: usize, unit: &str, first: usize, reason: &str) -> String {
    match count {
        1 => format!("1 row was left out, because {reason}: {unit} {first}."),
        _ => format!("{count} rows were left out, because {reason}; the first is {unit} {first}."),
    }
}
