//! The source of a run: a scene, a data file, a saved run or a scene file, with every setting checked.

mod needs;
mod open;
mod playlist;
pub(crate) mod script;

use super::origin::Origin;
use super::scene_file::{SceneFile, Video};
use super::{Request, SPEED, SourceOptions};
use crate::base::bodies::Bodies;
use crate::base::change::Command;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::{COMPARE, Effect, Settings, Value};
use crate::base::state::State;
use crate::base::units::Units;
use crate::director::scene_file::read;
use crate::io::series::Series;
use crate::io::{Loaded, recipe};
use crate::models::keys::{COUNT, SOLVER};
use crate::models::{Model, Purpose};
use crate::physics::forces::Solver;
use crate::scenes;
use crate::scenes::data::DataScene;
use crate::view::flight::Flight;
use crate::view::{camera, look, plot_choices};
pub(super) use needs::widen;
use playlist::OpenPlaylist;
use script::Script;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) struct Source {
    pub(crate) request: Request,
    pub(crate) origin: Origin,
    /// The scene's or the file's own, before any saved run, scene file or `--set`.
    pub(crate) defaults: Settings,
    pub(crate) settings: Settings,
    /// The file that a scene starts from, with its path.
    start: Option<(PathBuf, Loaded)>,
    /// The table that measured points were read from.
    measured: Option<PathBuf>,
    /// The state to resume from, if the source is a saved run.
    pub(super) saved: Option<State>,
    /// The scheduled changes, in order of simulation time.
    pub(super) schedule: Vec<(f64, Command)>,
    pub(crate) script: Script,
    /// The playlist that this source is the first clip of.
    pub(crate) playlist: Option<OpenPlaylist>,
    /// A scene file for all of this but the settings.
    pub(super) file: SceneFile,
    warnings: Vec<String>,
}

/// The parameters that every source has.
pub(super) fn common() -> Settings {
    Settings::default()
        .declare(&[SPEED.spec, COMPARE.spec])
        .declare(&look::PARAMS)
        .declare(&plot_choices::PARAMS)
        .declare(&camera::PARAMS)
}

fn is_scene_file(name: &Path) -> bool {
    files::extension(name) == "toml" || recipe::has_one(name)
}

fn read_scene_file(name: &Path) -> Result<SceneFile> {
    let text = if recipe::has_one(name) { recipe::read(name)? } else { files::read_text(name)? };
    read::parse(&text, name).map(super::migrate::scene_file).map_err(|error| error.within(name.display()))
}

impl Source {
    pub(crate) fn open(request: Request) -> Result<Self> {
        Self::open_with(request, SourceOptions::default())
    }

    pub(crate) fn open_with(mut request: Request, options: SourceOptions<'_>) -> Result<Self> {
        // A path such as "." has no file name, and titles and scene files need one.
        if request.name.file_name().is_none() {
            request.name = request.name.canonicalize().unwrap_or(request.name);
        }
        let name = request.name.clone();
        if !is_scene_file(&name) {
            return Self::of_file(request, SceneFile { source: name, ..SceneFile::default() }, options);
        }
        Self::of_file(request, read_scene_file(&name)?, options)
    }

    /// Opens a scene file that has been read or made, under the name and with the settings of a request.
    pub(crate) fn of_file(request: Request, file: SceneFile, options: SourceOptions<'_>) -> Result<Self> {
        open::open(request, file, options)
    }

    /// Makes a source that was opened from a [bookmark](super::Director::bookmark) stand for the source that
    /// the bookmark was made of.
    pub(crate) fn under_its_own_name(mut self) -> Self {
        self.request = Request { name: self.file.source.clone(), set: self.file.set.clone() }.with_defaults();
        self.script.ground_flight();
        self
    }

    /// Whether the source is a take or a playlist, which plays by itself.
    pub(crate) fn is_take(&self) -> bool {
        self.script.is_take() || self.playlist.is_some()
    }

    /// Whether the seconds of a video set the simulation time, by cues, clips or keyframes.
    pub(crate) fn is_timed(&self) -> bool {
        self.is_take() || self.script.flight().is_some_and(Flight::is_timed)
    }

    /// The video seconds until the end of the script or of the playlist.
    pub(crate) fn seconds(&self) -> f64 {
        self.playlist.as_ref().map_or(self.script.seconds(), OpenPlaylist::seconds)
    }

    /// The count, if the bodies are a sample that a solver pulls on pair by pair, so that fewer would be faster.
    pub(crate) fn sampled_count(&self) -> Option<u64> {
        let is_sample = self.settings.spec(COUNT.spec.key).is_ok_and(|spec| spec.effect == Effect::Live);
        let solver =
            self.settings.find(&SOLVER).filter(|_| is_sample && Solver::of(&self.settings).is_newtonian);
        solver.and(self.settings.find(&COUNT))
    }

    pub(crate) fn is_saved_run(&self) -> bool {
        self.saved.is_some()
    }

    /// Whether the source's bodies were read from the file at `path`.
    pub(crate) fn was_read_from(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.data_path().canonicalize().is_ok_and(|own| own == path))
    }

    /// Refuses to write over any file that it was read from.
    pub(crate) fn check_outputs<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let paths = Vec::from_iter(paths);
        self.playlist
            .iter()
            .flat_map(OpenPlaylist::later)
            .try_for_each(|clip| clip.check_outputs(paths.clone()))?;
        let mut inputs =
            vec![self.file.source.clone(), self.data_path().to_owned(), self.request.name.clone()];
        // A scene's name is no file, even if there is one by that name.
        inputs.retain(|input| input.to_str().and_then(scenes::find).is_none());
        inputs.extend(self.data().into_iter().flat_map(|data| data.about.files.clone()));
        inputs.extend(self.measured.clone());
        inputs.extend(self.series().into_iter().flat_map(Series::files));
        let inputs: HashSet<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        match paths.into_iter().find(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
            Some(path) => Err(Error::input(format!(
                "{} holds the {} that are read; write to another file",
                path.display(),
                if self.measured.as_deref() == Some(path) { "points" } else { "bodies" }
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_output(&self, path: &Path) -> Result<()> {
        self.check_outputs([path])
    }

    /// Whether the source is the saved run at this path, opened directly, which may go on in the same file.
    pub(crate) fn is_resumed_from(&self, path: &Path) -> bool {
        self.is_saved_run() && self.request.name == self.file.source && self.was_read_from(path)
    }

    /// Refuses a file that cannot be run, or whose units are ambiguous.
    pub(crate) fn check_runnable(&self) -> Result<()> {
        let refusal =
            |data: &DataScene| data.obstacle.clone().or(data.doubt.clone().filter(|_| data.is_simulated()));
        self.data().and_then(refusal).map_or(Ok(()), |error| Err(error.within(self.file.source.display())))
    }

    /// Whether a model moves the bodies. Otherwise they are played back, or only shown.
    pub(crate) fn is_simulated(&self) -> bool {
        self.data().is_none_or(DataScene::is_simulated)
    }

    /// The data file that a take's checksum covers.
    pub(super) fn data_path(&self) -> &Path {
        self.start.as_ref().map_or(&self.file.source, |(path, _)| path)
    }

    pub(crate) fn video(&self) -> Video {
        self.file.video
    }

    pub(super) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let purpose = widen(self, purpose);
        match &self.origin {
            Origin::Scene(scene) => match (&scene.from_file, &self.start) {
                (Some(from_file), Some((path, loaded))) => {
                    (from_file.build)(&loaded.bodies, settings, purpose)
                        .map_err(|error| error.within(path.display()))
                }
                (Some(from_file), None) if self.is_saved_run() => {
                    (from_file.build)(&Bodies::default(), settings, purpose)
                }
                _ => (scene.build)(settings, purpose),
            },
            Origin::Data(data) => data.build(settings, purpose),
        }
    }

    pub(crate) fn data(&self) -> Option<&DataScene> {
        match &self.origin {
            Origin::Scene(_) => None,
            Origin::Data(data) => Some(data),
        }
    }

    /// The source's data file, if a run starts from that data unchanged.
    pub(crate) fn plain_data(&self) -> Option<&DataScene> {
        let is_plain = !self.is_saved_run() && !self.script.is_take() && self.schedule.is_empty();
        self.data().filter(|data| {
            is_plain && self.settings.find(&COUNT).is_none_or(|count| count == data.bodies().len() as u64)
        })
    }

    /// Leaves about so many of its data's bodies to stand for all.
    pub(crate) fn shrink(&mut self, count: usize) {
        if let Origin::Data(data) = &mut self.origin {
            **data = data.subsampled(count);
            self.settings.set(COUNT.spec.key, Value::Whole(data.bodies().len() as u64));
        }
    }

    pub(crate) fn series(&self) -> Option<&Series> {
        self.data()?.series.as_deref()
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
        let of_start = self.start.as_ref().map(|(_, loaded)| &loaded.about.assumed[..]);
        self.data().map(|data| &data.about.assumed[..]).or(of_start).unwrap_or_default()
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// A warning, if a file's checksum is no longer what it was.
pub(super) fn changed(path: &Path, then: Option<&String>, now: Option<&String>) -> Option<String> {
    (then? != now?).then(|| format!("{} has changed since this was made from it", path.display()))
}
