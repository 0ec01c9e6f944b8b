//! The sheet of all keys.

use super::focus;
use super::icons::{Icon, Weight};
use crate::app::actions::SECTIONS;
use crate::app::theme;
use egui::{Context, RichText, vec2};

pub(in crate::app) fn shortcut_sheet(context: &Context, shown: &mut bool) {
    if !*shown {
        return;
    }
    let sheet = egui::Modal::new(egui::Id::unique("shortcuts")).frame(theme::sheet()).show(context, |ui| {
        ui.set_width(470.0);
        egui::Sides::new().show(
            ui,
            |ui| ui.heading("Mouse and keys"),
            |ui| *shown &= !Icon::Close.button(ui, "Close", vec2(24.0, 24.0), Weight::Bare).clicked(),
        );
        let height = (context.content_rect().height() - 110.0).max(60.0);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            focus::scroll_by_keys(ui);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (title, bindings) in SECTIONS {
                ui.add_space(10.0);
                ui.label(RichText::new(title).color(theme::ACCENT));
                for binding in bindings {
                    let keys = RichText::new(binding.shown).color(theme::FAINT);
                    egui::Sides::new().show(
                        ui,
                        |ui| ui.label(binding.help),
                        |ui| {
                            // Leaves the scroll bar a lane.
                            ui.add_space(16.0);
                            ui.label(keys)
                        },
                    );
                }
            }
        });
    });
    *shown &= !sheet.should_close();
}
