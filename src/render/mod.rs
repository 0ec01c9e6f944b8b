//! Draws a frame. It knows no physics, and a picture depends only on frame, camera and look.

mod camera;
mod figure;
mod fills;
mod pass;
mod plate;
mod room;
mod stars;
#[cfg(test)]
mod tests;

pub(crate) use fills::Fills;
pub(crate) use stars::size_limits;

use crate::gpu::Gpu;
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;

/// Holds sRGB values, written by the shader so that it can dither them.
pub(crate) const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Every kind of layer, from the back to the front. To add one, write its file and list it here.
const LAYERS: &[LayerKind] = &[stars::ON_CPU, stars::ON_GPU, plate::KIND, room::KIND, figure::KIND];

struct LayerKind {
    /// Whether a frame has anything for this kind to draw on an adapter.
    is_in: fn(&Gpu, &Frame, &Look) -> bool,
    /// Compiles the layer's shaders, which happens when a frame first needs them.
    new: fn(&Gpu) -> Box<dyn LayerRenderer>,
}

trait LayerRenderer: Send + Sync {
    /// Uploads the layer and submits the passes that render it offscreen.
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look);

    /// Records the passes that draw the prepared layer into `target`.
    fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: Target<'_>);
}

#[derive(Clone, Copy)]
struct Target<'a> {
    picture: &'a wgpu::TextureView,
    /// Whether no layer has drawn into the picture yet, so that this one must fill it.
    is_blank: bool,
}

#[derive(Default)]
pub(crate) struct Renderer {
    /// A renderer for each entry of [`LAYERS`] that has been needed.
    renderers: [Option<Box<dyn LayerRenderer>>; LAYERS.len()],
    /// The entries of [`LAYERS`] that the prepared frame has.
    visible: Vec<usize>,
}

/// Whether a frame takes time mostly for its pixels, so that drawing fewer and enlarging them is faster. A figure's thin
/// lines would suffer, and the native stars cost less than a software driver's enlarging does.
pub(crate) fn gains_from_fewer_pixels(gpu: &Gpu, frame: &Frame) -> bool {
    frame.room.exists() || (frame.figure.is_empty() && !stars::are_on_cpu(gpu, frame))
}

impl Renderer {
    /// Prepares each layer of a frame. The view's size must be within [`size_limits`].
    pub(crate) fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        self.visible = (0..LAYERS.len()).filter(|&index| (LAYERS[index].is_in)(gpu, frame, look)).collect();
        for &index in &self.visible {
            let renderer = self.renderers[index].get_or_insert_with(|| (LAYERS[index].new)(gpu));
            renderer.prepare(gpu, frame, view, look);
        }
    }

    /// Draws the prepared frame into a picture of the view's size.
    pub(crate) fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, picture: &wgpu::TextureView) {
        for (order, renderer) in self.visible.iter().flat_map(|&index| &self.renderers[index]).enumerate() {
            renderer.draw(gpu, encoder, Target { picture, is_blank: order == 0 });
        }
    }
}
