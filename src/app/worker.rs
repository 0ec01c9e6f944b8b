//! The director on a thread of its own, so that camera and panel stay fluid when a step is slow.
//!
//! Two frames go back and forth: the window draws one while the worker fills the other.

use super::detail::Detail;
use crate::change::{Change, Cue};
use crate::director::{Director, Request, Source};
use crate::frame::Frame;
use crate::models::Advice;
use crate::params::Settings;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// A longer wait than this, as while the window is hidden, is not made up for.
const LONGEST_TICK: f64 = 0.5;
/// The least time that steps get between two frames.
const LEAST_STEPPING: Duration = Duration::from_millis(13);
/// How long the figures in the status line take to follow a change, in seconds.
const SETTLING_TIME: f64 = 0.6;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Cue(Cue),
    Open(Request),
}

/// All that the interface knows about the run.
#[derive(Clone)]
pub(super) struct Status {
    pub(super) source: Arc<Source>,
    /// Counts the sources that were opened.
    pub(super) opening: u64,
    pub(super) asked: Settings,
    /// The values in force.
    pub(super) settings: Settings,
    pub(super) advice: Advice,
    pub(super) time: f64,
    pub(super) count: usize,
    pub(super) paused: bool,
    pub(super) step_seconds: Option<f64>,
    /// The share of the speed that is being reached.
    pub(super) pace: f64,
    /// Whether a source is being opened.
    pub(super) loading: bool,
}

impl Status {
    pub(super) fn of(director: &Director) -> Self {
        let run = director.run();
        Self {
            source: run.source().clone(),
            opening: 0,
            asked: run.asked().clone(),
            settings: run.in_force(),
            advice: run.model().advice(),
            time: director.shown_time(),
            count: run.model().count(),
            paused: director.paused(),
            step_seconds: None,
            pace: 1.0,
            loading: false,
        }
    }

    /// Shows a command as done while it is on its way, so that a slider never springs back.
    fn expect(&mut self, command: &Command) {
        match command {
            Command::Open(_) => self.loading = true,
            Command::Cue(Cue::Pause(paused)) => self.paused = *paused,
            Command::Cue(Cue::Change(Change::Set(key, value))) => {
                self.asked.set(key, value.clone());
                if *value != crate::params::Value::Auto {
                    self.settings.set(key, value.clone());
                }
            }
            Command::Cue(_) => {}
        }
    }
}

enum Message {
    Command(Command),
    /// A frame that the window is done with.
    Spare(Box<Frame>),
    Pace {
        max_stars: usize,
        drawing: Duration,
    },
}

struct Snapshot {
    status: Status,
    frame: Box<Frame>,
    commands_done: u64,
}

/// The window's end.
pub(super) struct Worker {
    messages: Sender<Message>,
    snapshots: Receiver<Snapshot>,
    notices: Receiver<String>,
    latest: Snapshot,
    /// The commands after `latest.commands_done`.
    pending: VecDeque<Command>,
}

impl Worker {
    /// `wake` is called when there is something to receive.
    pub(super) fn start(director: Director, wake: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, snapshots) = mpsc::channel();
        let (notifier, notices) = mpsc::channel();
        let max_stars = Detail::default().max_stars();
        let mut latest = Snapshot { status: Status::of(&director), frame: Box::default(), commands_done: 0 };
        director.fill(max_stars, &mut latest.frame);
        let mut stage = Stage {
            director,
            notifier,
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
        };
        std::thread::spawn(move || {
            while let Some(snapshot) = stage.next_snapshot(&inbox) {
                if outbox.send(snapshot).is_ok() {
                    wake();
                }
            }
        });
        Self { messages, snapshots, notices, latest, pending: VecDeque::new() }
    }

    fn post(&self, message: Message) {
        // The thread ends only after this end is dropped.
        let _ = self.messages.send(message);
    }

    pub(super) fn send(&mut self, command: Command) {
        self.latest.status.expect(&command);
        self.pending.push_back(command.clone());
        self.post(Message::Command(command));
    }

    /// Tells how many stars the window can draw, and how long that takes.
    pub(super) fn pace(&self, max_stars: usize, drawing: Duration) {
        self.post(Message::Pace { max_stars, drawing });
    }

    /// Takes the next snapshot if there is one. It never waits.
    pub(super) fn receive(&mut self) -> bool {
        let Ok(mut snapshot) = self.snapshots.try_recv() else { return false };
        self.pending.drain(..(snapshot.commands_done - self.latest.commands_done) as usize);
        self.pending.iter().for_each(|command| snapshot.status.expect(command));
        let old = std::mem::replace(&mut self.latest, snapshot);
        self.post(Message::Spare(old.frame));
        true
    }

    pub(super) fn latest(&self) -> (&Status, &Frame) {
        (&self.latest.status, &self.latest.frame)
    }

    /// What went wrong since the last call.
    pub(super) fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }
}

/// The thread's end.
struct Stage {
    director: Director,
    notifier: Sender<String>,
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

impl Stage {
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

    fn report(&self, outcome: crate::error::Result<()>) {
        if let Err(error) = outcome {
            let _ = self.notifier.send(error.to_string());
        }
    }
}
