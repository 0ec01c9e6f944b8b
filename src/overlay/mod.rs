//! The text and plots that are drawn over the scene and belong in a picture of it. They use egui, with no window.

mod fans;
mod legend;
mod marks;
pub(crate) mod plot;
mod plot_panel;
mod sides;
mod tags;
mod text_painter;
mod theme;
mod titles;
mod traces;
mod typeset;
mod words;

pub(crate) use marks::pointer;
pub(crate) use theme::lighten;
pub(crate) use words::OverlayText;

use crate::base::change::Side;
use crate::base::color::Srgb;
use crate::base::units::Units;
use crate::view::camera::{View, Viewport};
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::plot_panel::{Plot, plots};
use egui::{Align2, Color32, FontFamily, FontId, Painter, Pos2, Rect, vec2};
use glam::{DVec2, DVec3};
use plot::{PlotPage, PlotRegion};

/// The overlay is laid out as for a picture whose shorter side has this many points.
pub(crate) const LAYOUT_POINTS: f32 = 720.0;
/// The layout size in presentation mode, which makes all text larger.
const PRESENTATION_POINTS: f32 = 540.0;
const LABEL_FONT: FontId = FontId::proportional(14.0);
const INK: Color32 = Color32::from_rgb(222, 226, 235);
const MARGIN: f32 = 24.0;
/// How much larger the text and lines of an enlarged plot are.
const ENLARGED_SCALE: f32 = 1.5;
/// Beside the plot panel, a scene fills this much more of the width than a galaxy would.
const SNUGGER: f32 = 1.17;

/// The scene as the overlay sees it.
#[derive(Clone, Copy)]
pub(crate) struct Overlay<'a> {
    pub(crate) frame: &'a Frame,
    pub(crate) view: &'a View,
    pub(crate) look: &'a Look,
    pub(crate) words: &'a OverlayText,
    pub(crate) units: Units,
}

impl Overlay<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        !(self.look.axes || self.look.scale_bar || self.look.center_marker || self.frame.legend.is_some())
            && (!self.look.names || self.frame.labels.is_empty())
            && self.words.is_empty()
            && !self.frame.has_solids()
            && self.frame.plot_panel.is_empty()
            && self.frame.traces.is_empty()
            && self.frame.side_b.is_none()
    }

    /// The plot panel and legends keep inside `whole`. `preview` is 1, or less in a smaller preview of a video.
    pub(crate) fn paint(&self, painter: &Painter, whole: Rect, preview: f32) -> Vec<PlotRegion> {
        let area = beside_plot_panel(self.frame, self.look, whole, preview);
        // In a small picture the caption comes down, and the legend does not shrink.
        let scale = (whole.size().min_elem() / layout_points(self.look)).max(0.2);
        if let Some(plot) = plots(&self.frame.plot_panel).find(|plot| plot.is_enlarged) {
            return self.enlarged(plot, painter, whole, scale);
        }
        if let Some(side_b) = &self.frame.side_b {
            let halves = sides::halves(area, self.view.viewport, self.px_per_point(painter));
            sides::divide(painter, halves);
            for ((side, frame), half) in Side::BOTH.into_iter().zip([self.frame, side_b]).zip(halves) {
                let (view, painter) = (&self.view.of_side(side), &painter.with_clip_rect(half));
                Overlay { frame, view, ..*self }.mark(painter, half);
                let drop = if half.top() == area.top() { scale * self.words.readout_height() } else { 0.0 };
                sides::caption(painter, side, &frame.differences, half, (scale, drop));
            }
        } else {
            self.mark(painter, area);
        }
        if self.look.scale_bar {
            marks::scale_bar(self, painter, area.left_bottom() + vec2(MARGIN, -MARGIN));
        }
        let place = plot_panel::place(whole, preview);
        let regions =
            (area != whole).then(|| plot_panel::paint(&self.frame.plot_panel, painter, place, self.look));
        let lift = if self.frame.legend.is_some() && scale < 0.99 { 1.5 * MARGIN } else { 0.0 };
        self.words.paint(painter, area.with_max_y(area.bottom() - lift), scale);
        if self.words.title_overlay.darkness > 0.0 {
            painter.rect_filled(
                painter.clip_rect(),
                0,
                Color32::BLACK.gamma_multiply(self.words.title_overlay.darkness),
            );
        }
        regions.unwrap_or_default()
    }

    /// Paints one plot in place of the scene.
    fn enlarged(&self, plot: &Plot, painter: &Painter, area: Rect, scale: f32) -> Vec<PlotRegion> {
        let page = PlotPage::new(vec![plot.clone()], &self.words.caption, self.units, *self.look);
        let (drawing, regions) = page.draw(area, ENLARGED_SCALE * scale);
        painter.rect_filled(painter.clip_rect(), 0, page.background());
        plot::paint(drawing, painter);
        regions
    }

    /// Paints all that belongs to one side of a comparison.
    fn mark(&self, painter: &Painter, area: Rect) {
        fans::paint(self, painter);
        tags::paint(self, painter, area);
        traces::paint(self, painter);
        if self.look.axes {
            marks::axes(self, painter);
        }
        if self.look.names {
            marks::names(self, painter);
        }
        if self.look.center_marker {
            marks::center_of_mass(self, painter);
        }
        if let Some(legend) = &self.frame.legend {
            let corner = area.right_bottom() - vec2(MARGIN, MARGIN);
            let is_on_plate = self.look.is_light && self.frame.stars.star_count() > 0;
            legend::paint(legend, self.units, painter, corner, [self.frame.room.exists(), is_on_plate]);
        }
    }

    /// The scene's pixels per egui point.
    fn px_per_point(&self, painter: &Painter) -> f64 {
        self.view.viewport.size_px.x / f64::from(painter.ctx().viewport_rect().width())
    }

    /// Where a point of the camera's space appears.
    fn place(&self, painter: &Painter, point: DVec3) -> Option<Pos2> {
        let place = (self.view.project(point)? / self.px_per_point(painter)).as_vec2();
        Some(Pos2::new(place.x, place.y))
    }
}

/// The shorter side of a picture, in points.
pub(crate) fn layout_points(look: &Look) -> f32 {
    if look.present { PRESENTATION_POINTS } else { LAYOUT_POINTS }
}

/// The part of a picture beside the plot panel, which the scene is fitted into.
pub(crate) fn beside_plot_panel(frame: &Frame, look: &Look, area: Rect, preview: f32) -> Rect {
    match plot_panel::place(area, preview).0 {
        _ if !look.plot_panel || frame.plot_panel.is_empty() => area,
        column if column.top() == area.top() => area.with_max_x(column.left()),
        foot => area.with_max_y(foot.top()),
    }
}

/// The viewport that fits the scene into the part of a picture's `whole` area that the plot panel leaves.
/// Two sides go beside each other, unless they would be much larger above each other.
pub(crate) fn viewport(
    frame: &Frame,
    size_px: [u32; 2],
    [part, whole]: [Rect; 2],
    px_per_point: f64,
) -> Viewport {
    let in_px = |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into()) * px_per_point;
    let toward_b = match frame.side_b {
        None => egui::Vec2::ZERO,
        Some(_) if part.width() > 1.15 * part.height() => vec2(part.width() / 2.0, 0.0),
        Some(_) => vec2(0.0, part.height() / 2.0),
    };
    let is_snug = (part != whole || frame.side_b.is_some()) && frame.has_solids();
    let room = (part.size() - toward_b) * vec2(if is_snug { SNUGGER } else { 1.0 }, 1.0);
    // The offset is snapped so that both sides have the same alignment to the pixels.
    let snap = |px: DVec2| if frame.side_b.is_some() { px.round() } else { px };
    Viewport {
        center_px: snap(in_px(part.center().to_vec2() - toward_b / 2.0)),
        fit_px: Viewport::fit_in(in_px(room)),
        twin_px: snap(in_px(toward_b)),
        ..Viewport::whole(size_px)
    }
}

fn rgb([red, green, blue]: Srgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// The usual font has no arrows and few symbols, so it falls back on the monospaced one.
pub(crate) fn install_fonts(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    let monospaced = fonts.families.get(&FontFamily::Monospace).and_then(|names| names.first()).cloned();
    fonts.families.entry(FontFamily::Proportional).or_default().extend(monospaced);
    context.set_fonts(fonts);
}

/// Text with a shadow, so that it reads against stars.
fn label(painter: &Painter, at: Pos2, anchor: Align2, text: &str, color: Color32) {
    let font = LABEL_FONT;
    painter.text(
        at + vec2(1.0, 1.0),
        anchor,
        text,
        font.clone(),
        Color32::from_black_alpha(color.a().min(220)),
    );
    painter.text(at, anchor, text, font, color);
}
