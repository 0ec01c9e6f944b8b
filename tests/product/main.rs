//! The built program, used as people use it. One test binary, because each costs a link.

mod commands;
mod layers;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// The program in a folder of its own, with no display and nobody's preferences.
fn masscloud(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_masscloud"));
    command.current_dir(folder).env("XDG_CONFIG_HOME", folder);
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}
