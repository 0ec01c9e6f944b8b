//! The line between the two sides of a comparison, and what each is.

use super::{INK, MARGIN};
use crate::base::change::Side;
use crate::view::camera::Viewport;
use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, Vec2, vec2};

const POINTS: f32 = 18.0;
const MOST_LINES: usize = 4;
const BADGE: f32 = 58.0;

/// The parts of `area` that sides A and B have.
pub(super) fn halves(area: Rect, viewport: Viewport, px_per_point: f64) -> [Rect; 2] {
    let cut = (viewport.panes()[1].0 / px_per_point).as_vec2();
    if viewport.twin_px.x > 0.0 {
        area.split_left_right_at_x(cut.x)
    } else {
        area.split_top_bottom_at_y(cut.y)
    }
    .into()
}

pub(super) fn divide(painter: &Painter, [a, b]: [Rect; 2]) {
    painter.line_segment([b.min, a.max], Stroke::new(1.0, Color32::from_white_alpha(46)));
}

/// Paints a side's letter, the kind of line that its curves have, and how it differs. `drop` leaves room
/// above.
pub(super) fn caption(
    painter: &Painter,
    side: Side,
    differences: &[String],
    area: Rect,
    (scale, drop): (f32, f32),
) {
    let mut lines: Vec<&str> = differences.iter().map(String::as_str).take(MOST_LINES).collect();
    lines.extend((differences.len() > MOST_LINES).then_some("…"));
    let (font, room) = (FontId::proportional(scale * POINTS), area.width() - scale * (BADGE + 2.0 * MARGIN));
    let words = painter.layout(lines.join("\n"), font.clone(), Color32::WHITE, room.max(1.0));
    let size = vec2(scale * BADGE + words.size().x, words.size().y.max(1.15 * scale * POINTS));
    let card = Rect::from_min_size(area.center_top() + vec2(-size.x / 2.0, scale * MARGIN + drop), size);
    painter.rect_filled(
        card.expand2(scale * vec2(12.0, 6.0)),
        10.0 * scale,
        Color32::from_rgba_unmultiplied(17, 19, 27, 215),
    );
    let letter = painter.text(card.min, Align2::LEFT_TOP, side, font, INK);
    let sample = [18.0, 46.0].map(|x| letter.left_center() + Vec2::X * x * scale);
    let stroke = Stroke::new(1.8 * scale, INK);
    match side {
        Side::A => _ = painter.line_segment(sample, stroke),
        Side::B => painter.extend(Shape::dashed_line(&sample, stroke, 6.0 * scale, 5.0 * scale)),
    }
    painter.galley(card.min + Vec2::X * scale * BADGE, words, Color32::WHITE);
}
