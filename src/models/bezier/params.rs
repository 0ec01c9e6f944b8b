//! The spline's parameters and actions.

use crate::base::change::ModelAction;
use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::integrators::params::DT;
use crate::models::scenery;
use crate::view::look;

const LIVE: Spec = Spec { effect: Effect::Live, ..Spec::BASE };
const SHOWN: Spec = Spec { default: "true", group: Group::Look, ..Spec::BASE };

pub(super) const POINTS: Param<String> = Param::new(Spec {
    key: "points",
    label: "All points",
    help: "The control points, as x,y,z;x,y,z;… Four make a segment, and each three more another.",
    kind: Kind::Text,
    default: "0,0,0;1,2,0;3,2,1;4,0,1",
    group: Group::Items,
    ..LIVE
});
pub(super) const SMOOTH: Param<bool> = Param::new(Spec {
    key: "smooth",
    label: "Keep joins smooth",
    help: "Keep the joins C¹ continuous.",
    group: Group::Items,
    ..LIVE
});
pub(super) const DURATION: Param<f64> = Param::new(Spec {
    key: "duration",
    label: "Duration",
    help: "The time from one end to the other. The ball then comes back the same way.",
    unit: Dimension::Time,
    kind: Kind::Number(1e-9, 1e12),
    default: "6",
    slider: Slider::Log(1.0, 100.0),
    group: Group::Main,
    ..LIVE
});
pub(super) const PACE: Param<&str> = Param::new(Spec {
    key: "pace",
    label: "Even pace in",
    help: "Whether the ball advances evenly in the parameter t or in arc length.",
    kind: Kind::Choice(&["parameter", "distance"]),
    default: "parameter",
    group: Group::Main,
    ..LIVE
});
pub(super) const CONSTRUCTION: Param<bool> = Param::new(Spec {
    key: "look.construction",
    label: "de Casteljau",
    help: "Show de Casteljau's construction.",
    ..SHOWN
});
pub(super) const CURVATURE: Param<bool> = Param::new(Spec {
    key: "look.curvature",
    label: "Tangent and curvature",
    help: "Show the velocity and the osculating circle.",
    ..SHOWN
});

pub(super) const PLACE: ModelAction = ModelAction {
    key: "position",
    label: "Position",
    help: "Puts a control point here.",
    takes: &["POINT", "X", "Y", "Z"],
};
pub(super) const MOVE_BALL: ModelAction = ModelAction {
    key: "ball",
    label: "Ball",
    help: "Puts the ball where the curve is nearest.",
    takes: &["X", "Y", "Z"],
};
pub(super) const ADD: ModelAction = ModelAction {
    key: "add",
    label: "Add a segment",
    help: "Goes on smoothly with three more points.",
    takes: &[],
};
pub(super) const REMOVE: ModelAction =
    ModelAction { key: "remove", label: "Remove the last", help: "Takes the last segment away.", takes: &[] };

pub(crate) fn declare(common: Settings) -> Settings {
    let dt = Spec { help: "The output interval, which changes no result.", ..DT.spec };
    scenery::declare(common)
        .declare(&[DURATION.spec, PACE.spec, POINTS.spec, SMOOTH.spec, dt])
        .declare(&[CONSTRUCTION.spec, CURVATURE.spec, look::SELECTED.spec])
        .with(&[("speed", "1")])
}
