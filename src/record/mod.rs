//! Composing pictures offscreen, and getting them out.

mod canvas;
mod png;
mod studio;

pub(crate) use canvas::{Canvas, Picture};
pub(crate) use png::write_png;
pub(crate) use studio::Studio;
