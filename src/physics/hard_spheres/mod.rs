//! Event-driven dynamics of hard spheres in a box, under uniform gravity.

pub(crate) mod barrier;
pub(crate) mod calendar_queue;
pub(crate) mod contact;
pub(crate) mod engine;
pub(crate) mod grid;
pub(crate) mod placement;
pub(crate) mod sphere;
