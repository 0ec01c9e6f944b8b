//! NumPy's `.npz`: a zip archive of named arrays.

use super::binary::{Layout, MOST_PACKING, arrays};
use super::npy::{self, Header};
use super::{About, BinaryFormat, Head, foreign, unreadable};
use crate::base::error::{Error, Result};
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use zip::ZipArchive;

pub(super) const FORMAT: BinaryFormat =
    BinaryFormat { recognizes: |bytes| bytes.starts_with(b"PK\x03\x04"), layout };

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("its zip archive is damaged or cut off ({cause}); download or copy the file again"))
}

fn archive(path: &Path) -> Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(path).map_err(unreadable)?)).map_err(damaged)
}

/// The items of an array, which follow its header.
fn items(path: &Path, index: usize, header: &Header) -> Result<Vec<u8>> {
    let (mut archive, mut bytes) = (archive(path)?, Vec::new());
    let mut member = archive.by_index(index).map_err(damaged)?;
    Header::read(&mut member, 0)?;
    // Asking for a byte more reaches the member's end, where its checksum is tested.
    member.take(header.end() - header.start + 1).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn layout(head: &Head<'_>) -> Result<Layout> {
    let (mut archive, mut about, mut found) = (archive(head.path)?, About::of("NumPy archive"), Vec::new());
    if ["[Content_Types].xml", "content.xml"].iter().any(|name| archive.index_for_name(name).is_some()) {
        return Err(foreign::refusal(foreign::WORKBOOK));
    }
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(damaged)?;
        let Some(name) = String::from_utf8_lossy(member.name_raw()).strip_suffix(".npy").map(str::to_owned)
        else {
            continue;
        };
        let Ok(header) = Header::read(&mut member, 0) else {
            about.unread.push(name);
            continue;
        };
        if header.end() > member.size().min(head.size.saturating_mul(MOST_PACKING)) {
            return Err(damaged(format!("{} is shorter than its shape", name.escape_debug())));
        }
        let path = head.path.to_owned();
        found.extend(npy::arrays(&name, header, move |header| items(&path, index, header), &mut about));
    }
    if found.is_empty() {
        return Err(foreign::refusal("a zip archive with no NumPy arrays of numbers; unpack it"));
    }
    arrays::layout(head, found, about)
}
