//! Everything between the user and the director: it reads input, shows the panel and the overlay,
//! and answers with commands and a view. It needs no window, so tests drive it directly.

mod framing;
mod intents;
mod surroundings;

use super::actions::Action;
use super::dialog::FileDialog;
use super::grip::Grip;
use super::keyframes::Keyframes;
use super::notice::{Notice, Saved};
use super::panel::{self, Hover, Intent, Opening, Panel, accuracy, theme};
use super::pointer::{over_scene, side_under, steer};
use super::preferences::{self, Preferences};
use super::recorder::{Options, Rolling};
use super::rig::Rig;
use super::tools::Hand;
use super::undo::Undo;
use super::worker::{Command, Status};
use crate::camera::{Camera, ORBIT, View};
use crate::change::{Cue, Side};
use crate::flight::Flight;
use crate::frame::Frame;
use crate::lens::Lens;
use crate::look::{self, Look};
use crate::overlay::{self, Overlay, Words};
use crate::params::Value;
use egui::{Context, Ui};
use framing::Framing;
use glam::DVec2;
use intents::Turn;

/// A longer gap between frames means that the window was idle.
const LONGEST_FRAME: f64 = 0.5;
/// The room that the interface needs, in points.
const SMALLEST_LAYOUT: egui::Vec2 = egui::vec2(760.0, 560.0);
const HINT_USED: &str = "hint_used";

/// What there is to show.
pub(super) struct Situation<'a> {
    pub(super) status: &'a Status,
    pub(super) frame: &'a Frame,
    /// The size in pixels that the scene is drawn at.
    pub(super) canvas_size: [u32; 2],
    pub(super) recording: Option<Rolling>,
    /// Whether this is the recording's next frame.
    pub(super) captured: bool,
    /// The recording's picture, if that is shown in place of the scene.
    pub(super) monitor: Option<egui::TextureId>,
    pub(super) finishing: bool,
    /// Where the last window was, if it did not close.
    pub(super) offer: Option<&'a [String]>,
}

/// What only the window can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wish {
    Record(Options),
    /// The two answers to an offer.
    Restore,
    StartAfresh,
    Quit,
}

pub(super) struct Reply {
    pub(super) commands: Vec<Command>,
    pub(super) camera: Camera,
    pub(super) view: View,
    /// Whether the user is moving the camera or a slider.
    pub(super) moving: bool,
    pub(super) wish: Option<Wish>,
}

#[derive(Default)]
pub(super) struct Interface {
    pub(super) preferences: Preferences,
    /// With the [`Status::opening`] that it belongs to.
    rig: Option<(u64, Rig)>,
    /// Whether the user has taken the camera from a take.
    own_camera: bool,
    grip: Grip,
    hand: Hand,
    /// The side of a comparison that the pointer is on.
    pointed_at: Option<Side>,
    /// Whether a handle has been held, or the scene clicked, since the source was opened.
    has_gripped: bool,
    /// How many home radii the source took up as it opened.
    opening_size: Option<f64>,
    /// It lasts from one source to the next.
    presenting: bool,
    keyframes: Keyframes,
    undo: Undo,
    panel: Panel,
    panel_shown: bool,
    timeline_shown: bool,
    accuracy_shown: bool,
    shortcuts_shown: bool,
    gallery_shown: bool,
    /// The height that the status line and the timeline took last time.
    foot_height: f32,
    dialog: FileDialog,
    opening: Opening,
    problem: Option<String>,
    /// It waits for any opening, which clears the problem.
    fallback: Option<String>,
    /// With the time when it was last new or under the pointer.
    saved: Option<(Saved, f64)>,
    last_time: f64,
    /// Whether the last frame asked for this one at once.
    animating: bool,
    frame_seconds: Option<f64>,
}

impl Interface {
    pub(super) fn new(preferences: Preferences) -> Self {
        Self { preferences, panel_shown: true, ..Self::default() }
    }

    pub(super) fn flight(&self) -> Option<&Flight> {
        self.keyframes.flight.as_ref()
    }

    pub(super) fn notify(&mut self, notice: Notice) {
        match notice {
            Notice::Problem(message) => self.problem = Some(message),
            Notice::Fallback(message) => self.fallback = Some(message),
            Notice::Curable(request, error) => self.opening.offer(request, &error),
            Notice::Saved(saved) => self.saved = Some((saved.weighed(), f64::NAN)),
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, situation: &Situation<'_>) -> Reply {
        let &Situation { status, frame, canvas_size, recording, .. } = situation;
        let context = ui.ctx().clone();
        let (mut intents, mut commands) = (Vec::new(), Vec::new());
        let mut rig = match self.rig.take() {
            Some((opening, rig)) if opening == status.opening => {
                self.present(status.settings.get(&look::PRESENT));
                rig
            }
            _ => self.welcome(&context, status, &mut commands),
        };
        self.problem = self.fallback.take_if(|_| !status.loading).or(self.problem.take());
        let seconds = self.tick(&context, situation);

        let screen = context.content_rect();
        let (look, accuracy_shown) = (&Look::of(&status.settings), self.accuracy_shown && status.has_gravity);
        scale_to_fit(&context, if accuracy_shown { accuracy::WIDTH } else { 0.0 }, self.presenting);
        let openness = context.animate_bool_with_time(egui::Id::unique("panel"), self.panel_shown, 0.2);
        // In a narrow window the panel covers the scene instead of pushing it aside.
        let stage = screen.with_min_x(if screen.width() > 2.0 * panel::WIDTH {
            panel::WIDTH * openness
        } else {
            0.0
        });
        let plotted = context.animate_bool_with_time(egui::Id::unique("accuracy"), accuracy_shown, 0.2);
        let has_room = stage.width() > 1.5 * accuracy::WIDTH;
        let stage = stage.with_max_x(stage.right() - if has_room { accuracy::WIDTH * plotted } else { 0.0 });
        let free = stage.with_max_y(stage.bottom() - self.foot_height * openness);
        let framing = Framing::new(&context, stage, free, self.video_size(recording));
        let px_per_point = f64::from(canvas_size[0]) / f64::from(screen.width().max(1.0));
        let beside_board = overlay::beside_board(frame, look, framing.picture, framing.preview(look));
        // A side that is below the other has no room to spare for the timeline.
        let beside_board = if frame.twin.is_some() { beside_board.intersect(free) } else { beside_board };
        let viewport = overlay::viewport(frame, canvas_size, [beside_board, framing.picture], px_per_point);

        let goal = rig.goal();
        if !self.dialog.is_open() {
            self.hand.fly(&context, &mut rig, seconds);
            let is_put_down = |_: &_| context.input(|input| input.key_pressed(egui::Key::Escape));
            intents.extend(self.hand.tool.filter(is_put_down).map(|tool| Intent::Action(Action::Tool(tool))));
            intents.extend(Action::pressed(&context).into_iter().map(Intent::Action));
        }
        let (scene, was_holding) = (over_scene(ui), self.grip.is_holding());
        let side = side_under(&context, viewport, px_per_point);
        let own = frame.twin.as_deref().filter(|_| side == Side::B).unwrap_or(frame);
        let (view, before) = (rig.camera().view(viewport.of_side(side)), intents.len());
        let lens = Lens::new(own, &view, look);
        self.pointed_at = Some(side);
        if self.hand.tool.is_some() {
            self.hand.work(&scene, (own, &lens), (status, &mut rig), px_per_point, &mut intents);
        } else {
            self.grip.work(&scene, (&own.figure, &lens), status, px_per_point, &mut intents);
        }
        let is_handled = intents[before..].iter().any(|intent| !matches!(intent, Intent::Touch(..)));
        if status.is_forked && is_handled && status.target.is_some_and(|target| target != side) {
            intents.insert(before, Intent::Target(Some(side)));
        }
        if !self.dialog.is_open() && recording.is_none() {
            Hover { status, frame: own, lens, px_per_point }.show(&scene);
        }
        self.has_gripped |=
            self.grip.is_holding() || intents.iter().any(|intent| matches!(intent, Intent::Change(_)));
        if !was_holding
            && !self.grip.is_holding()
            && steer(
                &scene,
                &mut rig,
                viewport.of_side(side),
                px_per_point,
                [frame.lighting.flat, self.hand.tool.is_some()],
            )
        {
            self.preferences.set_flag(HINT_USED, true);
        }
        self.keyframes.flying &= !context.input(|input| input.key_pressed(egui::Key::Escape));
        self.panel.show(
            &context,
            (status, recording, self.keyframes.flying, self.hand.tool),
            &mut self.preferences,
            openness,
            &mut intents,
        );
        if plotted > 0.0 {
            accuracy::show(&context, status, plotted, &mut intents);
        }
        self.surroundings(
            &context,
            situation,
            [stage, stage.with_max_x(beside_board.right())],
            rig.camera(),
            &mut intents,
        );

        let camera = *rig.camera();
        let mut reply = Reply { commands, camera, view: camera.view(viewport), moving: false, wish: None };
        for intent in intents {
            self.carry_out(
                intent,
                &mut Turn { context: &context, situation, rig: &mut rig, reply: &mut reply },
            );
        }
        let holding = context.input(|input| input.pointer.any_down());
        if !holding && !context.text_edit_focused() {
            self.undo.end_drag();
        }
        if rig.goal() != goal {
            (self.own_camera, self.keyframes.flying) = (true, false);
        }
        // A flight that is being recorded starts with the first frame.
        let seconds = if matches!(reply.wish, Some(Wish::Record(_))) { 0.0 } else { seconds };
        let gliding = self.move_camera(&mut rig, status, seconds);
        (reply.camera, reply.view, reply.moving) =
            (*rig.camera(), rig.camera().view(viewport), gliding || holding);
        self.rig = Some((status.opening, rig));

        if situation.monitor.is_none() {
            let units = status.source.units();
            let mut words = Words::of(&status.settings, status.time, units);
            words.caption_opacity = status.playback.as_ref().map_or(1.0, |playback| playback.caption_opacity);
            let area = if framing.has_guide() {
                framing.picture
            } else {
                free.with_max_y(free.bottom() + 14.0 * openness)
            };
            Overlay { frame, view: &reply.view, look, words: &words, units }.paint(
                ui.painter(),
                area,
                framing.preview(look),
            );
        }
        framing.paint(
            ui.painter(),
            situation.monitor,
            if recording.is_some() { theme::RED } else { theme::FAINT },
        );

        panel::focus::ring(&context);

        self.animating = gliding || !status.paused || recording.is_some();
        // A recording's frames come when the worker has them.
        if (gliding && recording.is_none()) || !reply.commands.is_empty() {
            context.request_repaint();
        } else if self.preferences.is_unsaved() {
            context.request_repaint_after(2 * preferences::SETTLING_TIME);
        }
        reply
    }

    /// The size of the video whose frame should be shown.
    fn video_size(&self, recording: Option<Rolling>) -> Option<[u32; 2]> {
        match recording {
            Some(rolling) => Some(rolling.size).filter(|_| !rolling.options.with_panel),
            None => Options::of(&self.preferences).size.filter(|_| self.panel.has_offered_recording()),
        }
    }

    /// The panel makes way as a presentation starts, and comes back at its end.
    fn present(&mut self, presenting: bool) {
        if std::mem::replace(&mut self.presenting, presenting) != presenting {
            self.panel_shown = !presenting;
        }
    }

    /// False once the camera is at rest.
    fn move_camera(&mut self, rig: &mut Rig, status: &Status, seconds: f64) -> bool {
        rig.follow(Camera::of(&status.settings));
        self.own_camera |= self.keyframes.flying;
        match self.keyframes.fly(seconds).or(status.camera.filter(|_| !self.own_camera)) {
            Some(camera) => rig.put(camera),
            None if status.paused => {}
            None => rig.turn(DVec2::NEG_X * status.settings.get(&ORBIT) * seconds),
        }
        rig.glide(seconds) || self.keyframes.flying
    }

    /// Sets up for a source that was just opened.
    fn welcome(&mut self, context: &Context, status: &Status, commands: &mut Vec<Command>) -> Rig {
        theme::install(context);
        self.panel.welcome(status);
        self.opening.review(status, false);
        self.hand = Hand::default();
        self.timeline_shown |= status.source.series().is_some();
        (self.grip, self.has_gripped, self.opening_size) = (Grip::default(), false, None);
        if self.presenting {
            commands.push(Command::Cue(Cue::set(look::PRESENT.spec.key, Value::Flag(true))));
        }
        (self.problem, self.own_camera, self.undo) = (None, false, Undo::default());
        let source = status.playback.as_ref().map_or(&status.source, |playback| &playback.take);
        self.keyframes = Keyframes::with(source.script.keyframes().cloned());
        if !source.script.is_take() && !source.is_saved_run() {
            self.keyframes.take_off();
            for spec in look::REMEMBERED {
                let untouched = status.asked.value(spec.key) == source.defaults.value(spec.key);
                let remembered = self.preferences.text(spec.key).and_then(|text| spec.parse(text).ok());
                commands.extend(
                    remembered.filter(|_| untouched).map(|value| Command::Cue(Cue::set(spec.key, value))),
                );
            }
        }
        Rig::new(Camera::of(&status.settings))
    }

    /// The seconds to move the camera by. In a recording they are the video's.
    fn tick(&mut self, context: &Context, situation: &Situation<'_>) -> f64 {
        let now = context.input(|input| input.time);
        // The clock starts again with a new window.
        let gap = (now - std::mem::replace(&mut self.last_time, now)).max(0.0);
        let seconds = if self.animating { gap.min(LONGEST_FRAME) } else { 1.0 / 60.0 };
        if self.animating {
            self.frame_seconds =
                Some(self.frame_seconds.map_or(gap, |old| old + (gap - old) * (2.0 * seconds)));
        }
        match situation.recording {
            Some(rolling) if situation.captured && rolling.frames > 0 => 1.0 / f64::from(rolling.options.fps),
            Some(_) => 0.0,
            None => seconds,
        }
    }
}

/// Scales the interface down in a window that is too small for it and `more_width`. In a
/// presentation, scales it up as far as it fits.
fn scale_to_fit(context: &Context, more_width: f32, presenting: bool) {
    let room = context.content_rect().size() * context.zoom_factor()
        / (SMALLEST_LAYOUT + egui::vec2(more_width, 0.0));
    let zoom = room.min_elem().clamp(0.6, if presenting { 8.0 } else { 1.0 });
    if (zoom - context.zoom_factor()).abs() > 0.01 {
        context.set_zoom_factor(zoom);
    }
}
