//! The window. This file and `screen` are the only ones that know winit.

mod actions;
mod detail;
mod dialog;
mod interface;
mod panel;
mod pointer;
mod preferences;
mod rig;
mod screen;
#[cfg(test)]
mod tests;
mod worker;

use crate::camera::View;
use crate::director::Director;
use crate::error::{Error, Result};
use crate::look::Look;
use detail::Detail;
use interface::Interface;
use preferences::Preferences;
use screen::Screen;
use std::time::{Duration, Instant};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;
use worker::Worker;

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

pub(crate) fn run(event_loop: EventLoop<Wake>, director: Director, adapter: Option<&str>) -> Result<()> {
    let context = egui::Context::default();
    let proxy = event_loop.create_proxy();
    context.set_request_repaint_callback(move |request| drop(proxy.send_event(Wake(request.delay))));
    let proxy = event_loop.create_proxy();
    let worker = Worker::start(director, move || drop(proxy.send_event(Wake(Duration::ZERO))));
    let mut app = App {
        interface: Interface::new(Preferences::load()),
        context,
        worker,
        adapter,
        screen: None,
        detail: Detail::default(),
        exposed: None,
        last_frame: Instant::now(),
        next_frame: None,
        outcome: Ok(()),
    };
    event_loop.run_app(&mut app).map_err(|cause| Error::failure(format!("the window failed: {cause}")))?;
    app.outcome
}

struct App<'a> {
    context: egui::Context,
    interface: Interface,
    worker: Worker,
    adapter: Option<&'a str>,
    screen: Option<Screen>,
    detail: Detail,
    /// The view and look that the canvas last took the present frame with.
    exposed: Option<(View, Look)>,
    last_frame: Instant,
    /// `None` while there is nothing new to show.
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

impl App<'_> {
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
        // The last frame may still be waiting for vsync, which is not part of this one's cost.
        screen.gpu.finish()?;
        let start = Instant::now();
        if self.worker.receive()? {
            self.exposed = None;
        }
        self.worker.notices().for_each(|notice| self.interface.notify(notice));
        let (status, frame) = self.worker.latest();

        let mut reply = None;
        let canvas_size = screen.canvas_size();
        let mut output = self.context.run_ui(screen.input(), |ui| {
            reply = Some(self.interface.show(ui, status, frame, canvas_size));
        });
        let Some(reply) = reply else { return Ok(()) };
        screen.obey(&mut output, &status.source.title());

        let scene = (reply.view, Look::of(&status.settings));
        // A first launch must compile the scene's shaders, so the panel is shown before that. It
        // takes egui one pass to measure it.
        let starting = self.context.cumulative_frame_nr() <= 2;
        let is_new = !starting && self.exposed.replace(scene) != Some(scene);
        if starting {
            screen.canvas.blank(&screen.gpu, canvas_size);
            self.context.request_repaint();
        } else if is_new {
            screen.canvas.expose(&screen.gpu, frame, &scene.0, &scene.1);
        }
        screen.canvas.compose(&screen.gpu, Some((&self.context, output)));
        screen.gpu.finish()?;
        let cost = start.elapsed();
        if is_new {
            let still = status.paused && !reply.moving;
            self.detail.adapt(cost.as_secs_f64(), frame.stars.len(), still, screen.gpu.is_software());
        }
        if !screen.present()? {
            self.want_frame(Duration::from_millis(100));
        }

        self.worker.pace(self.detail.max_stars(), cost);
        reply.commands.into_iter().for_each(|command| self.worker.send(command));
        self.interface.preferences.save_if_settled();
        if reply.quit {
            event_loop.exit();
        }
        Ok(())
    }

    fn stop_on_error(&mut self, result: Result<()>, event_loop: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Wake> for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            let screen = Screen::open(event_loop, &self.context, &self.interface.preferences, self.adapter);
            let opened = screen.map(|screen| self.screen = Some(screen));
            self.stop_on_error(opened, event_loop);
            self.want_frame(Duration::ZERO);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, Wake(delay): Wake) {
        self.want_frame(delay);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(screen) = &mut self.screen else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                let drawn = self.draw(event_loop);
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
        let Some(screen) = &self.screen else { return };
        let due = self.next_frame.map(|at| at.max(self.last_frame + screen.least_frame_time()));
        event_loop.set_control_flow(match due {
            Some(at) if at > Instant::now() => ControlFlow::WaitUntil(at),
            Some(_) => {
                self.next_frame = None;
                screen.request_redraw();
                ControlFlow::Wait
            }
            None => ControlFlow::Wait,
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.interface.preferences.save();
        // The surface must go before the display does.
        self.screen = None;
    }
}
