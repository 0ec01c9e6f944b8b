//! The playlist: its clips, and the buttons that play, record and save it.

use super::controls::Controls;
use super::icons::{Icon, Weight};
use super::{CONTENT_WIDTH, widgets};
use crate::app::intent::Intent;
use crate::app::keyframes::SECONDS;
use crate::app::playlist::PlaylistEdit;
use crate::app::theme;
use crate::director::{Clip, Playlist};
use crate::scenes;
use egui::{Button, Id, Ui, vec2};

fn name(clip: &Clip) -> String {
    let source = &clip.scene.source;
    let of_source = source
        .to_str()
        .and_then(scenes::find)
        .map_or_else(|| source.file_name().unwrap_or_default().to_string_lossy(), |scene| scene.title.into());
    clip.scene.titles.first().map_or(of_source.into_owned(), |title| title.text.clone())
}

pub(super) fn section(controls: &mut Controls<'_>, ui: &mut Ui, playlist: &Playlist) {
    let mut edits = Vec::new();
    for (index, clip) in playlist.clips.iter().enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let open = ui.add_sized([CONTENT_WIDTH - 105.0, 22.0], Button::new(name(clip)).truncate());
            edits.extend(
                open.on_hover_text("Open this scene.").clicked().then_some(PlaylistEdit::Open(index)),
            );
            let typed = widgets::seconds(
                ui,
                Id::unique(("clip", index)),
                &format!("Length of clip {}", index + 1),
                clip.seconds,
                SECONDS,
            );
            edits.extend(controls.accepted(typed).map(|seconds| PlaylistEdit::Seconds(index, seconds)));
            for (icon, verb, edit) in [
                (Icon::Chevron(-std::f32::consts::FRAC_PI_2), "Move up", PlaylistEdit::MoveUp(index)),
                (Icon::Close, "Remove", PlaylistEdit::Remove(index)),
            ] {
                let button =
                    icon.button(ui, &format!("{verb} clip {}", index + 1), vec2(20.0, 20.0), Weight::Bare);
                edits.extend(button.on_hover_text(verb).clicked().then_some(edit));
            }
        });
    }
    let add = ui.add_sized([CONTENT_WIDTH, 24.0], Button::new("Add this scene"));
    edits.extend(
        add.on_hover_text("Add the run from its start, with its keyframes and titles.")
            .clicked()
            .then_some(PlaylistEdit::Add),
    );
    if playlist.clips.is_empty() {
        ui.label(theme::faint("Scenes play one after another with fades, for a reel or a kiosk."));
    } else {
        ui.horizontal(|ui| {
            ui.label("Fade");
            let typed =
                widgets::seconds(ui, Id::unique("fade"), "Length of a fade", Some(playlist.fade), 0.0..=60.0);
            edits.extend(controls.accepted(typed).map(PlaylistEdit::Fade));
            ui.add_space(60.0);
            edits.extend(
                widgets::switch(ui, "Loop", playlist.loops)
                    .clicked()
                    .then_some(PlaylistEdit::Loops(!playlist.loops)),
            );
        });
        let buttons = [
            ("Play all", PlaylistEdit::Play),
            ("Record all", PlaylistEdit::Record),
            ("Save…", PlaylistEdit::ChoosePath),
        ];
        edits.extend(
            widgets::buttons(ui, &buttons.each_ref().map(|own| own.0)).map(|index| buttons[index].1.clone()),
        );
    }
    controls.intents.extend(edits.into_iter().map(Intent::Playlist));
}
