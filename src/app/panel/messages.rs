//! The window's messages outside the panel: the status line, hints and errors.

use super::icons::{Icon, Weight};
use super::widgets;
use crate::app::theme;
use crate::app::worker::Status;
use crate::base::text;
use crate::director::SPEED;
use crate::io::Snapshot;
use crate::scenes::data::DataScene;
use egui::{Align2, Area, Color32, Context, FontId, Order, Rect, Stroke, vec2};

/// Below this share of the speed, the status line says so.
const KEEPING_UP: f64 = 0.9;
/// In a narrower scene, the parts of a hint get a line each.
const ROOM_FOR_A_LINE: f32 = 380.0;
const SECONDS_PER_YEAR: f64 = 365.25 * 86_400.0;

/// Describes the last snapshot that is not after `time`.
fn snapshot_at(all: &[Snapshot], time: f64) -> String {
    let number = all.partition_point(|snapshot| snapshot.time <= time).max(1);
    match all[number - 1].path.file_name() {
        Some(name) => format!("{}, {number} of {}", name.display(), all.len()),
        None => format!("time {number} of {}", all.len()),
    }
}

/// The time, or the scale factor and redshift where those stand for it.
fn moment(status: &Status) -> String {
    let time = text::clock(status.time, if status.paused { 3 } else { 1 });
    let (unit, years) = (status.source.units().time, status.time / SECONDS_PER_YEAR);
    if status.source.data().is_some_and(DataScene::is_timed_by_scale_factor) {
        format!("a = {:.3} (z = {:.2})", status.time, status.time.recip() - 1.0)
    } else if unit == "s" && years > 0.01 {
        format!("t = {time} s ({} years)", text::brief(years, 2))
    } else {
        format!("t = {}", status.units().clock(status.time, if status.paused { 3 } else { 1 }))
    }
}

/// Draws the status line, and returns its top edge, which other things keep above.
pub(in crate::app) fn status_line(
    context: &Context,
    stage: Rect,
    status: &Status,
    drawn: usize,
    frame_seconds: Option<f64>,
    finishing: bool,
) -> f32 {
    let mut parts = Vec::from_iter(
        (status.has_gravity || !status.source.is_simulated()).then(|| text::bodies(status.count)),
    );
    let [drawn, count] = [drawn, status.count].map(|count| text::rounded(count as f64, 2) as u64);
    if (1..count).contains(&drawn) && !parts.is_empty() {
        parts[0] += &format!(" ({} drawn)", text::grouped(drawn));
    }
    parts.extend(status.source.series().map(|series| series.with(|all| snapshot_at(all, status.time))));
    let is_still = status.source.data().is_some_and(|data| data.obstacle.is_some());
    parts.extend((!is_still || status.time != 0.0).then(|| moment(status)));
    parts.extend(if status.paused {
        (!is_still).then(|| "paused".to_owned())
    } else {
        frame_seconds.map(|s| format!("{:.0} fps", 1.0 / s))
    });
    let place = if status.is_on_gpu { " on the GPU" } else { "" };
    parts.extend(status.step_seconds.map(|seconds| match seconds {
        ..1e-4 => format!("{} µs per step{place}", text::brief(1e6 * seconds, 2)),
        _ => format!("{} ms per step{place}", text::brief(1e3 * seconds, 2)),
    }));
    let speed = status.settings.get(&SPEED).unwrap_or_default();
    let alert = match status.pace {
        _ if status.loading => Some("Opening…".to_owned()),
        _ if finishing => Some("Saving…".to_owned()),
        _ if status.rewinding_to.is_some_and(|time| time < status.time) => Some("Rewinding…".to_owned()),
        _ if status.rewinding_to.is_some_and(|time| time - status.time > speed) => {
            Some("Skipping ahead…".to_owned())
        }
        pace if pace < KEEPING_UP && !status.paused => Some(format!(
            "can't keep up: {}% of the speed",
            text::brief(100.0 * pace, if pace < 0.1 { 1 } else { 2 })
        )),
        _ => None,
    };
    let area = Area::new(egui::Id::unique("status"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(stage.left_bottom() + vec2(14.0, -8.0));
    let line = area.interactable(false).order(Order::Background).constrain(false).fade_in(false).show(
        context,
        |ui| {
            egui::Frame::new()
                .fill(theme::SURFACE.gamma_multiply(0.92))
                .corner_radius(7)
                .inner_margin(vec2(8.0, 0.0))
                .show(ui, |ui| {
                    ui.set_max_width((stage.width() - 44.0).max(50.0));
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                    ui.horizontal_wrapped(|ui| {
                        ui.label(theme::faint(parts.join("   ·   ")));
                        alert.map(|alert| ui.label(theme::faint(alert).color(theme::WARM)));
                    });
                });
        },
    );
    line.response.rect.top()
}

/// A line of advice that fades in and out.
pub(in crate::app) fn hint(context: &Context, stage: Rect, text: &str, shown: bool) {
    let opacity = context.animate_bool_with_time(egui::Id::unique(text), shown, 0.5);
    if opacity > 0.0 {
        pill(context, egui::Id::unique(text), stage, text, opacity);
    }
}

/// Shows what a key has just done, while there is no panel to show it.
pub(in crate::app) fn echo(context: &Context, stage: Rect, words: &str) {
    pill(context, egui::Id::unique("echo"), stage, words, 1.0);
}

fn pill(context: &Context, id: egui::Id, stage: Rect, words: &str, opacity: f32) {
    let area = Area::new(id).pivot(Align2::CENTER_TOP).fixed_pos(stage.center_top() + vec2(0.0, 20.0));
    area.interactable(false).order(Order::Background).fade_in(false).show(context, |ui| {
        ui.set_opacity(opacity);
        theme::card().inner_margin(vec2(16.0, 8.0)).corner_radius(18).show(ui, |ui| {
            let is_narrow = stage.width() < ROOM_FOR_A_LINE;
            let words = if is_narrow { words.replace("   ·   ", "\n") } else { words.to_owned() };
            ui.add(egui::Label::new(words).extend());
        });
    });
}

/// An error, until the user closes it.
pub(in crate::app) fn notice(context: &Context, stage: Rect, notice: &mut Option<String>) {
    let Some(message) = notice.as_deref() else { return };
    let mut closed = context.input(|input| input.key_pressed(egui::Key::Escape));
    let area = Area::new(egui::Id::unique("notice"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(stage.center_top() + vec2(0.0, 14.0));
    area.order(Order::Foreground).show(context, |ui| {
        theme::card().fill(theme::SURFACE).stroke(Stroke::new(1.0, theme::WARM)).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_max_width((stage.width() - 110.0).clamp(100.0, 520.0));
                    widgets::announce(&ui.add(egui::Label::new(message).selectable(true)));
                });
                closed |=
                    Icon::Close.button(ui, "Close the message", vec2(18.0, 18.0), Weight::Bare).clicked();
            });
        });
    });
    if closed {
        *notice = None;
    }
}

/// Shows that a file held over the window can be dropped.
pub(in crate::app) fn drop_target(context: &Context) {
    if context.input(|input| !input.raw.hovered_files.is_empty()) {
        let (painter, screen) = (
            context.layer_painter(egui::LayerId::new(Order::Tooltip, egui::Id::unique("drop"))),
            context.content_rect(),
        );
        let outline = Stroke::new(2.0, theme::ACCENT);
        painter.rect(
            screen.shrink(10.0),
            14,
            Color32::from_black_alpha(170),
            outline,
            egui::StrokeKind::Inside,
        );
        painter.text(
            screen.center(),
            Align2::CENTER_CENTER,
            "Drop to open",
            FontId::proportional(26.0),
            theme::TEXT,
        );
    }
}
