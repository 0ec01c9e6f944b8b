//! One large particle in the gas. Its mean-square displacement is ballistic at first, then grows as 6Dt, and levels off
//! at the size of the room.

use super::{Lesson, LessonRun, Row, Start};
use crate::base::color::Srgb;
use crate::base::error::{Error, Result};
use crate::base::params::{Group, Kind, Param, Settings, Slider, Spec};
use crate::base::units::Dimension;
use crate::models::scenery::{GOLD, WHITE, shares};
use crate::models::spheres::Spheres;
use crate::models::spheres::params::{self, SHAPE};
use crate::physics::hard_spheres::sphere::{MotionState, Sphere};
use crate::view::figure::{LineStyle, Pen};
use crate::view::frame::Frame;
use crate::view::plot_panel::{Axis, Block, Curve, CurveStyle, Plot, live};
use glam::DVec3;
use std::f64::consts::{PI, TAU};

pub(crate) static LESSON: Lesson = Lesson {
    start,
    steer: |_, _| (None, f64::INFINITY),
    read: |_, engine, _| engine.sphere(0).position.to_array(),
    interval: 0.02,
    most_rows: 10_000,
    show,
};

const GAS: Srgb = [120, 150, 200];
const TRAIL_SECONDS: f64 = 25.0;
/// The lags that are measured, in readings.
const LAGS: [usize; 14] = [1, 2, 3, 5, 8, 12, 19, 30, 47, 75, 120, 190, 300, 470];
/// A lag is measured once the record is so many times as long.
const LEAST_SPANS: usize = 4;

const MASS: Param<f64> = Param::new(Spec {
    key: "particle_mass",
    label: "Particle's mass",
    help: "Each sphere of the gas has 1 kg.",
    unit: Dimension::Mass,
    kind: Kind::Number(0.1, 1e4),
    default: "8",
    slider: Slider::Log(1.0, 300.0),
    group: Group::Main,
    ..SHAPE
});

const RADIUS: Param<f64> = Param::new(Spec {
    key: "particle_radius",
    label: "Its radius",
    help: "The theory holds while this is well under the gas's mean free path.",
    unit: Dimension::Length,
    kind: Kind::Number(1e-3, 100.0),
    default: "0.25",
    slider: Slider::Linear(0.1, 0.6),
    ..MASS.spec
});

pub(crate) fn declare(common: Settings) -> Settings {
    super::declare(common, &[MASS.spec, RADIUS.spec], ["3000", "0.025"])
}

fn start(settings: &Settings) -> Result<Start> {
    let (chamber, radius) = (params::chamber(settings), settings.get(&RADIUS));
    if 2.5 * radius > chamber.size().min_element() {
        return Err(Error::input(
            "the particle has no room to move; lower particle_radius, or make the room larger",
        ));
    }
    let (position, mass) = (chamber.low.midpoint(chamber.high), settings.get(&MASS));
    let spheres = super::gas(
        settings,
        vec![Sphere { position, velocity: DVec3::ZERO, radius, mass, motion_state: MotionState::Flying }],
    )?;
    let colors = (0..spheres.len()).map(|id| if id == 0 { GOLD } else { GAS }).collect();
    Ok((spheres, colors))
}

/// Langevin's equation for the particle, with the friction of a thin gas (Epstein, 1924).
struct Langevin {
    diffusivity: f64,
    /// The time over which the particle forgets its velocity.
    coasting_time: f64,
    /// The sides of the box that its center stays in.
    reach: DVec3,
}

impl Langevin {
    fn of(model: &Spheres) -> Self {
        let (Sphere { mass, radius, .. }, size) = (model.engine.sphere(0), model.engine.chamber().size());
        let (reach, temperature) = (radius + model.radius, model.gauges.temperature);
        let volume = (size - 2.0 * model.radius).element_product() - 4.0 / 3.0 * PI * reach.powi(3);
        let density = (model.engine.len() - 1) as f64 / volume / (1.0 - super::packing(model, volume));
        let friction = 8.0 / 3.0 * density * reach * reach * (TAU * temperature * mass / (mass + 1.0)).sqrt();
        Self {
            diffusivity: temperature / friction,
            coasting_time: mass / friction,
            reach: size - 2.0 * radius,
        }
    }

    /// The mean square along one axis with no walls (Ornstein and Fürth).
    fn free(&self, lag: f64) -> f64 {
        2.0 * self.diffusivity * (lag + self.coasting_time * (-lag / self.coasting_time).exp_m1())
    }

    /// The mean-square displacement in the room, whose walls fold the free motion back.
    fn confined(&self, lag: f64) -> f64 {
        let along = |side: f64| {
            let orders = (0..200u16).map(|term| f64::from(2 * term + 1) * PI);
            let mode =
                |order: f64| -(-0.5 * (order / side).powi(2) * self.free(lag)).exp_m1() / order.powi(4);
            16.0 * side * side * orders.map(mode).sum::<f64>()
        };
        self.reach.map(along).element_sum()
    }
}

fn place(row: &Row) -> DVec3 {
    DVec3::from_slice(&row[1..])
}

/// The mean lag and the mean-square displacement over all pairs of readings that are so many apart.
fn displacement(rows: &[Row], apart: usize) -> [f64; 2] {
    let pairs = rows.iter().zip(&rows[apart..]);
    let sums = pairs.fold([0.0; 2], |[lag, square], (from, to)| {
        [lag + to[0] - from[0], square + place(from).distance_squared(place(to))]
    });
    sums.map(|sum| sum / (rows.len() - apart) as f64)
}

fn show(model: &Spheres, run: &LessonRun, time: f64, frame: &mut Frame) {
    let (rows, theory) = (run.recent_rows(), Langevin::of(model));
    let trail = rows.iter().filter(|row| (0.0..TRAIL_SECONDS).contains(&(time - row[0])));
    let head = frame.center + frame.home_radius * frame.room.balls[0].center.as_dvec3();
    let trail =
        trail.map(|row| (place(row), (1.0 - (time - row[0]) / TRAIL_SECONDS) as f32)).chain([(head, 1.0)]);
    frame.figure.fading_line(Pen::new(LineStyle::Trail, 2.4, GOLD), trail);

    frame.plot_panel.push(Block::Equations(vec![
        "<r^{2}> = 6D (t − τ (1 − e^{−t/τ}))".to_owned(),
        format!("D = kT/ζ = {} m^{{2}}/s", live(theory.diffusivity)),
        format!("τ = M/ζ = {} s", live(theory.coasting_time)),
    ]));
    let measured = LAGS
        .into_iter()
        .filter(|apart| LEAST_SPANS * apart < rows.len())
        .map(|apart| displacement(rows, apart));
    let over_lags = |of: &dyn Fn(f64) -> f64| {
        Vec::from_iter(shares(40).map(|share| LESSON.interval * 600f64.powf(share)).map(|lag| [lag, of(lag)]))
    };
    let curves = vec![
        Curve::new("measured", GOLD, measured).styled(CurveStyle::Markers),
        Curve::theory("in this room", WHITE, over_lags(&|lag| theory.confined(lag))),
        Curve::theory("with no walls", GAS, over_lags(&|lag| 3.0 * theory.free(lag))),
    ];
    let [x, y] =
        [Axis::new("lag t", "s"), Axis::new("Mean-square displacement", "m²")].map(Axis::logarithmic);
    frame.plot_panel.push(Plot::new("displacement", x, y, curves).into());
}
