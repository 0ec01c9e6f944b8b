//! The director on a thread of its own, so that camera and panel stay fluid when a step is slow.
//!
//! Two frames go back and forth: the window draws one while the worker fills the other.

mod auto_count;
pub(super) mod capture;
mod gauges;
mod loading;
mod main_loop;
mod state;
mod status;
mod tween;

pub(crate) use auto_count::with_count;
pub(super) use capture::{CaptureInfo, CaptureRequest};
pub(super) use loading::LoadStatus;
pub(super) use state::WorkerState;
pub(super) use status::{Status, TakePlayback, Touch, WorkerRequest};

use super::detail::Detail;
use super::notice::Notice;
use crate::base::change::Command;
use crate::base::error::{Error, Result};
use crate::director::Director;
use crate::view::frame::Frame;
use main_loop::{Channels, Latest, MainLoop};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};
use tween::Tween;

enum Message {
    WorkerRequest(WorkerRequest),
    /// A frame that the window is done with.
    Spare(Box<Frame>),
    Refill,
    /// A function to call with the director between two frames. It causes no new frame.
    Question(Box<dyn FnOnce(&Director) + Send>),
    Pace {
        max_stars: usize,
        drawing: Duration,
    },
}

struct Snapshot {
    status: Status,
    frame: Box<Frame>,
    footage: Option<CaptureInfo>,
    still: Option<CaptureInfo>,
    /// How long the steps took, if the frame only follows from the last one by them and is not recorded.
    stepping: Option<Duration>,
    commands_done: u64,
}

/// The window's end.
pub(super) struct Worker {
    messages: Sender<Message>,
    snapshots: Receiver<Snapshot>,
    notices: Receiver<Notice>,
    notifier: Sender<Notice>,
    sent: Arc<Latest>,
    latest: Snapshot,
    /// The commands after `latest.commands_done`.
    pending: VecDeque<WorkerRequest>,
    tween: Tween,
    /// The time between two of the window's frames.
    frame_time: Duration,
}

impl Worker {
    /// `wake` is called when there is something to receive.
    pub(super) fn start(worker_state: WorkerState, wake: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, snapshots) = mpsc::channel();
        let (notifier, notices) = mpsc::channel();
        let max_stars = Detail::default().max_stars();
        let mut latest = Snapshot {
            status: worker_state.status(),
            frame: Box::default(),
            footage: None,
            still: None,
            stepping: None,
            commands_done: 0,
        };
        worker_state.director.fill(max_stars, &mut latest.frame);
        let sent: Arc<Latest> = Arc::default();
        let lines = Channels { notifier: notifier.clone(), wake: Box::new(wake), sent: sent.clone() };
        std::thread::spawn(move || MainLoop::new(worker_state, max_stars, lines).serve(&inbox, outbox));
        Self {
            messages,
            snapshots,
            notices,
            notifier,
            sent,
            latest,
            pending: VecDeque::new(),
            tween: Tween::default(),
            frame_time: Duration::ZERO,
        }
    }

    fn post(&self, message: Message) {
        // If the thread is gone, `receive` says so.
        let _ = self.messages.send(message);
    }

    pub(super) fn send(&mut self, command: WorkerRequest) {
        // A command is meant for the source on screen, and might make no sense for the one being opened.
        let is_for_the_source = match command {
            WorkerRequest::Command(ref own) => !matches!(own, Command::Pause(_)),
            _ => matches!(
                command,
                WorkerRequest::Seek(_) | WorkerRequest::Arrange(_) | WorkerRequest::Throw(..)
            ),
        };
        if self.latest.status.loading && is_for_the_source {
            return;
        }
        if self.latest.status.loading && matches!(command, WorkerRequest::Open(_) | WorkerRequest::Save(..)) {
            self.latest.status.loader.cancel();
        }
        self.latest.status.expect(&command);
        self.pending.push_back(command.clone());
        let number = self.latest.commands_done + self.pending.len() as u64;
        if matches!(command, WorkerRequest::Command(Command::Rewind(_)) | WorkerRequest::Seek(_)) {
            self.sent.rewind.store(number, Ordering::Relaxed);
        }
        if !matches!(&command, WorkerRequest::Command(own) if own.is_view(&self.latest.status.asked)) {
            self.sent.urgent.store(number, Ordering::Relaxed);
        }
        self.post(Message::WorkerRequest(command));
    }

    /// Tells how many stars the window can draw, and how long that takes, and how often it does.
    pub(super) fn pace(&mut self, max_stars: usize, drawing: Duration, frame_time: Duration) {
        self.frame_time = frame_time;
        self.post(Message::Pace { max_stars, drawing });
    }

    /// Asks for the present frame again.
    pub(super) fn refill(&self) {
        self.post(Message::Refill);
    }

    /// Has the worker's thread look at the director.
    pub(super) fn ask(&self, question: impl FnOnce(&Director) + Send + 'static) {
        self.post(Message::Question(Box::new(question)));
    }

    /// A way to tell of a [`Notice::Fallback`], which the window sees with the next frame.
    pub(super) fn fallback_listener(&self) -> impl Fn(&str) + Send + use<> {
        let notifier = self.notifier.clone();
        move |message| drop(notifier.send(Notice::Fallback(message.to_owned())))
    }

    /// Brings the latest frame up to the present, and returns whether it has changed. It never waits.
    pub(super) fn receive(&mut self) -> Result<bool> {
        Ok(self.take_snapshot()? | self.tween.advance(&mut self.latest.frame, Instant::now()))
    }

    /// Whether the frame will change again without a new one from the worker.
    pub(super) fn is_moving(&self) -> bool {
        self.tween.is_moving()
    }

    fn take_snapshot(&mut self) -> Result<bool> {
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
        let mut old = std::mem::replace(&mut self.latest, snapshot);
        self.tween.retarget(
            [&mut old.frame, &mut self.latest.frame],
            self.latest.stepping,
            self.frame_time,
            Instant::now(),
        );
        self.post(Message::Spare(old.frame));
        Ok(true)
    }

    pub(super) fn is_saving(&self) -> bool {
        self.pending.iter().any(|command| matches!(command, WorkerRequest::Save(..)))
    }

    /// Waits for any save that is on its way.
    pub(super) fn finish(&mut self) -> Result<()> {
        while self.is_saving() {
            self.receive()?;
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    pub(super) fn latest(&self) -> (&Status, &Frame) {
        (&self.latest.status, &self.latest.frame)
    }

    /// Takes what a video and a still picture need of the latest frame. Each is returned only once.
    pub(super) fn take_footage(&mut self) -> (Option<CaptureInfo>, Option<CaptureInfo>) {
        (self.latest.footage.take(), self.latest.still.take())
    }

    /// The notices since the last call.
    pub(super) fn notices(&self) -> impl Iterator<Item = Notice> {
        self.notices.try_iter()
    }
}
