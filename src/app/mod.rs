//! The window. This file and `screen` are the only ones that know winit.

mod actions;
mod detail;
mod dialog;
mod grip;
mod interface;
mod keyframes;
mod notice;
mod panel;
mod pointer;
mod preferences;
mod recorder;
mod rig;
mod screen;
#[cfg(test)]
mod tests;
mod tools;
mod undo;
mod worker;

use crate::camera::View;
use crate::compute::Accelerator;
use crate::director::{Director, Request};
use crate::error::{Error, Result};
use crate::interrupt;
use crate::look::Look;
use crate::overlay;
use detail::Detail;
use interface::{Interface, Situation, Wish};
use notice::Notice;
use preferences::Preferences;
use recorder::{Mirror, Options, Recorder};
use screen::Screen;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;
use worker::{Command, Desk, Worker};

/// How often to look for Ctrl-C and for finished files, while there are any to finish.
const WATCH_INTERVAL: Duration = Duration::from_millis(100);

/// How often the window starts afresh after its adapter has failed.
const MOST_REVIVALS: u32 = 2;

/// Asks the event loop for a frame after this long.
pub(crate) struct Wake(Duration);

/// The display that a window would open on.
pub(crate) fn find_display() -> Option<String> {
    if cfg!(any(windows, target_os = "macos")) {
        return Some("the desktop".to_owned());
    }
    let named = |(variable, kind): (&str, &str)| {
        std::env::var(variable).ok().filter(|name| !name.is_empty()).map(|name| format!("{kind} {name}"))
    };
    [("WAYLAND_DISPLAY", "Wayland"), ("WAYLAND_SOCKET", "Wayland"), ("DISPLAY", "X11")]
        .into_iter()
        .find_map(named)
}

/// Connects to the display, or says why not.
pub(crate) fn connect() -> std::result::Result<EventLoop<Wake>, String> {
    let display = find_display().ok_or("there is no display")?;
    if cfg!(target_os = "linux") && display.starts_with("X11") && !has_x11_keyboard_library() {
        return Err("a keyboard library is missing; install the package libxkbcommon-x11-0".to_owned());
    }
    EventLoop::with_user_event().build().map_err(|cause| {
        // winit's message starts with a place in its own source.
        let cause = cause.to_string();
        format!("the display {display} does not answer ({})", cause.rsplit(": ").next().unwrap_or_default())
    })
}

/// winit panics without it.
fn has_x11_keyboard_library() -> bool {
    #[cfg(target_os = "linux")]
    return xkbcommon_dl::x11::xkbcommon_x11_option().is_some();
    #[cfg(not(target_os = "linux"))]
    true
}

/// Says which adapter the window and its physics will share.
pub(crate) fn use_adapter(wanted: Option<&str>, display: Option<&EventLoop<Wake>>) {
    let on = |display: &EventLoop<Wake>| {
        wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.owned_display_handle()))
    };
    Accelerator::configure(wanted, display.map(on));
}

fn new_context(proxy: EventLoopProxy<Wake>) -> egui::Context {
    let context = egui::Context::default();
    overlay::install_fonts(&context);
    panel::theme::install(&context);
    context.set_request_repaint_callback(move |request| drop(proxy.send_event(Wake(request.delay))));
    context
}

/// It opens `later` as soon as it can show how that goes.
/// Gives the files that were finished as the window closed, too late for it to say so.
pub(crate) fn run(
    event_loop: EventLoop<Wake>,
    director: Director,
    later: Option<Request>,
) -> Result<Vec<PathBuf>> {
    let proxy = event_loop.create_proxy();
    let mut worker =
        Worker::start(Desk::new(director)?, move || drop(proxy.send_event(Wake(Duration::ZERO))));
    Accelerator::shared().listen(worker.messenger());
    later.into_iter().for_each(|request| worker.send(Command::Open(request)));
    let mut app = App {
        interface: Interface::new(Preferences::load()),
        context: new_context(event_loop.create_proxy()),
        proxy: event_loop.create_proxy(),
        worker,
        recorder: Recorder::default(),
        revivals: 0,
        screen: None,
        detail: Detail::default(),
        exposed: None,
        last_frame: Instant::now(),
        next_frame: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(|cause| Error::failure(format!("the window failed: {cause}")))?;
    let was_saving = app.worker.is_saving();
    app.worker.finish()?;
    let notices = app.recorder.notices(true).into_iter().chain(app.worker.notices().filter(|_| was_saving));
    let saved = notices.filter_map(|notice| match notice {
        Notice::Saved(saved) => Some(Ok(saved.path)),
        Notice::Problem(message) => Some(Err(Error::failure(message))),
        Notice::Curable(_, error) => Some(Err(error)),
        Notice::Fallback(_) => None,
    });
    app.outcome.and(saved.collect())
}

struct App {
    context: egui::Context,
    proxy: EventLoopProxy<Wake>,
    interface: Interface,
    worker: Worker,
    recorder: Recorder,
    revivals: u32,
    screen: Option<Screen>,
    detail: Detail,
    /// The view and look that the canvas last took the present frame with.
    exposed: Option<(View, Look)>,
    last_frame: Instant,
    /// `None` while there is nothing new to show.
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App {
    fn want_frame(&mut self, delay: Duration) {
        if let Some(at) = Instant::now().checked_add(delay) {
            self.next_frame = Some(self.next_frame.map_or(at, |next| next.min(at)));
        }
    }

    fn draw(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.next_frame = None;
        // The worker waits until its frame is taken, so a window that cannot be seen costs nothing.
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.is_visible()) else { return Ok(()) };
        self.last_frame = Instant::now();
        let shared = screen.gpu.clone();
        let _turn = shared.turn();
        // The last frame may still be waiting for vsync, which is not part of this one's cost.
        screen.gpu.finish()?;
        let start = Instant::now();
        if self.worker.receive()? {
            self.exposed = None;
        }
        self.worker.notices().for_each(|notice| self.interface.notify(notice));
        let (footage, still) = self.worker.take_footage();
        let footage = footage.filter(|footage| self.recorder.owns(footage));
        let (status, frame) = self.worker.latest();
        let (canvas_size, recording) = (screen.canvas_size(), self.recorder.rolling());
        let situation = Situation {
            status,
            frame,
            canvas_size,
            recording,
            captured: footage.is_some(),
            monitor: self.recorder.monitor().map(|picture| screen.canvas.inset(&screen.gpu, picture)),
            finishing: self.recorder.is_finishing(),
        };

        let mut reply = None;
        let mut output =
            self.context.run_ui(screen.input(), |ui| reply = Some(self.interface.show(ui, &situation)));
        let Some(mut reply) = reply else { return Ok(()) };
        let title = recording.map(|rolling| format!("Recording {} - ", rolling.clock())).unwrap_or_default();
        screen.obey(&mut output, &(title + &status.source.title()));

        let (gpu, canvas) = (&screen.gpu, &mut screen.canvas);
        footage.iter().for_each(|footage| self.recorder.draw(gpu, footage, frame, reply.camera));
        // A first launch must compile the scene's shaders, so the panel is shown before that. It
        // takes egui one pass to measure it.
        let starting = self.context.cumulative_frame_nr() <= 2;
        let scene =
            (!starting && situation.monitor.is_none()).then(|| (reply.view, Look::of(&status.settings)));
        let is_new = std::mem::replace(&mut self.exposed, scene) != scene;
        match scene {
            Some((view, look)) if is_new => canvas.expose(gpu, frame, &view, &look),
            Some(_) => {}
            None => canvas.blank(gpu, canvas_size),
        }
        if starting {
            self.context.request_repaint();
        }
        canvas.compose(gpu, Some((&self.context, output)));
        if let Some(footage) = footage {
            let window = Mirror { picture: canvas.texture(), pointer: pointer::as_shown(&self.context) };
            if footage.ends {
                self.context.request_repaint();
            }
            let goes_on = self.recorder.keep(gpu, footage, &reply.camera, &window);
            reply.commands.extend((!goes_on).then_some(Command::StopRecording));
        }
        gpu.finish()?;
        let cost = start.elapsed();
        if is_new && recording.is_none() && still.is_none() {
            let at_rest = status.paused && !reply.moving;
            self.detail.adapt(cost.as_secs_f64(), frame.star_count(), at_rest, gpu.is_software());
        }

        let (source, options) = (&status.source.request.name, Options::of(&self.interface.preferences));
        let mut outcome = still.map_or(Ok(()), |still| {
            self.recorder.save_picture(gpu, still, (frame, reply.camera), (options, canvas_size), source)
        });
        match reply.wish {
            Some(Wish::Record(options)) => {
                let started = self.recorder.start(gpu, options, canvas_size, source);
                outcome = outcome.and(started.map(|command| reply.commands.push(command)));
            }
            Some(Wish::Quit) => event_loop.exit(),
            None => {}
        }
        outcome.unwrap_or_else(|error| self.interface.notify(error.into()));
        if !screen.present()? {
            self.want_frame(Duration::from_millis(100));
        }
        self.worker.pace(self.detail.max_stars(), cost);
        reply.commands.into_iter().for_each(|command| self.worker.send(command));
        self.interface.preferences.save_if_settled();
        Ok(())
    }

    /// If the cause is a failed adapter, opens it and the window anew. The run goes on.
    fn revive(&mut self, cause: Error, event_loop: &ActiveEventLoop) -> Result<()> {
        let has_failed = |screen: &mut Screen| screen.gpu.fault().is_some() && self.revivals < MOST_REVIVALS;
        let Some(screen) = self.screen.take_if(has_failed) else { return Err(cause) };
        self.recorder.stop(&screen.gpu);
        self.worker.send(Command::StopRecording);
        drop(screen);
        // egui sends its textures only once.
        (self.context, self.exposed, self.revivals) =
            (new_context(self.proxy.clone()), None, self.revivals + 1);
        self.resumed(event_loop);
        self.worker.refill();
        Ok(())
    }

    fn stop_on_error(&mut self, result: Result<()>, event_loop: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let screen = Screen::open(event_loop, &self.context, &self.interface.preferences);
            let opened = screen.map(|screen| self.screen = Some(screen));
            self.stop_on_error(opened, event_loop);
            self.want_frame(Duration::ZERO);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wake(delay): Wake) {
        self.want_frame(delay);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.window_id() == window) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw(event_loop).or_else(|error| self.revive(error, event_loop));
                self.stop_on_error(drawn, event_loop);
            }
            event => {
                if screen.take_event(&event, &mut self.interface.preferences) {
                    self.want_frame(Duration::ZERO);
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if interrupt::raised() {
            return event_loop.exit();
        }
        for notice in self.recorder.notices(false) {
            self.interface.notify(notice);
            self.want_frame(Duration::ZERO);
        }
        let busy = self.recorder.is_busy() || self.worker.is_saving();
        interrupt::defer(busy);
        let Some(screen) = &self.screen else { return };
        let due = self.next_frame.map(|at| at.max(self.last_frame + screen.least_frame_time()));
        if due.is_some_and(|at| at <= Instant::now()) {
            self.next_frame = None;
            screen.request_redraw();
        }
        let watch = busy.then(|| Instant::now() + WATCH_INTERVAL);
        let wake = self.next_frame.and(due).into_iter().chain(watch).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.interface.preferences.save();
        self.screen.iter().for_each(|screen| self.recorder.stop(&screen.gpu));
        // The surface must go before the display does.
        self.screen = None;
    }
}
