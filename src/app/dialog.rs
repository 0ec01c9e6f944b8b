//! Choosing a file: the system's dialog, and a field to type a path in where there is none.

use super::theme;
use crate::base::files;
use crate::io::series::Series;
use crate::io::{Output, saved};
use crate::video::PLOT_EXTENSIONS;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// A missing dialog answers the same as Cancel, only sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(1200);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DialogKind {
    #[default]
    Open,
    OpenFolder,
    SaveBodies,
    SavePlots,
    SaveFigure,
    OpenMeasured,
    SaveRun,
    SaveScene,
    SavePlaylist,
}

impl DialogKind {
    /// The dialog's title, and a line of help.
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Open => [
                "Open a file",
                "Path of a data file, a scene file, a take, a saved run, or a PNG or MP4 made here. \
                 You can also copy a file and paste it on the window, or drop it there (except on Wayland).",
            ],
            Self::OpenFolder => [
                "Open a folder",
                "Path of a folder of numbered snapshots, or a pattern such as run/snap_*.hdf5.",
            ],
            Self::SaveBodies => [
                "Save the bodies",
                "Path for the bodies as they are now. End it in .csv, .hdf5, .ply or .npy.",
            ],
            Self::SavePlaylist => {
                ["Save the playlist", "Path for its scenes, as one text file to open or render."]
            }
            Self::SaveFigure => {
                ["Save a picture of the plots", "Path for the picture. End it in .svg or .png."]
            }
            Self::OpenMeasured => {
                ["Open measured points", "Path of a table with radius (kpc), speed and error (km/s)."]
            }
            Self::SavePlots => ["Save the plots", "Path for a CSV file with the points of all plots."],
            Self::SaveRun => {
                ["Save the run", "Path for the bodies, settings and camera, to go on from this moment."]
            }
            Self::SaveScene => [
                "Save the scene",
                "Path for the settings, objects, camera and keyframes, as text, to start afresh.",
            ],
        }
    }

    fn extension(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::OpenFolder | Self::OpenMeasured => None,
            Self::SaveFigure => Some("svg"),
            Self::SaveBodies | Self::SavePlots => Some("csv"),
            Self::SaveRun => Some(saved::EXTENSION),
            Self::SaveScene | Self::SavePlaylist => Some("toml"),
        }
    }

    pub(super) fn opens(self) -> bool {
        self.extension().is_none()
    }

    fn complete(self, mut path: PathBuf) -> PathBuf {
        let is_complete = |extension: &str| {
            files::extension(&path) == extension
                || (self == Self::SaveBodies && Output::of(&path).is_ok())
                || (matches!(self, Self::SavePlots | Self::SaveFigure)
                    && PLOT_EXTENSIONS.contains(&&*files::extension(&path)))
        };
        if let Some(extension) = self.extension().filter(|extension| !is_complete(extension)) {
            path.add_extension(extension);
        }
        path
    }
}

#[derive(Default)]
pub(super) struct FileDialog {
    dialog_kind: DialogKind,
    open: bool,
    typed: String,
    /// The number of dialogs opened so far, which gives each its own text field.
    openings: u64,
    /// Why the last path was not taken.
    objection: Option<String>,
    /// The file that the user has been warned about replacing.
    doomed: Option<PathBuf>,
    native: Option<(Receiver<Option<PathBuf>>, Instant)>,
}

impl FileDialog {
    pub(super) fn is_open(&self) -> bool {
        self.open
    }

    /// `name` is the one to suggest for a new file.
    pub(super) fn open(&mut self, context: &egui::Context, dialog_kind: DialogKind, name: &str) {
        // Takes may lead from the older files.
        let mut names = (1u64..)
            .map(|n| dialog_kind.complete(if n == 1 { name.into() } else { format!("{name}-{n}").into() }));
        let name = names.find(|name| !name.exists()).unwrap_or_default();
        if !(dialog_kind.opens() && self.dialog_kind.opens()) {
            self.typed = std::path::absolute(&name).unwrap_or_default().to_string_lossy().into_owned();
        }
        self.openings += 1;
        (self.dialog_kind, self.objection, self.doomed) = (dialog_kind, None, None);
        // Asking twice means that the system's dialog is nowhere to be seen. Tests have no desktop.
        self.open = self.native.is_some() || cfg!(test);
        if self.open {
            return;
        }
        let dialog = rfd::AsyncFileDialog::new().set_title(dialog_kind.words()[0]);
        let choice: std::pin::Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> =
            match dialog_kind {
                DialogKind::Open | DialogKind::OpenMeasured => Box::pin(dialog.pick_file()),
                DialogKind::OpenFolder => Box::pin(dialog.pick_folder()),
                _ => Box::pin(dialog.set_file_name(name.to_string_lossy()).save_file()),
            };
        let ((sender, receiver), context) = (mpsc::channel(), context.clone());
        std::thread::spawn(move || {
            let _ = sender.send(pollster::block_on(choice).map(|file| file.path().to_owned()));
            context.request_repaint();
        });
        self.native = Some((receiver, Instant::now()));
    }

    /// The path, once one is chosen.
    pub(super) fn show(&mut self, context: &egui::Context) -> Option<(DialogKind, PathBuf)> {
        let mut chosen = None;
        if let Some((receiver, since)) = &self.native
            && let Ok(path) = receiver.try_recv()
        {
            self.open = path.is_none() && (self.open || since.elapsed() < QUICKEST_CANCEL);
            // The system has asked about replacing that very name.
            (self.native, self.doomed, chosen) = (None, path.clone(), path);
        }
        let path =
            self.dialog_kind.complete(chosen.or_else(|| self.open.then(|| self.ask(context)).flatten())?);
        self.objection = self.objection_to(&path);
        self.open = self.objection.is_some();
        if self.open {
            self.typed = path.to_string_lossy().into_owned();
        }
        (!self.open).then_some((self.dialog_kind, path))
    }

    fn objection_to(&mut self, path: &Path) -> Option<String> {
        if self.dialog_kind.opens() {
            return (!path.exists() && !Series::is_meant(path))
                .then(|| format!("There is no file {}", path.display()));
        }
        let warned = self.doomed.replace(path.to_owned()).is_some_and(|doomed| doomed == path);
        let exists =
            (path.exists() && !warned).then(|| "That file exists. Save again to replace it.".to_owned());
        files::check_writable(path).err().map(|error| error.to_string()).or(exists)
    }

    fn ask(&mut self, context: &egui::Context) -> Option<PathBuf> {
        let ([title, about], mut chosen) = (self.dialog_kind.words(), false);
        let modal = egui::Modal::new(egui::Id::unique("file")).frame(theme::sheet()).show(context, |ui| {
            ui.set_width(440.0f32.min(context.content_rect().width() - 80.0).max(120.0));
            ui.heading(title);
            let about = ui.label(theme::faint(about));
            let field = egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).margin(6.0);
            let id = egui::Id::unique(("path", self.openings));
            let is_new = egui::TextEdit::load_state(context, id).is_none();
            let mut output = field.id(id).hint_text("stars.csv").show(ui);
            // Typing replaces the last file that was opened. A name to save under is more likely edited.
            if is_new && self.dialog_kind.opens() {
                output
                    .state
                    .cursor
                    .set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
                output.state.store(context, id);
            }
            let field = output.response.response.labelled_by(about.id);
            chosen = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if let Some(objection) = &self.objection {
                ui.label(theme::faint(objection).color(theme::WARM));
            }
            ui.horizontal(|ui| {
                chosen |= ui.button(if self.dialog_kind.opens() { "Open" } else { "Save" }).clicked();
                if ui.button("Cancel").clicked() {
                    ui.close();
                }
            });
        });
        self.open = !modal.should_close();
        let typed = self.typed.trim().trim_matches(['"', '\'']);
        let at_home = typed.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        (chosen && !typed.is_empty()).then(|| at_home.unwrap_or_else(|| typed.into()))
    }
}
