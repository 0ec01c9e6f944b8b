//! The tracks in video seconds: the camera's keyframes and the titles, and the numbers of the one that is selected.

use super::{INSET, KEY_STEP, ROW_HEIGHT, Timeline, begin_row};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::{Edit, SECONDS};
use crate::app::panel::widgets;
use crate::app::theme;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::units::Dimension;
use crate::view::flight::Flight;
use crate::view::storyboard::{Title, TitlePlace};
use egui::{Align2, FontId, Id, Rangef, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

/// A track with no flight shows at least this many seconds.
const LEAST_SECONDS: f64 = 15.0;
const MOST_LANES: u8 = 3;

fn track_seconds(timeline: &Timeline<'_>) -> f64 {
    let least = if timeline.keyframes.route().is_some() { 1e-9 } else { LEAST_SECONDS };
    timeline.keyframes.storyboard.seconds().max(least)
}

fn accepted<T>(timeline: &mut Timeline<'_>, typed: Option<Result<T>>) -> Option<T> {
    typed?.map_err(|error| timeline.intents.push(Intent::ShowError(error))).ok()
}

pub(super) fn camera_row(timeline: &mut Timeline<'_>, ui: &mut Ui) {
    let help = "The camera flies through its keyframes at an even speed. Click one to go there, or drag it to set its time.";
    let width = begin_row(ui, "Camera", help);
    let flies = timeline.keyframes.route().is_some();
    let (rect, rail) =
        ui.allocate_exact_size(vec2(width, ROW_HEIGHT), if flies { Sense::drag() } else { Sense::hover() });
    let Some(flight) = &timeline.keyframes.storyboard.flight else {
        return ui_hints(
            ui,
            rect.left_center(),
            "Story makes a camera flight from the events. Or add a keyframe at each view that you want.",
        );
    };
    let (span, length) = (rect.shrink2(vec2(INSET, 0.0)).x_range(), track_seconds(timeline));
    let x = |seconds: f64| egui::lerp(span, (seconds / length).min(1.0) as f32);
    let seconds = |x: f32| f64::from(egui::remap_clamp(x, span, 0.0..=1.0)) * length;
    if flies {
        ui.painter().hline(span, rect.center().y, Stroke::new(3.0, theme::HOVERED));
        ui.painter().hline(
            span.min..=x(timeline.keyframes.seconds),
            rect.center().y,
            Stroke::new(3.0, theme::ACCENT),
        );
        ui.painter().vline(x(timeline.keyframes.seconds), rect.y_range(), Stroke::new(1.5, theme::ACCENT));
        rail.interact_pointer_pos().inspect(|at| timeline.edit(Edit::Scrub(seconds(at.x))));
        rail.widget_info(|| WidgetInfo::slider(true, timeline.keyframes.seconds, "Camera"));
        let nudged = widgets::handle_step_keys(&rail)
            .map(|steps| timeline.keyframes.seconds + steps * KEY_STEP * length);
        nudged.inspect(|at| timeline.edit(Edit::Scrub(at.clamp(0.0, length))));
        ui.label(theme::faint("Length"));
        let typed =
            widgets::seconds(ui, Id::unique("flight length"), "Length", Some(flight.seconds()), SECONDS);
        accepted(timeline, typed).inspect(|&seconds| timeline.edit(Edit::Length(seconds)));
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
        let selected = timeline.keyframes.selected == Some(index);
        handle.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, selected, format!("Keyframe {}", index + 1))
        });
        let radius = if selected || handle.hovered() || handle.has_focus() { 9.0 } else { 7.0 };
        let corners =
            [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| center + radius * vec2(x, y));
        let pinned = keyframe.at.is_some() && index > 0 && index + 1 < flight.keyframes().len();
        let fill = if selected {
            theme::ACCENT
        } else if keyframe.time.is_some() {
            super::rewind::EVENT_COLOR
        } else if pinned {
            theme::WARM
        } else {
            theme::TEXT
        };
        ui.painter().add(Shape::convex_polygon(corners.to_vec(), fill, Stroke::new(1.5, theme::SURFACE)));
        if handle.clicked() {
            timeline.edit(Edit::Select(index));
        } else if let Some(at) =
            handle.interact_pointer_pos().filter(|_| handle.dragged() && index + 1 < flight.keyframes().len())
        {
            timeline.edit(Edit::Move(index, seconds(at.x)));
        } else if let Some(steps) = widgets::handle_step_keys(&handle) {
            timeline.edit(Edit::Move(index, flight.time_of(index) + steps * KEY_STEP * length));
        }
        let pin = keyframe
            .time
            .map(|time| format!(", when t = {}", timeline.status.units().clock(time, 1)))
            .unwrap_or_default();
        handle.on_hover_text(format!("Keyframe {} at {:.1} s{pin}", index + 1, flight.time_of(index)));
    }
}

pub(super) fn title_row(timeline: &mut Timeline<'_>, ui: &mut Ui) {
    let width = begin_row(ui, "Titles", "Click a title to change it, or drag it to another time.");
    // A title that overlaps another goes into the next lane.
    let (titles, mut lanes) = (&timeline.keyframes.storyboard.titles, Vec::<u8>::new());
    for title in titles {
        let is_taken = |lane: u8| {
            titles
                .iter()
                .zip(&lanes)
                .any(|(other, &own)| own == lane && other.start < title.end && title.start < other.end)
        };
        lanes.push((0..MOST_LANES).find(|&lane| !is_taken(lane)).unwrap_or(0));
    }
    let height = ROW_HEIGHT * f32::from(lanes.iter().max().map_or(1, |last| last + 1));
    let (rect, rail) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    let (span, length, keyframes) =
        (rect.shrink2(vec2(INSET, 0.0)).x_range(), track_seconds(timeline), timeline.keyframes);
    let x = |seconds: f64| egui::lerp(span, (seconds / length) as f32);
    for (index, title) in keyframes.storyboard.titles.iter().enumerate() {
        let top = rect.top() + ROW_HEIGHT * f32::from(lanes[index]);
        let bar = Rect::from_x_y_ranges(
            Rangef::new(x(title.start), (x(title.end) - 2.0).max(x(title.start) + 6.0)),
            Rangef::new(top, top + ROW_HEIGHT).shrink(2.0),
        );
        let (handle, selected) = (
            ui.interact(bar, rail.id.with(index), Sense::click_and_drag()),
            keyframes.selected_title == Some(index),
        );
        handle.widget_info(|| {
            WidgetInfo::selected(Role::Button, true, selected, format!("Title {}", index + 1))
        });
        ui.painter().rect_filled(
            bar,
            5,
            if selected {
                theme::SELECTED
            } else if handle.hovered() {
                theme::HOVERED
            } else {
                theme::RAISED
            },
        );
        let painter = ui.painter().with_clip_rect(bar.shrink2(vec2(4.0, 0.0)));
        painter.text(
            bar.left_center() + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            &title.text,
            FontId::proportional(12.5),
            theme::TEXT,
        );
        if handle.clicked() || handle.drag_started() {
            timeline.edit(Edit::SelectTitle(index));
        }
        let dragged = f64::from(handle.drag_delta().x / span.span());
        let shift = (length * (dragged + KEY_STEP * widgets::handle_step_keys(&handle).unwrap_or(0.0)))
            .min(length - title.end)
            .max(-title.start);
        if shift != 0.0 {
            timeline.intents.push(Intent::Retitle(
                index,
                Title { start: title.start + shift, end: title.end + shift, ..title.clone() },
            ));
        }
    }
}

/// The row of the selected title.
pub(super) fn title_details(timeline: &mut Timeline<'_>, ui: &mut Ui, index: usize) {
    let title = &timeline.keyframes.storyboard.titles[index];
    let (mut edited, id) = (title.clone(), Id::unique("title text"));
    let mut field = egui::TextEdit::singleline(&mut edited.text)
        .id(id)
        .margin(4.0)
        .desired_width((ui.available_width() - 460.0).clamp(60.0, 280.0))
        .show(ui);
    widgets::name(&field.response, "Text of the title");
    // A new title is ready to be typed over.
    if std::mem::take(&mut timeline.wants_typing) {
        field.response.request_focus();
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), id);
    }
    let range = 0.0..=*SECONDS.end();
    ui.label(theme::faint("from"));
    if let Some(start) = accepted(
        timeline,
        widgets::seconds(
            ui,
            Id::unique("title start"),
            "Start of the title",
            Some(title.start),
            range.clone(),
        ),
    ) {
        (edited.start, edited.end) =
            (start, if start < title.end { title.end } else { start + title.end - title.start });
    }
    ui.label(theme::faint("to"));
    let typed = widgets::seconds(ui, Id::unique("title end"), "End of the title", Some(title.end), range);
    let after_start = |end: f64| {
        if end > title.start { Ok(end) } else { Err(Error::input("a title must end after it starts")) }
    };
    edited.end = accepted(timeline, typed.map(|typed| typed.and_then(after_start))).unwrap_or(edited.end);
    let names = TitlePlace::ALL.map(|place| text::choice(place.key()));
    let chosen = widgets::segments(
        ui,
        &names,
        Some(title.place as usize),
        180.0,
        "Where the title is in the picture.",
    );
    edited.place = chosen.map_or(title.place, |index| TitlePlace::ALL[index]);
    if edited != *title {
        timeline.intents.push(Intent::Retitle(index, edited));
    }
    timeline.button(ui, "Delete", 0.0, Action::Flight(Edit::Remove));
}

/// The row of the selected keyframe.
pub(super) fn keyframe_details(timeline: &mut Timeline<'_>, ui: &mut Ui, flight: &Flight, index: usize) {
    let (units, time) = (timeline.status.units(), flight.keyframes()[index].time);
    ui.label(theme::faint(format!(
        "Keyframe {}{}",
        index + 1,
        if index == 0 { " starts the video" } else { " is at" }
    )));
    if index > 0 {
        let typed = widgets::seconds(
            ui,
            Id::unique("keyframe at"),
            "Second of the keyframe",
            Some(flight.time_of(index)),
            0.0..=*SECONDS.end(),
        );
        accepted(timeline, typed).inspect(|&at| timeline.edit(Edit::Place(index, at)));
    }
    if let Some(time) = time {
        let factor = units.factor(Dimension::Time);
        ui.label(theme::faint("with t ="));
        let typed = widgets::number(
            ui,
            Id::unique("keyframe time"),
            "Time of the keyframe",
            &text::brief(time * factor, 4),
            60.0,
        );
        accepted(timeline, typed).inspect(|&time| timeline.edit(Edit::Time(Some(time / factor))));
        ui.label(theme::faint(units.time));
    }
    let (name, help) = if time.is_some() {
        ("Camera only", "Let this keyframe set only the camera.")
    } else {
        ("Set the time too", "Let the run be at its present time at this keyframe.")
    };
    if ui.button(name).on_hover_text(help).clicked() {
        timeline.edit(Edit::Time(time.is_none().then_some(timeline.status.time)));
    }
    timeline.button(ui, "Circle from here", 0.0, Action::Flight(Edit::Circle));
    timeline.button(ui, "Update", 0.0, Action::Flight(Edit::Update));
    timeline.button(ui, "Delete", 0.0, Action::Flight(Edit::Remove));
}

fn ui_hints(ui: &Ui, left: egui::Pos2, text: &str) {
    ui.painter().text(left, Align2::LEFT_CENTER, text, FontId::proportional(12.5), theme::FAINT);
}
