//! Resolves a source's name to a scene, a saved run, a data file or a series of them.

use super::SourceOptions;
use super::saved_run::SavedRun;
use super::scene_file::{Assignment, SceneFile};
use crate::base::error::{Error, Result};
use crate::base::params::{FILE, Settings};
use crate::base::{files, text};
use crate::io::series::{self, Series};
use crate::io::{self, Loaded, Reading, saved};
use crate::scenes::data::{Asked, COLUMNS, DataScene, READING_PARAMS, STRIDE, open, save};
use crate::scenes::{self, Scene};
use std::path::PathBuf;

pub(crate) enum Origin {
    Scene(&'static Scene),
    Data(Box<DataScene>),
}

impl Origin {
    pub(super) fn read_start(&self, settings: &Settings) -> Result<Option<(PathBuf, Loaded)>> {
        let path = settings.find(&FILE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let (Self::Scene(Scene { from_file: Some(from_file), .. }), Some(path)) = (self, path) else {
            return Ok(None);
        };
        io::read(&path, &Reading { wanted: from_file.extras, ..Reading::default() })
            .map(|loaded| Some((path, loaded)))
    }

    /// The data file that a saved run holds, or else the scene that it names.
    fn of_saved(run: &SavedRun) -> Result<Self> {
        let name = run.file.source.to_string_lossy();
        match (save::restore(&run.state)?, scenes::find(&name)) {
            (Some(data), _) => Ok(Self::Data(Box::new(data))),
            (None, Some(scene)) => Ok(Self::Scene(scene)),
            (None, None) => Err(text::unknown("scene", &name, &scenes::names())),
        }
    }

    /// A scene file's source, with these settings after its own.
    pub(super) fn open(
        file: &SceneFile,
        set: &[Assignment],
        &SourceOptions { purpose, is_complete, arrays, .. }: &SourceOptions<'_>,
    ) -> Result<(Self, Option<SavedRun>)> {
        let name = &file.source;
        if let Some(scene) = name.to_str().and_then(scenes::find) {
            return Ok((Self::Scene(scene), None));
        }
        let name = &series::lone_snapshot(name).unwrap_or_else(|| name.clone());
        let is_series = arrays.is_none() && Series::is_meant(name);
        if arrays.is_none() && !name.exists() && !is_series {
            let word = name.file_name().unwrap_or_default().to_string_lossy();
            let cure = match text::nearest(&word, &scenes::names()).filter(|_| name.extension().is_none()) {
                Some(scene) => format!("did you mean \"{scene}\"?"),
                None if name.extension().is_some() => "check the path, or put the file there".to_owned(),
                None => format!("check the path, or choose from {}", scenes::names().join(", ")),
            };
            return Err(Error::input(format!("no scene or file is named \"{}\"; {cure}", name.display())));
        }
        if files::extension(name) == saved::EXTENSION && !is_series {
            let run = SavedRun::read(name)?;
            return Ok((Self::of_saved(&run).map_err(|error| error.within(name.display()))?, Some(run)));
        }
        let mut reading = Settings::default().declare(&READING_PARAMS);
        let mut asked = Asked::default();
        for entry in file.changes.iter().chain(&file.cues) {
            entry.set.iter().for_each(|(key, value)| asked.note(key, value, true));
            entry.action.iter().for_each(|action| asked.note_action(action));
        }
        for (key, value) in file.set.iter().chain(set) {
            asked.note(key, value, false);
            if reading.position(key).is_some() {
                reading.assign(key, value)?;
            }
        }
        let columns = reading.get(&COLUMNS);
        let how = Reading {
            columns: columns.as_deref(),
            stride: reading.get(&STRIDE),
            reserve: purpose.map_or(0, DataScene::least_bytes_each),
            is_complete,
            wanted: &[],
        };
        let (series, loaded) = match arrays {
            Some(arrays) => (None, arrays.read(&how)?),
            None if is_series => Series::open(name, &how).map(|(series, first)| (Some(series), first))?,
            None => (None, io::read(name, &how)?),
        };
        Ok((Self::Data(Box::new(open::open(loaded, series, &reading, &asked)?)), None))
    }
}
