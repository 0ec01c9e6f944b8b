//! The interface around the picture and the panel: toasts, hints, the status line, the timeline and dialogs.

use super::FrameInputs;
use super::input::SceneInput;
use super::layout::Shown;
use crate::app::dialog::{DialogKind, FileDialog};
use crate::app::given_file::given_file;
use crate::app::intent::Intent;
use crate::app::keyframes::Keyframes;
use crate::app::notice::Saved;
use crate::app::panel::{self, OpeningCards, Toasts};
use crate::app::playlist::PlaylistEdit;
use crate::base::change::Side;
use crate::director::Request;
use crate::view::camera::Camera;
use egui::{Context, Rect};

const ROOM_FOR_MESSAGES: f32 = 400.0;
const BELOW_CAPTIONS: f32 = 56.0;
const ECHO_SECONDS: f64 = 1.5;

#[derive(Default)]
pub(super) struct Hud {
    pub(super) dialog: FileDialog,
    pub(super) opening: OpeningCards,
    /// The message of the last error.
    pub(super) problem: Option<String>,
    /// The file that was last saved, and when its toast was last new or under the pointer.
    pub(super) saved: Option<(Saved, f64)>,
    /// The text of what a key did that the panel does not show, and when.
    pub(super) echo: Option<(String, f64)>,
    /// The source's size as it opened, in home radii.
    pub(super) opening_size: Option<f64>,
    /// The height that the status line and the timeline took in the last frame.
    pub(super) foot_height: f32,
}

/// The state of the interface that decides which hints and controls surround the scene.
pub(super) struct Activity<'a> {
    pub(super) camera: &'a Camera,
    pub(super) keyframes: &'a Keyframes,
    pub(super) input: &'a SceneInput,
    /// Whether the user has yet to move the camera or look at the recording options.
    pub(super) is_newcomer: bool,
    pub(super) frame_seconds: Option<f64>,
}

impl Hud {
    /// `scene` is what a lab's plot panel leaves of the stage.
    pub(super) fn show(
        &mut self,
        context: &Context,
        frame_inputs: &FrameInputs<'_>,
        [stage, scene]: [Rect; 2],
        Activity { camera, keyframes, input, is_newcomer, frame_seconds }: Activity<'_>,
        shown: &mut Shown,
        intents: &mut Vec<Intent>,
    ) {
        let &FrameInputs { status, frame, recording, finishing, .. } = frame_inputs;
        // Messages keep off the plot panel where there is room beside it.
        let place =
            if !frame.plot_panel.is_empty() && scene.width() > ROOM_FOR_MESSAGES { scene } else { stage };
        let mut toasts = Toasts::new(context, place);
        if let Some(rolling) = recording.filter(|rolling| !rolling.options.with_panel) {
            toasts.recording(&rolling, status.paused, intents);
        }
        frame_inputs.film.inspect(|film| toasts.film(film, intents));
        if let Some(playback) = status.playback.as_ref().filter(|_| shown.panel) {
            toasts.playback(playback, intents);
        }
        if let Some(offer) = frame_inputs.offer.filter(|_| shown.panel && recording.is_none()) {
            toasts.offer(offer, intents);
        }
        toasts.saved(&mut self.saved, intents);
        let quiet =
            self.problem.is_none() && !self.opening.is_shown() && toasts.is_empty() && recording.is_none();
        if let Some(tool) = input.active_tool.tool.filter(|_| shown.panel && self.problem.is_none()) {
            let drop = BELOW_CAPTIONS * f32::from(u8::from(status.is_forked) + u8::from(!quiet));
            panel::touch::sign(context, place.with_min_y(place.top() + drop), tool, status, intents);
        }
        let quiet = quiet && input.active_tool.tool.is_none() && !frame.has_enlarged_plot();
        if shown.panel {
            let own = frame.side_b.as_deref().filter(|_| status.target == Some(Side::B)).unwrap_or(frame);
            let drawn =
                own.stars.star_count() + if own.stars.star_count() > 0 { own.figure.solids.len() } else { 0 };
            let mut top = panel::status_line(context, stage, status, drawn, frame_seconds, finishing);
            if shown.timeline {
                top =
                    panel::timeline(context, stage.with_max_y(top), (status, recording), keyframes, intents);
            }
            if (self.foot_height - (stage.bottom() - top)).abs() > 0.5 {
                self.foot_height = stage.bottom() - top;
                context.request_repaint();
            }
            // The camera never zooms by itself, so say how to when the scene has outgrown it.
            let size = frame.radius / frame.home_radius;
            // A lab may open on its middle on purpose, as the solar system does.
            let opening =
                *self.opening_size.get_or_insert(if frame.has_solids() { size.max(1.0) } else { 1.0 });
            let lost = size > 0.0
                && [size / opening, size * camera.zoom].iter().all(|size| !(0.22..4.0).contains(size));
            let (hint, is_due) = match status.ui_hints.hint {
                "" => ("Drag to turn   ·   Scroll to zoom   ·   ? for all keys", is_newcomer),
                own => (own, !input.has_gripped),
            };

            panel::hint(
                context,
                scene,
                hint,
                quiet && self.echo.is_none() && is_due && !lost && !status.is_forked && !shown.presentation,
            );
            // The sides' captions are where hints go.
            let place = scene.with_min_y(scene.top() + if status.is_forked { BELOW_CAPTIONS } else { 0.0 });
            panel::hint(context, place, "Press F to fit the bodies in view", quiet && lost);
        }
        let now = context.input(|input| input.time);
        self.echo.take_if(|(_, since)| now - *since > ECHO_SECONDS);
        if let Some((words, _)) = &self.echo {
            panel::echo(
                context,
                scene.with_min_y(scene.top() + if quiet || !shown.panel { 0.0 } else { BELOW_CAPTIONS }),
                words,
            );
            context.request_repaint_after_secs(ECHO_SECONDS as f32);
        }
        self.opening.show(context, place, status, intents);
        panel::notice(context, place.with_min_y(place.top() + toasts.height()), &mut self.problem);
        panel::shortcut_sheet(context, &mut shown.shortcuts);
        panel::gallery(context, &mut shown.gallery, intents);
        let given = given_file(context).map(|path| (DialogKind::Open, path));
        intents.extend(self.dialog.show(context).or(given).map(|(dialog_kind, path)| match dialog_kind {
            DialogKind::SavePlots | DialogKind::SaveFigure => Intent::SavePlots(path),
            DialogKind::OpenMeasured => Intent::OpenMeasured(path),
            DialogKind::SavePlaylist => Intent::Playlist(PlaylistEdit::Save(path)),
            _ if dialog_kind.opens() => Intent::Open(Request::new(path, &[])),
            _ => Intent::Save(path),
        }));
        panel::drop_target(context);
    }
}
