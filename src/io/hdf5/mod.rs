//! HDF5: the snapshots of Gadget, SWIFT and AREPO, with a group `Header` and one for each particle type, and
//! plain files of named arrays.

mod attributes;
mod dataset;
mod plain;
mod snapshot;
mod write;

pub(super) use write::write;

use super::binary::{Layout, cut_off, read_at, sets};
use super::{BinaryFormat, Head, unreadable};
use crate::base::error::{Error, Result};
use rust_hdf5::H5File;
use std::fs::File;
use std::path::{Path, PathBuf};

pub(super) const FORMAT: BinaryFormat =
    BinaryFormat { recognizes: |bytes| superblock(bytes).is_some(), layout };

const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";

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
    Error::input(format!(
        "{place}: {cause}; the file is damaged or not finished, so download or copy it again"
    ))
}

struct OpenFile {
    file: H5File,
    path: PathBuf,
    size: u64,
}

impl OpenFile {
    fn open(path: &Path) -> Result<Self> {
        let mut plain = File::open(path).map_err(unreadable)?;
        let size = plain.metadata().map_err(unreadable)?.len();
        if let Some(end) =
            promised_size(&read_at(&mut plain, 0, size.min(4096) as usize)?).filter(|&end| end > size)
        {
            return Err(cut_off("its HDF5 data", end, size));
        }
        // A lock would stop the program that is still writing it.
        let file = H5File::options()
            .no_locking()
            .open(path)
            .map_err(|cause| failed("its HDF5 structure", &cause))?;
        Ok(Self { file, path: path.to_owned(), size })
    }
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let file = OpenFile::open(head.path)?;
    if !snapshot::is_one(&file) {
        return plain::layout(head, &file);
    }
    let first = snapshot::part(&file, head.reading)?;
    sets::whole(head.path, first, |path| snapshot::part(&OpenFile::open(path)?, head.reading))
}
