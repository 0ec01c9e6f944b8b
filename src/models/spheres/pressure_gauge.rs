//! The pressure on the walls, as a running mean for the board and as totals for the log.

use crate::base::error::Result;
use crate::base::state::State;
use crate::models::Thermodynamics;
use crate::physics::hard_spheres::engine::Engine;
use crate::physics::hard_spheres::sphere::MotionState;

/// The time constant of the running mean, in seconds.
const MEMORY: f64 = 1.0;
const COLUMN: &str = "spheres.last_change";

#[derive(Clone, Copy, Default)]
pub(super) struct PressureGauge {
    /// The time and the walls' impulse at the last change, and at the last update.
    last_change: [f64; 2],
    last_update: [f64; 2],
    /// The running mean, without the weight of spheres at rest.
    pub(super) pressure: f64,
}

impl PressureGauge {
    /// Starts afresh, after a change.
    pub(super) fn reset(&mut self, engine: &Engine) {
        let now = [engine.time(), engine.wall_impulse];
        (self.last_change, self.last_update) = (now, now);
    }

    pub(super) fn update(&mut self, engine: &Engine) {
        let [since, impulse] = std::mem::replace(&mut self.last_update, [engine.time(), engine.wall_impulse]);
        let span = engine.time() - since;
        if span > 0.0 {
            let weight = (span / MEMORY.min(engine.time() - self.last_change[0])).min(1.0);
            self.pressure += weight * ((engine.wall_impulse - impulse) / span - self.pressure);
        }
    }

    pub(super) fn reading(&self, engine: &Engine) -> Thermodynamics {
        let (mut count, mut motion, mut resting_mass) = (0.0, 0.0, 0.0);
        for sphere in engine.unordered().filter(|sphere| !sphere.is_fixed()) {
            (count, motion) = (count + 1.0, motion + sphere.mass * sphere.velocity.length_squared());
            resting_mass += if sphere.motion_state == MotionState::Flying { 0.0 } else { sphere.mass };
        }
        Thermodynamics {
            time: engine.time(),
            temperature: motion / (3.0 * f64::max(count, 1.0)),
            impulse: engine.wall_impulse,
            last_change: self.last_change,
            resting_pressure: resting_mass * engine.chamber().gravity / engine.volume_and_area()[1],
        }
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put(COLUMN, &[&self.last_change[..], &self.last_update, &[self.pressure]].concat());
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        let [changed, impulse_then, updated, impulse, pressure] = state.array(COLUMN)?;
        Ok(Self { last_change: [changed, impulse_then], last_update: [updated, impulse], pressure })
    }
}
