//! The built program, used as people use it, with no X server and no ffmpeg. One test binary, because each costs a link.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod data;
mod gas;
mod gpu;
mod gravity;
mod install;
mod laboratory;
mod labs;
mod layers;
mod library;
mod overwriting;
mod plots;
mod released;
mod spheres;
mod stored;
