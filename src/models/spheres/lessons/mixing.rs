//! Two gases on the two sides of a divider, which mix by diffusion when it is lifted.

use super::{Lesson, LessonRun, PRELUDE, Start};
use crate::base::color::Srgb;
use crate::base::error::Result;
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::scenery::{WHITE, shares};
use crate::models::spheres::Spheres;
use crate::models::spheres::params::{LIVE, SHAPE};
use crate::physics::hard_spheres::barrier::Barrier;
use crate::physics::hard_spheres::engine::Engine;
use crate::view::frame::Frame;
use crate::view::plot_panel::{Axis, Block, Curve, Plot, live};
use std::f64::consts::{PI, TAU};

pub(crate) static LESSON: Lesson = Lesson { start, steer, read, interval: 0.1, most_rows: 1200, show };

/// The gas that starts on the left, and the one on the right.
const BLUE: Srgb = [60, 140, 250];
const ORANGE: Srgb = [250, 150, 40];
const BINS: usize = 16;
/// The terms of the Fourier series that are summed.
const TERMS: u16 = 200;

const DIVIDER: Param<bool> = Param::new(Spec {
    key: "divider",
    label: "Hold the divider",
    help: "Keeps the divider in, or puts it back. Otherwise it lifts after two seconds.",
    group: Group::Main,
    ..LIVE
});

const MASS_RATIO: Param<f64> = Param::new(Spec {
    key: "mass_ratio",
    label: "Orange mass",
    help: "The mass of an orange sphere, where a blue one has 1 kg. Both gases start at the same temperature.",
    unit: Dimension::Mass,
    kind: Kind::Number(0.01, 100.0),
    default: "2",
    slider: Slider::Log(0.1, 10.0),
    group: Group::Main,
    ..SHAPE
});

pub(crate) fn declare(common: Settings) -> Settings {
    super::declare(common, &[MASS_RATIO.spec, DIVIDER.spec], ["3000", "0.065"])
}

fn start(settings: &Settings) -> Result<Start> {
    let (mut spheres, mass) = (super::gas(settings, Vec::new())?, settings.get(&MASS_RATIO));
    for sphere in spheres.iter_mut().filter(|sphere| sphere.position.x >= 0.0) {
        (sphere.mass, sphere.velocity) = (mass, sphere.velocity / mass.sqrt());
    }
    let colors = spheres.iter().map(|sphere| if sphere.position.x < 0.0 { BLUE } else { ORANGE }).collect();
    Ok((spheres, colors))
}

fn steer(run: &LessonRun, engine: &Engine) -> (Option<Barrier>, f64) {
    let (lift, is_held) = (run.started + PRELUDE, run.settings.get(&DIVIDER));
    let is_early = engine.time() < lift;
    ((is_held || is_early).then_some(Barrier::Divider), if is_early { lift } else { f64::INFINITY })
}

/// The x of each blue sphere.
fn blue<'a>(engine: &'a Engine, colors: &'a [Srgb]) -> impl Iterator<Item = f64> + Clone + 'a {
    engine.spheres().zip(colors).filter(|&(_, &color)| color == BLUE).map(|(sphere, _)| sphere.position.x)
}

/// The share of the blue spheres that are on the left, and for how long the divider has been out.
fn read(run: &LessonRun, engine: &Engine, colors: &[Srgb]) -> [f64; 3] {
    let share =
        blue(engine, colors).filter(|&x| x < 0.0).count() as f64 / blue(engine, colors).count() as f64;
    let [since, _, open, _] = run.rows.last().copied().unwrap_or_default();
    let opened = (engine.time() - since.max(run.started + PRELUDE)).max(0.0);
    [share, open + if engine.barrier().is_none() { opened } else { 0.0 }, 0.0]
}

/// The coefficient of mutual diffusion, in the first approximation of Chapman and Enskog.
fn diffusivity(model: &Spheres, run: &LessonRun) -> f64 {
    let (diameter, mass) = (2.0 * model.radius, run.settings.get(&MASS_RATIO));
    let volume = (model.engine.chamber().size() - model.radius).element_product();
    let crowding = model.engine.len() as f64 / volume
        * diameter
        * diameter
        * super::contact_correlation(super::packing(model, volume));
    3.0 / (8.0 * crowding) * (model.gauges.temperature * (1.0 + mass) / (TAU * mass)).sqrt()
}

fn show(model: &Spheres, run: &LessonRun, _: f64, frame: &mut Frame) {
    let (chamber, diffusivity) = (model.engine.chamber(), diffusivity(model, run));
    if model.engine.barrier().is_some() {
        super::pane(chamber, 0.0, &mut frame.figure);
    }
    let width = chamber.size().x - model.radius;
    let mixing_time = (width / PI).powi(2) / diffusivity;
    // The diffusion equation's solution is a sum of odd modes, each of which dies down on its own.
    let modes = |open: f64, shape: &dyn Fn(f64) -> f64| -> f64 {
        let orders = (0..TERMS).map(|term| f64::from(2 * term + 1));
        let fading = orders.map(|order| (order, (-order * order * open / mixing_time).exp()));
        0.5 + fading
            .take_while(|&(_, left)| left > 1e-6)
            .map(|(order, left)| left * shape(order))
            .sum::<f64>()
    };
    let rows = run.recent_rows();
    let [now, share, open, _] = rows[rows.len() - 1];
    frame.plot_panel.push(Block::Equations(vec![
        "∂c/∂t = D ∂^{2}c/∂x^{2}".to_owned(),
        format!("D = {} m^{{2}}/s, by Chapman and Enskog", live(diffusivity)),
        format!("Mixing time L^{{2}}/π^{{2}}D = {} s", live(mixing_time)),
        format!("«{:.1}%» of the blue gas is on the left", 100.0 * share),
    ]));

    let on_the_left =
        |open: f64| if open > 0.0 { modes(open, &|order| (2.0 / (order * PI)).powi(2)) } else { 1.0 };
    let curves = vec![
        Curve::new("measured", BLUE, rows.iter().map(|row| [row[0], 100.0 * row[1]])),
        Curve::theory("diffusion", WHITE, rows.iter().map(|row| [row[0], 100.0 * on_the_left(row[2])])),
    ];
    let x = Axis::new("t", "s").spanning(rows[0][0]..=now.max(rows[0][0] + 5.0 * PRELUDE));
    frame.plot_panel.push(
        Plot::new("mixing", x, Axis::new("Blue on the left", "%").spanning(50.0..=100.0), curves).into(),
    );

    let mut counts = [[0.0; 2]; BINS];
    for (sphere, &color) in model.engine.spheres().zip(&model.colors) {
        let bin = ((sphere.position.x - chamber.low.x) / chamber.size().x * BINS as f64) as usize;
        counts[bin.min(BINS - 1)][usize::from(color != BLUE)] += 1.0;
    }
    let profile = |x: f64| match open > 0.0 {
        true => modes(open, &|order| -2.0 / (order * PI) * (order * PI * x / width).sin()),
        false => f64::from(x < 0.0),
    };
    let curves = vec![
        Curve::theory(
            "diffusion",
            WHITE,
            shares(120).map(|share| (share - 0.5) * width).map(|x| [x, 100.0 * profile(x)]),
        ),
        Curve::histogram(
            "measured",
            BLUE,
            [chamber.low.x, chamber.high.x],
            &counts.map(|[blue, orange]| 100.0 * blue / (blue + orange)),
        ),
    ];
    frame.plot_panel.push(
        Plot::new(
            "profile",
            Axis::new("x", "m"),
            Axis::new("Share of blue", "%").spanning(0.0..=100.0),
            curves,
        )
        .into(),
    );
}
