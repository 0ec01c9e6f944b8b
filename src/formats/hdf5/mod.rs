//! The HDF5 snapshots of Gadget, SWIFT and AREPO: a group `Header`, and one group for each particle type.

mod stated;
mod write;

pub(super) use write::write;

use super::columns::{COLOR, Column, POSITION, VELOCITY};
use super::layout::{Feed, Group, Layout, Records, cut_off, into_bytes, read_at};
use super::roles::Role;
use super::scalar::{Class, Scalar};
use super::sets::{self, Part};
use super::{About, Format};
use crate::bodies::Kinds;
use crate::error::{Error, Result};
use crate::text;
use bytemuck::{BoxBytes, Pod};
use rust_hdf5::{DatatypeMessage, H5Dataset, H5File, H5Type, StorageLayout};
use stated::Attributes;
use std::fs::File;
use std::path::Path;

pub(super) const FORMAT: Format =
    Format { recognizes: |bytes| superblock(bytes).is_some(), layout: |head| sets::whole(head.path, part) };

const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// Deflate packs no better than this.
const MOST_PACKING: u64 = 1100;
/// A chunk is unpacked whole, so a larger one than this would be a large allocation.
const MOST_CHUNK_BYTES: u64 = 1 << 32;

fn superblock(bytes: &[u8]) -> Option<&[u8]> {
    [0, 512, 1024, 2048].into_iter().filter_map(|at| bytes.get(at..)).find(|rest| rest.starts_with(SIGNATURE))
}

/// The length that the file gives itself.
fn promised_size(bytes: &[u8]) -> Option<u64> {
    let block = superblock(bytes)?;
    let (width, at) = match block.get(8)? {
        0 => (block.get(13)?, 40),
        1 => (block.get(13)?, 44),
        _ => (block.get(9)?, 28),
    };
    block.get(at..)?.first_chunk().filter(|_| *width == 8).map(|&bytes| u64::from_le_bytes(bytes))
}

fn failed(place: &str, cause: &rust_hdf5::Hdf5Error) -> Error {
    Error::input(format!("{place}: {cause}; the file is damaged or not finished, so get it again"))
}

fn part(path: &Path) -> Result<Part> {
    let mut plain = File::open(path).map_err(super::unreadable)?;
    let size = plain.metadata().map_err(super::unreadable)?.len();
    if let Some(end) =
        promised_size(&read_at(&mut plain, 0, size.min(4096) as usize)?).filter(|&end| end > size)
    {
        return Err(cut_off("its HDF5 data", end, size));
    }
    // A lock would stop the program that is still writing it.
    let file =
        H5File::options().no_locking().open(path).map_err(|cause| failed("its HDF5 structure", &cause))?;
    let header = Attributes::of(&file, "Header");
    let (counts, masses) = (header.numbers("NumPart_ThisFile"), header.numbers("MassTable"));
    let mut groups = Vec::new();
    for kind in 0..Kinds::GADGET.len() {
        let (count, mass) = (counts.get(kind).map(|&count| count as u64), masses.get(kind).copied());
        let name = format!("PartType{kind}");
        groups.extend(group(&file, &name, count, size)?.map(|group| Group {
            kind: Some(kind as u8),
            mass: mass.filter(|&mass| mass != 0.0),
            ..group
        }));
    }
    if groups.is_empty() && counts.is_empty() {
        return Err(Error::input(
            "this HDF5 file has no PartType0 to PartType6 with Coordinates, as Gadget, SWIFT and AREPO write them; \
             export its points as .npy or CSV",
        ));
    }
    let most = groups.iter().max_by_key(|group| group.rows).and_then(|group| group.kind).unwrap_or(1);
    let about =
        About { stated: stated::of(&file, most), ..About::of(format!("{} HDF5", stated::code(&file))) };
    let total = header.numbers("NumPart_Total").iter().sum::<f64>() as u64;
    Ok(Part {
        layout: Layout::new(path, about, groups),
        files: header.number("NumFilesPerSnapshot").unwrap_or(1.0) as u64,
        total,
    })
}

/// One type's bodies, of which the header may give the `count`.
fn group(file: &H5File, name: &str, count: Option<u64>, size: u64) -> Result<Option<Group>> {
    let mut names = file.root_group().group(name).and_then(|group| group.dataset_names()).unwrap_or_default();
    names.sort();
    let refusal = |place: &str, cause: String| {
        Error::input(format!("{name}/{place} {cause}; get the file again, or wait until it is written"))
    };
    let Some(places) = names.iter().find(|own| matches!(&***own, "Coordinates" | "Position" | "Positions"))
    else {
        let claimed = count.filter(|&count| count > 0);
        return claimed.map_or(Ok(None), |count| {
            Err(refusal("Coordinates", format!("is missing, and the header counts {count}")))
        });
    };
    let open = |own: &str| {
        let place = format!("{name}/{own}");
        file.dataset(&place).and_then(|set| Ok((set.shape()?, set))).map_err(|cause| failed(&place, &cause))
    };
    let rows = open(places)?.0.first().copied().unwrap_or(0);
    // Some writers leave the counts at 0, and others keep only their lower 32 bits.
    if let Some(count) = count.filter(|&count| count != 0 && count as u32 != rows as u32) {
        return Err(refusal(
            places,
            format!("has {} rows, and the header counts {}", text::grouped(rows), text::grouped(count)),
        ));
    }
    let mut group = Group::new(rows, Vec::new());
    for own in &names {
        let roles = roles(if own == places { "Coordinates" } else { own });
        let is_needed = !matches!(roles[0], Role::Extra(_) | Role::Core(Column::Color(_)));
        let found = open(own).and_then(|(shape, set)| {
            let width = shape.iter().skip(1).fold(1, |width: u64, &side| width.saturating_mul(side));
            let fits = shape.first() == Some(&rows)
                && shape.len() <= 2
                && (width == roles.len() as u64 || (width, roles.len()) == (2, 3));
            let scalar = scalar(&set).filter(|_| fits).ok_or_else(|| {
                refusal(
                    own,
                    format!("of shape {shape:?} is not {} numbers for each of {rows} bodies", roles.len()),
                )
            })?;
            check_size(&set, rows.saturating_mul(width * scalar.bytes as u64), size)
                .map_err(|cause| refusal(own, cause))?;
            Ok((set, shape, scalar, width as usize))
        });
        let (set, shape, scalar, width) = match found {
            Err(error) if is_needed && rows > 0 => return Err(error),
            Err(_) => continue,
            Ok(found) => found,
        };
        let chunk_rows = set.chunk_dims().and_then(|chunk| chunk.first().copied());
        group.grain = group.grain.max(chunk_rows.unwrap_or(1));
        let parts = roles.into_iter().take(width).map(|role| (Some(role), scalar));
        group
            .records
            .push(Records::packed(parts, |_| feed(file, format!("{name}/{own}"), shape, scalar.bytes)));
    }
    Ok(Some(group))
}

fn roles(name: &str) -> Vec<Role> {
    match name {
        "Coordinates" => POSITION.map(Role::Core).into(),
        "Velocities" | "Velocity" => VELOCITY.map(Role::Core).into(),
        "Masses" | "Mass" | "DynamicalMasses" => vec![Role::Core(Column::Mass)],
        "ParticleIDs" => vec![Role::Id],
        write::COLORS => COLOR.map(Role::Core).into(),
        other => vec![Role::extra(other)],
    }
}

/// The library turns it into this machine's byte order.
fn scalar(set: &H5Dataset) -> Option<Scalar> {
    let (class, bytes) = match set.datatype().ok()? {
        DatatypeMessage::FloatingPoint { size: size @ (4 | 8), .. } => (Class::Float, size),
        DatatypeMessage::FixedPoint { size: size @ (1 | 2 | 4 | 8), signed, .. } => {
            (if signed { Class::Signed } else { Class::Unsigned }, size)
        }
        _ => return None,
    };
    Some(Scalar { class, bytes: bytes as usize, big_endian: cfg!(target_endian = "big") })
}

/// Whether a file of this `size` can hold so many `bytes` of a dataset.
fn check_size(set: &H5Dataset, bytes: u64, size: u64) -> std::result::Result<(), String> {
    let room = match set.storage_layout() {
        Ok(StorageLayout::Virtual) => u64::MAX,
        _ if set.filters().is_ok_and(|filters| !filters.is_empty()) => size.saturating_mul(MOST_PACKING),
        _ => size,
    };
    let chunk =
        set.chunk_dims().unwrap_or_default().into_iter().fold(set.element_size() as u64, u64::saturating_mul);
    if bytes > room || chunk > room.clamp(1 << 24, MOST_CHUNK_BYTES) {
        return Err(format!(
            "claims {} bytes, which a file of {} cannot hold",
            text::grouped(bytes.max(chunk)),
            text::grouped(size)
        ));
    }
    Ok(())
}

fn feed(file: &H5File, place: String, shape: Vec<u64>, bytes: usize) -> Feed {
    fn read<T: H5Type + Pod>(set: &H5Dataset, starts: &[u64], counts: &[u64]) -> rust_hdf5::Result<BoxBytes> {
        set.read_slice::<T>(starts, counts).map(into_bytes)
    }
    let set = file.dataset(&place).map_err(|cause| failed(&place, &cause));
    Box::new(move |rows| {
        let read = [read::<u8>, read::<u16>, read::<u32>, read::<u64>][bytes.ilog2() as usize];
        let counts = [&[rows.end - rows.start], &shape[1..]].concat();
        read(set.as_ref().map_err(Error::clone)?, &[rows.start, 0][..shape.len()], &counts)
            .map_err(|cause| failed(&place, &cause))
    })
}
