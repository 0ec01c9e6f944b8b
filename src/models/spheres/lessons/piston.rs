//! A piston compresses the gas. No heat leaves, so a slow stroke follows the adiabat.

use super::{Lesson, LessonRun, PRELUDE, Row};
use crate::base::color::Srgb;
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::scenery::{BLUE, CORAL, GOLD, STEEL, WHITE};
use crate::models::spheres::Spheres;
use crate::models::spheres::params::LIVE;
use crate::physics::hard_spheres::barrier::Barrier;
use crate::physics::hard_spheres::engine::Engine;
use crate::view::figure::{Finish, Pen, Size};
use crate::view::frame::Frame;
use crate::view::plot_panel::{Axis, Block, Curve, CurveStyle, Plot, live};
use glam::DVec3;
use std::f64::consts::PI;

pub(crate) static LESSON: Lesson = Lesson {
    start: |settings| Ok((super::gas(settings, Vec::new())?, Vec::new())),
    steer,
    read,
    interval: 0.75,
    most_rows: 120,
    show,
};

/// The piston stops where the spheres would fill this share of what is left, short of jamming.
const DENSEST: f64 = 0.35;
/// The ratio of the heat capacities of smooth spheres.
const GAMMA: f64 = 5.0 / 3.0;
/// The theoretical curves have so many parts.
const PARTS: u8 = 40;

const PISTON: Param<f64> = Param::new(Spec {
    key: "piston",
    label: "Piston",
    help: "The piston's target volume, as a share of the room's.",
    kind: Kind::Number(0.05, 1.0),
    default: "0.5",
    slider: Slider::Linear(0.2, 1.0),
    group: Group::Main,
    ..LIVE
});

const SPEED: Param<f64> = Param::new(Spec {
    key: "piston_speed",
    label: "Its speed",
    help: "The piston's speed. A fast stroke is irreversible.",
    unit: Dimension::Speed,
    kind: Kind::Number(1e-3, 100.0),
    default: "0.2",
    slider: Slider::Log(0.05, 10.0),
    ..PISTON.spec
});

pub(crate) fn declare(common: Settings) -> Settings {
    super::declare(common, &[PISTON.spec, SPEED.spec], ["3000", "0.035"]).with(&[("start_speed", "5")])
}

fn steer(run: &LessonRun, engine: &Engine) -> (Option<Barrier>, f64) {
    let (chamber, time, radius) = (engine.chamber(), engine.time(), engine.sphere(0).radius);
    let (size, position) =
        (chamber.size(), engine.barrier().map_or(chamber.high.x, |piston| piston.position(time)));
    let jammed = (engine.len() as f64 * 4.0 / 3.0 * PI * radius.powi(3) / DENSEST / (size.y * size.z))
        .max(6.0 * radius);
    let goal = chamber.low.x + (run.settings.get(&PISTON) * size.x).max(jammed).min(size.x);
    let arrival = time + (goal - position).abs() / run.settings.get(&SPEED);
    let (velocity, until) = match time < run.started + PRELUDE {
        true => (0.0, run.started + PRELUDE),
        false if arrival <= time || (goal - position).abs() < 1e-9 * size.x => (0.0, f64::INFINITY),
        false => (run.settings.get(&SPEED).copysign(goal - position), arrival),
    };
    (Some(Barrier::Piston { position, velocity, time }), until)
}

/// The volume, the walls' impulse and kT.
fn read(_: &LessonRun, engine: &Engine, _: &[Srgb]) -> [f64; 3] {
    let motion: f64 = engine.unordered().map(|sphere| sphere.mass * sphere.velocity.length_squared()).sum();
    [engine.volume_and_area()[0], engine.wall_impulse, motion / (3.0 * engine.len() as f64)]
}

/// The mean volume, pressure and kT between two readings.
fn between([[t0, v0, i0, kt0], [t1, v1, i1, kt1]]: [Row; 2]) -> [f64; 3] {
    [v0.midpoint(v1), (i1 - i0) / (t1 - t0), kt0.midpoint(kt1)]
}

/// PV/NkT on the walls across each axis, for spheres that take room from each other and along the walls.
fn compressibilities(model: &Spheres, volume: f64) -> (DVec3, DVec3) {
    let size = model.engine.chamber().size();
    let (size, packing) = (size.with_x(volume / (size.y * size.z)), super::packing(model, volume));
    ((1.0 + 4.0 * packing * super::contact_correlation(packing)) * size / (size - 2.0 * model.radius), size)
}

/// The same, averaged over the walls by their area.
fn compressibility(model: &Spheres, volume: f64) -> f64 {
    let (factors, size) = compressibilities(model, volume);
    (factors / size).element_sum() / size.recip().element_sum()
}

/// The volume, the pressure and kT of a slow stroke from a start to the `least` volume. The work on the piston is
/// (3/2) N d(kT), which for points gives kT ∝ V^(−2/3).
fn adiabat(model: &Spheres, [full, start]: [f64; 2], least: f64) -> Vec<[f64; 3]> {
    let (ratio, mut temperature) = ((least / full).powf(1.0 / f64::from(PARTS)), start);
    let state = |part: u8| {
        let volume = full * ratio.powi(part.into());
        let state = [
            volume,
            compressibility(model, volume) * model.engine.len() as f64 * temperature / volume,
            temperature,
        ];
        temperature *= ratio.powf((1.0 - GAMMA) * compressibilities(model, volume * ratio.sqrt()).0.x);
        state
    };
    (0..=PARTS).map(state).collect()
}

fn show(model: &Spheres, run: &LessonRun, time: f64, frame: &mut Frame) {
    let chamber = model.engine.chamber();
    let x = model.engine.barrier().map_or(chamber.high.x, |piston| piston.position(time).min(chamber.high.x));
    super::pane(chamber, x, &mut frame.figure);
    let (hub, radius) = (DVec3::new(x, 0.0, chamber.high.z / 2.0), 0.025 * chamber.size().min_element());
    frame.figure.line(Pen::tube(radius, STEEL), [hub, hub.with_x(chamber.high.x + 4.0 * radius)]);
    frame.figure.ball(hub, Size::World(2.2 * radius), STEEL, Finish::Glossy);

    let (count, [_, full, _, start]) = (model.engine.len() as f64, run.rows[0]);
    let states = Vec::from_iter(run.recent_rows().array_windows().copied().map(between));
    let mut lines = vec!["Ideal gas:  P V = N kT,  P V^{5/3} is constant".to_owned()];
    if let Some(&[volume, pressure, temperature]) = states.last() {
        let [work, heat] = [pressure * volume, count * temperature].map(|joules| live(joules / 1000.0));
        lines.push(format!("P V = {work} kJ,   N kT = {heat} kJ"));
        let (ratio, expected) = (pressure * volume / (count * temperature), compressibility(model, volume));
        lines.push(format!("P V / N kT = «{ratio:.2}»; for this radius {expected:.2}"));
    }
    lines.resize(3, String::new());
    frame.plot_panel.push(Block::Equations(lines));

    let least =
        states.iter().map(|state| state[0]).fold(run.settings.get(&PISTON) * full, f64::min).min(0.8 * full);
    let adiabat = adiabat(
        model,
        [full, start],
        least.max(0.2 * full).max(full * super::packing(model, full) / DENSEST).min(full),
    );
    let curves = |column: usize| {
        let of = |states: &[[f64; 3]]| Vec::from_iter(states.iter().map(|state| [state[0], state[column]]));
        vec![
            Curve::new("measured", GOLD, of(&states)).styled(CurveStyle::Markers),
            Curve::theory("adiabat", WHITE, of(&adiabat)),
        ]
    };
    let ideal = |name: &str, color: Srgb, at_full: f64, power: f64| {
        Curve::theory(
            name,
            color,
            adiabat.iter().map(|&[volume, ..]| [volume, at_full * (full / volume).powf(power)]),
        )
    };
    let ([mut pressures, mut temperatures], pressure) = ([1, 2].map(curves), count * start / full);
    pressures.extend([
        ideal("ideal adiabat", BLUE, pressure, GAMMA),
        ideal("ideal isotherm", CORAL, pressure, 1.0),
    ]);
    temperatures.push(ideal("ideal adiabat", BLUE, start, GAMMA - 1.0));
    frame
        .plot_panel
        .push(Plot::new("pressure", Axis::new("V", "m³"), Axis::new("Pressure", "Pa"), pressures).into());
    frame.plot_panel.push(
        Plot::new("temperature", Axis::new("V", "m³"), Axis::new("Temperature kT", "J"), temperatures).into(),
    );
}
