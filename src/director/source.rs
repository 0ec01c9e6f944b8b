//! What to run: a scene, a data file or a scene file, with every setting checked.

use super::SPEED;
use super::scene_file::{Assignment, SceneFile, TimedEntry};
use crate::change::Change;
use crate::error::{Error, Result};
use crate::models::{Model, Purpose};
use crate::params::{Effect, Settings, Value};
use crate::scenes::data::{COLUMNS, DataScene, READING_PARAMS, UNITS};
use crate::scenes::{self, Scene};
use crate::units::Units;
use crate::{camera, files, formats, look, text};
use std::path::{Path, PathBuf};

/// A source as the user names it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    /// A scene's name or a path.
    pub(crate) name: PathBuf,
    pub(crate) set: Vec<Assignment>,
}

impl Request {
    pub(crate) fn new(name: impl Into<PathBuf>, set: &[(&str, &str)]) -> Self {
        let set = set.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { name: name.into(), set }
    }

    /// The same source with no settings but those that say how to read it.
    pub(crate) fn with_defaults(&self) -> Self {
        let reads = |(key, _): &&Assignment| READING_PARAMS.iter().any(|spec| spec.key == key);
        Self { name: self.name.clone(), set: self.set.iter().filter(reads).cloned().collect() }
    }

    /// The same file, read another way. Other settings would not suit the new numbers.
    pub(crate) fn reading_with(&self, key: &str, value: &Value) -> Self {
        let mut request = self.with_defaults();
        request.set.push((key.to_owned(), value.to_string()));
        request
    }
}

pub(crate) enum Origin {
    Scene(&'static Scene),
    Data(Box<DataScene>),
}

/// What a scene file does at the first step boundary from a simulation time on.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Planned {
    Change(Change),
    /// An action by name, which only the model can check.
    Action(String),
}

pub(crate) struct Source {
    pub(crate) request: Request,
    pub(crate) origin: Origin,
    /// The scene's or the file's own, before any scene file or `--set`.
    pub(crate) defaults: Settings,
    pub(crate) settings: Settings,
    /// In order of time.
    pub(super) schedule: Vec<(f64, Planned)>,
}

impl Source {
    pub(crate) fn open(request: Request) -> Result<Self> {
        let name = &request.name;
        let in_file = |error: Error| error.within(name.display());
        let (file, inner) = if files::extension(name) == "toml" {
            let file = SceneFile::parse(&files::read_text(name)?).map_err(in_file)?;
            let inner = match scenes::find(&file.source) {
                Some(scene) => scene.name.into(),
                None => name.with_file_name("").join(&file.source),
            };
            if files::extension(&inner) == "toml" {
                return Err(in_file(Error::input(
                    "its source must be a scene or a data file, not a scene file",
                )));
            }
            (file, inner)
        } else {
            (SceneFile::default(), name.clone())
        };

        let origin = Origin::open(&inner, file.set.iter().chain(&request.set));
        let origin = origin.map_err(|error| if inner == *name { error } else { in_file(error) })?;
        let common =
            Settings::default().declare(&[SPEED.spec]).declare(&look::PARAMS).declare(&camera::PARAMS);
        let defaults = match &origin {
            Origin::Scene(scene) => (scene.declare)(common),
            Origin::Data(data) => data.declare(common),
        };
        let mut settings = defaults.clone();
        file.set.iter().try_for_each(|(key, value)| settings.assign(key, value)).map_err(in_file)?;
        request.set.iter().try_for_each(|(key, value)| settings.assign(key, value))?;
        if let Origin::Data(data) = &origin {
            data.resolve(&mut settings);
        }
        let schedule = schedule(&file.changes, &settings).map_err(in_file)?;
        Ok(Self { request, origin, defaults, settings, schedule })
    }

    pub(super) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let changes = purpose == Purpose::Numbers && !self.schedule.is_empty();
        let purpose = if changes { Purpose::Changes } else { purpose };
        match &self.origin {
            Origin::Scene(scene) => (scene.build)(settings, purpose),
            Origin::Data(data) => data.build(settings, purpose),
        }
    }

    pub(crate) fn data(&self) -> Option<&DataScene> {
        match &self.origin {
            Origin::Scene(_) => None,
            Origin::Data(data) => Some(data),
        }
    }

    pub(crate) fn title(&self) -> String {
        let name = self.request.name.file_name().unwrap_or_default().to_string_lossy();
        match self.origin {
            Origin::Scene(scene) if scene.name == name => scene.title.to_owned(),
            _ => name.into_owned(),
        }
    }

    pub(crate) fn units(&self) -> Units {
        match &self.origin {
            Origin::Scene(scene) => scene.units,
            Origin::Data(data) => data.units,
        }
    }

    pub(crate) fn assumed(&self) -> &[String] {
        self.data().map_or(&[], |data| &data.assumed)
    }

    pub(crate) fn warnings(&self) -> &[String] {
        self.data().map_or(&[], |data| &data.warnings)
    }
}

impl Origin {
    fn open<'a>(name: &Path, set: impl Iterator<Item = &'a Assignment>) -> Result<Self> {
        if let Some(scene) = name.to_str().and_then(scenes::find) {
            return Ok(Self::Scene(scene));
        }
        if !name.exists() {
            let word = name.file_name().unwrap_or_default().to_string_lossy();
            let cure = match text::nearest(&word, &scenes::names()).filter(|_| name.extension().is_none()) {
                Some(scene) => format!("did you mean \"{scene}\"?"),
                None => format!("check the path, or choose from {}", scenes::names().join(", ")),
            };
            return Err(Error::input(format!("no scene or file is named \"{}\"; {cure}", name.display())));
        }
        if name.is_dir() {
            return Err(Error::input(format!("{} is a folder; name a file in it", name.display())));
        }
        let mut reading = Settings::default().declare(&READING_PARAMS);
        for (key, value) in set {
            if reading.position(key).is_some() {
                reading.assign(key, value)?;
            }
        }
        let loaded = formats::read(name, reading.get(&COLUMNS).as_deref())?;
        Ok(Self::Data(Box::new(DataScene::new(loaded, reading.get(&UNITS)))))
    }
}

fn schedule(entries: &[TimedEntry], settings: &Settings) -> Result<Vec<(f64, Planned)>> {
    let mut schedule = Vec::new();
    for entry in entries {
        let mut set: Vec<&Assignment> = entry.set.iter().collect();
        set.sort_by_key(|(key, _)| settings.position(key));
        for (key, typed) in set {
            let change = settings.spec(key).and_then(|spec| match spec.effect {
                Effect::Reopen => {
                    Err(Error::input(format!("{key} cannot change during a run; move it to [set]")))
                }
                _ => Ok(Change::Set(spec.key, spec.parse(typed)?)),
            });
            let change = change.map_err(|error| error.within(format!("the change at {}", entry.at)))?;
            schedule.push((entry.at, Planned::Change(change)));
        }
        schedule.extend(entry.action.clone().map(|action| (entry.at, Planned::Action(action))));
    }
    schedule.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(schedule)
}
