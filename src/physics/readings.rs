//! The measurements of a model, in the source's own units.

use super::sph::GasTotals;
use crate::base::bodies::Ranked;
use glam::DVec3;

/// Pulls whose sum is under this share of the sum of their sizes have nearly canceled.
const CANCELED: f64 = 0.01;

/// An energy nearer to zero than this share of its two parts is judged by those.
const LEAST_ENERGY: f64 = 0.1;

/// The scale against which a change in the energy is measured.
pub(crate) fn energy_size(kinetic: f64, potential: f64) -> f64 {
    (kinetic + potential).abs().max(LEAST_ENERGY * (kinetic + potential.abs()))
}

/// The quantities that Newton's laws conserve, and the scales against which a change in each is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Conserved {
    /// It includes the thermal energy of gas.
    pub(crate) energy: f64,
    pub(crate) momentum: DVec3,
    /// About the center of mass.
    pub(crate) angular_momentum: DVec3,
    /// The scales of the three quantities above, in order. A scale is NaN if the model does not conserve that
    /// quantity.
    pub(crate) sizes: [f64; 3],
    /// 2K/|W|, with K about the center of mass and W = Σ m x·a. It is 1 in balance. K includes the thermal motion of
    /// gas.
    pub(crate) virial_ratio: f64,
    pub(crate) gas: Option<GasTotals>,
}

impl Conserved {
    /// The readings of a model with external forces, which conserves only its energy.
    pub(crate) fn energy_alone([kinetic, potential]: [f64; 2]) -> Self {
        Self {
            energy: kinetic + potential,
            momentum: DVec3::ZERO,
            angular_momentum: DVec3::ZERO,
            sizes: [energy_size(kinetic, potential), f64::NAN, f64::NAN],
            virial_ratio: f64::NAN,
            gas: None,
        }
    }

    /// The energy, and all that gas has radiated. Only the errors of a run change it.
    pub(crate) fn accounted_energy(&self) -> f64 {
        self.energy + self.gas.map_or(0.0, |gas| gas.radiated)
    }
}

/// The gravitational field at a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FieldSample {
    pub(crate) acceleration: DVec3,
    pub(crate) potential: f64,
}

/// Relative errors of acceleration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ForceErrors {
    pub(crate) median: f64,
    pub(crate) p99: f64,
}

/// The true acceleration of one body, and the sum of the sizes of the pulls that make it up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exact {
    pub(crate) acceleration: DVec3,
    pub(crate) sizes: f64,
}

impl ForceErrors {
    /// The bodies that are checked while a run goes on, in the window and in a log alike.
    pub(crate) const LIVE_SAMPLE: usize = 48;

    /// Summarizes errors relative to the true acceleration or, where that nearly cancels, to the sum of its
    /// terms' magnitudes.
    pub(crate) fn of(pairs: impl Iterator<Item = (DVec3, Exact)>) -> Self {
        let errors = Ranked::new(pairs.map(|(found, Exact { acceleration, sizes })| {
            let whole = if acceleration.length() < CANCELED * sizes { sizes } else { acceleration.length() };
            if found == acceleration { 0.0 } else { (found.distance(acceleration) / whole).min(f64::MAX) }
        }));
        Self { median: errors.at(0.5), p99: errors.at(0.99) }
    }
}
