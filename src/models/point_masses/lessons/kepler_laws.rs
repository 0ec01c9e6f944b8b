//! Kepler's three laws, with four massless planets that do not disturb each other.

use super::{Lesson, MAIN, planet};
use crate::base::error::Result;
use crate::base::params::{Kind, Param, Settings, Slider, Spec};
use crate::models::keys::G;
use crate::models::point_masses::{Setup, kepler_laws, plot_panel};
use crate::models::scenery::{BLUE, CORAL, MINT, VIOLET};
use crate::view::plot_panel::Block;

static LESSON: Lesson = Lesson {
    write: |moment, plot_panel| {
        let lines = plot_panel::selection(moment);
        plot_panel.push(Block::Equations(if lines.is_empty() {
            vec!["Click a planet to measure it.".to_owned()]
        } else {
            lines
        }));
        kepler_laws::write(moment, plot_panel);
    },
    draw: |_, _| {},
    next_burn: |_, _| None,
};

const ECCENTRICITY: Param<f64> = Param::new(Spec {
    key: "eccentricity",
    label: "Eccentricity",
    help: "Planet B's eccentricity, at a = 1 AU.",
    kind: Kind::Number(0.0, 0.99),
    default: "0.6",
    slider: Slider::Linear(0.0, 0.9),
    ..MAIN
});

pub(crate) fn declare(common: Settings) -> Settings {
    super::declare(common, &[ECCENTRICITY.spec]).with(&[
        ("speed", "0.25"),
        ("look.selected", "3"),
        ("look.areas", "true"),
        ("look.third_law", "true"),
        ("look.orbits", "true"),
        ("look.trail", "0.25"),
    ])
}

pub(crate) fn setup(settings: &Settings) -> Result<Setup> {
    let g = settings.get(&G);
    let planets = [
        ("A", CORAL, planet(g, [0.65, 0.1, 200.0, 30.0])?),
        ("B", BLUE, planet(g, [1.0, settings.get(&ECCENTRICITY), 0.0, 0.0])?),
        ("C", MINT, planet(g, [1.3, 0.25, 170.0, 140.0])?),
        ("D", VIOLET, planet(g, [1.6, 0.1, 40.0, 80.0])?),
    ];
    Ok(super::setup(&LESSON, &planets, [1.75, 0.7], settings))
}
