//! The tests that need Xvfb, Weston, xdotool or ffmpeg. `tests/run` installs those and runs these, and a plain
//! `cargo test` leaves them out.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod docs;
mod screen;
mod survival;
mod videos;
mod wayland;
mod window;
