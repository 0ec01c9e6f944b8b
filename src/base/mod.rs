//! Plain data and helpers that every other module may use.

pub(crate) mod assets;
pub(crate) mod bodies;
pub(crate) mod cancellation;
pub(crate) mod change;
pub(crate) mod color;
pub(crate) mod curve;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod memory;
pub(crate) mod objects;
pub(crate) mod panics;
pub(crate) mod params;
pub(crate) mod piecewise_linear;
pub(crate) mod progress;
pub(crate) mod random;
pub(crate) mod state;
pub(crate) mod text;
pub(crate) mod threads;
pub(crate) mod units;
