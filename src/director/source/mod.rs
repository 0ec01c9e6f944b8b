//! The source of a run: a scene, a data file, a saved run or a scene file, with every setting checked.

mod reel;
pub(crate) mod script;

use super::origin::Origin;
use super::saved_run::SavedRun;
use super::scene_file::{Entry, Provenance, SceneFile, Video};
use super::{Opening, Request, SPEED, device, schedule};
use crate::analysis::MEASURED;
use crate::base::bodies::Bodies;
use crate::base::change::Command;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::{COMPARE, Effect, MEASURED_FILE, Settings, Value};
use crate::base::state::State;
use crate::base::units::Units;
use crate::director::scene_file::read;
use crate::io::series::Series;
use crate::io::table::measured;
use crate::io::{Loaded, recipe, saved};
use crate::models::keys::{COUNT, SOLVER};
use crate::models::{Model, Purpose};
use crate::physics::forces::Solver;
use crate::scenes;
use crate::scenes::data::DataScene;
use crate::view::flight::Flight;
use crate::view::{camera, look, plot_choices};
use reel::OpenPlaylist;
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
    pub(crate) reel: Option<OpenPlaylist>,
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
        Self::open_with(request, Opening::default())
    }

    pub(crate) fn open_with(mut request: Request, opening: Opening<'_>) -> Result<Self> {
        // A path such as "." has no file name, and titles and scene files need one.
        if request.name.file_name().is_none() {
            request.name = request.name.canonicalize().unwrap_or(request.name);
        }
        let name = request.name.clone();
        if !is_scene_file(&name) {
            return Self::of_file(request, SceneFile { source: name, ..SceneFile::default() }, opening);
        }
        Self::of_file(request, read_scene_file(&name)?, opening)
    }

    /// Opens a scene file that has been read or made, under the name and with the settings of a request.
    pub(crate) fn of_file(request: Request, mut file: SceneFile, opening: Opening<'_>) -> Result<Self> {
        let (Opening { progress, needs_checksum, is_scripted, .. }, name) = (opening, &request.name.clone());
        let in_file = |error: Error| if is_scene_file(name) { error.within(name.display()) } else { error };
        if !file.playlist.clips.is_empty() {
            return reel::open(request, file, opening).map_err(in_file);
        } else if is_scene_file(&file.source) {
            let cure = "its source must be a scene, a data file or a saved run, not a scene file";
            return Err(in_file(Error::input(cure)));
        }
        let other_device = device::suit_devices(&mut file, &request.set);

        let (origin, saved) = Origin::open(&file, &request.set, &opening).map_err(in_file)?;
        let defaults = match &origin {
            Origin::Scene(scene) => (scene.declare)(common()),
            Origin::Data(data) => data.declare(common()),
        };
        let mut settings = defaults.clone();
        let mut schedule = Vec::new();
        if let Some(SavedRun { file: inner, .. }) = &saved {
            let in_run = |error: Error| error.within(file.source.display());
            settings.assign_all(&inner.set).map_err(in_run)?;
            schedule = schedule::of_changes(&inner.changes, &settings).map_err(in_run)?;
            if !is_scene_file(name) {
                (file.keyframes, file.ease, file.titles) =
                    (inner.keyframes.clone(), inner.ease, inner.titles.clone());
            }
        }
        let as_saved = settings.clone();
        settings.assign_all(&file.set).map_err(in_file)?;
        settings.assign_all(&request.set)?;
        let measured = read_measured(&mut settings)?;
        if saved.is_some() {
            file.changes.splice(..0, changes_instead(&as_saved, &mut settings)?);
        }
        let mut lowered_count = None;
        if let Origin::Data(data) = &origin {
            data.resolve(&mut settings);
            lowered_count = saved.is_none().then(|| data.limit_count(&mut settings)).flatten();
        }
        if let Some(why) = lowered_count.take_if(|_| request.set.iter().any(|(key, _)| key == COUNT.spec.key))
        {
            return Err(Error::input(why));
        }
        schedule.extend(schedule::of_changes(&file.changes, &settings).map_err(in_file)?);
        // A saved run has its own second side in its state.
        if saved.is_none() || settings.get(&COMPARE) != as_saved.get(&COMPARE) {
            schedule.extend(schedule::of_comparison(&settings)?);
        }
        schedule.sort_by(|a, b| a.0.total_cmp(&b.0));

        let start =
            if saved.is_none() { origin.read_start(&settings, progress).map_err(in_file)? } else { None };
        let mut warnings =
            start.as_ref().map(|(_, loaded)| loaded.about.warnings.clone()).unwrap_or_default();
        if let Origin::Data(data) = &origin {
            warnings.clone_from(&data.about.warnings);
        }
        let checksum = match origin {
            _ if saved.is_some() => saved::checksum(&file.source),
            _ if !needs_checksum && file.checksum.is_none() => None,
            Origin::Data(_) => files::checksum(&file.source),
            Origin::Scene(_) => start.as_ref().and_then(|(path, _)| files::checksum(path)),
        };
        let data = start.as_ref().map_or(&file.source, |(path, _)| path);
        warnings.extend(
            replay_warnings(&file, (data, checksum.as_ref()), &request)
                .chain(other_device)
                .chain(lowered_count)
                .map(|doubt| format!("{}: {doubt}", name.display())),
        );
        file.checksum = checksum;
        if !is_scripted {
            (file.cues, file.keyframes, file.titles) = Default::default();
        }
        script::pin(&mut file, &request.set, &settings);
        let script = Script::new(&file, &settings).map_err(in_file)?;
        warnings.extend(script.warnings.iter().map(|doubt| format!("{}: {doubt}", name.display())));
        let saved = saved.map(|saved| saved.state);
        Ok(Self {
            request,
            origin,
            defaults,
            settings,
            start,
            measured,
            saved,
            schedule,
            script,
            reel: None,
            file,
            warnings,
        })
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
        self.script.is_take() || self.reel.is_some()
    }

    /// Whether the seconds of a video set the simulation time, by cues, clips or keyframes.
    pub(crate) fn is_timed(&self) -> bool {
        self.is_take() || self.script.flight().is_some_and(Flight::is_timed)
    }

    /// The video seconds until the end of the script or of the playlist.
    pub(crate) fn seconds(&self) -> f64 {
        self.reel.as_ref().map_or(self.script.seconds(), OpenPlaylist::seconds)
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
        self.reel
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

    /// Adds what the schedule and the script need to a purpose. They need a reserve unless they only lower the count.
    pub(super) fn widen(&self, purpose: Purpose) -> Purpose {
        let opens = self.script.cues.iter().any(|cue| cue.opens.is_some());
        let cued = self.script.cues.iter().flat_map(|cue| &cue.commands).filter_map(Command::setting);
        let scheduled = self.schedule.iter().filter_map(|(_, command)| command.setting());
        let count = |(key, value): (&str, &Value)| value.as_number().filter(|_| key == COUNT.spec.key);
        let [cued_counts, scheduled_counts] =
            [Vec::from_iter(cued.clone().filter_map(count)), scheduled.clone().filter_map(count).collect()];
        let first = self.settings.value(COUNT.spec.key).and_then(Value::as_number).filter(|_| !opens);
        let only_lowers = |counts: &[f64]| {
            counts.is_empty()
                || first.is_some_and(|first| [first].iter().chain(counts).is_sorted_by(|a, b| a >= b))
        };
        let may_raise_count = match (&cued_counts[..], &scheduled_counts[..]) {
            (counts, []) | ([], counts) => !only_lowers(counts),
            _ => true,
        };
        // The reserve lights the arms under center pull, so it must be there when the solver changes to that.
        let changes_solver = purpose.is_drawn && cued.chain(scheduled).any(|(key, _)| key == SOLVER.spec.key);
        Purpose { may_raise_count: purpose.may_raise_count || may_raise_count || changes_solver, ..purpose }
    }

    pub(super) fn build(&self, settings: &Settings, purpose: Purpose) -> Result<Box<dyn Model>> {
        let purpose = self.widen(purpose);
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

/// Replaces the path of a table of measurements with its points, so that what is saved later needs no such file.
fn read_measured(settings: &mut Settings) -> Result<Option<PathBuf>> {
    let path = settings.find(&MEASURED_FILE).filter(|path| !path.is_empty()).map(PathBuf::from);
    if let Some(path) = &path {
        settings.set(MEASURED.spec.key, measured::read(path)?);
        settings.set(MEASURED_FILE.spec.key, Value::Text(String::new()));
    }
    Ok(path)
}

/// A saved run starts as it was saved. Physics that has been set otherwise is put back, and becomes
/// changes that are due at once.
fn changes_instead(as_saved: &Settings, settings: &mut Settings) -> Result<Vec<Entry>> {
    let mut changes = Vec::new();
    for (spec, saved) in
        as_saved.iter().filter(|(spec, _)| spec.effect != Effect::View && **spec != COMPARE.spec)
    {
        let Some(wanted) = settings.value(spec.key).filter(|&wanted| wanted != saved) else { continue };
        if spec.effect == Effect::Reopen {
            return Err(Error::input(format!(
                "a saved run keeps its {}; open the data file to change that",
                spec.key
            )));
        }
        changes.push(Entry { set: vec![(spec.key.to_owned(), wanted.to_string())], ..Entry::default() });
        settings.set(spec.key, saved.clone());
    }
    Ok(changes)
}

/// A warning, if a file's checksum is no longer what it was.
pub(super) fn changed(path: &Path, then: Option<&String>, now: Option<&String>) -> Option<String> {
    (then? != now?).then(|| format!("{} has changed since this was made from it", path.display()))
}

/// Why a scene file may not play as its maker saw it, or as the user expects.
fn replay_warnings(
    file: &SceneFile,
    (data, checksum): (&Path, Option<&String>),
    request: &Request,
) -> impl Iterator<Item = String> {
    let here = Provenance::here();
    let made_elsewhere = file.made.as_ref().filter(|made| (&made.build, &made.processor) != (&here.build, &here.processor)).map(|made| {
        format!(
            "it was made by build {} on {}, and this is build {} on {}, so the replay may differ in detail",
            made.build.escape_debug(),
            made.processor.escape_debug(),
            here.build,
            here.processor
        )
    });
    let timed = file.cues.iter().any(|cue| cue.at > 0.0 && cue.time.is_some());
    let speed_set = request.set.iter().any(|(key, _)| key == SPEED.spec.key);
    [
        made_elsewhere,
        changed(data, file.checksum.as_ref(), checksum),
        file.torn.then(|| "its last cue was cut off, and is left out".to_owned()),
        (timed && speed_set)
            .then(|| "its cues give the times, so speed only counts after their end".to_owned()),
    ]
    .into_iter()
    .flatten()
}
