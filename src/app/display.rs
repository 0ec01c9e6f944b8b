//! Finding the display, and connecting to it.

use super::UserEvent;
use crate::gpu::compute::Accelerator;
use winit::event_loop::EventLoop;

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
pub(crate) fn connect() -> Result<EventLoop<UserEvent>, String> {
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

/// Whether libxkbcommon-x11 can be loaded. winit panics without it.
fn has_x11_keyboard_library() -> bool {
    #[cfg(target_os = "linux")]
    return xkbcommon_dl::x11::xkbcommon_x11_option().is_some();
    #[cfg(not(target_os = "linux"))]
    true
}

/// Says which adapter the window and its physics will share.
pub(crate) fn use_adapter(wanted: Option<&str>, display: Option<&EventLoop<UserEvent>>) {
    let on = |display: &EventLoop<UserEvent>| {
        wgpu::InstanceDescriptor::new_with_display_handle(Box::new(display.owned_display_handle()))
    };
    Accelerator::configure(wanted, display.map(on));
}
