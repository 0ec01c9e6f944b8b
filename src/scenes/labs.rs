//! The labs that are each a model with one scene.

use super::Scene;
use crate::base::units::Units;
use crate::models::bezier::{self, BezierLab};
use crate::models::pendulum::{self, Pendulum};
use crate::models::throw::{self, Throw};

pub(super) const THROW: Scene = Scene {
    name: "throw",
    title: "Thrown ball",
    summary: "The exact parabola beside Euler's steps.",
    to_try: "lengthen the time step, under Physics.",
    thumbnail: thumbnail!("throw"),
    units: Units::SI,
    declare: |common| throw::declare(common).with(&[("camera.elevation", "14"), ("camera.azimuth", "-14")]),
    build: Throw::build,
    from_file: None,
};

pub(super) const BEZIER: Scene = Scene {
    name: "bezier",
    title: "Bézier spline",
    summary: "A ball on a curve whose control points you drag.",
    to_try: "fly along the curve.",
    thumbnail: thumbnail!("bezier"),
    units: Units::NBODY,
    declare: |common| bezier::declare(common).with(&[("camera.elevation", "50"), ("camera.azimuth", "-8")]),
    build: BezierLab::build,
    from_file: None,
};

pub(super) const PENDULUM: Scene = Scene {
    name: "pendulum",
    title: "Spring pendulum",
    summary: "A pendulum on a sprung cart: modes, beats and chaos.",
    to_try: "pull the bob aside, and let go.",
    thumbnail: thumbnail!("pendulum"),
    units: Units::SI,
    declare: |common| pendulum::declare(common).with(&[("camera.elevation", "16"), ("camera.azimuth", "20")]),
    build: Pendulum::build,
    from_file: None,
};
