//! The parameters and actions of point masses.

use crate::base::bodies::Bodies;
use crate::base::change::ModelAction;
use crate::base::params::{Effect, Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::keys::{
    CPU_ONLY, DELTA_V, G, G_CHANGE, PAUSE_AT_APSIS, PROGRADE, RETROGRADE, SOFTENING, SOLVER, TOLERANCE,
};
use crate::models::{integrators, scenery};
use crate::physics::ode::Integrator;
use crate::view::look;
use crate::{analysis, appearance};

const SWITCH: Spec = Spec { group: Group::Look, ..Spec::BASE };

pub(super) const START: Param<Option<String>> = Param::new(Spec {
    key: "start",
    label: "Start",
    help: "The bodies to start from, as x,y,z,vx,vy,vz,mass,name;… with or without the names.",
    kind: Kind::Text,
    default: "auto",
    effect: Effect::Live,
    ..Spec::BASE
});
pub(super) const EDITS: Param<Option<String>> = Param::new(Spec {
    key: "edits",
    label: "Edits",
    help: "Actions with their times since the start, such as \"0 add; 2.5 burn 2 0.1\". Any edit by hand joins the \
           list, so Restart makes it again. Auto is the scene's own.",
    ..START.spec
});

pub(super) const RESUME: Param<String> = Param::new(Spec {
    key: "resume",
    label: "Resume",
    help: "Undo sets this to put the bodies back. It has the time since the start, the number of edits until then, \
           and the bodies as in start, with ; between them. It is cleared at once.",
    default: "",
    ..START.spec
});

pub(crate) const TEST_MASS: Param<Option<f64>> = Param::new(Spec {
    key: "test_mass",
    label: "Test particles up to",
    help: "Bodies up to this mass are test particles, unless they have a trail.",
    unit: Dimension::Mass,
    kind: Kind::Number(0.0, 1e60),
    default: "auto",
    group: Group::Physics,
    effect: Effect::Live,
    ..Spec::BASE
});
pub(super) const VELOCITIES: Param<bool> = Param::new(Spec {
    key: "look.velocities",
    label: "Velocity arrows",
    help: "Show all velocities as arrows, which can be dragged.",
    ..SWITCH
});
pub(super) const FORCES: Param<bool> = Param::new(Spec {
    key: "look.forces",
    label: "Force arrows",
    help: "Show net forces, as green arrows of length √F.",
    ..SWITCH
});
pub(super) const ORBITS: Param<bool> = Param::new(Spec {
    key: "look.orbits",
    label: "Kepler orbits",
    help: "Show osculating orbits.",
    ..SWITCH
});
pub(super) const AREAS: Param<bool> = Param::new(Spec {
    key: "look.areas",
    label: "Foci and swept areas",
    help: "For the selected body: both foci, and the areas that it swept in each twelfth of its period.",
    ..SWITCH
});

pub(super) const THIRD_LAW: Param<bool> = Param::new(Spec {
    key: "look.third_law",
    label: "T² against a³",
    help: "Plot T² against a³ for each completed orbit.",
    ..SWITCH
});

pub(super) const PATHS: Param<bool> = Param::new(Spec {
    key: "look.paths",
    label: "Predicted paths",
    help: "Always show predicted paths.",
    ..SWITCH
});
pub(super) const ROTATING: Param<bool> = Param::new(Spec {
    key: "look.rotating",
    label: "Rotating frame",
    help: "Corotate with the two heaviest bodies, or with the followed one and the heaviest other.",
    group: Group::Items,
    ..SWITCH
});

const fn action(
    key: &'static str,
    label: &'static str,
    help: &'static str,
    takes: &'static [&'static str],
) -> ModelAction {
    ModelAction { key, label, help, takes }
}

pub(super) const WEIGH: ModelAction = action("mass", "Mass", "Gives a body this mass.", &["BODY", "MASS"]);
pub(super) const PLACE: ModelAction =
    action("position", "Position", "Puts a body here.", &["BODY", "X", "Y", "Z"]);
pub(super) const AIM: ModelAction =
    action("velocity", "Velocity", "Gives a body this velocity.", &["BODY", "VX", "VY", "VZ"]);
pub(super) const ADD: ModelAction =
    action("add", "Add a body", "Puts a new body on a circle around the rest.", &[]);
pub(super) const REMOVE: ModelAction = action("remove", "Remove", "Takes the selected body away.", &["BODY"]);
pub(super) const ELEMENTS: ModelAction = action(
    "elements",
    "Elements",
    "Puts a body on this orbit about its primary. The angles are in degrees.",
    &["BODY", "A", "E", "INCLINATION", "NODE", "PERIAPSIS", "ANOMALY"],
);
pub(super) const BURN: ModelAction =
    action("burn", "Burn", "Adds this speed along a body's orbit about its primary.", &["BODY", "DV"]);
pub(super) const START_HERE: ModelAction =
    action("start-here", "Start from here", "Makes this moment the one that Restart comes back to.", &[]);
pub(super) const ACTIONS: [ModelAction; 10] =
    [WEIGH, PLACE, AIM, ADD, REMOVE, ELEMENTS, BURN, PROGRADE, RETROGRADE, START_HERE];

pub(crate) fn declare(common: Settings) -> Settings {
    let solver = Spec {
        help: "Direct and tree both sum over all pairs here. Center attracts to the center of mass only.",
        kind: Kind::Choice(&["center", "direct", "tree"]),
        default: "direct",
        ..SOLVER.spec
    };
    let integrator = Spec {
        help: "Auto is adaptive (Gauss–Radau, order 15) up to 100 bodies, and Hermite (order 6) beyond.",
        kind: Kind::Choice(&Integrator::KEYS),
        ..integrators::params::INTEGRATOR.spec
    };
    let softening = Spec { slider: Slider::None, ..SOFTENING.spec };
    let g_change = Spec { default: "sudden", group: Group::Physics, ..G_CHANGE.spec };
    scenery::declare(common)
        .declare(&integrators::params::PARAMS)
        .declare(&[
            integrator,
            softening,
            g_change,
            G.spec,
            solver,
            TOLERANCE.spec,
            CPU_ONLY,
            START.spec,
            EDITS.spec,
            RESUME.spec,
            TEST_MASS.spec,
            DELTA_V.spec,
            PAUSE_AT_APSIS.spec,
        ])
        .declare(&[scenery::TRAIL.spec, VELOCITIES.spec, FORCES.spec, ORBITS.spec, PATHS.spec, ROTATING.spec])
        .declare(&[AREAS.spec, THIRD_LAW.spec])
        .declare(&[look::SELECTED.spec, look::FOLLOW.spec, Spec { label: "Barycenter", ..look::CENTER.spec }])
        .unlist(&[SOLVER.spec.key, TOLERANCE.spec.key, TEST_MASS.spec.key])
}

/// The parameters of point masses that are the rows of a table, if most of them are drawn as a crowd.
pub(crate) fn declare_with_crowd(common: Settings, table: &Bodies) -> Settings {
    let of_stars = Vec::from_iter(
        common.iter().map(|(spec, _)| *spec).filter(|spec| look::OF_STARS.contains(&spec.key)),
    );
    let settings = declare(common).declare(&of_stars).declare(&[TEST_MASS.spec, analysis::DRIFT.spec]);
    appearance::declare(settings, table, false, &[])
        .unlist(&[integrators::params::GHOSTS.spec.key, integrators::params::BUTTERFLY.spec.key])
        .unlist(&[THIRD_LAW.spec.key])
        .with(&[("look.grid", "false"), ("look.board", "false")])
}
