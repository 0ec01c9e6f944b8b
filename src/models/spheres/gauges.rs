//! What is measured as the room runs, and its board: the collision rate, the energy, and the histograms.

use super::engine::Engine;
use super::sphere::Sphere;
use crate::board::{Axis, Bars, Block, Board, Curve, Plot, live};
use crate::error::Result;
use crate::models::scenery::{BLUE, CORAL, GOLD, MINT, WHITE};
use crate::state::State;
use crate::text;
use std::f64::consts::PI;

const BINS: usize = 24;
/// The histograms are of at most so many spheres.
const SAMPLE: usize = 20_000;
/// In seconds: the time between two readings, and that over which one fades.
const TICK: f64 = 0.019;
const MEMORY: f64 = 0.6;
/// A reading's weight is at least that of so many spheres, since more need less smoothing.
const SMOOTH: f64 = 40_000.0;

/// Running means. All its parts are numbers, so that it is saved as one column.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Gauges {
    /// The time and the number of collisions at the last reading, and how many readings are in the means.
    time: f64,
    collisions: f64,
    readings: f64,
    rate: f64,
    /// kT, from the energy of motion.
    temperature: f64,
    /// The most energy that there has been since the last change.
    most_energy: f64,
    top_speed: f64,
    /// The share of the spheres in each bin.
    speeds: [f64; BINS],
    heights: [f64; BINS],
}

fn sample(engine: &Engine, most: usize) -> impl Iterator<Item = Sphere> + Clone {
    let ids = (0..engine.len()).step_by(engine.len().div_ceil(most).max(1));
    ids.map(|id| engine.sphere(id)).filter(|sphere| !sphere.is_fixed())
}

/// The outline of a histogram up to `top`, as a density.
fn outline(name: &str, color: [u8; 3], shares: &[f64; BINS], top: f64) -> Curve {
    let width = top / BINS as f64;
    let step = |bin: usize| [bin, bin + 1].map(|edge| [edge as f64 * width, shares[bin] / width]);
    Curve { filled: true, ..Curve::new(name, color, (0..BINS).flat_map(step)) }
}

impl Gauges {
    /// Starts afresh, with a first reading.
    pub(super) fn new(engine: &Engine, energy: f64) -> Self {
        let (count, squares) = sample(engine, SAMPLE).fold((0.0, 0.0), |(count, sum), sphere| {
            let fall = 2.0 * engine.chamber().gravity * (sphere.position.z - sphere.radius);
            (count + 1.0, sum + sphere.velocity.length_squared() + 0.6 * fall)
        });
        let top_speed =
            Some(2.4 * f64::sqrt(squares / count)).filter(|speed| speed.is_normal()).unwrap_or(1.0);
        let mut gauges = Self {
            most_energy: energy,
            top_speed: text::rounded(top_speed, 2),
            ..bytemuck::Zeroable::zeroed()
        };
        gauges.read(engine);
        gauges
    }

    /// Keeps the means, unless the spheres have outgrown the axis of speed.
    pub(super) fn note_change(&mut self, engine: &Engine, energy: f64) {
        let fresh = Self::new(engine, energy);
        if fresh.top_speed > 1.2 * self.top_speed {
            *self = Self { rate: self.rate, ..fresh };
        }
        self.most_energy = self.most_energy.max(energy);
    }

    /// The speed at which the axis and the color map end.
    pub(super) fn top_speed(&self) -> f64 {
        self.top_speed
    }

    pub(super) fn update(&mut self, engine: &Engine) {
        if engine.time() - self.time >= TICK {
            self.read(engine);
        }
    }

    fn read(&mut self, engine: &Engine) {
        let ([mut speeds, mut heights], mut count, mut kinetic) = ([[0.0; BINS]; 2], 0.0, 0.0);
        let bin = |share: f64| (share * BINS as f64) as usize;
        for sphere in sample(engine, SAMPLE) {
            speeds
                .get_mut(bin(sphere.velocity.length() / self.top_speed))
                .into_iter()
                .for_each(|bin| *bin += 1.0);
            heights[bin(sphere.position.z / engine.chamber().high.z).min(BINS - 1)] += 1.0;
            (count, kinetic) = (count + 1.0, kinetic + sphere.mass * sphere.velocity.length_squared() / 2.0);
        }
        let (span, collisions, count) =
            (engine.time() - self.time, engine.tally.collisions as f64, f64::max(count, 1.0));
        self.readings += 1.0;
        let weight = (span / MEMORY).max(count / SMOOTH).max(1.0 / self.readings).min(1.0);
        if self.readings > 1.0 {
            self.rate +=
                ((collisions - self.collisions) / span - self.rate) * weight.max(1.0 / (self.readings - 1.0));
        }
        self.temperature += (kinetic / count / 1.5 - self.temperature) * weight;
        for (mean, now) in self.speeds.iter_mut().zip(speeds).chain(self.heights.iter_mut().zip(heights)) {
            *mean += (now / count - *mean) * weight;
        }
        (self.time, self.collisions) = (engine.time(), collisions);
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put::<f64>("spheres.gauges", bytemuck::cast_slice(&[*self]));
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        let numbers: &[f64] = state.exactly("spheres.gauges", size_of::<Self>() / size_of::<f64>())?;
        Ok(bytemuck::cast_slice(numbers)[0])
    }

    pub(super) fn write(
        &self,
        engine: &Engine,
        [kinetic, potential]: [f64; 2],
        asleep: usize,
        board: &mut Board,
    ) {
        let whole = |number: f64| format!("«{}»", text::grouped(number as u64));
        let rate = if self.rate < 100.0 {
            format!("«{:.1}»", self.rate)
        } else {
            whole(text::rounded(self.rate, 3))
        };
        let so_far = format!("{} so far", whole(engine.tally.collisions as f64));
        let mut lines = vec![
            format!("{rate} collisions a second"),
            format!("{so_far},   kT = {} J", live(if kinetic > 0.0 { self.temperature } else { 0.0 })),
        ];
        lines.extend((asleep > 0).then(|| format!("{} asleep", whole(asleep as f64))));
        let parts = vec![
            ("Kinetic", CORAL, kinetic),
            ("Gravity", GOLD, potential),
            ("Total", WHITE, kinetic + potential),
        ];
        let bars = Bars { unit: "J", parts, whole: self.most_energy.max(kinetic + potential) };
        board.extend([Block::Equations(lines), Block::Bars(bars)]);

        // The curves are for a thin gas at this temperature, as the mean over some of its spheres.
        let (chamber, spheres) = (engine.chamber(), sample(engine, 64).collect::<Vec<Sphere>>());
        let curve = |name: &str, top: f64, density: &dyn Fn(&Sphere, f64) -> f64| {
            let mean = |at: f64| {
                spheres.iter().map(|sphere| density(sphere, at)).sum::<f64>() / spheres.len() as f64
            };
            let points = (0..=96).map(|part| top * f64::from(part) / 96.0).map(|at| [at, mean(at)]);
            Curve::new(name, WHITE, points)
        };
        let maxwell = |sphere: &Sphere, speed: f64| {
            let sharpness = sphere.mass / (2.0 * self.temperature);
            4.0 * PI * (sharpness / PI).powf(1.5) * speed * speed * (-sharpness * speed * speed).exp()
        };
        let barometric = |sphere: &Sphere, height: f64| {
            let thinning = (sphere.mass * chamber.gravity / self.temperature).max(1e-9);
            let (span, above) = (chamber.high.z - 2.0 * sphere.radius, height - sphere.radius);
            if (0.0..=span).contains(&above) {
                thinning * (-thinning * above).exp() / -(-thinning * span).exp_m1()
            } else {
                0.0
            }
        };
        let plot = |[x, y]: [Axis; 2], top: f64, counted: Curve, theory: Curve| {
            // In a pile the curve is a spike that would flatten the histogram.
            let tallest = 1.5 * counted.points.iter().fold(0.0, |most, point| point[1].max(most));
            let points =
                theory.points.iter().map(|&[x, y]| [x, if y > tallest { f64::NAN } else { y }]).collect();
            let y = y.spanning(0.0..=2.5 / top);
            Block::Plot(Plot {
                x: x.spanning(0.0..=top),
                y,
                curves: vec![Curve { points, ..theory }, counted],
                cursor: None,
            })
        };
        let (fastest, highest) = (self.top_speed, chamber.high.z);
        board.extend([
            plot(
                [Axis::new("v", "m/s"), Axis::new("Share by speed", "per m/s")],
                fastest,
                outline("", BLUE, &self.speeds, fastest),
                curve("Maxwell", fastest, &maxwell),
            ),
            plot(
                [Axis::new("z", "m"), Axis::new("Share by height", "per m")],
                highest,
                outline("", MINT, &self.heights, highest),
                curve("Barometric", highest, &barometric),
            ),
        ]);
    }
}
