//! The scene's objects, and the numbers of the one that is selected.

use super::controls::Controls;
use super::widgets::{self, Tip};
use crate::app::actions::Action;
use crate::app::composer;
use crate::app::intent::Intent;
use crate::app::object_edit::ObjectEdit;
use crate::app::theme;
use crate::base::color::{self, Srgb};
use crate::base::error::Error;
use crate::base::objects::{MOST_OBJECTS, Object, ObjectKind};
use crate::base::params::Value;
use crate::base::text;
use crate::base::units::Dimension;
use crate::scenes::objects::orbits::Orbit;
use crate::view::look::{FOLLOW, REAL_UNITS};
use egui::{Align, Button, Color32, Id, Layout, RichText, Ui, vec2};
use glam::DVec3;

const LABEL_WIDTH: f32 = 64.0;
const ROW_HEIGHT: f32 = 22.0;
const GAP: f32 = 3.0;
const BOX_WIDTH: f32 = 54.0;
const SHARE_WIDTH: f32 = 46.0;
/// With more objects than this, each button has only a number.
const MOST_NAMED: usize = 6;
const SWATCHES: [(&str, Srgb); 4] = [
    ("Gold", [255, 205, 130]),
    ("Rose", [255, 130, 150]),
    ("Blue", [120, 170, 255]),
    ("Teal", [110, 235, 205]),
];

fn edit(controls: &mut Controls<'_>, edit: ObjectEdit) {
    controls.intents.push(Intent::Action(Action::Object(edit)));
}

pub(super) fn section(controls: &mut Controls<'_>, ui: &mut Ui) {
    let (status, all) = (controls.status, controls.status.objects());
    let (starting, selected) =
        (composer::starting(status, &all), controls.composer.selected.filter(|&index| index < all.len()));
    ui.spacing_mut().item_spacing.y = GAP;
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding) = (GAP, vec2(6.0, 2.0));
        if starting > 0 && all.len() < MOST_OBJECTS {
            egui::Popup::menu(&ui.add(Button::new("Add…").min_size(vec2(44.0, 22.0)))).show(|ui| {
                ObjectKind::ALL
                    .into_iter()
                    .filter(|kind| ui.button(kind.label()).clicked())
                    .for_each(|kind| edit(controls, ObjectEdit::Add(kind)));
            });
        }
        for (index, object) in all.iter().enumerate() {
            let [red, green, blue] = composer::marker_color(index, object);
            let name =
                format!("{} {}", index + 1, if all.len() > MOST_NAMED { "" } else { object.kind.label() });
            let button = Button::new(
                RichText::new(name.trim_end())
                    .color(Color32::from_rgb(red, green, blue).lerp_to_gamma(Color32::WHITE, 0.3)),
            );
            if ui.add(button.selected(selected == Some(index)).min_size(vec2(30.0, 22.0))).clicked() {
                edit(controls, ObjectEdit::Select(Some(index).filter(|_| selected != Some(index))));
            }
        }
    });
    match selected {
        Some(index) => Editor { controls, all: &all, index }.show(ui, starting),
        None => drop(ui.label(theme::faint(
            "Click an object to change it. Drag it or its arrow; with Shift, up and down.",
        ))),
    }
    if starting > 0
        && status.time > *status.span.start()
        && widgets::buttons(ui, &["Back to the start, to drag them"]).is_some()
    {
        controls.intents.extend([Intent::Scrub(*status.span.start()), Intent::Action(Action::Home)]);
    }
    if let Some(on) = status.settings.find(&REAL_UNITS)
        && widgets::switch(ui, REAL_UNITS.spec.label, on).tip(REAL_UNITS.spec.help).clicked()
    {
        controls.intents.push(Intent::Set(REAL_UNITS.spec.key, Value::Flag(!on)));
    }
}

/// The rows of the selected object.
struct Editor<'a, 'b> {
    controls: &'a mut Controls<'b>,
    all: &'a [Object],
    index: usize,
}

fn row(ui: &mut Ui, name: &str, unit: &str, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_height(ROW_HEIGHT);
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.y) = (GAP, 1.0);
        let left = ui.cursor().left();
        ui.label(theme::faint(name));
        ui.add_space(left + LABEL_WIDTH - ui.cursor().left());
        contents(ui);
        ui.label(theme::faint(unit).size(11.0));
    });
}

impl Editor<'_, '_> {
    fn assign(&mut self, key: &str, typed: &str) {
        let mut all = self.all.to_vec();
        self.controls.intents.push(
            all[self.index].assign(key, typed).map_or_else(Intent::ShowError, |()| Intent::Arrange(all)),
        );
    }

    /// A box for a number in the units that are shown. Gives what was typed, in the scene's own.
    fn number(&mut self, ui: &mut Ui, name: &str, value: f64, dimension: Dimension) -> Option<f64> {
        let factor = self.controls.status.units().factor(dimension);
        let shown = if (value * factor).abs() >= 1e5 {
            format!("{:e}", text::rounded(value * factor, 3))
        } else {
            text::brief(value * factor, 3)
        };
        let typed = widgets::number(ui, Id::unique(("object", self.index, name)), name, &shown, BOX_WIDTH);
        self.controls.accepted(typed).map(|typed| text::rounded(typed / factor, 9))
    }

    fn scalar(&mut self, ui: &mut Ui, [name, key]: [&str; 2], value: f64, dimension: Dimension) {
        row(ui, name, self.controls.status.units().symbol(dimension), |ui| {
            self.number(ui, name, value, dimension).inspect(|&typed| self.assign(key, &text::exact(typed)));
        });
    }

    /// A box at the row's right end for a share of the mass, which is `auto` until it is typed.
    fn share(&mut self, ui: &mut Ui, [name, key, help]: [&str; 3], share: Option<f64>) {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.y) = (2.0 * GAP, 1.0);
            let shown = share.map_or("auto".to_owned(), text::exact);
            let (field, typed) = widgets::boxed_entry(ui, Id::unique((key, self.index)), &shown, SHARE_WIDTH);
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, name));
            field.tip(help);
            typed.inspect(|typed| self.assign(key, typed));
            ui.label(theme::faint(name));
        });
    }

    fn vector(&mut self, ui: &mut Ui, name: &str, value: DVec3, dimension: Dimension) {
        row(ui, name, self.controls.status.units().symbol(dimension), |ui| {
            for (axis, letter) in ["x", "y", "z"].into_iter().enumerate() {
                // Round-off beside the other parts reads as zero.
                let part = if value[axis].abs() < 1e-4 * value.length() { 0.0 } else { value[axis] };
                if let Some(typed) = self.number(ui, &format!("{name} {letter}"), part, dimension) {
                    let mut parts = value.to_array();
                    parts[axis] = typed;
                    self.assign(&name.to_lowercase(), &text::list(&parts));
                }
            }
            if dimension == Dimension::None && ui.small_button("±").tip("Spin the other way.").clicked() {
                self.assign("spin", &text::list(&(-value).to_array()));
            }
        });
    }

    fn color(&mut self, ui: &mut Ui, color: Option<Srgb>) {
        row(ui, "Color", "", |ui| {
            let (field, typed) = widgets::boxed_entry(
                ui,
                Id::unique(("color", self.index)),
                &color.map_or("natural".to_owned(), color::hex),
                BOX_WIDTH + 8.0,
            );
            field.widget_info(|| egui::WidgetInfo::labeled(egui::Role::TextInput, true, "Color"));
            let mut chosen =
                typed.map(|typed| Some(typed).filter(|typed| !["", "natural"].contains(&typed.trim())));
            for (name, swatch @ [red, green, blue]) in SWATCHES {
                let button = ui.add(
                    Button::new("")
                        .fill(Color32::from_rgb(red, green, blue))
                        .corner_radius(9)
                        .min_size(vec2(24.0, 18.0)),
                );
                widgets::name(&button, name);
                // A second click goes back to the natural color.
                chosen =
                    chosen.or(button.clicked().then(|| (color != Some(swatch)).then(|| color::hex(swatch))));
            }
            match chosen {
                Some(Some(typed)) => self.assign("color", &typed),
                Some(None) => {
                    let mut all = self.all.to_vec();
                    all[self.index].color = None;
                    self.controls.intents.push(Intent::Arrange(all));
                }
                None => {}
            }
        });
    }

    fn orbit(&mut self, ui: &mut Ui, partner: usize, pericenter: f64) {
        row(ui, &format!("Around {}", partner + 1), "", |ui| {
            let orbits = [
                ("Circular", Orbit::Circular, "a circle"),
                ("Parabolic", Orbit::Parabolic, "a fall from afar"),
            ];
            for (name, orbit, about) in orbits {
                if ui
                    .add_sized([83.0, ROW_HEIGHT], Button::new(name))
                    .tip(format!("Set its velocity for {about} around object {}.", partner + 1))
                    .clicked()
                {
                    edit(self.controls, ObjectEdit::Orbit(orbit));
                }
            }
        });
        let gap = self.all[self.index].position.distance(self.all[partner].position);
        row(ui, "Pericenter", self.controls.status.units().length, |ui| {
            match self.number(ui, "Pericenter", text::to_multiple(pericenter, 1e-3 * gap), Dimension::Length)
            {
                Some(typed) if (0.0..=gap).contains(&typed) => {
                    edit(self.controls, ObjectEdit::Orbit(Orbit::Pericenter(typed)))
                }
                Some(_) => {
                    let units = self.controls.status.units();
                    let gap = format!(
                        "{} {}",
                        text::brief(gap * units.factor(Dimension::Length), 3),
                        units.symbol(Dimension::Length)
                    );
                    self.controls.intents.push(Intent::ShowError(Error::input(format!(
                        "The pericenter must be from 0 to the distance at the start, which is {}.",
                        gap.trim_end()
                    ))));
                }
                None => {}
            }
        });
    }

    fn show(mut self, ui: &mut Ui, starting: usize) {
        let (object, status) = (self.all[self.index], self.controls.status);
        ui.horizontal(|ui| {
            self.scalar(ui, ["Mass", "mass"], object.mass, Dimension::Mass);
            if !object.is_hole() {
                self.share(
                    ui,
                    ["Dark", "halo", "The share of its mass that is dark matter, from 0 to 0.99."],
                    object.halo,
                );
            }
        });
        if !object.is_hole() {
            ui.horizontal(|ui| {
                self.scalar(ui, ["Size", "size"], object.size, Dimension::Length);
                if object.kind.has_disk() {
                    self.share(
                        ui,
                        ["Gas", "gas", "The share of its disk's mass that is gas, from 0 to 0.9."],
                        object.gas,
                    );
                }
            });
        }
        self.vector(ui, "Position", object.position, Dimension::Length);
        self.vector(ui, "Velocity", object.velocity, Dimension::Speed);
        if !object.is_hole() {
            self.vector(ui, "Spin", object.spin, Dimension::None);
            self.color(ui, object.color);
        }
        if self.index >= starting {
            self.scalar(ui, ["Enters at", "time"], object.time, Dimension::Time);
        } else if let Some((partner, pericenter)) = self.controls.composer.orbit_of(self.index) {
            self.orbit(ui, partner, pericenter);
        }
        let number = (self.index + 1 + status.design.as_ref().map_or(0, |design| design.unlisted)) as u64;
        let is_followed = status.settings.find(&FOLLOW) == Some(number);
        let names = [if is_followed { "Unfollow" } else { "Follow" }, "Duplicate", "Delete"];
        match widgets::buttons(ui, &names[..if starting == 1 && self.index == 0 { 2 } else { 3 }]) {
            Some(0) => self
                .controls
                .intents
                .push(Intent::Set(FOLLOW.spec.key, Value::Whole(if is_followed { 0 } else { number }))),
            Some(1) => edit(self.controls, ObjectEdit::Duplicate),
            Some(_) => edit(self.controls, ObjectEdit::Delete),
            None => {}
        }
    }
}
