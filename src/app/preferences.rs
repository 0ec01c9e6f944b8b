//! What is remembered between launches: the window, the panel, ways of looking and recent files. Never physics.

use crate::base::files;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MOST_RECENT: usize = 6;
const DEFAULT_WINDOW_SIZE: [f64; 2] = [1280.0, 720.0];
/// A change is saved once nothing else has changed for this long.
pub(super) const SETTLING_TIME: Duration = Duration::from_millis(700);

/// The contents of preferences.toml.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stored {
    format: Option<u32>,
    /// The window's size, in points.
    width: Option<u32>,
    height: Option<u32>,
    pub(super) maximized: bool,
    /// Whether the user has turned the camera, and needs no hint on how to.
    pub(super) hint_used: bool,
    #[serde(rename = "record.panel")]
    pub(super) records_panel: bool,
    /// The files and folders that were last opened or saved, newest first.
    recent: Vec<String>,
    /// The choices for the look and for recording by their keys, and any key that this build does not know.
    #[serde(flatten)]
    choices: toml::Table,
}

/// Format 1 names a video's shape by its size.
fn migrated(mut stored: Stored) -> Stored {
    if let Some(size) = stored.choices.get_mut("record.size") {
        match size.as_str() {
            Some("1080p") => *size = "16:9".into(),
            Some("Square") => *size = "1:1".into(),
            _ => {}
        }
    }
    stored
}

#[derive(Default)]
pub(super) struct Preferences {
    path: Option<PathBuf>,
    stored: Stored,
    changed: Option<Instant>,
}

impl Preferences {
    pub(super) fn load() -> Self {
        let folders = directories::ProjectDirs::from("", "", "masscloud");
        folders.map_or_else(Self::default, |folders| Self::at(folders.config_dir().join("preferences.toml")))
    }

    /// A missing or damaged file gives the defaults.
    fn at(path: PathBuf) -> Self {
        let stored = files::read_text(&path).ok().and_then(|text| toml::from_str(&text).ok());
        Self { path: Some(path), stored: stored.map(migrated).unwrap_or_default(), changed: None }
    }

    pub(super) fn get(&self) -> &Stored {
        &self.stored
    }

    /// Makes a change, which is saved later if it makes a difference.
    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Stored)) {
        let before = self.stored.clone();
        change(&mut self.stored);
        if self.stored != before {
            self.changed = Some(Instant::now());
        }
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.changed.is_some()
    }

    pub(super) fn save_if_settled(&mut self) {
        if self.changed.is_some_and(|at| at.elapsed() >= SETTLING_TIME) {
            self.save();
        }
    }

    /// Preferences are not worth an error, so with a read-only home they are simply not kept.
    pub(super) fn save(&mut self) {
        self.stored.format.get_or_insert(1);
        if let (Some(_), Some(path), Ok(text)) =
            (self.changed.take(), &self.path, toml::to_string(&self.stored))
        {
            let _ = path.parent().map(std::fs::create_dir_all);
            let _ = files::write(path, |out| out.write_all(text.as_bytes()));
        }
    }

    pub(super) fn choice(&self, key: &str) -> Option<&str> {
        self.stored.choices.get(key)?.as_str()
    }

    pub(super) fn choose(&mut self, key: &str, choice: &str) {
        self.edit(|stored| drop(stored.choices.insert(key.to_owned(), choice.into())));
    }

    pub(super) fn recent(&self) -> Vec<PathBuf> {
        self.stored.recent.iter().take(MOST_RECENT).map(PathBuf::from).collect()
    }

    /// Puts a path first among the recent files, and forgets those that no longer exist.
    pub(super) fn note_recent(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        let others = self.recent().into_iter().filter(|other| *other != path);
        let paths = [path.clone()].into_iter().chain(others).filter(|path| path.exists()).take(MOST_RECENT);
        self.edit(|stored| {
            stored.recent = paths.filter_map(|path| path.to_str().map(str::to_owned)).collect()
        });
    }

    /// The window's width and height, in points.
    pub(super) fn window_size(&self) -> [f64; 2] {
        let [width, height] = [self.stored.width, self.stored.height]
            .map(|side| side.filter(|side| (200..=16_384).contains(side)));
        width.zip(height).map_or(DEFAULT_WINDOW_SIZE, |(width, height)| [width.into(), height.into()])
    }

    pub(super) fn set_window_size(&mut self, size: [f64; 2]) {
        self.edit(|stored| [stored.width, stored.height] = size.map(|side| Some(side.round() as u32)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_format_1_is_read_whole_and_keeps_keys_that_are_not_known() {
        let text = "format = 1\nwidth = 900\nheight = 700\nmaximized = true\nhint_used = true\nrecent = ['/a.csv']\n\
                    'record.panel' = true\n'record.fps' = '60'\nlater = [1, 2]\n";
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let mut read = Preferences::at(file.path().to_owned());
        let Stored { maximized, hint_used, records_panel, .. } = *read.get();
        assert!(maximized && hint_used && records_panel && read.recent() == [Path::new("/a.csv")]);
        assert_eq!((read.window_size(), read.choice("record.fps")), ([900.0, 700.0], Some("60")));
        read.choose("record.fps", "30");
        read.save();
        let written: toml::Table = std::fs::read_to_string(&file).unwrap().parse().unwrap();
        assert_eq!(written, text.replace("'60'", "'30'").parse().unwrap());
    }

    #[test]
    fn preferences_come_back_and_damage_gives_the_defaults() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/preferences.toml");
        let mut preferences = Preferences::at(path.clone());
        preferences.set_window_size([900.0, 700.0]);
        preferences.choose("look.axes", "true");
        preferences.save();
        let back = Preferences::at(path.clone());
        assert_eq!((back.window_size(), back.choice("look.axes")), ([900.0, 700.0], Some("true")));

        for damage in ["width = [", "width = -5\nheight = 'tall'", "\0\0\0"] {
            std::fs::write(&path, damage).unwrap();
            assert_eq!(Preferences::at(path.clone()).window_size(), DEFAULT_WINDOW_SIZE);
        }
    }

    #[test]
    fn a_size_of_format_1_is_the_same_size_today() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("preferences.toml");
        for (name, size) in [("1080p", [1920, 1080]), ("Square", [1080, 1080]), ("9:16", [1080, 1920])] {
            std::fs::write(&path, format!("format = 1\n'record.size' = '{name}'")).unwrap();
            assert_eq!(crate::app::recorder::Options::of(&Preferences::at(path.clone())).size, Some(size));
        }
    }
}
