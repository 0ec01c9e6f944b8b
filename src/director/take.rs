//! Writing down a run and what the viewer does to it, so that it can be played again.

use super::scene_file::{self, Entry, Home, Provenance, SceneFile, Video};
use super::{Director, Run, SPEED, Source, device};
use crate::base::error::{Error, Result};
use crate::base::params::{COMPARE, Effect, Settings, Value};
use crate::view::camera::Camera;
use crate::view::flight::Flight;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A take that is cut off loses no more seconds than this.
const LONGEST_SILENCE: f64 = 1.0;
/// A frame that strays less than this from a straight course needs no cue.
const STRAIGHT: f64 = 1e-9;

impl Source {
    /// A scene file for this source with these settings, and no cues.
    fn scene_file(&self, settings: &Settings) -> SceneFile {
        let SceneFile { source, checksum, changes, .. } = &self.file;
        let (source, checksum, changes) = (source.clone(), checksum.clone(), changes.clone());
        SceneFile {
            source,
            checksum,
            changes,
            set: scene_file::assignments_of(settings),
            ..SceneFile::default()
        }
    }
}

impl Run {
    /// A take of its source. If that is none, one that runs from a simulation time for so many seconds.
    pub(crate) fn recipe(&self, time: f64, seconds: f64) -> SceneFile {
        let (source, mut settings) = (self.source(), self.source().settings.clone());
        // Changes that are still to come may make `auto` choose again.
        if source.schedule.is_empty() && !source.script.is_take() {
            device::settle(&mut settings, self.history().opened_on_gpu);
        }
        let set = scene_file::assignments_of(&settings);
        let mut file = SceneFile { made: Some(Provenance::here()), set, ..source.file.clone() };
        if file.cues.is_empty() {
            file.cues.push(Entry { time: Some(time), ..Entry::default() });
            file.cues.push(Entry { at: seconds, end: true, ..Entry::default() });
        }
        file
    }
}

impl Director {
    /// A scene file that starts afresh with the present settings.
    pub(crate) fn scene_file(&self, camera: &Camera, flight: Option<&Flight>) -> SceneFile {
        let mut settings = self.run.chosen();
        camera.write(&mut settings);
        if !self.run.is_forked() {
            settings.set(COMPARE.spec.key, Value::Text(String::new()));
        }
        let mut file = self.run.source().scene_file(&settings).with_flight(flight);
        file.changes.extend(super::run::restart::way_to_fork(&self.run).iter().map(Entry::of_command));
        file.changes.extend(
            self.run
                .history()
                .throws(self.run.time())
                .iter()
                .map(|(at, own)| Entry { at: *at, ..Entry::of_command(own) }),
        );
        file
    }

    /// The [recipe](Self::recipe), with the viewer's camera and keyframes.
    pub(crate) fn bookmark(&self, camera: &Camera, flight: Option<&Flight>) -> SceneFile {
        self.recipe().seen_by(camera).with_flight(flight)
    }

    /// A take of no length that leads to this moment: all that the viewer has done, as cues at 0.
    pub(crate) fn recipe(&self) -> SceneFile {
        let run = &self.run;
        let mut opening = run.history().opening.clone();
        if opening.get(&SPEED).is_none() {
            opening.set(SPEED.spec.key, Value::Number(run.auto_speed()));
        }
        device::settle(&mut opening, run.history().opened_on_gpu);
        let mut file = SceneFile { made: Some(Provenance::here()), ..run.source().scene_file(&opening) };
        file.cues.extend(
            run.history()
                .changes()
                .map(|(time, change)| Entry { time: Some(time), ..Entry::of_command(&change) }),
        );
        let mut last = Entry { time: Some(self.shown_time), ..Entry::default() };
        if run.has_future() {
            (last.time, last.rewind) = (Some(*run.span().end()), Some(self.shown_time));
        }
        file.cues.push(last);

        // The scene file's own changes to the view may have been overruled since.
        let scheduled = |key: &str| run.history().schedules(key);
        let view = run.asked().iter().filter(|(spec, _)| spec.effect == Effect::View && scheduled(spec.key));
        let set: Vec<(String, String)> =
            view.map(|(spec, value)| (spec.key.to_owned(), value.to_string())).collect();
        if !set.is_empty() {
            file.cues.push(Entry { time: Some(self.shown_time), set, ..Entry::default() });
        }
        file
    }
}

/// What was shown in one frame.
#[derive(Clone, Copy)]
struct Moment {
    at: f64,
    time: f64,
    camera: Camera,
}

impl Moment {
    fn is_between(&self, before: &Self, after: &Self) -> bool {
        let share = (self.at - before.at) / (after.at - before.at);
        let passed = after.time - before.time;
        (before.time + share * passed - self.time).abs() <= STRAIGHT * passed
            && before.camera.toward(&after.camera, share).distance(&self.camera) <= STRAIGHT
    }
}

/// A take that is appended to its file as it happens, so that it outlives a crash.
pub(crate) struct TakeWriter {
    path: PathBuf,
    out: File,
    take: SceneFile,
    /// The last frame that has a cue, and the one before the present one if that has none.
    written: Moment,
    unwritten: Option<Moment>,
}

impl TakeWriter {
    /// `recipe` leads to the first frame. The file must be new.
    pub(crate) fn create(path: &Path, recipe: SceneFile, video: Video, camera: &Camera) -> Result<Self> {
        let take = SceneFile { video, ..recipe }.seen_by(camera);
        let last = take.cues.last().expect("a recipe has a cue");
        let written =
            Moment { at: 0.0, time: last.rewind.or(last.time).unwrap_or_default(), camera: *camera };
        let create = || {
            File::create_new(path)
                .and_then(|mut out| out.write_all(take.text(Home::Own(path)).as_bytes()).map(|()| out))
        };
        let out = create().map_err(|cause| Error::writing(path, &cause))?;
        Ok(Self { path: path.to_owned(), out, take, written, unwritten: None })
    }

    /// Takes note of a later frame, and of the cues that came just before it.
    pub(crate) fn frame(&mut self, at: f64, time: f64, camera: &Camera, cues: Vec<Entry>) -> Result<()> {
        let now = Moment { at, time, camera: camera.within_limits() };
        if let Some(previous) = self.unwritten.take()
            && !(cues.is_empty() && previous.is_between(&self.written, &now))
        {
            self.mark(previous)?;
        }
        if !cues.is_empty() {
            self.append(now, cues)
        } else if at - self.written.at >= LONGEST_SILENCE - STRAIGHT {
            self.mark(now)
        } else {
            self.unwritten = Some(now);
            Ok(())
        }
    }

    /// Ends it at a video second, with the simulation time there.
    pub(crate) fn finish(mut self, at: f64, time: f64) -> Result<SceneFile> {
        if let Some(last) = self.unwritten {
            self.mark(last)?;
        }
        self.append(
            Moment { at, time, ..self.written },
            vec![Entry { time: Some(time), end: true, ..Entry::default() }],
        )?;
        self.out.sync_data().map_err(|cause| Error::writing(&self.path, &cause))?;
        Ok(self.take)
    }

    /// Writes a cue that only says where the time and the camera are.
    fn mark(&mut self, moment: Moment) -> Result<()> {
        self.append(moment, vec![Entry { time: Some(moment.time), ..Entry::default() }])
    }

    fn append(&mut self, moment: Moment, mut cues: Vec<Entry>) -> Result<()> {
        cues.iter_mut().for_each(|cue| cue.at = moment.at);
        if let Some(last) = cues.last_mut() {
            last.camera = scene_file::camera_assignments(&moment.camera, Some(&self.written.camera));
        }
        let text: String = cues.iter().map(|cue| cue.text("cue", Home::Own(&self.path))).collect();
        self.take.cues.append(&mut cues);
        self.written = moment;
        self.out.write_all(text.as_bytes()).map_err(|cause| Error::writing(&self.path, &cause))
    }
}
