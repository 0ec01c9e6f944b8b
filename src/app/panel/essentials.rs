//! The part of the panel that is always there: above the sections, and below them.

use super::CONTENT_WIDTH;
use super::controls::Controls;
use super::icons::{Icon, Weight};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::Edit;
use crate::app::recorder::Rolling;
use crate::app::theme;
use crate::base::change::Change;
use crate::base::params::Group;
use egui::{Align, Layout, Ui, vec2};
use std::f32::consts::PI;

impl Controls<'_> {
    pub(super) fn essentials(
        &mut self,
        ui: &mut Ui,
        recording: Option<&Rolling>,
        summary: &str,
        flying: bool,
    ) {
        ui.horizontal(|ui| {
            self.scene_picker(ui);
            self.icon(ui, Icon::Chevron(PI), "Hide the panel", Action::HidePanel, Weight::Bare);
        });
        ui.add_space(4.0);
        if self.status.source.data().is_none_or(|data| data.obstacle.is_none()) {
            self.transport(ui);
            ui.add_space(2.0);
            ui.separator();
        }
        if self.status.is_forked {
            self.side_picker(ui);
        }
        self.group(ui, Group::Main);
        let actions = &self.status.ui_hints.actions;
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
        if self.status.ui_hints.has_route {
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

    pub(super) fn footer(&mut self, ui: &mut Ui) {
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

    pub(super) fn act_on(&mut self, button: egui::Response, action: Action) {
        if button.on_hover_text(action.tooltip()).clicked() {
            self.intents.push(Intent::Action(action));
        }
    }

    pub(super) fn button_row(&mut self, ui: &mut Ui, buttons: &[(&str, Action)]) {
        let width = (CONTENT_WIDTH + 6.0) / buttons.len() as f32 - 6.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &(name, action) in buttons {
                self.act_on(ui.add_sized([width, 24.0], egui::Button::new(name)), action);
            }
        });
    }

    pub(super) fn icon(&mut self, ui: &mut Ui, icon: Icon, name: &str, action: Action, weight: Weight) {
        let width = if weight == Weight::Primary { 44.0 } else { 30.0 };
        self.act_on(icon.button(ui, name, vec2(width, 34.0), weight), action);
    }
}
