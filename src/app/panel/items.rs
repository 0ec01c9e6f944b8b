//! The bodies or points that can be selected, and the numbers of the one that is.

use super::controls::Controls;
use super::{CONTENT_WIDTH, focus, widgets};
use crate::app::intent::Intent;
use crate::app::theme;
use crate::base::change::{Change, Command, ModelAction};
use crate::base::params::{Spec, Value};
use crate::base::text;
use crate::models::keys::{DELTA_V, PAUSE_AT_APSIS, PROGRADE, RETROGRADE};
use crate::models::{Field, Item};
use crate::view::look::{FOLLOW, SELECTED};
use egui::{Align2, Button, Color32, ComboBox, FontId, Id, RichText, Ui, vec2};

/// If the items' names have more letters than this, the items are chosen from a menu.
const MOST_LETTERS: usize = 60;
const LABEL_WIDTH: f32 = 57.0;
const GAP: f32 = 3.0;

fn title(item: &Item) -> RichText {
    let [red, green, blue] = item.color;
    RichText::new(&item.name).color(Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.3))
}

pub(super) fn items(controls: &mut Controls<'_>, ui: &mut Ui) {
    let (status, id) = (controls.status, controls.status.settings.find(&SELECTED));
    let selected = status.ui_hints.items.iter().find(|item| Some(item.id.into()) == id);
    chooser(controls, ui, selected);
    if let Some(item) = selected {
        ui.spacing_mut().item_spacing.y = GAP;
        for field in &item.fields {
            (0..field.values.len()).step_by(3).for_each(|first| field_row(controls, ui, item, field, first));
        }
        let units = item.fields.iter().map(|field| status.source.units().symbol(field.unit));
        let units: Vec<&str> = units.filter(|symbol| !symbol.is_empty()).collect();
        if !units.is_empty() {
            ui.label(theme::faint(format!("In {}", units.join(", "))));
        }
    }
    if let Some(followed) = status.settings.find(&FOLLOW) {
        let is_offered = |item: &&Item| [id, Some(followed)].contains(&Some(item.id.into()));
        for item in status.ui_hints.items.iter().filter(is_offered) {
            follow_switch(controls, ui, item, followed == u64::from(item.id));
        }
    }
    if let Some(item) = selected.filter(|item| item.has_orbit) {
        maneuvers(controls, ui, item);
    }
    let usable =
        status.ui_hints.item_actions.iter().filter(|action| action.takes.is_empty() || selected.is_some());
    Vec::from_iter(usable.copied()).chunks(2).for_each(|row| buttons(controls, ui, row, selected));
}

fn buttons(controls: &mut Controls<'_>, ui: &mut Ui, actions: &[ModelAction], selected: Option<&Item>) {
    let width = (CONTENT_WIDTH + 6.0) / actions.len() as f32 - 6.0;
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        for action in actions {
            if ui.add_sized([width, 24.0], Button::new(action.label)).on_hover_text(action.help).clicked() {
                let numbers = selected.filter(|_| !action.takes.is_empty()).map(|item| item.id.into());
                controls.intents.push(Intent::Change(Change::Act(action.key, numbers.into_iter().collect())));
            }
        }
    });
}

/// The pause at an apsis, and the burns.
fn maneuvers(controls: &mut Controls<'_>, ui: &mut Ui, item: &Item) {
    let Spec { key, label, .. } = PAUSE_AT_APSIS.spec;
    let pauses = controls.status.settings.get(&PAUSE_AT_APSIS) == u64::from(item.id);
    if widgets::switch(ui, label, pauses)
        .on_hover_text("Pause where the body is nearest, and where it is farthest.")
        .clicked()
    {
        controls.intents.push(Intent::Set(key, Value::Whole(if pauses { 0 } else { item.id.into() })));
    }
    ui.push_id(DELTA_V.spec.key, |ui| controls.control(ui, &DELTA_V.spec));
    buttons(controls, ui, &[PROGRADE, RETROGRADE], Some(item));
}

fn chooser(controls: &mut Controls<'_>, ui: &mut Ui, selected: Option<&Item>) {
    let items = &controls.status.ui_hints.items;
    let mut offer = |ui: &mut Ui| {
        for item in items {
            let is_selected = selected.is_some_and(|selected| selected.id == item.id);
            if ui.add(Button::new(title(item)).selected(is_selected).min_size(vec2(30.0, 22.0))).clicked() {
                let id = Value::Whole(if is_selected { 0 } else { item.id.into() });
                controls.intents.push(Intent::Command(Command::set(SELECTED.spec.key, id)));
            }
        }
        focus::scroll_into_view(ui);
    };
    if items.iter().map(|item| item.name.len().max(3)).sum::<usize>() > MOST_LETTERS {
        let shown = selected.map_or_else(|| RichText::new("Select one…"), title);
        let list = ComboBox::from_id_salt("items")
            .selected_text(shown)
            .width(CONTENT_WIDTH)
            .truncate()
            .show_ui(ui, offer);
        let chosen = selected.map_or("", |item| &item.name);
        widgets::name_combo_box(&list.response, controls.status.ui_hints.items_title, chosen);
    } else {
        ui.horizontal_wrapped(|ui| {
            (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding) =
                (vec2(GAP, GAP), vec2(6.0, 2.0));
            offer(ui);
        });
    }
}

/// Shows three of a field's values, from the `first` on.
fn field_row(controls: &mut Controls<'_>, ui: &mut Ui, item: &Item, field: &Field, first: usize) {
    let (action, unit) = (field.action, controls.status.source.units().describe(field.unit));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        let left = ui.cursor().left();
        ui.label(theme::faint(if first == 0 { action.label } else { "" })).on_hover_text(action.help);
        ui.add_space(left + LABEL_WIDTH - ui.cursor().left());
        let width = (CONTENT_WIDTH - LABEL_WIDTH - 2.0 * GAP) / 3.0;
        let largest = field.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        for (part, (&value, name)) in
            field.values.iter().zip(&action.takes[1..]).enumerate().skip(first).take(3)
        {
            let (id, name) = (Id::unique((action.key, item.id, part)), name.to_lowercase());
            // Round-off beside the other parts reads as zero.
            let value = if value.abs() < 1e-9 * largest { 0.0 } else { value };
            let shown = text::brief(value, if (0.1..1e4).contains(&value.abs()) { 4 } else { 3 });
            let (entry, typed) = widgets::boxed_entry(ui, id, &shown, width);
            if let Some(mark) = field.marks.get(part).filter(|_| shown.len() < 8) {
                let at = entry.rect.left_center() + vec2(4.0, 0.0);
                ui.painter().text(at, Align2::LEFT_CENTER, mark, FontId::proportional(11.5), theme::FAINT);
            }
            entry.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, &name));
            entry.on_hover_text(format!(
                "Click to type {name} {}",
                if unit.is_empty() || field.values.len() > 3 { String::new() } else { format!("in {unit}") }
            ));
            controls.intents.extend(typed.map(|typed| match text::number(&typed) {
                Ok(number) => {
                    let mut numbers = [&[item.id.into()], &field.values[..]].concat();
                    numbers[1 + part] = number;
                    Intent::Change(Change::Act(action.key, numbers))
                }
                Err(error) => Intent::ShowError(error),
            }));
        }
    });
}

fn follow_switch(controls: &mut Controls<'_>, ui: &mut Ui, item: &Item, on: bool) {
    if widgets::switch(ui, &format!("Follow {}", item.name), on).on_hover_text(FOLLOW.spec.help).clicked() {
        controls
            .intents
            .push(Intent::Set(FOLLOW.spec.key, Value::Whole(if on { 0 } else { item.id.into() })));
    }
}
