//! Orbits and throws, over the stars.

use super::{Overlay, rgb};
use crate::view::touch::TraceKind;
use egui::{Color32, Painter, Pos2, Shape, Stroke};

pub(super) fn paint(overlay: &Overlay<'_>, painter: &Painter) {
    let (frame, shade) = (overlay.frame, Color32::from_black_alpha(120));
    for trace in &frame.traces {
        let place = |point| overlay.place(painter, (point - frame.center) / frame.home_radius);
        let is_near = |at: &Pos2| at.to_vec2().length() < 1e5;
        let points: Vec<Option<Pos2>> =
            trace.points.iter().map(|&point| place(point).filter(is_near)).collect();
        let color = rgb(trace.color);
        match (trace.kind, &points[..]) {
            (TraceKind::Path, _) => {
                for (width, color) in [(3.6, shade), (1.7, color)] {
                    for (index, pair) in points.windows(2).enumerate() {
                        let &[Some(from), Some(to)] = pair else { continue };
                        let fade = (1.0 - index as f32 / points.len() as f32).sqrt();
                        painter.line_segment([from, to], Stroke::new(width, color.gamma_multiply(fade)));
                    }
                }
            }
            (TraceKind::Arrow, &[Some(from), Some(to)]) if from.distance(to) > 12.0 => {
                let way = (to - from).normalized();
                let (neck, wing) = (to - 11.0 * way, 5.0 * way.rot90());
                painter.line_segment([from, neck], Stroke::new(2.0, color));
                painter.add(Shape::convex_polygon(vec![to, neck - wing, neck + wing], color, Stroke::NONE));
            }
            (TraceKind::Ring, &[Some(at)]) => {
                painter.circle_stroke(at, 8.0, Stroke::new(3.6, shade));
                painter.circle(at, 8.0, Color32::TRANSPARENT, Stroke::new(1.7, color));
                painter.circle_filled(at, 2.0, Color32::WHITE);
            }
            _ => {}
        }
    }
}
