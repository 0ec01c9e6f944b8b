//! The forces on particles. A new force is one file and one line in [`FORCES`].

mod center_pull;
mod direct;
mod pairwise;
mod restricted;
#[cfg(test)]
mod tests;
mod tile;
mod tree;

pub(crate) use pairwise::{RESERVE_METHOD, reserve_mass_factor};
pub(crate) use tile::{Derivatives, TILE, Tile};
pub(crate) use tree::TOLERANCE;

use super::gravity::Method;
use super::particles::{BLOCK, Block, Particles};
use super::{NotFinite, Scale};
use crate::base::params::{Effect, Group, Kind, Param, Settings, Spec};
use glam::{DVec3, Vec4};
use rayon::prelude::*;
use std::ops::RangeInclusive;

const FORCES: &[&Registration] = &[&center_pull::FORCE, &restricted::FORCE, &direct::FORCE, &tree::FORCE];

struct Registration {
    /// Present for a way to compute gravity, of which [`SOLVER`] chooses one. Any other force acts beside that one.
    solver: Option<Solver>,
    /// The force's own parameters, which every cloud declares. A change of one builds the force anew.
    params: &'static [Spec],
    /// Returns `None` if the settings switch the force off.
    build: fn(&Settings) -> Option<Box<dyn Force>>,
}

/// A force, in internal units. Only [`Self::accumulate`] is required.
pub(crate) trait Force: Send + Sync {
    /// Adds each particle's acceleration and potential energy per unit mass to `out`. The potential of a force that
    /// is not a solver is summed into the energy as it is, so a force between pairs must halve it.
    fn accumulate(&self, tile: &Tile<'_>, conditions: &Conditions, out: &mut Derivatives);

    /// Called whenever particles have moved. A force between particles does its work here, and keeps the results
    /// for [`Self::accumulate`]. When `particles` are the reserve, `bodies` act on them too.
    fn update(
        &mut self,
        _particles: &Particles,
        _bodies: Option<&Particles>,
        _conditions: &Conditions,
    ) -> Result<(), NotFinite> {
        Ok(())
    }

    /// Does what [`Self::update`] does, when only the results for the active bodies will be read.
    fn update_active(
        &mut self,
        bodies: &Particles,
        _is_active: &(dyn Fn(usize) -> bool + Sync),
        conditions: &Conditions,
    ) -> Result<(), NotFinite> {
        self.update(bodies, None, conditions)
    }

    /// Called whenever the [centers](super::centers) have moved, with each one's position, and in `w` its mass.
    fn set_centers(&mut self, _centers: &[Vec4]) {}

    /// A faster way to kick and then drift the first `len` particles of a block, when no other force acts. Returns
    /// their Σ m x, or `None` if there is no such way.
    fn fused_kick_drift(
        &self,
        _: &mut Block,
        _len: usize,
        _: &Conditions,
        _times: [f64; 2],
    ) -> Option<DVec3> {
        None
    }

    /// The shaders that compute this force. While a force without any acts, the run stays on the CPU.
    fn gpu_kernel(&self) -> Option<GpuKernel> {
        None
    }

    /// Takes the results of [`Self::gpu_kernel`] in place of an [`Self::update`].
    fn adopt(&mut self, _results: &[Vec4]) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GpuKernel {
    CenterPull,
    Restricted,
    Pairwise(Method),
}

/// The inputs of a force besides the particles, in internal units.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conditions {
    pub(crate) g: f64,
    pub(crate) softening: f64,
    /// The total mass of the bodies, and their center of mass.
    pub(crate) mass: f64,
    pub(crate) center: DVec3,
    /// Converts between internal units and the world's. The internal origin moves with the cloud.
    pub(crate) scale: Scale,
}

/// The properties of a gravity solver that the rest of the program depends on.
pub(crate) struct Solver {
    pub(crate) name: &'static str,
    /// A sentence or two for the panel.
    pub(crate) summary: &'static str,
    /// Whether every body pulls every other.
    pub(crate) is_newtonian: bool,
    /// Whether each object is one point mass, which the system integrates beside the particles.
    pub(crate) has_centers: bool,
    /// The solver's limits on the count: for any run, and for a run that is drawn.
    pub(crate) most_bodies: [usize; 2],
    /// The solver's memory per body, with room for either the reserve's forces or an integrator's scratch.
    pub(crate) bytes_per_body: usize,
    /// From the first count on, `device = auto` times a GPU against the CPU, with at most the second count.
    pub(crate) gpu_trial: Option<RangeInclusive<usize>>,
    /// About how many steps of so many bodies take as long as one body's direct sum in f64, on the CPU. The figures
    /// follow from the speeds in docs/performance.md.
    pub(crate) steps_per_exact_force: fn(usize) -> f64,
}

const SOLVER_NAMES: ([&str; FORCES.len()], usize) = {
    let (mut names, mut count, mut index) = ([""; FORCES.len()], 0, 0);
    while index < FORCES.len() {
        if let Some(solver) = &FORCES[index].solver {
            (names[count], count) = (solver.name, count + 1);
        }
        index += 1;
    }
    (names, count)
};

pub(crate) const SOLVER: Param<&str> = Param::new(Spec {
    key: "solver",
    label: "Solver",
    help: "Center: attraction to the center of mass only. Restricted: to each object's center. Direct: summation over all pairs. Tree: a fast multipole method.",
    kind: Kind::Choice(SOLVER_NAMES.0.split_at(SOLVER_NAMES.1).0),
    default: "center",
    group: Group::Physics,
    effect: Effect::Live,
    ..Spec::BASE
});

/// The parameters that choose and tune the forces.
pub(crate) fn params() -> impl Iterator<Item = &'static Spec> {
    [&SOLVER.spec].into_iter().chain(FORCES.iter().flat_map(|force| force.params))
}

impl Solver {
    pub(crate) fn of(settings: &Settings) -> &'static Self {
        let mut solvers = FORCES.iter().filter_map(|force| force.solver.as_ref());
        solvers.find(|solver| solver.name == settings.get(&SOLVER)).expect("the choices are the solvers")
    }

    /// The keys that belong to other solvers.
    pub(crate) fn idle_keys(&self) -> impl Iterator<Item = &'static str> {
        let others =
            FORCES.iter().filter(|force| force.solver.as_ref().is_some_and(|own| own.name != self.name));
        others.flat_map(|force| force.params).map(|spec| spec.key)
    }
}

/// The forces that these settings ask for. Gravity is the first.
pub(crate) fn build(settings: &Settings) -> Vec<Box<dyn Force>> {
    let chosen = Some(settings.get(&SOLVER));
    let with =
        |name| FORCES.iter().filter(move |force| force.solver.as_ref().map(|solver| solver.name) == name);
    with(chosen).chain(with(None)).filter_map(|force| (force.build)(settings)).collect()
}

/// Writes the acceleration, and in `w` the potential, of as many first particles as `out` has room for.
pub(crate) fn evaluate(
    forces: &[Box<dyn Force>],
    particles: &Particles,
    conditions: &Conditions,
    out: &mut [Vec4],
) {
    particles.blocks().zip(out.par_chunks_mut(BLOCK)).for_each(|((block, range), out)| {
        for (offset, out) in (0..).step_by(TILE).zip(out.chunks_mut(TILE)) {
            let derivatives = Tile::new(block, &range, offset).derivatives(forces, conditions);
            out.iter_mut().enumerate().for_each(|(i, own)| *own = derivatives.get(i));
        }
    });
}

/// Returns what [`evaluate`] does, for one particle.
pub(crate) fn evaluate_one(
    forces: &[Box<dyn Force>],
    particles: &Particles,
    conditions: &Conditions,
    index: usize,
) -> Vec4 {
    let (block, range) = particles.block_of(index);
    let offset = (index - range.start) / TILE * TILE;
    Tile::new(block, &range, offset).derivatives(forces, conditions).get(index % TILE)
}
