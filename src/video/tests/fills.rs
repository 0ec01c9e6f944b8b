//! The rectangles that we paint in egui's stead.

use super::*;
use egui::epaint::RectShape;
use egui::{Color32, Rect, Shape, Stroke, StrokeKind, pos2, vec2};

/// A card with a shadow and an edge, between two discs, and a well on it that is cut off.
fn cards(gpu: &Gpu, pixels_per_point: f32, dress: fn(RectShape) -> RectShape) -> Picture {
    let (mut canvas, context) = (Canvas::new(gpu), egui::Context::default());
    canvas.blank(gpu, SMALL);
    let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(640.0, 360.0) / pixels_per_point);
    let mut input = egui::RawInput { screen_rect: Some(screen), ..Default::default() };
    input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(pixels_per_point);
    let output = context.run_ui(input, |ui| {
        let (painter, card) = (ui.painter(), Rect::from_min_size(pos2(30.3, 20.0), vec2(230.0, 130.6)));
        let fill = Color32::from_rgba_unmultiplied(40, 90, 200, 200);
        painter.circle_filled(pos2(60.0, 90.0), 80.0, Color32::YELLOW);
        let shadow = RectShape::filled(card, 12, Color32::from_black_alpha(160)).with_blur_width(20.0);
        let edge = RectShape::stroke(card, 12, Stroke::new(2.0, Color32::WHITE), StrokeKind::Inside);
        let layers = [shadow, RectShape::filled(card, 12, fill), edge];
        painter.add(Shape::Vec(layers.map(|layer| dress(layer).into()).to_vec()));
        let well = RectShape::filled(card.shrink(10.0), 3, Color32::from_black_alpha(90));
        painter.with_clip_rect(card.with_max_x(200.0)).add(dress(well));
        painter.circle_filled(pos2(200.0, 90.0), 20.0, Color32::RED);
    });
    canvas.compose(gpu, Some((&context, output)));
    read(gpu, canvas.texture())
}

#[test]
fn plain_rectangles_look_as_egui_paints_them() {
    // A textured one is left to egui, and this spot of its atlas is white.
    let textured =
        |plain: RectShape| plain.with_texture(Default::default(), Rect::from_pos(egui::epaint::WHITE_UV));
    on_each_backend(|gpu| {
        for pixels_per_point in [1.0, 1.5, 2.0] {
            let [ours, theirs] = [|plain| plain, textured].map(|dress| cards(gpu, pixels_per_point, dress));
            let levels = ours.pixels.as_flattened().iter().zip(theirs.pixels.as_flattened());
            // egui dithers each of three layers by under a level.
            let worst = levels.map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 3, "{worst} levels apart at {pixels_per_point} pixels a point");
            assert!(ours.share(|[red, _, blue]| blue > red + 40) > 0.05);
        }
    });
}
