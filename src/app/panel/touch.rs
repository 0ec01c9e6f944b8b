//! The buttons of the tools, and the sign that says which is in hand.

use super::controls::Controls;
use super::{CONTENT_WIDTH, widgets};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::app::tool::Tool;
use crate::app::worker::Status;
use crate::base::change::{Change, Command};
use crate::view::touch::{PAINT, Projectile, STAR};
use egui::{Align2, Area, Context, Rect, RichText, Ui, vec2};

pub(super) fn tools(controls: &mut Controls<'_>, ui: &mut Ui) {
    let rows = [
        (
            "Throw in",
            Projectile::ALL.map(Tool::Throw),
            "Drag out its velocity. The line is its predicted path.",
        ),
        (
            "Follow",
            [Tool::Paint, Tool::Star, Tool::Fly],
            "Paint stars, show the orbit of one, or fly among them.",
        ),
    ];
    for (title, tools, tip) in rows {
        ui.label(theme::faint(title));
        let (names, chosen) =
            (tools.map(|tool| tool.words()[0]), tools.iter().position(|&tool| Some(tool) == controls.tool));
        let clicked = ui.push_id(title, |ui| widgets::segments(ui, &names, chosen, CONTENT_WIDTH, tip)).inner;
        controls.intents.extend(clicked.map(|index| Intent::Action(Action::Tool(tools[index]))));
    }
    for (name, spec) in [("Wash off the paint", PAINT.spec), ("Hide the orbit", STAR.spec)] {
        if let Some(none) = spec.parse(spec.default).ok().filter(|none| *none != controls.value(&spec))
            && ui.add_sized([CONTENT_WIDTH, 24.0], egui::Button::new(name)).clicked()
        {
            controls.intents.push(Intent::Set(spec.key, none));
        }
    }
}

pub(in crate::app) fn sign(
    context: &Context,
    stage: Rect,
    tool: Tool,
    status: &Status,
    intents: &mut Vec<Intent>,
) {
    let area = Area::new(egui::Id::unique("tool"))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(stage.center_top() + vec2(0.0, 14.0));
    area.show(context, |ui| {
        theme::card().inner_margin(vec2(14.0, 7.0)).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                let [name, how] = tool.words();
                ui.label(RichText::new(name).color(theme::ACCENT));
                ui.label(how);
                if ui.button("Done (Esc)").clicked() {
                    intents.push(Intent::Action(Action::Tool(tool)));
                }
            });
            if matches!(tool, Tool::Throw(_)) && !status.ui_hints.to_true_gravity.is_empty() {
                ui.horizontal(|ui| {
                    ui.label(RichText::new("Stars will feel it, but not each other.").color(theme::WARM));
                    if ui
                        .button("Use true gravity")
                        .on_hover_text("Switch to the tree solver, and re-form the scene in equilibrium.")
                        .clicked()
                    {
                        intents.extend(status.ui_hints.to_true_gravity.iter().cloned().map(|change| {
                            match change {
                                Change::Set(key, value) => Intent::Set(key, value),
                                action => Intent::Command(Command::Change(None, action)),
                            }
                        }));
                    }
                });
            }
        });
    });
}
