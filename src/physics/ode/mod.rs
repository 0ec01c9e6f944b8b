//! Equations of motion in f64, and six integrators for them. A [`Motion`] steps any [`Law`].

mod fixed;
mod history;
mod motion;
mod radau;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use history::{History, PastState};
pub(crate) use motion::Motion;

/// Coordinates come in groups of this many, and the spare ones stay zero.
pub(crate) const LANES: usize = 4;

/// Coordinates and their rates.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    pub(crate) x: Vec<f64>,
    pub(crate) v: Vec<f64>,
}

/// The state at which a law's accelerations are evaluated. The coordinates are `base + offset`, kept apart so
/// that the gap between two close bodies has all its digits.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub(crate) base: &'a [f64],
    pub(crate) offset: &'a [f64],
    pub(crate) v: &'a [f64],
}

/// x″ as a function of x and x′.
pub(crate) trait Law {
    fn accelerate(&self, trial: Trial<'_>, out: &mut [f64]);

    /// The energy of motion, and that of position.
    fn energies(&self, phase: &Phase) -> [f64; 2];

    /// The energies by which an integrator's error is judged.
    fn judged_energies(&self, phase: &Phase) -> [f64; 2] {
        self.energies(phase)
    }

    /// Whether the accelerations depend on the velocities. If not, [`Trial::v`] may be out of date.
    fn feels_velocity(&self) -> bool {
        false
    }

    /// Returns the time until `phase` reaches a singularity, if a fixed step of `dt` would jump over it.
    fn crash_within(&self, _phase: &Phase, _dt: f64) -> Option<f64> {
        None
    }
}

/// Why a motion cannot go on. It is left where that was found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stall {
    NotFinite,
    /// A singularity lies this far into the step.
    Singular(f64),
    /// The step would take millions of the adaptive integrator's own.
    TooManySubsteps,
    Canceled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrator {
    Adaptive,
    Rk4,
    Leapfrog,
    Euler,
    ExplicitEuler,
    ConstantAcceleration,
}

impl Integrator {
    pub(crate) const ALL: [Self; 6] = [
        Self::Adaptive,
        Self::Rk4,
        Self::Leapfrog,
        Self::Euler,
        Self::ExplicitEuler,
        Self::ConstantAcceleration,
    ];
    pub(crate) const KEYS: [&str; 6] =
        ["adaptive", "rk4", "leapfrog", "euler", "explicit-euler", "constant-acceleration"];

    pub(crate) fn key(self) -> &'static str {
        Self::KEYS[self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Adaptive", "RK4", "Leapfrog", "Euler", "Explicit Euler", "Constant a"][self as usize]
    }

    /// Whether a step is a straight line.
    pub(crate) fn goes_straight(self) -> bool {
        matches!(self, Self::Euler | Self::ExplicitEuler)
    }
}
