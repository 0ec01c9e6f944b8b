//! Helpers for running the built program.

#![allow(dead_code, reason = "each test binary uses only some of them")]

pub(crate) mod folder;

use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

/// The program in a folder of its own, with no display and nobody's preferences.
pub(crate) fn masscloud(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_masscloud"));
    command.current_dir(folder).env("XDG_CONFIG_HOME", folder).env("HOME", folder);
    command.env_remove("XDG_STATE_HOME").env_remove("XDG_DATA_HOME");
    // The driver's compiled shaders are shared, and stay out of the folder.
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// Ends with the test, however that ends.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
