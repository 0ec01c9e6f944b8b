//! The panel: scene, transport, the two large sliders, Record, and the rest folded away.
//! It only reads a [`Status`] and says what the user wants.

pub(super) mod accuracy;
mod compare;
mod controls;
mod essentials;
mod file;
pub(super) mod focus;
mod gallery;
mod hover;
mod icons;
mod items;
mod messages;
mod objects;
mod opening;
mod picker;
mod playlist;
mod recording;
mod sections;
mod shortcuts;
mod timeline;
mod toasts;
pub(super) mod touch;
mod widgets;

pub(super) use gallery::gallery;
pub(super) use hover::Hover;
pub(super) use messages::{drop_target, echo, hint, notice, status_line};
pub(super) use opening::OpeningCards;
pub(super) use shortcuts::shortcut_sheet;
pub(super) use timeline::timeline;
pub(super) use toasts::Toasts;

use super::actions::Action;
use super::composer::{Composer, is_the_composer};
use super::intent::Intent;
use super::keyframes::Keyframes;
use super::preferences::Preferences;
use super::recorder::{Options, RecordingStatus};
use super::theme;
use super::tool::Tool;
use super::worker::Status;
use crate::base::params::Group;
use crate::director::Playlist;
use crate::io::series;
use crate::view::flight::Flight;
use crate::view::look::SELECTED;
use controls::Controls;
use egui::{Area, ScrollArea, Ui, pos2, vec2};
use icons::{Icon, Weight};
use std::collections::HashMap;
use std::path::PathBuf;

/// The panel's width with its margin, in points.
pub(super) const WIDTH: f32 = 312.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 14.0;
/// The footer's height, with the padding and margin below it.
const FOOTER_HEIGHT: f32 = 68.0;
const CONTENT_WIDTH: f32 = 270.0;
/// Seconds that the button for bringing the panel back stays after the pointer stops.
const LINGER: f32 = 2.0;

#[derive(Default)]
pub(super) struct Panel {
    centers: HashMap<&'static str, f64>,
    /// The section that is unfolded. There is only one, so that the panel stays short.
    open_section: Option<Group>,
    offered_recording: bool,
    selected: u64,
    tool: Option<Tool>,
    /// The series that the open file is one of.
    containing_series: Option<PathBuf>,
}

impl Panel {
    /// A lab opens with its own controls unfolded.
    pub(super) fn on_open(&mut self, status: &Status) {
        self.centers.clear();
        let has_constants = status.settings.iter().any(|(spec, _)| spec.group == Group::Constants);
        let has_items = !status.ui_hints.items.is_empty() && status.source.data().is_none();
        let own = has_items.then_some(Group::Items).or(has_constants.then_some(Group::Constants));

        let is_blank = is_the_composer(&status.source.request) && status.playback.is_none();
        let lasting = self.open_section.filter(|group| [Group::Recording, Group::Playlist].contains(group));
        self.open_section = is_blank.then_some(Group::Objects).or(lasting).or(own);
        let source = &status.source;
        let data = source.data().filter(|data| data.series.is_none() && !source.is_saved_run());
        self.containing_series =
            data.and_then(|data| series::pattern_around(&source.request.name, data.about.files.len().max(1)));
        // The Data section opens at once if anything about the file was assumed.
        self.open_section =
            self.open_section.or(data.filter(|_| !source.assumed().is_empty()).map(|_| Group::Data));
    }

    /// Whether the objects are being edited.
    pub(super) fn is_composing(&self) -> bool {
        self.open_section == Some(Group::Objects)
    }

    /// Whether the recording options have been shown. Until then, a remembered video size puts no guide on
    /// the first screen.
    pub(super) fn has_offered_recording(&self) -> bool {
        self.offered_recording
    }

    /// `openness` runs from 0 (slid away) to 1.
    pub(super) fn show(
        &mut self,
        context: &egui::Context,
        (status, recording, tool): (&Status, Option<RecordingStatus>, Option<Tool>),
        (keyframes, composer, playlist): (&Keyframes, &Composer, &Playlist),
        preferences: &mut Preferences,
        openness: f32,
        intents: &mut Vec<Intent>,
    ) {
        self.offered_recording |= self.open_section == Some(Group::Recording);
        let selected = status.settings.find(&SELECTED).unwrap_or(0);
        if std::mem::replace(&mut self.selected, selected) != selected && selected != 0 {
            self.open_section = Some(Group::Items);
        }
        if tool.is_some_and(|tool| tool != Tool::Fly) && tool != self.tool {
            self.open_section = Some(Group::Touch);
        }
        self.tool = tool;
        let summary = Options::summary(
            preferences,
            keyframes
                .route()
                .filter(|flight| flight.is_timed())
                .or(keyframes.to_record())
                .map(Flight::seconds),
        );
        let recent = preferences.recent();
        // The recording options cannot change in the middle of a recording.
        let options = Some(preferences).filter(|_| recording.is_none());
        let controls = &mut Controls {
            status,
            tool,
            composer,
            playlist,
            recent: &recent,
            centers: &mut self.centers,
            intents,
        };
        if openness == 0.0 {
            if context.input(|input| input.pointer.time_since_last_movement()) < LINGER {
                Area::new(egui::Id::unique("show panel")).fixed_pos(pos2(MARGIN, MARGIN)).show(
                    context,
                    |ui| {
                        controls.icon(ui, Icon::Menu, "Show the panel", Action::HidePanel, Weight::Raised);
                    },
                );
                context.request_repaint_after_secs(LINGER);
            }
            return;
        }
        let area =
            Area::new(egui::Id::unique("panel")).fixed_pos(pos2(MARGIN - WIDTH * (1.0 - openness), MARGIN));
        area.constrain(false).fade_in(false).show(context, |ui| {
            theme::card().inner_margin(vec2(0.0, PADDING)).show(ui, |ui| {
                padded(ui, |ui| {
                    essentials::essentials(controls, ui, recording.as_ref(), &summary, keyframes.flying)
                });
                // Only what is folded away scrolls, so the large sliders never move.
                let room = context.content_rect().bottom() - ui.cursor().top() - FOOTER_HEIGHT;
                let height = room.max(60.0);
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    padded(ui, |ui| {
                        file::file_notes(controls, ui, self.containing_series.as_deref());
                        sections::details(controls, ui, &mut self.open_section, options);
                        focus::scroll_into_view(ui);
                    });
                });
                padded(ui, |ui| essentials::footer(controls, ui));
            });
        });
    }
}

/// The padding is inside the scrolling part, which leaves the scroll bar a lane of its own.
fn padded(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::Frame::new().inner_margin(vec2(PADDING, 0.0)).show(ui, |ui| {
        ui.set_width(CONTENT_WIDTH);
        contents(ui);
    });
}
