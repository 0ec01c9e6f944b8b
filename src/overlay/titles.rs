//! Titles, as large text with a soft shadow.

use crate::view::storyboard::{Title, TitlePlace};
use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Painter, Rect, Vec2, pos2};

const POINTS: f32 = 58.0;
const MOST_ROWS: usize = 4;
/// The shadow is this many faint copies of the text, on rings of these radii in points.
const SHADOW: (u8, [f32; 2]) = (8, [1.5, 3.5]);

/// Titles that show in one place at once are stacked, from the picture's edge inward.
pub(super) fn paint(titles: &[(Title, f32)], painter: &Painter, area: Rect, scale: f32) {
    let mut taken = [0.0; TitlePlace::ALL.len()];
    for (title, opacity) in titles {
        let taken = &mut taken[title.place as usize];
        *taken += paint_one(title, *opacity, *taken, painter, area, scale) * opacity.sqrt();
    }
}

/// Returns the title's height.
fn paint_one(title: &Title, opacity: f32, offset: f32, painter: &Painter, area: Rect, scale: f32) -> f32 {
    let (text, font) = (title.text.replace('☉', "⊙"), FontId::proportional(scale * POINTS));
    let mut job = LayoutJob::simple(text, font, Color32::PLACEHOLDER, 0.86 * area.width());
    (job.halign, job.wrap.max_rows) = (Align::Center, MOST_ROWS);
    let galley = painter.layout_job(job);
    // Phones put their own text over both ends of an upright video.
    let (clearance, height) =
        (area.height() * if area.aspect_ratio() < 0.7 { 0.13 } else { 0.1 }, galley.size().y);
    let top = match title.place {
        TitlePlace::Top => area.top() + clearance + offset,
        TitlePlace::Middle => area.center().y - height / 2.0 + offset,
        TitlePlace::Bottom => area.bottom() - clearance - height - offset,
    };
    let (at, (copies, radii)) = (pos2(area.center().x, top), SHADOW);
    for (radius, copy) in radii.into_iter().flat_map(|radius| (0..copies).map(move |copy| (radius, copy))) {
        let offset =
            Vec2::angled(std::f32::consts::TAU * f32::from(copy) / f32::from(copies)) * radius * scale;
        painter.galley(
            at + offset,
            galley.clone(),
            Color32::from_black_alpha(26).gamma_multiply(opacity * opacity),
        );
    }
    painter.galley(at, galley, Color32::WHITE.gamma_multiply(opacity));
    height
}
