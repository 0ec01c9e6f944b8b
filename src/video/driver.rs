//! Playing a source by the video clock, and taking its frames.

use super::Staging;
use crate::base::change::Command;
use crate::base::error::Result;
use crate::base::params::Value;
use crate::director::{Director, Player};
use crate::view::fit;
use crate::view::frame::Frame;
use crate::view::look::{FIT, ROLL};
use glam::UVec2;

/// A director with the player that moves it.
pub(crate) struct FrameSource {
    pub(crate) director: Director,
    pub(crate) player: Player,
}

impl FrameSource {
    pub(crate) fn new(mut director: Director) -> Result<Self> {
        Ok(Self { player: Player::new(&mut director)?, director })
    }

    /// Goes to a video second, unless `is_stopped` ends it sooner.
    pub(crate) fn advance(&mut self, seconds: f64, is_stopped: impl Fn() -> bool) -> Result<()> {
        self.player.advance(&mut self.director, seconds, |_| !is_stopped())
    }

    /// Turns the picture to fill a video of this size, if `camera.roll` is `auto`. A source that was recorded in a narrow
    /// video was aimed for one, and a data file's axes mean something, so those stay as they are.
    pub(super) fn turn_to_fill(&mut self, size: [u32; 2]) -> Result<()> {
        let (run, is_narrow) =
            (self.director.run(), |size: [u32; 2]| fit::is_narrow(UVec2::from(size).as_dvec2()));
        let is_fixed = (run.source().playlist.is_none() && run.source().video().size.is_some_and(is_narrow))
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
        staging.words.title_overlay = self.player.title_overlay();
        staging
    }
}
