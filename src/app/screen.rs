//! A winit window with its surface, and the canvas that is shown on it.

use super::UserEvent;
use super::preferences::Preferences;
use super::worker::Status;
use crate::base::assets;
use crate::base::error::{Error, Result};
use crate::gpu::compute::Accelerator;
use crate::gpu::{self, Gpu};
use crate::render;
use crate::video::Canvas;
use egui_winit::accesskit_winit;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;
use wgpu::CurrentSurfaceTexture;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::{Icon, Window, WindowAttributes, WindowId};

pub(super) struct Screen {
    pub(super) canvas: Canvas,
    blitter: TextureBlitter,
    surface: Arc<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    configured: bool,
    pub(super) gpu: Arc<Gpu>,
    egui: egui_winit::State,
    info: egui::ViewportInfo,
    /// It comes after the surface, which must be dropped first.
    window: Window,
    title: String,
    occluded: bool,
    /// The events that came after a Tab, which wait for the next frame.
    later_events: Vec<egui::Event>,
    refresh_time: Duration,
}

/// The height in points of a title bar and a task bar or dock together. winit does not tell a screen's work area.
const BARS_HEIGHT: f64 = 100.0;

/// Returns a window's size on a screen with this `room`, and whether it must be maximized to stay clear of the bars.
fn fit_on_screen([width, height]: [f64; 2], room: [f64; 2]) -> ([f64; 2], bool) {
    ([width.min(room[0].max(320.0)), height.min(room[1].max(240.0))], height + BARS_HEIGHT > room[1])
}

/// The window starts hidden, since screen readers must be told of a window before it is shown.
fn attributes(event_loop: &ActiveEventLoop, preferences: &Preferences) -> WindowAttributes {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = monitor
        .map_or([f64::MAX; 2], |monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()).into());
    let (size, is_too_large) = fit_on_screen(preferences.window_size(), room);
    let icon = assets::decode(assets::ICON)
        .and_then(|([width, height], rgba)| Icon::from_rgba(rgba, width, height).ok());
    let attributes = Window::default_attributes()
        .with_title("masscloud")
        .with_window_icon(icon)
        .with_inner_size(LogicalSize::<f64>::from(size))
        .with_maximized(preferences.get().maximized || is_too_large)
        .with_theme(Some(winit::window::Theme::Dark))
        .with_visible(false);
    // By this name the desktop finds its entry, under X11 and Wayland alike.
    #[cfg(target_os = "linux")]
    let attributes =
        winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "masscloud", "masscloud");
    attributes
}

/// The surface does not own the window, so that the window can be closed even where the surface cannot be dropped.
#[expect(unsafe_code)]
fn create_surface(window: &Window) -> Result<Arc<wgpu::Surface<'static>>> {
    let failed = |cause: &dyn Display| {
        Error::failure(format!("cannot draw in the window ({cause}): {}", gpu::NO_ADAPTER))
    };
    // SAFETY: only a `Screen` uses the surface. It holds the window too, and drops that last.
    let surface = unsafe {
        let target = wgpu::SurfaceTargetUnsafe::from_display_and_window(window, window);
        Accelerator::shared().instance().create_surface_unsafe(target.map_err(|cause| failed(&cause))?)
    };
    surface.map(Arc::new).map_err(|cause| failed(&cause))
}

fn refresh_time(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(1000) / millihertz.filter(|&rate| rate > 20_000).unwrap_or(60_000)
}

/// A device that is lost in the middle of a frame cannot give its texture back, and wgpu then panics as
/// the surface is dropped. So that surface is leaked, and never used again.
impl Drop for Screen {
    fn drop(&mut self) {
        if self.gpu.fault().is_some() {
            std::mem::forget(self.surface.clone());
        }
    }
}

impl Screen {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        proxy: &EventLoopProxy<UserEvent>,
        context: &egui::Context,
        preferences: &Preferences,
    ) -> Result<Self> {
        let window = event_loop.create_window(attributes(event_loop, preferences));
        let window = window.map_err(|cause| Error::failure(format!("cannot open a window: {cause}")))?;

        let surface = create_surface(&window)?;
        let gpu = Accelerator::shared().for_drawing(Some(&surface))?;
        let mut configuration =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(|| Error::failure(gpu::NO_ADAPTER))?;
        // The canvas holds sRGB values already, so they must be copied and not encoded again.
        let plain = configuration.format.remove_srgb_suffix();
        if surface.get_capabilities(&gpu.adapter).formats.contains(&plain) {
            configuration.format = plain;
        } else {
            configuration.view_formats = vec![plain];
        }
        configuration.present_mode = wgpu::PresentMode::AutoVsync;

        let longest_side = render::size_limits(&gpu).1 as usize;
        let scale = Some(window.scale_factor() as f32);
        let mut egui = egui_winit::State::new(
            context.clone(),
            egui::ViewportId::ROOT,
            &window,
            scale,
            None,
            Some(longest_side),
        );
        egui.init_accesskit(event_loop, &window, proxy.clone());
        window.set_visible(true);
        Ok(Self {
            canvas: Canvas::new(&gpu),
            blitter: TextureBlitterBuilder::new(&gpu.device, plain).build(),
            surface,
            configuration,
            configured: false,
            gpu,
            egui,
            info: egui::ViewportInfo::default(),
            refresh_time: refresh_time(&window),
            window,
            title: String::new(),
            occluded: false,
            later_events: Vec::new(),
        })
    }

    pub(super) fn window_id(&self) -> WindowId {
        self.window.id()
    }

    pub(super) fn is_visible(&self) -> bool {
        let size = self.window.inner_size();
        size.width > 0 && size.height > 0 && !self.occluded && self.window.is_minimized() != Some(true)
    }

    /// The window's size, or less if the adapter cannot draw that much.
    pub(super) fn canvas_size(&self) -> [u32; 2] {
        super::detail::fit(self.window.inner_size().into(), render::size_limits(&self.gpu))
    }

    /// Vsync paces the frames. This holds them back where there is none.
    pub(super) fn least_frame_time(&self, status: &Status) -> Duration {
        let pace = if status.paused { 1.0 } else { status.pace };
        super::detail::frame_interval(self.refresh_time.mul_f64(0.85), self.gpu.is_software(), pace)
    }

    pub(super) fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Passes an event to egui. Returns whether it calls for a new frame.
    pub(super) fn take_event(&mut self, event: &WindowEvent, preferences: &mut Preferences) -> bool {
        match *event {
            WindowEvent::Occluded(occluded) => self.occluded = occluded,
            WindowEvent::Moved(_) => self.refresh_time = refresh_time(&self.window),
            WindowEvent::Resized(size) if self.window.fullscreen().is_none() && self.is_visible() => {
                preferences.edit(|stored| stored.maximized = self.window.is_maximized());
                if !self.window.is_maximized() {
                    preferences.set_window_size(size.to_logical::<f64>(self.window.scale_factor()).into());
                }
            }
            _ => {}
        }
        self.egui.on_window_event(&self.window, event).repaint
    }

    /// The controls are described only while a screen reader listens.
    pub(super) fn take_request(&mut self, request: &accesskit_winit::WindowEvent) {
        use accesskit_winit::WindowEvent::{AccessibilityDeactivated, ActionRequested, InitialTreeRequested};
        match request {
            InitialTreeRequested => self.egui.egui_ctx().enable_accesskit(),
            ActionRequested(action) => self.egui.on_accesskit_action_request(action.clone()),
            AccessibilityDeactivated => self.egui.egui_ctx().disable_accesskit(),
        }
    }

    pub(super) fn input(&mut self) -> egui::RawInput {
        let mut input = self.egui.take_egui_input(&self.window);
        input.viewports.entry(input.viewport_id).or_default().fullscreen =
            Some(self.window.fullscreen().is_some());
        // egui moves the focus once a frame, so slow frames would lose quick Tabs and the keys after them.
        input.events.splice(..0, self.later_events.drain(..));
        let is_tab = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key: egui::Key::Tab, pressed: true, .. })
        };
        if let Some(tab) = input.events.iter().position(is_tab) {
            self.later_events = input.events.split_off(tab + 1);
            self.egui.egui_ctx().request_repaint();
        }
        input
    }

    /// Does what the interface asked of the window: cursor, clipboard, fullscreen.
    pub(super) fn execute(&mut self, output: &mut egui::FullOutput, title: &str) {
        self.egui.handle_platform_output(&self.window, std::mem::take(&mut output.platform_output));
        let commands = output.viewport_output.values_mut().flat_map(|viewport| viewport.commands.drain(..));
        egui_winit::process_viewport_commands(
            self.egui.egui_ctx(),
            &mut self.info,
            commands,
            &self.window,
            &mut Vec::new(),
        );
        if self.title != title {
            self.title = title.to_owned();
            self.window.set_title(&format!("{title} - masscloud"));
        }
    }

    /// Shows the canvas. False if the surface was not ready, and should be tried again.
    pub(super) fn present(&mut self) -> Result<bool> {
        let longest_side = render::size_limits(&self.gpu).1;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.clamp(1, longest_side));
        if !self.configured || size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.configured = self.gpu.configure(&self.surface, &self.configuration);
        }
        let texture = match self.configured.then(|| self.surface.get_current_texture()) {
            Some(CurrentSurfaceTexture::Success(texture)) => texture,
            Some(CurrentSurfaceTexture::Suboptimal(texture)) => {
                self.configured = false;
                texture
            }
            Some(CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded) | None => {
                return Ok(false);
            }
            Some(failure) => {
                if matches!(failure, CurrentSurfaceTexture::Lost) {
                    self.surface = create_surface(&self.window)?;
                }
                self.configured = false;
                return Ok(false);
            }
        };
        let format = Some(self.configuration.format.remove_srgb_suffix());
        let target =
            texture.texture.create_view(&wgpu::TextureViewDescriptor { format, ..Default::default() });
        let mut encoder = self.gpu.encoder();
        self.blitter.copy(&self.gpu.device, &mut encoder, self.canvas.texture(), &target);
        self.gpu.submit(encoder);
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        self.gpu.check().map(|()| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_maximized_on_a_laptop_at_150_percent_and_not_on_a_large_screen() {
        assert_eq!(fit_on_screen([1280.0, 720.0], [1920.0 / 1.5, 1080.0 / 1.5]), ([1280.0, 720.0], true));
        assert_eq!(fit_on_screen([1280.0, 720.0], [1920.0, 1080.0]), ([1280.0, 720.0], false));
    }
}
