//! Composing pictures offscreen, and getting them out.

mod canvas;
mod encoders;
mod film;
mod read_back;
mod reel;
mod shutter;
mod studio;
#[cfg(test)]
mod tests;

pub(crate) use canvas::Canvas;
pub(crate) use encoders::{
    Choice, Format, GIF_FPS, Plan, Quality, describe as describe_encoders, gif_size, has_two_mp4_encoders,
};
pub(crate) use film::{Film, Projector};
pub(crate) use read_back::{Picture, ReadBack};
pub(crate) use reel::{Developing, Reel};
pub(crate) use shutter::Sampling;
pub(crate) use studio::{Staging, Studio};
