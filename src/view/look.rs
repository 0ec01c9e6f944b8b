//! How a frame is shown, apart from the camera.

use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::{Dimension, Units};

const LOOK: Spec = Spec { group: Group::Look, ..Spec::BASE };
const AMOUNT: Spec =
    Spec { kind: Kind::Number(0.0, 10.0), default: "1", slider: Slider::Linear(0.0, 3.0), ..LOOK };

pub(crate) const LINE_OF_SIGHT: &str = "line-of-sight";

/// The choices of a cloud's color that are derived from more than a body's own numbers.
pub(crate) const DERIVED_COLORS: [&str; 3] = ["object", "density", "age"];

pub(crate) const COLOR: Param<&str> = Param::new(Spec {
    key: "look.color",
    label: "Color",
    help: "The quantity that color shows.",
    kind: Kind::Choice(&["natural", "speed", "mass", "radius"]),
    default: "natural",
    ..LOOK
});
const EXPOSURE: Param<f64> = Param::new(Spec {
    key: "look.exposure",
    label: "Exposure",
    help: "Each stop doubles the light.",
    unit: Dimension::Fixed("stops"),
    kind: Kind::Number(-12.0, 12.0),
    default: "0",
    slider: Slider::Linear(-4.0, 4.0),
    ..LOOK
});
const GLOW: Param<f64> = Param::new(Spec {
    key: "look.glow",
    label: "Glow",
    help: "The diffuse light between the stars.",
    ..AMOUNT
});
const DUST: Param<f64> = Param::new(Spec {
    key: "look.dust",
    label: "Dust",
    help: "How strongly dust darkens and reddens what is behind it.",
    ..AMOUNT
});
pub(crate) const DETAIL: Param<bool> = Param::new(Spec {
    key: "look.detail",
    label: "Drawn detail",
    help: "Draw procedural dust filaments, clusters and nebulae below the simulation's resolution.",
    default: "true",
    ..LOOK
});
pub(crate) const SKY: Param<bool> = Param::new(Spec {
    key: "look.sky",
    label: "Sky",
    help: "A made-up background of faint stars and distant galaxies.",
    default: "true",
    ..LOOK
});
pub(crate) const HALO: Param<bool> =
    Param::new(Spec { key: "look.halo", label: "Dark halo", help: "Show the dark matter.", ..LOOK });
const NAMES: Param<bool> = Param::new(Spec {
    key: "look.names",
    label: "Names",
    help: "Show names and distances.",
    default: "true",
    ..LOOK
});
const BLOOM: Param<f64> =
    Param::new(Spec { key: "look.bloom", label: "Bloom", help: "The halo around bright sources.", ..AMOUNT });
const AXES: Param<bool> = Param::new(Spec {
    key: "look.axes",
    label: "Axes",
    help: "Show the directions x, y and z from the center.",
    ..LOOK
});
const SCALE_BAR: Param<bool> = Param::new(Spec {
    key: "look.scale_bar",
    label: "Scale bar",
    help: "Show a scale bar, true at the camera's pivot.",
    ..LOOK
});
pub(crate) const CENTER: Param<bool> = Param::new(Spec {
    key: "look.center",
    label: "Center of mass",
    help: "Mark the center of mass.",
    ..LOOK
});

pub(crate) const PRESENT: Param<bool> = Param::new(Spec {
    key: "look.present",
    label: "Presentation mode",
    help: "For a projector: large text, thick lines and lifted blacks.",
    ..LOOK
});
const THEME: Param<&str> = Param::new(Spec {
    key: "look.theme",
    label: "Theme",
    help: "Light is for print and bright rooms.",
    kind: Kind::Choice(&["dark", "light"]),
    default: "dark",
    ..LOOK
});

pub(crate) const BOARD: Param<bool> = Param::new(Spec {
    key: "look.board",
    label: "Equations and plots",
    help: "Show the equations and the plots.",
    default: "true",
    ..LOOK
});
pub(crate) const SELECTED: Param<u64> = Param::new(Spec {
    key: "look.selected",
    label: "Selection",
    help: "The number of the body or point that is selected, or 0 for none.",
    kind: Kind::Whole(0, u32::MAX as u64),
    default: "0",
    ..Spec::BASE
});
pub(crate) const HELD: Param<bool> = Param::new(Spec {
    key: "look.held",
    label: "Held",
    help: "Show predicted paths, as during a drag.",
    ..Spec::BASE
});
pub(crate) const FOLLOW: Param<u64> = Param::new(Spec {
    key: "camera.follow",
    label: "Follow",
    help: "The number of the body that the camera follows, or 0 for none. Trails and arrows are then \
           as seen from that body.",
    ..SELECTED.spec
});

pub(crate) const FIT: Param<&str> = Param::new(Spec {
    key: "camera.fit",
    label: "Fill the picture",
    help: "Keep the stars and their tails fitted to the picture. Narrow means only in upright or square videos.",
    kind: Kind::Choice(&["narrow", "always", "never"]),
    default: "narrow",
    group: Group::Camera,
    ..Spec::BASE
});
pub(crate) const ROLL: Param<Option<f64>> = Param::new(Spec {
    key: "camera.roll",
    label: "Roll",
    help: "Turns the picture about the line of sight. Auto turns an upright or square video if that fills it better.",
    unit: Dimension::Fixed("°"),
    kind: Kind::Number(-360.0, 360.0),
    default: "auto",
    slider: Slider::Linear(-90.0, 90.0),
    group: Group::Camera,
    ..Spec::BASE
});

pub(crate) const READOUT: Param<bool> = Param::new(Spec {
    key: "look.readout",
    label: "Time, count and G",
    help: "Show the time and the main sliders' values.",
    group: Group::Recording,
    ..LOOK
});
pub(crate) const CLOCK: Param<bool> = Param::new(Spec {
    key: "look.clock",
    label: "Clock",
    help: "Show a large clock.",
    group: Group::Recording,
    ..LOOK
});

/// Declared only by scenes of galaxies.
pub(crate) const REAL_UNITS: Param<bool> = Param::new(Spec {
    key: "look.real_units",
    label: "Real units",
    help: "Display Myr, kpc, km/s and solar masses, scaled to the Milky Way.",
    ..LOOK
});

pub(crate) const CAPTION: Param<String> = Param::new(Spec {
    key: "look.caption",
    label: "Caption",
    help: "A caption, which also titles saved plots.",
    kind: Kind::Text,
    default: "",
    group: Group::Recording,
    ..LOOK
});

pub(crate) const PARAMS: [Spec; 12] = [
    COLOR.spec,
    THEME.spec,
    EXPOSURE.spec,
    GLOW.spec,
    BLOOM.spec,
    AXES.spec,
    SCALE_BAR.spec,
    CENTER.spec,
    PRESENT.spec,
    CLOCK.spec,
    READOUT.spec,
    CAPTION.spec,
];
/// The keys that affect only stars.
pub(crate) const OF_STARS: [&str; 3] = [COLOR.spec.key, GLOW.spec.key, BLOOM.spec.key];
/// Matters of taste, which the window remembers from one launch to the next.
pub(crate) const REMEMBERED: [Spec; 5] = [THEME.spec, BLOOM.spec, AXES.spec, SCALE_BAR.spec, CENTER.spec];
/// The color parameter of a generated cloud. A data file declares its own, with its columns to choose from.
pub(crate) const COLOR_PARAM: Spec = Spec {
    help: "The quantity that color shows. Line-of-sight is the radial velocity, red when receding.",
    kind: Kind::Choice(&["natural", "speed", "mass", "radius", LINE_OF_SIGHT, "object", "density", "age"]),
    ..COLOR.spec
};
/// The starts of the keys that a data file has for each type of body.
pub(crate) const SHOW: &str = "look.show.";
pub(crate) const TINT: &str = "look.tint.";
/// Declared only by scenes that have dust.
pub(crate) const DUST_PARAM: Spec = DUST.spec;
/// Declared only by scenes whose frames have labels.
pub(crate) const NAMES_PARAM: Spec = NAMES.spec;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Look {
    pub(crate) exposure_stops: f64,
    pub(crate) glow: f64,
    pub(crate) dust: f64,
    pub(crate) bloom: f64,
    pub(crate) sky: bool,
    pub(crate) names: bool,
    pub(crate) axes: bool,
    pub(crate) scale_bar: bool,
    pub(crate) center_marker: bool,
    pub(crate) plot_panel: bool,
    pub(crate) present: bool,
    pub(crate) is_light: bool,
    pub(crate) roll_deg: f64,
    /// The choice of [`FIT`].
    pub(crate) fit: &'static str,
}

impl Look {
    pub(crate) fn of(settings: &Settings) -> Self {
        Self {
            exposure_stops: settings.get(&EXPOSURE),
            glow: settings.get(&GLOW),
            dust: settings.find(&DUST).unwrap_or(0.0),
            sky: settings.is_on(&SKY),
            bloom: settings.get(&BLOOM),
            names: settings.is_on(&NAMES),
            axes: settings.get(&AXES),
            scale_bar: settings.get(&SCALE_BAR),
            center_marker: settings.get(&CENTER),
            plot_panel: settings.find(&BOARD).unwrap_or(true),
            present: settings.get(&PRESENT),
            is_light: settings.get(&THEME) == "light",
            roll_deg: settings.find(&ROLL).flatten().unwrap_or(0.0),
            fit: settings.find(&FIT).unwrap_or("never"),
        }
    }
}

/// The units in which a source that has its `own` is shown.
pub(crate) fn shown_units(own: Units, settings: &Settings) -> Units {
    if settings.is_on(&REAL_UNITS) { own.real() } else { own }
}
