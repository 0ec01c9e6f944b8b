//! The two integrators that choose their own steps, and hold the solved one as a polynomial.

use super::implicit::Implicit;
use super::radau::Radau;
use super::{LANES, Law, Phase};

#[derive(Clone)]
pub(super) enum Adaptive {
    Explicit(Radau),
    Implicit(Box<Implicit>),
}

impl Adaptive {
    /// `longest` limits the step.
    pub(super) fn new(law: &dyn Law, phase: &Phase, longest: f64) -> Self {
        match law.stiffness() {
            Some(stiffness) => Self::Implicit(Implicit::new(phase, longest, stiffness).into()),
            None => Self::Explicit(Radau::new(phase, longest)),
        }
    }

    /// The length of the solved step.
    pub(super) fn span(&self) -> f64 {
        match self {
            Self::Explicit(own) => own.span(),
            Self::Implicit(own) => own.span(),
        }
    }

    /// The state so long after the start of the solved step.
    pub(super) fn sample(&self, time: f64, phase: &mut Phase) {
        match self {
            Self::Explicit(own) => own.sample(time, phase),
            Self::Implicit(own) => own.sample(time, phase),
        }
    }

    /// Solves the next step. False if no step is short enough.
    pub(super) fn step(&mut self, law: &dyn Law) -> bool {
        match self {
            Self::Explicit(own) => own.step(law),
            Self::Implicit(own) => own.step(law),
        }
    }

    /// The most steps that one interval may take, which is about a minute's work.
    pub(super) fn most_steps(&self) -> f64 {
        if matches!(self, Self::Explicit(_)) { 2e7 } else { 1e6 }
    }

    pub(super) fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Explicit(own) => own.numbers(),
            Self::Implicit(own) => own.numbers(),
        }
    }

    /// The inverse of [`Self::numbers`], for as many coordinates as `phase` has. Their count tells the two apart.
    pub(super) fn from_numbers(numbers: &[f64], phase: &Phase) -> Option<Self> {
        let implicit = || Implicit::from_numbers(numbers).filter(|_| phase.x.len() == LANES);
        Radau::from_numbers(numbers, phase)
            .map(Self::Explicit)
            .or_else(|| Some(Self::Implicit(implicit()?.into())))
    }
}
