//! Drawing pictures of a fixed size, apart from any window.

use super::Canvas;
use crate::base::error::{Error, Result};
use crate::base::units::Units;
use crate::director::Director;
use crate::gpu::Gpu;
use crate::overlay::plot::{self, PlotPage};
use crate::overlay::{self, Overlay, OverlayText};
use crate::render;
use crate::view::camera::{Camera, Viewport};
use crate::view::fit;
use crate::view::frame::Frame;
use crate::view::look::Look;
use egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};
use glam::DVec2;

/// All that a picture depends on besides its frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Staging {
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) words: OverlayText,
    pub(crate) units: Units,
}

impl Staging {
    pub(crate) fn of(director: &Director, camera: Camera) -> Self {
        let (settings, units) = (director.run().in_force(), director.run().shown_units());
        Self {
            camera,
            look: Look::of(&settings),
            words: OverlayText::of(&settings, director.shown_time(), units),
            units,
        }
    }
}

pub(crate) struct OffscreenRenderer {
    size: [u32; 2],
    canvas: Canvas,
    egui: egui::Context,
}

impl OffscreenRenderer {
    pub(crate) fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self> {
        let (most_pixels, longest_side) = render::size_limits(gpu);
        let [width, height] = size;
        if u64::from(width) * u64::from(height) > most_pixels || width.max(height) > longest_side {
            return Err(Error::input(format!(
                "{width}x{height} is too large for this adapter; keep the size within {:.1} million pixels and {longest_side} a side",
                (most_pixels / 100_000) as f64 / 10.0
            )));
        }
        Ok(Self::for_shapes(gpu, size))
    }

    /// A renderer that draws no scene, and so is free of the limits on one.
    pub(crate) fn for_shapes(gpu: &Gpu, size: [u32; 2]) -> Self {
        let mut canvas = Canvas::new(gpu);
        canvas.blank(gpu, size);
        let egui = egui::Context::default();
        overlay::install_fonts(&egui);
        Self { size, canvas, egui }
    }

    pub(crate) fn texture(&self) -> &wgpu::TextureView {
        self.canvas.texture()
    }

    pub(crate) fn draw(&mut self, gpu: &Gpu, frame: &Frame, staging: &Staging) {
        let Staging { camera, look, words, units } = staging;
        let mut viewport = Viewport::whole(self.size);
        let pixels_per_point = (viewport.fit_px as f32 / overlay::layout_points(look)).max(0.7);
        let (area, px_per_point) = (self.area(pixels_per_point), f64::from(pixels_per_point));
        let part = overlay::beside_plot_panel(frame, look, area, 1.0);
        if part != area || frame.side_b.is_some() {
            viewport = overlay::viewport(frame, self.size, [part, area], px_per_point);
        }
        let room_px = DVec2::new(part.width().into(), part.height().into()) * px_per_point;
        let view = camera.view(fit::framed(viewport, room_px, true, frame, camera, look));
        self.canvas.prepare(gpu, frame, &view, look);
        self.canvas.is_light = look.is_light;
        let overlay = Overlay { frame, view: &view, look, words, units: *units };
        if overlay.is_empty() {
            self.canvas.compose(gpu, None);
        } else {
            self.paint(gpu, pixels_per_point, |painter, area| drop(overlay.paint(painter, area, 1.0)));
        }
    }

    /// Draws a page of plots over the whole picture.
    pub(crate) fn draw_page(&mut self, gpu: &Gpu, page: &PlotPage, look: &Look) {
        self.canvas.is_light = look.is_light;
        let pixels_per_point = self.size[0] as f32 / page.size().x;
        self.paint(gpu, pixels_per_point, |painter, area| plot::paint(page.draw(area, 1.0).0, painter));
    }

    /// Shows another canvas, with black bars if its shape differs. `pointer` is a place on it as a
    /// share of its size, and whether a button is down.
    pub(crate) fn mirror(&mut self, gpu: &Gpu, picture: &wgpu::TextureView, pointer: Option<(Vec2, bool)>) {
        let size = vec2(picture.texture().width() as f32, picture.texture().height() as f32);
        self.canvas.blank(gpu, self.size);
        let inset = self.canvas.inset(gpu, picture);
        self.paint(gpu, 1.0, |painter, area| {
            // A side that was made even is cropped, which is sharper than scaling it.
            let place = match size - area.size() {
                Vec2 { x: 0.0..=1.0, y: 0.0..=1.0 } => Rect::from_min_size(Pos2::ZERO, size),
                _ => Rect::from_center_size(area.center(), size * (area.size() / size).min_elem()),
            };
            painter.image(inset, place, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), Color32::WHITE);
            if let Some((share, pressed)) = pointer {
                overlay::pointer(
                    painter,
                    place.lerp_inside(share),
                    pressed,
                    place.height() / overlay::LAYOUT_POINTS,
                );
            }
        });
    }

    fn area(&self, pixels_per_point: f32) -> Rect {
        Rect::from_min_size(Pos2::ZERO, Vec2::from(self.size.map(|side| side as f32)) / pixels_per_point)
    }

    fn paint(&mut self, gpu: &Gpu, pixels_per_point: f32, paint: impl Fn(&Painter, Rect)) {
        let area = self.area(pixels_per_point);
        let mut input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(pixels_per_point);
        let output = self.egui.run_ui(input, |ui| paint(ui.painter(), area));
        self.canvas.compose(gpu, Some((&self.egui, output)));
    }
}
