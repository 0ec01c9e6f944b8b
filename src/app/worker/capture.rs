//! The worker's side of a recording: the video clock, and what goes with each frame.

use crate::director::{Director, Entry, SceneFile, recipe};
use crate::video::Staging;
use crate::view::camera::Camera;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct CaptureRequest {
    pub(in crate::app) clip: u64,
    pub(in crate::app) fps: u32,
    /// The number of frames to record. With `None`, it goes on until it is stopped.
    pub(in crate::app) frames: Option<u64>,
    pub(in crate::app) recipe_each_frame: bool,
}

/// The data that a recording needs about a frame. Unlike the status, it is never ahead of the run.
pub(in crate::app) struct CaptureInfo {
    pub(in crate::app) clip: u64,
    /// The look and the text, with the camera of the settings and not the user's.
    pub(in crate::app) staging: Staging,
    /// The simulation time here, and where the video would end after this.
    pub(in crate::app) time: f64,
    pub(in crate::app) next_time: f64,
    /// The cues since the frame before.
    pub(in crate::app) cues: Vec<Entry>,
    /// The take that leads to this moment. Only the first frame has one.
    pub(in crate::app) recipe: Option<SceneFile>,
    /// Whether this is the moment after the last frame, and not a frame.
    pub(in crate::app) ends: bool,
}

impl CaptureInfo {
    pub(super) fn of(director: &Director, with_recipe: bool) -> Self {
        Self {
            clip: 0,
            staging: Staging::of(director, Camera::of(director.run().asked())),
            time: director.shown_time(),
            next_time: director.shown_time(),
            cues: Vec::new(),
            recipe: with_recipe.then(|| recipe::to_present(director)),
            ends: false,
        }
    }
}

pub(in crate::app) struct Capture {
    order: CaptureRequest,
    frames: u64,
    /// A fast machine waits for this, so that it is performed at the speed that it plays at.
    due: Instant,
    pub(in crate::app) stopped: bool,
}

impl Capture {
    pub(in crate::app) fn new(order: CaptureRequest) -> Self {
        Self { order, frames: 0, due: Instant::now(), stopped: false }
    }

    pub(in crate::app) fn frame_seconds(&self) -> f64 {
        1.0 / f64::from(self.order.fps)
    }

    pub(super) fn wait(&mut self) {
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        self.due = Instant::now().max(self.due + Duration::from_secs_f64(self.frame_seconds()));
    }

    pub(in crate::app) fn footage(&mut self, director: &mut Director) -> CaptureInfo {
        let ends = self.stopped || Some(self.frames) == self.order.frames;
        let mut footage = CaptureInfo {
            clip: self.order.clip,
            cues: director.journal(!ends),
            ends,
            ..CaptureInfo::of(director, self.frames == 0 || self.order.recipe_each_frame)
        };
        if !ends && !director.paused() {
            footage.next_time += self.frame_seconds() * director.run().speed();
        }
        self.frames += 1;
        footage
    }
}
