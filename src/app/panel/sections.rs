//! The sections that fold away. Each has the controls of one group, and some have buttons besides.

use super::controls::Controls;
use super::{CONTENT_WIDTH, compare, file, items, objects, playlist, recording, touch, widgets};
use crate::analysis::{MEASURED, ROTATION};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::keyframes::Edit;
use crate::app::preferences::Preferences;
use crate::app::tool::Tool;
use crate::base::params::{Group, Spec, Value};
use crate::view::look::BOARD;
use crate::view::touch::STAR;
use egui::Ui;

const SECTIONS: [(&str, Group); 15] = [
    ("Objects", Group::Objects),
    ("File", Group::Data),
    ("Types", Group::Types),
    ("Constants", Group::Constants),
    ("Start", Group::Start),
    ("Recording", Group::Recording),
    ("Shape", Group::Shape),
    ("Gas physics", Group::Gas),
    ("Look", Group::Look),
    ("Camera", Group::Camera),
    ("Physics", Group::Physics),
    ("Touch", Group::Touch),
    ("Measure", Group::Measure),
    ("Compare", Group::Compare),
    ("Playlist", Group::Playlist),
];

pub(super) fn details(
    controls: &mut Controls<'_>,
    ui: &mut Ui,
    open_section: &mut Option<Group>,
    mut options: Option<&mut Preferences>,
) {
    if is_about_rotation(controls) {
        measured_points(controls, ui);
    }
    let title = controls.status.ui_hints.items_title;
    if !title.is_empty() {
        ui.push_id(title, |ui| section(controls, ui, title, Group::Items, open_section, None));
    }
    for (name, group) in SECTIONS {
        let has_more_than_keys = match group {
            Group::Compare => controls.status.source.is_simulated(),
            Group::Data => controls.status.source.data().is_some(),
            Group::Playlist => true,
            _ => false,
        };
        // Few scenes are composed of objects, so the others show the section only once something has been thrown in.
        let is_empty = group == Group::Objects && controls.status.objects().is_empty();
        if !is_empty && (has_more_than_keys || !controls.specs(group).is_empty()) {
            ui.push_id(name, |ui| section(controls, ui, name, group, open_section, options.as_deref_mut()));
        }
    }
}

fn section(
    controls: &mut Controls<'_>,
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
        Group::Recording => options.into_iter().for_each(|options| recording::options(controls, ui, options)),
        Group::Objects => objects::section(controls, ui),
        Group::Playlist => playlist::section(controls, ui, controls.playlist),
        Group::Touch => touch::tools(controls, ui),
        Group::Compare => compare::comparison(controls, ui),
        Group::Items => items::items(controls, ui),
        Group::Data => file::about_the_file(controls, ui),
        Group::Types => file::types(controls, ui),
        Group::Physics if controls.status.has_gravity => {
            let switch = widgets::switch(ui, "Accuracy plots", controls.status.measured.is_some());
            controls.act_on(switch, Action::Accuracy);
        }
        Group::Camera => {
            let views =
                [("Fit", Action::Fit), ("Top", Action::Top), ("Side", Action::Side), ("Home", Action::Home)];
            let flights =
                [("Turntable", Edit::Turntable), ("Fly-through", Edit::FlyThrough), ("Keyframe", Edit::Add)];
            controls.button_row(ui, &views);
            controls.button_row(ui, &flights.map(|(name, edit)| (name, Action::Flight(edit))));
            controls.button_row(ui, &[("Fly freely", Action::Tool(Tool::Fly))]);
        }
        _ => {}
    }
    let has_no_star = group == Group::Touch && controls.status.settings.find(&STAR) == Some(0);
    if group != Group::Types
        && !has_no_star
        && !(group == Group::Data && controls.status.source.is_saved_run())
    {
        controls.group(ui, group);
    }
    if group == Group::Measure && controls.status.settings.is_on(&ROTATION) && !is_about_rotation(controls) {
        measured_points(controls, ui);
    }
    let has_plot_panel = |spec: &Spec| spec.key == BOARD.spec.key;
    if group == Group::Measure || controls.specs(group).iter().any(has_plot_panel) {
        ui.add_space(4.0);
        controls.button_row(ui, &[("Save the plots…", Action::SaveFigure), ("As CSV…", Action::SavePlots)]);
    }
    ui.add_space(6.0);
    // A key may open a section, and it grows as tools are used or clips are added.
    let (height, now) = (ui.min_rect().height(), ui.ctx().cumulative_pass_nr());
    let last =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.scope_id()), (height, now)));
    if heading.clicked()
        || ([Group::Touch, Group::Playlist].contains(&group)
            && ((last.0 - height).abs() > 1.0 || last.1 + 1 < now))
    {
        // A section that is too tall is scrolled to its heading, unless it is growing at its foot.
        let keeps_heading = heading.clicked() && height > ui.clip_rect().height();
        ui.scroll_to_rect(ui.min_rect(), keeps_heading.then_some(egui::Align::TOP));
    }
}

/// A scene that opens with the rotation curve has its button in sight, and not under Measure.
fn is_about_rotation(controls: &Controls<'_>) -> bool {
    controls.status.source.defaults.is_on(&ROTATION)
        && controls.status.settings.is_on(&ROTATION)
        && !controls.status.is_forked
}

/// The button that lays the user's own points over the rotation curve, or takes them away.
fn measured_points(controls: &mut Controls<'_>, ui: &mut Ui) {
    ui.add_space(4.0);
    if controls.status.settings.get(&MEASURED).is_empty() {
        controls.button_row(ui, &[("Open measured points…", Action::OpenMeasured)]);
    } else if ui.add_sized([CONTENT_WIDTH, 24.0], egui::Button::new("Remove the measured points")).clicked() {
        controls.intents.push(Intent::Set(MEASURED.spec.key, Value::Text(String::new())));
    }
}
