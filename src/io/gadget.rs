//! Gadget's binary formats. Each block stands between two markers of its size, and in format 2 a
//! small block with its name comes before it.

use super::binary::sets::{self, Part};
use super::binary::{self, BodyGroup, Layout, Records, Scalar, cut_off, damaged, read_at};
use super::columns::{Column, POSITION, Role, VELOCITY};
use super::metadata::{box_sides, given};
use super::{About, BinaryFormat, Cosmology, Stated};
use crate::base::bodies::Kinds;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::Units;
use std::fs::File;
use std::path::Path;

pub(super) const FORMAT: BinaryFormat = BinaryFormat {
    recognizes: |bytes| variant(bytes).is_some(),
    layout: |head| sets::whole(head.path, part(head.path)?, part),
};

/// The header of Gadget-2 and Gadget-3.
const CLASSIC_HEADER_BYTES: u64 = 256;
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

/// GADGET-4's own header has two counts and a mass for each type, and 48 bytes more.
fn header_sizes() -> impl Iterator<Item = u64> {
    [CLASSIC_HEADER_BYTES].into_iter().chain((1..=Kinds::MOST as u64).map(|types| 24 * types + 48))
}

/// Whether blocks are named, and whether it is big-endian.
fn variant(bytes: &[u8]) -> Option<(bool, bool)> {
    let starts_with_header = |&big_endian: &bool| {
        let marker =
            |at: u64| Some(Scalar::unsigned(4, big_endian).whole(bytes.get(at as usize..)?.get(..4)?));
        let size = marker(0).filter(|&size| header_sizes().any(|own| own == size));
        size.is_some_and(|size| size == CLASSIC_HEADER_BYTES || marker(4 + size) == Some(size))
    };
    match bytes {
        [8, 0, 0, 0, b'H', b'E', b'A', b'D', ..] => Some((true, false)),
        [0, 0, 0, 8, b'H', b'E', b'A', b'D', ..] => Some((true, true)),
        _ => [false, true].into_iter().find(starts_with_header).map(|big_endian| (false, big_endian)),
    }
}

/// The contents of either kind of header.
struct Header {
    /// For each type: the bodies in this file, and the mass of each, or 0 if they have their own.
    types: Vec<(u64, f64)>,
    total: u64,
    files: u64,
    stated: Stated,
}

impl Header {
    fn parse(bytes: &[u8], big_endian: bool) -> Self {
        let whole = |at: usize, width: usize| Scalar::unsigned(width, big_endian).whole(&bytes[at..]);
        let real = |at: usize| Scalar::float(8, big_endian).value(&bytes[at..]);
        let is_classic = bytes.len() as u64 == CLASSIC_HEADER_BYTES;
        let types = if is_classic { 6 } else { bytes.len() / 24 - 2 };
        // The width of a count, and the places of the totals, the masses, the time, the box and the files.
        let [width, totals, masses, time, side, files] = match is_classic {
            true => [4, 96, 24, 72, 128, 124],
            false => [8, 8 * types, 16 * types, 24 * types, 24 * types + 16, 24 * types + 24],
        };
        let (time, redshift) = (real(time), real(time + 8));
        let [omega_matter, omega_lambda, h] = [136, 144, 152].map(|at| is_classic.then(|| real(at)));
        let (omega_matter, h) = (omega_matter.and_then(given), h.filter(|h| (0.01..=100.0).contains(h)));
        let is_comoving =
            Cosmology::is_scale_factor(time, redshift) && (redshift > 0.0 || omega_matter.is_some());
        let omega_lambda = omega_lambda.filter(|own| own.abs() < 100.0 && omega_matter.is_some());
        let cosmology =
            Cosmology { scale_factor: time, h, omega_matter, omega_lambda, ..Cosmology::default() };
        Self {
            types: (0..types)
                .map(|kind| (whole(width * kind, width).min(1 << 40), real(masses + 8 * kind)))
                .collect(),
            total: (0..types).fold(0, |total, kind| total.wrapping_add(whole(totals + width * kind, width))),
            files: whole(files, 4),
            stated: Stated {
                time: Some(time),
                customary: Some(Units::GADGET),
                period: box_sides(&[real(side)]),
                cosmology: is_comoving.then_some(cosmology),
                ..Stated::default()
            },
        }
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
    let (are_named, big_endian) = variant(&read_at(&mut file, 0, size.min(1024) as usize)?)
        .ok_or_else(|| damaged(0, "it does not start as Gadget's files do"))?;
    let mut blocks = Blocks { file, size, at: 0, marker: Scalar::unsigned(4, big_endian), are_named };
    blocks.name(None)?;
    let (start, length) = blocks.pass("its Gadget header", &Vec::from_iter(header_sizes()))?;
    let Header { types, total, files, stated } =
        Header::parse(&read_at(&mut blocks.file, start, length as usize)?, big_endian);
    let group = |(kind, (rows, mass)): (u8, (u64, f64))| BodyGroup {
        kind: Some(kind),
        mass: Some(mass).filter(|&mass| mass != 0.0),
        ..BodyGroup::new(rows, Vec::new())
    };
    let (mut groups, mut unread) = (Vec::from_iter((0..).zip(types).map(group)), Vec::new());
    let float = find_blocks(path, &mut blocks, &mut groups, &mut unread)?;
    let format = format!("Gadget format {}, {}", 1 + u8::from(are_named), float.describe());
    let layout = Layout::new(path, About { stated, unread, ..About::of(format) }, groups);
    Ok(Part { layout, files, total, unplaced: 0 })
}

/// Gives each group its share of every block that can be understood, and returns the type of the positions.
fn find_blocks(
    path: &Path,
    blocks: &mut Blocks,
    groups: &mut [BodyGroup],
    unread: &mut Vec<String>,
) -> Result<Scalar> {
    let counts: Vec<u64> = groups.iter().map(|group| group.rows).collect();
    let only = |covers: &dyn Fn(usize) -> bool| -> Vec<u64> {
        counts.iter().enumerate().map(|(kind, rows)| rows * u64::from(covers(kind))).collect()
    };
    let sum = |covered: &[u64]| covered.iter().sum::<u64>();
    let weighed = only(&|kind| groups[kind].mass.is_none());
    // Other blocks cover all bodies, the gas, the stars, or those two.
    let usual = [
        counts.clone(),
        only(&|kind| kind == 0),
        only(&|kind| kind == 4),
        only(&|kind| matches!(kind, 0 | 4)),
    ];
    let mut awaited =
        [("POS", sum(&counts)), ("VEL", sum(&counts)), ("ID", sum(&counts)), ("MASS", sum(&weighed))]
            .to_vec();
    awaited.retain(|&(_, rows)| rows > 0);
    let mut by_place =
        awaited.clone().into_iter().chain([("U", counts[0]), ("RHO", counts[0])]).filter(|block| block.1 > 0);

    let mut float = Scalar::float(4, blocks.marker.big_endian);
    for number in 1.. {
        let Some(name) = blocks.name(by_place.next().map(|block| block.0))? else { break };
        if number > MOST_BLOCKS {
            return Err(Error::input(
                "it has more blocks than the limit of 1,000; write it again with fewer",
            ));
        }
        let what = format!("the block {name}");
        let (roles, covered, widths): (Vec<Role>, _, &[u64]) = match &*name {
            _ if !awaited.iter().any(|block| block.0 == name) => (Vec::new(), &counts, &[]),
            "POS" => (POSITION.map(Role::Core).into(), &counts, &[4, 8]),
            "VEL" => (VELOCITY.map(Role::Core).into(), &counts, &[4, 8]),
            "ID" => (vec![Role::Id], &counts, &[4, 6, 8]),
            _ => (vec![Role::Core(Column::Mass)], &weighed, &[4, 8]),
        };
        awaited.retain(|block| block.0 != name);
        let numbers = sum(covered) * roles.len() as u64;
        let (start, size) =
            blocks.pass(&what, &widths.iter().map(|width| width * numbers).collect::<Vec<u64>>())?;
        if let Some(width) = size.checked_div(numbers) {
            let scalar = Scalar { bytes: width as usize, ..if name == "ID" { blocks.marker } else { float } };
            float = if name == "POS" { scalar } else { float };
            share_out(path, start, (&roles, scalar), covered, groups);
        } else if let Some(covered) = usual.iter().find(|covered| sum(covered) * float.bytes as u64 == size)
            && !text::slug(&name).is_empty()
        {
            let name = KNOWN.iter().find(|known| known.0 == name).map_or(&*name, |known| known.1);
            share_out(path, start, (&[Role::extra(name)], float), covered, groups);
        } else {
            unread.push(if blocks.are_named { what } else { format!("block {number}") });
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
    covered: &[u64],
    groups: &mut [BodyGroup],
) {
    for (group, rows) in groups.iter_mut().zip(covered).filter(|(_, rows)| **rows > 0) {
        let parts = roles.iter().map(|role| (Some(role.clone()), scalar));
        group.records.push(Records::packed(parts, |bytes| binary::stored(path, start, bytes)));
        start += rows * (roles.len() * scalar.bytes) as u64;
    }
}
