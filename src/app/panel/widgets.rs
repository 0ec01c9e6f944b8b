//! The controls that the panel is made of. They know nothing about parameters.

use super::icons::Icon;
use crate::app::theme;
use crate::base::error::{Error, Result};
use crate::base::text;
use egui::accesskit::{Action, Live};
use egui::{
    Align2, Color32, EventFilter, FontId, Id, Key, Rect, Response, Role, Sense, Stroke, TextEdit, Ui,
    WidgetInfo, lerp, pos2, vec2,
};
use std::ops::RangeInclusive;

/// In points: how far left of its mark a warning's label is centered, and how near a tick's label may come to it.
const WARNING_LABEL_OFFSET: f32 = 24.0;
const LEAST_LABEL_GAP: f32 = 45.0;

/// A slider's track. Positions along it are fractions from 0 to 1.
pub(super) struct Track<'a> {
    pub(super) name: &'a str,
    /// The value that screen readers are told.
    pub(super) value: f64,
    pub(super) fraction: f64,
    /// The distance that an arrow key moves the knob.
    pub(super) key_step: f64,
    pub(super) large: bool,
    pub(super) ticks: Vec<(f64, String)>,
    /// The position left of which the track shows a warning, and the warning's text.
    pub(super) warning: Option<(f64, &'a str)>,
}

impl Track<'_> {
    /// The new place, if the user moved it.
    pub(super) fn show(self, ui: &mut Ui) -> (Response, Option<f64>) {
        let (knob, thickness) = if self.large { (8.0, 5.0) } else { (5.5, 3.0) };
        let caption_height = if self.ticks.is_empty() { 0.0 } else { 14.0 };
        let size = vec2(ui.available_width(), 2.0 * knob + 4.0 + caption_height);
        let (rect, response) = ui.allocate_exact_size(size, Sense::drag());
        response.widget_info(|| WidgetInfo::slider(true, self.value, self.name));
        let (span, y) = (rect.left() + knob..=rect.right() - knob, rect.top() + knob + 2.0);

        let mut moved =
            response.interact_pointer_pos().map(|at| f64::from(egui::remap(at.x, span.clone(), 0.0..=1.0)));
        moved = moved.or(handle_step_keys(&response).map(|steps| self.fraction + steps * self.key_step));
        let moved = moved.map(|fraction| fraction.clamp(0.0, 1.0));

        let x = |fraction: f64| lerp(span.clone(), fraction.clamp(0.0, 1.0) as f32);
        let painter = ui.painter();
        let bar = |to: f32, color: Color32| {
            painter.rect_filled(
                Rect::from_x_y_ranges(rect.left()..=to, y - thickness / 2.0..=y + thickness / 2.0),
                3,
                color,
            )
        };
        let caption = |at: f32, text: &str, color: Color32| {
            let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(11.5), color);
            let left = (at - galley.size().x / 2.0).min(rect.right() - galley.size().x).max(rect.left());
            painter.galley(pos2(left, y + knob + 3.0), galley, color);
        };
        let at = x(moved.unwrap_or(self.fraction));
        bar(rect.right(), theme::HOVERED);
        bar(at, if self.large { theme::ACCENT } else { theme::FAINT });
        let warning = self
            .warning
            .filter(|(fraction, _)| (0.0..=1.0).contains(fraction))
            .map(|(fraction, name)| (x(fraction), name));
        if let Some((edge, name)) = warning {
            bar(edge, theme::WARM.gamma_multiply(0.85));
            painter.vline(edge, y - 7.0..=y + 7.0, Stroke::new(1.5, theme::WARM));
            caption(edge - WARNING_LABEL_OFFSET, name, theme::WARM);
        }
        for (fraction, text) in &self.ticks {
            if warning.is_none_or(|(edge, _)| {
                (x(*fraction) - (edge - WARNING_LABEL_OFFSET)).abs() > LEAST_LABEL_GAP
            }) {
                caption(x(*fraction), text, theme::FAINT);
            }
        }
        if response.hovered() || response.dragged() || response.has_focus() {
            painter.circle_filled(pos2(at, y), knob + 4.0, theme::ACCENT.gamma_multiply(0.25));
        }
        painter.circle(pos2(at, y), knob, theme::TEXT, Stroke::new(1.5, theme::SURFACE));
        (response, moved)
    }
}

/// How many steps to the right the arrow keys or a screen reader have moved a control, if any.
pub(super) fn handle_step_keys(control: &Response) -> Option<f64> {
    let (context, has_focus) = (&control.ctx, control.has_focus());
    context.accesskit_node_builder(control.id, |node| {
        node.add_action(Action::Increment);
        node.add_action(Action::Decrement);
    });
    if has_focus {
        let filter = EventFilter { horizontal_arrows: true, ..Default::default() };
        context.memory_mut(|memory| memory.set_focus_lock_filter(control.id, filter));
    }
    let count = |key: Key, action: Action| {
        context.input(|input| {
            usize::from(has_focus) * input.num_presses(key)
                + input.num_accesskit_action_requests(control.id, action)
        }) as f64
    };
    Some(count(Key::ArrowRight, Action::Increment) - count(Key::ArrowLeft, Action::Decrement))
        .filter(|&steps| steps != 0.0)
}

/// Gives a control the name that a screen reader says.
pub(super) fn name(control: &Response, name: &str) {
    control.ctx.accesskit_node_builder(control.id, |node| node.set_label(name));
}

/// Names a drop-down list for screen readers, together with its chosen entry.
pub(super) fn name_combo_box(list: &Response, name: &str, chosen: &str) {
    list.widget_info(|| WidgetInfo {
        current_text_value: Some(chosen.to_owned()),
        ..WidgetInfo::labeled(Role::ComboBox, true, name)
    });
}

/// Has a screen reader say a label as it appears.
pub(super) fn announce(label: &Response) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(Live::Polite));
}

/// A value that can be clicked and typed over. Gives the text once it is entered.
pub(super) fn entry(
    ui: &mut Ui,
    id: Id,
    shown: &str,
    font_size: f32,
    width: f32,
) -> (Response, Option<String>) {
    // A live value holds still while it has the focus. The flag says whether it has been typed in.
    let draft: Option<(String, bool)> = ui.data(|data| data.get_temp(id));
    let (mut text, was_edited) = draft.unwrap_or_else(|| (shown.to_owned(), false));
    let lit = ui.ctx().read_response(id).is_some_and(|response| response.hovered() || response.has_focus());
    let frame = egui::Frame::new().fill(if lit { theme::HOVERED } else { Color32::TRANSPARENT });
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .frame(frame.corner_radius(5).inner_margin(vec2(4.0, 1.0)))
        .font(FontId::proportional(font_size))
        .align(Align2::RIGHT_CENTER)
        .desired_width(width);
    let mut output = field.show(ui);
    let response = output.response.response.clone();
    if response.has_focus() && !was_edited && (response.gained_focus() || response.clicked()) {
        let all = egui::text::CCursorRange::select_all(&output.galley);
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), id);
    }
    let edited = was_edited || response.changed();
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, (text, edited)));
        return (response, None);
    }
    ui.data_mut(|data| data.remove::<(String, bool)>(id));
    let canceled = ui.input(|input| input.key_pressed(Key::Escape));
    (response, (edited && !canceled).then_some(text))
}

/// An [`entry`] in a box of this width, which shows that it can be typed in.
pub(super) fn boxed_entry(ui: &mut Ui, id: Id, shown: &str, width: f32) -> (Response, Option<String>) {
    let frame = egui::Frame::new().fill(theme::RAISED).corner_radius(5).inner_margin(vec2(0.0, 2.0));
    frame.show(ui, |ui| entry(ui, id, shown, 13.0, width)).inner
}

/// A box for a number, which a screen reader calls `name`. Gives what was typed, as a number.
pub(super) fn number(ui: &mut Ui, id: Id, name: &str, shown: &str, width: f32) -> Option<Result<f64>> {
    let (field, typed) = boxed_entry(ui, id, shown, width);
    field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, name));

    typed.map(|typed| text::number(typed.trim_end_matches([' ', 's'])))
}

/// The same for seconds within a range.
pub(super) fn seconds(
    ui: &mut Ui,
    id: Id,
    name: &str,
    seconds: Option<f64>,
    range: RangeInclusive<f64>,
) -> Option<Result<f64>> {
    let shown = seconds.map_or("auto".to_owned(), |seconds| format!("{} s", text::brief(seconds, 3)));
    let refusal = || Error::input(format!("{name}: write from {} to {} seconds", range.start(), range.end()));
    number(ui, id, name, &shown, 52.0)
        .map(|typed| typed.ok().filter(|seconds| range.contains(seconds)).ok_or_else(refusal))
}

/// Buttons that share the panel's width. Gives the one that was clicked.
pub(super) fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    let width = (super::CONTENT_WIDTH + 4.0) / names.len() as f32 - 4.0;
    let row = ui.horizontal(|ui| {
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (2.0, 4.0);
        let clicks = Vec::from_iter(
            names.iter().map(|&name| ui.add_sized([width, 24.0], egui::Button::new(name)).clicked()),
        );
        clicks.into_iter().position(|is_clicked| is_clicked)
    });
    row.inner
}

/// A row of choices. Gives the one that was clicked.
pub(super) fn segments(
    ui: &mut Ui,
    names: &[impl AsRef<str>],
    chosen: Option<usize>,
    width: f32,
    tip: &str,
) -> Option<usize> {
    let (rect, row) = ui.allocate_exact_size(vec2(width, 24.0), Sense::hover());
    ui.painter().rect_filled(rect, 7, theme::RAISED);
    // Equal parts, unless a name is too long for that.
    let font = FontId::proportional(13.0);
    let measure =
        |name: &str| ui.painter().layout_no_wrap(name.to_owned(), font.clone(), theme::TEXT).size().x;
    let (needs, count) =
        (names.iter().map(|name| measure(name.as_ref())).collect::<Vec<f32>>(), names.len() as f32);
    let cramped = needs.iter().any(|need| need + 12.0 > width / count);
    let spare = (width - needs.iter().sum::<f32>()) / count;
    let (mut clicked, mut left) = (None, rect.left());
    for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
        let each = if cramped { needs[index] + spare } else { width / count };
        let part = Rect::from_x_y_ranges(left..=left + each, rect.y_range());
        left += each;
        let response = ui.interact(part, row.id.with(index), Sense::click()).tip(tip);
        let selected = chosen == Some(index);
        response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, selected, name));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_description(tip));
        if selected || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(
                part.shrink(2.0),
                5,
                if selected { theme::SELECTED } else { theme::HOVERED },
            );
        }
        let ink = if selected { Color32::WHITE } else { theme::FAINT };
        ui.painter().text(part.center(), Align2::CENTER_CENTER, name, font.clone(), ink);
        clicked = clicked.or((response.clicked() && !selected).then_some(index));
    }
    clicked
}

/// A whole row that can be clicked, with its name on the left.
fn row(ui: &mut Ui, name: &str, height: f32) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect.expand2(vec2(5.0, 0.0)), 6, theme::RAISED);
    }
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, name, FontId::proportional(14.0), theme::TEXT);
    (rect, response)
}

pub(super) fn switch(ui: &mut Ui, name: &str, on: bool) -> Response {
    let (rect, response) = row(ui, name, 24.0);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, on, name));
    let pill = Rect::from_center_size(rect.right_center() - vec2(15.0, 0.0), vec2(30.0, 16.0));
    let fraction = ui.ctx().animate_bool(response.id, on);
    ui.painter().rect_filled(pill, 8, theme::HOVERED.lerp_to_gamma(theme::ACCENT, fraction));
    ui.painter().circle_filled(pill.left_center() + vec2(8.0 + 14.0 * fraction, 0.0), 6.0, theme::TEXT);
    response
}

/// The heading of a section that folds away.
pub(super) fn fold(ui: &mut Ui, name: &str, open: bool) -> Response {
    let (rect, response) = row(ui, name, 26.0);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, open, name));
    let angle = ui.ctx().animate_bool(response.id, open) * std::f32::consts::FRAC_PI_2;
    Icon::Chevron(angle).paint(ui.painter(), rect.right_center() - vec2(8.0, 0.0), 5.5, theme::FAINT);
    response
}

/// A menu's entry, with a line about it.
pub(super) fn menu_item(ui: &mut Ui, name: &str, about: &str) -> Response {
    let width = ui.available_width();
    let about = ui.painter().layout(about.to_owned(), FontId::proportional(12.5), theme::FAINT, width - 16.0);
    let (rect, response) = ui.allocate_exact_size(vec2(width, 31.0 + about.size().y), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 6, theme::HOVERED);
    }
    ui.painter().text(
        rect.min + vec2(8.0, 5.0),
        Align2::LEFT_TOP,
        name,
        FontId::proportional(15.0),
        theme::TEXT,
    );
    ui.painter().galley(rect.min + vec2(8.0, 25.0), about, theme::FAINT);
    response
}

pub(super) trait Tip {
    /// Shows a tooltip beside the panel, where it covers no other control.
    fn tip(self, text: impl Into<egui::WidgetText>) -> Self;
}

impl Tip for egui::Response {
    fn tip(self, text: impl Into<egui::WidgetText>) -> Self {
        let mut tooltip = egui::Tooltip::for_enabled(&self);
        let row = self.rect.with_max_x(self.rect.right().max(super::WIDTH));
        tooltip.popup = tooltip.popup.anchor(row).align(egui::RectAlign::RIGHT_START);
        tooltip.show(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.add(egui::Label::new(text));
        });
        self
    }
}
