//! The spline's equations and plots.

use super::draw::COLORS;
use super::{Course, Spot};
use crate::base::curve::{BASIS, basis_functions};
use crate::base::text;
use crate::models::scenery::{WHITE, shares};
use crate::view::plot_panel::{Axis, Block, Curve, Plot, PlotPanel, live, live_vector};

/// A curvature beyond this, in the curve's own size, is a cusp's and is left off the plot.
const SHARPEST: f64 = 60.0;

pub(super) fn write(course: &Course, spot: Spot, plot_panel: &mut PlotPanel) {
    let (first, distance) = (3 * spot.segment, course.spline.distance_to(spot.segment, spot.t));
    let weights = basis_functions(spot.t).map(|weight| format!("«{:.2}»", weight.abs()));
    let terms: Vec<String> =
        (0..4).map(|point| format!("{} P_{{{}}}", weights[point], first + point)).collect();
    let powers = ["1", "t", "t^{2}", "t^{3}"].map(str::to_owned).into();
    plot_panel.push(Block::Product(vec![
        vec![vec!["p =".to_owned()]],
        vec![powers],
        BASIS.map(|row| row.map(|weight| text::reading(weight, 1)).into()).into(),
        (first..first + 4).map(|point| vec![format!("P_{{{point}}}")]).collect(),
    ]));
    let curvature = course.bend(spot).map_or("«none at a cusp»".to_owned(), |bend| live(bend.length()));
    plot_panel.push(Block::Equations(vec![
        format!("p = {}", terms.join(" + ")),
        format!("p(«{:.3}») = {}", spot.t, live_vector(course.place(spot))),
        format!("κ = |p' × p''| / |p'|^{{3}} = {curvature}"),
        format!("s = {} of «{}»", live(distance), text::reading(course.spline.length(), 9)),
    ]));

    let weight = |point: usize| {
        Curve::new(
            &format!("P{}", first + point),
            COLORS[point],
            shares(60).map(|t| [t, basis_functions(t)[point]]),
        )
    };
    let (x, y) = (Axis::new("t", ""), Axis::new("Basis functions", ""));
    plot_panel.push(Block::Plot(Plot {
        cursor: Some(spot.t),
        ..Plot::new("basis", x, y, (0..4).map(weight).collect())
    }));

    let size = course.points.bounds().1;
    let sample = |share: f64| {
        let spot = course.at_parameter(share);
        let curvature =
            course.bend(spot).map(|bend| bend.length()).filter(|curvature| curvature * size < SHARPEST);
        [course.spline.distance_to(spot.segment, spot.t), curvature.unwrap_or(f64::NAN)]
    };
    plot_panel.push(Block::Plot(Plot {
        key: "curvature",
        x: Axis::new("s", "").spanning(0.0..=course.spline.length()),
        y: Axis::new("Curvature κ", "").spanning(0.0..=0.01 / size),
        curves: vec![Curve::new("", WHITE, shares((120 * course.segments()).min(1200)).map(sample))],
        cursor: Some(distance),
        ..Plot::default()
    }));
}
