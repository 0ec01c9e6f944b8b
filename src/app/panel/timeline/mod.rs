//! The timeline: a track to rewind the run, tracks for the video's keyframes and titles, and their buttons.

mod rewind;
mod video;

use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::{Edit, Keyframes};
use crate::app::recorder::RecordingStatus;
use crate::app::theme;
use crate::app::worker::Status;
use crate::view::flight::Flight;
use egui::{Align2, Area, Atom, Context, FontId, Id, Rect, Sense, Ui, vec2};

const LABEL_WIDTH: f32 = 62.0;
const VALUE_WIDTH: f32 = 122.0;
const ROW_HEIGHT: f32 = 24.0;
/// The margin at each end of a track, in points.
const INSET: f32 = 8.0;
/// The share of a track that an arrow key moves by.
const KEY_STEP: f64 = 0.01;

struct Timeline<'a> {
    status: &'a Status,
    recording: bool,
    keyframes: &'a Keyframes,
    intents: &'a mut Vec<Intent>,
    /// Whether the selected title's text should get the focus.
    wants_typing: bool,
}

/// Sits at the foot of `stage`, and gives its own top.
pub(in crate::app) fn timeline(
    context: &Context,
    stage: Rect,
    (status, recording): (&Status, Option<RecordingStatus>),
    keyframes: &Keyframes,
    intents: &mut Vec<Intent>,
) -> f32 {
    let (titles, id) = (&keyframes.storyboard.titles, Id::unique("title count"));
    let had =
        context.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, titles.len()), titles.len()));
    let mut timeline = Timeline {
        status,
        recording: recording.is_some(),
        keyframes,
        intents,
        wants_typing: titles.len() > had,
    };
    let area = Area::new(Id::unique("timeline"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(stage.left_bottom() + vec2(14.0, -6.0));
    let shown = area.constrain(false).show(context, |ui| {
        theme::card().inner_margin(vec2(14.0, 10.0)).show(ui, |ui| {
            ui.set_width((stage.width() - 58.0).max(260.0));
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add_space(if status.events.is_empty() { 0.0 } else { rewind::EVENTS_HEIGHT });
            ui.horizontal(|ui| rewind::row(&mut timeline, ui));
            // The rows that come and go are above those that stay, so that no button slides under a second click.
            if let Some(index) = keyframes.selected_title {
                ui.horizontal(|ui| video::title_details(&mut timeline, ui, index));
            } else if let Some((flight, index)) = keyframes.storyboard.flight.as_ref().zip(keyframes.selected)
            {
                ui.horizontal(|ui| video::keyframe_details(&mut timeline, ui, flight, index));
            }
            if !titles.is_empty() {
                ui.push_id("titles", |ui| ui.horizontal(|ui| video::title_row(&mut timeline, ui)));
            }
            ui.push_id("camera", |ui| ui.horizontal(|ui| video::camera_row(&mut timeline, ui)));
            ui.push_id("buttons", |ui| ui.horizontal_wrapped(|ui| timeline.buttons(ui)));
        });
    });
    shown.response.rect.top()
}

/// Writes a row's name, and gives the width that is left for its track.
fn begin_row(ui: &mut Ui, name: &str, help: &str) -> f32 {
    let (rect, label) = ui.allocate_exact_size(vec2(LABEL_WIDTH, ROW_HEIGHT), Sense::hover());
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, FontId::proportional(14.0), theme::TEXT);
    label.on_hover_text(help);
    (ui.available_width() - VALUE_WIDTH).max(60.0)
}

impl Timeline<'_> {
    fn edit(&mut self, edit: Edit) {
        self.intents.push(Intent::Action(Action::Flight(edit)));
    }

    fn button(&mut self, ui: &mut Ui, name: &str, width: f32, action: Action) {
        let button = egui::Button::new((Atom::grow(), name, Atom::grow())).gap(0.0);
        if ui.add(button.min_size(vec2(width, 0.0))).on_hover_text(action.tooltip()).clicked() {
            self.intents.push(Intent::Action(action));
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let (keyframes, flight) = (self.keyframes, Action::Flight);
        let (storyboard, is_timed) = (&keyframes.storyboard, keyframes.storyboard.is_timed());
        let keys = storyboard.flight.as_ref().map_or(&[][..], Flight::keyframes);
        let pinned = keys.iter().rev().skip(1).any(|key| key.at.is_some_and(|at| at > 0.0));
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (4.0, 7.0);
        // Buttons that appear and disappear come last, so that none slides under a second click.
        let buttons = [
            (true, "Story", 0.0, Action::Story),
            (true, "Turntable", 0.0, flight(Edit::Turntable)),
            (true, "Fly-through", 0.0, flight(Edit::FlyThrough)),
            (true, "Add keyframe", 0.0, flight(Edit::Add)),
            (true, "Add timed keyframe", 0.0, flight(Edit::AddMoment)),
            (true, "Add title", 0.0, flight(Edit::AddTitle)),
            (!self.recording, "Record from the start", 0.0, Action::RecordFromStart),
            (
                keyframes.can_fly(),
                if keyframes.flying { "Stop preview" } else { "Preview" },
                96.0,
                flight(Edit::FlyOrStop),
            ),
            (*storyboard != Default::default(), "Clear", 0.0, flight(Edit::Clear)),
            (
                keyframes.route().is_some() && !is_timed,
                if self.recording { "Stop recording" } else { "Record flight" },
                110.0,
                Action::RecordFlight,
            ),
            (pinned && !is_timed, "Even speed", 0.0, flight(Edit::Even)),
        ];
        for (_, name, width, action) in buttons.into_iter().filter(|button| button.0) {
            self.button(ui, name, width, action);
        }
    }
}
