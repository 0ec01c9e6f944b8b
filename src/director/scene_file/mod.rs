//! Scene files: a source, settings, timed changes, cues and keyframes, as text that has not been
//! checked against the source yet. A take is a scene file with cues, and so is a picture's recipe.

mod paths;
pub(super) mod read;
mod scalars;
pub(super) mod write;

pub(crate) use paths::Container;

use crate::base::change::{Change, Command, Side};
use crate::base::params::Settings;
use crate::base::text;
use crate::gpu::compute::Accelerator;
use crate::physics;
use crate::view::camera::Camera;
use crate::view::flight::Flight;
use crate::view::storyboard::{Storyboard, Title};
use std::path::PathBuf;

/// The newest format that this build reads.
const FORMAT: i64 = 2;
/// The actions that a cue can name besides the model's own.
pub(super) const STEP: &str = "step";
pub(super) const RESTART: &str = "restart";
pub(super) const FORK: &str = "fork";
pub(super) const KEEP: &str = "keep";
/// The prefix that the keys of a `camera` table have among the settings.
const CAMERA: &str = "camera.";

/// A key and a value, as text.
pub(crate) type Assignment = (String, String);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SceneFile {
    /// A scene's name, or a path from the working folder.
    pub(crate) source: PathBuf,
    pub(super) checksum: Option<String>,
    pub(super) made: Option<Provenance>,
    pub(crate) video: Video,
    pub(super) set: Vec<Assignment>,
    pub(super) changes: Vec<Entry>,
    pub(super) ease: Option<f64>,
    pub(super) keyframes: Vec<KeyframeEntry>,
    pub(crate) titles: Vec<Title>,
    pub(super) cues: Vec<Entry>,
    /// A file that has clips has no source of its own.
    pub(crate) playlist: Playlist,
    /// Whether a last cue was dropped, because it had been cut off.
    pub(super) torn: bool,
    /// The format that the text stated, until the file has been migrated. With none, it is the newest.
    pub(super) read_format: Option<i64>,
}

/// A `[[keyframe]]`: any video second and simulation time, and the parts that differ from the last camera.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct KeyframeEntry {
    pub(super) at: Option<f64>,
    pub(super) time: Option<f64>,
    pub(super) camera: Vec<Assignment>,
}

/// Scenes that play one after another.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playlist {
    pub(crate) clips: Vec<Clip>,
    /// The seconds in which one clip fades out and the next one in.
    pub(crate) fade: f64,
    /// Whether the window starts over after the last clip.
    pub(crate) loops: bool,
}

impl Default for Playlist {
    fn default() -> Self {
        Self { clips: Vec::new(), fade: 1.0, loops: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clip {
    pub(crate) scene: SceneFile,
    /// With `None`, the clip lasts as long as its own script.
    pub(crate) seconds: Option<f64>,
}

/// The build and the hardware, which the exact bits of a run depend on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Provenance {
    pub(super) build: String,
    pub(super) processor: String,
    /// The adapter's name, if any physics ran on a GPU.
    pub(super) adapter: Option<String>,
}

/// The size and frame rate of the original recording, which are `render`'s defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Video {
    pub(crate) size: Option<[u32; 2]>,
    pub(crate) fps: Option<u32>,
}

/// A `[[change]]` or a `[[cue]]`. Its parts happen in this order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    /// A change's simulation time, or a cue's video seconds.
    pub(super) at: f64,
    /// The simulation time that has been reached.
    pub(super) time: Option<f64>,
    /// Another source, which `set` then belongs to.
    pub(super) open: Option<PathBuf>,
    pub(super) checksum: Option<String>,
    /// The side that `set` and `action` apply to, or `None` for both.
    pub(super) side: Option<Side>,
    pub(super) set: Vec<Assignment>,
    pub(super) action: Option<String>,
    pub(super) rewind: Option<f64>,
    pub(super) pause: Option<bool>,
    /// The parts that differ from the last camera.
    pub(super) camera: Vec<Assignment>,
    /// Whether the recording was finished here.
    pub(super) end: bool,
}

impl Provenance {
    pub(super) fn here() -> Self {
        let processor = format!("{} {}", std::env::consts::ARCH, physics::vector_instructions());
        Self { build: env!("MASSCLOUD_BUILD").to_owned(), processor, adapter: Accelerator::shared().name() }
    }
}

impl Entry {
    pub(super) fn of_command(command: &Command) -> Self {
        match *command {
            Command::Change(side, Change::Set(key, ref value)) => {
                Self { side, set: vec![(key.to_owned(), value.to_string())], ..Self::default() }
            }
            Command::Change(side, Change::Act(key, ref numbers)) => {
                Self { side, ..Self::of_action(&Change::action_text(key, numbers)) }
            }
            Command::Action(side, ref typed) => Self { side, ..Self::of_action(typed) },
            Command::Fork => Self::of_action(FORK),
            Command::Keep(side) => Self { side: Some(side), ..Self::of_action(KEEP) },
            Command::Pause(paused) => Self { pause: Some(paused), ..Self::default() },
            Command::Step => Self::of_action(STEP),
            Command::Restart => Self::of_action(RESTART),
            Command::Rewind(time) => Self { rewind: Some(time), ..Self::default() },
        }
    }

    fn of_action(name: &str) -> Self {
        Self { action: Some(name.to_owned()), ..Self::default() }
    }
}

impl SceneFile {
    pub(crate) fn of_playlist(playlist: Playlist) -> Self {
        Self { playlist, ..Self::default() }
    }

    pub(super) fn with_storyboard(mut self, Storyboard { flight, titles }: &Storyboard) -> Self {
        let keyframes = flight.as_ref().map_or(&[][..], Flight::keyframes).iter();
        self.keyframes = keyframes
            .map(|key| KeyframeEntry {
                at: key.at,
                time: key.time,
                camera: camera_assignments(&key.camera, None),
            })
            .collect();
        (self.ease, self.titles) = (flight.as_ref().map(Flight::ease), titles.clone());
        self
    }

    /// Makes the file last this long, unless its keyframes say how long it does.
    pub(crate) fn lasting(mut self, seconds: f64) -> Self {
        if self.keyframes.is_empty() {
            self.cues.push(Entry { at: seconds, end: true, ..Entry::default() });
        }
        self
    }

    /// Sets the camera of the last cue.
    pub(crate) fn seen_by(mut self, camera: &Camera) -> Self {
        if let Some(last) = self.cues.last_mut() {
            last.camera = camera_assignments(camera, None);
        }
        self
    }

    /// Returns the file as TOML, with paths as seen from `container`.
    pub(crate) fn text(&self, container: Container<'_>) -> String {
        write::text(self, container)
    }
}

pub(super) fn assignments_of(settings: &Settings) -> Vec<Assignment> {
    settings.iter().map(|(spec, value)| (spec.key.to_owned(), value.to_string())).collect()
}

/// The azimuth, and the other parts that differ from `before`.
pub(super) fn camera_assignments(camera: &Camera, before: Option<&Camera>) -> Vec<Assignment> {
    let parts = camera.within_limits().numbers().into_iter().enumerate();
    let changed =
        parts.filter(|(part, own)| *part == 0 || before.is_none_or(|old| old.numbers()[*part] != *own));
    changed.map(|(_, (spec, number))| (spec.key.to_owned(), text::exact(number))).collect()
}
