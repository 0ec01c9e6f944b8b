//! Writing down a run and what the viewer does to it, so that it can be played again.

use super::scene_file::{self, Container, Entry, SceneFile, Video};
use crate::base::error::{Error, Result};
use crate::view::camera::Camera;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A take that is cut off loses no more seconds than this.
const LONGEST_SILENCE: f64 = 1.0;
/// A frame that strays less than this from a straight course needs no cue.
const STRAIGHT: f64 = 1e-9;

/// The video second, simulation time and camera of one frame.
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
            File::create_new(path).and_then(|mut out| {
                out.write_all(take.text(Container::SceneFile(path)).as_bytes()).map(|()| out)
            })
        };
        let out = create().map_err(|cause| Error::writing(path, &cause))?;
        Ok(Self { path: path.to_owned(), out, take, written, unwritten: None })
    }

    /// Records a frame, and the cues that came just before it.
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

    /// Ends the take at video second `at` and simulation `time`.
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
        let text: String = cues
            .iter()
            .map(|cue| scene_file::write::entry_text(cue, "cue", Container::SceneFile(&self.path)))
            .collect();
        self.take.cues.append(&mut cues);
        self.written = moment;
        self.out.write_all(text.as_bytes()).map_err(|cause| Error::writing(&self.path, &cause))
    }
}
