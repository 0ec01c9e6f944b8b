//! A figure's translucent areas.

use super::{Overlay, rgb};
use crate::base::color;
use egui::{Mesh, Painter, Pos2};

pub(super) fn paint(overlay: &Overlay<'_>, painter: &Painter) {
    let frame = overlay.frame;
    for fan in &frame.figure.fans {
        let place = |&point| overlay.place(painter, (point - frame.center) / frame.home_radius);
        let Some(corners) = fan.corners.iter().map(place).collect::<Option<Vec<Pos2>>>() else { continue };
        let color = if overlay.look.is_light { color::on_paper(fan.color) } else { fan.color };
        let mut mesh = Mesh::default();
        corners
            .iter()
            .for_each(|&corner| mesh.colored_vertex(corner, rgb(color).gamma_multiply(fan.opacity)));
        (2..corners.len() as u32).for_each(|corner| mesh.add_triangle(0, corner - 1, corner));
        painter.add(mesh);
    }
}
