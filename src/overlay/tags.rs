//! The names in a figure, and the ring around the selection.

use super::{LABEL_FONT, Overlay, rgb};
use crate::view::figure::Tag;
use crate::view::projection::Projection;
use egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, pos2, vec2};

/// More names than this would hide the scene.
const MOST: usize = 24;
/// The corner of a name that is nearest to its place, in order of preference.
const CORNERS: [Align2; 4] = [Align2::LEFT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
const RING: f32 = 5.0;

/// Paints the names that fall inside `area`.
pub(super) fn paint(overlay: &Overlay<'_>, painter: &Painter, area: Rect) {
    let (projection, px_per_point) =
        (Projection::new(overlay.frame, overlay.view, overlay.look), overlay.px_per_point(painter));
    let seen = overlay.frame.figure.tags.iter().filter_map(|tag| {
        let (pixel, depth) = projection.project(tag.position)?;
        let at = pos2((pixel.x / px_per_point) as f32, (pixel.y / px_per_point) as f32);
        let radius = (projection.ball_px(tag.clearance, depth) / px_per_point) as f32;
        area.contains(at).then_some((tag, at, radius + if tag.ringed { RING } else { 0.0 }))
    });
    let seen: Vec<(&Tag, Pos2, f32)> = seen.collect();
    let mut written: Vec<Rect> = Vec::new();
    for (rank, &(tag, at, radius)) in seen.iter().enumerate() {
        if tag.ringed {
            painter.circle_stroke(at, radius, Stroke::new(1.5, Color32::from_white_alpha(210)));
        }
        // A tag that is hidden behind an earlier one's body is left out, or it would seem to name that body.
        let is_hidden =
            || tag.text.len() > 2 && seen[..rank].iter().any(|&(_, other, reach)| other.distance(at) < reach);
        if !overlay.look.names || written.len() == MOST || is_hidden() {
            continue;
        }
        let galley = painter.layout_no_wrap(tag.text.clone(), LABEL_FONT, Color32::PLACEHOLDER);
        let size = galley.size();
        let rooms =
            CORNERS.map(|anchor| anchor.anchor_size(at - anchor.to_sign() * (0.72 * radius + 2.0), size));
        let free = || rooms.into_iter().filter(|room| written.iter().all(|other| !other.intersects(*room)));
        let covers_none = |room: &Rect| {
            seen.iter().all(|&(_, other, reach)| other == at || room.distance_to_pos(other) > reach)
        };
        let whole = || free().filter(|room| area.contains_rect(*room));
        if let Some(room) = whole().find(covers_none).or_else(|| whole().chain(free()).next()) {
            // The text gets a dark outline, since it may lie on a line or a glow.
            for (x, y) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
                painter.galley(room.min + vec2(x, y), galley.clone(), Color32::from_black_alpha(170));
            }
            painter.galley(room.min, galley, rgb(tag.color).lerp_to_gamma(Color32::WHITE, 0.45));
            written.push(room);
        }
    }
}
