//! masscloud is a real-time 3D gravity visualizer. This library runs its scenes and models with no window.
//!
//! A [`Source`] names what to run, as the command line does. Starting it gives a [`Simulation`], which can be
//! stepped, changed, read, drawn and saved. The results have the same bits as those of `masscloud run`.
//!
//! # Following an orbit
//!
//! ```no_run
#![doc = include_str!("../examples/orbit.rs")]
//! ```
//!
//! # From arrays to forces and a picture
//!
//! ```no_run
#![doc = include_str!("../examples/ring.rs")]
//! ```
//!
//! # Changing a run
//!
//! ```no_run
#![doc = include_str!("../examples/cluster.rs")]
//! ```

#![deny(missing_docs)]
#![cfg_attr(not(test), deny(unused_crate_dependencies))]

// Cargo.toml says why these are listed.
use {num_complex as _, num_integer as _};

mod analysis;
mod api;
mod app;
mod appearance;
mod base;
mod bench;
mod cli;
mod director;
mod gpu;
mod io;
mod models;
mod overlay;
mod physics;
mod render;
mod scenes;
mod video;
mod view;

pub use api::{Body, Column, Field, Forces, Picture, Progress, Simulation, Source};
pub use base::error::Error;

/// Runs the `masscloud` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os().collect(), std::env::current_exe().ok()).into()
}

/// Runs the `masscloud` command for a launcher, such as a Python script, and returns its exit status.
///
/// The first argument is the launcher's path. The command takes over the process: call it once, on the main thread.
pub fn main_with(arguments: Vec<std::ffi::OsString>) -> u8 {
    let launcher = arguments.first().and_then(|path| std::path::absolute(path).ok());
    cli::main(arguments, launcher.filter(|path| path.is_file()))
}
