//! Draws a frame. It knows no physics, and a picture depends only on frame, camera and look.

mod figure;
mod fills;
mod pass;
mod room;
mod shaders;
mod stage;
mod stars;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use fills::Fills;
pub(crate) use stars::targets::size_limits;

use crate::gpu::Gpu;
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use figure::Figures;
use room::Tracer;
use stars::Stars;

/// Holds sRGB values, written by the shader so that it can dither them.
pub(crate) const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Each part is made when it is first needed, since its shaders take a while.
#[derive(Default)]
pub(crate) struct Renderer {
    stars: Option<Stars>,
    figures: Option<Figures>,
    tracer: Option<Tracer>,
    shown: Part,
}

#[derive(Clone, Copy, Default)]
enum Part {
    #[default]
    Stars,
    Figure,
    Room,
}

impl Renderer {
    /// Takes in a frame. The view's size must be within [`size_limits`].
    pub(crate) fn expose(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        self.shown = if frame.figure.room.exists() {
            self.tracer.get_or_insert_with(|| Tracer::new(gpu)).expose(gpu, &frame.figure.room, view, look);
            Part::Room
        } else if frame.figure.is_empty() {
            self.stars.get_or_insert_with(|| Stars::new(gpu)).expose(gpu, frame, view, look);
            Part::Stars
        } else {
            self.figures.get_or_insert_with(|| Figures::new(gpu)).expose(gpu, frame, view, look);
            Part::Figure
        };
    }

    /// Turns the frame that it last took in into a picture of the same size.
    pub(crate) fn develop(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, picture: &wgpu::TextureView) {
        match self.shown {
            Part::Stars => self.stars.iter().for_each(|stars| stars.develop(gpu, encoder, picture)),
            Part::Figure => self.figures.iter().for_each(|figures| figures.develop(encoder, picture)),
            Part::Room => self.tracer.iter().for_each(|tracer| tracer.develop(gpu, encoder, picture)),
        }
    }
}
