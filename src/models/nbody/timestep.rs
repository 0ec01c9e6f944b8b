//! The choice of `dt = auto`. It changes only when a setting does, since leapfrog conserves energy only with
//! equal steps.

use super::SAMPLE;
use crate::base::bodies::Ranked;
use crate::base::error::Result;
use crate::base::state::State;
use crate::physics::system::System;

/// Under center pull, orbits through the center need dt ≤ this × √(ε³/GM).
pub(crate) const PLUNGING_STEP: f64 = 0.25;
/// Under true gravity, a fast body moves this many softenings in a step, so that close passes are resolved.
pub(super) const PASSING_STEP: f64 = 1.0;
/// Also, dt ≤ this × √(ε/a) for the strongest pulls, which resolves orbits where the cloud is densest.
const FALLING_STEP: f64 = 0.45;
/// With no softening, a fast body still moves no more than this share of the cloud's size in a step.
const CROSSING_STEP: f64 = 0.02;
/// With less softening than this share of the cloud's size, `dt = auto` stops shrinking.
const LEAST_RESOLVED_LENGTH: f64 = 0.002;
/// A pull that takes this many crossing times to act no longer sets the step.
const SLOWEST_PULL: f64 = 2.0;

/// A source's own values of [`PLUNGING_STEP`] and [`PASSING_STEP`].
#[derive(Clone, Copy)]
pub(super) struct StepLimits {
    pub(super) plunging: f64,
    pub(super) passing: f64,
}

impl StepLimits {
    /// The limits for a file, since nothing is known of what its bodies will do.
    pub(super) const CAUTIOUS: Self = Self { plunging: PLUNGING_STEP, passing: PASSING_STEP / 2.0 };
}

/// The time that a circular orbit of this radius about this mass takes per radian, in the world's units. Where the
/// pull is too weak to matter, it is about the time to cross that radius.
pub(super) fn dynamical_time(system: &System, mass: f64, radius: f64) -> f64 {
    let (time, crossing) = (radius * (radius / (system.g * mass)).sqrt(), radius / system.scale.speed);
    if time.is_normal() { time.min(SLOWEST_PULL * crossing) } else { crossing }
}

#[derive(Default)]
pub(super) struct Timestep {
    /// The step that the settings ask for, unless that is `auto`.
    pub(super) fixed: Option<f64>,
    /// High percentiles of speed, depth of the potential and acceleration, from the last [`Self::measure`]. They are
    /// in internal units, and the last two are for GM = 1.
    speed: f64,
    depth: f64,
    pull: f64,
}

impl Timestep {
    pub(super) fn measure(&mut self, system: &System) {
        let (fields, mass) = (system.gravity(SAMPLE), system.mass.max(f64::MIN_POSITIVE));
        let speeds = (0..fields.len()).map(|index| system.bodies.get(index).velocity.as_dvec3().length());
        self.speed = Ranked::new(speeds).at(0.95);
        self.depth = Ranked::new(fields.iter().map(|field| -f64::from(field.w) / mass)).at(0.95);
        self.pull =
            Ranked::new(fields.iter().map(|field| field.truncate().as_dvec3().length() / mass)).at(0.98);
    }

    /// The cloud has this total `mass`, and would be in equilibrium with `balanced_g`.
    pub(super) fn dt(&self, system: &System, limits: StepLimits, mass: f64, balanced_g: f64) -> f64 {
        let scale = &system.scale;
        if let Some(dt) = self.fixed {
            return dt;
        } else if !system.solver().is_newtonian {
            // A scene in equilibrium may keep its orbits off the center and allow a longer step. A stronger pull
            // sends them through.
            let step =
                (limits.plunging * (balanced_g / system.g).min(1.0)).max(limits.plunging.min(PLUNGING_STEP));
            let length = system.softening.clamp(LEAST_RESOLVED_LENGTH * scale.length, scale.length);
            return step * dynamical_time(system, mass, length);
        }
        let gm = system.g * mass / (scale.length * scale.speed.powi(2));
        // The size that counts is that of the densest part: two far clumps are no coarser than one.
        let size =
            Some(self.depth / self.pull).filter(|size| size.is_normal()).map_or(1.0, |size| size.min(1.0));
        let softening = (system.softening / scale.length).clamp(LEAST_RESOLVED_LENGTH * size, 1.0);
        // Bodies that start cold will fall to about the speed that their depth allows.
        let speed = self.speed.max((gm * self.depth / 2.0).sqrt()).max(SLOWEST_PULL.recip());
        let (passing, falling) =
            (limits.passing * softening / speed, FALLING_STEP * (softening / (gm * self.pull)).sqrt());
        // With no softening no step resolves every pass, and very short ones only add up rounding.
        let only_orbits = system.softening == 0.0 && falling.is_normal();
        scale.time()
            * if only_orbits { (falling / 2.0).min(CROSSING_STEP / speed) } else { passing.min(falling) }
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("speed_depth_pull", &[self.speed, self.depth, self.pull]);
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        state.array("speed_depth_pull").map(|[speed, depth, pull]| Self { fixed: None, speed, depth, pull })
    }
}
