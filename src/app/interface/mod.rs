//! Everything between the user and the director: it reads input, shows the panel and the overlay,
//! and answers with commands and a view. It needs no window, so tests drive it directly.

mod camera_control;
mod frame_clock;
mod framing;
mod hud;
mod input;
mod intents;
mod layout;

use super::composer::{Composer, LastDesign};
use super::intent::{Intent, WindowRequest};
use super::keyframes::Keyframes;
use super::notice::{Notice, ScriptUse};
use super::panel::{self, Panel, accuracy};
use super::preferences::{self, Preferences};
use super::recorder::{FilmStatus, Options, RecordingStatus};
use super::rig::Rig;
use super::undo::{Undo, UndoRecord};
use super::worker::{Status, WorkerRequest};
use super::{plots, theme};
use crate::base::change::{Command, Side};
use crate::base::files;
use crate::base::params::Value;
use crate::director::{Clip, Playlist, SceneFile};
use crate::io::saved;
use crate::overlay::{Overlay, OverlayText};
use crate::scenes;
use crate::view::camera::{Camera, View};
use crate::view::frame::Frame;
use crate::view::look::{self, Look};
use crate::view::storyboard::{Storyboard, Title};
use camera_control::CameraControl;
use egui::{Context, Ui};
use frame_clock::FrameClock;
use hud::{Activity, Hud};
use input::SceneInput;
use intents::{IntentHandler, filming};
use layout::{Layout, Shown};

/// How often the window shows the progress of a recording from the start. Each of its frames takes time from that.
const FILM_REFRESH_SECONDS: f32 = 0.4;

/// Everything that the interface shows in one frame.
pub(super) struct FrameInputs<'a> {
    pub(super) status: &'a Status,
    pub(super) frame: &'a Frame,
    /// The size in pixels that the scene is drawn at.
    pub(super) canvas_size: [u32; 2],
    pub(super) recording: Option<RecordingStatus>,
    /// Whether this is the recording's next frame.
    pub(super) captured: bool,
    pub(super) film: Option<FilmStatus>,
    /// The recording's picture, if that is shown in place of the scene.
    pub(super) monitor: Option<egui::TextureId>,
    pub(super) finishing: bool,
    /// A description of a crashed window's state, to offer for restoring.
    pub(super) offer: Option<&'a [String]>,
}

pub(super) struct Reply {
    pub(super) requests: Vec<WorkerRequest>,
    pub(super) camera: Camera,
    pub(super) view: View,
    /// Whether the user is moving the camera or a slider.
    pub(super) moving: bool,
    pub(super) window_request: Option<WindowRequest>,
    /// The titles of a recording that is requested.
    pub(super) titles: Vec<Title>,
    /// A scene file to record from its start.
    pub(super) film: Option<SceneFile>,
}

#[derive(Default)]
pub(super) struct Interface {
    pub(super) preferences: Preferences,
    /// The camera rig, with the [`Status::opening`] that it belongs to.
    rig: Option<(u64, Rig)>,
    camera: CameraControl,
    input: SceneInput,
    shown: Shown,
    hud: Hud,
    keyframes: Keyframes,
    composer: Composer,
    last_design: LastDesign,
    /// The playlist outlasts the sources that are opened.
    playlist: Playlist,
    /// A scene file that is to be recorded, until the window is told.
    film: Option<SceneFile>,
    undo: Undo,
    panel: Panel,
    /// A message about a fallback, held until the source has opened, since opening clears the last error.
    fallback: Option<String>,
    clock: FrameClock,
}

impl Interface {
    pub(super) fn new(preferences: Preferences) -> Self {
        Self { preferences, shown: Shown { panel: true, ..Shown::default() }, ..Self::default() }
    }

    pub(super) fn storyboard(&self) -> &Storyboard {
        &self.keyframes.storyboard
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        match notice {
            Notice::Problem(message) => self.hud.problem = Some(message),
            Notice::Fallback(message) => self.fallback = Some(message),
            Notice::Curable(request, error) => self.hud.opening.offer(request, &error),
            Notice::Story(storyboard) => {
                let before = std::mem::replace(&mut self.keyframes, Keyframes::with(*storyboard));
                self.undo.remember(UndoRecord::Storyboard(before.storyboard));
                self.keyframes.start_preview();
                // The picture is turned anew, for the whole story.
                self.camera.turned_for.0 = None;
            }
            Notice::Scripted(ScriptUse::Film(seconds), file) => self.film = Some(file.lasting(seconds)),
            Notice::Scripted(ScriptUse::Clip(seconds), file) => {
                self.undo.remember(UndoRecord::Playlist(self.playlist.clone()));
                self.playlist.clips.push(Clip { scene: *file, seconds: Some(seconds) });
            }
            Notice::Saved(saved) => {
                if ["toml", saved::EXTENSION].contains(&files::extension(&saved.path).as_str()) {
                    self.preferences.note_recent(&saved.path);
                }
                self.hud.saved = Some((saved.weighed(), f64::NAN));
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, frame_inputs: &FrameInputs<'_>) -> Reply {
        let &FrameInputs { status, frame, recording, .. } = frame_inputs;
        let context = ui.ctx().clone();
        let (mut intents, mut requests) = (Vec::new(), Vec::new());
        let mut rig = match self.rig.take() {
            Some((opening, rig)) if opening == status.opening => {
                self.present(status.settings.get(&look::PRESENT));
                rig
            }
            _ => self.on_open(&context, status, &mut requests),
        };
        self.hud.problem = self.fallback.take_if(|_| !status.loading).or(self.hud.problem.take());
        let seconds = self.clock.tick(&context, frame_inputs);

        let video_size = frame_inputs.film.map(|film| film.size).or(self.video_size(recording));
        let layout =
            Layout::new(&context, frame_inputs, self.shown, self.hud.foot_height, video_size, rig.camera());
        // The handles would hide a preview, and have no place in a video.
        let is_composing = self.panel.is_composing()
            && self.shown.panel
            && !frame.has_enlarged_plot()
            && !self.keyframes.flying
            && frame_inputs.monitor.is_none()
            && status.playback.is_none();
        let Layout { stage, viewport, openness, plotted, .. } = layout;

        let space = (is_composing && status.paused && status.time <= 0.0)
            .then_some((frame.center, frame.home_radius));
        self.camera.hold_still(&mut rig, space);
        let goal = rig.goal();
        if self.input.read(
            ui,
            frame_inputs,
            &layout,
            (&mut rig, seconds, self.hud.dialog.is_open()),
            is_composing.then_some(&mut self.composer),
            &mut intents,
        ) {
            self.preferences.edit(|stored| stored.hint_used = true);
        }
        if self.keyframes.flying && context.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.keyframes.stop_preview();
        }
        self.shown.panel |= context.input(|input| input.key_pressed(egui::Key::Tab));
        self.panel.show(
            &context,
            (status, recording, self.input.active_tool.tool),
            (&self.keyframes, &self.composer, &self.playlist),
            &mut self.preferences,
            openness,
            &mut intents,
        );
        if plotted > 0.0 {
            accuracy::show(&context, status, plotted, &mut intents);
        }
        let activity = Activity {
            camera: rig.camera(),
            keyframes: &self.keyframes,
            input: &self.input,
            is_newcomer: !self.preferences.get().hint_used && !self.panel.has_offered_recording(),
            frame_seconds: self.clock.frame_seconds,
        };
        self.hud.show(
            &context,
            frame_inputs,
            [stage, stage.with_max_x(layout.beside_plot_panel.right())],
            activity,
            &mut self.shown,
            &mut intents,
        );

        let camera = *rig.camera();
        let mut reply = Reply {
            requests,
            camera,
            view: camera.view(viewport),
            moving: false,
            window_request: None,
            titles: Vec::new(),
            film: self.film.take(),
        };
        let mut handler = IntentHandler {
            interface: self,
            context: &context,
            frame_inputs,
            rig: &mut rig,
            reply: &mut reply,
        };
        // A key that follows a drag of the timeline within one slow frame must not be undone by the drag's pause.
        intents.sort_by_key(|intent| !matches!(intent, Intent::Scrub(_)));
        intents.into_iter().for_each(|intent| handler.handle(intent));
        filming::turn_for(&mut handler, video_size);
        let holding = context.input(|input| input.pointer.any_down());
        if !holding && !context.text_edit_focused() {
            self.undo.end_drag();
        }
        if rig.goal() != goal {
            self.camera.is_taken_over = true;
            self.keyframes.stop_preview();
        }
        // A flight that is being recorded starts with the first frame.
        let seconds =
            if matches!(reply.window_request, Some(WindowRequest::Record(_))) { 0.0 } else { seconds };
        let seconds = filming::pace_preview(&self.keyframes, status, seconds);
        let was_flying = self.keyframes.flying;
        let gliding = self.camera.advance(&mut rig, &mut self.keyframes, status, seconds);
        let time = self
            .keyframes
            .time_at(self.keyframes.seconds)
            .filter(|_| was_flying && (seconds > 0.0 || !status.is_awaited));
        reply.requests.extend(time.map(WorkerRequest::Seek));
        (reply.camera, reply.view, reply.moving) =
            (*rig.camera(), rig.camera().view(viewport), gliding || holding);
        self.rig = Some((status.opening, rig));
        self.last_design.note(status, &self.keyframes.storyboard);

        self.paint_over_scene(ui, frame_inputs, &layout, &reply.view, is_composing);
        panel::focus::ring(&context);
        context.accesskit_node_builder(egui::accesskit_root_id(), |window| {
            window.set_label(status.source.title())
        });

        self.clock.animating = gliding || !status.paused || recording.is_some();
        // A recording's frames come when the worker has them.
        if (gliding && recording.is_none()) || !reply.requests.is_empty() {
            context.request_repaint();
        } else if frame_inputs.film.is_some() {
            context.request_repaint_after_secs(FILM_REFRESH_SECONDS);
        } else if self.preferences.is_unsaved() {
            context.request_repaint_after(2 * preferences::SETTLING_TIME);
        }
        reply
    }

    /// Paints the overlay, the composer's handles and the video's frame.
    fn paint_over_scene(
        &mut self,
        ui: &Ui,
        frame_inputs: &FrameInputs<'_>,
        layout: &Layout,
        view: &View,
        is_composing: bool,
    ) {
        let (&FrameInputs { status, frame, recording, .. }, &Layout { free, openness, ref framing, .. }) =
            (frame_inputs, layout);
        self.input.plot_regions.clear();
        if frame_inputs.monitor.is_none() {
            let (units, look) = (status.units(), &Look::of(&status.settings));
            let mut words = OverlayText::of(&status.settings, status.time, units);
            words.title_overlay = status
                .playback
                .as_ref()
                .map_or_else(|| self.keyframes.title_overlay(), |take| take.title_overlay.clone());
            let area = if framing.has_guide() {
                framing.picture
            } else if frame.has_enlarged_plot() {
                free.with_min_y(free.top() + plots::TOOLBAR_HEIGHT)
            } else {
                free.with_max_y(free.bottom() + 14.0 * openness)
            };
            self.input.plot_regions = Overlay { frame, view, look, words: &words, units }.paint(
                ui.painter(),
                area,
                framing.preview(look),
            );
        }
        if is_composing {
            let (side, own) = frame
                .side_b
                .as_deref()
                .filter(|_| status.target == Some(Side::B))
                .map_or((Side::A, frame), |side_b| (Side::B, side_b));
            self.input.gizmos.paint(
                ui.painter(),
                &mut self.composer,
                ((own, &view.of_side(side)), status),
                layout.px_per_point,
            );
        }
        framing.paint(
            ui.painter(),
            frame_inputs.monitor,
            if recording.is_some() || frame_inputs.film.is_some() { theme::RED } else { theme::FAINT },
        );
    }

    /// The size of the video whose frame should be shown.
    fn video_size(&self, recording: Option<RecordingStatus>) -> Option<[u32; 2]> {
        match recording {
            Some(rolling) => Some(rolling.size).filter(|_| !rolling.options.with_panel),
            None => Options::of(&self.preferences)
                .size
                .filter(|_| self.panel.has_offered_recording() || self.shown.timeline),
        }
    }

    /// The panel makes way as a presentation starts, and comes back at its end.
    fn present(&mut self, presenting: bool) {
        if std::mem::replace(&mut self.shown.presentation, presenting) != presenting {
            self.shown.panel = !presenting;
        }
    }

    /// Sets up for a source that was just opened.
    fn on_open(&mut self, context: &Context, status: &Status, requests: &mut Vec<WorkerRequest>) -> Rig {
        theme::install(context);
        self.panel.on_open(status);
        self.hud.opening.review(status, false);
        (self.input, self.composer, self.camera) = Default::default();
        // A scene to compose waits, so that its objects can be moved.
        requests.extend(
            self.panel
                .is_composing()
                .then_some(WorkerRequest::Seek(0.0))
                .filter(|_| status.playback.is_none()),
        );
        self.shown.timeline |= status.source.series().is_some();
        self.hud.opening_size = None;
        if self.shown.presentation {
            requests.push(WorkerRequest::Command(Command::set(look::PRESENT.spec.key, Value::Flag(true))));
        }
        (self.hud.problem, self.undo) = Default::default();
        let source = status.playback.as_ref().map_or(&status.source, |playback| &playback.take);
        if source.request.name.to_str().and_then(scenes::find).is_none() {
            self.preferences.note_recent(&source.request.name);
        }
        if let Some(playlist) = &source.playlist {
            self.playlist.clone_from(&playlist.file.playlist);
        }
        self.keyframes = Keyframes::with(if source.playlist.is_some() {
            Storyboard::default()
        } else {
            source.script.storyboard().clone()
        });
        if !source.is_take() && !source.is_saved_run() {
            self.keyframes.start_preview();
            for spec in look::REMEMBERED {
                let untouched = status.asked.value(spec.key) == source.defaults.value(spec.key);
                let remembered = self.preferences.choice(spec.key).and_then(|text| spec.parse(text).ok());
                requests.extend(
                    remembered
                        .filter(|_| untouched)
                        .map(|value| WorkerRequest::Command(Command::set(spec.key, value))),
                );
            }
        }
        if let Some(storyboard) = self.last_design.take_storyboard() {
            self.keyframes = Keyframes::with(storyboard);
        }
        Rig::new(Camera::of(&status.settings))
    }
}
