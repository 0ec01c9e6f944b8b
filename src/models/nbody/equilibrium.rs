//! Whether a cloud is in balance, and making it so under a law that its recipe was not written for.

use super::Cloud;
use super::columns::Point;
use super::field::Solver;
use crate::base::bodies::{Body, Ranked};
use crate::base::piecewise_linear::Graph;
use crate::base::random::Random;
use glam::{DVec3, Vec3};

/// Speeds are set by distance from the center, in this many shells of equal count.
const SHELLS: usize = 32;
/// The bodies that stand for the cloud in those, and the fewest in each.
const SHELL_SAMPLE: (usize, usize) = (65_536, 64);

/// A warmed disk's random speed along each axis, as a share of its whole speed. The thin outskirts,
/// beyond one internal length, need less.
const WARMING: Vec3 = Vec3::new(0.42, 0.42, 0.14);
const WARMING_STREAM: u64 = 0x3a4f;

/// The law that a recipe's velocities are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Balance {
    CenterPull,
    TrueGravity,
    /// The recipe looks at the solver itself, or is not meant to be in balance.
    Either,
}

impl Balance {
    pub(super) fn suits(self, solver: Solver) -> bool {
        self != if solver.is_true() { Self::CenterPull } else { Self::TrueGravity }
    }
}

/// For a body or a shell: m v², and the m v² that the present law and the recipe's would hold.
struct Virial {
    distance: f64,
    motion: f64,
    held: f64,
    held_before: f64,
}

impl Virial {
    fn of_shell(parts: &[Self]) -> Self {
        let sum = |of: fn(&Self) -> f64| parts.iter().map(of).sum();
        Self {
            distance: parts[parts.len() / 2].distance,
            motion: sum(|part| part.motion),
            held: sum(|part| part.held),
            held_before: sum(|part| part.held_before),
        }
    }
}

impl Cloud {
    /// A cold disk that pulls on itself would break into clumps. This turns part of its motion into
    /// random motion, mostly within its plane.
    pub(super) fn warm(&mut self, seed: u64) {
        self.columns.update(0..self.columns.len(), |slot, point| {
            let warming = WARMING / (1.0 + point.position.length().powi(3));
            let chance = Random::new(seed, WARMING_STREAM, slot as u64).bell_vector().as_vec3() * warming;
            let kept = (1.0 - warming.length_squared()).sqrt();
            Point { velocity: point.velocity * kept + chance * point.velocity.length(), ..point }
        });
    }

    /// Scales speeds, shell by shell, to the present forces, and all together to the virial theorem.
    pub(super) fn rebalance(&mut self) {
        let (g, center) = (self.scale.internal_g(self.g), self.center);
        let terms = |slot: usize| {
            let point = self.columns.get(slot);
            let (x, mass) = (point.position.as_dvec3() - center, f64::from(point.mass));
            let holding = |(acceleration, _): (DVec3, f64)| -g * mass * x.dot(acceleration);
            let motion = mass * f64::from(point.velocity.length_squared());
            Virial {
                distance: x.length(),
                motion,
                held: holding(self.field.at(slot, &point)),
                held_before: if self.field.solver.is_true() {
                    holding(self.field.center_pull(&point))
                } else {
                    motion
                },
            }
        };
        let mut sample: Vec<Virial> = self.shown.clone().take(SHELL_SAMPLE.0).map(terms).collect();
        sample.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let shells = (sample.len() / SHELL_SAMPLE.1).clamp(1, SHELLS);
        let shells: Vec<Virial> =
            sample.chunks(sample.len().div_ceil(shells)).map(Virial::of_shell).collect();
        let ratio = |wanted: f64, present: f64| if present > 0.0 { (wanted / present).max(0.0) } else { 0.0 };
        let gain = |shell: &Virial| ratio(shell.held, shell.held_before);
        let overall = ratio(
            Virial::of_shell(&shells).held,
            shells.iter().map(|shell| gain(shell) * shell.motion).sum(),
        );
        let factors = Graph::new(shells.iter().map(|shell| (shell.distance, (overall * gain(shell)).sqrt())));
        self.columns.update(0..self.columns.len(), |_, point| Point {
            velocity: point.velocity * factors.at(point.position.as_dvec3().distance(center)) as f32,
            ..point
        });
    }

    /// Takes the present state as the one that the present G and solver hold together.
    pub(super) fn note_balance(&mut self) {
        (self.balanced_g, self.disturbed) = (self.g, false);
        self.formed_true = self.field.solver.is_true();
        self.find_unbinding_share();
        self.measure_pace();
    }

    pub(super) fn find_unbinding_share(&mut self) {
        let just_bound = |(slot, body): (usize, Body)| {
            let depth = -self.field.at(slot, &self.columns.get(slot)).1;
            body.velocity.distance_squared(self.scale.drift) * self.scale.length
                / (2.0 * depth * self.scale.mass)
        };
        let sample = self.shown.clone().zip(self.sample());
        self.unbinding_share = Ranked::new(sample.map(just_bound)).at(0.5) / self.balanced_g;
    }
}
