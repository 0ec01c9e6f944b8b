//! Pictures as PNG.

use super::Picture;
use crate::error::Result;
use crate::files;
use std::path::Path;

pub(crate) fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    files::write(path, |out| {
        let mut encoder = png::Encoder::new(out, picture.size[0], picture.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(picture.pixels.as_flattened())?;
        Ok(writer.finish()?)
    })
}
