//! The worker thread's end: it obeys commands, steps in time with the wall clock, and fills frames.

use super::{Command, Message, Snapshot, Status};
use crate::change::{Change, Cue};
use crate::director::Director;
use crate::error::Result;
use crate::frame::Frame;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// A longer wait than this, as while the window is hidden, is not made up for.
const LONGEST_TICK: f64 = 0.5;
/// The least time that steps get between two frames.
const LEAST_STEPPING: Duration = Duration::from_millis(13);
/// How long the figures in the status line take to follow a change, in seconds.
const SETTLING_TIME: f64 = 0.6;

pub(super) struct Stage {
    director: Director,
    notifier: Sender<String>,
    wake: Box<dyn Fn() + Send>,
    spare: Option<Box<Frame>>,
    /// Whether the window's snapshot is out of date, even if the run is paused.
    stale: bool,
    max_stars: usize,
    drawing: Duration,
    filling: Duration,
    last_tick: Instant,
    opening: u64,
    commands_done: u64,
    step_seconds: Option<f64>,
    pace: f64,
}

/// The window must also wake if the thread dies.
impl Drop for Stage {
    fn drop(&mut self) {
        (self.wake)();
    }
}

impl Stage {
    pub(super) fn new(
        director: Director,
        max_stars: usize,
        notifier: Sender<String>,
        wake: Box<dyn Fn() + Send>,
    ) -> Self {
        Self {
            director,
            notifier,
            wake,
            spare: Some(Box::default()),
            stale: false,
            max_stars,
            drawing: Duration::ZERO,
            filling: Duration::ZERO,
            last_tick: Instant::now(),
            opening: 0,
            commands_done: 0,
            step_seconds: None,
            pace: 1.0,
        }
    }

    /// Runs until the window is gone.
    pub(super) fn serve(mut self, inbox: &Receiver<Message>, outbox: Sender<Snapshot>) {
        while self.next_snapshot(inbox).is_some_and(|snapshot| outbox.send(snapshot).is_ok()) {
            (self.wake)();
        }
    }

    /// Sleeps until there is both a frame to fill and something new to put in it.
    fn next_snapshot(&mut self, inbox: &Receiver<Message>) -> Option<Snapshot> {
        let mut commands = Vec::new();
        loop {
            let idle = self.director.paused() && !self.stale && commands.is_empty();
            let message =
                if idle || self.spare.is_none() { Some(inbox.recv().ok()?) } else { inbox.try_recv().ok() };
            match message {
                None => break,
                Some(Message::Command(command)) => commands.push(command),
                Some(Message::Spare(frame)) => self.spare = Some(frame),
                Some(Message::Pace { max_stars, drawing }) => {
                    let count = self.director.run().model().count();
                    self.stale |= max_stars.min(count) != self.max_stars.min(count);
                    (self.max_stars, self.drawing) = (max_stars, drawing);
                }
            }
        }
        let was_playing = !self.director.paused();
        self.obey(commands);
        let seconds = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().as_secs_f64();
        if was_playing && !self.director.paused() {
            self.play(seconds.min(LONGEST_TICK));
        }

        let recovered = self.director.recover();
        self.report(recovered);

        let (mut frame, start) = (self.spare.take()?, Instant::now());
        self.director.fill(self.max_stars, &mut frame);
        (self.filling, self.stale) = (start.elapsed(), false);
        let (opening, step_seconds, pace) = (self.opening, self.step_seconds, self.pace);
        let status = Status { opening, step_seconds, pace, ..Status::of(&self.director) };
        Some(Snapshot { status, frame, commands_done: self.commands_done })
    }

    fn obey(&mut self, mut commands: Vec<Command>) {
        self.commands_done += commands.len() as u64;
        // Of a drag, only the last position counts.
        commands.dedup_by(|later, earlier| {
            let key = |command: &Command| match command {
                Command::Cue(Cue::Change(Change::Set(key, _))) => Some(*key),
                _ => None,
            };
            let same = key(later).is_some() && key(later) == key(earlier);
            if same {
                std::mem::swap(later, earlier);
            }
            same
        });
        for command in commands {
            let outcome = match command {
                Command::Cue(cue) => self.director.cue(cue),
                Command::Open(request) => Director::open(request).map(|director| {
                    (self.director, self.step_seconds, self.pace) = (director, None, 1.0);
                    self.last_tick = Instant::now();
                    self.opening += 1;
                }),
            };
            self.report(outcome);
        }
    }

    /// Steps for as long as the window takes to draw, and falls behind rather than take longer.
    fn play(&mut self, seconds: f64) {
        let (start, allowed) = (Instant::now(), LEAST_STEPPING.max(self.drawing).max(2 * self.filling));
        let run = self.director.run();
        let (steps_before, time_before, wanted) =
            (run.steps(), self.director.shown_time(), seconds * run.speed());
        let outcome = self.director.play(seconds, |_| start.elapsed() < allowed);
        self.report(outcome);

        let follow = |old: f64, new: f64| old + (new - old) * (seconds / SETTLING_TIME).min(1.0);
        if wanted > 0.0 {
            self.pace = follow(self.pace, (self.director.shown_time() - time_before) / wanted);
        }
        let steps = self.director.run().steps() - steps_before;
        if steps > 0 {
            let each = start.elapsed().as_secs_f64() / steps as f64;
            self.step_seconds = Some(self.step_seconds.map_or(each, |old| follow(old, each)));
        }
    }

    fn report(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            let _ = self.notifier.send(error.to_string());
            (self.wake)();
        }
    }
}
