//! The panel's parts for a data file: what was read and assumed, and the types of its bodies.

use super::controls::Controls;
use super::{CONTENT_WIDTH, widgets};
use crate::app::intent::Intent;
use crate::app::theme;
use crate::base::params::{Group, Value};
use crate::base::{color, text};
use crate::director::Request;
use egui::Ui;
use std::path::Path;

/// Shows a file's important notes and likely next steps. `containing_series` is the series that the file is in.
pub(super) fn file_notes(controls: &mut Controls<'_>, ui: &mut Ui, containing_series: Option<&Path>) {
    let source = &controls.status.source;
    source.warnings().iter().for_each(|warning| drop(ui.label(theme::faint(warning).color(theme::WARM))));
    if let Some(containing_series) = containing_series
        && ui.add_sized([CONTENT_WIDTH, 26.0], egui::Button::new("Play the whole series")).clicked()
    {
        controls.intents.push(Intent::Open(Request {
            name: containing_series.to_owned(),
            ..source.request.with_defaults()
        }));
    }
    if !source.warnings().is_empty() || containing_series.is_some() {
        ui.separator();
    }
}

pub(super) fn about_the_file(controls: &mut Controls<'_>, ui: &mut Ui) {
    let source = &controls.status.source;
    let Some(data) = source.data() else { return };
    let snapshots = source
        .series()
        .map(|series| format!("{} snapshots: ", text::grouped(series.with(<[_]>::len) as u64)));
    ui.label(
        theme::faint(format!("{}{}", snapshots.unwrap_or_default(), data.about.format)).color(theme::TEXT),
    );
    if let Some(sentence) =
        data.model.map(|model| model.sentence()).filter(|own| !source.assumed().contains(own))
    {
        ui.label(theme::faint(sentence));
    }
    for sentence in source.assumed() {
        // The rest of the sentence is advice for the command line.
        ui.label(theme::faint(sentence.split(" To change that").next().unwrap_or_default()));
    }
    if !data.about.preview.is_empty()
        && ui.add_sized([CONTENT_WIDTH, 24.0], egui::Button::new("Choose the columns…")).clicked()
    {
        controls.intents.push(Intent::ChooseColumns);
    }
}

/// Shows a switch and a color for each type of body in the file.
pub(super) fn types(controls: &mut Controls<'_>, ui: &mut Ui) {
    for [show, tint] in controls.specs(Group::Types).as_chunks().0 {
        ui.push_id(show.key, |ui| {
            ui.horizontal(|ui| {
                let mut color = color::parse(&controls.value(tint).to_string()).unwrap_or_default();
                ui.spacing_mut().interact_size = egui::vec2(24.0, 18.0);
                let swatch = ui.color_edit_button_srgb(&mut color).on_hover_text(controls.tooltip(tint));
                widgets::name(&swatch, &format!("Color of {}", show.label));
                if swatch.changed() {
                    controls.intents.push(Intent::Set(tint.key, Value::Text(color::hex(color))));
                }
                ui.add_space(4.0);
                let on = controls.value(show) == Value::Flag(true);
                if widgets::switch(ui, show.label, on).on_hover_text(controls.tooltip(show)).clicked() {
                    controls.intents.push(Intent::Set(show.key, Value::Flag(!on)));
                }
            })
        });
    }
}
