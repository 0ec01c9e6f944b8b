//! The worker thread's main loop: it executes commands, keeps time by the wall clock or by a recording's,
//! and fills frames.

use super::capture::Capture;
use super::{CaptureInfo, Message, Snapshot, Status, WorkerRequest, WorkerState, with_count};
use crate::app::notice::Notice;
use crate::base::cancellation;
use crate::base::change::{Change, Command};
use crate::base::error::Result;
use crate::view::frame::Frame;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// A longer wait than this, as while the window is hidden, is not made up for.
const LONGEST_TICK: f64 = 0.5;
/// The least time that steps get between two frames.
const LEAST_STEPPING: Duration = Duration::from_millis(13);
/// A rewind that takes longer than this gives way to a later one.
const REWIND_TIMEOUT: Duration = Duration::from_millis(60);
/// A frame of video, and a single step, that take longer than these give way to a command that waits.
const FRAME_TIMEOUT: Duration = Duration::from_secs(3);
const STEP_TIMEOUT: Duration = Duration::from_secs(8);
/// How often a series is checked for new snapshots.
const LOOK_INTERVAL: Duration = Duration::from_millis(700);
/// How long the figures in the status line take to follow a change, in seconds.
const SETTLING_TIME: f64 = 0.6;

/// What the worker shares with the window, besides snapshots.
pub(super) struct Channels {
    pub(super) notifier: Sender<Notice>,
    pub(super) wake: Box<dyn Fn() + Send>,
    pub(super) sent: Arc<Latest>,
}

/// The numbers of the latest commands that the window has sent, for work that gives way to them.
#[derive(Default)]
pub(super) struct Latest {
    pub(super) rewind: AtomicU64,
    /// The number of requests sent that are more than a change of the view.
    pub(super) urgent: AtomicU64,
}

pub(super) struct MainLoop {
    worker_state: WorkerState,
    channels: Channels,
    capture: Option<Capture>,
    still_wanted: bool,
    spare: Option<Box<Frame>>,
    /// The requests that have come and are yet to be executed.
    waiting: Vec<WorkerRequest>,
    /// Whether the last steps fell short of their time. The next ones then do not wait for the window.
    is_behind: bool,
    /// Whether the window's snapshot is out of date, even if the run is paused.
    stale: bool,
    max_stars: usize,
    drawing: Duration,
    filling: Duration,
    last_tick: Instant,
    last_look: Instant,
    commands_done: u64,
    step_seconds: Option<f64>,
    pace: f64,
}

/// The window must also wake if the thread dies.
impl Drop for MainLoop {
    fn drop(&mut self) {
        (self.channels.wake)();
    }
}

impl MainLoop {
    pub(super) fn new(worker_state: WorkerState, max_stars: usize, channels: Channels) -> Self {
        Self {
            worker_state,
            channels,
            capture: None,
            still_wanted: false,
            spare: Some(Box::default()),
            waiting: Vec::new(),
            is_behind: false,
            stale: false,
            max_stars,
            drawing: Duration::ZERO,
            filling: Duration::ZERO,
            last_tick: Instant::now(),
            last_look: Instant::now(),
            commands_done: 0,
            step_seconds: None,
            pace: 1.0,
        }
    }

    /// Runs until the window is gone.
    pub(super) fn serve(mut self, inbox: &Receiver<Message>, outbox: Sender<Snapshot>) {
        while self.next_snapshot(inbox).is_some_and(|snapshot| outbox.send(snapshot).is_ok()) {
            (self.channels.wake)();
        }
    }

    /// Sleeps until there is both a frame to fill and something new to put in it.
    fn commands(&mut self, inbox: &Receiver<Message>) -> Option<Vec<WorkerRequest>> {
        self.capture.iter_mut().for_each(Capture::wait);
        loop {
            let follows = self.worker_state.director.run().source().series().is_some();
            if follows && self.last_look.elapsed() >= LOOK_INTERVAL {
                let (was_playing, has_grown) =
                    (self.worker_state.is_playing(), self.worker_state.look_for_more());
                (self.stale, self.last_look) = (self.stale || has_grown == Ok(true), Instant::now());
                self.last_tick = if was_playing { self.last_tick } else { self.last_look };
                self.report(has_grown.map(drop));
            }
            let idle = !self.worker_state.is_playing()
                && self.capture.is_none()
                && !self.stale
                && self.waiting.is_empty();
            let is_hurried = self.is_behind && self.worker_state.is_playing() && self.capture.is_none();
            let message = match idle || (self.spare.is_none() && !is_hurried) {
                true => match inbox.recv_timeout(if follows { LOOK_INTERVAL } else { Duration::MAX }) {
                    Err(RecvTimeoutError::Timeout) => continue,
                    message => Some(message.ok()?),
                },
                false => inbox.try_recv().ok(),
            };
            match message {
                Some(message) => self.take(message),
                None => return Some(std::mem::take(&mut self.waiting)),
            }
        }
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::WorkerRequest(command) => self.waiting.push(command),
            Message::Spare(frame) => self.spare = Some(frame),
            Message::Question(question) => question(&self.worker_state.director),
            Message::Refill => self.stale = true,
            Message::Pace { max_stars, drawing } => {
                let count = self.worker_state.director.run().model().count();
                self.stale |= max_stars.min(count) != self.max_stars.min(count);
                (self.max_stars, self.drawing) = (max_stars, drawing);
            }
        }
    }

    fn next_snapshot(&mut self, inbox: &Receiver<Message>) -> Option<Snapshot> {
        let commands = self.commands(inbox)?;
        // In a recording, cues come after the time has passed, as they do when the take is replayed.
        let video_seconds = self.capture.as_ref().map(Capture::frame_seconds);
        video_seconds.inspect(|&seconds| self.play(seconds, Duration::MAX));
        let was_playing = self.worker_state.is_playing();
        let may_jump = |command: &WorkerRequest| {
            !matches!(command, WorkerRequest::Command(Command::Change(_, Change::Set(..))))
        };
        let goes_on = was_playing && !commands.iter().any(may_jump);
        self.execute(commands);
        let seconds = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().as_secs_f64();
        if was_playing && self.capture.is_none() {
            // Steps get as long as the window takes to draw, and fall behind rather than take longer.
            self.play(seconds.min(LONGEST_TICK), LEAST_STEPPING.max(self.drawing).max(2 * self.filling));
        }
        let recovered = self.worker_state.director.recover();
        self.report(recovered);
        self.worker_state.measure();
        let stepping = self.last_tick.elapsed();
        while self.spare.is_none() {
            self.take(inbox.recv().ok()?);
        }

        let mut status =
            Status { step_seconds: self.step_seconds, pace: self.pace, ..self.worker_state.status() };
        let director = &mut self.worker_state.director;
        let mut footage = self.capture.as_mut().map(|capture| capture.footage(director));
        let mut still = std::mem::take(&mut self.still_wanted).then(|| CaptureInfo::of(director, true));
        for footage in footage.iter_mut().chain(&mut still) {
            footage.staging.words.title_overlay =
                status.playback.as_ref().map(|take| take.title_overlay.clone()).unwrap_or_default();
        }
        self.capture.take_if(|_| footage.as_ref().is_some_and(|footage| footage.ends));
        // A picture's recipe has done its work once it has led to the picture.
        status.playback.take_if(|playback| playback.ended && playback.take.seconds() == 0.0);

        let (mut frame, start) = (self.spare.take()?, Instant::now());
        let recorded = self.capture.is_some() || still.is_some();
        let is_live = goes_on && !recorded && !status.paused;
        match is_live {
            true => director.fill_live(self.max_stars, &mut frame),
            false => director.fill(if recorded { usize::MAX } else { self.max_stars }, &mut frame),
        }
        self.filling = start.elapsed();
        self.stale = recorded && frame.stars.star_count() > self.max_stars;
        let stepping = is_live.then_some(stepping + self.filling);
        Some(Snapshot { status, frame, footage, still, stepping, commands_done: self.commands_done })
    }

    fn execute(&mut self, mut commands: Vec<WorkerRequest>) {
        self.commands_done += commands.len() as u64;
        // Only the last value of a drag counts.
        commands.dedup_by(|later, earlier| {
            let same = match (&*later, &*earlier) {
                (WorkerRequest::Command(Command::Rewind(_)), WorkerRequest::Command(Command::Rewind(_)))
                | (WorkerRequest::Seek(_), WorkerRequest::Seek(_))
                | (WorkerRequest::Arrange(_), WorkerRequest::Arrange(_)) => true,
                (
                    WorkerRequest::Command(Command::Change(None, later)),
                    WorkerRequest::Command(Command::Change(None, earlier)),
                ) => later.supersedes(earlier),
                _ => false,
            };
            if same {
                std::mem::swap(later, earlier);
            }
            same
        });
        for mut command in commands {
            match command {
                WorkerRequest::Open(request) => command = WorkerRequest::Open(with_count(request)),
                WorkerRequest::Record(order) => self.capture = Some(Capture::new(order)),
                WorkerRequest::StopRecording => {
                    self.capture.iter_mut().for_each(|capture| capture.stopped = true)
                }
                WorkerRequest::Still => self.still_wanted = true,
                _ => {}
            }
            let start = Instant::now();
            let request =
                if let WorkerRequest::Open(request) = &command { Some(request.clone()) } else { None };
            let (last_rewind, done) = (&self.channels.sent.rewind, self.commands_done);
            let go_on =
                |_: &_| last_rewind.load(Ordering::Relaxed) <= done || start.elapsed() < REWIND_TIMEOUT;
            let outcome = if command == WorkerRequest::Command(Command::Step) {
                let is_wanted = self.is_wanted();
                let gives_up = move || is_wanted() && start.elapsed() > STEP_TIMEOUT;
                cancellation::unless(gives_up, || self.worker_state.execute(command, go_on))
            } else {
                self.worker_state.execute(command, go_on)
            };
            match outcome {
                Ok(Some(notice)) => self.tell(notice),
                Ok(None) if request.is_some() => {
                    (self.step_seconds, self.pace, self.last_tick) = (None, 1.0, Instant::now())
                }
                Ok(None) => {}
                Err(error) => self.tell(Notice::refusal(error, request)),
            }
        }
    }

    /// Tells whether an urgent command waits to be obeyed.
    fn is_wanted(&self) -> impl Fn() -> bool + Clone + use<> {
        let (sent, done) = (self.channels.sent.clone(), self.commands_done);
        move || sent.urgent.load(Ordering::Relaxed) > done
    }

    fn play(&mut self, seconds: f64, allowed: Duration) {
        let (start, director) = (Instant::now(), &self.worker_state.director);
        let (steps_before, time_before) = (director.run().steps(), director.shown_time());
        let steady = self.worker_state.is_playing() && !self.worker_state.is_following();
        let (wanted, take_before) = (seconds * director.run().speed(), self.worker_state.take_seconds());
        let (is_wanted, step_start) = (self.is_wanted(), Rc::new(Cell::new(start)));
        let gives_up = {
            let (is_wanted, step_start) = (is_wanted.clone(), step_start.clone());
            move || is_wanted() && step_start.get().elapsed() > STEP_TIMEOUT
        };
        let go_on = |_: &_| {
            step_start.set(Instant::now());
            step_start.get() - start < if is_wanted() { allowed.min(FRAME_TIMEOUT) } else { allowed }
        };
        let outcome = cancellation::unless(gives_up, || self.worker_state.play(seconds, go_on));
        self.report(outcome);

        let follow = |old: f64, new: f64| old + (new - old) * (seconds / SETTLING_TIME).min(1.0);
        let director = &self.worker_state.director;
        self.is_behind = false;
        let of_run = (steady && wanted > 0.0 && !director.is_at_the_end())
            .then(|| (director.shown_time() - time_before) / wanted);
        let of_take =
            take_before.zip(self.worker_state.take_seconds()).map(|(before, now)| (now - before) / seconds);
        if let Some(pace) = of_run.or(of_take.filter(|&pace| pace > 0.0)) {
            (self.pace, self.is_behind) = (follow(self.pace, pace), pace < 0.99);
        }
        let steps = director.run().steps().saturating_sub(steps_before);
        if steps > 0 {
            let each = start.elapsed().as_secs_f64() / steps as f64;
            self.step_seconds = Some(self.step_seconds.map_or(each, |old| follow(old, each)));
        }
    }

    fn report(&self, outcome: Result<()>) {
        outcome.unwrap_or_else(|error| self.tell(error.into()));
    }

    fn tell(&self, notice: Notice) {
        let _ = self.channels.notifier.send(notice);
        (self.channels.wake)();
    }
}
