//! A plot that has been laid out, as a list of plain shapes. egui paints it, and `svg` writes it.

use crate::overlay::typeset;
use egui::epaint::TextShape;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use std::f32::consts::FRAC_PI_2;

pub(crate) type Drawing = Vec<Mark>;

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    /// `dashes` are the lengths of the dashes and gaps in turn, or none for a solid line.
    Line {
        points: Vec<Pos2>,
        stroke: Stroke,
        dashes: Vec<f32>,
    },
    /// A convex polygon.
    Polygon(Vec<Pos2>, Color32),
    Rect(Rect, Color32),
    Circle(Pos2, f32, Color32),
    Text(Text),
}

#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub(super) text: String,
    pub(super) at: Pos2,
    pub(super) anchor: Align2,
    pub(super) points: f32,
    pub(super) color: Color32,
    /// Whether the text reads upward, turned about `at`.
    pub(super) is_upright: bool,
}

impl Mark {
    pub(super) fn line(points: impl Into<Vec<Pos2>>, stroke: Stroke) -> Self {
        Self::Line { points: points.into(), stroke, dashes: Vec::new() }
    }
}

/// About how wide a text is. A viewer of an SVG file chooses its own font, so no layout may depend on exact widths.
pub(super) fn text_width(text: &str, points: f32) -> f32 {
    0.53 * points * text.chars().count() as f32
}

pub(crate) fn paint(drawing: Drawing, painter: &Painter) {
    painter.extend(Vec::from_iter(drawing.into_iter().map(|mark| shape(mark, painter))));
}

fn shape(mark: Mark, painter: &Painter) -> Shape {
    match mark {
        Mark::Line { points, stroke, dashes } if dashes.is_empty() => Shape::line(points, stroke),
        Mark::Line { points, stroke, dashes } => {
            let (dashes, gaps): (Vec<f32>, Vec<f32>) =
                dashes.as_chunks().0.iter().map(|&[dash, gap]| (dash, gap)).unzip();
            // egui snaps a lone segment to the pixels, which would make the dashes wobble.
            let unsnapped = |dash: Shape| match dash {
                Shape::LineSegment { points, stroke } => Shape::line(points.to_vec(), stroke),
                other => other,
            };
            Shape::Vec(
                Shape::dashed_line_with_offset(&points, stroke, &dashes, &gaps, 0.0)
                    .into_iter()
                    .map(unsnapped)
                    .collect(),
            )
        }
        Mark::Polygon(corners, color) => Shape::convex_polygon(corners, color, Stroke::NONE),
        Mark::Rect(rect, color) => Shape::rect_filled(rect, 0, color),
        Mark::Circle(center, radius, color) => Shape::circle_filled(center, radius, color),
        Mark::Text(Text { text, at, anchor, points, color, is_upright }) => {
            let mut job = LayoutJob::default();
            typeset::append(&mut job, &text, &TextFormat::simple(FontId::proportional(points), color));
            let galley = painter.layout_job(job);
            let corner = anchor.anchor_size(Pos2::ZERO, galley.size()).min.to_vec2();
            let (corner, angle) =
                if is_upright { (vec2(corner.y, -corner.x), -FRAC_PI_2) } else { (corner, 0.0) };
            TextShape::new(at + corner, galley, color).with_angle(angle).into()
        }
    }
}
