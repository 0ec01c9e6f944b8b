//! Everything between the user and the director: it reads input, shows the panel and the overlay,
//! and answers with commands and a view. It needs no window, so tests drive it directly.

use super::actions::Action;
use super::dialog::OpenDialog;
use super::panel::{self, Intent, Panel, theme};
use super::pointer::{ZOOM_PER_NOTCH, steer};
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
use egui::Ui;
use glam::DVec2;

const DEGREES_PER_KEY: f64 = 6.0;
/// As a share of the picture's height.
const PAN_PER_KEY: f64 = 0.05;
const SLOW_ORBIT_DEG_PER_SECOND: f64 = 4.0;
/// A longer gap between frames means that the window was idle.
const LONGEST_FRAME: f64 = 0.5;
/// The room that the interface needs, in points.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(760.0, 520.0);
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
        shrink_to_fit(&context);
        let openness = context.animate_bool_with_time(egui::Id::unique("panel"), self.panel_shown, 0.2);
        // In a narrow window the panel covers the scene instead of pushing it aside.
        let inset = if screen.width() > 2.0 * panel::WIDTH { panel::WIDTH * openness } else { 0.0 };
        let px_per_point = f64::from(canvas_size[0]) / f64::from(screen.width().max(1.0));
        let viewport = Viewport { inset_px: f64::from(inset) * px_per_point, ..Viewport::whole(canvas_size) };
        let stage = screen.with_min_x(inset);

        if !self.dialog.is_open() {
            intents.extend(Action::pressed(&context).into_iter().map(Intent::Action));
        }
        if steer(ui, &mut rig, viewport, px_per_point, frame.lighting.flat) {
            self.preferences.set_flag(HINT_USED, true);
        }
        self.panel.show(&context, status, openness, &mut intents);
        let mut free = stage;
        if self.panel_shown {
            free.max.y =
                panel::status_line(&context, stage, status, frame.stars.len(), self.frame_seconds) + 14.0;
            // The camera never zooms by itself, so say how to when the scene has outgrown it.
            let size = frame.radius / frame.home_radius;
            let lost =
                size > 0.0 && [size, size * rig.camera().zoom].iter().all(|size| !(0.22..4.0).contains(size));
            let (quiet, new) = (self.notice.is_none(), !self.preferences.flag(HINT_USED));
            panel::hint(
                &context,
                stage,
                "Drag to turn   ·   Scroll to zoom   ·   ? for all keys",
                quiet && new && !lost,
            );
            panel::hint(&context, stage, "Press F to fit the bodies in view", quiet && lost);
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
        overlay.paint(ui.painter(), free);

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
        // Whatever the user does next answers the last message.
        self.notice = None;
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
                Action::Zoom(notches) => rig.zoom(
                    (notches * ZOOM_PER_NOTCH).exp(),
                    viewport.center_px(),
                    viewport,
                    frame.lighting.flat,
                ),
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

/// Scales the interface down in a window that is too small for it.
fn shrink_to_fit(context: &egui::Context) {
    let room = context.content_rect().size() * context.zoom_factor() / SMALLEST_LAYOUT;
    let zoom = room.min_elem().clamp(0.6, 1.0);
    if (zoom - context.zoom_factor()).abs() > 0.01 {
        context.set_zoom_factor(zoom);
    }
}
