//! The window's event loop. Only this file, `display` and `screen` know winit.

mod actions;
mod active_tool;
mod bookmark;
mod composer;
mod detail;
mod dialog;
mod display;
mod draw;
mod given_file;
mod handle_drag;
mod in_flight;
mod intent;
mod interface;
mod keyframes;
mod notice;
mod object_edit;
mod panel;
mod playlist;
mod plots;
mod pointer;
mod preferences;
mod recorder;
mod rig;
mod screen;

#[cfg(test)]
mod tests;
pub(crate) mod theme;
mod timer;
mod tool;
mod undo;
mod worker;

pub(crate) use display::{connect, find_display, use_adapter};
pub(crate) use worker::with_count;

use crate::base::error::{Error, Result};
use crate::base::interrupt;
use crate::director::{Director, Request};
use crate::gpu::compute::Accelerator;
use crate::overlay;
use crate::view::camera::View;
use crate::view::look::Look;
use bookmark::Bookmarks;
use detail::Detail;
use egui_winit::accesskit_winit;
use in_flight::InFlight;
use intent::WindowRequest;
use interface::Interface;
use notice::Notice;
use preferences::Preferences;
use recorder::Recorder;
use screen::Screen;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use timer::Timer;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;
use worker::{Worker, WorkerRequest, WorkerState};

/// How often to look for Ctrl-C and for finished files, while there are any to finish.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// The number of times that the window is reopened after its adapter has failed.
const MOST_GPU_LOSSES: u32 = 3;

/// A request from another thread to the event loop.
pub(crate) enum UserEvent {
    /// A frame after this long.
    After(Duration),
    /// The [`Timer`] has run out.
    Timer,
    ScreenReader(accesskit_winit::Event),
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event)
    }
}

fn new_context(proxy: EventLoopProxy<UserEvent>) -> egui::Context {
    let context = egui::Context::default();
    overlay::install_fonts(&context);
    theme::install(&context);
    context
        .set_request_repaint_callback(move |request| drop(proxy.send_event(UserEvent::After(request.delay))));
    context
}

/// Runs the window, and opens `later` as soon as the window can show its progress. Returns the files that
/// were finished as the window closed, too late for it to report them.
pub(crate) fn run(
    event_loop: EventLoop<UserEvent>,
    director: Director,
    later: Option<Request>,
) -> Result<Vec<PathBuf>> {
    let [proxy, timer_proxy, fault_proxy] = [(); 3].map(|()| event_loop.create_proxy());
    let mut worker = Worker::start(WorkerState::new(director)?, move || {
        drop(proxy.send_event(UserEvent::After(Duration::ZERO)))
    });
    let tell = worker.fallback_listener();
    Accelerator::shared().listen(move |message| {
        tell(message);
        drop(fault_proxy.send_event(UserEvent::After(Duration::ZERO)));
    });
    later.into_iter().for_each(|request| worker.send(WorkerRequest::Open(request)));
    let mut app = App {
        interface: Interface::new(Preferences::load()),
        context: new_context(event_loop.create_proxy()),
        proxy: event_loop.create_proxy(),
        worker,
        recorder: Recorder::default(),
        bookmarks: Bookmarks::open(),
        gpu_losses: 0,
        screen: None,
        detail: Detail::default(),
        in_flight: None,
        prepared_with: None,
        last_frame: Instant::now(),
        next_frame: None,
        timer: Timer::start(move || drop(timer_proxy.send_event(UserEvent::Timer))),
        outcome: Ok(Vec::new()),
    };
    event_loop.run_app(&mut app).map_err(|cause| Error::failure(format!("the window failed: {cause}")))?;
    app.outcome
}

struct App {
    context: egui::Context,
    proxy: EventLoopProxy<UserEvent>,
    interface: Interface,
    worker: Worker,
    recorder: Recorder,
    bookmarks: Bookmarks,
    gpu_losses: u32,
    screen: Option<Screen>,
    detail: Detail,
    in_flight: Option<InFlight>,
    /// The view, look and resolution that the canvas last took the present frame with.
    prepared_with: Option<(View, Look, f64)>,
    last_frame: Instant,
    /// `None` while there is nothing new to show.
    next_frame: Option<Instant>,
    timer: Timer,
    /// The files that were finished as the window closed, or why it failed.
    outcome: Result<Vec<PathBuf>>,
}

impl App {
    fn want_frame(&mut self, delay: Duration) {
        if let Some(at) = Instant::now().checked_add(delay) {
            self.next_frame = Some(self.next_frame.map_or(at, |next| next.min(at)));
        }
    }

    /// Reopens the adapter and the window if `cause` is a failed adapter. The run goes on.
    fn reopen_after_gpu_loss(&mut self, cause: Error, event_loop: &ActiveEventLoop) -> Result<()> {
        let has_failed =
            |screen: &mut Screen| screen.gpu.fault().is_some() && self.gpu_losses < MOST_GPU_LOSSES;
        let Some(screen) = self.screen.take_if(has_failed) else { return Err(cause) };
        self.recorder.stop(&screen.gpu);
        self.worker.send(WorkerRequest::StopRecording);
        drop(screen);
        self.in_flight = None;
        // egui sends its textures only once.
        (self.context, self.prepared_with, self.gpu_losses) =
            (new_context(self.proxy.clone()), None, self.gpu_losses + 1);
        self.resumed(event_loop);
        self.worker.refill();
        Ok(())
    }

    /// Does what is due, and sets the timer for what is next. It is called after every event, since `about_to_wait` is not
    /// called while Windows drags or resizes the window.
    fn schedule(&mut self, event_loop: &ActiveEventLoop) {
        if interrupt::raised() {
            return event_loop.exit();
        }
        for notice in self.recorder.notices(false) {
            self.interface.notify(notice);
            self.want_frame(Duration::ZERO);
        }
        if let Some(write) = self.bookmarks.take_due() {
            self.worker.ask(|director| drop(write(director)));
        }
        let busy = self.recorder.is_busy() || self.worker.is_saving();
        interrupt::defer(busy);
        let Some(screen) = &self.screen else { return };
        let due = self
            .next_frame
            .map(|at| at.max(self.last_frame + screen.least_frame_time(self.worker.latest().0)));
        if due.is_some_and(|at| at <= Instant::now()) {
            self.next_frame = None;
            screen.request_redraw();
        }
        let watch = busy.then(|| Instant::now() + WATCH_INTERVAL);
        let wake = self.next_frame.and(due).into_iter().chain(watch).chain(self.bookmarks.due()).min();
        self.timer.set(wake);
    }

    /// Waits for the recordings and saves that are under way, and returns their paths.
    fn finish_files(&mut self) -> Result<Vec<PathBuf>> {
        let was_saving = self.worker.is_saving();
        let finished = self.worker.finish();
        let notices =
            self.recorder.notices(true).into_iter().chain(self.worker.notices().filter(|_| was_saving));
        let saved = notices.filter_map(|notice| match notice {
            Notice::Saved(saved) => Some(Ok(saved.path)),
            Notice::Problem(message) => Some(Err(Error::failure(message))),
            Notice::Curable(_, error) => Some(Err(error)),
            Notice::Fallback(_) | Notice::Story(_) | Notice::Scripted(..) => None,
        });
        if finished.is_ok() && self.outcome.is_ok() {
            self.bookmarks.close();
        }
        finished.and(saved.collect())
    }

    fn stop_on_error(&mut self, result: Result<()>, event_loop: &ActiveEventLoop) {
        if let Err(error) = result {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let screen = Screen::open(event_loop, &self.proxy, &self.context, &self.interface.preferences);
            let opened = screen.map(|screen| self.screen = Some(screen));
            self.stop_on_error(opened, event_loop);
            self.want_frame(Duration::ZERO);
            self.schedule(event_loop);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: UserEvent) {
        match wake {
            UserEvent::After(delay) => self.want_frame(delay),
            UserEvent::Timer => {}
            UserEvent::ScreenReader(event) => {
                self.screen.iter_mut().for_each(|screen| screen.take_request(&event.window_event));
                self.want_frame(Duration::ZERO);
            }
        }
        // Wayland grants no redraw after a frame that could not be presented, so a fault cannot wait for the next one.
        if let Some(Err(cause)) = self.screen.as_ref().map(|screen| screen.gpu.check()) {
            let reopened = self.reopen_after_gpu_loss(cause, event_loop);
            self.stop_on_error(reopened, event_loop);
        }
        self.schedule(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.window_id() == window) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match draw::frame(self) {
                Ok(Some(WindowRequest::Quit)) => event_loop.exit(),
                Ok(_) => {}
                Err(error) => {
                    let revived = self.reopen_after_gpu_loss(error, event_loop);
                    self.stop_on_error(revived, event_loop);
                }
            },
            event => {
                if screen.take_event(&event, &mut self.interface.preferences) {
                    self.want_frame(Duration::ZERO);
                }
            }
        }
        self.schedule(event_loop);
    }

    /// On macOS, Cmd+Q ends the process when this returns, so all files must be finished here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.interface.preferences.save();
        self.screen.iter().for_each(|screen| self.recorder.stop(&screen.gpu));
        // The surface must go before the display does.
        self.screen = None;
        let finished = self.finish_files();
        self.outcome = self.outcome.clone().and(finished);
    }
}
