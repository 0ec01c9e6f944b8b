//! Scenes that open as two sides, alike but for one setting.

use super::{Scene, collision, disk, figure_eight, galaxy};

pub(super) const SOLVERS: Scene = Scene {
    name: "compare-solvers",
    title: "Two laws",
    summary: "A collision: true gravity beside center pull.",
    to_try: "press A, and read each side's force error.",
    thumbnail: thumbnail!("compare-solvers"),
    declare: |common| {
        (collision::SCENE.declare)(common).with(&[("count", "100000"), ("compare", "solver=center")])
    },
    ..collision::SCENE
};

pub(super) const G: Scene = Scene {
    name: "compare-g",
    title: "Twice the G",
    summary: "A galaxy beside one whose G suddenly doubles.",
    to_try: "change B back to G = 1.",
    thumbnail: thumbnail!("compare-g"),
    declare: |common| (galaxy::SCENE.declare)(common).with(&[("g_change", "sudden"), ("compare", "G=2")]),
    ..galaxy::SCENE
};

pub(super) const HALO: Scene = Scene {
    name: "compare-halo",
    title: "Why dark matter",
    summary: "A disk with its dark halo, and without.",
    to_try: "read the rotation curve before B flies apart.",
    thumbnail: thumbnail!("compare-halo"),
    declare: |common| {
        let defaults =
            [("count", "100000"), ("halo_mass", "8"), ("look.rotation", "true"), ("look.radii", "true")];
        (disk::SCENE.declare)(common).with(&defaults).with(&[("compare", "dark_matter=false")])
    },
    ..disk::SCENE
};

pub(super) const INTEGRATORS: Scene = Scene {
    name: "compare-integrators",
    title: "Two integrators",
    summary: "Leapfrog keeps an orbit that explicit Euler loses.",
    to_try: "shorten B's time step.",
    thumbnail: thumbnail!("compare-integrators"),
    declare: |common| {
        let defaults = [
            ("integrator", "leapfrog"),
            ("dt", "0.005"),
            ("camera.zoom", "0.78"),
            ("compare", "integrator=explicit-euler"),
        ];
        (figure_eight::SCENE.declare)(common).with(&defaults)
    },
    ..figure_eight::SCENE
};
