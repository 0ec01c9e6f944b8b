//! Keeping the control that has the keyboard's focus in sight.

use crate::app::theme;
use egui::{Context, Key, Response, Stroke, StrokeKind, Ui, vec2};

/// How far a key scrolls a page that has no controls, in points.
const SCROLLING_KEYS: [(Key, f32); 6] = [
    (Key::ArrowUp, 60.0),
    (Key::ArrowDown, -60.0),
    (Key::PageUp, 400.0),
    (Key::PageDown, -400.0),
    (Key::Home, 1e4),
    (Key::End, -1e4),
];

fn focused(context: &Context) -> Option<Response> {
    context.read_response(context.memory(|memory| memory.focused())?)
}

/// Draws the focus ring. Call this after all controls are shown.
pub(in crate::app) fn ring(context: &Context) {
    if let Some(control) = focused(context).filter(|control| control.interact_rect.is_positive()) {
        let (painter, stroke) = (context.layer_painter(control.layer_id), Stroke::new(1.5, theme::ACCENT));
        painter.rect_stroke(control.interact_rect.expand(1.0), 7, stroke, StrokeKind::Outside);
    }
}

/// Scrolls the focused control into view. Call this at the end of a scroll area.
pub(super) fn scroll_into_view(ui: &Ui) {
    let is_here = |control: &Response| {
        control.layer_id == ui.layer_id() && ui.min_rect().contains(control.rect.center())
    };
    let control = focused(ui.ctx()).filter(is_here);
    // egui does not tell of a focus that an arrow key has moved.
    let (id, now) = (ui.scope_id().with("focus"), control.as_ref().map(|control| control.id));
    let before = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), now));
    if let Some(control) = control.filter(|_| before != now) {
        ui.scroll_to_rect(control.rect.expand2(vec2(0.0, 8.0)), None);
    }
}

pub(super) fn scroll_by_keys(ui: &Ui) {
    for (key, points) in SCROLLING_KEYS {
        if ui.input(|input| input.key_pressed(key)) {
            ui.scroll_with_delta(vec2(0.0, points));
        }
    }
}
