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

mod app;
mod bench;
mod board;
mod bodies;
mod camera;
mod change;
mod cli;
mod color;
mod compute;
mod curve;
mod director;
mod error;
mod figure;
mod files;
mod flight;
mod frame;
mod gpu;
mod graph;
mod instruments;
mod interrupt;
mod io;
mod lens;
mod look;
mod memory;
mod models;
mod overlay;
mod params;
mod pictures;
mod random;
mod record;
mod render;
mod room;
mod scenes;
mod simulation;
mod state;
mod text;
mod touch;
mod units;

pub use error::Error;
pub use simulation::{Body, Simulation, Source};

/// Runs the `masscloud` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
