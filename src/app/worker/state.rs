//! The director with the take that it may be following: what each command does to them.

use super::gauges::AccuracyMeasurements;
use super::loading::Loading;
use super::{Status, TakePlayback, Touch, WorkerRequest};
use crate::app::notice::{Notice, Saved};
use crate::base::change::{Change, Command, Side};
use crate::base::error::Result;
use crate::base::params::{Effect, Value};
use crate::base::{files, text};
use crate::director::{
    Container, Director, Player, Request, Run, Source, SourceOptions, compose, recipe, story,
};
use crate::io::{Output, saved};
use crate::models::keys::{COUNT, REFORM};
use crate::video;
use crate::view::look::ROLL;
use crate::view::touch::{PAINT, STAR, paint};
use std::sync::Arc;

pub(in crate::app) struct WorkerState {
    pub(in crate::app) director: Director,
    player: Option<Player>,
    /// Whether the viewer has paused the take, which has pauses of its own.
    held: bool,
    opening: u64,
    /// The side of a comparison that changes go to, or `None` for both.
    target: Option<Side>,
    gauges: AccuracyMeasurements,
    loader: Arc<Loading>,
    /// Whether a series has paused only because it ran out of snapshots.
    awaits_more: bool,
}

impl WorkerState {
    pub(in crate::app) fn new(mut director: Director) -> Result<Self> {
        director.keep_checkpoints();
        director.follow_story();
        let mut worker_state = Self {
            director,
            player: None,
            held: false,
            opening: 0,
            target: Some(Side::B),
            gauges: AccuracyMeasurements::default(),
            loader: Arc::default(),
            awaits_more: false,
        };
        worker_state.follow_any_take()?;
        worker_state.measure();
        Ok(worker_state)
    }

    fn follow_any_take(&mut self) -> Result<()> {
        (self.player, self.held) = (None, false);
        if self.director.run().source().is_take() {
            self.player = Some(Player::new(&mut self.director)?);
        }
        Ok(())
    }

    pub(super) fn is_following(&self) -> bool {
        self.player.as_ref().is_some_and(|player| !player.has_ended())
    }

    /// The video second of the take that is playing.
    pub(super) fn take_seconds(&self) -> Option<f64> {
        self.player.as_ref().filter(|_| self.is_following()).map(Player::seconds)
    }

    pub(super) fn is_playing(&self) -> bool {
        if self.is_following() { !self.held } else { !self.director.paused() }
    }

    /// Lets this many seconds pass, unless `go_on` says to fall behind.
    pub(in crate::app) fn play(&mut self, seconds: f64, go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        if !self.is_playing() {
            return Ok(());
        }
        match &mut self.player {
            Some(player) => {
                let until = (player.seconds() + seconds).min(player.source().seconds());
                let played = player.advance(&mut self.director, until, go_on);
                if played.is_ok()
                    && player.has_ended()
                    && player.source().playlist.as_ref().is_some_and(|playlist| playlist.file.playlist.loops)
                {
                    self.director.switch(player.source().clone())?;
                    return self.follow_any_take();
                } else if player.has_ended() || played.is_err() {
                    self.director.execute(Command::Pause(true))?;
                }
                played.inspect_err(|_| self.player = None)
            }
            None => {
                self.director.play(seconds, go_on)?;
                self.awaits_more = self.director.is_at_the_end();
                if self.awaits_more { self.director.execute(Command::Pause(true)) } else { Ok(()) }
            }
        }
    }

    /// Checks a series for new snapshots, and returns whether it has grown. A series that had played to its end
    /// then goes on.
    pub(in crate::app) fn look_for_more(&mut self) -> Result<bool> {
        let has_grown = self.director.run().source().series().is_some_and(|series| series.look_for_more());
        if has_grown && std::mem::take(&mut self.awaits_more) {
            self.director.execute(Command::Pause(false))?;
        }
        Ok(has_grown)
    }

    pub(in crate::app) fn measure(&mut self) {
        let playing = self.is_playing();
        self.gauges.measure(&mut self.director, playing);
    }

    /// `go_on` can cut a rewind short.
    pub(in crate::app) fn execute(
        &mut self,
        command: WorkerRequest,
        go_on: impl FnMut(&Run) -> bool,
    ) -> Result<Option<Notice>> {
        match command {
            WorkerRequest::Command(command) => match self.title_of(&command) {
                Some(title) => self.loader.clone().task(title, || self.command(command, go_on))?,
                None => self.command(command, go_on)?,
            },
            WorkerRequest::Open(request) => {
                self.loader.open(&request)?.map_or(Ok(()), |source| self.open(Arc::new(source)))?
            }
            WorkerRequest::Restore(path) => {
                let source = self.loader.open(&Request::new(path, &[]))?;
                source.map_or(Ok(()), |source| self.open(Arc::new(source.under_its_own_name())))?
            }
            WorkerRequest::TakeOver => self.take_over()?,
            WorkerRequest::Play(file) => {
                // Reset all then opens the first scene as it comes.
                let first = file.playlist.clips.first().map_or(&*file, |clip| &clip.scene);
                self.open(Arc::new(Source::of_file(
                    Request::new(&first.source, &[]),
                    *file,
                    SourceOptions::default(),
                )?))?
            }
            WorkerRequest::Script(wanted_for, camera, storyboard) => {
                let file = recipe::whole_run(self.director.run(), &camera, &storyboard);
                return Ok(Some(Notice::Scripted(wanted_for, Box::new(file))));
            }
            WorkerRequest::Story(camera, seconds, size) => {
                let run = self.director.run();
                let mut storyboard = story::storyboard(run, camera, seconds);
                if let Some((story, size)) = run.story().zip(size) {
                    story::place_titles(&mut storyboard, story, size);
                }
                return Ok(Some(Notice::Story(Box::new(storyboard))));
            }
            WorkerRequest::Turn(size, camera, storyboard) => {
                let along = self
                    .director
                    .run()
                    .story()
                    .zip(storyboard.flight.as_ref())
                    .filter(|_| !self.director.run().is_forked());
                let roll = along.and_then(|(story, flight)| story::best_roll(story, flight, size));
                let roll = roll.unwrap_or_else(|| self.director.best_roll(camera, size));
                self.director.execute(Command::set(ROLL.spec.key, Value::Number(roll)))?;
            }
            WorkerRequest::Seek(time) => self.seek(time, go_on)?,
            WorkerRequest::Arrange(all) => {
                self.edit_objects(|director, side| compose::arrange(director, side, &all))?
            }
            WorkerRequest::Throw(throw, throw_scale) => {
                self.edit_objects(|director, side| compose::throw(director, side, throw, &throw_scale))?
            }
            WorkerRequest::Measure(shown) => self.gauges.shown = shown,
            WorkerRequest::MeasureAfresh => {
                self.director.watch(false);
                self.gauges.forget();
            }
            WorkerRequest::Target(side) => self.target = side,
            WorkerRequest::Touch(touch, side, cone) => {
                let run = self.director.run();
                let (ids, old) = (
                    run.side(side)
                        .model
                        .stars()
                        .map(|stars| stars.seen_in(&cone, run.asked()))
                        .unwrap_or_default(),
                    run.asked().find(&PAINT).unwrap_or_default(),
                );
                self.director.execute(match touch {
                    Touch::Paint => Command::set(PAINT.spec.key, Value::Text(paint::with_stroke(&old, ids))),
                    Touch::Pick => Command::set(
                        STAR.spec.key,
                        Value::Whole(ids.first().map_or(0, |&id| u64::from(id) + 1)),
                    ),
                })?;
            }
            WorkerRequest::SavePlots(path) => {
                self.director.run().source().check_output(&path)?;
                let keys = video::write_plots(&self.director, &path)?;
                return Ok(Some(Notice::Saved(Saved::plain(path, format!("Plots: {}", keys.join(", "))))));
            }
            WorkerRequest::Save(path, camera, storyboard) => {
                if !["toml", saved::EXTENSION].contains(&&*files::extension(&path)) {
                    self.director.run().source().check_output(&path)?;
                }
                let about = if files::extension(&path) == saved::EXTENSION {
                    self.director.run().save(&path, Some(&camera), &storyboard)?;
                    // The run's history started from the file's old contents, which no take could name now.
                    if self.director.run().source().was_read_from(&path) {
                        let paused = !self.is_playing();
                        self.open(Arc::new(Source::open(Request::new(&path, &[]))?))?;
                        self.director.execute(Command::Pause(paused))?;
                    }
                    format!("The run at t = {}", text::clock(self.director.run().time(), 2))
                } else if files::extension(&path) != "toml" {
                    let run = self.director.run();
                    Output::of(&path)?.write(&path, &run.output_table())?;
                    format!("{} at t = {}", text::bodies(run.model().count()), text::clock(run.time(), 2))
                } else {
                    let text = recipe::from_start(&self.director, &camera, &storyboard)
                        .text(Container::SceneFile(&path));
                    files::write(&path, |out| out.write_all(text.as_bytes()))?;
                    "The settings as a scene file".to_owned()
                };
                return Ok(Some(Notice::Saved(Saved::plain(path, about))));
            }
            WorkerRequest::Record(_) | WorkerRequest::StopRecording | WorkerRequest::Still => {}
        }
        Ok(None)
    }

    /// What to call a command that makes bodies, and so may take long.
    fn title_of(&self, command: &Command) -> Option<&'static str> {
        let reforms =
            |key: &str| self.director.run().asked().spec(key).is_ok_and(|spec| spec.effect == Effect::Reform);
        match *command {
            Command::Restart => Some("Restarting"),
            Command::Change(_, Change::Act(key, _)) if key == REFORM.key => Some("Re-forming"),
            Command::Change(_, Change::Set(key, _)) if reforms(key) => Some("Re-forming"),
            Command::Change(_, Change::Set(key, _)) if key == COUNT.spec.key => Some("Changing the count"),
            _ => None,
        }
    }

    fn seek(&mut self, time: f64, mut go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        self.take_over()?;
        if !self.director.paused() {
            self.director.execute(Command::Pause(true))?;
        }
        self.director.rewind(time, &mut go_on)?;
        let end = *self.director.run().span().end();
        if time > end && self.director.shown_time() >= end {
            self.director.run().steps_to(time)?;
            self.director.seek(time, go_on)?;
        }
        Ok(())
    }

    fn edit_objects(&mut self, edit: impl FnOnce(&mut Director, Option<Side>) -> Result<()>) -> Result<()> {
        self.take_over()?;
        let (side, before) =
            (self.target.filter(|_| self.director.run().is_forked()), self.director.run().time());
        self.loader.clone().task("Placing the objects", || edit(&mut self.director, side))?;
        if self.director.run().time() < before || self.director.run().steps() == 0 {
            self.gauges.forget();
        }
        Ok(())
    }

    fn take_over(&mut self) -> Result<()> {
        if self.player.take().is_some() && self.held {
            self.director.execute(Command::Pause(true))
        } else {
            Ok(())
        }
    }

    fn open(&mut self, source: Arc<Source>) -> Result<()> {
        self.loader.watch(|| self.director.switch(source))?;
        (self.opening, self.awaits_more) = (self.opening + 1, false);
        self.gauges.forget();
        self.follow_any_take().map(|()| self.measure())
    }

    /// A take goes on through pauses and changes of the view. Anything else takes over from it.
    fn command(&mut self, command: Command, go_on: impl FnMut(&Run) -> bool) -> Result<()> {
        let is_view = command.is_view(self.director.run().asked());
        match (&command, &self.player) {
            (Command::Pause(paused), _) if self.is_following() => {
                self.held = *paused;
                return Ok(());
            }
            (Command::Restart, Some(player)) if player.source().seconds() > 0.0 => {
                return self.open(player.source().clone());
            }
            _ if is_view => {}
            _ => self.take_over()?,
        }
        self.awaits_more &= matches!(command, Command::Change(..));
        if command == Command::Pause(false) && self.director.is_at_the_end() {
            self.director.execute(Command::Rewind(*self.director.run().span().start()))?;
        }
        if command == Command::Restart {
            self.gauges.forget();
            return self.director.execute(command).map(|()| self.measure());
        }
        match command {
            Command::Rewind(time) => self.director.rewind(time, go_on),
            Command::Change(None, change) if self.director.run().is_forked() && !is_view => {
                self.director.execute(Command::Change(self.target, change))
            }
            Command::Fork => self.director.execute(command).map(|()| self.target = Some(Side::B)),
            Command::Keep(side) => self.director.execute(command).map(|()| self.gauges.keep(side)),
            command => self.director.execute(command),
        }
    }

    pub(in crate::app) fn status(&self) -> Status {
        let playback = |player: &Player| TakePlayback {
            take: player.source().clone(),
            seconds: player.seconds(),
            title_overlay: player.title_overlay(),
            ended: player.has_ended(),
        };
        Status {
            opening: self.opening,
            loader: self.loader.clone(),
            measured: self.gauges.measured(),
            paused: !self.is_playing(),
            playback: self.player.as_ref().map(playback),
            camera: self.player.as_ref().map(|player| player.camera(&self.director)),
            ..Status::of(&self.director, self.target)
        }
    }
}
