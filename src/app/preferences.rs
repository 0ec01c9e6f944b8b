//! What is remembered between launches: the window, the panel, ways of looking and recent files. Never physics.

use crate::base::files;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use toml::{Table, Value};

const FORMAT: i64 = 1;
const RECENT: &str = "recent";
const MOST_RECENT: usize = 6;
const DEFAULT_WINDOW_SIZE: [f64; 2] = [1280.0, 720.0];
/// A change is saved once nothing else has changed for this long.
pub(super) const SETTLING_TIME: Duration = Duration::from_millis(700);

/// Keys that this build does not know are kept as they are.
#[derive(Default)]
pub(super) struct Preferences {
    path: Option<PathBuf>,
    table: Table,
    changed: Option<Instant>,
}

impl Preferences {
    pub(super) fn load() -> Self {
        let folders = directories::ProjectDirs::from("", "", "masscloud");
        folders.map_or_else(Self::default, |folders| Self::at(folders.config_dir().join("preferences.toml")))
    }

    /// A missing or damaged file gives the defaults.
    fn at(path: PathBuf) -> Self {
        let table = files::read_text(&path).ok().and_then(|text| text.parse().ok());
        Self { path: Some(path), table: table.unwrap_or_default(), changed: None }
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
        if let (Some(_), Some(path)) = (self.changed.take(), &self.path) {
            self.table.entry("format").or_insert(FORMAT.into());
            let _ = path.parent().map(std::fs::create_dir_all);
            let _ = files::write(path, |out| write!(out, "{}", self.table));
        }
    }

    pub(super) fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if self.table.get(key) != Some(&value) {
            self.table.insert(key.to_owned(), value);
            self.changed = Some(Instant::now());
        }
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.table.get(key)?.as_str()
    }

    pub(super) fn flag(&self, key: &str) -> bool {
        self.table.get(key).and_then(Value::as_bool).unwrap_or(false)
    }

    pub(super) fn set_flag(&mut self, key: &str, flag: bool) {
        if self.flag(key) != flag {
            self.set(key, flag);
        }
    }

    /// The files and folders that were last opened or saved, newest first.
    pub(super) fn recent(&self) -> Vec<PathBuf> {
        let paths = self.table.get(RECENT).and_then(Value::as_array).into_iter().flatten();
        paths.filter_map(Value::as_str).take(MOST_RECENT).map(PathBuf::from).collect()
    }

    /// Puts a path first among the recent files, and forgets those that no longer exist.
    pub(super) fn note_recent(&mut self, path: &Path) {
        let Ok(path) = std::path::absolute(path) else { return };
        let others = self.recent().into_iter().filter(|other| *other != path);
        let paths = [path.clone()].into_iter().chain(others).filter(|path| path.exists()).take(MOST_RECENT);
        self.set(RECENT, Vec::from_iter(paths.filter_map(|path| path.to_str().map(str::to_owned))));
    }

    /// The window's width and height, in points.
    pub(super) fn window_size(&self) -> [f64; 2] {
        let side = |key: &str| self.table.get(key)?.as_integer().filter(|side| (200..=16_384).contains(side));
        side("width").zip(side("height")).map_or(DEFAULT_WINDOW_SIZE, |(w, h)| [w as f64, h as f64])
    }

    pub(super) fn set_window_size(&mut self, [width, height]: [f64; 2]) {
        self.set("width", width.round() as i64);
        self.set("height", height.round() as i64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preferences_come_back_and_damage_gives_the_defaults() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/preferences.toml");
        let mut preferences = Preferences::at(path.clone());
        preferences.set_window_size([900.0, 700.0]);
        preferences.set("look.axes", "true");
        preferences.save();
        let back = Preferences::at(path.clone());
        assert_eq!((back.window_size(), back.text("look.axes")), ([900.0, 700.0], Some("true")));

        for damage in ["width = [", "width = -5\nheight = 'tall'", "\0\0\0"] {
            std::fs::write(&path, damage).unwrap();
            assert_eq!(Preferences::at(path.clone()).window_size(), DEFAULT_WINDOW_SIZE);
        }
    }
}
