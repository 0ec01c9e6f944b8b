//! The Record button and its options.

use super::controls::Controls;
use super::icons::{Icon, Weight};
use super::{CONTENT_WIDTH, widgets};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::preferences::Preferences;
use crate::app::recorder::{Options, RecordingStatus};
use crate::app::theme;
use egui::{Align2, Color32, FontId, Rect, Response, Role, Sense, Ui, vec2};

const LABEL_WIDTH: f32 = 52.0;
/// The room on the button for the options that are not the usual ones.
const SUMMARY_WIDTH: f32 = 88.0;

/// A dot and "Record", or a square and the video's seconds.
fn record_button(
    ui: &mut Ui,
    size: egui::Vec2,
    rolling: Option<&RecordingStatus>,
    summary: &str,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let name = if rolling.is_some() { "Stop recording" } else { "Record" };
    response.widget_info(|| egui::WidgetInfo::labeled(Role::Button, true, name));
    let lit = response.hovered() || response.has_focus();
    let (fill, mark, text) = match rolling {
        Some(rolling) => (
            theme::DEEP_RED.gamma_multiply(if lit { 1.0 } else { 0.9 }),
            Color32::WHITE,
            format!("Stop   {}", rolling.clock()),
        ),
        None => (if lit { theme::HOVERED } else { theme::RAISED }, theme::RED, name.to_owned()),
    };
    let painter = ui.painter();
    painter.rect_filled(rect, 7, fill);
    let sign = Rect::from_center_size(rect.left_center() + vec2(20.0, 0.0), vec2(12.0, 12.0));
    painter.rect_filled(sign, if rolling.is_some() { 2 } else { 6 }, mark);
    painter.text(
        rect.left_center() + vec2(36.0, 0.0),
        Align2::LEFT_CENTER,
        text,
        FontId::proportional(16.0),
        theme::TEXT,
    );
    if rolling.is_none() {
        let mut job = egui::text::LayoutJob::simple(
            summary.to_owned(),
            FontId::proportional(11.5),
            theme::FAINT,
            SUMMARY_WIDTH,
        );
        (job.halign, job.wrap.max_rows) = (egui::Align::RIGHT, 2);
        let galley = painter.layout_job(job);
        painter.galley(rect.right_center() - vec2(8.0, galley.size().y / 2.0), galley, theme::FAINT);
    }
    response
}

pub(super) fn record_row(
    controls: &mut Controls<'_>,
    ui: &mut Ui,
    rolling: Option<&RecordingStatus>,
    summary: &str,
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        controls
            .act_on(record_button(ui, vec2(CONTENT_WIDTH - 80.0, 34.0), rolling, summary), Action::Record);
        for (icon, name, action) in [
            (Icon::Camera, "Save a picture", Action::Picture),
            (Icon::Timeline, "Timeline", Action::Timeline),
        ] {
            controls.act_on(icon.button(ui, name, vec2(36.0, 34.0), Weight::Raised), action);
        }
    });
}

pub(super) fn options(controls: &mut Controls<'_>, ui: &mut Ui, preferences: &mut Preferences) {
    controls.button_row(ui, &[("Record from the start", Action::RecordFromStart)]);
    let options = Options::of(preferences);
    let switch = widgets::switch(ui, "Show panel and pointer", options.with_panel);
    if switch.on_hover_text("Record the whole window as you see it, and not only the scene.").clicked() {
        Options::show_panel(preferences, !options.with_panel);
    }
    for setting in options.settings(preferences) {
        ui.horizontal(|ui| {
            let (rect, label) = ui.allocate_exact_size(vec2(LABEL_WIDTH, 24.0), Sense::hover());
            ui.painter().text(
                rect.left_center(),
                Align2::LEFT_CENTER,
                setting.label,
                FontId::proportional(14.0),
                theme::TEXT,
            );
            label.on_hover_text(setting.help);
            let (chosen, width) = (Some(setting.chosen(preferences)), ui.available_width());
            if let Some(index) = widgets::segments(ui, setting.names, chosen, width, setting.help) {
                setting.choose(index, preferences);
            }
        });
        if let Some([width, height]) = Options::typed_size(preferences).filter(|_| setting.is_shape()) {
            ui.horizontal(|ui| {
                let label = ui.add_sized([LABEL_WIDTH, 24.0], egui::Label::new(theme::faint("Pixels")));
                let (field, typed) =
                    widgets::boxed_entry(ui, egui::Id::unique("size"), &format!("{width}×{height}"), 110.0);
                field
                    .labelled_by(label.id)
                    .on_hover_text("Click to type the width and the height, such as 2560x1440");
                controls.intents.extend(
                    typed
                        .and_then(|typed| Options::type_size(preferences, &typed).err())
                        .map(Intent::ShowError),
                );
            });
        }
    }
}
