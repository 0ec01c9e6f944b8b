//! The card of live plots that says how far the run can be trusted.

use super::MARGIN;
use super::icons::{Icon, Weight};
use crate::app::actions::Action;
use crate::app::intent::Intent;
use crate::app::theme;
use crate::app::worker::Status;
use crate::base::change::Side;
use crate::base::text;
use crate::director::DriftReading;
use crate::overlay::plot::{self, Axes, CurvePainter};
use crate::view::plot_panel::{Axis, Curve, Plot};
use egui::{Align2, Area, Color32, Context, FontId, RichText, Sense, Stroke, Ui, pos2, remap, vec2};

/// The width of the accuracy plots with their margin, in points.
pub(in crate::app) const WIDTH: f32 = 252.0;
const CONTENT_WIDTH: f32 = 210.0;
/// The lane for the ends of a plot's scale.
const SCALE_WIDTH: f32 = 56.0;
/// The height of all but the four plots themselves.
const OTHER_HEIGHT: f32 = 360.0;
/// A drift or an error beyond the first is worth a second look, and beyond the second spoils the run.
const DOUBTFUL: (f64, f64) = (0.01, 0.1);
/// The meter spans these powers of ten.
const METER: (f32, f32) = (-7.0, 1.0);

struct Diagnostic {
    name: &'static str,
    help: &'static str,
    value: fn(&DriftReading) -> f64,
    /// The value of a perfect run, and the least that the plot spans around it.
    ideal: f64,
    least_span: f64,
}

const DIAGNOSTICS: [Diagnostic; 4] = [
    Diagnostic {
        name: "Energy drift",
        help: "The change of the total energy, as a share of it. Your own changes of G or count are left out.",
        value: |reading| reading.energy_drift,
        ideal: 0.0,
        least_span: 1e-5,
    },
    Diagnostic {
        name: "Momentum drift",
        help: "The change of the total momentum, over the total mass times a usual speed.",
        value: |reading| reading.momentum_drift,
        ideal: 0.0,
        least_span: 1e-5,
    },
    Diagnostic {
        name: "Angular momentum drift",
        help: "The change of the angular momentum, over the total mass times a usual radius and speed.",
        value: |reading| reading.angular_momentum_drift,
        ideal: 0.0,
        least_span: 1e-5,
    },
    Diagnostic {
        name: "Virial ratio",
        help: "Twice the energy of motion, over what the pull can hold. It is 1 in balance, less while \
               falling in, and more while flying apart.",
        value: |reading| reading.virial_ratio,
        ideal: 1.0,
        least_span: 0.1,
    },
];

pub(in crate::app) fn show(context: &Context, status: &Status, openness: f32, intents: &mut Vec<Intent>) {
    let (screen, sides) = (context.content_rect(), status.measured.as_deref().unwrap_or_default());
    let target = status.target.filter(|_| status.is_forked).unwrap_or(Side::A);
    let measured = sides.get(target as usize).cloned().unwrap_or_default();
    let histories: Vec<&[DriftReading]> = sides.iter().map(|side| &side.readings[..]).collect();
    let title = if status.is_forked { format!("Accuracy of {target}") } else { "Accuracy".to_owned() };
    let corner = pos2(screen.right() - WIDTH * openness, MARGIN);
    let height = ((screen.height() - OTHER_HEIGHT) / DIAGNOSTICS.len() as f32).clamp(30.0, 68.0);
    Area::new(egui::Id::unique("accuracy")).fixed_pos(corner).constrain(false).fade_in(false).show(
        context,
        |ui| {
            theme::card().show(ui, |ui| {
                ui.set_width(CONTENT_WIDTH);
                ui.spacing_mut().item_spacing.y = 3.0;
                egui::Sides::new().show(
                    ui,
                    |ui| ui.label(RichText::new(&title).size(16.0)),
                    |ui| {
                        if Icon::Close.button(ui, "Close the plots", vec2(18.0, 18.0), Weight::Bare).clicked()
                        {
                            intents.push(Intent::Action(Action::Accuracy));
                        }
                        let afresh = "Start the plots afresh";
                        if Icon::Restart
                            .button(ui, afresh, vec2(18.0, 18.0), Weight::Bare)
                            .on_hover_text(afresh)
                            .clicked()
                        {
                            intents.push(Intent::MeasureAfresh);
                        }
                    },
                );
                meter(ui, measured.force_error);
                if status.ui_hints.approximate {
                    ui.label(theme::faint(
                        "Center pull is not N-body gravity. For true gravity, pick Tree under Physics.",
                    ));
                }
                for diagnostic in &DIAGNOSTICS {
                    diagnostic.show(ui, measured.readings.last(), &histories, &status.marks, height);
                }
                if let Some(last) = measured.readings.last() {
                    let [from, to] = [last.since, last.time].map(|time| status.units().clock(time, 1));
                    ui.label(theme::faint(format!("From t = {from} to {to}")));
                }
            });
        },
    );
}

fn color_of(error: f64) -> Color32 {
    match error.abs() {
        error if error > DOUBTFUL.1 => theme::RED,
        error if error > DOUBTFUL.0 => theme::WARM,
        _ => theme::ACCENT,
    }
}

fn share(value: f64) -> String {
    match value.abs() {
        0.0 => "0%".to_owned(),
        ..1e-6 => "< 0.0001%".to_owned(),
        1000.0.. => format!("{value:.0e} times"),
        _ => format!("{}%", text::brief(100.0 * value, 2)),
    }
}

fn heading(ui: &mut Ui, name: &str, help: &str, value: Option<String>, color: Color32) {
    ui.add_space(3.0);
    egui::Sides::new().height(18.0).show(
        ui,
        |ui| ui.label(theme::faint(name)).on_hover_text(help),
        |ui| ui.label(RichText::new(value.as_deref().unwrap_or("–")).color(color)),
    );
}

fn caption(ui: &Ui, at: egui::Pos2, anchor: Align2, text: String) {
    ui.painter().text(at, anchor, text, FontId::proportional(10.5), theme::FAINT);
}

fn meter(ui: &mut Ui, error: Option<f64>) {
    let help = "The median relative error of force, checked now against direct summation in f64.";
    let color = color_of(error.unwrap_or(0.0));
    heading(ui, "Force error", help, error.map(share), color);
    let (rect, response) = ui.allocate_exact_size(vec2(CONTENT_WIDTH, 22.0), Sense::hover());
    response.on_hover_text(help);
    let x = |power: f32| remap(power.clamp(METER.0, METER.1), METER.0..=METER.1, rect.x_range());
    let track = rect.with_max_y(rect.top() + 6.0);
    ui.painter().rect_filled(track, 3, theme::HOVERED);
    ui.painter().rect_filled(track.with_max_x(x(error.unwrap_or(0.0).log10() as f32)), 3, color);
    for (power, name) in [(-6, "0.0001%"), (-4, "0.01%"), (-2, "1%"), (0, "100%")] {
        ui.painter().vline(x(power as f32), track.y_range(), Stroke::new(1.0, theme::SURFACE));
        caption(ui, pos2(x(power as f32), track.bottom() + 2.0), Align2::CENTER_TOP, name.to_owned());
    }
}

impl Diagnostic {
    fn is_drift(&self) -> bool {
        self.ideal == 0.0
    }

    fn color(&self, value: f64) -> Color32 {
        if self.is_drift() { color_of(value) } else { theme::ACCENT }
    }

    fn written(&self, value: f64) -> String {
        if self.is_drift() { share(value) } else { text::clock(value, 2) }
    }

    /// Returns the diagnostic over time, with a curve for each side of a comparison.
    fn plot(&self, sides: &[&[DriftReading]]) -> Plot {
        let curve = |(side, readings): (Side, &&[DriftReading])| {
            let points = readings.iter().map(|reading| [reading.time, (self.value)(reading)]);
            let [r, g, b, _] = self.color(readings.last().map_or(0.0, self.value)).to_array();
            Curve { is_side_b: side == Side::B, ..Curve::new("", [r, g, b], points) }
        };
        let curves: Vec<Curve> = Side::BOTH.into_iter().zip(sides).map(curve).collect();
        let is_signed =
            !self.is_drift() || curves.iter().flat_map(|curve| &curve.points).any(|[_, y]| *y < 0.0);
        let low = if is_signed { self.ideal - self.least_span / 2.0 } else { 0.0 };
        Plot { y: Axis::default().spanning(low..=low + self.least_span), curves, ..Plot::default() }
    }

    /// Shows the current value and the plot. `changes` are the times of the viewer's changes.
    fn show(
        &self,
        ui: &mut Ui,
        now: Option<&DriftReading>,
        sides: &[&[DriftReading]],
        changes: &[f64],
        height: f32,
    ) {
        let now = now.map(self.value).filter(|value| value.is_finite());
        heading(ui, self.name, self.help, now.map(|now| self.written(now)), self.color(now.unwrap_or(0.0)));
        let (frame, response) = ui.allocate_exact_size(vec2(CONTENT_WIDTH, height), Sense::hover());
        response.on_hover_text(self.help);
        ui.painter().rect_filled(frame, 5, ui.visuals().extreme_bg_color);
        if now.is_none() {
            return;
        }
        let (plot, rect) = (self.plot(sides), frame.shrink(5.0).with_min_x(frame.left() + SCALE_WIDTH));
        let (axes, guide) = (Axes::fit(&plot, rect, [0.0; 2]), Stroke::new(1.0, theme::HOVERED));
        ui.painter().hline(rect.x_range(), axes.place([0.0, self.ideal]).y, guide);
        for x in changes.iter().map(|&time| axes.place([time, 0.0]).x).filter(|&x| rect.x_range().contains(x))
        {
            ui.painter().vline(x, frame.y_range(), guide);
        }
        let mut drawing = Vec::new();
        CurvePainter { plot: &plot, axes, line_width: 1.3, is_on_paper: false }.draw(&mut drawing);
        plot::paint(drawing, ui.painter());
        let [low, high] = [0.0, 1.0].map(|end| axes.y.value(end));
        caption(ui, frame.left_top() + vec2(4.0, 2.0), Align2::LEFT_TOP, self.written(high));
        caption(ui, frame.left_bottom() + vec2(4.0, -2.0), Align2::LEFT_BOTTOM, self.written(low));
    }
}
