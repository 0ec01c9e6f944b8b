//! A solution of an ODE, advanced by one integrator.

use super::fixed::Fixed;
use super::radau::Radau;
use super::{History, Integrator, Law, Phase, Stall};
use crate::base::cancellation;
use crate::base::error::Result;
use crate::base::state::{self, State};

/// A fixed step is noted at most this many times in the time scale, and an adaptive one in so many parts.
const NOTES_PER_TIMESCALE: f64 = 64.0;
const NOTES_PER_STEP: usize = 4;
/// One interval may take at most the first number of adaptive steps. The total is extrapolated after each
/// batch of the second number.
const MOST_STEPS: (f64, u64) = (2e7, 2048);

#[derive(Clone)]
enum Stepper {
    Fixed(Fixed),
    /// The adaptive integrator, and how far the present lies within its last solved step.
    Adaptive(Radau, f64),
}

#[derive(Clone)]
pub(crate) struct Motion {
    integrator: Integrator,
    stepper: Stepper,
    timescale: f64,
    /// The recorded states. They run ahead of the present, to the end of an adaptive step.
    history: History,
    scratch: Phase,
}

impl Motion {
    /// `timescale` is the time in which the fastest part turns a radian.
    pub(crate) fn new(
        integrator: Integrator,
        law: &dyn Law,
        time: f64,
        phase: Phase,
        timescale: f64,
    ) -> Self {
        let (history, scratch) = (History::new(time, &phase), phase.clone());
        let stepper = match integrator {
            Integrator::Adaptive => Stepper::Adaptive(Radau::new(&phase, timescale), 0.0),
            _ => Stepper::Fixed(Fixed::new(phase, law)),
        };
        Self { integrator, stepper, timescale, history, scratch }
    }

    /// Takes over the past of the motion that it goes on from.
    pub(crate) fn inherit(&mut self, earlier: &mut Self, time: f64) {
        earlier.history.end_with(time, &self.phase());
        std::mem::swap(&mut self.history, &mut earlier.history);
    }

    pub(crate) fn integrator(&self) -> Integrator {
        self.integrator
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The present state.
    pub(crate) fn phase(&self) -> Phase {
        match &self.stepper {
            Stepper::Fixed(fixed) => fixed.phase.clone(),
            Stepper::Adaptive(radau, within) => {
                let mut phase = self.scratch.clone();
                radau.sample(*within, &mut phase);
                phase
            }
        }
    }

    /// A past state, well enough for a picture.
    pub(crate) fn at(&self, time: f64) -> Phase {
        self.history.at(time, self.integrator.goes_straight())
    }

    /// Goes on for `dt` from `time`, and adds to its history if it `notes`.
    pub(crate) fn advance(
        &mut self,
        law: &dyn Law,
        time: f64,
        dt: f64,
        notes: bool,
    ) -> std::result::Result<(), Stall> {
        let (radau, within) = match &mut self.stepper {
            Stepper::Adaptive(radau, within) => (radau, within),
            Stepper::Fixed(fixed) => {
                if let Some(after) = law.crash_within(&fixed.phase, dt) {
                    return Err(Stall::Singular(after));
                }
                fixed.step(self.integrator, law, dt);
                if notes {
                    self.history.thin(self.timescale / NOTES_PER_TIMESCALE);
                    self.history.push(time + dt, &fixed.phase);
                }
                let finite = fixed.phase.x.iter().chain(&fixed.phase.v).all(|number| number.abs() < 1e150);
                return finite.then_some(()).ok_or(Stall::NotFinite);
            }
        };
        *within += dt;
        let (mut steps, mut batch) = (0u64, 0.0);
        while *within > radau.span() {
            *within -= radau.span();
            if !radau.step(law) {
                return Err(Stall::Singular(dt - std::mem::take(within)));
            }
            if notes {
                note_step(radau, time + (dt - *within), &mut self.scratch, &mut self.history);
            }
            (steps, batch) = (steps + 1, batch + radau.span());
            let is_due = steps.is_multiple_of(MOST_STEPS.1);
            if is_due
                && steps as f64 + *within / std::mem::take(&mut batch) * MOST_STEPS.1 as f64 > MOST_STEPS.0
            {
                *within = 0.0;
                return Err(Stall::TooManySubsteps);
            }
            if cancellation::is_canceled() {
                *within = 0.0;
                return Err(Stall::Canceled);
            }
        }
        Ok(())
    }

    /// The adaptive integrator's course from a state, for `span` or as far as so many of its steps go.
    pub(crate) fn forecast(
        law: &dyn Law,
        phase: Phase,
        timescale: f64,
        span: f64,
        most_steps: usize,
    ) -> History {
        let (mut history, mut radau) = (History::new(0.0, &phase), Radau::new(&phase, timescale));
        let (mut time, mut phase) = (0.0, phase);
        for _ in 0..most_steps.min(history.capacity() / NOTES_PER_STEP) {
            if time >= span || !radau.step(law) {
                break;
            }
            note_step(&radau, time, &mut phase, &mut history);
            time += radau.span();
        }
        history
    }

    pub(crate) fn save(&self, name: &str, state: &mut State) {
        let numbers = match &self.stepper {
            Stepper::Fixed(fixed) => [&fixed.phase.x[..], &fixed.phase.v].concat(),
            Stepper::Adaptive(radau, within) => [vec![*within], radau.numbers()].concat(),
        };
        state.put(&format!("{name}.state"), &numbers);
        state.put(&format!("{name}.history"), self.history.numbers());
    }

    /// Restores a saved motion. `self` must have the integrator, the time scale and the number of coordinates
    /// that it was saved with.
    pub(crate) fn restore(&mut self, name: &str, state: &State, law: &dyn Law) -> Result<()> {
        let (own, past, len) = (format!("{name}.state"), format!("{name}.history"), self.scratch.x.len());
        self.stepper = if self.integrator == Integrator::Adaptive {
            let adaptive = |(within, rest): (&f64, &[f64])| {
                Some(Stepper::Adaptive(Radau::from_numbers(rest, &self.scratch)?, *within))
            };
            state.get(&own)?.split_first().and_then(adaptive).ok_or_else(|| state::unusable(&own))?
        } else {
            let (x, v) = state.exactly(&own, 2 * len)?.split_at(len);
            Stepper::Fixed(Fixed::new(Phase { x: x.to_vec(), v: v.to_vec() }, law))
        };
        self.history = History::from_numbers(state.get(&past)?, len).ok_or_else(|| state::unusable(&past))?;
        Ok(())
    }
}

/// Adds the solved step, which starts at `time`.
fn note_step(radau: &Radau, time: f64, scratch: &mut Phase, history: &mut History) {
    for part in 1..=NOTES_PER_STEP {
        let after = radau.span() * part as f64 / NOTES_PER_STEP as f64;
        radau.sample(after, scratch);
        history.push(time + after, scratch);
    }
}
