//! A plot's curves as lines, bars and markers. Each curve has a marker of its own shape, and on paper its own dashes.

use super::axes::Axes;
use super::drawing::{Drawing, Mark};
use crate::overlay::rgb;
use crate::view::plot_panel::{Curve, CurveStyle, Plot};
use egui::{Pos2, Rect, Stroke, Vec2, vec2};
use glam::DVec2;
use std::f32::consts::TAU;

/// The dashes and gaps of the first lines, in line widths. Side B of a comparison has the second.
const DASHES: [&[f32]; 7] = [
    &[],
    &[3.5, 2.2],
    &[1.0, 1.6],
    &[6.0, 1.8, 1.0, 1.8],
    &[9.0, 2.5],
    &[4.0, 1.5, 1.0, 1.5, 1.0, 1.5],
    &[1.0, 1.4, 1.0, 4.0],
];
/// Each marker is a regular polygon with so many corners, of which the first is this share of a turn from the top.
const MARKERS: [(u8, f32); 7] = [(16, 0.0), (4, 0.125), (3, 0.0), (4, 0.0), (3, 0.5), (3, 0.25), (3, 0.75)];
/// Where dashes tell the sides apart, a line on paper has this many markers along it.
const MARKERS_ALONG: usize = 5;

/// How the curves of a plot are drawn.
#[derive(Clone, Copy)]
pub(crate) struct CurvePainter<'a> {
    pub(crate) plot: &'a Plot,
    pub(crate) axes: Axes,
    pub(crate) line_width: f32,
    /// Whether the curves must differ by more than color all along them.
    pub(crate) is_on_paper: bool,
}

/// The part of a segment that lies within the unit square (Liang and Barsky's clipping), as shares of its length.
fn clipped(from: DVec2, to: DVec2) -> Option<[f64; 2]> {
    let [one, other] = [0.0, 1.0].map(|side: f64| (side + (side - 0.5) * 1e-6 - from) / (to - from));
    let (enters, leaves) = (one.min(other).max_element().max(0.0), one.max(other).min_element().min(1.0));
    (from.is_finite() && to.is_finite() && enters <= leaves).then_some([enters, leaves])
}

impl CurvePainter<'_> {
    /// Adds the bars, and over them the other curves, with the first on top.
    pub(crate) fn draw(&self, drawing: &mut Drawing) {
        let is_filled = |curve: &&Curve| curve.style == CurveStyle::Histogram && !curve.is_side_b;
        let (bars, others): (Vec<&Curve>, Vec<&Curve>) = self.plot.shown_curves().partition(is_filled);
        bars.iter().for_each(|curve| self.bars(curve, drawing));
        for curve in others.into_iter().rev() {
            match curve.style {
                CurveStyle::Line | CurveStyle::Histogram => self.line(curve, bars.is_empty(), drawing),
                CurveStyle::Markers | CurveStyle::Dots => self.points(curve, drawing),
            }
        }
    }

    /// Adds a curve's sample for the legend.
    pub(super) fn sample(&self, curve: &Curve, [left, right]: [Pos2; 2], drawing: &mut Drawing) {
        let (middle, width) = (left.lerp(right, 0.5), self.line_width);
        match curve.style {
            CurveStyle::Line => {
                drawing.push(self.stroke(curve, vec![left, right]));
                drawing.extend(
                    (!self.has_own_dashes() && (curve.is_live || self.is_on_paper))
                        .then(|| self.marker(curve, middle)),
                );
            }
            CurveStyle::Histogram => drawing
                .push(Mark::Rect(Rect::from_center_size(middle, vec2(7.0, 5.0) * width), rgb(curve.color))),
            CurveStyle::Markers => drawing.push(self.marker(curve, middle)),
            CurveStyle::Dots => {
                drawing.extend([-2.0, 0.0, 2.0].map(|x| self.dot(curve, middle + Vec2::X * x * width)))
            }
        }
    }

    fn has_own_dashes(&self) -> bool {
        self.is_on_paper && !self.plot.curves.iter().any(|curve| curve.is_side_b)
    }

    /// A curve's place among those of its style. Both sides' curves of one name have the same.
    fn rank(&self, curve: &Curve) -> usize {
        let alike = self.plot.curves.iter().filter(|other| other.style == curve.style);
        alike.take_while(|other| other.name != curve.name).count()
    }

    fn stroke(&self, curve: &Curve, points: Vec<Pos2>) -> Mark {
        let pattern = if self.has_own_dashes() { self.rank(curve) } else { curve.is_side_b.into() };
        let dashes = DASHES[pattern % DASHES.len()].iter().map(|length| length * self.line_width).collect();
        Mark::Line { points, stroke: Stroke::new(self.line_width, rgb(curve.color)), dashes }
    }

    /// Side B's markers are hollow.
    fn marker(&self, curve: &Curve, at: Pos2) -> Mark {
        let (corners, turn) = MARKERS[self.rank(curve) % MARKERS.len()];
        let radius = self.line_width
            * (1.75 + 3.0 / f32::from(corners))
            * if curve.style == CurveStyle::Markers && curve.points.len() < 12 { 1.25 } else { 1.0 };
        let corner = |index: u8| {
            at + radius * Vec2::angled(TAU * (f32::from(index) / f32::from(corners) + turn - 0.25))
        };
        match curve.is_side_b {
            true => Mark::line(
                Vec::from_iter((0..=corners).map(corner)),
                Stroke::new(0.7 * self.line_width, rgb(curve.color)),
            ),
            false => Mark::Polygon((0..corners).map(corner).collect(), rgb(curve.color)),
        }
    }

    fn dot(&self, curve: &Curve, at: Pos2) -> Mark {
        Mark::Circle(at, 0.45 * self.line_width, rgb(curve.color))
    }

    fn place_within(&self, point: [f64; 2]) -> Option<Pos2> {
        Some(self.axes.place(point)).filter(|&at| self.axes.rect.expand(0.5).contains(at))
    }

    fn bars(&self, curve: &Curve, drawing: &mut Drawing) {
        for &[left, right] in curve.points.as_chunks().0 {
            let corners = [left, [right[0], 0.0]].map(|corner| self.axes.shares(corner));
            let [top, foot] =
                corners.map(|shares| self.axes.at_shares(shares.clamp(DVec2::ZERO, DVec2::ONE)));
            let bar = Rect::from_two_pos(top, foot);
            let gap = (0.4 * self.line_width).min(0.2 * bar.width());
            drawing.extend(
                (bar.area() > 0.0 && left[1].is_finite())
                    .then(|| Mark::Rect(bar.shrink2(Vec2::X * gap), rgb(curve.color).gamma_multiply(0.7))),
            );
        }
    }

    /// The stretches of a line that lie within the axes.
    fn stretches(&self, points: &[[f64; 2]]) -> Vec<Vec<Pos2>> {
        let (mut stretches, mut is_open) = (Vec::<Vec<Pos2>>::new(), false);
        for ends in points.array_windows::<2>() {
            let [from, to] = ends.map(|end| self.axes.shares(end));
            let part = clipped(from, to);
            if let Some(shares) = part {
                let [start, end] = shares.map(|share| self.axes.at_shares(from.lerp(to, share)));
                match stretches.last_mut().filter(|_| is_open) {
                    Some(stretch) => stretch.push(end),
                    None => stretches.push(vec![start, end]),
                }
            }
            is_open = part.is_some_and(|[_, leaves]| leaves == 1.0);
        }
        let least_gap = 0.6 * self.line_width;
        stretches.iter_mut().for_each(|stretch| stretch.dedup_by(|a, b| a.distance(*b) < least_gap));
        stretches.retain(|stretch| stretch.len() > 1);
        stretches
    }

    /// A line that `is_marked` has a marker at the cursor, or else at its end.
    fn line(&self, curve: &Curve, is_marked: bool, drawing: &mut Drawing) {
        drawing.extend(self.stretches(&curve.points).into_iter().map(|stretch| self.stroke(curve, stretch)));
        let at = |x: f64| Some([x, curve.at(x)?]);
        let mut marked = Vec::from_iter(self.plot.cursor.map_or(curve.points.last().copied(), at));
        marked.retain(|_| is_marked && curve.is_live && (self.plot.cursor.is_some() || !self.is_on_paper));
        if self.is_on_paper && !self.has_own_dashes() {
            let stagger = (0.3 + 0.382 * self.rank(curve) as f64).fract();
            let shares = (0..MARKERS_ALONG).map(|index| (index as f64 + stagger) / MARKERS_ALONG as f64);
            marked.extend(shares.filter_map(|share| at(self.axes.x.value(share))));
        }
        drawing.extend(
            marked.into_iter().filter_map(|point| Some(self.marker(curve, self.place_within(point)?))),
        );
    }

    fn points(&self, curve: &Curve, drawing: &mut Drawing) {
        let stroke = Stroke::new(0.7 * self.line_width, rgb(curve.color));
        for (&[x, y], error) in curve.points.iter().zip(&curve.errors) {
            let low =
                if self.axes.y.share(y - error).is_finite() { y - error } else { self.axes.y.value(0.0) };
            let bar = self.stretches(&[[x, low], [x, y + error]]);
            drawing.extend(bar.into_iter().map(|stretch| Mark::line(stretch, stroke)));
        }
        let places = curve.points.iter().filter_map(|&point| self.place_within(point));
        let mark = if curve.style == CurveStyle::Dots { Self::dot } else { Self::marker };
        drawing.extend(places.map(|at| mark(self, curve, at)));
    }
}
