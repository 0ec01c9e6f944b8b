//! A solution of an ODE, advanced by one integrator.

use super::adaptive::Adaptive;
use super::fixed::Fixed;
use super::hermite::Hermite;
use super::{History, Integrator, Law, Phase, Stall};
use crate::base::cancellation;
use crate::base::error::Result;
use crate::base::state::{self, State};

/// A fixed step is noted at most this many times in the time scale, and an adaptive one in so many parts.
const NOTES_PER_TIMESCALE: f64 = 64.0;
const NOTES_PER_STEP: usize = 4;
/// A step of individual block steps is noted in at most so many parts.
const NOTES_PER_BLOCK: f64 = 256.0;
/// The number of adaptive steps that an interval will take is extrapolated after each batch of so many.
const BATCH: u64 = 2048;

#[derive(Clone)]
enum Stepper {
    Fixed(Fixed),
    /// The adaptive integrator, and how far the present lies within its last solved step.
    Adaptive(Adaptive, f64),
    Hermite(Hermite),
}

impl Stepper {
    /// Writes the present state over a phase of the same size.
    fn write(&self, phase: &mut Phase) {
        match self {
            Self::Fixed(fixed) => phase.clone_from(&fixed.phase),
            Self::Adaptive(adaptive, within) => adaptive.sample(*within, phase),
            Self::Hermite(hermite) => {
                hermite.states().for_each(|(index, state)| phase.set_body(index, state))
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct Motion {
    integrator: Integrator,
    stepper: Stepper,
    timescale: f64,
    /// The recorded states. They run ahead of the present, to the end of an adaptive step.
    history: History,
    /// All coordinates at both ends of the last step, if the history has only some.
    last_step: Option<History>,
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
        let (history, scratch) = (History::new(time, &phase, law.recorded()), phase.clone());
        let last_step = law.recorded().map(|_| History::new(time, &phase, None));
        let (integrator, stepper) = match (integrator, law.newtonian()) {
            (Integrator::Hermite, Some(law)) => {
                (integrator, Stepper::Hermite(Hermite::new(law, |index| phase.of_body(index))))
            }
            (Integrator::Adaptive | Integrator::Hermite, _) => {
                (Integrator::Adaptive, Stepper::Adaptive(Adaptive::new(law, &phase, timescale), 0.0))
            }
            _ => (integrator, Stepper::Fixed(Fixed::new(phase, law))),
        };
        Self { integrator, stepper, timescale, history, last_step, scratch }
    }

    /// Takes over the past of the motion that it goes on from, if that has the same coordinates.
    pub(crate) fn inherit(&mut self, earlier: &mut Self, time: f64) {
        if self.history.is_like(&earlier.history) {
            let before = earlier.phase();
            earlier.history.jump(time, [&before, &self.phase()]);
            std::mem::swap(&mut self.history, &mut earlier.history);
        }
    }

    pub(crate) fn integrator(&self) -> Integrator {
        self.integrator
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The present state.
    pub(crate) fn phase(&self) -> Phase {
        let mut phase = self.scratch.clone();
        self.stepper.write(&mut phase);
        phase
    }

    /// All coordinates at a time within the last step, well enough for a picture.
    pub(crate) fn all_at(&self, time: f64) -> Phase {
        self.last_step.as_ref().unwrap_or(&self.history).at(time, self.integrator.goes_straight())
    }

    /// The recorded coordinates at a past time, well enough for a picture.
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
        self.take_step(law, time, dt, notes)?;
        if notes && let Some(last_step) = &mut self.last_step {
            self.stepper.write(&mut self.scratch);
            last_step.go_on_to(time + dt, &self.scratch);
        }
        Ok(())
    }

    fn take_step(
        &mut self,
        law: &dyn Law,
        time: f64,
        dt: f64,
        notes: bool,
    ) -> std::result::Result<(), Stall> {
        let (adaptive, within) = match &mut self.stepper {
            Stepper::Hermite(hermite) => {
                let all = law.newtonian().map(|law| law.sources);
                let recorded = law.recorded().or(all).unwrap_or_default();
                return hermite.advance(dt, |hermite, share| {
                    if notes && (share * NOTES_PER_BLOCK).fract() == 0.0 {
                        for (index, state) in
                            recorded.iter().filter_map(|&index| Some((index, hermite.source_state(index)?)))
                        {
                            self.scratch.set_body(index as usize, state);
                        }
                        self.history.push(time + share * dt, &self.scratch);
                    }
                });
            }
            Stepper::Adaptive(adaptive, within) => (adaptive, within),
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
        while *within > adaptive.span() {
            *within -= adaptive.span();
            if !adaptive.step(law) {
                return Err(Stall::Singular(dt - std::mem::take(within)));
            }
            if notes {
                note_step(adaptive, time + (dt - *within), &mut self.scratch, &mut self.history);
            }
            (steps, batch) = (steps + 1, batch + adaptive.span());
            let is_due = steps.is_multiple_of(BATCH);
            if is_due
                && steps as f64 + *within / std::mem::take(&mut batch) * BATCH as f64 > adaptive.most_steps()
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
        let (mut history, mut adaptive) =
            (History::new(0.0, &phase, None), Adaptive::new(law, &phase, timescale));
        let (mut time, mut phase) = (0.0, phase);
        for _ in 0..most_steps.min(history.capacity() / NOTES_PER_STEP) {
            if time >= span || !adaptive.step(law) {
                break;
            }
            note_step(&adaptive, time, &mut phase, &mut history);
            time += adaptive.span();
        }
        history
    }

    pub(crate) fn save(&self, name: &str, state: &mut State) {
        let numbers = match &self.stepper {
            Stepper::Fixed(fixed) => [&fixed.phase.x[..], &fixed.phase.v].concat(),
            Stepper::Adaptive(adaptive, within) => [vec![*within], adaptive.numbers()].concat(),
            Stepper::Hermite(hermite) => hermite.numbers(),
        };
        if let Some(last_step) = &self.last_step {
            state.put(&format!("{name}.last_step"), last_step.numbers());
        }
        state.put(&format!("{name}.state"), &numbers);
        state.put(&format!("{name}.history"), self.history.numbers());
    }

    /// Restores a saved motion. `self` must have the integrator, the time scale and the number of coordinates
    /// that it was saved with.
    pub(crate) fn restore(&mut self, name: &str, state: &State, law: &dyn Law) -> Result<()> {
        let (own, len) = (format!("{name}.state"), self.scratch.x.len());
        match &mut self.stepper {
            Stepper::Fixed(fixed) => {
                let (x, v) = state.exactly(&own, 2 * len)?.split_at(len);
                *fixed = Fixed::new(Phase { x: x.to_vec(), v: v.to_vec() }, law);
            }
            Stepper::Adaptive(adaptive, within) => {
                let read = |(&within, rest): (&f64, &[f64])| {
                    Some((Adaptive::from_numbers(rest, &self.scratch)?, within))
                };
                (*adaptive, *within) =
                    state.get(&own)?.split_first().and_then(read).ok_or_else(|| state::unusable(&own))?;
            }
            Stepper::Hermite(hermite) => {
                hermite.set_numbers(state.get(&own)?).ok_or_else(|| state::unusable(&own))?
            }
        }
        let last_step = self.last_step.as_mut().map(|last_step| ("last_step", last_step));
        for (part, history) in [("history", &mut self.history)].into_iter().chain(last_step) {
            let name = format!("{name}.{part}");
            history.set_numbers(state.get(&name)?).ok_or_else(|| state::unusable(&name))?;
        }
        Ok(())
    }
}

/// Adds the solved step, which starts at `time`.
fn note_step(adaptive: &Adaptive, time: f64, scratch: &mut Phase, history: &mut History) {
    for part in 1..=NOTES_PER_STEP {
        let after = adaptive.span() * part as f64 / NOTES_PER_STEP as f64;
        adaptive.sample(after, scratch);
        history.push(time + after, scratch);
    }
}
