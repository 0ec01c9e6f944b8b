//! The Record button and its options, and the signs that recordings and takes put over the scene.

use super::controls::Controls;
use super::icons::{Icon, Weight};
use super::{CONTENT_WIDTH, Intent, theme, widgets};
use crate::app::actions::Action;
use crate::app::notice::Saved;
use crate::app::preferences::Preferences;
use crate::app::recorder::{Options, Rolling};
use crate::app::worker::Playback;
use crate::error::Error;
use crate::files;
use egui::{
    Align2, Area, Color32, Context, FontId, Id, Order, Rect, Response, RichText, Role, Sense, Ui, vec2,
};

const LABEL_WIDTH: f32 = 56.0;
/// Seconds that the note about a saved file stays.
const NOTE_SECONDS: f64 = 20.0;

/// A dot and "Record", or a square and the video's seconds.
fn record_button(ui: &mut Ui, size: egui::Vec2, rolling: Option<&Rolling>) -> Response {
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
    response
}

impl Controls<'_> {
    pub(super) fn record_row(&mut self, ui: &mut Ui, rolling: Option<&Rolling>) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.act_on(record_button(ui, vec2(CONTENT_WIDTH - 80.0, 34.0), rolling), Action::Record);
            for (icon, name, action) in [
                (Icon::Camera, "Save a picture", Action::Picture),
                (Icon::Timeline, "Timeline", Action::Timeline),
            ] {
                self.act_on(icon.button(ui, name, vec2(36.0, 34.0), Weight::Raised), action);
            }
        });
    }
}

pub(super) fn options(ui: &mut Ui, preferences: &mut Preferences) {
    let options = Options::of(preferences);
    for setting in options.settings() {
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
    }
    let switch = widgets::switch(ui, "Show panel and pointer", options.with_panel);
    if switch.on_hover_text("Record the whole window as you see it, and not only the scene.").clicked() {
        Options::show_panel(preferences, !options.with_panel);
    }
}

fn sign<T>(
    context: &Context,
    name: &str,
    stage: Rect,
    contents: impl FnOnce(&mut Ui) -> T,
) -> egui::InnerResponse<T> {
    let area =
        Area::new(Id::unique(name)).pivot(Align2::RIGHT_TOP).fixed_pos(stage.right_top() + vec2(-14.0, 14.0));
    area.order(Order::Foreground).fade_in(false).show(context, |ui| {
        theme::card().inner_margin(vec2(12.0, 8.0)).show(ui, |ui| ui.horizontal(contents).inner).inner
    })
}

/// It is there also while the panel is hidden, and never gets into the video.
pub(in crate::app) fn recording_sign(
    context: &Context,
    stage: Rect,
    rolling: &Rolling,
    intents: &mut Vec<Intent>,
) {
    sign(context, "recording", stage, |ui| {
        let (dot, _) = ui.allocate_exact_size(vec2(12.0, 22.0), Sense::hover());
        ui.painter().circle_filled(dot.center(), 5.5, theme::RED);
        ui.add(egui::Label::new(RichText::new(rolling.clock()).monospace().size(13.0)).extend());
        if ui.button("Stop").on_hover_text(Action::Record.tooltip()).clicked() {
            intents.push(Intent::Action(Action::Record));
        }
    });
}

pub(in crate::app) fn playback_sign(
    context: &Context,
    stage: Rect,
    playback: &Playback,
    intents: &mut Vec<Intent>,
) {
    sign(context, "playback", stage, |ui| {
        let length = playback.take.script.seconds();
        let text = match length {
            0.0 => "Replaying up to the picture…".to_owned(),
            _ if playback.ended => "The take has ended".to_owned(),
            _ => format!("Take   {:4.1} of {length:.1} s", playback.seconds),
        };
        ui.add(egui::Label::new(text).extend());
        let leave = if playback.ended { "Close" } else { "Take over" };
        for (name, help, action) in [
            ("Replay", "Play the take from its start.", Action::Restart),
            (leave, "Leave the take, and go on from this moment yourself.", Action::TakeOver),
        ] {
            if length > 0.0 && ui.button(name).on_hover_text(help).clicked() {
                intents.push(Intent::Action(action));
            }
        }
    });
}

/// `note` has the time when it was last of interest, which is not a number while it is new.
pub(in crate::app) fn saved_note(
    context: &Context,
    stage: Rect,
    note: &mut Option<(Saved, f64)>,
    intents: &mut Vec<Intent>,
) {
    let Some((saved, since)) = note else { return };
    let mut closed = context.input(|input| input.key_pressed(egui::Key::Escape));
    let shown = sign(context, "saved", stage, |ui| {
        ui.vertical(|ui| {
            ui.set_max_width((stage.width() - 90.0).clamp(100.0, 380.0));
            let name = saved.path.file_name().unwrap_or_default().to_string_lossy();
            ui.label(format!("Saved {name}")).on_hover_text(saved.path.display().to_string());
            let folder = files::folder_of(&saved.path);
            ui.label(theme::faint(format!("{}, in {}", saved.about, folder.display())));
            ui.horizontal(|ui| {
                let targets =
                    [saved.opens.then_some(("Open", saved.path.as_path())), Some(("Show in folder", folder))];
                for (name, path) in targets.into_iter().flatten() {
                    if ui.button(name).clicked() {
                        let failed = |cause| {
                            Intent::Complain(Error::failure(format!(
                                "cannot open {}: {cause}",
                                path.display()
                            )))
                        };
                        intents.extend(
                            opener::open(std::path::absolute(path).unwrap_or(path.into())).err().map(failed),
                        );
                    }
                }
            });
        });
        closed |= Icon::Close.button(ui, "Close the note", vec2(18.0, 18.0), Weight::Bare).clicked();
    });
    let now = context.input(|input| input.time);
    if since.is_nan() || shown.response.contains_pointer() {
        *since = now;
    }
    context.request_repaint_after_secs((NOTE_SECONDS - (now - *since)).max(0.0) as f32);
    if closed || now - *since >= NOTE_SECONDS {
        *note = None;
    }
}
