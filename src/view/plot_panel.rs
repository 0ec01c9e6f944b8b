//! The equations and plots that go with a frame.

use crate::base::color::Srgb;
use std::ops::RangeInclusive;

/// The blocks beside a scene, in order of importance, since the last plots are left out where there is no
/// room.
pub(crate) type PlotPanel = Vec<Block>;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most blocks are plots")]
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
    /// The plot's name in settings.
    pub(crate) key: &'static str,
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) curves: Vec<Curve>,
    /// An x at which each curve is marked. Otherwise each is marked at its end.
    pub(crate) cursor: Option<f64>,
    /// A result that is written in a corner of the plot.
    pub(crate) note: String,
    /// Whether the plot is shown alone, in place of the scene.
    pub(crate) is_enlarged: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) logarithmic: bool,
    /// On a logarithmic axis, smaller values are shown as this. If it is 0, those that are not positive are left out.
    pub(crate) floor: f64,
    /// The axis spans at least this range, and all the points.
    pub(crate) least: Option<RangeInclusive<f64>>,
    /// The ends that the user has zoomed to. They overrule the points.
    pub(crate) limits: [Option<f64>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    /// The curve's name in the legend, which leaves it out if this is empty.
    pub(crate) name: String,
    pub(crate) color: Srgb,
    /// A point that is not finite makes a gap.
    pub(crate) points: Vec<[f64; 2]>,
    pub(crate) style: CurveStyle,
    /// The uncertainty of each point's y, or none.
    pub(crate) errors: Vec<f64>,
    /// Whether a line's end is marked, as the value that it has now.
    pub(crate) is_live: bool,
    /// Side B's curves are dashed.
    pub(crate) is_side_b: bool,
    /// A hidden curve stays in the legend, and in a CSV file.
    pub(crate) is_hidden: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CurveStyle {
    Line,
    /// The points are the outline of a histogram, with a pair for each bar.
    Histogram,
    /// A marker at each point, as for measurements.
    Markers,
    /// A small dot at each of many points.
    Dots,
}

impl Plot {
    pub(crate) fn new(key: &'static str, x: Axis, y: Axis, curves: Vec<Curve>) -> Self {
        Self { key, x, y, curves, ..Self::default() }
    }

    pub(crate) fn shown_curves(&self) -> impl Iterator<Item = &Curve> + Clone {
        self.curves.iter().filter(|curve| !curve.is_hidden)
    }
}

impl From<Plot> for Block {
    fn from(plot: Plot) -> Self {
        Self::Plot(plot)
    }
}

pub(crate) fn plots(plot_panel: &PlotPanel) -> impl Iterator<Item = &Plot> + Clone {
    plot_panel.iter().filter_map(|block| if let Block::Plot(plot) = block { Some(plot) } else { None })
}

impl Axis {
    pub(crate) fn new(name: &str, unit: &str) -> Self {
        Self {
            label: if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") },
            ..Self::default()
        }
    }

    pub(crate) fn logarithmic(self) -> Self {
        Self { logarithmic: true, ..self }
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
            style: CurveStyle::Line,
            errors: Vec::new(),
            is_live: true,
            is_side_b: false,
            is_hidden: false,
        }
    }

    /// A line that a theory gives, and so has no present value to mark.
    pub(crate) fn theory(name: &str, color: Srgb, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { is_live: false, ..Self::new(name, color, points) }
    }

    pub(crate) fn styled(self, style: CurveStyle) -> Self {
        Self { style, ..self }
    }

    /// A histogram of bars with these heights, which share the range between two ends evenly.
    pub(crate) fn histogram(name: &str, color: Srgb, [first, last]: [f64; 2], heights: &[f64]) -> Self {
        let edge = |bin: usize| first + (last - first) * bin as f64 / heights.len() as f64;
        let bar = |(bin, &height): (usize, &f64)| [[edge(bin), height], [edge(bin + 1), height]];
        Self::new(name, color, heights.iter().enumerate().flat_map(bar)).styled(CurveStyle::Histogram)
    }

    /// The curve's y at an x, between the first two points that enclose it.
    pub(crate) fn at(&self, x: f64) -> Option<f64> {
        let &[[x0, y0], [x1, y1]] =
            self.points.array_windows().find(|[[x0, _], [x1, _]]| (*x0..=*x1).contains(&x) && x0 < x1)?;
        Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0)).filter(|y| y.is_finite())
    }
}

/// Makes side A's plot panel one of both sides. Live values are left out, since they would be of only one.
pub(crate) fn overlay(plot_panel: &mut PlotPanel, other: PlotPanel) {
    plot_panel.retain(|block| matches!(block, Block::Plot(_)));
    for block in other {
        let Block::Plot(mut plot) = block else { continue };
        plot.curves.iter_mut().for_each(|curve| curve.is_side_b = true);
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
