//! The offscreen texture where scene, overlay and panel come together, for the window and for files alike.

use crate::gpu::{self, Gpu};
use crate::overlay;
use crate::render::{Fills, PICTURE_FORMAT, Renderer};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use std::cell::OnceCell;
use wgpu::util::{TextureBlitter, TextureBlitterBuilder};

pub(crate) struct Canvas {
    /// The second is for side B.
    renderers: [Renderer; 2],
    /// In a comparison each side is drawn on its own, and then copied to its corner.
    panes: Vec<(wgpu::Origin3d, wgpu::TextureView)>,
    /// The scene at a lower resolution, and the pass that enlarges it.
    reduced: Option<wgpu::TextureView>,
    enlarger: OnceCell<TextureBlitter>,
    painter: egui_wgpu::Renderer,
    fills: Fills,
    texture: wgpu::TextureView,
    exposed: bool,
    inset: Option<egui::TextureId>,
    /// Whether what egui paints, and a blank scene, are in the light theme.
    pub(crate) is_light: bool,
}

/// Returns the old picture if it has this size, or else a new one.
fn picture_of_size(gpu: &Gpu, size: [u32; 2], old: Option<wgpu::TextureView>) -> wgpu::TextureView {
    let old = old.filter(|old| [old.texture().width(), old.texture().height()] == size);
    old.unwrap_or_else(|| gpu.texture("pane", size, PICTURE_FORMAT))
}

impl Canvas {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            renderers: Default::default(),
            panes: Vec::new(),
            reduced: None,
            enlarger: OnceCell::new(),
            painter: egui_wgpu::Renderer::new(&gpu.device, PICTURE_FORMAT, Default::default()),
            fills: Fills::new(gpu),
            texture: gpu.texture("canvas", [1, 1], PICTURE_FORMAT),
            exposed: false,
            inset: None,
            is_light: false,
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

    /// Makes the scene empty, which needs none of its shaders.
    pub(crate) fn blank(&mut self, gpu: &Gpu, size: [u32; 2]) {
        if size != self.size() {
            self.texture = gpu.texture("canvas", size, PICTURE_FORMAT);
        }
        self.exposed = false;
    }

    /// Takes a new scene. While it stays the same, [`Self::compose`] alone is enough.
    pub(crate) fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        self.prepare_at(gpu, frame, view, look, 1.0);
    }

    /// Takes a scene that is drawn at a share of the view's width and height, and then enlarged.
    pub(crate) fn prepare_at(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look, resolution: f64) {
        self.blank(gpu, view.viewport.size_px.as_uvec2().to_array());
        let view = &view.reduced(resolution);
        let (size, old) = (view.viewport.size_px.as_uvec2().to_array(), self.reduced.take());
        self.reduced = (size != self.size()).then(|| picture_of_size(gpu, size, old));
        self.exposed = true;
        let Some(side_b) = frame.side_b.as_deref().filter(|_| view.viewport.size_px.min_element() > 1.0)
        else {
            (self.panes, self.renderers[1]) = Default::default();
            return self.renderers[0].prepare(gpu, frame, view, look);
        };
        let mut old = std::mem::take(&mut self.panes).into_iter().map(|(_, picture)| picture);
        for ((corner, viewport), (renderer, frame)) in
            view.viewport.panes().into_iter().zip(self.renderers.iter_mut().zip([frame, side_b]))
        {
            renderer.prepare(gpu, frame, &View { viewport, ..*view }, look);
            let (size, [x, y]) = (viewport.size_px.as_uvec2().to_array(), corner.as_uvec2().to_array());
            self.panes.push((wgpu::Origin3d { x, y, z: 0 }, picture_of_size(gpu, size, old.next())));
        }
    }

    fn draw_scene(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let scene = self.reduced.as_ref().unwrap_or(&self.texture);
        if self.panes.is_empty() {
            self.renderers[0].draw(gpu, encoder, scene);
        }
        for (renderer, &(origin, ref picture)) in self.renderers.iter().zip(&self.panes) {
            renderer.draw(gpu, encoder, picture);
            let place = wgpu::TexelCopyTextureInfo { origin, ..scene.texture().as_image_copy() };
            encoder.copy_texture_to_texture(
                picture.texture().as_image_copy(),
                place,
                picture.texture().size(),
            );
        }
        if self.reduced.is_some() {
            let new = || {
                TextureBlitterBuilder::new(&gpu.device, PICTURE_FORMAT)
                    .sample_type(wgpu::FilterMode::Linear)
                    .build()
            };
            self.enlarger.get_or_init(new).copy(&gpu.device, encoder, scene, &self.texture);
        }
    }

    /// Draws the scene, and over it what egui has laid out.
    pub(crate) fn compose(&mut self, gpu: &Gpu, interface: Option<(&egui::Context, egui::FullOutput)>) {
        let mut encoder = gpu.encoder();
        if self.exposed {
            self.draw_scene(gpu, &mut encoder);
        } else {
            gpu::render_pass(
                &mut encoder,
                &self.texture,
                wgpu::LoadOp::Clear(if self.is_light { wgpu::Color::WHITE } else { wgpu::Color::BLACK }),
            );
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
        // The canvas is smaller than an enormous window.
        let pixels_per_point = self.size()[0] as f32 / context.viewport_rect().width();
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: self.size(), pixels_per_point };
        let points = egui::Vec2::from(self.size().map(|side| side as f32)) / pixels_per_point;
        if self.is_light {
            overlay::lighten(&mut output.shapes);
        }
        self.fills.take_over(gpu, &mut output.shapes, points, output.pixels_per_point);
        let meshes = context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let upload = || self.painter.update_buffers(&gpu.device, &gpu.queue, &mut encoder, &meshes, &screen);
        if gpu.unless_lost(upload).is_none() {
            return output.textures_delta.free.clear();
        }
        let mut pass = gpu::render_pass(&mut encoder, &self.texture, wgpu::LoadOp::Load).forget_lifetime();
        self.painter.render(&mut pass, &meshes, &screen);
        drop(pass);
        gpu.submit(encoder);
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}
