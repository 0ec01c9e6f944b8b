//! Starting a comparison, choosing the side to change, and ending it.

use super::controls::Controls;
use super::{CONTENT_WIDTH, widgets};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::base::change::{Command, Side};
use egui::Ui;

const TARGETS: [Option<Side>; 3] = [Some(Side::A), Some(Side::B), None];

/// Shows the choice of the side that the panel controls, during a comparison.
pub(super) fn side_picker(controls: &mut Controls<'_>, ui: &mut Ui) {
    let chosen = TARGETS.iter().position(|&side| side == controls.status.target);
    let (names, tip) =
        (["Change A", "Change B", "Both"], "The side that the controls below show and change.");
    controls.intents.extend(
        widgets::segments(ui, &names, chosen, CONTENT_WIDTH, tip).map(|own| Intent::Target(TARGETS[own])),
    );
    ui.add_space(2.0);
}

pub(super) fn comparison(controls: &mut Controls<'_>, ui: &mut Ui) {
    if !controls.status.is_forked {
        controls.act_on(
            ui.add_sized([CONTENT_WIDTH, 28.0], egui::Button::new("Compare side by side")),
            Action::Compare,
        );
        ui.label(theme::faint("Forks this moment in two. Change anything on one side, and both run on."));
        return;
    }
    ui.horizontal(|ui| {
        for side in Side::BOTH {
            let button = ui
                .add_sized([CONTENT_WIDTH / 2.0 - 3.0, 28.0], egui::Button::new(format!("Keep only {side}")));
            if button.on_hover_text("End the comparison. Rewinding brings it back.").clicked() {
                controls.intents.push(Intent::Command(Command::Keep(side)));
            }
        }
    });
}
