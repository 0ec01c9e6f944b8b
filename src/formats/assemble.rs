//! Making bodies of the columns that were read, whatever the format.

use super::columns::Column;
use super::roles::Role;
use super::{About, Loaded, catalog};
use crate::bodies::{Bodies, Details, Extra, Kinds, Numbers};
use crate::color::Srgb;
use crate::error::{Error, Result};
use crate::text;
use rayon::prelude::*;

/// Past this, products of a few such numbers would overflow.
pub(super) const LARGEST_NUMBER: f64 = 1e60;
/// The column of Gadget's particle types, in a format that has no groups for them.
pub(super) const PART_TYPE: &str = "part_type";
/// The column of each body's place in its source, in a file that had to store them in another order.
pub(super) const ROW: &str = "masscloud_row";
/// Columns that sort bodies into types.
pub(super) const TYPE_NAMES: [&str; 12] = [
    PART_TYPE,
    "type",
    "kind",
    "ptype",
    "particle_type",
    "class",
    "classification",
    "label",
    "species",
    "element",
    "component",
    "group",
];

/// `details` holds what was not read as numbers. Of a subsample, `rows` is the number that it stands for.
/// `is_checked` says that every position, velocity and mass is known to be usable.
pub(super) fn assemble(
    columns: Vec<(Role, Numbers)>,
    details: Details,
    (rows, is_checked): (u64, bool),
    mut about: About,
) -> Result<Loaded> {
    let mut bodies = Bodies { details, ..Bodies::default() };
    let (mut channels, mut sky) = (<[Numbers; 3]>::default(), <[Numbers; 4]>::default());
    let len = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
    if len == 0 {
        return Err(Error::input(match rows {
            0 => "it holds no bodies; open another file".to_owned(),
            _ => format!("that stride leaves none of its {}; set a smaller one", text::bodies(rows as usize)),
        }));
    }
    for (role, values) in columns {
        match role {
            Role::Core(Column::Position(axis)) => bodies.positions.0[axis] = values,
            Role::Core(Column::Velocity(axis)) => bodies.velocities.0[axis] = values,
            Role::Core(Column::Mass) => bodies.masses = values,
            Role::Core(Column::Color(channel)) => channels[channel] = values,
            Role::Core(Column::Sky(part)) => sky[part] = values,
            Role::Id => bodies.details.ids = values,
            Role::Extra(name) if !values.all(f64::is_nan) => {
                bodies.details.extras.push(Extra { name, values })
            }
            Role::Extra(_) | Role::Core(Column::Skipped) => {}
        }
    }
    // A flat file lies in the plane z = 0.
    for vectors in
        [&mut bodies.positions, &mut bodies.velocities].into_iter().filter(|vectors| !vectors.is_empty())
    {
        vectors
            .0
            .iter_mut()
            .filter(|axis| axis.is_empty())
            .for_each(|axis| *axis = Numbers::F32(vec![0.0; len]));
    }
    if (len as u64) < rows {
        bodies.masses.scale(rows as f64 / len as f64);
        let (kept, all) = (text::grouped(len as u64), text::bodies(rows as usize));
        about
            .assumed
            .push(format!("An even subsample of {kept} stands for all {all}, and is heavier to match."));
    }
    bodies.details.colors = colors(channels, len);
    find_kinds(&mut bodies.details);
    let missing = catalog::place_and_light(&mut bodies, sky, &mut about);
    restore_order(&mut bodies);
    if !is_checked || missing.is_some() {
        leave_out_unusable(&mut bodies, missing.unwrap_or("a value is missing"), &mut about)?;
    }
    Ok(Loaded { bodies, about })
}

/// They may run to 1, 255 or 65535.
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

fn find_kinds(details: &mut Details) {
    let is_gadgets = |code: f64| code.fract() == 0.0 && (0.0..Kinds::GADGET.len() as f64).contains(&code);
    if let Some(codes) = details.extra(PART_TYPE).filter(|codes| codes.all(is_gadgets)) {
        details.kinds = Kinds::of_gadget(codes.iter().map(|code| code as u8).collect());
        details.take_extra(PART_TYPE);
    }
    let numbered = |name: &str| {
        let values = details.extra(name).filter(|values| values.all(|value| value.fract() == 0.0))?;
        Kinds::of_labels(values.iter(), |value| format!("{name} {value}"))
            .filter(|kinds| kinds.names.len() > 1)
    };
    if details.kinds.codes.is_empty() {
        details.kinds = TYPE_NAMES.into_iter().find_map(numbered).unwrap_or_default();
    }
}

fn restore_order(bodies: &mut Bodies) {
    if let Some(places) = bodies.details.take_extra(ROW) {
        let mut rows: Vec<u32> = (0..bodies.len() as u32).collect();
        rows.par_sort_by_key(|&row| places.whole(row as usize));
        bodies.pick(&rows);
    }
}

/// A missing value leaves its body out. An impossible one means that the file is not what it seems.
fn leave_out_unusable(bodies: &mut Bodies, reason: &str, about: &mut About) -> Result<()> {
    let mut vectors = bodies.positions.0.iter().chain(&bodies.velocities.0);
    if vectors.all(|axis| axis.all(|value| value.abs() <= LARGEST_NUMBER))
        && bodies.masses.all(|mass| (0.0..=LARGEST_NUMBER).contains(&mass))
    {
        return Ok(());
    }
    let (mut usable, mut first_missing) = (Vec::new(), None);
    for (row, body) in bodies.iter().enumerate() {
        let numbers =
            || body.position.to_array().into_iter().chain(body.velocity.to_array()).chain([body.mass]);
        let flaw = match numbers().find(|number| number.abs() > LARGEST_NUMBER) {
            Some(number) => Some(format!("the value {}, which is beyond 1e60", text::brief(number, 3))),
            None => (body.mass < 0.0).then(|| format!("the negative mass {}", text::brief(body.mass, 3))),
        };
        if let Some(flaw) = flaw {
            return Err(Error::input(format!(
                "body {} has {flaw}; the file is damaged, so get it again",
                row + 1
            )));
        } else if numbers().any(f64::is_nan) {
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
