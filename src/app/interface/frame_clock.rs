//! The time between the window's frames.

use super::FrameInputs;
use egui::Context;

/// A longer gap between frames means that the window was idle.
const LONGEST_FRAME: f64 = 0.5;

#[derive(Default)]
pub(super) struct FrameClock {
    last_time: f64,
    /// Whether the last frame asked for this one at once.
    pub(super) animating: bool,
    /// A running mean, for the frame rate that is shown.
    pub(super) frame_seconds: Option<f64>,
}

impl FrameClock {
    /// The seconds to move the camera by. In a recording they are the video's.
    pub(super) fn tick(&mut self, context: &Context, frame_inputs: &FrameInputs<'_>) -> f64 {
        let now = context.input(|input| input.time);
        // The clock starts again with a new window.
        let gap = (now - std::mem::replace(&mut self.last_time, now)).max(0.0);
        let seconds = if self.animating { gap.min(LONGEST_FRAME) } else { 1.0 / 60.0 };
        if self.animating {
            self.frame_seconds =
                Some(self.frame_seconds.map_or(gap, |old| old + (gap - old) * (2.0 * seconds)));
        }
        match frame_inputs.recording {
            Some(rolling) if frame_inputs.captured && rolling.frames > 0 => {
                1.0 / f64::from(rolling.options.fps)
            }
            Some(_) => 0.0,
            None => seconds,
        }
    }
}
