//! Gadget's binary formats. Each block stands between two markers of its size, and in format 2 a
//! small block with its name comes before it.

use super::columns::{Column, POSITION, VELOCITY};
use super::layout::{self, Group, Layout, Records, cut_off, damaged, read_at};
use super::reading::given;
use super::roles::Role;
use super::scalar::Scalar;
use super::sets::{self, Part};
use super::{About, Format, Stated};
use crate::error::Result;
use crate::text;
use crate::units::Units;
use std::fs::File;
use std::path::Path;

pub(super) const FORMAT: Format =
    Format { recognizes: |bytes| variant(bytes).is_some(), layout: |head| sets::whole(head.path, part) };

const HEADER_BYTES: u64 = 256;
const TYPES: usize = 6;
const MOST_BLOCKS: usize = 1000;
/// The names of format 2, and what we call those blocks.
const KNOWN: [(&str, &str); 6] = [
    ("U", "internal_energy"),
    ("RHO", "density"),
    ("HSML", "smoothing_length"),
    ("POT", "potential"),
    ("Z", "metallicity"),
    ("SFR", "star_formation_rate"),
];

/// Whether blocks are named, and whether it is big-endian.
fn variant(bytes: &[u8]) -> Option<(bool, bool)> {
    match bytes {
        [0, 1, 0, 0, ..] => Some((false, false)),
        [0, 0, 1, 0, ..] => Some((false, true)),
        [8, 0, 0, 0, b'H', b'E', b'A', b'D', ..] => Some((true, false)),
        [0, 0, 0, 8, b'H', b'E', b'A', b'D', ..] => Some((true, true)),
        _ => None,
    }
}

/// A walk through a file's blocks.
struct Blocks {
    file: File,
    size: u64,
    at: u64,
    marker: Scalar,
    are_named: bool,
}

impl Blocks {
    fn marker_at(&mut self, at: u64, what: &str) -> Result<u64> {
        if at + 4 > self.size {
            return Err(cut_off(what, at + 4, self.size));
        }
        Ok(self.marker.whole(&read_at(&mut self.file, at, 4)?))
    }

    /// The name of the next, if there is one. In format 1 that is what its place makes it.
    fn name(&mut self, by_place: Option<&str>) -> Result<Option<String>> {
        if self.at == self.size || self.marker_at(self.at, "the next block")? == 0 {
            return Ok(None);
        }
        if !self.are_named {
            return Ok(Some(by_place.unwrap_or("?").to_owned()));
        }
        let (start, _) = self.pass("a block's name", &[8])?;
        let name = read_at(&mut self.file, start, 4)?;
        Ok(Some(String::from_utf8_lossy(&name).trim_matches([' ', '\0']).escape_debug().to_string()))
    }

    /// Gives the start and the size of the next, which must be one of `sizes` if there are any. A marker
    /// holds only the lower 32 bits.
    fn pass(&mut self, what: &str, sizes: &[u64]) -> Result<(u64, u64)> {
        let marker = self.marker_at(self.at, what)?;
        let size = sizes.iter().copied().find(|&size| size as u32 == marker as u32);
        let size = size.or(sizes.is_empty().then_some(marker)).ok_or_else(|| {
            let (found, least) = (text::grouped(marker), text::grouped(sizes[0]));
            damaged(self.at, &format!("{what} has {found} bytes, where the header calls for {least}"))
        })?;
        let (start, end) = (self.at + 4, self.at + 4 + size);
        if self.marker_at(end, what)? != marker {
            return Err(damaged(end, &format!("{what} does not end as it began")));
        }
        self.at = end + 4;
        Ok((start, size))
    }
}

fn part(path: &Path) -> Result<Part> {
    let mut file = File::open(path).map_err(super::unreadable)?;
    let size = file.metadata().map_err(super::unreadable)?.len();
    let (are_named, big_endian) = variant(&read_at(&mut file, 0, 8)?)
        .ok_or_else(|| damaged(0, "it does not start as Gadget's files do"))?;
    let mut blocks = Blocks { file, size, at: 0, marker: Scalar::unsigned(4, big_endian), are_named };
    blocks.name(None)?;
    let (start, _) = blocks.pass("its Gadget header", &[HEADER_BYTES])?;
    let header = read_at(&mut blocks.file, start, HEADER_BYTES as usize)?;
    let whole = |at: usize| Scalar::unsigned(4, big_endian).whole(&header[at..]);
    let real = |at: usize| Scalar::float(8, big_endian).value(&header[at..]);

    let group = |kind: usize| Group {
        kind: Some(kind as u8),
        mass: Some(real(24 + 8 * kind)).filter(|&mass| mass != 0.0),
        ..Group::new(whole(4 * kind), Vec::new())
    };
    let mut groups: Vec<Group> = (0..TYPES).map(group).collect();
    let float = find_blocks(path, &mut blocks, &mut groups)?;
    let (time, redshift) = (real(72), real(80));
    let stated = Stated {
        time: Some(time),
        customary: Some(Units::GADGET),
        period: given(real(128)),
        is_comoving: real(136) > 0.0 && (time * (1.0 + redshift) - 1.0).abs() < 1e-3,
        ..Stated::default()
    };
    let format = format!("Gadget format {}, {}", 1 + u8::from(are_named), float.describe());
    let layout = Layout::new(path, About { stated, ..About::of(format) }, groups);
    Ok(Part { layout, files: whole(124), total: (0..TYPES).map(|kind| whole(96 + 4 * kind)).sum() })
}

/// Gives each group its share of every block that can be understood, and answers the type of the positions.
fn find_blocks(path: &Path, blocks: &mut Blocks, groups: &mut [Group]) -> Result<Scalar> {
    let counts: [u64; TYPES] = std::array::from_fn(|kind| groups[kind].rows);
    let only = |covers: &dyn Fn(usize) -> bool| -> [u64; TYPES] {
        std::array::from_fn(|kind| counts[kind] * u64::from(covers(kind)))
    };
    let sum = |covered: &[u64; TYPES]| covered.iter().sum::<u64>();
    let weighed = only(&|kind| groups[kind].mass.is_none());
    // Other blocks cover all bodies, the gas, the stars, or those two.
    let usual = [counts, only(&|kind| kind == 0), only(&|kind| kind == 4), only(&|kind| kind % 4 == 0)];
    let mut awaited =
        [("POS", sum(&counts)), ("VEL", sum(&counts)), ("ID", sum(&counts)), ("MASS", sum(&weighed))]
            .to_vec();
    awaited.retain(|&(_, rows)| rows > 0);
    let mut by_place =
        awaited.clone().into_iter().chain([("U", counts[0]), ("RHO", counts[0])]).filter(|block| block.1 > 0);

    let mut float = Scalar::float(4, blocks.marker.big_endian);
    for _ in 0..MOST_BLOCKS {
        let Some(name) = blocks.name(by_place.next().map(|block| block.0))? else { break };
        let what = format!("the block {name}");
        let (roles, covered, widths): (Vec<Role>, _, &[u64]) = match &*name {
            _ if !awaited.iter().any(|block| block.0 == name) => (Vec::new(), counts, &[]),
            "POS" => (POSITION.map(Role::Core).into(), counts, &[4, 8]),
            "VEL" => (VELOCITY.map(Role::Core).into(), counts, &[4, 8]),
            "ID" => (vec![Role::Id], counts, &[4, 6, 8]),
            _ => (vec![Role::Core(Column::Mass)], weighed, &[4, 8]),
        };
        awaited.retain(|block| block.0 != name);
        let numbers = sum(&covered) * roles.len() as u64;
        let (start, size) =
            blocks.pass(&what, &widths.iter().map(|width| width * numbers).collect::<Vec<u64>>())?;
        if let Some(width) = size.checked_div(numbers) {
            let scalar = Scalar { bytes: width as usize, ..if name == "ID" { blocks.marker } else { float } };
            float = if name == "POS" { scalar } else { float };
            share_out(path, start, (&roles, scalar), covered, groups);
        } else if let Some(&covered) = usual.iter().find(|covered| sum(covered) * float.bytes as u64 == size)
        {
            let name = KNOWN.iter().find(|known| known.0 == name).map_or(&*name, |known| known.1);
            if !text::slug(name).is_empty() {
                share_out(path, start, (&[Role::extra(name)], float), covered, groups);
            }
        }
    }
    match awaited.first() {
        Some((name, rows)) => Err(cut_off(&format!("the block {name}"), blocks.at + 8 + 4 * rows, blocks.at)),
        None => Ok(float),
    }
}

fn share_out(
    path: &Path,
    mut start: u64,
    (roles, scalar): (&[Role], Scalar),
    covered: [u64; TYPES],
    groups: &mut [Group],
) {
    for (group, rows) in groups.iter_mut().zip(covered).filter(|(_, rows)| *rows > 0) {
        let parts = roles.iter().map(|role| (Some(role.clone()), scalar));
        group.records.push(Records::packed(parts, |bytes| layout::stored(path, start, bytes)));
        start += rows * (roles.len() * scalar.bytes) as u64;
    }
}
