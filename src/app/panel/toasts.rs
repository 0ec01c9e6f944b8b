//! Toasts about recordings, takes and saved files, stacked in the scene's top right corner.

use super::icons::{Icon, Weight};
use super::widgets;
use crate::app::actions::Action;
use crate::app::intent::{Intent, WindowRequest};
use crate::app::notice::Saved;
use crate::app::recorder::{FilmStatus, RecordingStatus};
use crate::app::theme;
use crate::app::worker::TakePlayback;
use crate::base::error::Error;
use crate::base::files;
use egui::{Align2, Area, Context, Id, Order, Rect, Response, Ui, Vec2, vec2};
use std::path::Path;

/// Seconds that the note about a saved file stays.
const NOTE_SECONDS: f64 = 10.0;

pub(in crate::app) struct Toasts<'a> {
    context: &'a Context,
    stage: Rect,
    /// The total height of the toasts shown so far.
    taken: f32,
}

impl<'a> Toasts<'a> {
    pub(in crate::app) fn new(context: &'a Context, stage: Rect) -> Self {
        Self { context, stage, taken: 0.0 }
    }

    pub(in crate::app) fn is_empty(&self) -> bool {
        self.taken == 0.0
    }

    pub(in crate::app) fn height(&self) -> f32 {
        self.taken
    }

    fn show_toast(&mut self, name: &str, contents: impl FnOnce(&mut Ui)) -> Response {
        let corner = self.stage.right_top() + vec2(-16.0, 16.0 + self.taken);
        let area = Area::new(Id::unique(name)).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
        let shown = area.order(Order::Foreground).fade_in(false).show(self.context, |ui| {
            theme::card().inner_margin(vec2(12.0, 8.0)).show(ui, |ui| ui.horizontal(contents));
        });
        self.taken += shown.response.rect.height() + 6.0;
        shown.response
    }

    /// Draws the recording indicator. It shows while the panel is hidden too, and never gets into the video.
    pub(in crate::app) fn recording(
        &mut self,
        rolling: &RecordingStatus,
        paused: bool,
        intents: &mut Vec<Intent>,
    ) {
        self.show_toast("recording", |ui| {
            let (dot, _) = ui.allocate_exact_size(vec2(12.0, 22.0), egui::Sense::hover());
            ui.painter().circle_filled(dot.center(), 5.5, theme::RED);
            ui.add(egui::Label::new(rolling.clock()).extend());
            if paused {
                ui.add(egui::Label::new(theme::faint("The scene is paused").color(theme::WARM)).extend());
            }
            if ui.button("Stop").on_hover_text(Action::Record.tooltip()).clicked() {
                intents.push(Intent::Action(Action::Record));
            }
        });
    }

    pub(in crate::app) fn film(&mut self, film: &FilmStatus, intents: &mut Vec<Intent>) {
        self.show_toast("film", |ui| {
            ui.vertical(|ui| {
                ui.set_width(210.0);
                ui.label(format!("Recording at {}×{}", film.size[0], film.size[1]));
                ui.add(
                    egui::ProgressBar::new(film.done as f32 / film.frames as f32)
                        .fill(theme::RED)
                        .desired_height(6.0),
                );
                ui.label(theme::faint(film.progress()));
            });
            if ui.button("Cancel").on_hover_text(Action::CancelFilm.tooltip()).clicked() {
                intents.push(Intent::Action(Action::CancelFilm));
            }
        });
    }

    pub(in crate::app) fn playback(&mut self, playback: &TakePlayback, intents: &mut Vec<Intent>) {
        self.show_toast("playback", |ui| {
            let length = playback.take.seconds();
            let text = match length {
                0.0 => "Replaying up to that moment…".to_owned(),
                _ if playback.take.playlist.is_some() && !playback.ended => {
                    format!("Playlist   {:.1} of {length:.1} s", playback.seconds)
                }
                _ if playback.ended => "The take has ended".to_owned(),
                _ => format!("Take   {:.1} of {length:.1} s", playback.seconds),
            };
            ui.add(egui::Label::new(text).extend());
            let leave = if playback.ended { "Close" } else { "Take over" };
            for (name, help, action) in [
                ("Replay", "Play the take from its start.", Action::Restart),
                (leave, "Leave the take, and go on from this moment yourself.", Action::TakeOver),
            ] {
                if (length > 0.0 || action == Action::TakeOver)
                    && ui.button(name).on_hover_text(help).clicked()
                {
                    intents.push(Intent::Action(action));
                }
            }
        });
    }

    /// `words` say where the last window was.
    pub(in crate::app) fn offer(&mut self, words: &[String], intents: &mut Vec<Intent>) {
        let width = self.text_width();
        self.show_toast("offer", |ui| {
            ui.vertical(|ui| {
                ui.set_max_width(width);
                widgets::announce(&ui.label("Go back to where you were?"));
                words.iter().for_each(|line| drop(ui.label(theme::faint(line))));
                ui.horizontal(|ui| {
                    let restore = ui.add(egui::Button::new("Restore").fill(theme::SELECTED));
                    if restore.on_hover_text("Replay all that you did, up to that moment.").clicked() {
                        intents.push(Intent::WindowRequest(WindowRequest::Restore));
                    }
                    if ui.button("Start afresh").clicked() {
                        intents.push(Intent::WindowRequest(WindowRequest::StartAfresh));
                    }
                });
            });
        });
    }

    fn text_width(&self) -> f32 {
        (self.stage.width() - 90.0).clamp(100.0, 380.0)
    }

    /// `note` has the time when it was last of interest, which is not a number while it is new.
    pub(in crate::app) fn saved(&mut self, note: &mut Option<(Saved, f64)>, intents: &mut Vec<Intent>) {
        let (context, width) = (self.context, self.text_width());
        intents.extend(opening_failure(context).map(Intent::ShowError));
        let Some((saved, since)) = note else { return };
        let mut closed = context.input(|input| input.key_pressed(egui::Key::Escape));
        let shown = self.show_toast("saved", |ui| {
            ui.vertical(|ui| {
                ui.set_max_width(width);
                about(ui, saved);
            });
            closed |= Icon::Close.button(ui, "Close the note", vec2(18.0, 18.0), Weight::Bare).clicked();
        });
        let now = context.input(|input| input.time);
        // A video may be finished while the user is away, so its time counts from their next input.
        let is_present =
            context.input(|input| input.pointer.delta() != Vec2::ZERO || !input.keys_down.is_empty());
        if shown.contains_pointer() || (since.is_nan() && (is_present || saved.render_again.is_none())) {
            *since = now;
        }
        if !since.is_nan() {
            context.request_repaint_after_secs((NOTE_SECONDS - (now - *since)).max(0.0) as f32);
        }
        if closed || now - *since >= NOTE_SECONDS {
            *note = None;
        }
    }
}

fn about(ui: &mut Ui, saved: &Saved) {
    let path = std::path::absolute(&saved.path).unwrap_or_else(|_| saved.path.clone());
    let (name, folder) = (path.file_name().unwrap_or_default(), files::folder_of(&path));
    widgets::announce(&ui.label(format!("Saved {}", name.display())));
    ui.label(theme::faint(format!("{}, in {}", saved.about, folder.display())));
    if saved.render_again.is_some() {
        ui.label(theme::faint("A .toml take beside it can render it again at any size."));
    }
    ui.horizontal(|ui| {
        if saved.opens && ui.button("Open").clicked() {
            open(ui.ctx(), &saved.path);
        }
        if ui.button("Show in folder").clicked() {
            open(ui.ctx(), folder);
        }
        if let Some(command) = &saved.render_again
            && ui.button("Copy render command").on_hover_text(command).clicked()
        {
            ui.ctx().copy_text(command.clone());
        }
    });
}

/// Opens a path with the system's own program for it, which may not return until it is closed.
fn open(context: &Context, path: &Path) {
    let (context, path) = (context.clone(), std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    std::thread::spawn(move || {
        if open::that(&path).is_err() {
            let error = Error::failure(format!(
                "found no program to open {}; go there with your file manager",
                path.display()
            ));
            context.data_mut(|data| data.insert_temp(Id::unique("opening"), Some(error)));
            context.request_repaint();
        }
    });
}

fn opening_failure(context: &Context) -> Option<Error> {
    context.data_mut(|data| data.remove_temp(Id::unique("opening")).flatten())
}
