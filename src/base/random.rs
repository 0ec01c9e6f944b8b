//! Random numbers seeded per body, so that no result depends on the number of threads.
//!
//! The generator is SplitMix64, whose streams cost nothing to start.

use glam::DVec3;
use rand_core::TryRng;
use rand_distr::{Distribution, StandardNormal};
use std::convert::Infallible;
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

    /// A Gaussian with a mean of 0 and a variance of 1.
    pub(crate) fn normal(&mut self) -> f64 {
        StandardNormal.sample(self)
    }

    pub(crate) fn normal_vector(&mut self) -> DVec3 {
        DVec3::new(self.normal(), self.normal(), self.normal())
    }

    pub(crate) fn direction(&mut self) -> DVec3 {
        let z = self.between(-1.0, 1.0);
        let (sin, cos) = self.angle().sin_cos();
        let across = (1.0 - z * z).sqrt();
        DVec3::new(across * cos, across * sin, z)
    }
}

impl TryRng for Random {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.bits() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.bits())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_normal_numbers_of_many_streams_have_a_gaussian_s_moments_and_tails() {
        let draws: Vec<f64> = (0..1_000_000).map(|i| Random::new(1, 2, i).normal()).collect();
        let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / 1e6;
        assert!(moment(1).abs() < 0.004 && (moment(2) - 1.0).abs() < 0.006 && (moment(4) - 3.0).abs() < 0.04);
        // A share of 4.65e-4 lies beyond 3.5.
        assert!((380..550).contains(&draws.iter().filter(|x| x.abs() > 3.5).count()));
    }
}
