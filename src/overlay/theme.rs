//! The light theme of all that egui paints. Everything is laid out in the dark theme's colors, and then converted.

use crate::base::color;
use egui::epaint::{ClippedShape, shape_transform};
use egui::{Color32, Shape};

/// The background of the plots.
pub(super) const CARD: Color32 = Color32::from_rgb(17, 19, 27);

pub(super) fn on_paper(dark: Color32) -> Color32 {
    let [red, green, blue, alpha] = dark.to_srgba_unmultiplied();
    let [red, green, blue] = color::on_paper([red, green, blue]);
    if dark == Color32::PLACEHOLDER { dark } else { Color32::from_rgba_unmultiplied(red, green, blue, alpha) }
}

/// Converts shapes to the light theme. Pictures and color bars keep their colors, and a gradient that fades out does not.
pub(crate) fn lighten(shapes: &mut [ClippedShape]) {
    fn convert(shape: &mut Shape) {
        match shape {
            Shape::Vec(shapes) => shapes.iter_mut().for_each(convert),
            Shape::Mesh(mesh) if mesh.vertices.iter().all(|vertex| vertex.color.a() > 0) => {}
            Shape::Rect(rect) if rect.brush.is_some() => {}
            shape => shape_transform::adjust_colors(shape, |color| *color = on_paper(*color)),
        }
    }
    shapes.iter_mut().for_each(|clipped| convert(&mut clipped.shape));
}
