//! The part of the panel that is always there: above the sections, and below them.

use super::controls::Controls;
use super::icons::{Icon, Weight};
use super::{CONTENT_WIDTH, compare, picker, recording};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::Edit;
use crate::app::recorder::RecordingStatus;
use crate::app::theme;
use crate::base::change::Change;
use crate::base::params::Group;
use egui::{Align, Layout, Ui, vec2};
use std::f32::consts::PI;

pub(super) fn essentials(
    controls: &mut Controls<'_>,
    ui: &mut Ui,
    recording: Option<&RecordingStatus>,
    summary: &str,
    flying: bool,
) {
    ui.horizontal(|ui| {
        picker::scene_picker(controls, ui);
        controls.icon(ui, Icon::Chevron(PI), "Hide the panel", Action::HidePanel, Weight::Bare);
    });
    ui.add_space(4.0);
    if controls.status.source.data().is_none_or(|data| data.obstacle.is_none()) {
        transport(controls, ui);
        ui.add_space(2.0);
        ui.separator();
    }
    if controls.status.is_forked {
        compare::side_picker(controls, ui);
    }
    controls.group(ui, Group::Main);
    let actions = &controls.status.ui_hints.actions;
    if !actions.is_empty() {
        ui.horizontal(|ui| {
            let size = [(CONTENT_WIDTH + 6.0) / actions.len() as f32 - 6.0, 28.0];
            for action in actions {
                if ui.add_sized(size, egui::Button::new(action.label)).on_hover_text(action.help).clicked() {
                    controls.intents.push(Intent::Change(Change::Act(action.key, Vec::new())));
                }
            }
        });
    }
    if controls.status.ui_hints.has_route {
        let (name, action) = if flying {
            ("Stop the flight", Action::Flight(Edit::FlyOrStop))
        } else {
            ("Fly along the curve", Action::Ride)
        };
        controls.act_on(ui.add_sized([CONTENT_WIDTH, 28.0], egui::Button::new(name)), action);
    }
    recording::record_row(controls, ui, recording, summary);
    ui.add_space(2.0);
    ui.separator();
}

fn transport(controls: &mut Controls<'_>, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (icon, name) = if controls.status.paused { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
        controls.icon(ui, icon, name, Action::PlayPause, Weight::Primary);
        controls.icon(ui, Icon::Step, "Step", Action::Step, Weight::Raised);
        controls.icon(ui, Icon::Restart, "Restart", Action::Restart, Weight::Raised);
        ui.add_space(8.0);
        ui.vertical(|ui| controls.group(ui, Group::Clock));
    });
}

pub(super) fn footer(controls: &mut Controls<'_>, ui: &mut Ui) {
    ui.separator();
    ui.horizontal(|ui| {
        for (name, action) in [("Reset all", Action::ResetAll), ("Shortcuts", Action::Shortcuts)] {
            let button = egui::Button::new(theme::faint(name)).frame_when_inactive(false);
            controls.act_on(ui.add(button), action);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let button = Icon::Fullscreen.button(ui, "Fullscreen", vec2(24.0, 22.0), Weight::Bare);
            controls.act_on(button, Action::Fullscreen);
        });
    });
}
