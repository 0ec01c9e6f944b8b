//! Composing pictures offscreen, and getting them out.

mod canvas;
mod driver;
mod encoders;
mod film;
mod offscreen;
mod pipeline;
mod plot_file;
mod read_back;
mod shutter;
mod stills;
#[cfg(test)]
mod tests;

pub(crate) use canvas::Canvas;
pub(crate) use driver::FrameSource;
pub(crate) use encoders::{
    Choice, EncodeSettings, Format, GIF_FPS, Quality, describe as describe_encoders, gif_size,
    has_two_mp4_encoders, write_png,
};
pub(crate) use film::{Film, StopTests};
pub(crate) use offscreen::{OffscreenRenderer, Staging};
pub(crate) use pipeline::{EncodePipeline, PendingEncode};
pub(crate) use plot_file::{PLOT_EXTENSIONS, check_plots, write_plots};
pub(crate) use read_back::{Picture, ReadBack};
pub(crate) use shutter::Supersampling;
pub(crate) use stills::StillRenderer;
