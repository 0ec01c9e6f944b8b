//! Choosing a file: the system's dialog, and a field to type a path in where there is none.

use super::panel::theme;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// A missing dialog answers the same as Cancel, only sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(1200);

#[derive(Default)]
pub(super) struct OpenDialog {
    open: bool,
    typed: String,
    /// The last path that was entered and does not exist.
    missing: Option<PathBuf>,
    native: Option<(Receiver<Option<PathBuf>>, Instant)>,
}

impl OpenDialog {
    pub(super) fn is_open(&self) -> bool {
        self.open
    }

    pub(super) fn open(&mut self, context: &egui::Context) {
        // Asking twice means that the system's dialog is nowhere to be seen. Tests have no desktop.
        self.open = self.native.is_some() || cfg!(test);
        if self.open {
            return;
        }
        let (sender, receiver) = mpsc::channel();
        let (choice, context) = (
            rfd::AsyncFileDialog::new().set_title("Open a table or scene file").pick_file(),
            context.clone(),
        );
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(choice).map(|file| file.path().to_owned()));
            context.request_repaint();
        });
        self.native = Some((receiver, Instant::now()));
    }

    /// The path, once one is chosen.
    pub(super) fn show(&mut self, context: &egui::Context) -> Option<PathBuf> {
        if let Some((receiver, since)) = &self.native
            && let Ok(path) = receiver.try_recv()
        {
            self.open = path.is_none() && (self.open || since.elapsed() < QUICKEST_CANCEL);
            self.native = None;
            if path.is_some() {
                return path;
            }
        }
        if !self.open {
            return None;
        }
        let mut chosen = false;
        let modal = egui::Modal::new(egui::Id::unique("open")).frame(theme::sheet()).show(context, |ui| {
            ui.set_width(440.0f32.min(context.content_rect().width() - 80.0).max(120.0));
            ui.heading("Open a file");
            let about = ui.label(theme::faint(
                "Path of a table of x, y, z, or of a scene file. You can also drop one on the window.",
            ));
            let field = egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).margin(6.0);
            let field = ui.add(field.hint_text("stars.csv")).labelled_by(about.id);
            chosen = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if let Some(path) = &self.missing {
                ui.label(theme::faint(format!("There is no file {}", path.display())).color(theme::WARM));
            }
            ui.horizontal(|ui| {
                chosen |= ui.button("Open").clicked();
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        let at_home = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let path = (chosen && !typed.is_empty()).then(|| at_home.unwrap_or_else(|| typed.into()));
        if path.as_ref().is_some_and(|path| !path.exists()) {
            self.missing = path;
            return None;
        }
        if path.is_some() || modal.should_close() {
            (self.open, self.missing) = (false, None);
        }
        path
    }
}
