//! The files that a recording goes into.

use super::Options;
use super::names::Folder;
use crate::app::notice::Saved;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::video::{self, EncodeSettings, Format};
use std::path::{Path, PathBuf};

/// The smallest width or height that an encoder accepts, in pixels.
const LEAST_SIDE: u32 = 16;

pub(super) struct Destination {
    pub(super) plan: EncodeSettings,
    /// The path of the video and its take, without an extension.
    name: PathBuf,
    made_even: bool,
}

pub(super) fn size_for(options: &Options, window: [u32; 2]) -> [u32; 2] {
    options.size.unwrap_or(window.map(|side| side.max(LEAST_SIDE)))
}

impl Destination {
    pub(super) fn new(options: &Options, window: [u32; 2], source: &Path) -> Result<Self> {
        let (name, size) = (Folder::Videos.new_name(source, |_| false)?, size_for(options, window));
        let (path, size) = match options.format {
            Format::Mp4(_) => (name.with_extension("mp4"), size),
            // The panel could not be read at the usual size of a GIF.
            Format::Gif if options.with_panel => (name.with_extension("gif"), size),
            Format::Gif => (name.with_extension("gif"), video::gif_size(size)),
            Format::Png | Format::Series { .. } => (name.join("frame.png"), size),
        };
        let plan = EncodeSettings::new(path, options.format, size, options.fps, options.quality)?;
        Ok(Self { made_even: plan.size != size, plan, name })
    }

    fn is_a_folder(&self) -> bool {
        self.plan.path.starts_with(&self.name)
    }

    pub(super) fn make_any_folder(&self) -> Result<()> {
        if self.is_a_folder() {
            std::fs::create_dir(&self.name).map_err(|cause| Error::writing(&self.name, &cause))
        } else {
            Ok(())
        }
    }

    pub(super) fn take(&self) -> PathBuf {
        self.name.with_extension("toml")
    }

    /// Removes what the recording has written. No other file had these names.
    pub(super) fn discard(&self) {
        let _ = if self.is_a_folder() {
            std::fs::remove_dir_all(&self.name)
        } else {
            std::fs::remove_file(&self.plan.path)
        };
        let _ = std::fs::remove_file(self.take());
    }

    /// The note about the finished recording, which has so many frames.
    pub(super) fn saved(&self, frames: u64) -> Saved {
        let ([width, height], seconds) = (self.plan.size, frames as f64 / f64::from(self.plan.fps));
        let even = if self.made_even { " (an MP4's sides must be even)" } else { "" };
        Saved {
            about: format!("{} s at {width}×{height}{even}", text::brief(seconds, 3)),
            opens: true,
            render_again: Some(command_for_4k(&self.take(), self.plan.size)),
            path: if self.is_a_folder() { &self.name } else { &self.plan.path }.clone(),
        }
    }
}

fn command_for_4k(take: &Path, size: [u32; 2]) -> String {
    let scale = (3840.0 / f64::from(size[0].max(size[1]))).min(2160.0 / f64::from(size[0].min(size[1])));
    let [width, height] = size.map(|side| 2 * (f64::from(side) * scale / 2.0).round() as u32);
    let (out, size) = (format!("{}-4k.mp4", take.with_extension("").display()), format!("{width}x{height}"));
    text::command(&["render", &take.to_string_lossy(), "--out", &out, "--size", &size, "--fps", "60"])
}
