//! The director on a thread of its own, so that camera and panel stay fluid when a step is slow.
//!
//! Two frames go back and forth: the window draws one while the worker fills the other.

mod stage;

use super::detail::Detail;
use crate::change::{Change, Cue};
use crate::director::{Director, Request, Source};
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::models::Advice;
use crate::params::{Settings, Value};
use stage::Stage;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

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
                if *value != Value::Auto {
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
        std::thread::spawn(move || {
            Stage::new(director, max_stars, notifier, Box::new(wake)).serve(&inbox, outbox)
        });
        Self { messages, snapshots, notices, latest, pending: VecDeque::new() }
    }

    fn post(&self, message: Message) {
        // If the thread is gone, `receive` says so.
        let _ = self.messages.send(message);
    }

    pub(super) fn send(&mut self, command: Command) {
        // A cue is meant for the source on screen, and might make no sense for the one being opened.
        if self.latest.status.loading && matches!(command, Command::Cue(_)) {
            return;
        }
        self.latest.status.expect(&command);
        self.pending.push_back(command.clone());
        self.post(Message::Command(command));
    }

    /// Tells how many stars the window can draw, and how long that takes.
    pub(super) fn pace(&self, max_stars: usize, drawing: Duration) {
        self.post(Message::Pace { max_stars, drawing });
    }

    /// Takes the next snapshot if there is one. It never waits.
    pub(super) fn receive(&mut self) -> Result<bool> {
        let mut snapshot = match self.snapshots.try_recv() {
            Ok(snapshot) => snapshot,
            Err(TryRecvError::Empty) => return Ok(false),
            Err(TryRecvError::Disconnected) => {
                return Err(Error::failure(
                    "the simulation stopped because of a bug; please report the message above",
                ));
            }
        };
        self.pending.drain(..(snapshot.commands_done - self.latest.commands_done) as usize);
        self.pending.iter().for_each(|command| snapshot.status.expect(command));
        let old = std::mem::replace(&mut self.latest, snapshot);
        self.post(Message::Spare(old.frame));
        Ok(true)
    }

    pub(super) fn latest(&self) -> (&Status, &Frame) {
        (&self.latest.status, &self.latest.frame)
    }

    /// What went wrong since the last call.
    pub(super) fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }
}
