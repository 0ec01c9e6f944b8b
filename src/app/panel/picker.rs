//! The scene's title, and the menu of scenes and files below it.

use super::controls::Controls;
use super::icons::Icon;
use super::{CONTENT_WIDTH, focus, widgets};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::base::files;
use crate::director::Request;
use crate::scenes;
use egui::{Popup, RichText, ScrollArea, Sense, Ui, vec2};
use std::f32::consts::FRAC_PI_2;

/// The height of all that is above and below the list of scenes in the picker's menu.
const MENU_OTHER_HEIGHT: f32 = 426.0;

pub(super) fn scene_picker(controls: &mut Controls<'_>, ui: &mut Ui) {
    let (rect, picker) = ui.allocate_exact_size(vec2(CONTENT_WIDTH - 36.0, 34.0), Sense::click());
    widgets::name_combo_box(&picker, "Scene", &controls.status.source.title());
    let lit = picker.hovered() || picker.has_focus();
    ui.painter().rect_filled(rect, 7, if lit { theme::HOVERED } else { theme::RAISED });
    Icon::Chevron(FRAC_PI_2).paint(ui.painter(), rect.right_center() - vec2(16.0, 0.0), 6.0, theme::FAINT);
    let title = egui::WidgetText::from(RichText::new(controls.status.source.title()).size(17.0));
    let title =
        title.into_galley(ui, Some(egui::TextWrapMode::Truncate), rect.width() - 42.0, egui::TextStyle::Body);
    ui.painter().galley(rect.left_center() + vec2(11.0, -title.size().y / 2.0), title, theme::TEXT);

    Popup::menu(&picker).gap(4.0).show(|ui| {
        ui.set_width(CONTENT_WIDTH - 16.0);
        if widgets::menu_item(ui, "Gallery…", "All scenes as pictures, with things to try.").clicked() {
            controls.intents.push(Intent::Action(Action::Gallery));
        }
        ui.separator();
        let height = (ui.ctx().content_rect().height() - MENU_OTHER_HEIGHT).max(60.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for path in controls.recent {
                let (name, folder) = (path.file_name().unwrap_or_default(), files::folder_of(path).display());
                if widgets::menu_item(ui, &name.to_string_lossy(), &format!("In {folder}")).clicked() {
                    controls.intents.push(Intent::Open(Request::new(path, &[])));
                }
            }
            for scene in scenes::all() {
                if widgets::menu_item(ui, scene.title, scene.summary).clicked() {
                    controls.intents.push(Intent::Open(Request::new(scene.name, &[])));
                }
            }
            focus::scroll_into_view(ui);
        });
        ui.separator();
        for (name, about, action) in [
            ("Open a file…", "Data, a scene, take, run, picture or video.", Action::Open),
            ("Open a folder…", "Its snapshots play as a movie.", Action::OpenFolder),
            ("Save the bodies…", "As CSV, HDF5, PLY or NumPy.", Action::SaveBodies),
            ("Save the run…", "Save the whole state, to resume it later.", Action::SaveRun),
            ("Save the scene…", "These settings, to start afresh with.", Action::SaveScene),
        ] {
            let applies = action != Action::SaveRun || controls.status.source.is_simulated();
            if applies && widgets::menu_item(ui, name, about).clicked() {
                controls.intents.push(Intent::Action(action));
            }
        }
    });
}
