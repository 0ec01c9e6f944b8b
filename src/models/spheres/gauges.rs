//! What is measured as the room runs: the collision rate, the temperature, and the histograms.

use super::engine::Engine;
use super::sphere::Sphere;
use crate::error::Result;
use crate::state::State;
use crate::text;

pub(super) const BINS: usize = 24;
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
    pub(super) rate: f64,
    /// kT, from the energy of motion.
    pub(super) temperature: f64,
    /// The most energy that there has been.
    pub(super) most_energy: f64,
    /// Where the axis of speed ends.
    pub(super) top_speed: f64,
    /// The share of the spheres in each bin.
    pub(super) speeds: [f64; BINS],
    pub(super) heights: [f64; BINS],
}

pub(super) fn sample(engine: &Engine, most: usize) -> impl Iterator<Item = Sphere> + Clone {
    let ids = (0..engine.len()).step_by(engine.len().div_ceil(most).max(1));
    ids.map(|id| engine.sphere(id)).filter(|sphere| !sphere.is_fixed())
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
}
