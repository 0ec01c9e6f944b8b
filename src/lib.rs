//! masscloud is a real-time 3D gravity visualizer. This library runs its scenes and models with no window.
//!
//! A [`Source`] names what to run, as the command line does. Starting it gives a [`Simulation`], which can be
//! stepped, changed, read and saved. The results have the same bits as those of `masscloud run`.
//!
//! # Following an orbit
//!
//! ```no_run
#![doc = include_str!("../examples/orbit.rs")]
//! ```
//!
//! # Changing a run
//!
//! ```no_run
#![doc = include_str!("../examples/cluster.rs")]
//! ```

#![deny(missing_docs)]
#![cfg_attr(not(test), deny(unused_crate_dependencies))]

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

pub use api::{Body, Simulation, Source};
pub use base::error::Error;

/// Runs the `masscloud` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
