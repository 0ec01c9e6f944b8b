//! An astronomer's measurements of a cloud, as plots. They read a fair sample of the bodies, so their cost does
//! not grow with the count, and nothing is measured while a plot is closed.

mod census;
mod nucleus;
mod rotation;
mod rotation_plot;
mod shape;
mod story;
#[cfg(test)]
mod tests;
mod time_series;

pub(crate) use census::{Census, ForceLaw, Member};
pub(crate) use nucleus::Nucleus;
pub(crate) use story::{Event, EventKind, Story, StorySample};
pub(crate) use time_series::TimeSeries;

use crate::base::color::Srgb;
use crate::base::params::{Group, Kind, MEASURED_FILE, Param, Spec};

const SWITCH: Spec = Spec { group: Group::Measure, ..Spec::BASE };

pub(crate) const ROTATION: Param<bool> = Param::new(Spec {
    key: "look.rotation",
    label: "Rotation curve",
    help: "Plot the rotation curve, and the circular speed of the visible mass.",
    ..SWITCH
});
pub(crate) const MEASURED: Param<Vec<[f64; 3]>> = Param::new(Spec {
    key: "look.measured",
    label: "Measured points",
    help: "Points to lay over the rotation curve, as radius,speed,error;… in kpc and km/s.",
    kind: Kind::Points,
    default: "",
    ..Spec::BASE
});

const DENSITY: Param<bool> = Param::new(Spec {
    key: "look.density",
    label: "Density profile",
    help: "Plot the density in spherical shells.",
    ..SWITCH
});
const RADII: Param<bool> = Param::new(Spec {
    key: "look.radii",
    label: "Lagrangian radii",
    help: "Plot the 10, 50 and 90% Lagrangian radii of the visible mass.",
    ..SWITCH
});
const ARMS: Param<bool> = Param::new(Spec {
    key: "look.arms",
    label: "Arm and bar strength",
    help: "Plot the m = 2 Fourier amplitude of the bar and of the arms.",
    ..SWITCH
});
pub(crate) const DRIFT: Param<bool> = Param::new(Spec {
    key: "look.drift",
    label: "Drift and virial ratio",
    help: "Plot the drifts and the virial ratio in the picture.",
    ..SWITCH
});

/// Declared only by sources that can have gas.
pub(crate) const STAR_FORMATION: Param<bool> = Param::new(Spec {
    key: "look.star_formation",
    label: "Star formation rate",
    help: "Plot the star formation rate.",
    ..SWITCH
});

/// The plots that need only the bodies, and no forces.
pub(crate) const PARAMS: [Spec; 6] =
    [ROTATION.spec, MEASURED_FILE.spec, MEASURED.spec, DENSITY.spec, RADII.spec, ARMS.spec];

const WHITE: Srgb = [235, 238, 245];
const BLUE: Srgb = [120, 175, 255];
const GOLD: Srgb = [255, 200, 110];
const VIOLET: Srgb = [185, 145, 255];
const GREEN: Srgb = [120, 225, 160];
const RED: Srgb = [255, 125, 120];

const PINK: Srgb = [255, 150, 225];

const CYAN: Srgb = [110, 225, 240];
