//! Random numbers seeded per body, so that no result depends on the number of threads.
//!
//! The generator (SplitMix64) is fixed here because a seed must give the same scene in every release.

use glam::DVec3;
use std::f64::consts::TAU;

pub(crate) struct Random(u64);

impl Random {
    /// The stream of item `index`. Different `purpose`s are independent of each other.
    pub(crate) fn new(seed: u64, purpose: u64, index: u64) -> Self {
        let scramble = |state: u64| Self(state).bits();
        Self(scramble(scramble(scramble(seed) ^ purpose) ^ index))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// Uniform between 0 and 1, and never either.
    pub(crate) fn unit(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub(crate) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform in the logarithm.
    pub(crate) fn log_between(&mut self, low: f64, high: f64) -> f64 {
        low * (high / low).powf(self.unit())
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.bits()) * limit as u128) >> 64) as usize
    }

    pub(crate) fn angle(&mut self) -> f64 {
        TAU * self.unit()
    }

    /// A bell curve of unit variance that ends at ±3.5: the sum of four uniform numbers.
    pub(crate) fn bell(&mut self) -> f64 {
        let bits = self.bits();
        let sum: u64 = (0..4).map(|part| (bits >> (16 * part)) & 0xffff).sum();
        (sum as f64 / 65535.0 - 2.0) * 3f64.sqrt()
    }

    pub(crate) fn bell_vector(&mut self) -> DVec3 {
        DVec3::new(self.bell(), self.bell(), self.bell())
    }

    pub(crate) fn direction(&mut self) -> DVec3 {
        let z = self.between(-1.0, 1.0);
        let (sin, cos) = self.angle().sin_cos();
        let across = (1.0 - z * z).sqrt();
        DVec3::new(across * cos, across * sin, z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bell_has_zero_mean_and_unit_variance_across_streams() {
        let draws: Vec<f64> = (0..100_000).map(|i| Random::new(1, 2, i).bell()).collect();
        let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / 1e5;
        assert!(moment(1).abs() < 0.01);
        assert!((moment(2) - 1.0).abs() < 0.02);
    }
}
