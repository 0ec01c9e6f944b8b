//! Equations of motion in f64, and integrators for them. A [`Motion`] steps any [`Law`].

mod adaptive;
mod fixed;
mod hermite;
mod history;
mod implicit;
mod motion;
mod radau;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use hermite::Newtonian;
pub(crate) use history::{History, PastState};
pub(crate) use motion::Motion;

use glam::DVec3;

/// Coordinates come in groups of this many, and the spare ones stay zero.
pub(crate) const LANES: usize = 4;

/// Coordinates and their rates.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Phase {
    pub(crate) x: Vec<f64>,
    pub(crate) v: Vec<f64>,
}

impl Phase {
    /// The position and the velocity of a body. The coordinates of bodies are all the x, then all the y, then all
    /// the z.
    pub(crate) fn of_body(&self, index: usize) -> [DVec3; 2] {
        [vector(&self.x, index), vector(&self.v, index)]
    }

    pub(crate) fn set_body(&mut self, index: usize, [position, velocity]: [DVec3; 2]) {
        set_vector(&mut self.x, index, position);
        set_vector(&mut self.v, index, velocity);
    }

    /// The phase of these bodies alone.
    pub(crate) fn of_bodies(states: impl ExactSizeIterator<Item = [DVec3; 2]>) -> Self {
        let zeros = vec![0.0; 3 * states.len().next_multiple_of(LANES)];
        let mut phase = Self { x: zeros.clone(), v: zeros };
        states.enumerate().for_each(|(index, state)| phase.set_body(index, state));
        phase
    }
}

/// One body's part of the coordinates, or of their rates.
pub(crate) fn vector(numbers: &[f64], index: usize) -> DVec3 {
    let stride = numbers.len() / 3;
    DVec3::new(numbers[index], numbers[stride + index], numbers[2 * stride + index])
}

pub(crate) fn set_vector(numbers: &mut [f64], index: usize, vector: DVec3) {
    let stride = numbers.len() / 3;
    (0..3).for_each(|axis| numbers[axis * stride + index] = vector[axis]);
}

/// The state at which a law's accelerations are evaluated. The coordinates are `base + offset`, kept apart so
/// that the gap between two close bodies has all its digits.
#[derive(Clone, Copy)]
pub(crate) struct TrialState<'a> {
    pub(crate) base: &'a [f64],
    pub(crate) offset: &'a [f64],
    pub(crate) v: &'a [f64],
}

/// What the implicit integrator needs to know of a stiff law.
#[derive(Clone, Copy)]
pub(crate) struct Stiffness {
    /// The time scale of the fastest motion.
    pub(crate) timescale: f64,
    /// The typical sizes of the first two coordinates. The others must have no acceleration.
    pub(crate) scales: [f64; 2],
}

/// x″ as a function of x and x′.
pub(crate) trait Law {
    fn accelerate(&self, trial: TrialState<'_>, out: &mut [f64]);

    /// The energy of motion, and that of position.
    fn energies(&self, phase: &Phase) -> [f64; 2];

    /// The energies by which an integrator's error is judged.
    fn judged_energies(&self, phase: &Phase) -> [f64; 2] {
        self.energies(phase)
    }

    /// The law as gravity between point masses, if it is that. Only such a law can take [`Integrator::Hermite`].
    fn newtonian(&self) -> Option<Newtonian<'_>> {
        None
    }

    /// Present if the law is stiff: some motion dies down or oscillates far faster than the rest moves.
    fn stiffness(&self) -> Option<Stiffness> {
        None
    }

    /// The bodies that a [`History`] records, if not all coordinates. They must be sources.
    fn recorded(&self) -> Option<&[u32]> {
        None
    }

    /// Whether the accelerations depend on the velocities. If not, [`TrialState::v`] may be out of date.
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
    Hermite,
}

impl Integrator {
    /// The integrators that any law can take. They come first in [`Self::KEYS`].
    pub(crate) const ALL: [Self; 6] = [
        Self::Adaptive,
        Self::Rk4,
        Self::Leapfrog,
        Self::Euler,
        Self::ExplicitEuler,
        Self::ConstantAcceleration,
    ];
    pub(crate) const KEYS: [&str; 7] =
        ["adaptive", "rk4", "leapfrog", "euler", "explicit-euler", "constant-acceleration", "hermite"];

    pub(crate) fn key(self) -> &'static str {
        Self::KEYS[self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Adaptive", "RK4", "Leapfrog", "Euler", "Explicit Euler", "Constant a", "Hermite"][self as usize]
    }

    /// Whether the integrator picks its own steps, so that `dt` is only an interval between results.
    pub(crate) fn is_adaptive(self) -> bool {
        matches!(self, Self::Adaptive | Self::Hermite)
    }

    /// Whether a step is a straight line.
    pub(crate) fn goes_straight(self) -> bool {
        matches!(self, Self::Euler | Self::ExplicitEuler)
    }
}
