//! The offscreen texture where scene, overlay and panel come together, for the window and for files alike.

use crate::camera::View;
use crate::frame::Frame;
use crate::gpu::{self, Gpu};
use crate::look::Look;
use crate::render::{PICTURE_FORMAT, Renderer};

pub(crate) struct Canvas {
    renderer: Renderer,
    painter: egui_wgpu::Renderer,
    texture: wgpu::TextureView,
    exposed: bool,
    inset: Option<egui::TextureId>,
}

impl Canvas {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            renderer: Renderer::default(),
            painter: egui_wgpu::Renderer::new(&gpu.device, PICTURE_FORMAT, Default::default()),
            texture: gpu.texture("canvas", [1, 1], PICTURE_FORMAT),
            exposed: false,
            inset: None,
        }
    }

    pub(crate) fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    fn size(&self) -> [u32; 2] {
        let texture = self.texture.texture();
        [texture.width(), texture.height()]
    }

    /// Lets egui paint another canvas's picture on this one. The name is always the same.
    pub(crate) fn inset(&mut self, gpu: &Gpu, picture: &wgpu::TextureView) -> egui::TextureId {
        let (painter, filter) = (&mut self.painter, wgpu::FilterMode::Linear);
        let id =
            *self.inset.get_or_insert_with(|| painter.register_native_texture(&gpu.device, picture, filter));
        painter.update_egui_texture_from_wgpu_texture(&gpu.device, picture, filter, id);
        id
    }

    /// Makes the scene black, which needs none of its shaders.
    pub(crate) fn blank(&mut self, gpu: &Gpu, size: [u32; 2]) {
        if size != self.size() {
            self.texture = gpu.texture("canvas", size, PICTURE_FORMAT);
        }
        self.exposed = false;
    }

    /// Takes a new scene. While it stays the same, [`Self::compose`] alone is enough.
    pub(crate) fn expose(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        self.blank(gpu, view.viewport.size_px.as_uvec2().to_array());
        self.renderer.expose(gpu, frame, view, look);
        self.exposed = true;
    }

    /// Draws the scene, and over it what egui has laid out.
    pub(crate) fn compose(&mut self, gpu: &Gpu, interface: Option<(&egui::Context, egui::FullOutput)>) {
        let mut encoder = gpu.encoder();
        if self.exposed {
            self.renderer.develop(gpu, &mut encoder, &self.texture);
        } else {
            gpu::render_pass(&mut encoder, &self.texture, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        }
        let Some((context, mut output)) = interface else {
            gpu.submit(encoder);
            return;
        };

        for (id, changes) in output.textures_delta.set.drain() {
            changes
                .iter()
                .for_each(|change| self.painter.update_texture(&gpu.device, &gpu.queue, id, change));
        }
        let meshes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        // The canvas is smaller than an enormous window.
        let pixels_per_point = self.size()[0] as f32 / context.viewport_rect().width();
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: self.size(), pixels_per_point };
        self.painter.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &meshes, &screen);
        let mut pass = gpu::render_pass(&mut encoder, &self.texture, wgpu::LoadOp::Load).forget_lifetime();
        self.painter.render(&mut pass, &meshes, &screen);
        drop(pass);
        gpu.submit(encoder);
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}
