//! Running measurements of the room: the collision rate, the temperature, and the histograms.

use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::state::State;
use crate::base::text;
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::sphere::Sphere;

pub(super) const BINS: usize = 24;
/// The histograms are of at most so many spheres.
const SAMPLE: usize = 20_000;
/// The seconds between two readings, and the time constant of their running means.
const TICK: f64 = 0.019;
const MEMORY: f64 = 0.6;
/// A reading's weight is at least that of so many spheres, since more need less smoothing.
const SMOOTH: f64 = 40_000.0;

/// Running means. All fields are numbers, so that they are saved as one column.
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
    /// The rms speed.
    pub(super) speed: f64,
    /// The energy just after the last change.
    pub(super) energy: f64,
    /// The upper end of the speed axis.
    pub(super) top_speed: f64,
    /// The share of the spheres in each bin. Heights run from touching the floor to touching the ceiling.
    pub(super) speeds: [f64; BINS],
    pub(super) heights: [f64; BINS],
}

/// One sphere from each stretch of the rows. Its place there is random, so that no pattern of the rows biases the sample.
pub(super) fn sample(engine: &Engine) -> impl Iterator<Item = Sphere> + Clone {
    let stride = engine.len().div_ceil(SAMPLE).max(1);
    let ids = (0..engine.len())
        .step_by(stride)
        .map(move |first| first + Random::new(0, 0, first as u64).below(stride));
    let ids = ids.filter(|&id| id < engine.len());
    ids.map(|id| engine.sphere(id)).filter(|sphere| !sphere.is_fixed())
}

/// Beyond nearly all the speeds that they have now, or would have after a fall.
fn top_speed(engine: &Engine) -> f64 {
    let (count, squares) = sample(engine).fold((0.0, 0.0), |(count, sum), sphere| {
        let fall = engine.chamber().gravity * (sphere.position.z - 0.9 * sphere.radius);
        (count + 1.0, sum + sphere.velocity.length_squared() + 1.2 * fall)
    });
    Some(2.4 * f64::sqrt(squares / count))
        .filter(|speed| speed.is_normal())
        .map_or(1.0, |speed| text::rounded(speed, 2))
}

impl Gauges {
    /// Starts afresh, with a first reading.
    pub(super) fn new(engine: &Engine, energy: f64) -> Self {
        let mut gauges = Self { energy, ..bytemuck::Zeroable::zeroed() };
        gauges.read(engine);
        gauges
    }

    pub(super) fn update(&mut self, engine: &Engine) {
        if engine.time() - self.time >= TICK || engine.counts.collisions as f64 - self.collisions > SMOOTH {
            self.read(engine);
        }
    }

    fn read(&mut self, engine: &Engine) {
        // The axis of speed moves seldom, since its histogram must then start again.
        let top = top_speed(engine);
        let is_rescaled = !(0.4 * self.top_speed..1.25 * self.top_speed).contains(&top);
        if is_rescaled {
            self.top_speed = top;
        }
        let ([mut speeds, mut heights], [mut count, mut kinetic, mut squares]) = ([[0.0; BINS]; 2], [0.0; 3]);
        let (bin, ceiling) = (|share: f64| (share * BINS as f64) as usize, engine.chamber().high.z);
        for Sphere { position, velocity, radius, mass, .. } in sample(engine) {
            speeds.get_mut(bin(velocity.length() / self.top_speed)).into_iter().for_each(|bin| *bin += 1.0);
            heights[bin((position.z - radius) / (ceiling - 2.0 * radius)).min(BINS - 1)] += 1.0;
            (count, squares) = (count + 1.0, squares + velocity.length_squared());
            kinetic += mass * velocity.length_squared() / 2.0;
        }
        let (span, collisions, count) =
            (engine.time() - self.time, engine.counts.collisions as f64, f64::max(count, 1.0));
        self.readings += 1.0;
        // When all are at rest there is nothing to smooth.
        let weight = if kinetic == 0.0 {
            1.0
        } else {
            (span / MEMORY).max(count / SMOOTH).max(1.0 / self.readings).min(1.0)
        };
        let follow = |mean: &mut f64, now: f64, weight: f64| *mean += (now - *mean) * weight;
        if self.readings > 1.0 {
            follow(
                &mut self.rate,
                (collisions - self.collisions) / span,
                weight.max(1.0 / (self.readings - 1.0)),
            );
        }
        follow(&mut self.temperature, kinetic / count / 1.5, weight);
        follow(&mut self.speed, (squares / count).sqrt(), weight);
        self.speeds
            .iter_mut()
            .zip(speeds)
            .for_each(|(mean, now)| follow(mean, now / count, if is_rescaled { 1.0 } else { weight }));
        self.heights.iter_mut().zip(heights).for_each(|(mean, now)| follow(mean, now / count, weight));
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
