//! Carrying out what the user wants.

use super::{Interface, Reply, Situation};
use crate::app::actions::Action;
use crate::app::dialog::DialogKind;
use crate::app::intent::{Intent, WindowRequest};
use crate::app::keyframes::{Edit, Keyframes};
use crate::app::pointer::ZOOM_PER_NOTCH;
use crate::app::recorder::{self, Options};
use crate::app::rig::Rig;
use crate::app::tool::Tool;
use crate::app::undo::Memory;
use crate::app::worker::{Status, Touch, WorkerRequest};
use crate::base::change::{Command, Side};
use crate::base::params::{Effect, Group, Value};
use crate::director::SPEED;
use crate::view::camera::ORBIT;
use crate::view::flight::Flight;
use crate::view::look;
use crate::view::plot_panel::Block;
use crate::view::touch::{PAINT, STAR};
use glam::{DVec2, DVec3};

const DEGREES_PER_KEY: f64 = 6.0;
/// How far one key press pans, as a share of the picture's height.
const PAN_PER_KEY: f64 = 0.05;
const SLOW_ORBIT_DEG_PER_SECOND: f64 = 4.0;

/// What an intent acts on, besides the interface.
pub(super) struct Turn<'a> {
    pub(super) context: &'a egui::Context,
    pub(super) situation: &'a Situation<'a>,
    pub(super) rig: &'a mut Rig,
    pub(super) reply: &'a mut Reply,
}

impl Turn<'_> {
    fn cue(&mut self, cue: Command) {
        self.reply.commands.push(WorkerRequest::Command(cue));
    }
}

/// A parameter as it would have to be set to be as it is now.
fn parameter(status: &Status, key: &'static str) -> Memory {
    let value = status.asked.value(key).filter(|&asked| *asked == Value::Auto).or(status.settings.value(key));
    Memory::Parameter(key, value.cloned().unwrap_or(Value::Auto))
}

impl Interface {
    pub(super) fn handle_intent(&mut self, intent: Intent, turn: &mut Turn<'_>) {
        let status = turn.situation.status;
        // Whatever the user does next answers the last message.
        self.problem = None;
        match intent {
            Intent::ShowError(error) => self.notify(error.into()),
            Intent::ChooseColumns => self.opening.review(status, true),
            Intent::MeasureAfresh => turn.reply.commands.push(WorkerRequest::MeasureAfresh),
            Intent::Open(request) => turn.reply.commands.push(WorkerRequest::Open(request)),
            Intent::Save(path) => {
                turn.reply.commands.push(WorkerRequest::Save(
                    path,
                    *turn.rig.camera(),
                    self.keyframes.flight.clone(),
                ));
            }
            Intent::Touch(touch, cone) => {
                self.undo.remember(parameter(
                    status,
                    if touch == Touch::Paint { PAINT.spec.key } else { STAR.spec.key },
                ));
                turn.reply.commands.push(WorkerRequest::Touch(
                    touch,
                    self.pointed_at.unwrap_or(Side::A),
                    cone,
                ));
            }
            Intent::SavePlots(path) => turn.reply.commands.push(WorkerRequest::SavePlots(path)),
            Intent::Target(side) => {
                // What there is to undo was done to the other side.
                self.undo = Default::default();
                turn.reply.commands.push(WorkerRequest::Target(side));
            }
            Intent::Command(cue) => turn.cue(cue),
            Intent::WindowRequest(window_request) => turn.reply.window_request = Some(window_request),
            Intent::Change(change) => {
                if !status.ui_hints.arrangement.is_empty() {
                    self.undo.remember(Memory::Arrangement(status.ui_hints.arrangement.clone()));
                }
                turn.cue(Command::Change(None, change));
            }
            Intent::Set(key, value)
                if status.settings.spec(key).is_ok_and(|spec| spec.effect == Effect::Reopen) =>
            {
                turn.reply
                    .commands
                    .push(WorkerRequest::Open(status.source.request.reading_with(key, &value)));
            }
            Intent::Set(key, value) => {
                self.undo.remember(parameter(status, key));
                self.set(key, value, turn);
            }
            Intent::Scrub(time) => {
                // It stays paused, so that what came after is only lost if the user plays on.
                if !status.paused {
                    turn.cue(Command::Pause(true));
                }
                turn.cue(Command::Rewind(time));
            }
            Intent::Action(action) => self.act(action, turn),
        }
        turn.context.request_repaint();
    }

    fn set(&mut self, key: &'static str, value: Value, turn: &mut Turn<'_>) {
        if look::REMEMBERED.iter().any(|spec| spec.key == key) {
            self.preferences.choose(key, &value.to_string());
        }
        turn.cue(Command::set(key, value));
    }

    fn act(&mut self, action: Action, turn: &mut Turn<'_>) {
        let &Situation { status, frame, recording, .. } = turn.situation;
        let (viewport, radius) = (turn.reply.view.viewport, frame.radius / frame.home_radius);
        let name = || recorder::plain_name(&status.source.request.name);
        match action {
            Action::PlayPause => {
                self.echo(if status.paused { "Playing" } else { "Paused" }.to_owned(), turn);
                turn.cue(Command::Pause(!status.paused));
            }
            Action::Step => turn.cue(Command::Step),
            Action::Restart => turn.cue(Command::Restart),
            Action::Rewind(seconds) => {
                let speed = status.settings.get(&SPEED).unwrap_or_default();
                turn.cue(Command::Rewind(status.rewinding_to.unwrap_or(status.time) - seconds * speed));
            }
            Action::TakeOver => turn.reply.commands.push(WorkerRequest::TakeOver),
            Action::Scale(key, factor) => {
                let now = status.settings.value(key).and_then(Value::as_number);
                let spec = status.settings.spec(key).ok().filter(|spec| spec.group != Group::Unlisted);
                if let (Some(spec), Some(now)) = (spec, now) {
                    let value = spec.nearest(now * factor, 6);
                    self.echo(format!("{} = {value}", spec.label), turn);
                    self.handle_intent(Intent::Set(key, value), turn);
                }
            }
            Action::Undo | Action::Redo => self.step_history(action == Action::Redo, turn),
            Action::Turn(x, y) => turn.rig.turn(DVec2::new(x, y) * DEGREES_PER_KEY),
            Action::Pan(x, y) => turn.rig.pan(DVec2::new(x, y) * PAN_PER_KEY * viewport.fit_px, viewport),
            Action::Zoom(notches) => {
                turn.rig.zoom(
                    (notches * ZOOM_PER_NOTCH).exp(),
                    viewport.center_px,
                    viewport,
                    frame.stars.lighting.flat,
                );
            }
            Action::Fit => turn.rig.fit(radius),
            Action::Top => turn.rig.look_from(90.0),
            Action::Side => turn.rig.look_from(0.0),
            Action::Home => turn.rig.go_home(),
            Action::Orbit => {
                let rate = if status.settings.get(&ORBIT) == 0.0 { SLOW_ORBIT_DEG_PER_SECOND } else { 0.0 };
                self.handle_intent(Intent::Set(ORBIT.spec.key, Value::Number(rate)), turn);
            }
            Action::Flight(edit) => self.edit_flight(edit, radius, turn),
            Action::Record | Action::RecordFlight if recording.is_some() => {
                turn.reply.commands.push(WorkerRequest::StopRecording);
            }
            Action::Record | Action::RecordFlight => {
                let mut options = Options::of(&self.preferences);
                if action == Action::RecordFlight || self.keyframes.to_record().is_some() {
                    self.keyframes.take_off();
                    options.seconds = self.keyframes.route().map(Flight::seconds).or(options.seconds);
                }
                (turn.reply.window_request, self.saved) = (Some(WindowRequest::Record(options)), None);
            }
            Action::Picture => turn.reply.commands.push(WorkerRequest::Still),
            Action::Timeline => self.timeline_shown = !(self.timeline_shown && self.panel_shown),
            Action::Ride => {
                let route: Vec<DVec3> = frame
                    .figure
                    .route
                    .iter()
                    .map(|&point| (point - frame.center) / frame.home_radius)
                    .collect();
                self.undo.remember(Memory::Flight(self.keyframes.flight.clone()));
                self.keyframes.launch(Flight::ride(turn.rig.goal(), &route));
            }
            Action::Present => {
                turn.cue(Command::set(
                    look::PRESENT.spec.key,
                    Value::Flag(!status.settings.get(&look::PRESENT)),
                ));
            }
            Action::Accuracy if !status.has_gravity => {}
            Action::Accuracy => {
                self.accuracy_shown = !self.accuracy_shown;
                turn.reply.commands.push(WorkerRequest::Measure(self.accuracy_shown));
            }
            Action::Compare if !status.source.is_simulated() => {}
            Action::Compare if status.is_forked => {
                let other = if status.target == Some(Side::A) { Side::B } else { Side::A };
                self.handle_intent(Intent::Target(Some(other)), turn);
            }
            Action::Compare => {
                self.undo = Default::default();
                turn.cue(Command::Fork);
            }
            Action::SavePlots if !frame.plot_panel.iter().any(|block| matches!(block, Block::Plot(_))) => {
                self.problem = Some("There is no plot to save. Open one under Measure first.".to_owned());
            }
            Action::SavePlots => self.dialog.open(turn.context, DialogKind::SavePlots, &(name() + "-plots")),
            Action::Tool(tool) if tool != Tool::Fly && frame.sling.is_none() => {
                self.problem = Some(
                    "That tool works in the galaxies and clusters of the gallery. Press G for it.".to_owned(),
                );
            }
            Action::Tool(tool) => {
                // The arrows and Enter now belong to the scene.
                turn.context.memory_mut(|memory| memory.focused().map(|id| memory.surrender_focus(id)));
                let ends =
                    self.active_tool.take(Some(tool).filter(|&tool| self.active_tool.tool != Some(tool)));
                ends.into_iter().for_each(|intent| self.handle_intent(intent, turn));
            }
            Action::Gallery => self.gallery_shown ^= true,
            Action::Open => self.dialog.open(turn.context, DialogKind::Open, ""),
            Action::OpenFolder => self.dialog.open(turn.context, DialogKind::OpenFolder, ""),
            Action::SaveBodies => self.dialog.open(turn.context, DialogKind::SaveBodies, &name()),
            Action::SaveRun => self.dialog.open(turn.context, DialogKind::SaveRun, &name()),
            Action::SaveScene => self.dialog.open(turn.context, DialogKind::SaveScene, &name()),
            Action::ResetAll => {
                look::REMEMBERED.iter().for_each(|spec| self.preferences.choose(spec.key, spec.default));
                turn.reply.commands.push(WorkerRequest::Open(status.source.request.with_defaults()));
            }
            Action::HidePanel => self.panel_shown ^= true,
            Action::Fullscreen => {
                let full = turn.context.input(|input| input.viewport().fullscreen == Some(true));
                turn.context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!full));
            }
            Action::Shortcuts => self.shortcuts_shown ^= true,
            Action::Quit => turn.reply.window_request = Some(WindowRequest::Quit),
        }
        self.panel_shown |= action == Action::Timeline;
    }

    /// Shows what a key has done. This is only for a presentation; otherwise a hidden panel leaves nothing
    /// but the picture.
    fn echo(&mut self, words: String, turn: &Turn<'_>) {
        self.echo = self.presenting.then(|| (words, turn.context.input(|input| input.time)));
    }

    fn edit_flight(&mut self, edit: Edit, radius: f64, turn: &mut Turn<'_>) {
        let before = self.keyframes.flight.clone();
        let radius = if radius.is_normal() { radius } else { 1.0 };
        if let Some(camera) =
            self.keyframes.edit(edit, turn.rig.goal(), radius, Options::of(&self.preferences).seconds)
        {
            turn.rig.aim(camera);
        }
        if self.keyframes.flight != before {
            self.undo.remember(Memory::Flight(before));
        }
        self.timeline_shown |= edit != Edit::FlyOrStop || self.keyframes.route().is_none();
    }

    fn step_history(&mut self, forward: bool, turn: &mut Turn<'_>) {
        let present = |memory: &Memory| match memory {
            Memory::Parameter(key, _) => parameter(turn.situation.status, key),
            Memory::Flight(_) => Memory::Flight(self.keyframes.flight.clone()),
            Memory::Arrangement(_) => Memory::Arrangement(turn.situation.status.ui_hints.arrangement.clone()),
        };
        match self.undo.step(forward, present) {
            Some(Memory::Parameter(key, value)) => self.set(key, value, turn),
            Some(Memory::Flight(flight)) => self.keyframes = Keyframes::with(flight),
            Some(Memory::Arrangement(set)) => {
                set.into_iter().for_each(|(key, value)| turn.cue(Command::set(key, value)))
            }
            None => {}
        }
    }
}
