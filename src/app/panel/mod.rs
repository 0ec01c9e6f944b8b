//! The panel: scene, transport, the two large sliders, Record, and the rest folded away.
//! It only reads a [`Status`] and says what the user wants.

pub(super) mod accuracy;
mod compare;
mod controls;
mod file;
mod gallery;
mod hover;
mod icons;
mod items;
mod messages;
mod opening;
mod recording;
mod signs;
pub(super) mod theme;
mod timeline;
pub(super) mod touch;
mod widgets;

pub(super) use gallery::gallery;
pub(super) use hover::Hover;
pub(super) use messages::{drop_target, hint, notice, shortcut_sheet, status_line};
pub(super) use opening::Opening;
pub(super) use signs::Signs;
pub(super) use timeline::timeline;

use super::actions::Action;
use super::keyframes::Edit;
use super::preferences::Preferences;
use super::recorder::{Options, Rolling};
use super::tools::Tool;
use super::worker::{Status, Touch};
use crate::change::{Change, Cue, Side};
use crate::director::Request;
use crate::error::Error;
use crate::formats::series;
use crate::look::{BOARD, SELECTED};
use crate::params::{Group, Spec, Value};
use crate::scenes::SCENES;
use crate::touch::{Cone, STAR};
use controls::Controls;
use egui::{Align, Area, Layout, Popup, RichText, ScrollArea, Sense, Ui, pos2, vec2};
use icons::{Icon, Weight};
use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::path::PathBuf;

/// With its margin, in points.
pub(super) const WIDTH: f32 = 312.0;
const MARGIN: f32 = 12.0;
const PADDING: f32 = 14.0;
/// With the padding and margin below it.
const FOOTER_HEIGHT: f32 = 68.0;
/// All above and below the list of scenes in the picker's menu.
const MENU_OTHER_HEIGHT: f32 = 426.0;
const CONTENT_WIDTH: f32 = 270.0;
/// Seconds that the button for bringing the panel back stays after the pointer stops.
const LINGER: f32 = 2.0;

const SECTIONS: [(&str, Group); 12] = [
    ("File", Group::Data),
    ("Types", Group::Types),
    ("Constants", Group::Constants),
    ("Start", Group::Start),
    ("Recording", Group::Recording),
    ("Shape", Group::Shape),
    ("Look", Group::Look),
    ("Camera", Group::Camera),
    ("Physics", Group::Physics),
    ("Touch", Group::Touch),
    ("Measure", Group::Measure),
    ("Compare", Group::Compare),
];

pub(super) enum Intent {
    Set(&'static str, Value),
    Change(Change),
    /// One that there is no undoing of.
    Cue(Cue),
    Action(Action),
    Open(Request),
    Save(PathBuf),
    SavePlots(PathBuf),
    Touch(Touch, Cone),
    /// The side of a comparison that changes go to, or both.
    Target(Option<Side>),
    /// The timeline is held at this simulation time.
    Scrub(f64),
    /// The accuracy plots start again from now.
    MeasureAfresh,
    ChooseColumns,
    Complain(Error),
}

#[derive(Default)]
pub(super) struct Panel {
    centers: HashMap<&'static str, f64>,
    /// One at a time, so that the panel stays short.
    open_section: Option<Group>,
    offered_recording: bool,
    selected: u64,
    tool: Option<Tool>,
    /// The series that the open file is one of.
    fellows: Option<PathBuf>,
}

impl Panel {
    /// A lab opens with its own controls unfolded.
    pub(super) fn welcome(&mut self, status: &Status) {
        self.centers.clear();
        let has_constants = status.settings.iter().any(|(spec, _)| spec.group == Group::Constants);
        let has_items = !status.advice.items.is_empty() && status.source.data().is_none();
        let own = has_items.then_some(Group::Items).or(has_constants.then_some(Group::Constants));
        self.open_section = self.open_section.filter(|group| *group == Group::Recording).or(own);
        let source = &status.source;
        let data = source.data().filter(|data| data.series.is_none() && !source.is_saved_run());
        self.fellows =
            data.and_then(|data| series::pattern_around(&source.request.name, 1 + data.about.other_files));
        // What was assumed of a file is told at once.
        self.open_section =
            self.open_section.or(data.filter(|_| !source.assumed().is_empty()).map(|_| Group::Data));
    }

    /// Until then, a remembered size of video puts no guide on the first screen.
    pub(super) fn has_offered_recording(&self) -> bool {
        self.offered_recording
    }

    /// `openness` runs from 0 (slid away) to 1.
    pub(super) fn show(
        &mut self,
        context: &egui::Context,
        (status, recording, flying, tool): (&Status, Option<Rolling>, bool, Option<Tool>),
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
        let summary = Options::summary(preferences);
        // They cannot change in the middle of a recording.
        let options = Some(preferences).filter(|_| recording.is_none());
        let controls = &mut Controls { status, tool, centers: &mut self.centers, intents };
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
                padded(ui, |ui| controls.essentials(ui, recording.as_ref(), &summary, flying));
                // Only what is folded away scrolls, so the large sliders never move.
                let room = context.content_rect().bottom() - ui.cursor().top() - FOOTER_HEIGHT;
                let height = room.max(60.0);
                ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    padded(ui, |ui| {
                        controls.file_notes(ui, self.fellows.as_deref());
                        controls.details(ui, &mut self.open_section, options);
                    });
                });
                padded(ui, |ui| controls.footer(ui));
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

impl Controls<'_> {
    fn essentials(&mut self, ui: &mut Ui, recording: Option<&Rolling>, summary: &str, flying: bool) {
        ui.horizontal(|ui| {
            self.scene_picker(ui);
            self.icon(ui, Icon::Chevron(PI), "Hide the panel", Action::HidePanel, Weight::Bare);
        });
        ui.add_space(4.0);
        self.transport(ui);
        ui.add_space(2.0);
        ui.separator();
        if self.status.is_forked {
            self.side_picker(ui);
        }
        self.group(ui, Group::Main);
        let actions = &self.status.advice.actions;
        if !actions.is_empty() {
            ui.horizontal(|ui| {
                let size = [(CONTENT_WIDTH + 6.0) / actions.len() as f32 - 6.0, 28.0];
                for action in actions {
                    if ui
                        .add_sized(size, egui::Button::new(action.label))
                        .on_hover_text(action.help)
                        .clicked()
                    {
                        self.intents.push(Intent::Change(Change::Act(action.key, Vec::new())));
                    }
                }
            });
        }
        if self.status.advice.has_route {
            let (name, action) = if flying {
                ("Stop the flight", Action::Flight(Edit::FlyOrStop))
            } else {
                ("Fly along the curve", Action::Ride)
            };
            self.act_on(ui.add_sized([CONTENT_WIDTH, 28.0], egui::Button::new(name)), action);
        }
        self.record_row(ui, recording, summary);
        ui.add_space(2.0);
        ui.separator();
    }

    fn details(
        &mut self,
        ui: &mut Ui,
        open_section: &mut Option<Group>,
        mut options: Option<&mut Preferences>,
    ) {
        let title = self.status.advice.items_title;
        if !title.is_empty() {
            ui.push_id(title, |ui| self.section(ui, title, Group::Items, open_section, None));
        }
        for (name, group) in SECTIONS {
            if !self.specs(group).is_empty()
                || (group == Group::Compare && self.status.source.series().is_none())
            {
                ui.push_id(name, |ui| self.section(ui, name, group, open_section, options.as_deref_mut()));
            }
        }
    }

    fn footer(&mut self, ui: &mut Ui) {
        ui.separator();
        ui.horizontal(|ui| {
            for (name, action) in [("Reset all", Action::ResetAll), ("Shortcuts", Action::Shortcuts)] {
                let button = egui::Button::new(theme::faint(name)).frame_when_inactive(false);
                self.act_on(ui.add(button), action);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button = Icon::Fullscreen.button(ui, "Fullscreen", vec2(24.0, 22.0), Weight::Bare);
                self.act_on(button, Action::Fullscreen);
            });
        });
    }

    fn act_on(&mut self, button: egui::Response, action: Action) {
        if button.on_hover_text(action.tooltip()).clicked() {
            self.intents.push(Intent::Action(action));
        }
    }

    fn button_row(&mut self, ui: &mut Ui, buttons: &[(&str, Action)]) {
        let width = (CONTENT_WIDTH + 6.0) / buttons.len() as f32 - 6.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &(name, action) in buttons {
                self.act_on(ui.add_sized([width, 24.0], egui::Button::new(name)), action);
            }
        });
    }

    fn icon(&mut self, ui: &mut Ui, icon: Icon, name: &str, action: Action, weight: Weight) {
        let width = if weight == Weight::Primary { 44.0 } else { 30.0 };
        self.act_on(icon.button(ui, name, vec2(width, 34.0), weight), action);
    }

    fn scene_picker(&mut self, ui: &mut Ui) {
        let (rect, picker) = ui.allocate_exact_size(vec2(CONTENT_WIDTH - 36.0, 34.0), Sense::click());
        picker.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Scene"));
        let lit = picker.hovered() || picker.has_focus();
        ui.painter().rect_filled(rect, 7, if lit { theme::HOVERED } else { theme::RAISED });
        Icon::Chevron(FRAC_PI_2).paint(
            ui.painter(),
            rect.right_center() - vec2(16.0, 0.0),
            6.0,
            theme::FAINT,
        );
        let title = egui::WidgetText::from(RichText::new(self.status.source.title()).size(17.0));
        let title = title.into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            rect.width() - 42.0,
            egui::TextStyle::Body,
        );
        ui.painter().galley(rect.left_center() + vec2(11.0, -title.size().y / 2.0), title, theme::TEXT);

        Popup::menu(&picker).gap(4.0).show(|ui| {
            ui.set_width(CONTENT_WIDTH - 16.0);
            if widgets::menu_item(ui, "Gallery…", "All scenes as pictures, with things to try.").clicked() {
                self.intents.push(Intent::Action(Action::Gallery));
            }
            ui.separator();
            let height = (ui.ctx().content_rect().height() - MENU_OTHER_HEIGHT).max(60.0);
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
                for scene in SCENES {
                    if widgets::menu_item(ui, scene.title, scene.summary).clicked() {
                        self.intents.push(Intent::Open(Request::new(scene.name, &[])));
                    }
                }
            });
            ui.separator();
            for (name, about, action) in [
                ("Open a file…", "Data, a scene, take, run, picture or video.", Action::Open),
                ("Open a folder…", "Its snapshots play as a movie.", Action::OpenFolder),
                ("Save the bodies…", "As CSV, HDF5, PLY or NumPy.", Action::SaveBodies),
                ("Save the run…", "To go on from this moment later.", Action::SaveRun),
                ("Save the scene…", "These settings, to start afresh with.", Action::SaveScene),
            ] {
                let applies = action != Action::SaveRun || self.status.source.series().is_none();
                if applies && widgets::menu_item(ui, name, about).clicked() {
                    self.intents.push(Intent::Action(action));
                }
            }
        });
    }

    fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let (icon, name) = if self.status.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
            self.icon(ui, icon, name, Action::PlayPause, Weight::Primary);
            self.icon(ui, Icon::Step, "Step", Action::Step, Weight::Raised);
            self.icon(ui, Icon::Restart, "Restart", Action::Restart, Weight::Raised);
            ui.add_space(8.0);
            ui.vertical(|ui| self.group(ui, Group::Clock));
        });
    }

    fn section(
        &mut self,
        ui: &mut Ui,
        name: &str,
        group: Group,
        open_section: &mut Option<Group>,
        options: Option<&mut Preferences>,
    ) {
        let heading = widgets::fold(ui, name, *open_section == Some(group));
        if heading.clicked() {
            *open_section = Some(group).filter(|_| *open_section != Some(group));
        }
        if *open_section != Some(group) {
            return;
        }
        match group {
            Group::Recording => options.into_iter().for_each(|options| recording::options(ui, options)),
            Group::Touch => self.tools(ui),
            Group::Compare => self.comparison(ui),
            Group::Items => self.items(ui),
            Group::Data => self.about_the_file(ui),
            Group::Types => self.types(ui),
            Group::Physics if self.status.has_gravity => {
                let switch = widgets::switch(ui, "Accuracy plots", self.status.measured.is_some());
                self.act_on(switch, Action::Accuracy);
            }
            Group::Camera => {
                let views = [
                    ("Fit", Action::Fit),
                    ("Top", Action::Top),
                    ("Side", Action::Side),
                    ("Home", Action::Home),
                ];
                let flights = [
                    ("Turntable", Edit::Turntable),
                    ("Fly-through", Edit::FlyThrough),
                    ("Keyframe", Edit::Add),
                ];
                self.button_row(ui, &views);
                self.button_row(ui, &flights.map(|(name, edit)| (name, Action::Flight(edit))));
                self.button_row(ui, &[("Fly freely", Action::Tool(Tool::Fly))]);
            }
            _ => {}
        }
        let has_no_star = group == Group::Touch && self.status.settings.find(&STAR) == Some(0);
        if group != Group::Types
            && !has_no_star
            && !(group == Group::Data && self.status.source.is_saved_run())
        {
            self.group(ui, group);
        }
        let has_board = |spec: &Spec| spec.key == BOARD.spec.key;
        if group == Group::Measure || self.specs(group).iter().any(has_board) {
            ui.add_space(4.0);
            self.button_row(ui, &[("Save the plots as CSV…", Action::SavePlots)]);
        }
        ui.add_space(6.0);
        // A key may open this one, and it grows as the tools are used.
        let (height, now) = (ui.min_rect().height(), ui.ctx().cumulative_pass_nr());
        let last =
            ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), (height, now)));
        if heading.clicked() || (group == Group::Touch && ((last.0 - height).abs() > 1.0 || last.1 + 1 < now))
        {
            ui.scroll_to_rect(ui.min_rect(), None);
        }
    }
}
