//! The track that rewinds the run, with the viewer's changes and the run's events marked on it.

use super::{INSET, KEY_STEP, LABEL_WIDTH, Timeline, begin_row};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::panel::icons::{Icon, Weight};
use crate::app::panel::widgets::Track;
use crate::app::theme;
use crate::base::text;
use crate::director::REWIND_BYTES;
use egui::{Color32, FontId, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

/// The height of the line of events above the track.
pub(super) const EVENTS_HEIGHT: f32 = 15.0;
pub(super) const EVENT_COLOR: Color32 = Color32::from_rgb(130, 225, 170);

pub(super) fn row(timeline: &mut Timeline<'_>, ui: &mut Ui) {
    let help = &format!(
        "Drag back through the run. Playing on from there replaces what came after. The amber marks are your \
 changes.\nCheckpoints take at most {} of memory, and the rest is replayed.",
        text::file_size(REWIND_BYTES)
    );
    let (name, help) = match timeline.status.source.series() {
        Some(_) => (
            "Time",
            "Drag to any time. The marks are the snapshots, and new ones are added as they are written.",
        ),
        None => ("Rewind", &**help),
    };
    let (status, width) = (timeline.status, begin_row(ui, name, help));
    let (start, end) = (*status.span.start(), status.known_end);
    let time = status.rewinding_to.unwrap_or(status.time).clamp(start, end);
    let place = |time: f64| if end > start { (time - start) / (end - start) } else { 1.0 };
    let track = Track {
        name,
        value: time,
        fraction: place(time),
        key_step: KEY_STEP,
        large: true,
        ticks: Vec::new(),
        warning: None,
    };
    let (response, moved) = ui.allocate_ui(vec2(width, 20.0), |ui| track.show(ui)).inner;
    let rail = response.rect.shrink2(vec2(INSET, 0.0));
    for &mark in &status.marks {
        let x = egui::lerp(rail.x_range(), place(mark) as f32);
        ui.painter().vline(x, rail.top() - 3.0..=rail.top() + 4.0, Stroke::new(1.5, theme::WARM));
    }
    events(timeline, ui, rail, place);
    response.on_hover_text(help);
    let wanted = moved.map(|place| if place < 1.0 { start + place * (end - start) } else { end });
    timeline.intents.extend(wanted.filter(|&wanted| wanted != time).map(Intent::Scrub));

    ui.label(theme::faint(format!("t = {}", status.units().clock(time, 1))));
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if Icon::Close.button(ui, "Close the timeline", vec2(18.0, 18.0), Weight::Bare).clicked() {
            timeline.intents.push(Intent::Action(Action::Timeline));
        }
    });
}

/// Names each event above its place on the `rail`. A name that would cover another moves aside.
fn events(timeline: &mut Timeline<'_>, ui: &Ui, rail: Rect, place: impl Fn(f64) -> f64) {
    let (status, painter) = (timeline.status, ui.painter());
    let names = Vec::from_iter(status.events.iter().map(|event| {
        painter.layout_no_wrap(
            event.kind.label().to_owned(),
            FontId::proportional(12.5),
            Color32::PLACEHOLDER,
        )
    }));
    let room = |index: usize| names[index].size().x + 12.0;
    let (mut left, end) = (rail.left() - LABEL_WIDTH, rail.right() + 60.0);
    for (index, event) in status.events.iter().enumerate() {
        let x = egui::lerp(rail.x_range(), place(event.time) as f32);
        left = (x - room(index) / 2.0).min(end - (index..names.len()).map(room).sum::<f32>()).max(left);
        let rect = Rect::from_x_y_ranges(
            Rangef::new(left, left + room(index)),
            rail.top() - EVENTS_HEIGHT - 6.0..=rail.top() - 3.0,
        );
        let name = ui.interact(rect, ui.scope_id().with(("event", index)), Sense::click());
        name.widget_info(|| WidgetInfo::labeled(Role::Button, true, event.kind.label()));
        let color = if name.hovered() { Color32::WHITE } else { EVENT_COLOR };
        painter.galley(rect.min + vec2(6.0, 0.0), names[index].clone(), color);
        painter.line_segment(
            [pos2(rect.x_range().shrink(6.0).clamp(x), rect.bottom() - 2.0), pos2(x, rail.center().y - 3.0)],
            Stroke::new(1.5, color),
        );
        if name.on_hover_text(format!("Go to t = {}", status.units().clock(event.time, 1))).clicked() {
            timeline.intents.push(Intent::Scrub(event.time));
        }
        left += room(index);
    }
}
