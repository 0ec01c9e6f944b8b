//! Carrying out what the user wants.

pub(super) mod filming;
mod memories;

use super::{FrameInputs, Interface, Reply};
use crate::analysis::MEASURED;
use crate::app::actions::Action;
use crate::app::dialog::DialogKind;
use crate::app::intent::{Intent, WindowRequest};
use crate::app::keyframes::Keyframes;
use crate::app::pointer::ZOOM_PER_NOTCH;
use crate::app::recorder::{self, Options};
use crate::app::rig::Rig;
use crate::app::tool::Tool;
use crate::app::undo::UndoRecord;
use crate::app::worker::{Touch, WorkerRequest};
use crate::base::change::{Command, Side};
use crate::base::params::{Effect, Group, Value};
use crate::director::SPEED;
use crate::io::table::measured;
use crate::view::camera::ORBIT;
use crate::view::flight::Flight;
use crate::view::look;
use crate::view::plot_panel;
use crate::view::touch::{PAINT, STAR};
use glam::{DVec2, DVec3};
use memories::{arrangement, parameter, with_what_it_resets};

const DEGREES_PER_KEY: f64 = 6.0;
/// How far one key press pans, as a share of the picture's height.
const PAN_PER_KEY: f64 = 0.05;
const SLOW_ORBIT_DEG_PER_SECOND: f64 = 4.0;

/// Carries out one frame's intents.
pub(super) struct IntentHandler<'a> {
    pub(super) interface: &'a mut Interface,
    pub(super) context: &'a egui::Context,
    pub(super) frame_inputs: &'a FrameInputs<'a>,
    pub(super) rig: &'a mut Rig,
    pub(super) reply: &'a mut Reply,
}

impl IntentHandler<'_> {
    fn send(&mut self, command: Command) {
        self.reply.requests.push(WorkerRequest::Command(command));
    }

    pub(super) fn handle(&mut self, intent: Intent) {
        let status = self.frame_inputs.status;
        // Whatever the user does next answers the last message.
        self.interface.hud.problem = None;
        match intent {
            Intent::ShowError(error) => self.interface.notify(error.into()),
            Intent::ChooseColumns => self.interface.hud.opening.review(status, true),
            Intent::MeasureAfresh => self.reply.requests.push(WorkerRequest::MeasureAfresh),
            Intent::Open(request) => {
                let request = self.interface.last_design.resume(request);
                self.reply.requests.push(WorkerRequest::Open(request));
            }
            Intent::Save(path) => {
                self.reply.requests.push(WorkerRequest::Save(
                    path,
                    *self.rig.camera(),
                    self.interface.storyboard().clone().into(),
                ));
            }
            Intent::Touch(touch, cone) => {
                self.interface.undo.remember(parameter(
                    status,
                    if touch == Touch::Paint { PAINT.spec.key } else { STAR.spec.key },
                ));
                self.reply.requests.push(WorkerRequest::Touch(
                    touch,
                    self.interface.input.pointed_at.unwrap_or(Side::A),
                    cone,
                ));
            }
            Intent::SavePlots(path) => self.reply.requests.push(WorkerRequest::SavePlots(path)),
            Intent::OpenMeasured(path) => match measured::read(&path) {
                Ok(points) => self.handle(Intent::Set(MEASURED.spec.key, points)),
                Err(error) => self.interface.notify(error.into()),
            },
            Intent::Target(side) => {
                // The undo history belongs to the other side.
                self.interface.undo = Default::default();
                self.reply.requests.push(WorkerRequest::Target(side));
            }
            Intent::Command(command) => self.send(command),
            Intent::WindowRequest(window_request) => self.reply.window_request = Some(window_request),
            Intent::Change(change) => {
                if !status.ui_hints.arrangement.is_empty() {
                    self.interface
                        .undo
                        .remember(UndoRecord::Arrangement(status.ui_hints.arrangement.clone()));
                }
                self.send(Command::Change(None, change));
            }
            Intent::Set(key, value)
                if status.settings.spec(key).is_ok_and(|spec| spec.effect == Effect::Reopen) =>
            {
                self.reply
                    .requests
                    .push(WorkerRequest::Open(status.source.request.reading_with(key, &value)));
            }
            Intent::Set(key, value) => {
                self.interface.undo.remember(with_what_it_resets(status, key));
                self.set(key, value);
            }
            Intent::Scrub(time) => {
                // The run stays paused, so that its later history is only lost if the user plays on.
                self.interface.keyframes.stop_preview();
                self.reply.requests.push(WorkerRequest::Seek(time));
            }
            Intent::Retitle(index, title) => {
                self.interface.undo.remember(UndoRecord::Storyboard(self.interface.storyboard().clone()));
                self.interface
                    .keyframes
                    .storyboard
                    .titles
                    .get_mut(index)
                    .into_iter()
                    .for_each(|own| own.clone_from(&title));
            }
            Intent::Arrange(all) => {
                self.interface.undo.remember(UndoRecord::Objects(status.objects()));
                self.interface.keyframes.stop_preview();
                self.send(Command::Pause(true));
                self.reply.requests.push(WorkerRequest::Arrange(all));
            }
            Intent::Throw(throw, throw_scale) => {
                self.interface.undo.remember(UndoRecord::Objects(status.objects()));
                self.reply.requests.push(WorkerRequest::Throw(throw, throw_scale));
            }
            Intent::Playlist(edit) => filming::edit_playlist(self, &edit),
            Intent::Action(action) => self.act(action),
        }
        self.context.request_repaint();
    }

    fn set(&mut self, key: &'static str, value: Value) {
        if look::REMEMBERED.iter().any(|spec| spec.key == key) {
            self.interface.preferences.choose(key, &value.to_string());
        }
        self.send(Command::set(key, value));
    }

    fn act(&mut self, action: Action) {
        let &FrameInputs { status, frame, recording, .. } = self.frame_inputs;
        let (viewport, radius) = (self.reply.view.viewport, frame.radius / frame.home_radius);
        let name = || recorder::plain_name(&status.source.request.name);
        match action {
            Action::PlayPause
                if self.interface.keyframes.flying && self.interface.storyboard().is_timed() =>
            {
                self.interface.keyframes.stop_preview()
            }
            Action::PlayPause => {
                self.echo(if status.paused { "Playing" } else { "Paused" }.to_owned());
                self.send(Command::Pause(!status.paused));
            }
            Action::Step => self.send(Command::Step),
            Action::Restart => self.send(Command::Restart),
            Action::Rewind(seconds) => {
                let speed = status.settings.get(&SPEED).unwrap_or_default();
                self.send(Command::Rewind(status.rewinding_to.unwrap_or(status.time) - seconds * speed));
            }
            Action::TakeOver => self.reply.requests.push(WorkerRequest::TakeOver),
            Action::Scale(key, factor) => {
                let now = status.settings.value(key).and_then(Value::as_number);
                let spec = status.settings.spec(key).ok().filter(|spec| spec.group != Group::Unlisted);
                if let (Some(spec), Some(now)) = (spec, now) {
                    let value = spec.nearest(now * factor, 6);
                    self.echo(format!("{} = {value}", spec.label));
                    self.handle(Intent::Set(key, value));
                }
            }
            Action::Undo | Action::Redo => self.step_history(action == Action::Redo),
            Action::Turn(x, y) => self.rig.turn(DVec2::new(x, y) * DEGREES_PER_KEY),
            Action::Pan(x, y) => self.rig.pan(DVec2::new(x, y) * PAN_PER_KEY * viewport.fit_px, viewport),
            Action::Zoom(notches) => {
                self.rig.zoom(
                    (notches * ZOOM_PER_NOTCH).exp(),
                    viewport.center_px,
                    viewport,
                    frame.stars.lighting.flat,
                );
            }
            Action::Fit => self.rig.fit(if viewport.is_fitted { 1.0 } else { radius }),
            Action::Top => self.rig.look_from(90.0),
            Action::Side => self.rig.look_from(0.0),
            Action::Home => self.rig.go_home(),
            Action::Orbit => {
                let rate = if status.settings.get(&ORBIT) == 0.0 { SLOW_ORBIT_DEG_PER_SECOND } else { 0.0 };
                self.handle(Intent::Set(ORBIT.spec.key, Value::Number(rate)));
            }
            Action::Flight(edit) => filming::edit_storyboard(self, edit),
            Action::Story => filming::tell_the_story(self),
            Action::Object(_) if !self.interface.panel.is_composing() => {}
            Action::Object(edit) => self
                .interface
                .composer
                .edit(edit, status)
                .into_iter()
                .for_each(|all| self.handle(Intent::Arrange(all))),
            Action::CancelFilm => self.reply.window_request = Some(WindowRequest::CancelFilm),
            Action::RecordFromStart => filming::record_from_start(self),
            Action::Record | Action::RecordFlight if self.frame_inputs.film.is_some() => {}
            Action::Record | Action::RecordFlight if recording.is_some() => {
                self.reply.requests.push(WorkerRequest::StopRecording);
            }
            // Keyframes that set the time take the run back to where they begin.
            Action::Record if self.interface.keyframes.route().is_some_and(Flight::is_timed) => {
                filming::record_from_start(self)
            }
            Action::Record | Action::RecordFlight => {
                if status.playback.is_none() {
                    self.reply.titles.clone_from(&self.interface.storyboard().titles);
                }
                let mut options = Options::of(&self.interface.preferences);
                if action == Action::RecordFlight || self.interface.keyframes.to_record().is_some() {
                    self.interface.keyframes.start_preview();
                    options.seconds =
                        self.interface.keyframes.route().map(Flight::seconds).or(options.seconds);
                }
                (self.reply.window_request, self.interface.hud.saved) =
                    (Some(WindowRequest::Record(options)), None);
            }
            Action::Picture => self.reply.requests.push(WorkerRequest::Still),
            Action::Timeline => {
                self.interface.shown.timeline = !(self.interface.shown.timeline && self.interface.shown.panel)
            }
            Action::Ride => {
                let route: Vec<DVec3> = frame
                    .figure
                    .route
                    .iter()
                    .map(|&point| (point - frame.center) / frame.home_radius)
                    .collect();
                self.interface.undo.remember(UndoRecord::Storyboard(self.interface.storyboard().clone()));
                self.interface.keyframes.launch(Flight::ride(self.rig.goal(), &route));
            }
            Action::Present => {
                self.send(Command::set(
                    look::PRESENT.spec.key,
                    Value::Flag(!status.settings.get(&look::PRESENT)),
                ));
            }
            Action::Accuracy if !status.has_gravity => {}
            Action::Accuracy => {
                self.interface.shown.accuracy = !self.interface.shown.accuracy;
                self.reply.requests.push(WorkerRequest::Measure(self.interface.shown.accuracy));
            }
            Action::Compare if !status.source.is_simulated() => {}
            Action::Compare if status.is_forked => {
                let other = if status.target == Some(Side::A) { Side::B } else { Side::A };
                self.handle(Intent::Target(Some(other)));
            }
            Action::Compare => {
                self.interface.undo = Default::default();
                self.send(Command::Fork);
            }
            Action::SavePlots | Action::SaveFigure
                if plot_panel::plots(&frame.plot_panel).next().is_none() =>
            {
                self.interface.hud.problem =
                    Some("There is no plot to save. Open one under Measure first.".to_owned());
            }
            Action::SavePlots | Action::SaveFigure => {
                let kind =
                    if action == Action::SavePlots { DialogKind::SavePlots } else { DialogKind::SaveFigure };
                self.interface.hud.dialog.open(self.context, kind, &(name() + "-plots"));
            }
            Action::OpenMeasured => {
                self.interface.hud.dialog.open(self.context, DialogKind::OpenMeasured, "")
            }
            Action::Tool(tool) if tool != Tool::Fly && frame.throw_scale.is_none() => {
                self.interface.hud.problem = Some(
                    "That tool works on a running galaxy, cluster or data file. Press G for the gallery."
                        .to_owned(),
                );
            }
            Action::Tool(tool) => {
                self.interface.hud.saved = None;
                // The arrows and Enter now belong to the scene.
                self.context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
                let ends = self
                    .interface
                    .input
                    .active_tool
                    .take(Some(tool).filter(|&tool| self.interface.input.active_tool.tool != Some(tool)));
                ends.into_iter().for_each(|intent| self.handle(intent));
            }
            Action::Gallery => self.interface.shown.gallery ^= true,
            Action::Open => self.interface.hud.dialog.open(self.context, DialogKind::Open, ""),
            Action::OpenFolder => self.interface.hud.dialog.open(self.context, DialogKind::OpenFolder, ""),
            Action::SaveBodies => {
                self.interface.hud.dialog.open(self.context, DialogKind::SaveBodies, &name())
            }
            Action::SaveRun => self.interface.hud.dialog.open(self.context, DialogKind::SaveRun, &name()),
            Action::SaveScene => self.interface.hud.dialog.open(self.context, DialogKind::SaveScene, &name()),
            Action::ResetAll => {
                look::REMEMBERED
                    .iter()
                    .for_each(|spec| self.interface.preferences.choose(spec.key, spec.default));
                self.reply.requests.push(WorkerRequest::Open(status.source.request.with_defaults()));
            }
            Action::HidePanel => self.interface.shown.panel ^= true,
            Action::Fullscreen => {
                let full = self.context.input(|input| input.viewport().fullscreen == Some(true));
                self.context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!full));
            }
            Action::Shortcuts => self.interface.shown.shortcuts ^= true,
            Action::Quit => self.reply.window_request = Some(WindowRequest::Quit),
        }
        self.interface.shown.panel |= action == Action::Timeline;
    }

    /// Shows what a key has done. This is only for a presentation; otherwise a hidden panel leaves nothing
    /// but the picture.
    fn echo(&mut self, words: String) {
        self.interface.hud.echo = (self.interface.shown.presentation && !self.interface.shown.panel)
            .then(|| (words, self.context.input(|input| input.time)));
    }

    fn step_history(&mut self, forward: bool) {
        let present = |memory: &UndoRecord| match memory {
            // A scene that has become a list of objects has lost its own parameters.
            UndoRecord::Parameter(key, _) if self.frame_inputs.status.asked.position(key).is_none() => {
                memory.clone()
            }
            UndoRecord::Parameter(key, _) => parameter(self.frame_inputs.status, key),
            UndoRecord::Storyboard(_) => UndoRecord::Storyboard(self.interface.keyframes.storyboard.clone()),
            UndoRecord::Objects(_) => UndoRecord::Objects(self.frame_inputs.status.objects()),
            UndoRecord::Playlist(_) => UndoRecord::Playlist(self.interface.playlist.clone()),
            UndoRecord::Arrangement(earlier) => arrangement(self.frame_inputs.status, earlier),
        };
        let memory = self.interface.undo.step(forward, present);
        // The panel shows a parameter's value, but an object that has yet to enter is nowhere to be seen.
        let unseen = memory
            .as_ref()
            .filter(|memory| !matches!(memory, UndoRecord::Parameter(..)) && self.interface.shown.panel);
        let words = unseen.map(|memory| {
            format!("{} a change of {}", if forward { "Redid" } else { "Undid" }, memory.subject())
        });
        self.interface.hud.echo = words.map(|words| (words, self.context.input(|input| input.time)));
        match memory {
            Some(UndoRecord::Parameter(key, value)) => self.set(key, value),
            Some(UndoRecord::Storyboard(storyboard)) => {
                self.interface.keyframes = Keyframes::with(storyboard)
            }
            Some(UndoRecord::Objects(all)) => self.reply.requests.push(WorkerRequest::Arrange(all)),
            Some(UndoRecord::Playlist(playlist)) => self.interface.playlist = playlist,
            Some(UndoRecord::Arrangement(set)) => {
                set.into_iter().for_each(|(key, value)| self.send(Command::set(key, value)))
            }
            None => {}
        }
    }
}
