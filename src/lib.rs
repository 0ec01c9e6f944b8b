//! masscloud, a real-time 3D gravity visualizer. docs/architecture.md explains the layers.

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
mod encoding;
mod error;
mod figure;
mod files;
mod flight;
mod formats;
mod frame;
mod gpu;
mod graph;
mod instruments;
mod interrupt;
mod lens;
mod look;
mod memory;
mod models;
mod overlay;
mod params;
mod random;
mod record;
mod render;
mod room;
mod scenes;
mod state;
mod text;
mod touch;
mod units;

/// Runs the `masscloud` command with this process's arguments.
pub fn main() -> std::process::ExitCode {
    cli::main()
}
