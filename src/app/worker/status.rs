//! The requests that the interface sends to the worker, and the status that it gets back.

use super::CaptureRequest;
use super::gauges::Measured;
use super::loading::Loading;
use crate::analysis::{Event, Story};
use crate::app::notice::ScriptUse;
use crate::base::change::{Change, Command, Side};
use crate::base::objects::{self, Object};
use crate::base::params::{Settings, Value};
use crate::base::units::Units;
use crate::director::{Director, Request, SceneFile, Source};
use crate::models::keys::OBJECTS;
use crate::models::{Design, UiHints};
use crate::view::camera::Camera;
use crate::view::look;
use crate::view::storyboard::{Storyboard, TitleOverlay};
use crate::view::touch::{Cone, Throw, ThrowScale};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

/// Changes that are closer than this share of the timeline get one mark.
const MARK_SPACING: f64 = 0.003;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::app) enum WorkerRequest {
    Command(Command),
    Open(Request),
    /// Goes back to where a bookmark was made.
    Restore(PathBuf),
    /// Writes a saved run, a scene file or bodies, as the extension says.
    Save(PathBuf, Camera, Box<Storyboard>),
    /// Asks for a scene file that plays the whole run.
    Script(ScriptUse, Camera, Box<Storyboard>),
    /// Asks for a storyboard of the events so far, from this view, in so many seconds and for a video of this size.
    Story(Camera, f64, Option<[u32; 2]>),
    /// Turns the picture to fill a video of this size, during a flight that sets the time or else as it is seen now.
    Turn([u32; 2], Camera, Box<Storyboard>),
    /// Opens a playlist or one of its clips.
    Play(Box<SceneFile>),
    /// Goes to a simulation time, even one that the run has yet to reach, and pauses.
    Seek(f64),
    /// Makes these all of the scene's objects.
    Arrange(Vec<Object>),
    Throw(Throw, ThrowScale),
    Record(CaptureRequest),
    StopRecording,
    /// Asks for a frame with every star, and its recipe.
    Still,
    /// Stops following a take.
    TakeOver,
    /// Whether the accuracy plots are shown.
    Measure(bool),
    MeasureAfresh,
    /// The side that changes go to from now on, or both.
    Target(Option<Side>),
    SavePlots(PathBuf),
    /// Paints or picks the stars of this side that are in the cone.
    Touch(Touch, Side, Cone),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::app) enum Touch {
    Paint,
    Pick,
}

/// A take that is playing.
#[derive(Clone)]
pub(in crate::app) struct TakePlayback {
    pub(in crate::app) take: Arc<Source>,
    pub(in crate::app) seconds: f64,
    pub(in crate::app) title_overlay: TitleOverlay,
    pub(in crate::app) ended: bool,
}

#[derive(Clone)]
pub(in crate::app) struct Status {
    pub(in crate::app) source: Arc<Source>,
    /// Counts the sources that were opened.
    pub(in crate::app) opening: u64,
    pub(in crate::app) is_forked: bool,
    /// The side that changes go to, or `None` for both. The settings, hints and count are that side's, or A's.
    pub(in crate::app) target: Option<Side>,
    pub(in crate::app) asked: Settings,
    /// The values in force.
    pub(in crate::app) settings: Settings,
    pub(in crate::app) ui_hints: UiHints,
    /// The data of the accuracy plots for each side, while they are shown.
    pub(in crate::app) measured: Option<Vec<Measured>>,
    pub(in crate::app) time: f64,
    /// The times that the run can be rewound to, and the times of the viewer's changes or of a series' snapshots.
    pub(in crate::app) span: RangeInclusive<f64>,
    pub(in crate::app) marks: Vec<f64>,
    /// The events that have been found, and the latest time that the run has been searched or stepped to.
    pub(in crate::app) events: Vec<Event>,
    pub(in crate::app) known_end: f64,
    pub(in crate::app) design: Option<Design>,
    pub(in crate::app) rewinding_to: Option<f64>,
    pub(in crate::app) count: usize,
    /// Whether the model's bodies pull each other.
    pub(in crate::app) has_gravity: bool,
    pub(in crate::app) paused: bool,
    pub(in crate::app) step_seconds: Option<f64>,
    pub(in crate::app) is_on_gpu: bool,
    /// The share of the speed that is being reached.
    pub(in crate::app) pace: f64,
    /// Whether a source is being opened.
    pub(in crate::app) loading: bool,
    /// Whether the worker has yet to answer a request.
    pub(in crate::app) is_awaited: bool,
    pub(in crate::app) loader: Arc<Loading>,
    pub(in crate::app) playback: Option<TakePlayback>,
    /// The camera of the take that is playing, if any.
    pub(in crate::app) camera: Option<Camera>,
}

impl Status {
    pub(in crate::app) fn of(director: &Director, target: Option<Side>) -> Self {
        let (run, side) = (director.run(), director.run().side(target.unwrap_or(Side::A)));
        let (span, mut marks) = (run.span(), Vec::new());
        let snapshots = run
            .source()
            .series()
            .map(|series| series.with(|all| Vec::from_iter(all.iter().map(|one| one.time))));
        for time in run.history().changes().map(|change| change.0).chain(snapshots.into_iter().flatten()) {
            if marks.last().is_none_or(|last| time - last > MARK_SPACING * (span.end() - span.start())) {
                marks.push(time);
            }
        }
        Self {
            source: run.source().clone(),
            opening: 0,
            is_forked: run.is_forked(),
            target,
            asked: side.asked().clone(),
            settings: side.in_force(),
            ui_hints: side.ui_hints(),
            measured: None,
            time: director.shown_time(),
            events: run.story().map_or(Vec::new(), |story| story.events().to_vec()),
            known_end: run.story().and_then(Story::end).map_or(*span.end(), |end| end.max(*span.end())),
            design: side.model.stars().and_then(|stars| stars.design(side.asked())),
            span,
            marks,
            rewinding_to: None,
            count: side.model.count(),
            has_gravity: side.model.gravity().is_some(),
            paused: director.paused(),
            step_seconds: None,
            is_on_gpu: side.model.is_on_gpu(),
            pace: 1.0,
            loading: false,
            is_awaited: false,
            loader: Arc::default(),
            playback: None,
            camera: None,
        }
    }

    /// Whether the worker is opening a source, or replaying up to the moment of a picture or a bookmark.
    pub(in crate::app) fn is_on_its_way(&self) -> bool {
        self.loading || self.playback.as_ref().is_some_and(|playback| playback.take.seconds() == 0.0)
    }

    /// All of the scene's objects that can be edited: its own, and then those of the list.
    pub(in crate::app) fn objects(&self) -> Vec<Object> {
        let own = self.design.iter().flat_map(|design| design.own.iter().flatten().copied());
        own.chain(self.asked.find(&OBJECTS).unwrap_or_default()).collect()
    }

    /// The units that the window shows times and objects in.
    pub(in crate::app) fn units(&self) -> Units {
        look::shown_units(self.source.units(), &self.settings)
    }

    /// Shows a command as done while it is on its way, so that a slider never springs back.
    pub(super) fn expect(&mut self, command: &WorkerRequest) {
        self.is_awaited = true;
        match command {
            // A scene opens playing, so a pause that follows at once must be one.
            WorkerRequest::Open(_) | WorkerRequest::Restore(_) | WorkerRequest::Play(_) => {
                (self.loading, self.paused) = (true, false)
            }
            WorkerRequest::Seek(time) => (self.rewinding_to, self.paused) = (Some(*time), true),
            WorkerRequest::Arrange(all) => {
                self.design.iter_mut().flat_map(|design| &mut design.own).for_each(Vec::clear);
                self.asked.set(OBJECTS.spec.key, Value::Text(objects::text(all)));
            }
            WorkerRequest::Target(side) => self.target = *side,
            WorkerRequest::TakeOver => self.playback = None,
            WorkerRequest::Command(Command::Pause(paused)) => self.paused = *paused,
            WorkerRequest::Command(Command::Rewind(time)) => self.rewinding_to = Some(*time),
            WorkerRequest::Command(Command::Change(None, Change::Set(key, value))) => {
                self.asked.set(key, value.clone());
                if *value != Value::Auto {
                    self.settings.set(key, value.clone());
                }
            }
            _ => {}
        }
    }
}
