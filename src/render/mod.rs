//! Draws a frame. It knows no physics, and a picture depends only on frame, camera and look.

mod figure;
mod pass;
mod shaders;
mod stars;
#[cfg(test)]
mod tests;

pub(crate) use stars::targets::size_limits;

use crate::camera::View;
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::look::Look;
use figure::Figures;
use stars::Stars;

/// Holds sRGB values, written by the shader so that it can dither them.
pub(crate) const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Each half is made when it is first needed, since its shaders take a while.
#[derive(Default)]
pub(crate) struct Renderer {
    stars: Option<Stars>,
    figures: Option<Figures>,
    shows_figure: bool,
}

impl Renderer {
    /// Takes in a frame. The view's size must be within [`size_limits`].
    pub(crate) fn expose(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        self.shows_figure = !frame.figure.is_empty();
        if self.shows_figure {
            self.figures.get_or_insert_with(|| Figures::new(gpu)).expose(gpu, frame, view, look);
        } else {
            self.stars.get_or_insert_with(|| Stars::new(gpu)).expose(gpu, frame, view, look);
        }
    }

    /// Turns the frame that it last took in into a picture of the same size.
    pub(crate) fn develop(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, picture: &wgpu::TextureView) {
        match (&self.figures, &self.stars) {
            (Some(figures), _) if self.shows_figure => figures.develop(encoder, picture),
            (_, Some(stars)) => stars.develop(gpu, encoder, picture),
            _ => {}
        }
    }
}
