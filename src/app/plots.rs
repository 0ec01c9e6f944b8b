//! The pointer over the plots: it reads off values, hides curves, and enlarges, zooms and pans a plot.

use super::actions::Action;
use super::intent::Intent;
use super::pointer::wheel_zoom;
use super::theme;
use crate::base::change::Command;
use crate::base::params::{Settings, Value};
use crate::base::text;
use crate::overlay::plot::{Axes, PlotRegion};
use crate::view::plot_choices::{self, CURVES, ENLARGED, LIMITS, LOG_AXES};
use crate::view::plot_panel::{self, Curve, CurveStyle, Plot, PlotPanel};
use egui::{
    Align2, Area, Button, Color32, CursorIcon, Id, Key, Pos2, Response, RichText, Sense, Stroke, Ui, vec2,
};

/// The room above an enlarged plot for its buttons, in points.
pub(super) const TOOLBAR_HEIGHT: f32 = 44.0;
/// A point is read off if the pointer is within this many points of it.
const REACH: f32 = 24.0;
/// The narrowest zoom, as a share of the values in view. Beyond it they would have no digits left to differ in.
const NARROWEST: f64 = 1e-12;

/// The plots as they were last drawn, and where the user's requests go.
pub(super) struct PlotInput<'a> {
    pub(super) settings: &'a Settings,
    pub(super) intents: &'a mut Vec<Intent>,
}

impl PlotInput<'_> {
    pub(super) fn read(&mut self, ui: &Ui, regions: &[PlotRegion], plot_panel: &PlotPanel) {
        for (index, region) in regions.iter().enumerate() {
            let Some(plot) = plot_panel::plots(plot_panel).find(|plot| plot.key == region.key) else {
                continue;
            };
            let id = Id::unique(("plot", index));
            let response = outline_focus(ui, ui.interact(region.area, id, Sense::click_and_drag()));
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Figure, true, &plot.y.label));
            self.legend(ui, id, region, plot);
            if region.is_large {
                self.zoom(&response, region.axes);
                self.toolbar(ui, region, plot);
            } else if response.clicked() {
                self.enlarge(plot.key);
            }
            if let Some(at) =
                response.hover_pos().filter(|&at| region.axes.rect.contains(at) && !response.dragged())
            {
                read_off(&response, region, plot, at);
            }
        }
    }

    fn set(&mut self, key: &'static str, value: Value) {
        self.intents.push(Intent::Command(Command::set(key, value)));
    }

    fn enlarge(&mut self, key: &str) {
        self.set(ENLARGED.spec.key, Value::Text(key.to_owned()));
        self.show_all();
    }

    fn is_zoomed(&self) -> bool {
        LIMITS.as_flattened().iter().any(|limit| self.settings.get(limit).is_some())
    }

    fn show_all(&mut self) {
        if self.is_zoomed() {
            LIMITS.as_flattened().iter().for_each(|limit| self.set(limit.spec.key, Value::Auto));
        }
    }

    fn legend(&mut self, ui: &Ui, id: Id, region: &PlotRegion, plot: &Plot) {
        for (index, (rect, word)) in region.legend.iter().enumerate() {
            let is_meant = |curve: &&Curve| plot_choices::curve_word(plot, curve) == *word;
            let Some(curve) = plot.curves.iter().find(is_meant) else { continue };
            let entry = outline_focus(ui, ui.interact(*rect, id.with(index), Sense::click()))
                .on_hover_cursor(CursorIcon::PointingHand);
            entry.widget_info(|| {
                egui::WidgetInfo::selected(
                    egui::Role::CheckBox,
                    true,
                    !curve.is_hidden,
                    format!("{} curve", curve.name),
                )
            });
            if entry.on_hover_text(if curve.is_hidden { "Click to show" } else { "Click to hide" }).clicked()
            {
                self.set(
                    CURVES.spec.key,
                    plot_choices::switched(&self.settings.get(&CURVES), word, curve.is_hidden),
                );
            }
        }
    }

    /// The wheel zooms about the pointer, and over an axis's numbers along that axis alone. A drag pans.
    fn zoom(&mut self, response: &Response, axes: Axes) {
        let Some(at) = response.hover_pos().or(response.interact_pointer_pos()) else { return };
        let (factor, drag) = ((-wheel_zoom(&response.ctx)).exp(), response.drag_delta());
        if response.double_clicked() {
            return self.show_all();
        }
        let (pivot, before) = (axes.shares_at(at), axes.shares_at(at - drag));
        for (axis, (scale, limits)) in [axes.x, axes.y].into_iter().zip(LIMITS).enumerate() {
            let is_over_the_other = pivot[1 - axis] < 0.0 && pivot[axis] >= 0.0;
            let [low, high] = [0.0, 1.0].map(|end| scale.value(before[axis] + (end - pivot[axis]) * factor));
            let is_usable = high - low > NARROWEST * high.abs().max(low.abs());
            if (factor != 1.0 || drag != egui::Vec2::ZERO) && !is_over_the_other && is_usable {
                for (limit, end) in limits.into_iter().zip([low, high]) {
                    self.set(limit.spec.key, limit.spec.nearest(end, 17));
                }
            }
        }
    }

    fn toolbar(&mut self, ui: &Ui, region: &PlotRegion, plot: &Plot) {
        let corner = egui::pos2(region.area.right(), ui.ctx().content_rect().top() + 12.0);
        let area =
            Area::new(Id::unique("plot tools")).pivot(Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false);
        area.show(ui.ctx(), |ui| {
            ui.horizontal(|ui| {
                ui.label(theme::faint("Scroll to zoom   ·   Drag to pan  "));
                let axes = [("Log x", plot.x.logarithmic), ("Log y", plot.y.logarithmic)];
                for ((name, is_on), word) in axes.into_iter().zip(plot_choices::axis_words(plot)) {
                    if ui.add(Button::new(name).selected(is_on)).clicked() {
                        self.set(
                            LOG_AXES.spec.key,
                            plot_choices::switched(&self.settings.get(&LOG_AXES), &word, !is_on),
                        );
                        self.show_all();
                    }
                }
                if ui.add_enabled(self.is_zoomed(), Button::new("Show all")).clicked() {
                    self.show_all();
                }
                if ui.button("Save…").on_hover_text(Action::SaveFigure.tooltip()).clicked() {
                    self.intents.push(Intent::Action(Action::SaveFigure));
                }
                let is_dismissed = ui.input(|input| input.key_pressed(Key::Escape))
                    && ui.memory(|memory| memory.top_modal_layer().is_none());
                if ui.button("Back to the scene").on_hover_text("Esc").clicked() || is_dismissed {
                    self.enlarge("");
                }
            });
        });
    }
}

/// The point of a curve that the pointer means: a function's value at its x, or else the nearest point within reach.
fn meant(curve: &Curve, axes: &Axes, at: Pos2) -> Option<[f64; 2]> {
    let is_joined = matches!(curve.style, CurveStyle::Line | CurveStyle::Histogram);
    if is_joined && curve.points.iter().map(|[x, _]| x).filter(|x| x.is_finite()).is_sorted() {
        let x = axes.x.value(axes.shares_at(at)[0]);
        return Some([x, curve.at(x)?]);
    }
    let distances = curve.points.iter().map(|&point| (axes.place(point).distance(at), point));
    distances
        .filter(|(distance, _)| *distance < REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, point)| point)
}

/// Marks the points that the pointer means, and writes their values beside it.
fn read_off(response: &Response, region: &PlotRegion, plot: &Plot, at: Pos2) {
    let (axes, context) = (&region.axes, &response.ctx);
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Middle, response.id));
    let painter = painter.with_clip_rect(axes.rect.expand(6.0));
    painter.vline(at.x, axes.rect.y_range(), Stroke::new(1.0, theme::FAINT));
    let pointed = [axes.x.value(axes.shares_at(at)[0]), axes.y.value(axes.shares_at(at)[1])];
    // A zoomed axis needs more digits to tell its values apart.
    let written = |value: f64, axis: usize| {
        let scale = [axes.x, axes.y][axis];
        let more = (value.abs() / (scale.value(1.0) - scale.value(0.0))).log10().clamp(0.0, 11.0);
        text::brief(value, 4 + more as usize).replace('-', "−")
    };
    let mut rows = vec![(theme::FAINT, format!("{} = {}", plot.x.label, written(pointed[0], 0)))];
    for curve in plot.shown_curves() {
        let Some([x, y]) = meant(curve, axes, at) else { continue };
        let color = Color32::from_rgb(curve.color[0], curve.color[1], curve.color[2]);
        painter.circle_stroke(axes.place([x, y]), 4.5, Stroke::new(1.5, color));
        let name = if curve.name.is_empty() { &plot.y.label } else { &curve.name };
        let error = curve.points.iter().zip(&curve.errors).find(|(point, _)| **point == [x, y]);
        let row = [
            Some(format!("{name}{}:  {}", if curve.is_side_b { " (B)" } else { "" }, written(y, 1))),
            error.map(|(_, &error)| format!(" ± {}", text::brief(error, 3))),
            (x != pointed[0]).then(|| format!(" at {}", written(x, 0))),
        ];
        rows.push((color, row.into_iter().flatten().collect()));
    }
    if rows.len() == 1 {
        rows.push((theme::FAINT, format!("{} = {}", plot.y.label, written(pointed[1], 1))));
    }
    rows.extend((!region.is_large).then(|| (theme::FAINT, "Click to enlarge".to_owned())));
    let is_on_the_right = at.x > context.content_rect().center().x;
    let (pivot, side) = if is_on_the_right { (Align2::RIGHT_TOP, -14.0) } else { (Align2::LEFT_TOP, 14.0) };
    let area =
        Area::new(Id::unique("plot values")).order(egui::Order::Tooltip).interactable(false).fade_in(false);
    area.pivot(pivot).fixed_pos(at + vec2(side, 12.0)).show(context, |ui| {
        egui::Frame::popup(ui.style()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for (color, row) in rows {
                ui.add(egui::Label::new(RichText::new(row).size(13.0).color(color)).extend());
            }
        });
    });
}

/// A part of a plot is no widget, so nothing else shows that it has the keyboard's focus.
fn outline_focus(ui: &Ui, response: Response) -> Response {
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect,
            3.0,
            ui.visuals().selection.stroke,
            egui::StrokeKind::Outside,
        );
    }
    response
}
