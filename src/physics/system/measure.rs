//! Measurements of a system. Sums run on the device that has the particles, and the rest need those to be current.

use super::System;
use crate::physics::diagnostics::{self, Sums};
use crate::physics::forces::{self, Conditions};
use crate::physics::particles::Totals;
use crate::physics::sph::GasTotals;
use crate::physics::{Conserved, ForceErrors};
use glam::{DVec3, Vec4};

/// The bodies' totals as they are now. No particle is downloaded.
pub(crate) fn totals(system: &mut System) -> Totals {
    let Some([mass, px, py, pz, ..]) = sums_on_gpu(system) else { return system.bodies.totals() };
    Totals { mass, center: system.center, velocity: DVec3::new(px, py, pz) / mass.max(f64::MIN_POSITIVE) }
}

fn sums_on_gpu(system: &mut System) -> Option<Sums> {
    system.on_gpu(|system, gpu| gpu.measure(&system.conditions()))
}

/// The conserved quantities as they are now. No particle is downloaded.
pub(crate) fn conserved(system: &mut System) -> Conserved {
    let sums = if system.centers.all.len() > 1 { None } else { sums_on_gpu(system) };
    let Some(sums) = sums else { return conserved_on_cpu(system) };
    conserved_of(system, sums, Sums::default(), system.solver.is_newtonian)
}

/// Returns what [`conserved`] does, for particles that are current.
pub(crate) fn conserved_on_cpu(system: &System) -> Conserved {
    let conditions = system.conditions();
    if system.centers.all.len() > 1 {
        // Test particles in a changing field conserve nothing.
        return conserved_of(system, system.centers.sums(&conditions), Sums::default(), true);
    }
    let (gravity, others) = system.cpu[0].forces.split_at(1);
    let gravity = diagnostics::sums(gravity, &system.bodies, &Conditions { g: 1.0, ..conditions });
    let others = if others.is_empty() {
        Sums::default()
    } else {
        diagnostics::sums(others, &system.bodies, &conditions)
    };
    conserved_of(system, gravity, others, system.solver.is_newtonian)
}

fn conserved_of(system: &System, gravity: Sums, others: Sums, is_newtonian: bool) -> Conserved {
    diagnostics::conserved(gravity, others, (is_newtonian, gas_totals(system)), &system.conditions())
}

/// The sums over the gas as it is now, if there is any. No particle is downloaded.
pub(crate) fn gas_totals(system: &System) -> Option<GasTotals> {
    system.gas.totals(&system.bodies, &system.conditions())
}

/// The gravitational acceleration of the first `count` bodies, and in `w` their potential, with G = 1.
pub(crate) fn gravity(system: &System, count: usize) -> Vec<Vec4> {
    let (mut out, conditions) = (vec![Vec4::ZERO; count.min(system.bodies.len())], system.conditions());
    forces::evaluate(
        &system.cpu[0].forces[..1],
        &system.bodies,
        &Conditions { g: 1.0, ..conditions },
        &mut out,
    );
    out
}

/// Writes the acceleration of each body by all forces, and in `w` its potential.
pub(crate) fn accelerations(system: &System, out: &mut Vec<Vec4>) {
    out.resize(system.bodies.len(), Vec4::ZERO);
    forces::evaluate(&system.cpu[0].forces, &system.bodies, &system.conditions(), out);
}

/// How far the gravity on `sample` evenly spaced bodies is from a direct sum in f64.
pub(crate) fn force_errors(system: &System, sample: usize) -> ForceErrors {
    let (count, conditions) = (system.bodies.len(), Conditions { g: 1.0, ..system.conditions() });
    let sample = sample.min(count);
    let at = |index: usize| {
        (index, forces::evaluate_one(&system.cpu[0].forces[..1], &system.bodies, &conditions, index))
    };
    let found: Vec<(usize, Vec4)> = (0..sample).map(|number| at(number * count / sample)).collect();
    diagnostics::force_errors(&system.bodies, conditions.softening, &found)
}

/// Computes the forces once more, as a step would, and changes nothing. It is there to be timed.
pub(crate) fn evaluate_forces(system: &mut System) {
    if !system.solver.is_newtonian {
        // No forces are stored, so they are computed and summed.
        let on_cpu =
            |system: &System| diagnostics::sums(&system.cpu[0].forces, &system.bodies, &system.conditions());
        std::hint::black_box(sums_on_gpu(system).unwrap_or_else(|| on_cpu(system)));
    } else if system
        .on_gpu(|system, gpu| gpu.update_forces(&system.conditions()).and_then(|()| gpu.work.finish()))
        .is_none()
    {
        let _ = system.update_forces();
    }
}
