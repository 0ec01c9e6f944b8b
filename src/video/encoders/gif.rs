//! A looping GIF. Each frame has a palette of its own, and repaints only what has visibly changed.

use super::{EncodeSettings, Encoder, Picture, Quality};
use crate::base::color::Srgb;
use crate::base::files::AtomicFile;
use quantette::deps::palette::cast::from_array_slice;
use quantette::{ImageRef, PaletteSize, Pipeline, QuantizeMethod};
use std::io;

/// The index after the palette's colors, which leaves a pixel as it is.
const UNCHANGED: u8 = 255;

pub(super) struct Gif {
    encoder: gif::Encoder<AtomicFile>,
    fps: u64,
    frames: u64,
    /// How far from its true color a pixel may be left, in levels, at the middle of the range.
    tolerance: i32,
    shown: Vec<Srgb>,
}

fn cause(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(cause) = error { cause } else { io::Error::other(error) }
}

fn squared_error(a: Srgb, b: Srgb) -> i32 {
    (0..3).map(|channel| (i32::from(a[channel]) - i32::from(b[channel])).pow(2)).sum()
}

impl Gif {
    pub(super) fn new(settings: &EncodeSettings) -> io::Result<Self> {
        let [width, height] = settings.size.map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(AtomicFile::new(&settings.path)?, width, height, &[]).map_err(cause)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cause)?;
        let tolerance = match settings.quality {
            Quality::Standard => 7,
            Quality::High => 0,
        };
        Ok(Self { encoder, fps: settings.fps.into(), frames: 0, tolerance, shown: Vec::new() })
    }

    /// Delays are whole hundredths of a second, rounded so that they add up right.
    fn next_delay(&mut self) -> u16 {
        let end_of = |frames: u64| (100 * frames + self.fps / 2) / self.fps;
        let delay = end_of(self.frames + 1) - end_of(self.frames);
        self.frames += 1;
        delay as u16
    }
}

impl Encoder for Gif {
    fn add(&mut self, picture: &Picture, _: &str) -> io::Result<()> {
        let [width, height] = picture.size;
        let image = ImageRef::new(width, height, from_array_slice(&picture.pixels));
        let image = image.map_err(|_| io::Error::other("the picture is too large for a GIF"))?;
        let pipeline = Pipeline::new()
            .palette_size(PaletteSize::from_u8_clamped(UNCHANGED))
            .quantize_method(QuantizeMethod::kmeans())
            .ditherer(None);
        let (colors, mut indices) = pipeline.input_image(image).output_srgb8_indexed_image().into_parts();
        let mut palette: Vec<Srgb> = colors.into_iter().map(Into::into).collect();
        palette.resize(256, [0; 3]);

        let first = self.shown.is_empty();
        self.shown.resize(indices.len(), [0; 3]);
        let mut previous = 0;
        for ((index, shown), &wanted) in indices.iter_mut().zip(&mut self.shown).zip(&picture.pixels) {
            // Runs of one index compress best. Errors show most against the dark sky.
            let slack = self.tolerance * (i32::from(wanted[1]) + 24).min(152) / 152;
            let allowed = squared_error(palette[usize::from(*index)], wanted).max(3 * slack * slack);
            let color = |index: u8| if index == UNCHANGED { *shown } else { palette[usize::from(index)] };
            let will_do = |&index: &u8| {
                !(first && index == UNCHANGED) && squared_error(color(index), wanted) <= allowed
            };
            *index = [previous, UNCHANGED].into_iter().find(will_do).unwrap_or(*index);
            (*shown, previous) = (color(*index), *index);
        }
        let frame = gif::Frame {
            delay: self.next_delay(),
            ..gif::Frame::from_palette_pixels(
                width as u16,
                height as u16,
                indices,
                palette.concat(),
                Some(UNCHANGED),
            )
        };
        self.encoder.write_frame(&frame).map_err(cause)
    }

    fn finish(self: Box<Self>, _: &str) -> io::Result<()> {
        self.encoder.into_inner().map_err(cause)?.finish()
    }
}
