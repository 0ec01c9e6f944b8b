//! Axes, names, the scale bar, the center-of-mass marker and the pointer.

use super::{INK, Overlay, label};
use crate::base::text;
use crate::base::units::Dimension;
use egui::{Align2, Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};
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

pub(super) fn names(overlay: &Overlay<'_>, painter: &Painter) {
    for named in &overlay.frame.labels {
        let below = (named.position + overlay.view.down * named.radius) / overlay.frame.home_radius;
        let Some(at) = overlay.place(painter, below) else { continue };
        label(painter, at, Align2::CENTER_TOP, named.name, INK.gamma_multiply(named.opacity));
        if let Some(distance) = named.distance {
            let away = format!(
                "{} {} away",
                text::brief(distance * overlay.units.factor(Dimension::Length), 3),
                overlay.units.length
            );
            label(
                painter,
                at + vec2(0.0, 18.0),
                Align2::CENTER_TOP,
                &away,
                INK.gamma_multiply(0.7 * named.opacity),
            );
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
    let points_per_length = overlay.view.scale_px()
        / (overlay.frame.home_radius * overlay.units.factor(Dimension::Length))
        / overlay.px_per_point(painter);
    let length = text::round_below(f64::from(LONGEST_SCALE_BAR) / points_per_length);
    let right = left + vec2((length * points_per_length) as f32, 0.0);
    line(painter, [left, right], INK);
    for end in [left, right] {
        line(painter, [end - vec2(0.0, 4.0), end + vec2(0.0, 4.0)], INK);
    }
    let caption = format!("{} {}", text::brief(length, 1), overlay.units.length);
    label(painter, left.lerp(right, 0.5) - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, caption.trim_end(), INK);
}

/// The mouse's arrow, for a video, which the system's own never gets into.
pub(crate) fn pointer(painter: &Painter, tip: Pos2, pressed: bool, scale: f32) {
    let scale = scale.max(1.0);
    if pressed {
        painter.circle(
            tip,
            13.0 * scale,
            Color32::from_white_alpha(40),
            Stroke::new(1.5 * scale, Color32::from_white_alpha(170)),
        );
    }
    let outline =
        [(0.0, 0.0), (12.5, 12.5), (7.3, 12.8), (10.0, 19.0), (7.2, 20.2), (4.5, 13.9), (0.0, 17.5)];
    let corners = outline.map(|(x, y)| tip + scale * vec2(x, y));
    for part in [&[0, 1, 2][..], &[0, 2, 3, 4, 5], &[0, 5, 6]] {
        let part = part.iter().map(|&corner| corners[corner]).collect();
        painter.add(Shape::convex_polygon(part, Color32::WHITE, Stroke::new(0.5, Color32::WHITE)));
    }
    painter.add(Shape::closed_line(corners.to_vec(), Stroke::new(1.2 * scale, Color32::BLACK)));
}
