//! A parameter's control, made from its declaration.

use super::icons::{Icon, Weight};
use super::widgets::{self, Tip, Track};
use super::{CONTENT_WIDTH, focus};
use crate::app::actions::Action;
use crate::app::composer::Composer;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::app::tool::Tool;
use crate::app::worker::Status;
use crate::base::error::Result;
use crate::base::params::{Effect, Group, Kind, Slider, Spec, Value};
use crate::base::text;
use crate::director::Playlist;
use crate::view::look;
use egui::{Align, Id, Layout, RichText, Ui, vec2};
use std::collections::HashMap;
use std::path::PathBuf;

/// A slider snaps to its center, and to the default, within this share of its length.
const SNAP: f64 = 0.012;
const MOST_IN_A_ROW: usize = 4;
/// More choices than this are a list that drops down.
const MOST_IN_ROWS: usize = 7;

pub(super) struct Controls<'a> {
    pub(super) status: &'a Status,
    pub(super) tool: Option<Tool>,
    pub(super) composer: &'a Composer,
    pub(super) playlist: &'a Playlist,
    /// The user's own sources, newest first.
    pub(super) recent: &'a [PathBuf],
    /// The value at the center of each [`Slider::Around`].
    pub(super) centers: &'a mut HashMap<&'static str, f64>,
    pub(super) intents: &'a mut Vec<Intent>,
}

/// The numbers that a slider runs through.
struct Span {
    low: f64,
    high: f64,
    logarithmic: bool,
}

impl Span {
    fn place(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { value.max(f64::MIN_POSITIVE).ln() } else { value };
        (warp(value) - warp(self.low)) / (warp(self.high) - warp(self.low))
    }

    fn value(&self, place: f64) -> f64 {
        if self.logarithmic {
            self.low * (self.high / self.low).powf(place)
        } else {
            // A linear slider has about a hundred round steps.
            let step = 10f64.powf(((self.high - self.low) / 30.0).log10().floor());
            ((self.low + (self.high - self.low) * place) / step).round() * step
        }
    }
}

impl Controls<'_> {
    /// The parameters of a group that leave something to choose.
    pub(super) fn specs(&self, group: Group) -> Vec<Spec> {
        let has_choice = |spec: &Spec| !matches!(spec.kind, Kind::Whole(min, max) if min == max);
        self.status
            .settings
            .iter()
            .map(|(spec, _)| *spec)
            .filter(|spec| {
                spec.group == group && has_choice(spec) && !self.status.ui_hints.idle.contains(&spec.key)
            })
            .collect()
    }

    pub(super) fn group(&mut self, ui: &mut Ui, group: Group) {
        let mut specs = self.specs(group);
        // A scene's own switches come before those that all have.
        let is_common = |spec: &Spec| spec.kind == Kind::Flag && look::PARAMS.contains(spec);
        specs.sort_by_key(|spec| (spec.default.is_empty(), spec.kind == Kind::Flag, is_common(spec)));
        for spec in specs {
            ui.push_id(spec.key, |ui| self.control(ui, &spec));
        }
    }

    pub(super) fn value(&self, spec: &Spec) -> Value {
        self.status.settings.value(spec.key).cloned().unwrap_or(Value::Auto)
    }

    fn default(&self, spec: &Spec) -> Value {
        self.status.source.defaults.value(spec.key).cloned().unwrap_or(Value::Auto)
    }

    pub(super) fn tooltip(&self, spec: &Spec) -> String {
        let unit = self.status.source.units().describe(spec.unit);
        let unit = if unit.is_empty() { unit } else { format!("\nUnit: {unit}") };
        format!("{}{unit}\nIn scripts: --set {}=…", spec.help, spec.key)
    }

    pub(super) fn control(&mut self, ui: &mut Ui, spec: &Spec) {
        ui.spacing_mut().item_spacing.y = 2.0;
        match spec.kind {
            Kind::Flag => {
                let on = self.value(spec) == Value::Flag(true);
                if widgets::switch(ui, spec.label, on).tip(self.tooltip(spec)).clicked() {
                    self.intents.push(Intent::Set(spec.key, Value::Flag(!on)));
                }
            }
            Kind::Choice(_) => {
                ui.allocate_ui_with_layout(
                    vec2(ui.available_width(), 18.0),
                    Layout::left_to_right(Align::Center),
                    |ui| {
                        ui.label(spec.label).tip(self.tooltip(spec));
                        // No button below leads back to `auto`.
                        if spec.effect == Effect::Live && self.default(spec) == Value::Auto {
                            self.reset(ui, spec);
                        }
                    },
                );
                ui.add_space(2.0);
                self.choice(ui, spec, ui.available_width());
                if let Some((_, caveat)) = self.status.ui_hints.caveat.filter(|(key, _)| *key == spec.key) {
                    ui.add_space(2.0);
                    ui.label(theme::faint(caveat));
                }
            }
            Kind::Text if spec.default.is_empty() => self.free_text(ui, spec),
            Kind::Text if spec.group == Group::Items => self.long_text(ui, spec),
            Kind::Objects | Kind::Points => {}
            Kind::Whole(..) | Kind::Number(..) | Kind::Color | Kind::Text => {
                self.heading(ui, spec);
                self.slider(ui, spec);
            }
        }
        if spec.group == Group::Main && spec.kind != Kind::Flag {
            ui.add_space(6.0);
        }
    }

    /// A field that shows each letter in the picture as it is typed.
    fn free_text(&mut self, ui: &mut Ui, spec: &Spec) {
        let id = Id::unique(("text", spec.key));
        // The value is trimmed, so the field keeps its own copy while it has the focus.
        let draft = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let mut typed: String = draft.unwrap_or_else(|| self.value(spec).to_string());
        let field = egui::TextEdit::singleline(&mut typed).id(id).hint_text(spec.label).margin(5.0);
        let field = ui.add(field.desired_width(f32::INFINITY)).tip(self.tooltip(spec));
        widgets::name(&field, spec.label);
        if field.changed() {
            self.intents.push(Intent::Set(spec.key, Value::Text(typed.trim().to_owned())));
        }
        let lacks = |letter: char| {
            letter != '☉' && !ui.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::default(), letter))
        };
        if typed.chars().any(lacks) {
            ui.label(
                theme::faint("The font lacks some of these letters, and shows boxes.").color(theme::WARM),
            );
        }
        ui.data_mut(|data| data.insert_temp(id, typed));
    }

    /// A value that needs a line of its own.
    fn long_text(&mut self, ui: &mut Ui, spec: &Spec) {
        let label = ui.label(theme::faint(spec.label)).tip(self.tooltip(spec));
        let (id, shown) = (Id::unique(("entry", spec.key)), self.value(spec).to_string());
        let (field, typed) = widgets::boxed_entry(ui, id, &shown, ui.available_width());
        field.labelled_by(label.id);
        self.intents.extend(typed.map(|typed| Intent::Set(spec.key, Value::Text(typed))));
    }

    fn choice(&mut self, ui: &mut Ui, spec: &Spec, width: f32) {
        let Kind::Choice(keys) = spec.kind else { return };
        let (keys, name) = (&keys[..keys.len() - spec.unlisted_choices], |key: &&str| text::choice(key));
        if keys.len() > MOST_IN_ROWS || spec.group == Group::Data && keys.len() > MOST_IN_A_ROW {
            let chosen = keys.iter().find(|key| self.value(spec) == Value::Choice(key));
            let list = egui::ComboBox::from_id_salt(spec.key).width(width).height(320.0).truncate();
            let list = list.selected_text(chosen.map(name).unwrap_or_default()).show_ui(ui, |ui| {
                let clicked =
                    keys.iter().filter(|&key| ui.selectable_label(chosen == Some(key), name(key)).clicked());
                self.intents.extend(clicked.map(|key| Intent::Set(spec.key, Value::Choice(key))));
                focus::scroll_into_view(ui);
            });
            widgets::name_combo_box(&list.response, spec.label, &chosen.map(name).unwrap_or_default());
            return ui.add_space(2.0);
        }
        for keys in keys.chunks(if keys.len() > MOST_IN_A_ROW { MOST_IN_A_ROW - 1 } else { MOST_IN_A_ROW }) {
            let chosen = keys.iter().position(|key| self.value(spec) == Value::Choice(key));
            let names: Vec<String> = keys.iter().map(name).collect();
            if let Some(index) = widgets::segments(ui, &names, chosen, width, &self.tooltip(spec)) {
                self.intents.push(Intent::Set(spec.key, Value::Choice(keys[index])));
                if spec.effect == Effect::Reform && spec.group == Group::Shape {
                    self.follow_preset(spec.group);
                }
            }
        }
    }

    /// Resets the parameters of this group that its preset would set.
    fn follow_preset(&mut self, group: Group) {
        let overruled =
            |spec: &Spec| spec.accepts_auto() && self.status.asked.value(spec.key) != Some(&Value::Auto);
        let specs: Vec<Spec> = self.specs(group).into_iter().filter(overruled).collect();
        self.intents.extend(specs.iter().map(|spec| Intent::Set(spec.key, Value::Auto)));
    }

    /// The name, any switch beside it, a way back to the default, and the value to type over.
    fn heading(&mut self, ui: &mut Ui, spec: &Spec) {
        let large = spec.group == Group::Main;
        let shown = match self.value(spec) {
            Value::Whole(number) if spec.slider != Slider::None => text::grouped(number),
            Value::Number(number) if number.abs() >= 1e5 => format!("{:e}", text::rounded(number, 4)),
            Value::Number(number) => text::brief(number, 4),
            other => other.to_string(),
        };
        let row = vec2(ui.available_width(), if large { 28.0 } else { 20.0 });
        ui.allocate_ui_with_layout(row, Layout::left_to_right(Align::Center), |ui| {
            let label = ui
                .label(RichText::new(spec.label).size(if large { 16.0 } else { 14.0 }))
                .tip(self.tooltip(spec));
            for beside in self.specs(Group::Beside(spec.key)) {
                ui.add_space(2.0);
                self.choice(ui, &beside, 118.0);
            }
            self.reset(ui, spec);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                match self.status.source.units().symbol(spec.unit) {
                    "" => {}
                    symbol => drop(ui.label(theme::faint(symbol))),
                }
                let room = ui.available_width() - 8.0;
                let size = if large { (room / (0.56 * shown.len() as f32)).clamp(13.0, 22.0) } else { 14.0 };
                let (field, typed) = widgets::entry(ui, Id::unique(("entry", spec.key)), &shown, size, room);
                let range = if spec.kind == Kind::Text { "" } else { &spec.range() };
                field.labelled_by(label.id).tip(format!("Click to type {range}"));
                self.intents.extend(typed.map(|typed| match spec.parse(&typed) {
                    Ok(value) => Intent::Set(spec.key, value),
                    Err(error) => Intent::ShowError(error),
                }));
            });
        });
    }

    /// A way back to the default, if it has been left.
    fn reset(&mut self, ui: &mut Ui, spec: &Spec) {
        let asked = self.status.asked.value(spec.key);
        if asked != Some(&self.default(spec))
            || (asked != Some(&Value::Auto) && asked != Some(&self.value(spec)))
        {
            let reset =
                Icon::Restart.button(ui, &format!("Reset {}", spec.label), vec2(18.0, 18.0), Weight::Bare);
            if reset.tip(format!("Reset to {}", self.default(spec))).clicked() {
                self.intents.push(Intent::Set(spec.key, self.default(spec)));
            }
        } else {
            // Keeps the ids of what follows the same when the button comes and goes.
            ui.skip_ahead_auto_ids(1);
        }
    }

    fn span(&mut self, spec: &Spec, value: f64) -> Option<Span> {
        Some(match spec.slider {
            Slider::None => return None,
            Slider::Linear(low, high) => Span { low, high, logarithmic: false },
            Slider::Log(low, high) => Span { low, high, logarithmic: true },
            Slider::Around(factor) => {
                let fallback = self.default(spec).as_number().filter(|number| *number > 0.0);
                let wanted = Some(value).filter(|value| *value > 0.0);
                let center = self.centers.entry(spec.key).or_insert(wanted.or(fallback).unwrap_or(1.0));
                // A value from far outside, typed or chosen by `auto`, takes the slider with it.
                if let Some(value) = wanted.filter(|value| (value / *center).ln().abs() > 1.02 * factor.ln())
                {
                    *center = value;
                }
                Span { low: *center / factor, high: *center * factor, logarithmic: true }
            }
        })
    }

    fn slider(&mut self, ui: &mut Ui, spec: &Spec) {
        let Some(value) = self.value(spec).as_number() else { return };
        let Some(span) = self.span(spec, value) else { return };
        let large = spec.group == Group::Main;
        let mark = self.status.ui_hints.marks.iter().find(|mark| mark.key == spec.key);
        let few_values = matches!(spec.kind, Kind::Whole(..)) && !span.logarithmic;
        let track = Track {
            name: spec.label,
            value,
            fraction: span.place(value).clamp(0.0, 1.0),
            key_step: if few_values { 1.0 / (span.high - span.low) } else { 0.025 },
            large,
            ticks: if large { ticks(spec, &span) } else { Vec::new() },
            warning: mark.map(|mark| (span.place(mark.value), mark.label)),
        };
        let (response, moved) = track.show(ui);
        response.tip(self.tooltip(spec));
        let Some(place) = moved else { return };
        let rests = [self.default(spec).as_number(), self.centers.get(spec.key).copied(), Some(span.high)];
        let rest = rests.into_iter().flatten().find(|&rest| (span.place(rest) - place).abs() < SNAP);
        let digits = if matches!(spec.kind, Kind::Whole(..)) { 2 } else { 3 };
        let new = rest.map_or_else(|| spec.nearest(span.value(place), digits), |rest| spec.nearest(rest, 17));
        if new != self.value(spec) {
            self.intents.push(Intent::Set(spec.key, new));
        }
    }

    /// What was typed, unless it is wrong. Then the error is shown.
    pub(super) fn accepted<T>(&mut self, typed: Option<Result<T>>) -> Option<T> {
        typed?.map_err(|error| self.intents.push(Intent::ShowError(error))).ok()
    }

    pub(super) fn act_on(&mut self, button: egui::Response, action: Action) {
        if button.on_hover_text(action.tooltip()).clicked() {
            self.intents.push(Intent::Action(action));
        }
    }

    pub(super) fn button_row(&mut self, ui: &mut Ui, buttons: &[(&str, Action)]) {
        let width = (CONTENT_WIDTH + 6.0) / buttons.len() as f32 - 6.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &(name, action) in buttons {
                self.act_on(ui.add_sized([width, 24.0], egui::Button::new(name)), action);
            }
        });
    }

    pub(super) fn icon(&mut self, ui: &mut Ui, icon: Icon, name: &str, action: Action, weight: Weight) {
        let width = if weight == Weight::Primary { 44.0 } else { 30.0 };
        self.act_on(icon.button(ui, name, vec2(width, 34.0), weight), action);
    }
}

fn ticks(spec: &Spec, span: &Span) -> Vec<(f64, String)> {
    if !matches!(spec.slider, Slider::Log(..)) {
        return [0.0, 0.5, 1.0]
            .map(|place| (place, text::brief(span.value(place), if span.logarithmic { 2 } else { 3 })))
            .to_vec();
    }
    let names = ["0.01", "0.1", "1", "10", "100", "1k", "10k", "100k", "1M", "10M", "100M", "1G"];
    let decades = (-2..).zip(names).map(|(power, name)| (span.place(10f64.powi(power)), name.to_owned()));
    decades.filter(|(place, _)| (-1e-9..=1.0 + 1e-9).contains(place)).collect()
}
