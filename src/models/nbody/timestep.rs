//! The choice of `dt = auto`. It changes only when a setting does, since leapfrog conserves energy best with
//! equal steps. Under true gravity it suits the bulk of the cloud, and any body that needs more takes block time
//! steps within it.

use super::SAMPLE;
use crate::base::bodies::Ranked;
use crate::base::error::Result;
use crate::base::state::State;
use crate::physics::block_steps::Criterion;
use crate::physics::system::System;
use crate::physics::system::measure;

/// Under center pull, orbits through the center need dt ≤ this × √(ε³/GM).
pub(crate) const PLUNGING_STEP: f64 = 0.25;
/// Under true gravity, a fast body moves this many softenings in a step, so that close passes are resolved.
pub(super) const PASSING_STEP: f64 = 1.0;
/// Also, dt ≤ this × √(ε/a) for the strongest pulls, which resolves orbits where the cloud is densest.
const FALLING_STEP: f64 = 0.45;
/// With no softening, a fast body still moves no more than this share of the cloud's size in a step.
const CROSSING_STEP: f64 = 0.02;
/// A cloud whose squared speeds are under this share of its depth will collapse.
const COLD: f64 = 0.35;
/// Its bodies then all change their levels together, and the errors of that add up. So in a step a fast body moves at
/// most this share of the cloud's size.
const COLLAPSING_STEP: f64 = 0.007;
/// A cloud falls wholly within one softening if its squared speeds are under the first share of its depth, and its
/// softening is over the second share of its size. Block time steps do not engage in that bounce.
const IMPLODING: (f64, f64) = (0.1, 0.07);
/// In such a cloud, dt ≤ this × √(ε³/GM).
const BOUNCING_STEP: f64 = 0.14;
/// With less softening than this share of the cloud's size, `dt = auto` stops shrinking.
const LEAST_RESOLVED_LENGTH: f64 = 0.002;
/// A pull that takes this many crossing times to act no longer sets the step.
const SLOWEST_PULL: f64 = 2.0;

/// A speed counts as at most this many times the median, a depth as its square, and a pull as its cube. So a dense
/// nucleus does not set the step of all bodies.
const WITHIN_BULK: f64 = 2.0;

/// A body's own step is at most this × the source's [`PASSING_STEP`] × ε/√φ, where φ is the depth of its potential.
const OWN_PASSING_STEP: f64 = 2.0;
/// Depth beyond this many times that of the bulk is taken to be that of something compact, such as a black hole.
const BULK_DEPTH: f64 = 2.0;
/// A step turns an orbit within the soft core of something compact by at most this many radians.
const COMPACT_STEP: f64 = 0.5;
/// The same for an orbit about a mass whose softening is too small to resolve.
const ORBITING_STEP: f64 = 0.05;
/// A cloud counts as smooth if its potential is this many times as deep as that at the center of one body.
const SMOOTH: f64 = 450.0;
/// The steps in a cloud that is not smooth are at least this share of those in one that is.
const MOST_CAUTION: f64 = 0.01;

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
        let (fields, mass) = (measure::gravity(system, SAMPLE), system.mass.max(f64::MIN_POSITIVE));
        let speeds = (0..fields.len()).map(|index| system.bodies.get(index).velocity.as_dvec3().length());
        let high = |ranked: Ranked, share: f64, most: f64| ranked.at(share).min(most * ranked.at(0.5));
        self.speed = high(Ranked::new(speeds), 0.95, WITHIN_BULK);
        self.depth = high(
            Ranked::new(fields.iter().map(|field| -f64::from(field.w) / mass)),
            0.95,
            WITHIN_BULK.powi(2),
        );
        let pulls = fields.iter().map(|field| field.truncate().as_dvec3().length() / mass);
        self.pull = high(Ranked::new(pulls), 0.98, WITHIN_BULK.powi(3));
    }

    /// The cloud has this total `mass`, and would be in equilibrium with `balanced_g`.
    pub(super) fn dt(&self, system: &System, limits: StepLimits, mass: f64, balanced_g: f64) -> f64 {
        let scale = &system.scale;
        if let Some(dt) = self.fixed {
            return dt;
        } else if !system.solver().is_newtonian {
            // A scene in equilibrium may keep its orbits off the center and allow a longer step. A stronger pull
            // sends them through, and so does a second center.
            let share = if system.centers.all.len() > 1 { 0.0 } else { (balanced_g / system.g).min(1.0) };
            let step = (limits.plunging * share).max(limits.plunging.min(PLUNGING_STEP));
            let length = system.softening.clamp(LEAST_RESOLVED_LENGTH * scale.length, scale.length);
            return step * dynamical_time(system, mass, length);
        }
        let gm = system.g * mass / (scale.length * scale.speed.powi(2));
        let softening = self.resolved_length(system);
        // Bodies that start cold will fall to about the speed that their depth allows.
        let speed = self.speed.max((gm * self.depth / 2.0).sqrt()).max(SLOWEST_PULL.recip());
        let (passing, falling) =
            (limits.passing * softening / speed, FALLING_STEP * (softening / (gm * self.pull)).sqrt());
        let is_cold = self.speed.powi(2) < COLD * gm * self.depth;
        let passing = if is_cold { passing.min(COLLAPSING_STEP * self.size() / speed) } else { passing };
        let implodes =
            self.speed.powi(2) < IMPLODING.0 * gm * self.depth && softening > IMPLODING.1 * self.size();
        let passing =
            if implodes { passing.min(BOUNCING_STEP * (softening.powi(3) / gm).sqrt()) } else { passing };
        // With no softening no step resolves every pass, and very short ones only add up rounding.
        let only_orbits = system.softening == 0.0 && falling.is_normal();
        scale.time()
            * if only_orbits { (falling / 2.0).min(CROSSING_STEP / speed) } else { passing.min(falling) }
    }

    /// The size of the dense parts in internal lengths. Two far clumps are no coarser than one.
    fn size(&self) -> f64 {
        Some(self.depth / self.pull).filter(|size| size.is_normal()).map_or(1.0, |size| size.min(1.0))
    }

    /// The softening in internal lengths, or the least length that the steps resolve if that is more.
    pub(super) fn resolved_length(&self, system: &System) -> f64 {
        (system.softening / system.scale.length).clamp(LEAST_RESOLVED_LENGTH * self.size(), 1.0)
    }

    /// The limits on each body's own step, if the bodies take block time steps.
    pub(super) fn criterion(&self, system: &System, limits: StepLimits) -> Option<Criterion> {
        if self.fixed.is_some() || !system.solver().is_newtonian || !system.integrator.takes_blocks() {
            return None;
        }
        let length = self.resolved_length(system);
        // With few bodies, close passes hold much of the energy, and every step must be finer.
        let smoothness = system.bodies.len() as f64 * length * self.depth;
        let caution = (smoothness / SMOOTH).powf(0.75).clamp(MOST_CAUTION, 1.0);
        let factor =
            |step: f64, applies: bool| if applies { (caution * step).powi(-2).min(1e30) as f32 } else { 0.0 };
        let (is_softened, is_unresolved) =
            (system.softening > 0.0, system.softening < 0.99 * length * system.scale.length);
        Some(Criterion {
            passing: factor(OWN_PASSING_STEP * limits.passing * length, is_softened),
            compact: factor(COMPACT_STEP * length, is_softened),
            bulk_depth: (BULK_DEPTH * self.depth * system.mass * system.conditions().g).max(1e-30) as f32,
            orbiting: if is_unresolved { ORBITING_STEP.powi(-2) as f32 } else { 0.0 },
        })
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("speed_depth_pull", &[self.speed, self.depth, self.pull]);
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        state.array("speed_depth_pull").map(|[speed, depth, pull]| Self { fixed: None, speed, depth, pull })
    }
}
