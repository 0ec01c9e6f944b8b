//! One recording in the window, from its first frame to its last.

use super::names::Folder;
use super::{Finishing, Options, RecordingStatus};
use crate::app::notice::Saved;
use crate::app::worker::Footage;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::director::TakeWriter;
use crate::gpu::Gpu;
use crate::video::{self, EncodePipeline, EncodeSettings, Format, OffscreenRenderer, Sampling};
use crate::view::camera::Camera;
use std::path::{Path, PathBuf};

/// The least that an encoder takes, a side.
const LEAST_SIDE: u32 = 16;

pub(super) struct Clip {
    pub(super) options: Options,
    pub(super) offscreen: OffscreenRenderer,
    plan: EncodeSettings,
    /// The path of the video and its take, without an extension.
    name: PathBuf,
    made_even: bool,
    pipeline: EncodePipeline,
    /// The take's writer, which exists from the first frame on.
    take: Option<TakeWriter>,
    frames: u64,
    /// The simulation time that the next frame would have.
    next_time: f64,
}

pub(super) fn size_for(options: &Options, window: [u32; 2]) -> [u32; 2] {
    options.size.unwrap_or(window.map(|side| side.max(LEAST_SIDE)))
}

impl Clip {
    pub(super) fn new(gpu: &Gpu, options: Options, window: [u32; 2], source: &Path) -> Result<Self> {
        let (name, size) = (Folder::Videos.new_name(source, |_| false)?, size_for(&options, window));
        let (path, size) = match options.format {
            Format::Mp4(_) => (name.with_extension("mp4"), size),
            // The panel could not be read at the usual size of a GIF.
            Format::Gif if options.with_panel => (name.with_extension("gif"), size),
            Format::Gif => (name.with_extension("gif"), video::gif_size(size)),
            Format::Png | Format::Series { .. } => (name.join("frame.png"), size),
        };
        let plan = EncodeSettings::new(path, options.format, size, options.fps, options.quality)?;
        let offscreen = OffscreenRenderer::new(gpu, plan.size)?;
        if plan.path.starts_with(&name) {
            std::fs::create_dir(&name).map_err(|cause| Error::writing(&name, &cause))?;
        }
        let pipeline = EncodePipeline::new(plan.clone(), Sampling::PLAIN);
        Ok(Self {
            options,
            offscreen,
            made_even: plan.size != size,
            plan,
            name,
            pipeline,
            take: None,
            frames: 0,
            next_time: 0.0,
        })
    }

    pub(super) fn recording_status(&self) -> RecordingStatus {
        RecordingStatus { options: self.options, size: self.plan.size, frames: self.frames }
    }

    fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.plan.fps)
    }

    pub(super) fn take_path(&self) -> Option<PathBuf> {
        self.take.is_some().then(|| self.name.with_extension("toml"))
    }

    /// Adds the frame that the offscreen renderer has just drawn, unless it comes after the end of the clip.
    pub(super) fn add(&mut self, gpu: &Gpu, footage: Footage, camera: &Camera) -> Result<()> {
        let seconds = self.seconds();
        let own_recipe = footage.recipe.clone().filter(|_| matches!(self.plan.format, Format::Series { .. }));
        match (&mut self.take, footage.recipe) {
            (Some(_), _) if footage.ends && footage.cues.is_empty() => {}
            (Some(take), _) => take.frame(seconds, footage.time, camera, footage.cues)?,
            (None, Some(recipe)) if !footage.ends => {
                let path = self.name.with_extension("toml");
                self.take = Some(TakeWriter::create(&path, recipe, self.plan.video(), camera)?);
            }
            (None, _) => {}
        }
        self.next_time = footage.next_time;
        if footage.ends {
            return Ok(());
        }
        self.frames += 1;
        let recipe = own_recipe.map(|recipe| self.plan.recipe_text(recipe.seen_by(camera)));
        self.pipeline.add(gpu, self.offscreen.texture(), recipe.unwrap_or_default())
    }

    /// Starts finishing the file. Returns `None` if the clip has no frames.
    pub(super) fn finish(self, gpu: &Gpu) -> Result<Option<Finishing>> {
        let seconds = self.seconds();
        let Some(take) = self.take else { return Ok(None) };
        let recipe = self.plan.recipe_text(take.finish(seconds, self.next_time)?);
        let [width, height] = self.plan.size;
        let even = if self.made_even { " (an MP4's sides must be even)" } else { "" };
        let take = self.name.with_extension("toml");
        let saved = Saved {
            about: format!("{} s at {width}×{height}{even}", text::brief(seconds, 3)),
            opens: true,
            render_again: Some(command_for_4k(&take, self.plan.size)),
            path: if self.plan.path.starts_with(&self.name) { self.name } else { self.plan.path },
        };
        Ok(Some(Finishing { developing: self.pipeline.close(gpu, recipe)?, saved, take: Some(take) }))
    }
}

fn command_for_4k(take: &Path, size: [u32; 2]) -> String {
    let scale = (3840.0 / f64::from(size[0].max(size[1]))).min(2160.0 / f64::from(size[0].min(size[1])));
    let [width, height] = size.map(|side| 2 * (f64::from(side) * scale / 2.0).round() as u32);
    let (out, size) = (format!("{}-4k.mp4", take.with_extension("").display()), format!("{width}x{height}"));
    text::command(&["render", &take.to_string_lossy(), "--out", &out, "--size", &size, "--fps", "60"])
}
