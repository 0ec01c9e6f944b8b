//! Rendering with no window. Every star is drawn, however slow the adapter.
//!
//! One thread steps and fills frames, the caller's draws and reads them back, and a third encodes.

use super::{EncodePipeline, EncodeSettings, Format, FrameSource, OffscreenRenderer, Staging, Supersampling};
use crate::base::cancellation;
use crate::base::error::{Error, Result};
use crate::director::{Director, recipe};
use crate::gpu::Gpu;
use crate::view::frame::Frame;
use std::ops::Range;
use std::sync::mpsc;

/// How many frames go around between simulation and drawing.
const FRAMES_IN_USE: usize = 2;
const MOST_FRAMES: u64 = 10_000_000;

pub(crate) struct Film {
    pub(crate) plan: EncodeSettings,
    pub(crate) sampling: Supersampling,
    /// The video second of frame 0.
    pub(crate) start: f64,
    pub(crate) frames: Range<u64>,
}

/// The tests by which a film ends early. Its file is finished with the frames so far.
pub(crate) struct StopTests<A, C> {
    /// Whether to stop after the present step.
    pub(crate) is_asked: A,
    /// Whether to give up that step too, which leaves the run invalid.
    pub(crate) cancels_step: C,
}

impl<T: Clone> StopTests<T, T> {
    pub(crate) fn at_once(is_asked: T) -> Self {
        Self { cancels_step: is_asked.clone(), is_asked }
    }
}

struct Shot {
    frame: Frame,
    staging: Staging,
    recipe: String,
}

impl Film {
    /// The number of frames in a film of this length.
    pub(crate) fn frame_count(seconds: f64, fps: u32) -> Result<u64> {
        let total =
            Some((seconds * f64::from(fps)).round() as u64).filter(|total| (1..=MOST_FRAMES).contains(total));
        total.ok_or_else(|| Error::input("seconds times fps must be from 1 to 10,000,000 frames"))
    }

    /// Renders the film, and returns the number of frames in the file, which is fewer after a stop. `done` is
    /// called for each.
    pub(crate) fn render(
        &self,
        gpu: &Gpu,
        offscreen: &mut OffscreenRenderer,
        driver: &mut FrameSource,
        StopTests { is_asked, cancels_step }: StopTests<
            impl Fn() -> bool + Send,
            impl Fn() -> bool + Send + 'static,
        >,
        done: impl Fn(u64),
    ) -> Result<u64> {
        driver.turn_to_fill(self.plan.size)?;
        let seconds = self.frames.end as f64 / f64::from(self.plan.fps);
        let playlist = driver.player.source().playlist.as_ref().map(|playlist| playlist.file.clone());
        let own = || recipe::of_span(driver.director.run(), driver.director.shown_time(), seconds);
        let recipe = self.plan.recipe_text(playlist.unwrap_or_else(own));
        let mut pipeline = EncodePipeline::new(self.plan.clone(), self.sampling);
        let moments = u64::from(self.sampling.moments);
        let pictures = std::thread::scope(|scope| {
            let ((outbox, shots), (spare, spares)) = (mpsc::channel(), mpsc::channel());
            let frames = std::iter::repeat_with(Frame::default).take(FRAMES_IN_USE).chain(spares);
            let simulation = scope.spawn(move || {
                let simulate = || self.simulate(driver, frames, &is_asked, |shot| drop(outbox.send(shot)));
                cancellation::unless(cancels_step, simulate)
                    .or_else(|error| if is_asked() { Ok(()) } else { Err(error) })
            });
            let mut pictures = 0;
            for Shot { frame, staging, recipe } in shots {
                let _turn = gpu.turn();
                offscreen.draw(gpu, &frame, &staging);
                let _ = spare.send(frame);
                pipeline.add(gpu, offscreen.texture(), recipe)?;
                pictures += 1;
                done(pictures / moments);
            }
            simulation.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| pictures)
        })?;
        if pictures >= moments {
            pipeline.close(gpu, recipe)?.wait()?;
        }
        Ok(pictures / moments)
    }

    /// Steps and fills the frames. It also steps through those before the requested range, so that a part
    /// equals the whole.
    fn simulate(
        &self,
        driver: &mut FrameSource,
        mut frames: impl Iterator<Item = Frame>,
        is_stopped: impl Fn() -> bool,
        deliver: impl Fn(Shot),
    ) -> Result<()> {
        for number in 0..self.frames.end {
            let mut first: Option<(Staging, String)> = None;
            for moment in 0..self.sampling.moments {
                driver.advance(
                    self.start + (number as f64 + self.sampling.delay(moment)) / f64::from(self.plan.fps),
                    &is_stopped,
                )?;
                if is_stopped() {
                    return Ok(());
                }
                // A playlist or a take may have opened another scene.
                driver.turn_to_fill(self.plan.size)?;
                if number < self.frames.start {
                    continue;
                }

                let Some(mut frame) = frames.next() else { return Ok(()) };
                let staging = driver.capture(&mut frame);
                // Text does not blur.
                let (Staging { words, .. }, recipe) = first
                    .get_or_insert_with(|| (staging.clone(), self.picture_recipe(&driver.director, &staging)))
                    .clone();
                deliver(Shot { frame, staging: Staging { words, ..staging }, recipe });
            }
        }
        Ok(())
    }

    fn picture_recipe(&self, director: &Director, staging: &Staging) -> String {
        match self.plan.format {
            Format::Png | Format::Series { .. } => {
                self.plan.recipe_text(recipe::to_present(director).seen_by(&staging.camera))
            }
            Format::Gif | Format::Mp4 { .. } => String::new(),
        }
    }
}
