//! Pictures to files, one module per encoder.

mod ffmpeg;
mod gif;
#[cfg(feature = "h264")]
mod h264;
#[cfg(feature = "h264")]
mod mp4;
mod png;
mod yuv;

pub(crate) use png::write_png;

use super::Picture;
use crate::base::error::{Error, Result};
use crate::director::{Container, SceneFile, Video};
use clap::ValueEnum;
use std::io;
use std::path::PathBuf;

/// The longer and the shorter side that the built-in encoder allows.
const LARGEST_BUILT_IN: [u32; 2] = [3840, 2160];
const LARGEST_GIF: u32 = 4096;
/// Browsers play a GIF with shorter frames than this allows at a tenth of a second each.
const FASTEST_GIF: u32 = 50;

/// A GIF's default frame rate, and next its longer side. They keep it small enough to post.
pub(crate) const GIF_FPS: u32 = 25;
const GIF_SIDE: u32 = 640;

/// The usual size for a GIF of this shape.
pub(crate) fn gif_size(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| (side * GIF_SIDE / size[0].max(size[1])).max(16).min(side))
}

pub(crate) fn has_two_mp4_encoders() -> bool {
    cfg!(feature = "h264") && ffmpeg::version().is_some()
}

pub(crate) trait Encoder {
    /// Only a format with a file for each picture uses the `recipe`.
    fn add(&mut self, picture: &Picture, recipe: &str) -> io::Result<()>;

    /// Completes the file. An encoder that is dropped without this leaves no video.
    fn finish(self: Box<Self>, recipe: &str) -> io::Result<()>;
}

/// Who encodes an MP4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Choice {
    /// ffmpeg if it is installed
    Auto,
    BuiltIn,
    Ffmpeg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Quality {
    /// Small enough to post
    Standard,
    /// For editing
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Png,
    /// Numbered PNGs.
    Series {
        first: u64,
    },
    Gif,
    Mp4(Choice),
}

/// A file to write, which its encoder is known to be able to.
#[derive(Clone, Debug)]
pub(crate) struct EncodeSettings {
    pub(crate) path: PathBuf,
    /// Never [`Choice::Auto`].
    pub(crate) format: Format,
    pub(crate) size: [u32; 2],
    pub(crate) fps: u32,
    quality: Quality,
}

impl EncodeSettings {
    /// An MP4's sides are rounded down to even numbers.
    pub(crate) fn new(
        path: PathBuf,
        format: Format,
        size: [u32; 2],
        fps: u32,
        quality: Quality,
    ) -> Result<Self> {
        let mut settings = Self { path, format, size, fps, quality };
        match format {
            Format::Mp4(choice) => {
                settings.size = size.map(|side| side & !1);
                settings.format = Format::Mp4(choose(choice, settings.size)?);
            }
            Format::Gif if fps > FASTEST_GIF => {
                return Err(Error::input(format!(
                    "a GIF has at most {FASTEST_GIF} frames a second; ask for fewer, or write an MP4"
                )));
            }
            Format::Gif if size[0].max(size[1]) > LARGEST_GIF => {
                return Err(Error::input(format!(
                    "a GIF has at most {LARGEST_GIF} pixels a side; ask for fewer, or write an MP4"
                )));
            }
            Format::Gif | Format::Png | Format::Series { .. } => {}
        }
        Ok(settings)
    }

    pub(crate) fn video(&self) -> Video {
        Video { size: Some(self.size), fps: Some(self.fps) }
    }

    /// A recipe as this file carries it.
    pub(crate) fn recipe_text(&self, mut recipe: SceneFile) -> String {
        recipe.video = self.video();
        recipe.text(Container::SharedMedia(&self.path))
    }

    pub(crate) fn encoder_name(&self) -> &'static str {
        if self.format == Format::Mp4(Choice::Ffmpeg) { "ffmpeg" } else { "built-in" }
    }

    pub(crate) fn start(&self) -> io::Result<Box<dyn Encoder>> {
        Ok(match self.format {
            Format::Png => Box::new(png::Pngs::new(self, None)),
            Format::Series { first } => Box::new(png::Pngs::new(self, Some(first))),
            Format::Gif => Box::new(gif::Gif::new(self)?),
            #[cfg(feature = "h264")]
            Format::Mp4(Choice::BuiltIn) => Box::new(h264::BuiltIn::new(self)?),
            Format::Mp4(_) => Box::new(ffmpeg::Ffmpeg::new(self)?),
        })
    }

    /// The most bits a second that an MP4 should take. At 1080p, 20 seconds of standard quality stay
    /// under 50 MB at up to 60 frames a second.
    fn most_bit_rate(&self) -> u32 {
        let area = f64::from(self.size[0]) * f64::from(self.size[1]) / (1920.0 * 1080.0);
        let at_1080p = match self.quality {
            Quality::Standard => 18e6,
            Quality::High => 120e6,
        };
        (at_1080p * area.powf(0.75) * (f64::from(self.fps) / 60.0).max(1.0)).clamp(1e6, 2.8e8) as u32
    }
}

fn choose(choice: Choice, [width, height]: [u32; 2]) -> Result<Choice> {
    let fits = width.max(height) <= LARGEST_BUILT_IN[0] && width.min(height) <= LARGEST_BUILT_IN[1];
    match choice {
        Choice::Auto | Choice::Ffmpeg if ffmpeg::version().is_some() => Ok(Choice::Ffmpeg),
        Choice::Ffmpeg => {
            Err(Error::input("found no ffmpeg with libx264; install it, or choose the built-in encoder"))
        }
        _ if !cfg!(feature = "h264") => Err(Error::input(
            "this masscloud was built without its own MP4 encoder; install ffmpeg and choose that",
        )),
        _ if fits => Ok(Choice::BuiltIn),
        _ => Err(Error::input(format!(
            "{width}x{height} is too large for the built-in encoder; keep within 3840x2160 or 2160x3840, or use ffmpeg"
        ))),
    }
}

pub(crate) fn describe() -> Vec<String> {
    let built_in = ["PNG (built in)", "GIF (built in)"].into_iter();
    let built_in =
        built_in.chain(cfg!(feature = "h264").then_some("MP4 (built in: OpenH264, up to 3840x2160)"));
    built_in
        .map(str::to_owned)
        .chain(ffmpeg::version().map(|version| format!("MP4 (ffmpeg {version}: x264)")))
        .collect()
}
