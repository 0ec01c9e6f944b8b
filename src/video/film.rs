//! Rendering with no window. Every star is drawn, however slow the adapter.
//!
//! One thread steps and fills frames, the caller's draws and reads them back, and a third encodes.

use super::{EncodePipeline, EncodeSettings, Format, OffscreenRenderer, Sampling, Staging};
use crate::base::error::Result;
use crate::base::interrupt;
use crate::director::{Director, Player, recipe};
use crate::gpu::Gpu;
use crate::view::frame::Frame;
use std::ops::Range;
use std::sync::mpsc;

/// How many frames go around between simulation and drawing.
const FRAMES_IN_USE: usize = 2;

/// A director with the player that moves it.
pub(crate) struct Projector {
    pub(crate) director: Director,
    pub(crate) player: Player,
}

impl Projector {
    pub(crate) fn new(mut director: Director) -> Result<Self> {
        Ok(Self { player: Player::new(&mut director)?, director })
    }

    /// Goes to a video second. Ctrl-C stops it short.
    pub(crate) fn advance(&mut self, seconds: f64) -> Result<()> {
        self.player.advance(&mut self.director, seconds, |_| !interrupt::raised())
    }

    pub(crate) fn capture(&self, frame: &mut Frame) -> Staging {
        self.director.fill(usize::MAX, frame);
        let mut staging = Staging::of(&self.director, self.player.camera(&self.director));
        staging.words.caption_opacity = self.player.caption_opacity();
        staging
    }
}

pub(crate) struct Film {
    pub(crate) plan: EncodeSettings,
    pub(crate) sampling: Sampling,
    /// The video second of frame 0.
    pub(crate) start: f64,
    pub(crate) frames: Range<u64>,
}

struct Shot {
    frame: Frame,
    staging: Staging,
    recipe: String,
}

impl Film {
    /// Renders the film, and returns the number of frames in the file, which is fewer after Ctrl-C. `done` is
    /// called for each.
    pub(crate) fn render(
        &self,
        gpu: &Gpu,
        offscreen: &mut OffscreenRenderer,
        projector: &mut Projector,
        done: impl Fn(u64),
    ) -> Result<u64> {
        let seconds = self.frames.end as f64 / f64::from(self.plan.fps);
        let recipe = self.plan.recipe_text(recipe::of_span(
            projector.director.run(),
            projector.director.shown_time(),
            seconds,
        ));
        let mut pipeline = EncodePipeline::new(self.plan.clone(), self.sampling);
        let moments = u64::from(self.sampling.moments);
        let pictures = std::thread::scope(|scope| {
            let ((outbox, shots), (spare, spares)) = (mpsc::channel(), mpsc::channel());
            let frames = std::iter::repeat_with(Frame::default).take(FRAMES_IN_USE).chain(spares);
            let simulation =
                scope.spawn(move || self.simulate(projector, frames, |shot| drop(outbox.send(shot))));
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
        projector: &mut Projector,
        mut frames: impl Iterator<Item = Frame>,
        deliver: impl Fn(Shot),
    ) -> Result<()> {
        for number in 0..self.frames.end {
            let mut first: Option<(Staging, String)> = None;
            for moment in 0..self.sampling.moments {
                projector.advance(
                    self.start + (number as f64 + self.sampling.delay(moment)) / f64::from(self.plan.fps),
                )?;
                if interrupt::raised() {
                    return Ok(());
                }
                if number < self.frames.start {
                    continue;
                }
                let Some(mut frame) = frames.next() else { return Ok(()) };
                let staging = projector.capture(&mut frame);
                // Text does not blur.
                let (Staging { words, .. }, recipe) = first
                    .get_or_insert_with(|| {
                        (staging.clone(), self.picture_recipe(&projector.director, &staging))
                    })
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
