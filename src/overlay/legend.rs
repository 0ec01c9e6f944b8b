//! The key to a color map.

use super::{INK, label};
use crate::base::units::Units;
use crate::base::{color, text};
use crate::view::frame::Legend;
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, pos2, vec2};

const STEPS: u32 = 32;
const TIP: f32 = 7.0;

/// The bar of a legend that `is_on_plate` has the colors that the light theme gives the stars.
pub(super) fn paint(
    legend: &Legend,
    units: Units,
    painter: &Painter,
    right_bottom: Pos2,
    [backed, is_on_plate]: [bool; 2],
) {
    let bar = Rect::from_min_size(right_bottom - vec2(230.0, 29.0), vec2(230.0, 9.0));
    if backed {
        painter.rect_filled(
            bar.expand2(vec2(10.0, 26.0)),
            8,
            Color32::from_rgba_unmultiplied(8, 10, 18, 200),
        );
    }
    let mut mesh = Mesh::default();
    for step in 0..=STEPS {
        let t = step as f32 / STEPS as f32;
        let [red, green, blue] =
            if is_on_plate { color::on_paper(legend.map.at(t)) } else { legend.map.at(t) };
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(pos2(bar.left() + t * bar.width(), y), Color32::from_rgb(red, green, blue));
        }
    }
    for corner in 0..2 * STEPS {
        mesh.add_triangle(corner, corner + 1, corner + 2);
    }
    // Points at the ends say that values beyond them take the same colors.
    for (first, tip) in
        [(0, bar.left_center() - vec2(TIP, 0.0)), (2 * STEPS, bar.right_center() + vec2(TIP, 0.0))]
    {
        mesh.colored_vertex(tip, mesh.vertices[first as usize].color);
        mesh.add_triangle(first, first + 1, mesh.vertices.len() as u32 - 1);
    }
    painter.add(mesh);

    let title = match units.symbol(legend.unit) {
        "" => legend.title.to_owned(),
        symbol => format!("{} ({symbol})", legend.title),
    };
    label(painter, bar.left_top() - vec2(0.0, 5.0), Align2::LEFT_BOTTOM, &title, INK);
    let [low, high] = [legend.low, legend.high].map(|end| end * units.factor(legend.unit));
    let middle = if legend.is_logarithmic { low.sqrt() * high.sqrt() } else { low.midpoint(high) };
    // Enough to tell the three apart.
    let digits = (low.abs().max(high.abs()) / (high - low)).log10().clamp(0.0, 7.0).round() as usize + 2;
    let ticks = [
        (bar.left_bottom(), Align2::LEFT_TOP, low),
        (bar.center_bottom(), Align2::CENTER_TOP, middle),
        (bar.right_bottom(), Align2::RIGHT_TOP, high),
    ];
    for (at, anchor, value) in ticks {
        label(painter, at + vec2(0.0, 4.0), anchor, &text::brief(value, digits), INK);
    }
}
