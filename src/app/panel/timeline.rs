//! The timeline: one track to rewind the run, and one for the camera's keyframes.

use super::icons::{Icon, Weight};
use super::widgets::{self, Track};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::{self, Edit, Keyframes};
use crate::app::recorder::RecordingStatus;
use crate::app::theme;
use crate::app::worker::Status;
use crate::base::error::Error;
use crate::base::text;
use crate::director::REWIND_BUDGET;
use crate::view::flight::Flight;
use egui::{
    Align2, Area, Atom, Context, FontId, Id, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

const LABEL_WIDTH: f32 = 62.0;
const VALUE_WIDTH: f32 = 104.0;
const ROW_HEIGHT: f32 = 24.0;
/// The margin at each end of a track, in points.
const INSET: f32 = 8.0;
/// The share of a track that an arrow key moves by.
const KEY_STEP: f64 = 0.01;
/// In a narrower stage the buttons need all of the width.
const INDENTED_FROM: f32 = 920.0;

struct Timeline<'a> {
    status: &'a Status,
    recording: bool,
    keyframes: &'a Keyframes,
    intents: &'a mut Vec<Intent>,
}

/// Sits at the foot of `stage`, and gives its own top.
pub(in crate::app) fn timeline(
    context: &Context,
    stage: Rect,
    (status, recording): (&Status, Option<RecordingStatus>),
    keyframes: &Keyframes,
    intents: &mut Vec<Intent>,
) -> f32 {
    let mut timeline = Timeline { status, recording: recording.is_some(), keyframes, intents };
    let area = Area::new(Id::unique("timeline"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(stage.left_bottom() + vec2(14.0, -6.0));
    let shown = area.constrain(false).show(context, |ui| {
        theme::card().inner_margin(vec2(14.0, 10.0)).show(ui, |ui| {
            ui.set_width((stage.width() - 58.0).max(260.0));
            ui.horizontal(|ui| timeline.rewind_row(ui));
            ui.horizontal(|ui| timeline.camera_row(ui));
            ui.horizontal(|ui| {
                ui.add_space(if stage.width() > INDENTED_FROM { LABEL_WIDTH + 6.0 } else { 0.0 });
                ui.horizontal_wrapped(|ui| timeline.buttons(ui));
            });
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

    fn rewind_row(&mut self, ui: &mut Ui) {
        let help = &format!(
            "Drag back through the run. Playing on from there replaces what came after. The marks are your \
             changes.\nCheckpoints take at most {} of memory, and the rest is replayed.",
            text::file_size(REWIND_BUDGET.0)
        );
        let (name, help) = match self.status.source.series() {
            Some(_) => (
                "Time",
                "Drag to any time. The marks are the snapshots, and new ones are added as they are written.",
            ),
            None => ("Rewind", &**help),
        };
        let (status, width) = (self.status, begin_row(ui, name, help));
        let (start, end) = (*status.span.start(), *status.span.end());
        let time = status.rewinding_to.unwrap_or(status.time).clamp(start, end);
        let place = |time: f64| if end > start { (time - start) / (end - start) } else { 1.0 };
        let track = Track {
            name,
            value: time,
            fraction: place(time),
            key_step: KEY_STEP,
            large: true,
            ticks: Vec::new(),
            warning: None,
        };
        let (response, moved) = ui.allocate_ui(vec2(width, 20.0), |ui| track.show(ui)).inner;
        let rail = response.rect.shrink2(vec2(INSET, 0.0));
        for &mark in &status.marks {
            let x = egui::lerp(rail.x_range(), place(mark) as f32);
            ui.painter().vline(x, rail.top() - 3.0..=rail.top() + 4.0, Stroke::new(1.5, theme::WARM));
        }
        response.on_hover_text(help);
        let wanted = moved.map(|place| if place < 1.0 { start + place * (end - start) } else { end });
        self.intents.extend(wanted.filter(|&wanted| wanted != time).map(Intent::Scrub));

        ui.label(theme::faint(format!("t = {}", text::clock(time, 1))));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if Icon::Close.button(ui, "Close the timeline", vec2(18.0, 18.0), Weight::Bare).clicked() {
                self.intents.push(Intent::Action(Action::Timeline));
            }
        });
    }

    fn camera_row(&mut self, ui: &mut Ui) {
        let help = "The camera flies through its keyframes at an even speed. Click one to go there, or drag it to set its time.";
        let width = begin_row(ui, "Camera", help);
        let flies = self.keyframes.route().is_some();
        let (rect, rail) = ui
            .allocate_exact_size(vec2(width, ROW_HEIGHT), if flies { Sense::drag() } else { Sense::hover() });
        let Some(flight) = &self.keyframes.flight else {
            return ui_hints(ui, rect.left_center(), "Turn to a view, add a keyframe, and do that again.");
        };
        let (span, length) = (rect.shrink2(vec2(INSET, 0.0)).x_range(), flight.seconds().max(1e-9));
        let x = |seconds: f64| egui::lerp(span, (seconds / length).min(1.0) as f32);
        let seconds = |x: f32| f64::from(egui::remap_clamp(x, span, 0.0..=1.0)) * length;
        if flies {
            ui.painter().hline(span, rect.center().y, Stroke::new(3.0, theme::HOVERED));
            ui.painter().hline(
                span.min..=x(self.keyframes.seconds),
                rect.center().y,
                Stroke::new(3.0, theme::ACCENT),
            );
            ui.painter().vline(x(self.keyframes.seconds), rect.y_range(), Stroke::new(1.5, theme::ACCENT));
            rail.interact_pointer_pos().inspect(|at| self.edit(Edit::Scrub(seconds(at.x))));
            rail.widget_info(|| WidgetInfo::slider(true, self.keyframes.seconds, "Camera"));
            let nudged = widgets::handle_step_keys(&rail)
                .map(|steps| self.keyframes.seconds + steps * KEY_STEP * length);
            nudged.inspect(|at| self.edit(Edit::Scrub(at.clamp(0.0, length))));
            self.length(ui, flight);
        } else {
            ui_hints(ui, rect.left_center() + vec2(26.0, 0.0), "Now turn to the next view, and add another.");
        }

        for (index, keyframe) in flight.keyframes().iter().enumerate() {
            let center = pos2(x(flight.time_of(index)), rect.center().y);
            let handle = ui.interact(
                Rect::from_center_size(center, vec2(18.0, ROW_HEIGHT)),
                rail.id.with(index),
                Sense::click_and_drag(),
            );
            let selected = self.keyframes.selected == Some(index);
            handle.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, selected, format!("Keyframe {}", index + 1))
            });
            let radius = if selected || handle.hovered() || handle.has_focus() { 9.0 } else { 7.0 };
            let corners =
                [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| center + radius * vec2(x, y));
            let pinned = keyframe.at.is_some() && index > 0 && index + 1 < flight.keyframes().len();
            let fill = if selected {
                theme::ACCENT
            } else if pinned {
                theme::WARM
            } else {
                theme::TEXT
            };
            ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.5, theme::SURFACE)));
            if handle.clicked() {
                self.edit(Edit::Select(index));
            } else if let Some(at) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
                self.edit(Edit::Move(index, seconds(at.x)));
            } else if let Some(steps) = widgets::handle_step_keys(&handle) {
                self.edit(Edit::Move(index, flight.time_of(index) + steps * KEY_STEP * length));
            }
            let pin = if pinned { ", where you dragged it" } else { "" };
            handle.on_hover_text(format!("Keyframe {} at {:.1} s{pin}", index + 1, flight.time_of(index)));
        }
    }

    fn length(&mut self, ui: &mut Ui, flight: &Flight) {
        let shown = format!("{} s", text::brief(flight.seconds(), 4));
        let label = ui.label(theme::faint("Length"));
        let (field, typed) = widgets::entry(ui, Id::unique("flight length"), &shown, 14.0, 44.0);
        field.labelled_by(label.id).on_hover_text("Click to type the flight's length in seconds");
        let Some(typed) = typed else { return };
        match typed
            .trim_end_matches([' ', 's'])
            .trim()
            .parse()
            .ok()
            .filter(|seconds| keyframes::SECONDS.contains(seconds))
        {
            Some(seconds) => self.edit(Edit::Length(seconds)),
            None => {
                let (least, most) = keyframes::SECONDS.into_inner();
                let error =
                    format!("a flight lasts from {least} to {most} seconds, not {}", text::quoted(&typed));
                self.intents.push(Intent::ShowError(Error::input(error)));
            }
        }
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let (keyframes, flight) = (self.keyframes, Action::Flight);
        let (flies, selected) = (keyframes.route().is_some(), keyframes.selected.is_some());
        let keys = keyframes.flight.as_ref().map_or(&[][..], Flight::keyframes);
        let pinned = keys.iter().rev().skip(1).any(|key| key.at.is_some_and(|at| at > 0.0));
        // Buttons that appear and disappear come last, so that none slides under a second click.
        let buttons = [
            (true, "Add keyframe", 0.0, flight(Edit::Add)),
            (true, "Turntable", 0.0, flight(Edit::Turntable)),
            (true, "Fly-through", 0.0, flight(Edit::FlyThrough)),
            (
                flies,
                if keyframes.flying { "Stop preview" } else { "Preview" },
                104.0,
                flight(Edit::FlyOrStop),
            ),
            (
                flies,
                if self.recording { "Stop recording" } else { "Record flight" },
                116.0,
                Action::RecordFlight,
            ),
            (!keys.is_empty(), "Clear", 0.0, flight(Edit::Clear)),
            (selected, "Update", 0.0, flight(Edit::Update)),
            (selected, "Delete", 0.0, flight(Edit::Remove)),
            (pinned, "Even speed", 0.0, flight(Edit::Even)),
        ];
        for (_, name, width, action) in buttons.into_iter().filter(|button| button.0) {
            let button = egui::Button::new((Atom::grow(), name, Atom::grow())).gap(0.0);
            if ui.add(button.min_size(vec2(width, 0.0))).on_hover_text(action.tooltip()).clicked() {
                self.intents.push(Intent::Action(action));
            }
        }
    }
}

fn ui_hints(ui: &Ui, left: egui::Pos2, text: &str) {
    ui.painter().text(left, Align2::LEFT_CENTER, text, FontId::proportional(12.5), theme::FAINT);
}
