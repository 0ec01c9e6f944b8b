//! Taking pictures of a run with no window. Every star is drawn, however slow the adapter.

use super::{Canvas, Picture};
use crate::camera::{Camera, Viewport};
use crate::director::Director;
use crate::error::{Error, Result};
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::look::Look;
use crate::overlay::Overlay;
use crate::render;

/// The overlay is laid out as for a picture whose shorter side has this many points.
const LAYOUT_POINTS: f32 = 720.0;

pub(crate) struct Studio<'a> {
    gpu: &'a Gpu,
    size: [u32; 2],
    canvas: Canvas,
    egui: egui::Context,
    frame: Frame,
}

impl<'a> Studio<'a> {
    pub(crate) fn new(gpu: &'a Gpu, size: [u32; 2]) -> Result<Self> {
        let (most_pixels, longest_side) = render::size_limits(gpu);
        let [width, height] = size;
        if u64::from(width) * u64::from(height) > most_pixels || width.max(height) > longest_side {
            return Err(Error::input(format!(
                "{width}x{height} is too large for this adapter; keep --size within {:.1} million pixels and {longest_side} a side",
                (most_pixels / 100_000) as f64 / 10.0
            )));
        }
        Ok(Self {
            gpu,
            size,
            canvas: Canvas::new(gpu),
            egui: egui::Context::default(),
            frame: Frame::default(),
        })
    }

    pub(crate) fn shoot(&mut self, director: &Director, camera: &Camera) -> Result<Picture> {
        director.fill(usize::MAX, &mut self.frame);
        let (view, look) = (camera.view(Viewport::whole(self.size)), Look::of(director.run().asked()));
        self.canvas.expose(self.gpu, &self.frame, &view, &look);

        let overlay =
            Overlay { frame: &self.frame, view: &view, look: &look, units: director.run().source().units() };
        let interface = (!overlay.is_empty()).then(|| {
            let [width, height] = self.size.map(|side| side as f32);
            let pixels_per_point = (width.min(height) / LAYOUT_POINTS).max(0.7);
            let area =
                egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(width, height) / pixels_per_point);
            let mut input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
            input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
                Some(pixels_per_point);
            (&self.egui, self.egui.run_ui(input, |ui| overlay.paint(ui.painter(), area)))
        });
        self.canvas.compose(self.gpu, interface);
        self.canvas.read(self.gpu)
    }
}
