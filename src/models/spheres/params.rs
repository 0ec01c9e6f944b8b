//! The room's parameters and actions, and what `auto` makes of them.

use crate::base::change::ModelAction;
use crate::base::params::{Effect, FILE, Group, Kind, Param, Settings, Slider, Spec};
use crate::base::text;
use crate::base::units::Dimension;
use crate::models::throw;
use crate::physics::hard_spheres::sphere::RoomBounds;
use crate::view::look;
use glam::DVec3;

pub(super) const LIVE: Spec = Spec { effect: Effect::Live, ..Spec::BASE };
pub(super) const SHAPE: Spec = Spec { group: Group::Shape, effect: Effect::Reform, ..Spec::BASE };
const SIDE: Spec = Spec {
    unit: Dimension::Length,
    kind: Kind::Number(0.01, 10_000.0),
    slider: Slider::Linear(1.0, 10.0),
    ..SHAPE
};

pub(super) const USUAL_COUNT: usize = 400;
pub(super) const MOST_FIXED: u64 = 100;
pub(super) const MOST_SPHERES: usize = 10_000_000;
/// The radius at `radius = auto` up to the default count, relative to the side of a cube with the room's volume.
const USUAL_RADIUS: f64 = 0.0225;
/// A radius under this share of the room's longest side is lost in the round-off of its position.
pub(super) const FINEST: f64 = 1e-6;
pub(super) const FASTEST: f64 = 1e6;

pub(super) const COUNT: Param<Option<u64>> = Param::new(Spec {
    key: "count",
    label: "Spheres",
    help: "How many spheres move. Auto is 400, or as many as the bodies file has.",
    kind: Kind::Whole(1, MOST_SPHERES as u64),
    default: "auto",
    slider: Slider::Log(10.0, 1e6),
    group: Group::Main,
    ..LIVE
});
pub(super) const GRAVITY: Param<f64> =
    Param::new(Spec { group: Group::Main, effect: Effect::Live, ..throw::GRAVITY.spec });
const RESTITUTION: Param<f64> = Param::new(Spec {
    key: "restitution",
    label: "Restitution",
    help: "The coefficient of restitution. 1 is elastic.",
    kind: Kind::Number(0.0, 1.0),
    default: "1",
    slider: Slider::Linear(0.0, 1.0),
    group: Group::Main,
    ..LIVE
});
pub(super) const RADIUS: Param<Option<f64>> = Param::new(Spec {
    key: "radius",
    label: "Radius",
    help: "The largest moving sphere's radius. Auto shrinks with the count.",
    unit: Dimension::Length,
    kind: Kind::Number(1e-8, 5000.0),
    default: "auto",
    slider: Slider::Log(0.005, 0.5),
    ..SHAPE
});
pub(super) const SPREAD: Param<f64> = Param::new(Spec {
    key: "radius_spread",
    label: "Spread of radii",
    help: "The largest radius over the smallest. Mass goes with volume, and the largest has 1 kg.",
    kind: Kind::Number(1.0, 100.0),
    default: "1",
    slider: Slider::Linear(1.0, 5.0),
    ..SHAPE
});
pub(super) const FIXED: Param<u64> = Param::new(Spec {
    key: "fixed",
    label: "Fixed spheres",
    help: "How many large spheres stand on the floor. A bodies file has its own instead.",
    kind: Kind::Whole(0, MOST_FIXED),
    default: "3",
    slider: Slider::Linear(0.0, 8.0),
    ..SHAPE
});
pub(super) const START_SPEED: Param<f64> = Param::new(Spec {
    key: "start_speed",
    label: "Speed at the start",
    help: "The rms speed that the spheres are given.",
    unit: Dimension::Speed,
    kind: Kind::Number(0.0, 1000.0),
    default: "4",
    slider: Slider::Linear(0.0, 10.0),
    ..SHAPE
});
const SIDES: [Param<f64>; 3] = [
    Param::new(Spec {
        key: "width",
        label: "Width",
        help: "The room spans half of this to each side in x.",
        default: "6",
        ..SIDE
    }),
    Param::new(Spec {
        key: "depth",
        label: "Depth",
        help: "The room spans half of this to each side in y.",
        default: "5",
        ..SIDE
    }),
    Param::new(Spec {
        key: "height",
        label: "Height",
        help: "From the floor at z = 0 to the ceiling.",
        default: "3",
        ..SIDE
    }),
];
pub(super) const SEED: Param<u64> =
    Param::new(Spec { help: "The random seed.", ..crate::models::keys::SEED.spec });
pub(super) const DT: Param<Option<f64>> = Param::new(Spec {
    key: "dt",
    label: "Interval",
    help: "The output interval, which changes no result.",
    unit: Dimension::Time,
    kind: Kind::Number(1e-9, 1e9),
    default: "auto",
    slider: Slider::Around(30.0),
    group: Group::Physics,
    ..LIVE
});

const SWITCH: Spec = Spec { default: "true", group: Group::Look, ..Spec::BASE };
pub(super) const COLOR: Param<Option<&str>> = Param::new(Spec {
    key: "look.color",
    label: "Color",
    help: "Whether a sphere's color shows its speed, or is its own. Auto is its own if a file or a lesson gives it one.",
    kind: Kind::Choice(&["speed", "natural"]),
    default: "auto",
    ..SWITCH
});

pub(super) const FLASH: Param<bool> = Param::new(Spec {
    key: "look.flash",
    label: "Flash on impact",
    help: "A sphere lights up for a moment when it hits something.",
    default: "false",
    ..SWITCH
});
pub(super) const SHADOWS: Param<bool> = Param::new(Spec {
    key: "look.shadows",
    label: "Shadows",
    help: "Soft shadows and ambient occlusion.",
    ..SWITCH
});
pub(super) const REFLECTIONS: Param<bool> = Param::new(Spec {
    key: "look.reflections",
    label: "Reflections",
    help: "Reflections in the spheres and the floor.",
    ..SWITCH
});

pub(super) const SHAKE: ModelAction = ModelAction {
    key: "shake",
    label: "Shake the room",
    help: "Jolts the room, which throws every sphere up and to one side.",
    takes: &[],
};
pub(super) const TOSS: ModelAction = ModelAction {
    key: "toss",
    label: "Throw one in",
    help: "Throws a sphere in from above. A click in the room throws one at that place.",
    takes: &[],
};
pub(super) const THROW: ModelAction = ModelAction {
    key: "throw",
    label: "Throw",
    help: "Adds a sphere with this velocity, at the first free place on its way from here.",
    takes: &["X", "Y", "Z", "VX", "VY", "VZ"],
};

pub(crate) fn declare(common: Settings) -> Settings {
    declare_room(common, &[COUNT.spec, GRAVITY.spec, RESTITUTION.spec, RADIUS.spec, SPREAD.spec, FIXED.spec])
        .declare(&[FILE.spec])
}

/// The parameters of any room, after those of its own.
pub(super) fn declare_room(common: Settings, own: &[Spec]) -> Settings {
    let plot_panel = Spec {
        label: "Figures and plots",
        help: "Show the collision rate, the energy and the histograms.",
        ..look::BOARD.spec
    };
    common
        .declare(own)
        .declare(&SIDES.map(|side| side.spec))
        .declare(&[START_SPEED.spec, SEED.spec, DT.spec])
        .declare(&[COLOR.spec, FLASH.spec, SHADOWS.spec, REFLECTIONS.spec, plot_panel])
        .unlist(&look::OF_STARS[1..])
        .with(&[("speed", "1")])
}

pub(super) fn chamber(settings: &Settings) -> RoomBounds {
    let [width, depth, height] = SIDES.map(|side| settings.get(&side));
    let corner = DVec3::new(width / 2.0, depth / 2.0, 0.0);
    // A lesson has a weightless and elastic gas.
    let (gravity, restitution) =
        (settings.find(&GRAVITY).unwrap_or(0.0), settings.find(&RESTITUTION).unwrap_or(1.0));
    RoomBounds { low: DVec3::ZERO - corner, high: corner.with_z(height), gravity, restitution }
}

/// Beyond the usual count, auto keeps the share of the room that they fill.
pub(super) fn radius(settings: &Settings, count: usize) -> f64 {
    settings.get(&RADIUS).unwrap_or_else(|| {
        let size = chamber(settings).size();
        let volume = size.element_product() * USUAL_COUNT as f64 / count.max(USUAL_COUNT) as f64;
        text::rounded((USUAL_RADIUS * volume.cbrt()).min(0.2 * size.min_element()), 2)
    })
}

/// Short enough that a sphere has about one event in it.
pub(super) fn dt(settings: &Settings, count: usize) -> f64 {
    settings.get(&DT).unwrap_or_else(|| text::round_below(0.021 * (5000.0 / count.max(5000) as f64).sqrt()))
}
