//! A PNG, or a numbered series of them.

use super::{EncodeSettings, Encoder, Picture};
use crate::base::files::{self, AtomicFile};
use crate::io::recipe::PNG_KEYWORD;
use std::io;
use std::path::PathBuf;

pub(super) struct Pngs {
    path: PathBuf,
    next: Option<u64>,
}

impl Pngs {
    pub(super) fn new(settings: &EncodeSettings, first: Option<u64>) -> Self {
        Self { path: settings.path.clone(), next: first }
    }
}

/// Keeps the kind of a failed write, which tells of a full disk.
fn cause(error: png::EncodingError) -> io::Error {
    if let png::EncodingError::IoError(cause) = error { cause } else { error.into() }
}

pub(crate) fn write_png(picture: &Picture, recipe: Option<&str>, out: &mut dyn io::Write) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, picture.size[0], picture.size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder.set_compression(png::Compression::Fast);
    if let Some(recipe) = recipe {
        encoder.add_itxt_chunk(PNG_KEYWORD.to_owned(), recipe.to_owned())?;
    }
    let mut writer = encoder.write_header().map_err(cause)?;
    writer.write_image_data(picture.pixels.as_flattened()).and_then(|()| writer.finish()).map_err(cause)
}

impl Encoder for Pngs {
    fn add(&mut self, picture: &Picture, recipe: &str) -> io::Result<()> {
        let path = self.next.map_or_else(|| self.path.clone(), |number| files::numbered(&self.path, number));
        self.next = self.next.map(|number| number + 1);
        let mut atomic_file = AtomicFile::new(&path)?;
        write_png(picture, Some(recipe), &mut atomic_file)?;
        atomic_file.finish()
    }

    fn finish(self: Box<Self>, _: &str) -> io::Result<()> {
        Ok(())
    }
}
