//! Timing a scene without stalling the adapter.
//!
//! The window records the next frame while a GPU draws this one. It waits only if that is still not done when the next is
//! due, and the wait then shows how long it took.

use super::detail::Cost;
use crate::base::error::Result;
use crate::gpu::Gpu;
use std::time::{Duration, Instant};

/// A wait shorter than this is only the cost of polling: the GPU had already finished.
const LEAST_WAIT: Duration = Duration::from_micros(500);

pub(super) struct InFlight {
    /// The scene's cost, which counts only CPU time until the GPU has finished.
    cost: Cost,
    start: Instant,
    submission: Option<wgpu::SubmissionIndex>,
}

impl InFlight {
    /// Runs `prepare`, which submits a scene. A software driver has only the same cores to draw it on, so it is waited for.
    pub(super) fn start(gpu: &Gpu, cost: Cost, prepare: impl FnOnce()) -> Result<Self> {
        let start = Instant::now();
        prepare();
        if gpu.is_software() {
            gpu.finish()?;
        }
        Ok(Self { cost: Cost { time: start.elapsed(), ..cost }, start, submission: gpu.last_drawing() })
    }

    /// Returns the scene's cost, once it is drawn.
    pub(super) fn settle(self, gpu: &Gpu) -> Result<Cost> {
        let asked = Instant::now();
        if self.submission.is_some() && !gpu.is_software() {
            gpu.wait_for(self.submission)?;
        }
        Ok(if asked.elapsed() > LEAST_WAIT {
            Cost { time: self.start.elapsed(), ..self.cost }
        } else {
            self.cost
        })
    }
}
