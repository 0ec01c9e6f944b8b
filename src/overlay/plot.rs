//! Paints plots: bare curves for the panel, and with labeled axes and a key for the picture.

use super::text_painter::{FAINT, TextPainter};
use super::{INK, rgb};
use crate::base::text;
use crate::view::plot_panel::{Axis, Curve, Plot};
use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

/// The lanes for the numbers and the labels, in points.
const LEFT: f32 = 40.0;
const TOP: f32 = 19.0;
const BOTTOM: f32 = 17.0;
const KEY_ROW: f32 = 15.0;

/// An axis's ends, as it is drawn: for a logarithmic one, in powers of ten.
struct Scale {
    low: f64,
    high: f64,
    logarithmic: bool,
    floor: f64,
}

impl Scale {
    fn of(axis: &Axis, values: impl Iterator<Item = f64>, padding: f64) -> Self {
        let mut scale = Self {
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            logarithmic: axis.logarithmic,
            floor: axis.floor,
        };
        let least = axis.least.iter().flat_map(|least| [*least.start(), *least.end()]);
        for value in values.chain(least).filter(|value| value.is_finite()) {
            (scale.low, scale.high) = (scale.low.min(scale.warp(value)), scale.high.max(scale.warp(value)));
        }
        if scale.low > scale.high {
            (scale.low, scale.high) = (0.0, 1.0);
        }
        // Only powers of ten are numbered.
        if scale.logarithmic && scale.high - scale.low < 2.0 {
            (scale.low, scale.high) = (scale.low.floor(), scale.high.ceil());
        }
        let (span, size) = (scale.high - scale.low, scale.high.abs().max(scale.low.abs()));
        let spare = if span > 1e-9 * size {
            padding * span
        } else if size > 1e-200 {
            0.1 * size
        } else {
            1.0
        };
        Self { low: scale.low - spare, high: scale.high + spare, ..scale }
    }

    fn warp(&self, value: f64) -> f64 {
        if self.logarithmic { value.max(self.floor).log10() } else { value }
    }

    fn share(&self, warped: f64) -> f32 {
        ((warped - self.low) / (self.high - self.low)) as f32
    }

    /// At most about this many round values, each as a share of the axis and as text.
    fn ticks(&self, most: f32) -> impl Iterator<Item = (f32, String)> {
        let least_step = (self.high - self.low) / f64::from(most.max(2.0));
        let steps = [1.0, 2.0, 2.5].map(|factor| text::round_below(factor * least_step));
        let step = steps.into_iter().find(|&step| step >= least_step).unwrap_or(steps[2]);
        let step = if self.logarithmic { least_step.ceil() } else { step };
        let counts = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
        counts.take(12).map(move |count| {
            let value = text::rounded(count as f64 * step, 12);
            let written = match value {
                0.0 => u8::from(self.logarithmic).to_string(),
                _ if self.logarithmic => format!("1e{value}"),
                _ if (1e-3..1e5).contains(&value.abs()) => value.to_string(),
                _ => format!("{value:e}"),
            };
            (self.share(value), written.replace('-', "−"))
        })
    }
}

/// A plot's data coordinates, mapped onto a rectangle of the screen.
pub(crate) struct Axes<'a> {
    plot: &'a Plot,
    rect: Rect,
    x: Scale,
    y: Scale,
}

impl<'a> Axes<'a> {
    /// Fits the axes around the plot's points. `padding` is the spare share at each end of x and of y.
    pub(crate) fn fit(plot: &'a Plot, rect: Rect, padding: [f64; 2]) -> Self {
        let points =
            || plot.curves.iter().flat_map(|curve| &curve.points).filter(|[x, y]| (x + y).is_finite());
        let x = Scale::of(&plot.x, points().map(|point| point[0]), padding[0]);
        let y = Scale::of(&plot.y, points().map(|point| point[1]), padding[1]);
        Self { plot, rect, x, y }
    }

    pub(crate) fn place(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.rect.lerp_inside(vec2(self.x.share(self.x.warp(x)), 1.0 - self.y.share(self.y.warp(y))))
    }

    /// The values at the bottom and the top of a linear y axis.
    pub(crate) fn y_range(&self) -> [f64; 2] {
        [self.y.low, self.y.high]
    }

    /// Paints the bars and then the lines, each with a dot at the cursor or at its end.
    pub(crate) fn paint_curves(&self, painter: &Painter, scale: f32, line_width: f32) {
        let (plot, place) = (self.plot, |point: [f64; 2]| self.place(point));
        let is_histogram = plot.curves.iter().any(|curve| curve.filled);
        let width = scale * line_width;
        let (bars, lines): (Vec<&Curve>, _) =
            plot.curves.iter().rev().partition(|own| own.filled && !own.is_dashed);
        for curve in bars.into_iter().chain(lines) {
            if curve.filled && !curve.is_dashed {
                for &[left, right] in curve.points.as_chunks().0 {
                    let bar = Rect::from_two_pos(place(left), place([right[0], 0.0]))
                        .shrink2(vec2(0.6 * scale, 0.0));
                    painter.rect_filled(bar, 0, rgb(curve.color).gamma_multiply(0.8));
                }
                continue;
            }
            for stretch in curve.points.split(|[x, y]| !(x + y).is_finite()) {
                let mut line: Vec<Pos2> = stretch.iter().map(|&point| place(point)).collect();
                line.dedup_by(|a, b| a.distance_sq(*b) < scale * scale);
                let stroke = Stroke::new(width, if curve.filled { INK } else { rgb(curve.color) });
                if curve.is_dashed {
                    painter.extend(Shape::dashed_line(&line, stroke, 4.0 * scale, 3.5 * scale));
                } else {
                    painter.add(Shape::line(line, stroke));
                }
            }
            let marked =
                marked_point(curve, plot.cursor).map(place).filter(|at| at.is_finite() && !is_histogram);
            let fill = if curve.is_dashed { Color32::BLACK } else { rgb(curve.color) };
            marked
                .map(|at| painter.circle(at, 1.5 * width, fill, Stroke::new(0.8 * width, rgb(curve.color))));
        }
    }
}

fn named(plot: &Plot) -> impl Iterator<Item = &Curve> {
    let is_first = |own: &&Curve| {
        !own.is_dashed || plot.curves.iter().all(|other| other.is_dashed || other.name != own.name)
    };
    plot.curves.iter().filter(|curve| !curve.name.is_empty()).filter(is_first)
}

/// Whether the key is short enough to stand beside the label of the y axis.
fn has_short_key(plot: &Plot) -> bool {
    let letters: usize = named(plot).map(|curve| curve.name.chars().count() + 4).sum();
    letters + plot.y.label.chars().count() <= 40
}

fn key_columns(plot: &Plot) -> usize {
    if named(plot).all(|curve| curve.name.chars().count() <= 8) { 4 } else { 3 }
}

/// The height of all but the curves' own box, in points.
pub(super) fn trim(plot: &Plot) -> f32 {
    let rows = if has_short_key(plot) { 0 } else { named(plot).count().div_ceil(key_columns(plot)) };
    TOP + BOTTOM + KEY_ROW * rows as f32
}

pub(super) fn paint(plot: &Plot, text_painter: &TextPainter<'_>, area: Rect) {
    let (painter, scale) = (text_painter.painter, text_painter.scale);
    let top_left = area.min + scale * vec2(LEFT, TOP);
    let inner = Rect::from_min_max(top_left, area.max - scale * vec2(0.0, trim(plot) - TOP));
    let is_phase = plot.x.least.as_ref().is_some_and(|least| *least.start() < 0.0);
    let axes = Axes::fit(plot, inner, [if is_phase { 0.05 } else { 0.0 }, 0.07]);
    let Axes { x, y, .. } = &axes;

    painter.rect_filled(inner, 3.0 * scale, Color32::from_black_alpha(90));
    let ruling = Stroke::new(scale, Color32::from_white_alpha(if text_painter.bold { 44 } else { 22 }));
    text_painter.write(area.left_top(), Align2::LEFT_TOP, &plot.y.label, 13.0, INK);
    let x_label = text_painter.write(
        inner.right_bottom() + scale * vec2(0.0, 2.0),
        Align2::RIGHT_TOP,
        &plot.x.label,
        12.0,
        INK,
    );
    for (share, number) in x.ticks(inner.width() / scale / 42.0) {
        let foot = inner.lerp_inside(vec2(share, 1.0));
        painter.vline(foot.x, inner.y_range(), ruling);
        if foot.x + scale * (6.0 + 3.2 * number.len() as f32) < x_label.left() {
            text_painter.write(foot + scale * vec2(0.0, 3.0), Align2::CENTER_TOP, &number, 11.0, FAINT);
        }
    }
    for (share, number) in y.ticks(inner.height() / scale / 21.0) {
        let side = inner.lerp_inside(vec2(0.0, 1.0 - share));
        painter.hline(inner.x_range(), side.y, ruling);
        text_painter.write(side - scale * vec2(4.0, 0.0), Align2::RIGHT_CENTER, &number, 11.0, FAINT);
    }
    if let Some(cursor) = plot.cursor {
        painter.vline(axes.place([cursor, 0.0]).x, inner.y_range(), Stroke::new(scale, FAINT));
    }
    axes.paint_curves(painter, scale, if text_painter.bold { 2.2 } else { 1.5 });
    key(plot, text_painter, area, inner.bottom() + scale * BOTTOM);
}

fn marked_point(curve: &Curve, cursor: Option<f64>) -> Option<[f64; 2]> {
    let Some(x) = cursor else { return curve.points.last().copied() };
    let pair = curve.points.windows(2).find(|pair| pair[0][0] <= x && x <= pair[1][0])?;
    Some([x, pair[0][1] + (pair[1][1] - pair[0][1]) * (x - pair[0][0]) / (pair[1][0] - pair[0][0])])
}

fn key(plot: &Plot, text_painter: &TextPainter<'_>, area: Rect, top: f32) {
    let (scale, columns, mut right) = (text_painter.scale, key_columns(plot), area.right());
    let curves: Vec<&Curve> = named(plot).collect();
    for (index, curve) in curves.iter().enumerate().rev() {
        let color = rgb(curve.color);
        let name = if has_short_key(plot) {
            text_painter.write(pos2(right, area.top() + scale), Align2::RIGHT_TOP, &curve.name, 12.0, color)
        } else {
            let (column, row) = ((index % columns) as f32, (index / columns) as f32);
            let left = area.left() + column * area.width() / columns as f32 + 10.0 * scale;
            text_painter.write(
                pos2(left, top + row * KEY_ROW * scale),
                Align2::LEFT_TOP,
                &curve.name,
                12.0,
                color,
            )
        };
        text_painter.painter.circle_filled(name.left_center() - scale * vec2(6.5, 0.0), 3.0 * scale, color);
        right = name.left() - 18.0 * scale;
    }
}
