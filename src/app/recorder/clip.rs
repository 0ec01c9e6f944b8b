//! One recording in the window, from its first frame to its last.

use super::destination::Destination;
use super::{Finishing, Options, RecordingStatus};
use crate::app::worker::CaptureInfo;
use crate::base::error::Result;
use crate::director::TakeWriter;
use crate::gpu::Gpu;
use crate::video::{EncodePipeline, Format, OffscreenRenderer, Supersampling};
use crate::view::camera::Camera;
use crate::view::storyboard::{Title, TitleOverlay};
use std::path::PathBuf;

pub(super) struct Clip {
    pub(super) options: Options,
    pub(super) offscreen: OffscreenRenderer,
    destination: Destination,
    titles: Vec<Title>,
    pipeline: EncodePipeline,
    /// The take's writer, which exists from the first frame on.
    take: Option<TakeWriter>,
    frames: u64,
    /// The simulation time that the next frame would have.
    next_time: f64,
}

impl Clip {
    pub(super) fn new(
        gpu: &Gpu,
        options: Options,
        destination: Destination,
        titles: Vec<Title>,
    ) -> Result<Self> {
        let offscreen = OffscreenRenderer::new(gpu, destination.plan.size)?;
        destination.make_any_folder()?;
        let pipeline = EncodePipeline::new(destination.plan.clone(), Supersampling::PLAIN);
        Ok(Self { options, offscreen, destination, titles, pipeline, take: None, frames: 0, next_time: 0.0 })
    }

    /// The titles that show in the next frame.
    pub(super) fn titles(&self) -> Vec<(Title, f32)> {
        TitleOverlay::at(&self.titles, self.seconds()).titles
    }

    pub(super) fn recording_status(&self) -> RecordingStatus {
        RecordingStatus { options: self.options, size: self.destination.plan.size, frames: self.frames }
    }

    fn seconds(&self) -> f64 {
        self.frames as f64 / f64::from(self.destination.plan.fps)
    }

    pub(super) fn take_path(&self) -> Option<PathBuf> {
        self.take.is_some().then(|| self.destination.take())
    }

    /// Adds the frame that the offscreen renderer has just drawn, unless it comes after the end of the clip.
    pub(super) fn add(&mut self, gpu: &Gpu, footage: CaptureInfo, camera: &Camera) -> Result<()> {
        let seconds = self.seconds();
        let own_recipe =
            footage.recipe.clone().filter(|_| matches!(self.destination.plan.format, Format::Series { .. }));
        match (&mut self.take, footage.recipe) {
            (Some(_), _) if footage.ends && footage.cues.is_empty() => {}
            (Some(take), _) => take.frame(seconds, footage.time, camera, footage.cues)?,
            (None, Some(mut recipe)) if !footage.ends => {
                recipe.titles.clone_from(&self.titles);
                let path = self.destination.take();
                self.take = Some(TakeWriter::create(&path, recipe, self.destination.plan.video(), camera)?);
            }
            (None, _) => {}
        }
        self.next_time = footage.next_time;
        if footage.ends {
            return Ok(());
        }
        self.frames += 1;
        let recipe = own_recipe.map(|recipe| self.destination.plan.recipe_text(recipe.seen_by(camera)));
        self.pipeline.add(gpu, self.offscreen.texture(), recipe.unwrap_or_default())
    }

    /// Starts finishing the file. Returns `None` if the clip has no frames.
    pub(super) fn finish(self, gpu: &Gpu) -> Result<Option<Finishing>> {
        let seconds = self.seconds();
        let Some(take) = self.take else { return Ok(None) };
        let recipe = self.destination.plan.recipe_text(take.finish(seconds, self.next_time)?);
        let (saved, take) = (self.destination.saved(self.frames), self.destination.take());
        Ok(Some(Finishing { encoding: self.pipeline.close(gpu, recipe)?, saved, take: Some(take) }))
    }
}
