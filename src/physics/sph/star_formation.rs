//! Gas bodies turn into stars at random, each as a whole, so mass and momentum are conserved (Katz, 1992). Some of the
//! stars turn back into gas in the same way, which stands for the mass that a population of stars sheds as it ages
//! (Torrey et al., arXiv:1107.0001).

use super::particle::GasParticle;
use crate::base::bodies::Species;
use crate::base::random::Random;
use crate::physics::particles::{Attribute, Attributes, SPECIES};
use std::f64::consts::PI;

/// The time at which a star formed: in the world, and on the [gas's clock](super::Gas::clock).
pub(crate) const BIRTH_TIME: Attribute<f64> = Attribute::new("birth_time");
pub(crate) const BIRTH_CLOCK: Attribute<f32> = Attribute::new("birth_clock");

const STREAM: u64 = 0x5f0a;
/// Stars form in gas that is denser than this share of the usual density.
const THRESHOLD: f64 = 0.1;
/// The efficiency in a starburst, over that at the usual density.
const STARBURST_SHARE: f64 = 0.6;
/// The share of the stars that ever turn back into gas, and the age on the gas's clock by which half of those have.
const RETURNED_SHARE: f64 = 0.45;
const RETURN_AGE: f64 = 10.0;

/// One over the free-fall time.
pub(super) fn free_fall_rate(g: f64, density: f64) -> f64 {
    (32.0 * g * density / (3.0 * PI)).sqrt()
}

/// The law of star formation, in internal units.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    usual_density: f64,
    /// The rate at that density.
    usual_rate: f64,
}

impl Recipe {
    pub(super) fn new(efficiency: f64, g: f64, usual_density: f64) -> Self {
        Self { usual_density, usual_rate: efficiency * free_fall_rate(g, usual_density) }
    }

    /// The share of a particle's mass that turns into stars in a unit of time.
    ///
    /// A disk's gas is thinner where it is more crowded, so its density goes as about the square of its surface
    /// density. The fourth root therefore gives Kennicutt's slope. A starburst follows the free-fall time instead.
    pub(super) fn rate(&self, particle: &GasParticle) -> f64 {
        let density = f64::from(particle.density) / self.usual_density;
        let factor = density.sqrt().sqrt().max(STARBURST_SHARE * density.sqrt());
        if density > THRESHOLD { self.usual_rate * factor } else { 0.0 }
    }

    /// Turns some of the `particles` into stars in a step of `dt`, and returns those.
    pub(super) fn form(
        &self,
        particles: &mut Vec<GasParticle>,
        attributes: &mut Attributes,
        (dt, seed): (f64, u64),
        [clock, time]: [f64; 2],
    ) -> Vec<GasParticle> {
        let forms = |own: &mut GasParticle| {
            let (expected, chance) = (self.rate(own) * dt, Random::new(seed, STREAM, own.body.into()).unit());
            chance < expected && chance < -(-expected).exp_m1()
        };
        let formed = Vec::from_iter(particles.extract_if(.., forms));
        for index in formed.iter().map(|own| own.body as usize) {
            attributes.evolving(&SPECIES)[index] = Species::FormedStar as u8;
            attributes.evolving(&BIRTH_TIME)[index] = time;
            attributes.evolving(&BIRTH_CLOCK)[index] = clock as f32;
        }
        formed
    }
}

/// The indices of the stars that turn back into gas between two times on the gas's clock.
pub(super) fn returning(attributes: &Attributes, clocks: [f64; 2], seed: u64) -> Vec<usize> {
    let (births, kept_at) =
        (attributes.get(&BIRTH_CLOCK), |age: f64| 1.0 - RETURNED_SHARE * age / (age + RETURN_AGE));
    let returns = |&index: &usize| {
        let [before, after] = clocks.map(|clock| kept_at((clock - f64::from(births[index])).max(0.0)));
        Random::new(seed, STREAM, index as u64).unit() * before > after
    };
    let species = &attributes.get(&SPECIES)[..births.len()];
    memchr::memchr_iter(Species::FormedStar as u8, species).filter(returns).collect()
}

pub(super) fn turn_into_gas(attributes: &mut Attributes, index: usize) {
    attributes.evolving(&SPECIES)[index] = Species::Gas as u8;
}
