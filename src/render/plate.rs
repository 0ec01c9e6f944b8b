//! The light theme's negative of the stars.

use super::pass::{self, ScreenPass};
use super::{LayerKind, LayerRenderer, PICTURE_FORMAT, Target, stars};
use crate::gpu::{Gpu, shader};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;

pub(super) const KIND: LayerKind = LayerKind {
    is_in: |_, frame, look| look.is_light && stars::has_stars(frame),
    new: |gpu| {
        let pass = ScreenPass::new(gpu, &shader!("plate"), "main", PICTURE_FORMAT);
        Box::new(Plate { pass, positive: gpu.texture("positive", [1, 1], PICTURE_FORMAT) })
    },
};

struct Plate {
    pass: ScreenPass,
    /// A copy of the stars, since a pass cannot read its own target.
    positive: wgpu::TextureView,
}

impl LayerRenderer for Plate {
    fn prepare(&mut self, gpu: &Gpu, _: &Frame, view: &View, _: &Look) {
        let size = view.viewport.size_px.as_uvec2().to_array();
        if size != [self.positive.texture().width(), self.positive.texture().height()] {
            self.positive = gpu.texture("positive", size, PICTURE_FORMAT);
        }
    }

    fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, Target { picture, .. }: Target<'_>) {
        let (from, to) = (picture.texture(), self.positive.texture());
        encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
        self.pass.run(gpu, encoder, &[(0, pass::texture(&self.positive))], picture, None);
    }
}
