//! The names in a figure, and the ring around the selection.

use super::{Overlay, label, rgb};
use crate::lens::Lens;
use egui::{Align2, Color32, Painter, Rect, Stroke, pos2, vec2};

/// More names than this would hide the scene.
const MOST: usize = 24;

pub(super) fn paint(overlay: &Overlay<'_>, painter: &Painter) {
    let (lens, px_per_point) =
        (Lens::new(overlay.frame, overlay.view, overlay.look), overlay.px_per_point(painter));
    let mut taken: Vec<Rect> = Vec::new();
    for tag in &overlay.frame.figure.tags {
        let Some((pixel, depth)) = lens.project(tag.position) else { continue };
        let at = pos2((pixel.x / px_per_point) as f32, (pixel.y / px_per_point) as f32);
        let mut clearance = (lens.ball_px(tag.clearance, depth) / px_per_point) as f32;
        if tag.ringed {
            clearance += 5.0;
            painter.circle_stroke(at, clearance, Stroke::new(1.5, Color32::from_white_alpha(210)));
        }
        if !overlay.look.names || taken.len() == MOST || !painter.clip_rect().contains(at) {
            continue;
        }
        let corner = at + vec2(1.0, -1.0) * (0.72 * clearance + 2.0);
        let size = painter.layout_no_wrap(tag.text.clone(), super::LABEL_FONT, Color32::WHITE).size();
        let room = Align2::LEFT_BOTTOM.anchor_size(corner, size);
        if taken.iter().all(|other| !other.intersects(room)) {
            let color = rgb(tag.color).lerp_to_gamma(Color32::WHITE, 0.35);
            label(painter, corner, Align2::LEFT_BOTTOM, &tag.text, color);
            taken.push(room);
        }
    }
}
