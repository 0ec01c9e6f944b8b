//! Whether a cloud is in equilibrium, and putting it there under a law that its sampler was not written for.

use super::SAMPLE;
use super::initial_conditions::{Balance, InitialConditions};
use crate::base::bodies::Ranked;
use crate::base::error::Result;
use crate::base::piecewise_linear::Graph;
use crate::base::random::Random;
use crate::base::state::State;
use crate::physics::forces::Conditions;
use crate::physics::particles::{ID, Particle, Particles};
use crate::physics::system::System;
use crate::physics::system::measure;
use glam::{Vec3, Vec4};

/// Speeds are set by distance from the center, in this many shells of equal count.
const SHELLS: usize = 32;
/// The number of bodies that stand for the cloud in those shells, and the fewest in each.
const SHELL_SAMPLE: (usize, usize) = (65_536, 64);
/// A warmed disk's random speed along each axis, as a share of its whole speed. The thin outskirts, beyond one
/// internal length, need less.
const WARMING: Vec3 = Vec3::new(0.42, 0.42, 0.14);
const WARMING_STREAM: u64 = 0x3a4f;

/// The conditions that a cloud was formed under.
#[derive(Default)]
pub(super) struct Equilibrium {
    /// The G that the cloud would be in equilibrium with.
    pub(super) g: f64,
    pub(super) is_newtonian: bool,
    /// Whether G has changed suddenly since then, or something was thrown in.
    pub(super) is_disturbed: bool,
    /// The share of that G below which half of the bodies would escape.
    unbinding_share: f64,
}

impl Equilibrium {
    /// Takes the present state as one that the present G and solver hold together.
    pub(super) fn of(system: &System) -> Self {
        let mut equilibrium =
            Self { g: system.g, is_newtonian: system.solver().is_newtonian, ..Self::default() };
        equilibrium.find_unbinding_share(system);
        equilibrium
    }

    pub(super) fn unbinding_g(&self) -> f64 {
        self.unbinding_share * self.g
    }

    pub(super) fn find_unbinding_share(&mut self, system: &System) {
        let just_bound = |(index, field): (usize, Vec4)| {
            f64::from(system.bodies.get(index).velocity.length_squared()) / (-2.0 * f64::from(field.w))
        };
        let internal_g =
            Ranked::new(measure::gravity(system, SAMPLE).into_iter().enumerate().map(just_bound)).at(0.5);
        self.unbinding_share = internal_g / system.scale.internal_g(self.g);
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("balanced_g", &[self.g]);
        state.put("unbinding_share", &[self.unbinding_share]);
        state.put("disturbed", &[u8::from(self.is_disturbed)]);
        state.put("formed_newtonian", &[u8::from(self.is_newtonian)]);
    }

    pub(super) fn restore(state: &State) -> Result<Self> {
        Ok(Self {
            g: state.one("balanced_g")?,
            unbinding_share: state.one("unbinding_share")?,
            is_disturbed: state.one::<u8>("disturbed")? != 0,
            is_newtonian: state.one::<u8>("formed_newtonian")? != 0,
        })
    }
}

/// Changes the velocities of newly sampled particles, if they were made for the other law. Returns whether it did.
pub(super) fn adapt(initial: &InitialConditions, system: &mut System, seed: u64) -> bool {
    let is_newtonian = system.solver().is_newtonian;
    if initial.balance != if is_newtonian { Balance::CenterPull } else { Balance::TrueGravity } {
        return false;
    }
    if is_newtonian && initial.lighting.flat {
        [&mut system.bodies, &mut system.reserve].into_iter().for_each(|particles| warm(particles, seed));
    }
    let (factors, center) = (speed_factors(system), system.center);
    for particles in [&mut system.bodies, &mut system.reserve] {
        particles.update_all(|_, own| Particle {
            velocity: own.velocity * factors.at(own.position.as_dvec3().distance(center)) as f32,
            ..own
        });
    }
    true
}

/// A cold disk that pulls on itself would break into clumps. This turns part of its motion into random motion,
/// mostly within its plane.
fn warm(particles: &mut Particles, seed: u64) {
    let ids = particles.attributes.get(&ID).to_vec();
    particles.update_all(|index, own| {
        let warming = WARMING / (1.0 + own.position.length().powi(3));
        let random = Random::new(seed, WARMING_STREAM, ids[index].into()).normal_vector().as_vec3() * warming;
        let kept = (1.0 - warming.length_squared()).sqrt();
        Particle { velocity: own.velocity * kept + random * own.velocity.length(), ..own }
    });
}

/// For a body or a shell: m v², and the m v² that the present law and the sampler's would hold.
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

/// The factor on speeds, by distance from the center, that suits each shell to the present forces and all of them
/// together to the virial theorem.
fn speed_factors(system: &System) -> Graph {
    let Conditions { g, softening, mass: total_mass, center, .. } = system.conditions();
    let terms = |(index, field): (usize, Vec4)| {
        let body = system.bodies.get(index);
        let (x, mass) = (body.position.as_dvec3() - center, f64::from(body.mass));
        let motion = mass * f64::from(body.velocity.length_squared());
        let softened = x.length().hypot(softening).max(1e-12);
        let by_center_pull = g * mass * (total_mass - mass) * x.length_squared() / softened.powi(3);
        Virial {
            distance: x.length(),
            motion,
            held: -g * mass * x.dot(field.truncate().as_dvec3()),
            held_before: if system.solver().is_newtonian { by_center_pull } else { motion },
        }
    };
    let mut sample: Vec<Virial> =
        measure::gravity(system, SHELL_SAMPLE.0).into_iter().enumerate().map(terms).collect();
    sample.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    let shells = (sample.len() / SHELL_SAMPLE.1).clamp(1, SHELLS);
    let shells: Vec<Virial> = sample.chunks(sample.len().div_ceil(shells)).map(Virial::of_shell).collect();

    let ratio = |wanted: f64, present: f64| if present > 0.0 { (wanted / present).max(0.0) } else { 0.0 };
    let gain = |shell: &Virial| ratio(shell.held, shell.held_before);
    let overall =
        ratio(Virial::of_shell(&shells).held, shells.iter().map(|shell| gain(shell) * shell.motion).sum());
    Graph::new(shells.iter().map(|shell| (shell.distance, (overall * gain(shell)).sqrt())))
}
