//! Composing pictures offscreen, and getting them out.

mod canvas;
mod png;
mod studio;
#[cfg(test)]
mod tests;

pub(crate) use canvas::{Canvas, Picture};
pub(crate) use png::write_png;
pub(crate) use studio::Studio;
