//! Writing text in a plot panel, at the panel's scale.

use super::INK;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect};

pub(super) const FAINT: Color32 = Color32::from_rgb(165, 173, 192);
/// The height of a bar, and of a row of a matrix.
pub(super) const BAR: f32 = 18.0;

/// A painter, and how large to write with it.
pub(super) struct TextPainter<'a> {
    pub(super) painter: &'a Painter,
    pub(super) scale: f32,
    pub(super) bold: bool,
}

impl TextPainter<'_> {
    pub(super) fn write(&self, at: Pos2, anchor: Align2, text: &str, points: f32, color: Color32) -> Rect {
        let color = if self.bold && color == FAINT { INK } else { color };
        self.painter.text(at, anchor, text, FontId::proportional(points * self.scale), color)
    }
}
