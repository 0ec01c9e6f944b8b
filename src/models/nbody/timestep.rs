//! What `dt = auto` is. It changes only when a setting does, since leapfrog keeps the energy only
//! with equal steps.

use super::{Cloud, SAMPLE};
use crate::base::bodies::Ranked;

/// Under center pull, orbits through the center need dt ≤ this × √(ε³/GM).
pub(crate) const PLUNGING_STEP: f64 = 0.25;
/// Under true gravity, a fast body moves this many softenings in a step, so that close passes are
/// resolved. A file gets half, since nothing is known of what it will do.
pub(crate) const PASSING_STEP: f64 = 1.0;
/// And dt ≤ this × √(ε/a) for the strongest pulls, which resolves orbits where it is densest.
const FALLING_STEP: f64 = 0.45;
/// With no softening, a fast body still moves no more than this share of the cloud's size in a step.
const CROSSING_STEP: f64 = 0.02;
/// With less softening than this share of the cloud's size, `dt = auto` stops shrinking.
const LEAST_RESOLVED_LENGTH: f64 = 0.002;
/// A pull that takes this many crossing times to act no longer sets the pace.
const SLOWEST_PULL: f64 = 2.0;

/// How hard things go under true gravity, from when it was last measured. In internal
/// units, per unit of mass, with G = 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct TimestepStats {
    pub(super) speed: f64,
    pub(super) depth: f64,
    pub(super) pull: f64,
}

impl Cloud {
    /// The time that a circular orbit of this radius takes per radian. Where the pull is too weak to
    /// matter, about the time to cross that radius.
    pub(super) fn dynamical_time(&self, radius: f64) -> f64 {
        let time = radius * (radius / (self.g * self.total_mass())).sqrt();
        let crossing = radius / self.scale.speed;
        if time.is_normal() { time.min(SLOWEST_PULL * crossing) } else { crossing }
    }

    pub(super) fn measure_pace(&mut self) {
        let slots = self.shown.clone().take(SAMPLE);
        let each = |slot: usize| (self.columns.get(slot), self.field.at(slot, &self.columns.get(slot)));
        let sample: Vec<_> = slots.map(each).collect();
        let mass = self.mass_sum.max(f64::MIN_POSITIVE);
        self.pace = TimestepStats {
            speed: Ranked::new(sample.iter().map(|(point, _)| point.velocity.as_dvec3().length())).at(0.95),
            depth: Ranked::new(sample.iter().map(|(_, (_, potential))| -potential / mass)).at(0.95),
            pull: Ranked::new(sample.iter().map(|(_, (pull, _))| pull.length() / mass)).at(0.98),
        };
    }

    pub(super) fn suggested_dt(&self) -> f64 {
        if !self.field.solver.is_true() {
            // A balanced scene may keep its orbits off the center and allow a longer step. A
            // stronger pull than it is balanced for sends them through.
            let allowed = self.blueprint().map_or(PLUNGING_STEP, |blueprint| blueprint.step);
            let step = (allowed * (self.balanced_g / self.g).min(1.0)).max(allowed.min(PLUNGING_STEP));
            let length = self.softening.clamp(LEAST_RESOLVED_LENGTH * self.scale.length, self.scale.length);
            return step * self.dynamical_time(length);
        }
        let gm = self.g * self.total_mass() / (self.scale.length * self.scale.speed.powi(2));
        // The size that counts is that of the densest part: two far clumps are no coarser than one.
        let size = Some(self.pace.depth / self.pace.pull)
            .filter(|size| size.is_normal())
            .map_or(1.0, |size| size.min(1.0));
        let softening = (self.softening / self.scale.length).clamp(LEAST_RESOLVED_LENGTH * size, 1.0);
        let passing = self.blueprint().map_or(PASSING_STEP / 2.0, |blueprint| blueprint.passing_step);
        // Bodies that start cold will fall to about the speed that their depth allows.
        let speed = self.pace.speed.max((gm * self.pace.depth / 2.0).sqrt()).max(SLOWEST_PULL.recip());
        let (passing, falling) =
            (passing * softening / speed, FALLING_STEP * (softening / (gm * self.pace.pull)).sqrt());
        // With no softening no step resolves every pass, and very short ones only add up rounding.
        let only_orbits = self.softening == 0.0 && falling.is_normal();
        self.scale.time()
            * if only_orbits { (falling / 2.0).min(CROSSING_STEP / speed) } else { passing.min(falling) }
    }
}
