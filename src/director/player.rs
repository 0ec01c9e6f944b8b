//! Plays a source's script on a director, by the video clock. With no script it just lets time pass.

use super::source::script::Script;
use super::{Director, Run, SPEED, Source};
use crate::base::change::Command;
use crate::base::error::Result;
use crate::view::camera::{Camera, ORBIT};
use crate::view::storyboard::TitleOverlay;
use std::sync::Arc;

/// Video times closer than this are the same time.
const SAME_SECOND: f64 = 1e-9;

pub(crate) struct Player {
    source: Arc<Source>,
    /// The source whose script is playing, and the video second at which that started. They differ from the above and from
    /// 0 only in a playlist.
    clip: Arc<Source>,
    clip_start: f64,
    /// The first cue that has not been played.
    next: usize,
    /// The seconds since the clip started.
    seconds: f64,
    orbited_deg: f64,
    /// The speed, and the simulation time up to which it holds. The run itself takes a scheduled speed
    /// early, with the step that passes its time, and when that is depends on the frame rate.
    pace: Option<(f64, f64)>,
}

impl Player {
    /// Starts playing the take of a director that has just been opened.
    pub(crate) fn new(director: &mut Director) -> Result<Self> {
        let source = director.run().source().clone();
        // A misspelled action should not wait for its turn to be found.
        for command in
            source.script.cues.iter().take_while(|cue| cue.opens.is_none()).flat_map(|cue| &cue.commands)
        {
            director
                .run()
                .resolve(command.clone())
                .map_err(|error| error.within(source.request.name.display()))?;
        }
        if source.script.rewinds() {
            director.keep_checkpoints();
        }
        director.execute(Command::Pause(false))?;
        Ok(Self {
            clip: source.clone(),
            clip_start: 0.0,
            source,
            next: 0,
            seconds: 0.0,
            orbited_deg: 0.0,
            pace: None,
        })
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Takes the speed from the run again, after that has been stepped or changed by other means.
    pub(crate) fn forget_pace(&mut self) {
        self.pace = None;
    }

    fn script(&self) -> &Script {
        &self.clip.script
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.clip_start + self.seconds
    }

    /// The highest simulation time that the cues give up to about this video second, to show progress by.
    pub(crate) fn latest_time(&self, seconds: f64) -> Option<f64> {
        let near = self.script().cues.iter().filter(|cue| cue.at <= seconds + 1.0);
        self.script()
            .flight()
            .and_then(|flight| flight.time_at(seconds))
            .or(near.filter_map(|cue| cue.time).reduce(f64::max))
    }

    pub(crate) fn has_ended(&self) -> bool {
        (self.source.playlist.is_some() || self.next == self.script().cues.len())
            && self.seconds() >= self.source.seconds() - SAME_SECOND
    }

    /// Plays up to this video second, or until `go_on`, which is asked after each step, says to stop.
    /// Then the video clock falls behind instead.
    pub(crate) fn advance(
        &mut self,
        director: &mut Director,
        seconds: f64,
        mut go_on: impl FnMut(&Run) -> bool,
    ) -> Result<()> {
        let due =
            self.source.playlist.as_ref().and_then(|playlist| playlist.later_clip_at(seconds + SAME_SECOND));
        if let Some((clip, clip_start)) = due.filter(|&(_, start)| start > self.clip_start) {
            director.switch(clip.clone())?;
            *self = Self { source: self.source.clone(), clip_start, ..Self::new(director)? };
        }
        let (source, seconds) = (self.clip.clone(), seconds - self.clip_start);
        loop {
            let next = source.script.cues.get(self.next);
            let mut due = next.filter(|cue| cue.at <= seconds + SAME_SECOND);
            let mut until = due.map_or(seconds, |cue| cue.at).max(self.seconds);
            let (shown, span) = (director.shown_time(), until - self.seconds);
            let mut pace_ends = false;
            // Keyframes overrule the times of cues, as they do their cameras.
            let ramped =
                source.script.flight().and_then(|flight| flight.time_at(until)).map(|time| time.max(shown));
            let time = match (ramped.or(due.and_then(|cue| cue.time)), next.and_then(|cue| cue.aim)) {
                (Some(time), _) => time,
                (None, Some((at, time))) if until >= at || time <= shown => time.max(shown),
                (None, Some((at, time))) => time.min(shown + (time - shown) * span / (at - self.seconds)),
                (None, None) if director.paused() => shown,
                (None, None) => {
                    let (speed, end) = *self.pace.get_or_insert_with(|| pace(director.run()));
                    pace_ends = shown + span * speed > end;
                    if pace_ends {
                        (due, until) = (None, self.seconds + (end - shown) / speed);
                    }
                    end.min(shown + span * speed)
                }
            };
            director.run().steps_to(time)?;
            if !director.seek(time, &mut go_on)? {
                self.pass(
                    director,
                    self.seconds
                        + (until - self.seconds)
                            * ((director.shown_time() - shown) / (time - shown)).clamp(0.0, 1.0),
                );
                return Ok(());
            }
            self.pass(director, until);
            if due.is_none() && !pace_ends {
                return Ok(());
            }
            self.pace = None;
            if let Some(cue) = due {
                self.next += 1;
                let opened = cue.opens.clone().map_or(Ok(()), |source| director.switch(source));
                let performed = opened
                    .and_then(|()| cue.commands.iter().try_for_each(|own| director.execute(own.clone())));
                performed.map_err(|error| error.within(format!("the cue at {}", cue.at)))?;
            }
        }
    }

    fn pass(&mut self, director: &Director, until: f64) {
        let free_seconds = (until - self.seconds.max(self.script().camera_seconds())).max(0.0);
        if !director.paused() {
            self.orbited_deg += director.run().asked().get(&ORBIT) * free_seconds;
        }
        self.seconds = until;
    }

    pub(crate) fn camera(&self, director: &Director) -> Camera {
        let camera =
            self.script().camera_at(self.seconds).unwrap_or_else(|| Camera::of(director.run().asked()));
        Camera { azimuth_deg: camera.azimuth_deg + self.orbited_deg, ..camera }
    }

    pub(crate) fn title_overlay(&self) -> TitleOverlay {
        let darkness =
            self.source.playlist.as_ref().map_or(0.0, |playlist| playlist.darkness(self.seconds()));
        TitleOverlay { darkness, ..self.script().title_overlay(self.seconds) }
    }
}

fn pace(run: &Run) -> (f64, f64) {
    let sets_speed = |(_, own): &&(f64, Command)| own.sets(SPEED.spec.key);
    (run.speed(), run.upcoming().iter().find(sets_speed).map_or(f64::INFINITY, |&(at, _)| at))
}
