//! The one plot system. A plot is laid out as a [`Drawing`], which the window, videos, PNG and SVG files all show.

mod axes;
mod curves;
mod drawing;
mod page;
mod svg;
#[cfg(test)]
mod tests;

pub(crate) use axes::Axes;
pub(crate) use curves::CurvePainter;
pub(crate) use drawing::{Drawing, paint};
pub(crate) use page::PlotPage;

use super::INK;
use super::text_painter::FAINT;
use crate::view::plot_choices;
use crate::view::plot_panel::{Curve, CurveStyle, Plot};
use drawing::{Mark, Text, text_width};
use egui::{Align2, Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};

/// The sizes of text, in points at a scale of 1.
const LABEL: f32 = 13.0;
const NUMBER: f32 = 11.0;
const NAME: f32 = 12.0;
/// The heights of a row of the legend and of the lane for the numbers, in points.
const ROW: f32 = 16.0;
const NUMBERS: f32 = 17.0;
/// The length of a curve's sample in the legend, and the room that it takes with the gaps around its name.
const SAMPLE: (f32, f32) = (19.0, 32.0);

/// Where the parts of a plot have been drawn, for the pointer.
#[derive(Clone, Debug)]
pub(crate) struct PlotRegion {
    pub(crate) key: &'static str,
    pub(crate) area: Rect,
    pub(crate) axes: Axes,
    /// Each entry of the legend, with its curve's word in the settings.
    pub(crate) legend: Vec<(Rect, String)>,
    pub(crate) is_large: bool,
}

#[derive(Clone, Copy)]
pub(super) struct PlotStyle {
    pub(super) scale: f32,
    /// A large plot has its labels along the axes, as in a paper. A small one saves that room.
    pub(super) is_large: bool,
    /// Thick lines and bright numbers, for a projector.
    pub(super) is_bold: bool,
    pub(super) is_on_paper: bool,
}

/// The curves of the legend, each with its place in points and its row. A comparison names each curve once.
fn legend(plot: &Plot, width: f32) -> Vec<(&Curve, f32, usize)> {
    let is_listed = |own: &&Curve| {
        let repeats =
            own.is_side_b && plot.curves.iter().any(|other| !other.is_side_b && other.name == own.name);
        !own.name.is_empty() && !repeats
    };
    let (mut left, mut row) = (0.0, 0);
    let place = |curve| {
        if left > 0.0 && left + entry_width(curve) > width + SAMPLE.1 - SAMPLE.0 {
            (left, row) = (0.0, row + 1);
        }
        left += entry_width(curve);
        (curve, left - entry_width(curve), row)
    };
    plot.curves.iter().filter(is_listed).map(place).collect()
}

fn entry_width(curve: &Curve) -> f32 {
    SAMPLE.1 + text_width(&curve.name, NAME)
}

fn legend_height(plot: &Plot, width: f32) -> f32 {
    legend(plot, width).last().map_or(0.0, |&(.., row)| ROW * (row + 1) as f32)
}

/// The height of all but the curves' own box in a small plot of this width, in points.
pub(super) fn trim(plot: &Plot, width: f32) -> f32 {
    ROW + 3.0 + NUMBERS + legend_height(plot, width)
}

impl PlotStyle {
    fn text(&self, text: &str, (at, anchor): (Pos2, Align2), points: f32, color: Color32) -> Text {
        let color = if color == FAINT && (self.is_bold || self.is_large) { INK } else { color };
        // The font has only the second of the two signs for the Sun.
        Text {
            text: text.replace('☉', "⊙"),
            at,
            anchor,
            points: points * self.scale,
            color,
            is_upright: false,
        }
    }

    pub(super) fn draw(&self, plot: &Plot, area: Rect, drawing: &mut Drawing) -> PlotRegion {
        let (scale, width) = (self.scale, area.width() / self.scale);
        let [top, bottom] = match self.is_large {
            true => [legend_height(plot, width - 64.0) + 8.0, NUMBERS + ROW + 6.0],
            false => [ROW + 3.0, NUMBERS + legend_height(plot, width)],
        };
        let mut rect = area.with_min_y(area.top() + scale * top).with_max_y(area.bottom() - scale * bottom);
        let has_markers =
            plot.shown_curves().any(|own| matches!(own.style, CurveStyle::Markers | CurveStyle::Dots));
        let is_phase = plot.x.least.as_ref().is_some_and(|least| *least.start() < 0.0);
        let fitted = Axes::fit(plot, rect, [if is_phase || has_markers { 0.04 } else { 0.0 }, 0.07]);
        let y_ticks = fitted.y.ticks(rect.height() / scale / if self.is_large { 36.0 } else { 21.0 });
        let widest = y_ticks.iter().map(|(_, number)| text_width(number, NUMBER) + 4.0).fold(36.0, f32::max);
        rect.min.x += scale * (widest + if self.is_large { 24.0 } else { 4.0 });
        let axes = Axes { rect, ..fitted };
        self.frame(plot, (area, axes), y_ticks, drawing);

        let line_width = scale * if self.is_bold { 2.2 } else { 1.5 };
        let curves = CurvePainter { plot, axes, line_width, is_on_paper: self.is_on_paper };
        curves.draw(drawing);
        if !plot.note.is_empty() {
            let corner = (rect.right_bottom() - scale * vec2(6.0, 4.0), Align2::RIGHT_BOTTOM);
            drawing.push(Mark::Text(self.text(&plot.note, corner, NAME, INK)));
        }
        let legend = match self.is_large {
            true => self.legend(&curves, pos2(rect.left(), area.top()), width - 64.0, drawing),
            false => self.legend(&curves, pos2(area.left(), rect.bottom() + scale * NUMBERS), width, drawing),
        };
        PlotRegion { key: plot.key, area, axes, legend, is_large: self.is_large }
    }

    /// Adds the background, the rulings with their numbers, and the labels.
    fn frame(
        &self,
        plot: &Plot,
        (area, axes): (Rect, Axes),
        y_ticks: Vec<(f32, String)>,
        drawing: &mut Drawing,
    ) {
        let (scale, rect) = (self.scale, axes.rect);
        let ruling =
            Stroke::new(scale.min(1.0), Color32::from_white_alpha(if self.is_bold { 44 } else { 24 }));
        drawing.push(Mark::Rect(rect, Color32::from_black_alpha(90)));
        let (x_label, y_label) = (&plot.x.label, &plot.y.label);
        let mut numbers_end = f32::INFINITY;
        if self.is_large {
            let upright =
                self.text(y_label, (pos2(area.left(), rect.center().y), Align2::CENTER_TOP), LABEL, INK);
            let level =
                self.text(x_label, (pos2(rect.center().x, area.bottom()), Align2::CENTER_BOTTOM), LABEL, INK);
            drawing.extend([Text { is_upright: true, ..upright }, level].map(Mark::Text));
            let corners =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
            drawing.push(Mark::line(corners, Stroke::new(0.8 * scale, FAINT)));
        } else {
            let corner = (rect.right_bottom() + scale * vec2(0.0, 2.0), Align2::RIGHT_TOP);
            drawing.push(Mark::Text(self.text(y_label, (area.left_top(), Align2::LEFT_TOP), LABEL, INK)));
            drawing.push(Mark::Text(self.text(x_label, corner, NAME, INK)));
            numbers_end = rect.right() - scale * (text_width(x_label, NAME) + 4.0);
        }
        let x_ticks = axes.x.ticks(rect.width() / scale / if self.is_large { 60.0 } else { 42.0 });
        let mut numbers_start = f32::NEG_INFINITY;
        for (share, number) in x_ticks {
            let (foot, half) =
                (rect.lerp_inside(vec2(share, 1.0)), scale * text_width(&number, NUMBER) / 2.0);
            drawing.push(Mark::line([foot, pos2(foot.x, rect.top())], ruling));
            if foot.x - half > numbers_start && foot.x + half < numbers_end {
                let place = (foot + scale * vec2(0.0, 3.0), Align2::CENTER_TOP);
                drawing.push(Mark::Text(self.text(&number, place, NUMBER, FAINT)));
                numbers_start = foot.x + half + 4.0 * scale;
            }
        }
        for (share, number) in y_ticks {
            let side = rect.lerp_inside(vec2(0.0, 1.0 - share));
            drawing.push(Mark::line([side, pos2(rect.right(), side.y)], ruling));
            let place = (side - scale * vec2(4.0, 0.0), Align2::RIGHT_CENTER);
            drawing.push(Mark::Text(self.text(&number, place, NUMBER, FAINT)));
        }
        if let Some(x) = plot.cursor.map(|x| axes.place([x, 0.0]).x).filter(|&x| rect.x_range().contains(x)) {
            drawing
                .push(Mark::line([pos2(x, rect.top()), pos2(x, rect.bottom())], Stroke::new(scale, FAINT)));
        }
    }

    /// A hidden curve has only its name, faintly.
    fn legend(
        &self,
        curves: &CurvePainter<'_>,
        corner: Pos2,
        width: f32,
        drawing: &mut Drawing,
    ) -> Vec<(Rect, String)> {
        let entry = |(curve, left, row): (&Curve, f32, usize)| {
            let size = self.scale * vec2(entry_width(curve), ROW);
            let rect = Rect::from_min_size(corner + self.scale * vec2(left, ROW * row as f32), size);
            let along = |points: f32| rect.left_center() + Vec2::X * points * self.scale;
            if curve.is_hidden {
                drawing.push(Mark::Circle(
                    along(SAMPLE.0 / 2.0),
                    2.0 * self.scale,
                    FAINT.gamma_multiply(0.5),
                ));
            } else {
                curves.sample(curve, [along(0.0), along(SAMPLE.0)], drawing);
            }
            let color = if curve.is_hidden { FAINT.gamma_multiply(0.6) } else { INK };
            drawing.push(Mark::Text(self.text(
                &curve.name,
                (along(SAMPLE.0 + 4.0), Align2::LEFT_CENTER),
                NAME,
                color,
            )));
            (rect, plot_choices::curve_word(curves.plot, curve))
        };
        legend(curves.plot, width).into_iter().map(entry).collect()
    }
}
