//! The offscreen texture where scene, overlay and panel come together, for the window and for files alike.

use crate::camera::View;
use crate::color::Srgb;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::gpu::{self, Gpu};
use crate::look::Look;
use crate::render::{PICTURE_FORMAT, Renderer};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Picture {
    pub(crate) size: [u32; 2],
    /// Row by row from the top.
    pub(crate) pixels: Vec<Srgb>,
}

pub(crate) struct Canvas {
    renderer: Renderer,
    painter: egui_wgpu::Renderer,
    texture: wgpu::TextureView,
    exposed: bool,
}

impl Canvas {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            renderer: Renderer::new(gpu),
            painter: egui_wgpu::Renderer::new(&gpu.device, PICTURE_FORMAT, Default::default()),
            texture: gpu.texture("canvas", [1, 1], PICTURE_FORMAT),
            exposed: false,
        }
    }

    pub(crate) fn texture(&self) -> &wgpu::TextureView {
        &self.texture
    }

    fn size(&self) -> [u32; 2] {
        let texture = self.texture.texture();
        [texture.width(), texture.height()]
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
        let Some((context, mut output)) = interface else { return gpu.submit(encoder) };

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

    /// Waits for the picture and copies it to the host.
    pub(crate) fn read(&self, gpu: &Gpu) -> Result<Picture> {
        let [width, height] = self.size();
        let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            gpu.buffer("read-back", u64::from(row_bytes) * u64::from(height), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let (texture, mut encoder) = (self.texture.texture(), gpu.encoder());
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
        gpu.submit(encoder);
        gpu.finish()?;

        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|cause| Error::failure(format!("cannot read the picture back: {cause}")))?;
        let rows = bytes.chunks(row_bytes as usize).map(|row| &row.as_chunks::<4>().0[..width as usize]);
        let pixels = rows.flatten().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        Ok(Picture { size: [width, height], pixels })
    }
}
