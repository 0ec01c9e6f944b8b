//! The equations and plots that go with a frame.

use crate::base::color::Srgb;
use std::ops::RangeInclusive;

/// The blocks beside a scene, in order of importance, since the last plots are left out where there is no
/// room.
pub(crate) type PlotPanel = Vec<Block>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Block {
    /// Lines in which `_{…}` is a subscript, `^{…}` a superscript, and `«…»` a live value.
    Equations(Vec<String>),
    /// Matrices side by side, each as rows of such markup. One of a single cell has no brackets.
    Product(Vec<Vec<Vec<String>>>),
    Bars(Bars),
    Plot(Plot),
}

/// Parts of one whole.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bars {
    pub(crate) unit: &'static str,
    pub(crate) parts: Vec<(&'static str, Srgb, f64)>,
    pub(crate) whole: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Plot {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) curves: Vec<Curve>,
    /// An x at which each curve is marked. Otherwise each is marked at its end.
    pub(crate) cursor: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) logarithmic: bool,
    /// On a logarithmic axis, smaller values are shown as this.
    pub(crate) floor: f64,
    /// The axis spans at least this range, and all the points.
    pub(crate) least: Option<RangeInclusive<f64>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    /// The curve's name in the legend, which leaves it out if this is empty.
    pub(crate) name: String,
    pub(crate) color: Srgb,
    /// A point that is not finite makes a gap.
    pub(crate) points: Vec<[f64; 2]>,
    /// Whether the curve is the outline of a histogram, with a pair of points for each bar.
    pub(crate) filled: bool,
    /// Side B's curves are dashed.
    pub(crate) is_dashed: bool,
}

impl Axis {
    pub(crate) fn new(name: &str, unit: &str) -> Self {
        Self {
            label: if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") },
            ..Self::default()
        }
    }

    pub(crate) fn logarithmic(self) -> Self {
        Self { logarithmic: true, floor: 1e-300, ..self }
    }

    pub(crate) fn spanning(self, least: RangeInclusive<f64>) -> Self {
        Self { least: Some(least), ..self }
    }
}

impl Curve {
    pub(crate) fn new(name: &str, color: Srgb, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self {
            name: name.to_owned(),
            color,
            points: points.into_iter().collect(),
            filled: false,
            is_dashed: false,
        }
    }
}

/// Makes side A's plot panel one of both sides. Live values are left out, since they would be of only one.
pub(crate) fn overlay(plot_panel: &mut PlotPanel, other: PlotPanel) {
    plot_panel.retain(|block| matches!(block, Block::Plot(_)));
    for block in other {
        let Block::Plot(mut plot) = block else { continue };
        plot.curves.iter_mut().for_each(|curve| curve.is_dashed = true);
        let is_alike = |own: &Plot| own.x.label == plot.x.label && own.y.label == plot.y.label;
        match plot_panel.iter_mut().find(|own| matches!(own, Block::Plot(own) if is_alike(own))) {
            Some(Block::Plot(own)) => own.curves.append(&mut plot.curves),
            _ => plot_panel.push(Block::Plot(plot)),
        }
    }
}

/// A number as a live value.
pub(crate) fn live(number: f64) -> String {
    format!("«{}»", crate::base::text::reading(number, 4))
}

pub(crate) fn live_vector(vector: glam::DVec3) -> String {
    // What is too small to matter beside the rest reads as zero, and not as a long exponent.
    let part = |part: f64| {
        crate::base::text::reading(if part.abs() < 1e-3 * vector.length() { 0.0 } else { part }, 3)
    };
    format!("«({})»", vector.to_array().map(part).join(", "))
}
