//! Everything between the user and the director: it reads input, shows the panel and the overlay,
//! and answers with commands and a view. It needs no window, so tests drive it directly.

use super::actions::Action;
use super::dialog::OpenDialog;
use super::panel::{self, Intent, Panel, theme};
use super::preferences::{self, Preferences};
use super::rig::Rig;
use super::worker::{Command, Status};
use crate::camera::{Camera, ORBIT, View, Viewport};
use crate::change::Cue;
use crate::director::Request;
use crate::frame::Frame;
use crate::look::{self, Look};
use crate::overlay::Overlay;
use crate::params::{Effect, Value};
use egui::{Event, MouseWheelUnit, PointerButton, Sense, Ui};
use glam::DVec2;

const DEGREES_PER_POINT: f64 = 0.3;
const DEGREES_PER_KEY: f64 = 6.0;
/// As a share of the picture's height.
const PAN_PER_KEY: f64 = 0.05;
/// In natural logarithms, per wheel notch or key press, and per point of trackpad scrolling.
const ZOOM_PER_NOTCH: f64 = 0.17;
const ZOOM_PER_POINT: f64 = 0.004;
const SLOW_ORBIT_DEG_PER_SECOND: f64 = 4.0;
/// A longer gap between frames means that the window was idle.
const LONGEST_FRAME: f64 = 0.5;
const HINT_USED: &str = "hint_used";

pub(super) struct Reply {
    pub(super) commands: Vec<Command>,
    pub(super) view: View,
    /// Whether the user is moving the camera or a slider.
    pub(super) moving: bool,
    pub(super) quit: bool,
}

pub(super) struct Interface {
    pub(super) preferences: Preferences,
    /// With the [`Status::opening`] that it belongs to.
    rig: Option<(u64, Rig)>,
    panel: Panel,
    panel_shown: bool,
    shortcuts_shown: bool,
    dialog: OpenDialog,
    notice: Option<String>,
    last_time: f64,
    /// Whether the last frame asked for this one at once.
    animating: bool,
    frame_seconds: Option<f64>,
}

fn to_glam(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl Interface {
    pub(super) fn new(preferences: Preferences) -> Self {
        Self {
            preferences,
            rig: None,
            panel: Panel::default(),
            panel_shown: true,
            shortcuts_shown: false,
            dialog: OpenDialog::default(),
            notice: None,
            last_time: 0.0,
            animating: false,
            frame_seconds: None,
        }
    }

    pub(super) fn notify(&mut self, notice: String) {
        self.notice = Some(notice);
    }

    /// `canvas_size` is the size in pixels that the scene is drawn at.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        frame: &Frame,
        canvas_size: [u32; 2],
    ) -> Reply {
        let context = ui.ctx().clone();
        let mut intents = Vec::new();
        let mut rig = match self.rig.take() {
            Some((opening, rig)) if opening == status.opening => rig,
            _ => self.welcome(&context, status, &mut intents),
        };
        let seconds = self.tick(&context);

        let screen = context.content_rect();
        let openness = context.animate_bool_with_time(egui::Id::unique("panel"), self.panel_shown, 0.2);
        // In a narrow window the panel covers the scene instead of pushing it aside.
        let inset = if screen.width() > 2.2 * panel::WIDTH { panel::WIDTH * openness } else { 0.0 };
        let px_per_point = f64::from(canvas_size[0]) / f64::from(screen.width().max(1.0));
        let viewport = Viewport { inset_px: f64::from(inset) * px_per_point, ..Viewport::whole(canvas_size) };
        let stage = screen.with_min_x(inset);

        if !self.dialog.is_open() {
            intents.extend(Action::pressed(&context).into_iter().map(Intent::Action));
        }
        if steer(ui, &mut rig, viewport, px_per_point) {
            self.preferences.set_flag(HINT_USED, true);
        }
        self.panel.show(&context, status, &mut self.preferences, openness, &mut intents);
        if self.panel_shown {
            panel::status_line(&context, stage, status, frame.stars.len(), self.frame_seconds);
            panel::hint(&context, stage, !self.preferences.flag(HINT_USED));
        }
        panel::notice(&context, stage, &mut self.notice);
        panel::shortcut_sheet(&context, &mut self.shortcuts_shown);
        let dropped =
            context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        intents
            .extend(self.dialog.show(&context).or(dropped).map(|path| Intent::Open(Request::new(path, &[]))));
        panel::drop_target(&context);

        let mut reply =
            Reply { commands: Vec::new(), view: rig.camera().view(viewport), moving: false, quit: false };
        for intent in intents {
            self.carry_out(intent, &context, (status, frame), &mut rig, &mut reply);
        }
        rig.follow(Camera::of(&status.settings));
        if !status.paused {
            rig.turn(DVec2::NEG_X * status.settings.get(&ORBIT) * seconds);
        }
        let gliding = rig.glide(seconds);
        reply.view = rig.camera().view(viewport);
        reply.moving = gliding || context.input(|input| input.pointer.any_down());
        self.rig = Some((status.opening, rig));

        let overlay = Overlay {
            frame,
            view: &reply.view,
            look: &Look::of(&status.settings),
            units: status.source.units(),
        };
        overlay.paint(ui.painter(), stage.with_max_y(stage.bottom() - 20.0 * openness));

        self.animating = gliding || !status.paused;
        if gliding || !reply.commands.is_empty() {
            context.request_repaint();
        } else if self.preferences.is_unsaved() {
            context.request_repaint_after(2 * preferences::SETTLING_TIME);
        }
        reply
    }

    /// Sets up for a source that was just opened.
    fn welcome(&mut self, context: &egui::Context, status: &Status, intents: &mut Vec<Intent>) -> Rig {
        theme::install(context);
        self.panel = Panel::default();
        self.notice = None;
        for spec in look::REMEMBERED {
            let untouched = status.asked.value(spec.key) == status.source.defaults.value(spec.key);
            let remembered = self.preferences.text(spec.key).and_then(|text| spec.parse(text).ok());
            intents.extend(remembered.filter(|_| untouched).map(|value| Intent::Set(spec.key, value)));
        }
        Rig::new(Camera::of(&status.settings))
    }

    /// The seconds to move the camera by.
    fn tick(&mut self, context: &egui::Context) -> f64 {
        let now = context.input(|input| input.time);
        let gap = now - std::mem::replace(&mut self.last_time, now);
        if !self.animating {
            return 1.0 / 60.0;
        }
        let seconds = gap.min(LONGEST_FRAME);
        self.frame_seconds = Some(self.frame_seconds.map_or(gap, |old| old + (gap - old) * (2.0 * seconds)));
        seconds
    }

    fn carry_out(
        &mut self,
        intent: Intent,
        context: &egui::Context,
        (status, frame): (&Status, &Frame),
        rig: &mut Rig,
        reply: &mut Reply,
    ) {
        let mut cue = |cue: Cue| reply.commands.push(Command::Cue(cue));
        let viewport = reply.view.viewport;
        match intent {
            Intent::Complain(error) => self.notify(error.to_string()),
            Intent::Open(request) => reply.commands.push(Command::Open(request)),
            Intent::Change(change) => cue(Cue::Change(change)),
            Intent::Set(key, value)
                if status.settings.spec(key).is_ok_and(|spec| spec.effect == Effect::Reopen) =>
            {
                reply.commands.push(Command::Open(status.source.request.reading_with(key, &value)));
            }
            Intent::Set(key, value) => {
                if look::REMEMBERED.iter().any(|spec| spec.key == key) {
                    self.preferences.set(key, value.to_string());
                }
                cue(Cue::set(key, value));
            }
            Intent::Action(action) => match action {
                Action::PlayPause => cue(Cue::Pause(!status.paused)),
                Action::Step => cue(Cue::Step),
                Action::Restart => cue(Cue::Restart),
                Action::Scale(key, factor) => {
                    let now = status.settings.value(key).and_then(Value::as_number);
                    let scaled = status
                        .settings
                        .spec(key)
                        .ok()
                        .zip(now)
                        .map(|(spec, now)| spec.nearest(now * factor, 6));
                    scaled.into_iter().for_each(|value| cue(Cue::set(key, value)));
                }
                Action::Turn(x, y) => rig.turn(DVec2::new(x, y) * DEGREES_PER_KEY),
                Action::Pan(x, y) => rig.pan(DVec2::new(x, y) * PAN_PER_KEY * viewport.fit_px(), viewport),
                Action::Zoom(notches) => {
                    rig.zoom((notches * ZOOM_PER_NOTCH).exp(), viewport.center_px(), viewport)
                }
                Action::Fit => rig.fit(frame.radius / frame.home_radius),
                Action::Top => rig.look_from(90.0),
                Action::Side => rig.look_from(0.0),
                Action::Home => rig.go_home(),
                Action::Orbit => {
                    let rate =
                        if status.settings.get(&ORBIT) == 0.0 { SLOW_ORBIT_DEG_PER_SECOND } else { 0.0 };
                    cue(Cue::set(ORBIT.spec.key, Value::Number(rate)));
                }
                Action::Open => self.dialog.open(context),
                Action::ResetAll => {
                    look::REMEMBERED.iter().for_each(|spec| self.preferences.set(spec.key, spec.default));
                    reply.commands.push(Command::Open(status.source.request.with_defaults()));
                }
                Action::HidePanel => self.panel_shown ^= true,
                Action::Fullscreen => {
                    let full = context.input(|input| input.viewport().fullscreen == Some(true));
                    context.send_viewport_cmd(egui::ViewportCommand::Fullscreen(!full));
                }
                Action::Shortcuts => self.shortcuts_shown ^= true,
                Action::Quit => reply.quit = true,
            },
        }
        context.request_repaint();
    }
}

/// Moves the camera by the pointer, where no panel is in the way. True if it did.
fn steer(ui: &mut Ui, rig: &mut Rig, viewport: Viewport, px_per_point: f64) -> bool {
    let scene = ui.interact(ui.ctx().content_rect(), egui::Id::unique("scene"), Sense::DRAG);
    let drag = to_glam(scene.drag_delta());
    let (shift, touch) = ui.input(|input| (input.modifiers.shift, input.multi_touch()));
    if scene.dragged_by(PointerButton::Primary) && !shift && touch.is_none() {
        rig.turn(drag * DEGREES_PER_POINT);
    } else {
        rig.pan(drag * px_per_point, viewport);
    }

    let Some(cursor) = scene.hover_pos() else { return scene.dragged() };
    let mut zoom = touch.map_or(0.0, |touch| f64::from(touch.zoom_delta).ln());
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Zoom(factor) => zoom += f64::from(factor).ln(),
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } if modifiers.shift => {
                rig.pan(to_glam(delta) * px_per_point, viewport);
            }
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                zoom += f64::from(delta.y) * ZOOM_PER_POINT
            }
            Event::MouseWheel { delta, .. } => zoom += f64::from(delta.y) * ZOOM_PER_NOTCH,
            _ => {}
        }
    }
    if zoom.is_normal() {
        rig.zoom(zoom.exp(), to_glam(cursor.to_vec2()) * px_per_point, viewport);
    }
    drag != DVec2::ZERO || zoom != 0.0
}
