//! The groups `PartType0`, `PartType1`, … of a snapshot, as a layout.

use super::attributes::{self, Attributes};
use super::dataset::Dataset;
use super::{OpenFile, write};
use crate::base::bodies::Kinds;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::io::binary::sets::Part;
use crate::io::binary::{BodyGroup, Decoded, Layout, Records};
use crate::io::columns::{COLOR, Column, POSITION, Role, VELOCITY};
use crate::io::trajectory::TIME;
use crate::io::{About, Reading};

const COORDINATES: [&str; 3] = ["Coordinates", "Position", "Positions"];
/// Datasets that only AREPO's tracer particles have.
const TRACER_DATASETS: [&str; 3] = ["TracerID", "ParentID", "FluidQuantities"];
/// A dataset with more numbers for each body than this is not read.
const WIDEST: u64 = 100;

fn type_number(group: &str) -> Option<usize> {
    group.strip_prefix("PartType")?.parse().ok()
}

fn group_names(file: &OpenFile) -> Vec<String> {
    file.file.root_group().group_names().unwrap_or_default()
}

pub(super) fn is_one(file: &OpenFile) -> bool {
    !Attributes::of(&file.file, "Header").numbers("NumPart_ThisFile").is_empty()
        || group_names(file).iter().any(|name| type_number(name).is_some())
}

pub(super) fn part(file: &OpenFile, reading: &Reading<'_>) -> Result<Part> {
    let header = Attributes::of(&file.file, "Header");
    let [counts, masses, totals] =
        ["NumPart_ThisFile", "MassTable", "NumPart_Total"].map(|name| header.numbers(name));
    if let Some(kind) =
        group_names(file).iter().filter_map(|name| type_number(name)).find(|&kind| kind >= Kinds::MOST)
    {
        let limit = Kinds::MOST;
        return Err(Error::input(format!(
            "it has PartType{kind}, and the limit is {limit} types; renumber that one"
        )));
    }
    let mut about = About::of(format!("{} HDF5", attributes::code(&file.file)));
    let (mut groups, mut unplaced) = (Vec::new(), 0);
    for kind in 0..Kinds::MOST {
        let (name, count) = (format!("PartType{kind}"), counts.get(kind).map_or(0, |&count| count as u64));
        let mut datasets =
            file.file.root_group().group(&name).and_then(|own| own.dataset_names()).unwrap_or_default();
        datasets.sort();
        let has = |names: &[&str]| datasets.iter().any(|own| names.contains(&own.as_str()));
        let is_tracer =
            has(&TRACER_DATASETS) && !datasets.iter().any(|own| roles(own) == [Role::Core(Column::Mass)]);
        if has(&COORDINATES) {
            let mass =
                if is_tracer { Some(0.0) } else { masses.get(kind).copied().filter(|&mass| mass != 0.0) };
            let group = group(file, (&name, &datasets), count, reading, &mut about.unread)?;
            groups.push(BodyGroup { kind: Some(kind as u8), mass, ..group });
            about
                .assumed
                .extend(is_tracer.then(|| format!("{name} holds tracer particles, which have no mass.")));
        } else if is_tracer {
            unplaced += count;
            about.assumed.push(format!(
                "{name} holds tracer particles, which have no mass or place, and are left out."
            ));
            about.unread.push(name);
        } else if count > 0 {
            return Err(refusal(&name, "Coordinates", &format!("is missing, and the header counts {count}")));
        }
    }
    let most =
        groups.iter().max_by_key(|group| group.rows).and_then(|group| group.kind).unwrap_or(Kinds::HALO);
    about.stated = attributes::stated(&file.file, most);
    let mut layout = Layout::new(&file.path, about, groups);
    if header.text(attributes::METADATA).is_some() && header.number(attributes::IS_TRAJECTORY).is_some() {
        (layout.schema.time_name, layout.schema.is_certain) = (TIME.to_owned(), true);
        layout.schema.roles.push(Some(Role::Core(Column::Time)));
    }
    let files = header.number("NumFilesPerSnapshot").unwrap_or(1.0) as u64;
    Ok(Part { layout, files, total: totals.iter().sum::<f64>() as u64, unplaced })
}

fn refusal(group: &str, dataset: &str, cause: &str) -> Error {
    Error::input(format!(
        "{group}/{dataset} {cause}; download or copy the file again, or wait until it is written"
    ))
}

/// Returns the group of one particle type. `count` is the header's count, or 0.
fn group(
    file: &OpenFile,
    (name, datasets): (&str, &[String]),
    count: u64,
    reading: &Reading<'_>,
    unread: &mut Vec<String>,
) -> Result<BodyGroup> {
    let open = |dataset: &str| Dataset::open(file, &format!("{name}/{dataset}"));
    let places = datasets.iter().find(|own| COORDINATES.contains(&own.as_str())).map_or("", String::as_str);
    let rows = open(places)?.shape.first().copied().unwrap_or(0);
    // Some writers leave the counts at 0, and others keep only their lower 32 bits.
    if count != 0 && count as u32 != rows as u32 {
        let (rows, count) = (text::grouped(rows), text::grouped(count));
        return Err(refusal(name, places, &format!("has {rows} rows, and the header counts {count}")));
    }
    let mut group = BodyGroup::new(rows, Vec::new());
    for own in datasets.iter().filter(|_| rows > 0) {
        let mut roles = roles(if own == places { COORDINATES[0] } else { own });
        let is_needed = !matches!(roles[0], Role::Extra(_) | Role::Core(Column::Color(_)));
        let found = open(own).and_then(|set| {
            let (width, is_table) = (set.width(), set.shape.first() == Some(&rows) && set.shape.len() <= 2);
            if let [Role::Extra(stem)] = &roles[..]
                && reading.is_complete
                && set.scalar.is_some()
                && (2..=WIDEST).contains(&width)
            {
                roles = (0..width).map(|part| Role::Extra(part_name(stem, part, width))).collect();
            }
            let fits = is_table && (width == roles.len() as u64 || (width, roles.len()) == (2, 3));
            if fits && (set.scalar.is_some() || matches!(roles[0], Role::Extra(_))) {
                return Ok(set);
            }
            let cause =
                format!("of shape {:?} is not {} numbers for each of {rows} bodies", set.shape, roles.len());
            Err(refusal(name, own, &cause))
        });
        let set = match found {
            Ok(set) => set,
            Err(error) if is_needed => return Err(error),
            Err(_) => {
                unread.push(format!("{name}/{own}"));
                continue;
            }
        };
        group.grain = group.grain.max(set.chunk_rows());
        let roles = roles.into_iter().take(set.width() as usize).map(Some);
        match set.scalar {
            Some(scalar) => {
                group.records.push(Records::packed(roles.map(|role| (role, scalar)), |_| set.into_feed()))
            }
            None => {
                let feed = Box::new(move |rows| Ok(vec![set.values(rows)?]));
                group.decoded.push(Decoded { roles: roles.collect(), feed });
            }
        }
    }
    Ok(group)
}

fn part_name(stem: &str, part: u64, width: u64) -> String {
    if width == 3 {
        format!("{stem}_{}", ["x", "y", "z"][part as usize])
    } else {
        format!("{stem}_{}", part + 1)
    }
}

fn roles(dataset: &str) -> Vec<Role> {
    match dataset {
        "Coordinates" => POSITION.map(Role::Core).into(),
        "Velocities" | "Velocity" => VELOCITY.map(Role::Core).into(),
        "Masses" | "Mass" | "DynamicalMasses" => vec![Role::Core(Column::Mass)],
        "ParticleIDs" => vec![Role::Id],
        write::COLORS => COLOR.map(Role::Core).into(),
        other => vec![Role::extra(other)],
    }
}
