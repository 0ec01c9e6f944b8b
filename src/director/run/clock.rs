//! Time as a count of equal steps, so that a long run adds up no rounding.

use crate::base::error::Result;
use crate::base::state::State;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clock {
    pub(super) steps: u64,
    since: f64,
    equal_steps: u64,
    /// The length of the last step.
    pub(super) dt: f64,
}

impl Clock {
    /// Times closer than this share of a step are the same time.
    pub(super) const SAME_TIME: f64 = 1e-6;

    pub(super) fn time(&self) -> f64 {
        self.since + self.equal_steps as f64 * self.dt
    }

    pub(super) fn tick(&mut self, dt: f64) {
        if dt != self.dt {
            *self = Self { since: self.time(), equal_steps: 0, dt, ..*self };
        }
        self.steps += 1;
        self.equal_steps += 1;
    }

    /// The clock one step later, at exactly this time.
    pub(super) fn ticked_to(self, time: f64) -> Self {
        Self { steps: self.steps + 1, since: time, equal_steps: 0, dt: time - self.time() }
    }

    /// Makes the time exactly this.
    pub(super) fn set(&mut self, time: f64) {
        *self = Self { since: time, equal_steps: 0, ..*self };
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("clock.steps", &[self.steps, self.equal_steps]);
        state.put("clock.since_dt", &[self.since, self.dt]);
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        let ([steps, equal_steps], [since, dt]) =
            (state.array("clock.steps")?, state.array("clock.since_dt")?);
        Ok(Self { steps, since, equal_steps, dt })
    }
}
