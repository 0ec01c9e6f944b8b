//! Rendering with no window. Every star is drawn, however slow the adapter.
//!
//! One thread steps and fills frames, the caller's draws and reads them back, and a third encodes.

use super::{EncodePipeline, EncodeSettings, Format, OffscreenRenderer, Sampling, Staging};
use crate::base::change::Command;
use crate::base::error::{Error, Result};
use crate::base::params::Value;
use crate::director::{Director, Player, recipe};
use crate::gpu::Gpu;
use crate::view::fit;
use crate::view::frame::Frame;
use crate::view::look::{FIT, ROLL};
use glam::UVec2;
use std::ops::Range;
use std::sync::mpsc;

/// How many frames go around between simulation and drawing.
const FRAMES_IN_USE: usize = 2;
const MOST_FRAMES: u64 = 10_000_000;

/// A director with the player that moves it.
pub(crate) struct Projector {
    pub(crate) director: Director,
    pub(crate) player: Player,
}

impl Projector {
    pub(crate) fn new(mut director: Director) -> Result<Self> {
        Ok(Self { player: Player::new(&mut director)?, director })
    }

    /// Goes to a video second, unless `is_stopped` ends it sooner.
    pub(crate) fn advance(&mut self, seconds: f64, is_stopped: impl Fn() -> bool) -> Result<()> {
        self.player.advance(&mut self.director, seconds, |_| !is_stopped())
    }

    /// Turns the picture to fill a video of this size, if `camera.roll` is `auto`. A source that was recorded in a narrow
    /// video was aimed for one, and a data file's axes mean something, so those stay as they are.
    fn turn_to_fill(&mut self, size: [u32; 2]) -> Result<()> {
        let (run, is_narrow) =
            (self.director.run(), |size: [u32; 2]| fit::is_narrow(UVec2::from(size).as_dvec2()));
        let is_fixed = (run.source().reel.is_none() && run.source().video().size.is_some_and(is_narrow))
            || run.source().data().is_some();
        if is_fixed
            || !is_narrow(size)
            || run.asked().find(&ROLL) != Some(None)
            || run.asked().get(&FIT) == "never"
        {
            return Ok(());
        }
        let roll = self.director.best_roll(self.player.camera(&self.director), size);
        self.director.execute(Command::set(ROLL.spec.key, Value::Number(roll)))
    }

    /// Runs `work`, which draws pictures of this size, and then undoes any turn that was made to fill them.
    pub(crate) fn framed_for<T>(
        &mut self,
        size: [u32; 2],
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let roll = self.director.run().asked().value(ROLL.spec.key).cloned();
        let result = self.turn_to_fill(size).and_then(|()| work(self));
        roll.map(|roll| self.director.execute(Command::set(ROLL.spec.key, roll))).transpose().and(result)
    }

    pub(crate) fn capture(&self, frame: &mut Frame) -> Staging {
        self.director.fill(usize::MAX, frame);
        let mut staging = Staging::of(&self.director, self.player.camera(&self.director));
        staging.words.overprint = self.player.overprint();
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
    /// The number of frames in a film of this length.
    pub(crate) fn frame_count(seconds: f64, fps: u32) -> Result<u64> {
        let total =
            Some((seconds * f64::from(fps)).round() as u64).filter(|total| (1..=MOST_FRAMES).contains(total));
        total.ok_or_else(|| Error::input("seconds times fps must be from 1 to 10,000,000 frames"))
    }

    /// Renders the film, and returns the number of frames in the file, which is fewer once it `is_stopped`. `done` is
    /// called for each.
    pub(crate) fn render(
        &self,
        gpu: &Gpu,
        offscreen: &mut OffscreenRenderer,
        projector: &mut Projector,
        is_stopped: impl Fn() -> bool + Send,
        done: impl Fn(u64),
    ) -> Result<u64> {
        projector.turn_to_fill(self.plan.size)?;
        let seconds = self.frames.end as f64 / f64::from(self.plan.fps);
        let playlist = projector.player.source().reel.as_ref().map(|reel| reel.file.clone());
        let own = || recipe::of_span(projector.director.run(), projector.director.shown_time(), seconds);
        let recipe = self.plan.recipe_text(playlist.unwrap_or_else(own));
        let mut pipeline = EncodePipeline::new(self.plan.clone(), self.sampling);
        let moments = u64::from(self.sampling.moments);
        let pictures = std::thread::scope(|scope| {
            let ((outbox, shots), (spare, spares)) = (mpsc::channel(), mpsc::channel());
            let frames = std::iter::repeat_with(Frame::default).take(FRAMES_IN_USE).chain(spares);
            let simulation = scope
                .spawn(move || self.simulate(projector, frames, is_stopped, |shot| drop(outbox.send(shot))));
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
        is_stopped: impl Fn() -> bool,
        deliver: impl Fn(Shot),
    ) -> Result<()> {
        for number in 0..self.frames.end {
            let mut first: Option<(Staging, String)> = None;
            for moment in 0..self.sampling.moments {
                projector.advance(
                    self.start + (number as f64 + self.sampling.delay(moment)) / f64::from(self.plan.fps),
                    &is_stopped,
                )?;
                if is_stopped() {
                    return Ok(());
                }
                // A playlist or a take may have opened another scene.
                projector.turn_to_fill(self.plan.size)?;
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
