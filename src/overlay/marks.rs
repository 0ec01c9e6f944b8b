//! Axes, the scale bar and the center-of-mass marker.

use super::{INK, Overlay, label, round_below};
use crate::text;
use egui::{Align2, Color32, Painter, Pos2, Stroke, Vec2, vec2};
use glam::DVec3;

const AXES: [(&str, DVec3, Color32); 3] = [
    ("x", DVec3::X, Color32::from_rgb(240, 125, 115)),
    ("y", DVec3::Y, Color32::from_rgb(135, 210, 135)),
    ("z", DVec3::Z, Color32::from_rgb(125, 170, 255)),
];
const LONGEST_SCALE_BAR: f32 = 200.0;

/// A line with a dark rim, so that it shows on a bright core too.
fn line(painter: &Painter, ends: [Pos2; 2], color: Color32) {
    painter.line_segment(ends, Stroke::new(3.0, Color32::from_black_alpha(110)));
    painter.line_segment(ends, Stroke::new(1.3, color));
}

pub(super) fn axes(overlay: &Overlay<'_>, painter: &Painter) {
    let length = 0.7 / overlay.view.zoom;
    let Some(origin) = overlay.place(painter, DVec3::ZERO) else { return };
    for (name, direction, color) in AXES {
        let Some(tip) = overlay.place(painter, direction * length) else { continue };
        line(painter, [origin, tip], color);
        if origin.distance(tip) > 12.0 {
            label(painter, tip + 11.0 * (tip - origin).normalized(), Align2::CENTER_CENTER, name, color);
        }
    }
}

pub(super) fn center_of_mass(overlay: &Overlay<'_>, painter: &Painter) {
    let frame = overlay.frame;
    let Some(at) = overlay.place(painter, (frame.center_of_mass - frame.center) / frame.home_radius) else {
        return;
    };
    let color = Color32::from_rgb(110, 235, 215);
    painter.circle_stroke(at, 7.0, Stroke::new(3.0, Color32::from_black_alpha(110)));
    painter.circle_stroke(at, 7.0, Stroke::new(1.3, color));
    for direction in [Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y] {
        line(painter, [at + 4.0 * direction, at + 13.0 * direction], color);
    }
}

pub(super) fn scale_bar(overlay: &Overlay<'_>, painter: &Painter, left: Pos2) {
    let points_per_length =
        overlay.view.scale_px() / overlay.frame.home_radius / overlay.px_per_point(painter);
    let length = round_below(f64::from(LONGEST_SCALE_BAR) / points_per_length);
    let right = left + vec2((length * points_per_length) as f32, 0.0);
    line(painter, [left, right], INK);
    for end in [left, right] {
        line(painter, [end - vec2(0.0, 4.0), end + vec2(0.0, 4.0)], INK);
    }
    let caption = format!("{} {}", text::brief(length, 1), overlay.units.length);
    label(painter, left.lerp(right, 0.5) - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, caption.trim_end(), INK);
}
