//! Recording a scene file from its start, on a thread of its own. It is the same work as `masscloud render`.

use super::destination::Destination;
use crate::app::notice::Notice;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::director::{Container, Director, Request, SceneFile, Source};
use crate::gpu::Gpu;
use crate::models::Purpose;
use crate::video::StopTests;
use crate::video::{Film, FrameSource, OffscreenRenderer, Supersampling};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The time that is left is estimated only after this long.
const FIRST_ESTIMATE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct FilmStatus {
    pub(in crate::app) size: [u32; 2],
    pub(in crate::app) done: u64,
    pub(in crate::app) frames: u64,
    pub(in crate::app) elapsed: Duration,
    pub(in crate::app) is_canceled: bool,
}

impl FilmStatus {
    /// `Frame 120 of 450, about 40 s to go`
    pub(in crate::app) fn progress(&self) -> String {
        if self.is_canceled {
            return "Canceling…".to_owned();
        }
        let left = self.elapsed.as_secs_f64() * (self.frames - self.done) as f64 / self.done as f64;
        let estimate = match left {
            _ if self.done == 0 || self.elapsed < FIRST_ESTIMATE => String::new(),
            ..90.0 => format!(", about {} s to go", 5.0 * (left / 5.0).ceil()),
            _ => format!(", about {:.0} min to go", left / 60.0),
        };
        format!("Frame {} of {}{estimate}", self.done, self.frames)
    }
}

#[derive(Default)]
struct Shared {
    done: AtomicU64,
    frames: AtomicU64,
    is_stopped: AtomicBool,
}

pub(super) struct FilmJob {
    destination: Destination,
    /// The picture that the thread draws each frame on.
    pub(super) picture: wgpu::TextureView,
    shared: Arc<Shared>,
    is_canceled: bool,
    started: Instant,
    thread: JoinHandle<Result<u64>>,
}

impl FilmJob {
    /// Writes the scene file beside the video, and renders that.
    pub(super) fn start(gpu: &Arc<Gpu>, mut file: SceneFile, destination: Destination) -> Result<Self> {
        let (plan, take) = (destination.plan.clone(), destination.take());
        let mut offscreen = OffscreenRenderer::new(gpu, plan.size)?;
        destination.make_any_folder()?;
        file.video = plan.video();
        files::write(&take, |out| out.write_all(file.text(Container::SceneFile(&take)).as_bytes()))?;
        let (picture, shared) =
            (offscreen.texture().clone(), Arc::new(Shared { frames: 1.into(), ..Shared::default() }));
        let (gpu, own) = (gpu.clone(), shared.clone());
        let thread = std::thread::spawn(move || {
            let source = Source::open(Request::new(take, &[]))?;
            let frames = ((source.seconds() * f64::from(plan.fps)).round() as u64).max(1);
            own.frames.store(frames, Relaxed);
            let mut driver = FrameSource::new(Director::new(source, Purpose::VIDEO)?)?;
            let film = Film { plan, sampling: Supersampling::PLAIN, start: 0.0, frames: 0..frames };
            let stopper = own.clone();
            film.render(
                &gpu,
                &mut offscreen,
                &mut driver,
                StopTests::at_once(move || stopper.is_stopped.load(Relaxed)),
                |done| own.done.store(done, Relaxed),
            )
        });
        Ok(Self { destination, picture, shared, is_canceled: false, started: Instant::now(), thread })
    }

    pub(super) fn status(&self) -> FilmStatus {
        let [done, frames] = [&self.shared.done, &self.shared.frames].map(|count| count.load(Relaxed));
        FilmStatus {
            size: self.destination.plan.size,
            done,
            frames: frames.max(done),
            elapsed: self.started.elapsed(),
            is_canceled: self.is_canceled,
        }
    }

    /// Ends the video with the frames that it has.
    pub(super) fn stop(&self) {
        self.shared.is_stopped.store(true, Relaxed);
    }

    pub(super) fn cancel(&mut self) {
        self.is_canceled = true;
        self.stop();
    }

    pub(super) fn is_done(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for the thread, and returns what there is to tell.
    pub(super) fn finish(self) -> Option<Notice> {
        let bug = |_| {
            Err(Error::failure("the recording stopped because of a bug; please report any message above"))
        };
        match self.thread.join().unwrap_or_else(bug) {
            outcome if self.is_canceled || outcome == Ok(0) => {
                self.destination.discard();
                None
            }
            Ok(frames) => Some(Notice::Saved(self.destination.saved(frames))),
            Err(error) => Some(super::problem(&error, Some(&self.destination.take()))),
        }
    }
}
