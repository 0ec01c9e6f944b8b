//! Round clouds in balance under softened true gravity, with G = 1.

use crate::base::piecewise_linear::Graph;
use crate::base::random::Random;
use glam::DVec3;

/// Radii are tabulated evenly in the logarithm, between these.
const RADII: (f64, f64) = (1e-3, 1e4);
const STEPS: usize = 280;

fn radius_at(step: f64) -> f64 {
    RADII.0 * (RADII.1 / RADII.0).powf(step / STEPS as f64)
}

/// The radius that holds each share of a mass, given a function that rises as the mass within a radius.
pub(super) fn radii_by_share(within: impl Fn(f64) -> f64) -> Graph {
    let steps = (0..=4 * STEPS).map(|step| radius_at(step as f64 / 4.0));
    Graph::new([(0.0, 0.0)].into_iter().chain(steps.map(|radius| (within(radius) / within(RADII.1), radius))))
}

/// The share of a density's mass that lies within each radius.
pub(super) fn shares_within(density: impl Fn(f64) -> f64) -> Graph {
    let mut sum = 0.0;
    let add = |step: usize| {
        let middle = radius_at((step as f64 - 0.5) / 4.0);
        sum += density(middle) * middle.powi(3);
        (radius_at(step as f64 / 4.0), sum)
    };
    let sums: Vec<(f64, f64)> = (0..=4 * STEPS).map(add).collect();
    Graph::new(sums.into_iter().map(|(radius, within)| (radius, within / sum)))
}

/// The depth of a round mass's potential.
pub(super) struct Potential {
    /// Radius and mass.
    shells: Vec<(f64, f64)>,
    softening: f64,
}

impl Potential {
    pub(super) fn new(mass_within: impl Fn(f64) -> f64, softening: f64) -> Self {
        let shell = |step: usize| {
            let [inner, middle, outer] = [-0.5, 0.0, 0.5].map(|side| radius_at((step as f64 + side) / 4.0));
            (middle, mass_within(outer) - if step == 0 { 0.0 } else { mass_within(inner) })
        };
        Self { shells: (0..=4 * STEPS).map(shell).collect(), softening }
    }

    pub(super) fn depth(&self, radius: f64) -> f64 {
        let reach = |distance: f64| (distance * distance + self.softening * self.softening).sqrt();
        self.shells.iter().map(|(own, mass)| 2.0 * mass / (reach(radius + own) + reach(radius - own))).sum()
    }

    /// The square of the angular speed on a circle.
    pub(super) fn omega_squared(&self, radius: f64) -> f64 {
        ((self.depth(radius / 1.03) - self.depth(radius * 1.03)) / (radius * radius * (1.03 - 1.0 / 1.03)))
            .max(0.0)
    }
}

/// The isotropic velocities that keep a density steady in a potential (Eddington's inversion).
pub(super) struct Speeds {
    /// For each tabulated radius, the inverse cumulative distribution of the speed cubed.
    by_share: Vec<Graph>,
}

impl Speeds {
    pub(super) fn new(density: impl Fn(f64) -> f64, potential: &Potential) -> Self {
        // The radii run inward, so that the binding energy rises. Between them the density is linear in that
        // energy.
        let radii = (0..=STEPS).rev().map(|step| radius_at(step as f64));
        let (depths, densities): (Vec<f64>, Vec<f64>) =
            radii.map(|r| (potential.depth(r), density(r))).unzip();
        let rise = |values: &[f64], at: usize| values[at + 1] - values[at];
        let root = |top: usize, at: usize| (depths[top] - depths[at]).max(0.0).sqrt();
        let abel = |top: usize| -> f64 {
            let term = |at: usize| rise(&densities, at) / (root(top, at) + root(top, at + 1));
            (0..top).map(term).filter(|term| term.is_finite()).sum()
        };
        // This is the Abel integral of Eddington's formula, whose derivative in binding energy is the
        // distribution function.
        let abel: Vec<f64> = (0..=STEPS).map(abel).collect();

        let speeds_at = |top: usize| {
            let mut sum = 0.0;
            let add = |at: usize| {
                let (slow, fast) = (root(top, at + 1), root(top, at));
                let mean_root =
                    (slow * slow + slow * fast + fast * fast) / (slow + fast).max(f64::MIN_POSITIVE);
                sum += rise(&abel, at).max(0.0) * mean_root;
                (sum, (fast * 2f64.sqrt()).powi(3))
            };
            let sums: Vec<(f64, f64)> = (0..top).rev().map(add).collect();
            let shares = sums.into_iter().map(|(below, cube)| (below / sum, cube)).filter(|_| sum > 0.0);
            Graph::new([(0.0, 0.0)].into_iter().chain(shares))
        };
        Self { by_share: (0..=STEPS).rev().map(speeds_at).collect() }
    }

    /// The position and the velocity of a body at this radius.
    pub(super) fn state(&self, radius: f64, random: &mut Random) -> (DVec3, DVec3) {
        let step = ((radius / RADII.0).ln() / (RADII.1 / RADII.0).ln() * STEPS as f64)
            .clamp(0.0, STEPS as f64 - 1.0);
        let share = random.unit();
        let [inner, outer] = [0, 1].map(|side| self.by_share[step as usize + side].at(share).cbrt());
        (random.direction() * radius, random.direction() * (inner + (outer - inner) * step.fract()))
    }
}
