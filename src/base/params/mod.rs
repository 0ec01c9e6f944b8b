//! Parameters. Each is declared once, and the panel's widget, `--set`, scene files, validation and
//! `masscloud scenes` all come from that declaration.

mod settings;
mod value;

pub(crate) use settings::Settings;
pub(crate) use value::{FromValue, Value};

use crate::base::error::{Error, Result};
use crate::base::units::Dimension;
use crate::base::{color, objects, text};
use std::marker::PhantomData;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spec {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    pub(crate) unit: Dimension,
    pub(crate) kind: Kind,
    /// How many of the last choices the panel leaves out.
    pub(crate) unlisted_choices: usize,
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
    /// A list of [objects], whose value is its text.
    Objects,
    /// Measurements as `x,y,error;…`, whose value is that text.
    Points,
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
    /// The list of objects, which has an editor of its own.
    Objects,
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
    Gas,
    Recording,
    /// The section for the playlist, which has no parameters.
    Playlist,
    /// Not shown, because the mouse sets it or there is nothing to choose.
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
        unlisted_choices: 0,
        default: "false",
        slider: Slider::None,
        group: Group::Unlisted,
        effect: Effect::View,
    };

    pub(crate) fn accepts_auto(&self) -> bool {
        self.default == "auto"
    }

    /// Describes the accepted values in words.
    pub(crate) fn range(&self) -> String {
        let range = match self.kind {
            Kind::Flag => "true or false".to_owned(),
            Kind::Whole(min, max) => {
                format!("a whole number from {} to {}", text::grouped(min), text::grouped(max))
            }
            Kind::Number(min, max) => {
                format!("a number from {} to {}", text::exact(min), text::exact(max))
            }
            Kind::Choice(names) => names.join(" or "),
            Kind::Color => "a color such as #ff8040".to_owned(),
            Kind::Objects => "a list of objects".to_owned(),
            Kind::Points => "points as x,y,error;…".to_owned(),
            Kind::Text => "text".to_owned(),
        };
        if self.accepts_auto() { format!("auto or {range}") } else { range }
    }

    /// The accepted value nearest to a number, with at most this many significant digits.
    pub(crate) fn nearest(&self, number: f64, digits: usize) -> Value {
        let number = text::rounded(number, digits);
        match self.kind {
            Kind::Whole(min, max) => Value::Whole((number.round() as u64).clamp(min, max)),
            Kind::Number(min, max) => Value::Number(number.clamp(min, max)),
            Kind::Flag | Kind::Choice(_) | Kind::Color | Kind::Objects | Kind::Points | Kind::Text => {
                Value::Auto
            }
        }
    }

    pub(crate) fn parse(&self, typed: &str) -> Result<Value> {
        let typed = typed.trim();
        let word = typed.to_lowercase();
        let value = match self.kind {
            _ if word == "auto" && self.accepts_auto() => Some(Value::Auto),
            Kind::Flag => match word.as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Flag(true)),
                "false" | "off" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Kind::Whole(min, max) => {
                value::whole(&word).filter(|n| (min..=max).contains(n)).map(Value::Whole)
            }
            Kind::Number(min, max) => {
                let number = word.replace('−', "-").parse().ok();
                number.filter(|n| (min..=max).contains(n)).map(Value::Number)
            }
            Kind::Choice(names) => names.iter().find(|&&name| name == word).map(|n| Value::Choice(n)),
            Kind::Color => color::parse(typed).map(|color| Value::Text(color::hex(color))),
            Kind::Objects => Some(Value::Text(objects::text(&objects::parse(typed)?))),
            Kind::Points => value::points(typed).map(|points| Value::of_points(&points)),
            Kind::Text => Some(Value::Text(typed.to_owned())),
        };
        value.ok_or_else(|| {
            let guess = match self.kind {
                Kind::Choice(names) => text::nearest(typed, names),
                _ => None,
            };
            let hint = guess.map(|name| format!("; did you mean \"{name}\"?")).unwrap_or_default();
            let (key, range, typed) = (self.key, self.range(), text::quoted(typed));
            Error::input(format!("{key} must be {range}, not {typed}{hint}"))
        })
    }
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

/// A parameter that is a path. Scene files name it from their own folder.
pub(crate) const FILE: Param<String> = Param::new(Spec {
    key: "bodies",
    label: "Bodies",
    help: "A CSV file to start from, with x, y, z and any of vx, vy, vz, mass, radius, fixed and a color.",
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

/// The other parameter that is a path. Its table is read into another setting when the source opens.
pub(crate) const MEASURED_FILE: Param<String> = Param::new(Spec {
    key: "measured",
    label: "Measured rotation curve",
    help: "A table of radius (kpc), speed and error (km/s), which is read into look.measured.",
    ..FILE.spec
});
