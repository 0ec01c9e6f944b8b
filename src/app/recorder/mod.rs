//! Recording in the window. The worker hands over one frame for each 1/fps of video, and waits until
//! it has been taken, so none is dropped or doubled however slow the machine is.

mod clip;
mod destination;
mod film;
mod names;
mod options;

pub(super) use film::FilmStatus;
pub(super) use names::plain_name;
pub(super) use options::Options;

use super::notice::{Notice, Saved};
use super::worker::{CaptureInfo, CaptureRequest, WorkerRequest};
use crate::base::error::{Error, Result};
use crate::director::SceneFile;
use crate::gpu::Gpu;
use crate::video::{
    EncodePipeline, EncodeSettings, Format, OffscreenRenderer, PendingEncode, Staging, Supersampling,
};
use crate::view::camera::Camera;
use crate::view::frame::Frame;
use crate::view::storyboard::Title;
use clip::Clip;
use destination::Destination;
use film::FilmJob;
use names::Folder;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the interface knows about a recording.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RecordingStatus {
    pub(super) options: Options,
    pub(super) size: [u32; 2],
    pub(super) frames: u64,
}

impl RecordingStatus {
    /// `3.2 s`, or `3.2 of 20 s`.
    pub(super) fn clock(&self) -> String {
        let limit = self.options.seconds.map(|limit| format!(" of {}", crate::base::text::brief(limit, 3)));
        format!("{:.1}{} s", self.frames as f64 / f64::from(self.options.fps), limit.unwrap_or_default())
    }
}

struct Finishing {
    encoding: PendingEncode,
    saved: Saved,
    take: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct Recorder {
    clip: Option<Clip>,
    /// Counts the clips, to tell the present one's footage from what a failed one had on its way.
    clips: u64,
    film: Option<FilmJob>,
    finishing: Vec<Finishing>,
    notices: Vec<Notice>,
}

fn problem(error: &Error, take: Option<&PathBuf>) -> Notice {
    let rescue = take.map(|take| format!("\nThe take is kept, to render again: {}", take.display()));
    Notice::Problem(format!("{error}{}", rescue.unwrap_or_default()))
}

impl Recorder {
    pub(super) fn recording_status(&self) -> Option<RecordingStatus> {
        self.clip.as_ref().map(Clip::recording_status)
    }

    pub(super) fn take_path(&self) -> Option<PathBuf> {
        self.clip.as_ref()?.take_path()
    }

    pub(super) fn is_finishing(&self) -> bool {
        !self.finishing.is_empty()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.clip.is_some() || self.film.is_some() || self.is_finishing()
    }

    /// The video's own picture, once there is one that the window can show in place of the scene.
    pub(super) fn monitor(&self) -> Option<&wgpu::TextureView> {
        if let Some(film) = &self.film {
            return Some(&film.picture);
        }
        let clip = self.clip.as_ref()?;
        (!clip.options.with_panel && clip.recording_status().frames > 0).then(|| clip.offscreen.texture())
    }

    pub(super) fn owns(&self, footage: &CaptureInfo) -> bool {
        self.clip.is_some() && footage.clip == self.clips
    }

    /// Starts a recording, and returns the command that makes the worker capture frames.
    pub(super) fn start(
        &mut self,
        gpu: &Gpu,
        (options, window): (Options, [u32; 2]),
        source: &Path,
        titles: Vec<Title>,
    ) -> Result<WorkerRequest> {
        self.clip = Some(Clip::new(gpu, options, Destination::new(&options, window, source)?, titles)?);
        self.clips += 1;
        Ok(WorkerRequest::Record(CaptureRequest {
            clip: self.clips,
            fps: options.fps,
            frames: options.seconds.map(|seconds| ((seconds * f64::from(options.fps)).round() as u64).max(1)),
            recipe_each_frame: matches!(options.format, Format::Series { .. }),
        }))
    }

    /// Starts recording a scene file from its start, unless something is being recorded already.
    pub(super) fn start_film(
        &mut self,
        gpu: &Arc<Gpu>,
        (options, window): (Options, [u32; 2]),
        source: &Path,
        file: SceneFile,
    ) -> Result<()> {
        if self.film.is_none() && self.clip.is_none() {
            let destination = Destination::new(&Options { with_panel: false, ..options }, window, source)?;
            self.film = Some(FilmJob::start(gpu, file, destination)?);
        }
        Ok(())
    }

    pub(super) fn film_status(&self) -> Option<FilmStatus> {
        self.film.as_ref().map(FilmJob::status)
    }

    pub(super) fn cancel_film(&mut self) {
        self.film.iter_mut().for_each(FilmJob::cancel);
    }

    /// Draws a clean frame. Call it before the window is composed, which shows the same picture.
    pub(super) fn draw(&mut self, gpu: &Gpu, footage: &CaptureInfo, frame: &Frame, camera: Camera) {
        if let Some(clip) = self.clip.as_mut().filter(|clip| !clip.options.with_panel && !footage.ends) {
            let mut staging = Staging { camera, ..footage.staging.clone() };
            staging.words.title_overlay.titles.extend(clip.titles());
            clip.offscreen.draw(gpu, frame, &staging);
        }
    }

    /// Keeps a frame, once the window is composed. False if the worker should be told to stop.
    pub(super) fn keep(
        &mut self,
        gpu: &Gpu,
        footage: CaptureInfo,
        camera: &Camera,
        window: &WindowCapture<'_>,
    ) -> bool {
        let Some(clip) = &mut self.clip else { return false };
        let ends = footage.ends;
        if clip.options.with_panel && !ends {
            clip.offscreen.mirror(gpu, window.picture, window.pointer);
        }
        match clip.add(gpu, footage, camera) {
            Ok(()) if ends => self.stop(gpu),
            Ok(()) => {}
            Err(error) => {
                self.notices.push(problem(&error, clip.take_path().as_ref()));
                self.clip = None;
                return false;
            }
        }
        true
    }

    /// Ends the video with the frames that it has.
    pub(super) fn stop(&mut self, gpu: &Gpu) {
        self.film.iter().for_each(FilmJob::stop);
        let Some(clip) = self.clip.take() else { return };
        let take = clip.take_path();
        match clip.finish(gpu) {
            Ok(finishing) => self.finishing.extend(finishing),
            Err(error) => self.notices.push(problem(&error, take.as_ref())),
        }
    }

    pub(super) fn save_picture(
        &mut self,
        gpu: &Gpu,
        still: CaptureInfo,
        (frame, camera): (&Frame, Camera),
        (options, window): (Options, [u32; 2]),
        source: &Path,
    ) -> Result<()> {
        let taken =
            |name: &Path| self.finishing.iter().any(|file| file.saved.path.with_extension("") == name);
        let (path, size) = (
            Folder::Pictures.new_name(source, taken)?.with_extension("png"),
            destination::size_for(&options, window),
        );
        let plan = EncodeSettings::new(path.clone(), Format::Png, size, options.fps, options.quality)?;
        let recipe = still.recipe.map(|recipe| plan.recipe_text(recipe.seen_by(&camera)));
        let (mut offscreen, mut pipeline) =
            (OffscreenRenderer::new(gpu, size)?, EncodePipeline::new(plan, Supersampling::PLAIN));
        offscreen.draw(gpu, frame, &Staging { camera, ..still.staging });
        pipeline.add(gpu, offscreen.texture(), recipe.unwrap_or_default())?;
        let (encoding, about) = (pipeline.close(gpu, String::new())?, format!("{}×{}", size[0], size[1]));
        self.finishing.push(Finishing {
            encoding,
            saved: Saved { path, about, opens: true, render_again: None },
            take: None,
        });
        Ok(())
    }

    /// The files that have been saved or have failed since the last call. With `all`, it waits for every
    /// file.
    pub(super) fn notices(&mut self, all: bool) -> Vec<Notice> {
        for mut file in self.finishing.extract_if(.., |file| all || file.encoding.is_done()) {
            self.notices.push(match file.encoding.wait() {
                Ok(()) => Notice::Saved(file.saved),
                Err(error) => problem(&error, file.take.as_ref()),
            });
        }
        self.notices.extend(self.film.take_if(|film| all || film.is_done()).and_then(FilmJob::finish));
        std::mem::take(&mut self.notices)
    }
}

/// The window as the user sees it.
pub(super) struct WindowCapture<'a> {
    pub(super) picture: &'a wgpu::TextureView,
    /// The pointer's position as a share of the window, and whether a button is down.
    pub(super) pointer: Option<(egui::Vec2, bool)>,
}
