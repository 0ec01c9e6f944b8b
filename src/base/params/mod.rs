//! Parameters. Each is declared once, and the panel's widget, `--set`, scene files, validation and
//! `masscloud scenes` all come from that declaration.

mod settings;
mod value;

pub(crate) use settings::Settings;
pub(crate) use value::{FromValue, Value};

use crate::base::units::Dimension;
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spec {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    pub(crate) unit: Dimension,
    pub(crate) kind: Kind,
    /// The default, as a user would type it. If it is `auto`, the parameter also accepts that.
    pub(crate) default: &'static str,
    pub(crate) slider: Slider,
    pub(crate) group: Group,
    pub(crate) effect: Effect,
}

/// The values that are accepted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Flag,
    Whole(u64, u64),
    Number(f64, f64),
    Choice(&'static [&'static str]),
    /// A color, whose value is text such as `#ff8040`.
    Color,
    Text,
}

/// The part of the range that a slider covers. The rest can be typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Slider {
    None,
    Linear(f64, f64),
    Log(f64, f64),
    /// Logarithmic, this factor to either side of the value that the source opened with.
    Around(f64),
}

/// Where the panel shows a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// Beside Play.
    Clock,
    /// The large sliders.
    Main,
    /// A switch beside the large slider with this key.
    Beside(&'static str),
    Data,
    /// Beside the list of bodies or points that can be selected.
    Items,
    Constants,
    Start,
    Shape,
    /// A switch and a color for each type of body.
    Types,
    Look,
    Touch,
    Measure,
    /// The section for comparisons, which has buttons and no parameters.
    Compare,
    Camera,
    Physics,
    Recording,
    /// Nowhere: the mouse sets it, or there is nothing to choose.
    Unlisted,
}

/// What changing a parameter does to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Changes only how the run is shown.
    View,
    /// Changes the physics from the next step on.
    Live,
    /// Generates the scene anew; the clock goes on.
    Reform,
    /// Reads the file again.
    Reopen,
}

impl Spec {
    /// The fields that a declaration leaves out.
    pub(crate) const BASE: Self = Self {
        key: "",
        label: "",
        help: "",
        unit: Dimension::None,
        kind: Kind::Flag,
        default: "false",
        slider: Slider::None,
        group: Group::Unlisted,
        effect: Effect::View,
    };
}

/// A declaration with the type that code reads it as.
pub(crate) struct Param<T> {
    pub(crate) spec: Spec,
    reads_as: PhantomData<T>,
}

impl<T> Param<T> {
    pub(crate) const fn new(spec: Spec) -> Self {
        Self { spec, reads_as: PhantomData }
    }
}

/// The one parameter that is a path. Scene files name it from their own folder.
pub(crate) const FILE: Param<String> = Param::new(Spec {
    key: "bodies",
    label: "Bodies",
    help: "A CSV file to start from, with x, y, z and any of vx, vy, vz, mass, radius and fixed.",
    kind: Kind::Text,
    default: "",
    effect: Effect::Reopen,
    ..Spec::BASE
});

pub(crate) const COMPARE: Param<String> = Param::new(Spec {
    key: "compare",
    label: "Compare with",
    help: "Opens as two sides that start alike. Side B then gets these settings, such as \"G=2 solver=tree\".",
    kind: Kind::Text,
    default: "",
    effect: Effect::Reopen,
    ..Spec::BASE
});
