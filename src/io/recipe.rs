//! Where a picture or a video keeps the scene file that made it: in an `iTXt` chunk of a PNG, and in a
//! `uuid` box at the end of an MP4.

use crate::base::error::{Error, Result};
use crate::base::files;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

pub(crate) const PNG_KEYWORD: &str = "masscloud";
const MP4_UUID: &[u8; 16] = b"masscloud recipe";
/// The size, the type and the UUID.
const BOX_HEADER_BYTES: u64 = 24;
/// The largest embedded scene file: enough for a day of camera cues at 60 frames a second.
const MOST_BYTES: u64 = 1 << 30;
/// A file with more boxes at its top level than this is not one of ours.
const MOST_BOXES: usize = 1000;

pub(crate) fn has_one(path: &Path) -> bool {
    ["png", "mp4", "gif"].contains(&files::extension(path).as_str())
}

pub(crate) fn append_to_mp4(out: &mut dyn Write, recipe: &str) -> io::Result<()> {
    let size = u32::try_from(BOX_HEADER_BYTES + recipe.len() as u64).map_err(io::Error::other)?;
    [&size.to_be_bytes()[..], b"uuid", MP4_UUID, recipe.as_bytes()]
        .iter()
        .try_for_each(|part| out.write_all(part))
}

pub(crate) fn read(path: &Path) -> Result<String> {
    let file = BufReader::new(File::open(path).map_err(|cause| Error::reading(path, &cause))?);
    let recipe = if files::extension(path) == "png" { from_png(file) } else { from_mp4(file).ok() };
    recipe.ok_or_else(|| {
        Error::input(format!(
            "{} has no embedded take; open a PNG or MP4 as masscloud wrote it, or the take (.toml) beside it",
            path.display()
        ))
    })
}

fn from_png(file: BufReader<File>) -> Option<String> {
    let picture = png::Decoder::new(file).read_info().ok()?;
    picture.info().utf8_text.iter().find(|chunk| chunk.keyword == PNG_KEYWORD)?.get_text().ok()
}

fn from_mp4(mut file: BufReader<File>) -> io::Result<String> {
    let mut start = 0u64;
    for _ in 0..MOST_BOXES {
        let mut header = [0; BOX_HEADER_BYTES as usize];
        file.seek(io::SeekFrom::Start(start))?;
        file.read_exact(&mut header)?;
        let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let size = if number(&header[..4]) == 1 { number(&header[8..16]) } else { number(&header[..4]) };
        if &header[4..8] == b"uuid"
            && &header[8..] == MP4_UUID
            && (BOX_HEADER_BYTES..MOST_BYTES).contains(&size)
        {
            let recipe = io::read_to_string(file.take(size - BOX_HEADER_BYTES))?;
            let whole = recipe.len() as u64 == size - BOX_HEADER_BYTES;
            return if whole { Ok(recipe) } else { Err(io::ErrorKind::UnexpectedEof.into()) };
        }
        start = start.saturating_add(size);
    }
    Err(io::ErrorKind::NotFound.into())
}
