//! What the viewer has done to the plots: hidden curves, logarithmic axes, and the plot that is enlarged and zoomed.

use super::plot_panel::{Block, Curve, Plot, PlotPanel};
use crate::base::params::{Kind, Param, Settings, Spec, Value};

const WORDS: Spec = Spec { kind: Kind::Text, default: "", ..Spec::BASE };
const LIMIT: Spec = Spec { kind: Kind::Number(-1e300, 1e300), default: "auto", ..Spec::BASE };

pub(crate) const ENLARGED: Param<String> = Param::new(Spec {
    key: "look.plot",
    label: "Enlarged plot",
    help: "The name of a plot to show alone, such as rotation. The plot command lists the names.",
    ..WORDS
});

pub(crate) const CURVES: Param<String> = Param::new(Spec {
    key: "look.curves",
    label: "Curves",
    help: "Curves to show, or with a minus to hide, such as \"rotation.halo -rotation.stars\".",
    ..WORDS
});

pub(crate) const LOG_AXES: Param<String> = Param::new(Spec {
    key: "look.log_axes",
    label: "Logarithmic axes",
    help: "Axes to make logarithmic, or with a minus linear, such as \"rotation.x -density.y\".",
    ..WORDS
});

/// The two ends of x, and of y.
pub(crate) const LIMITS: [[Param<Option<f64>>; 2]; 2] = [
    [
        limit("look.x_min", "The left end of the enlarged plot."),
        limit("look.x_max", "The right end of the enlarged plot."),
    ],
    [
        limit("look.y_min", "The lower end of the enlarged plot."),
        limit("look.y_max", "The upper end of the enlarged plot."),
    ],
];

pub(crate) const PARAMS: [Spec; 7] = [
    ENLARGED.spec,
    CURVES.spec,
    LOG_AXES.spec,
    LIMITS[0][0].spec,
    LIMITS[0][1].spec,
    LIMITS[1][0].spec,
    LIMITS[1][1].spec,
];

const fn limit(key: &'static str, help: &'static str) -> Param<Option<f64>> {
    Param::new(Spec { key, label: key, help, ..LIMIT })
}

/// A curve's name in [`CURVES`].
pub(crate) fn curve_word(plot: &Plot, curve: &Curve) -> String {
    format!("{}.{}", plot.key, curve.name.to_lowercase().replace(char::is_whitespace, "_"))
}

/// The names of the x and the y axis in [`LOG_AXES`].
pub(crate) fn axis_words(plot: &Plot) -> [String; 2] {
    ["x", "y"].map(|axis| format!("{}.{axis}", plot.key))
}

/// Whether a list switches a word on or off, if it has that word.
fn switch(list: &str, word: &str) -> Option<bool> {
    list.split_whitespace().rfind(|own| own.trim_start_matches('-') == word).map(|own| !own.starts_with('-'))
}

/// Returns a list's value with one word switched on or off.
pub(crate) fn switched(list: &str, word: &str, is_on: bool) -> Value {
    let new = if is_on { word.to_owned() } else { format!("-{word}") };
    let others = list.split_whitespace().filter(|own| own.trim_start_matches('-') != word);
    Value::Text(Vec::from_iter(others.chain([new.as_str()])).join(" "))
}

pub(crate) fn apply(settings: &Settings, plot_panel: &mut PlotPanel) {
    let [enlarged, curves, log_axes] =
        [ENLARGED, CURVES, LOG_AXES].map(|param| settings.get(&param).to_lowercase());
    for block in plot_panel {
        let Block::Plot(plot) = block else { continue };
        plot.is_enlarged = plot.key == enlarged;
        for index in 0..plot.curves.len() {
            if let Some(is_shown) = switch(&curves, &curve_word(plot, &plot.curves[index])) {
                plot.curves[index].is_hidden = !is_shown;
            }
        }
        for ((word, limits), axis) in axis_words(plot).into_iter().zip(LIMITS).zip([&mut plot.x, &mut plot.y])
        {
            axis.logarithmic = switch(&log_axes, &word).unwrap_or(axis.logarithmic);
            axis.limits = limits.map(|limit| settings.get(&limit).filter(|_| plot.is_enlarged));
        }
    }
}
