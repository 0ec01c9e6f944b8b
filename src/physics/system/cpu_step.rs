//! One step of a system on the CPU: an integrator's passes or block time steps, with the gas's substeps between them.

use super::System;
use super::gpu_state::StepRecord;
use crate::base::error::Result;
use crate::physics::block_steps::{Substep, TICKS};
use crate::physics::forces::Conditions;
use crate::physics::integrators::{KickDriftKick, Pass};
use crate::physics::{NotFinite, StepError};
use glam::Vec3;

pub(super) fn run(system: &mut System, step: StepRecord) -> Result<(), StepError> {
    let conditions = Conditions { g: step.g, ..system.conditions() };
    system.cpu[0].gas.begin(&system.gas, &system.bodies, &conditions, step.dt);
    let adds_pressure = step.criterion.is_none() && system.gas.is_active();
    if let Some(criterion) = step.criterion {
        block_step(system, Substep::first(criterion, step.dt, system.had_levels), &conditions)?;
    } else {
        run_passes(system, step, conditions)?;
    }
    if adds_pressure {
        add_pressure(system, step.dt)?;
    }
    system.cpu[0].gas.finish(&mut system.gas, &mut system.bodies);
    system.gas.end_step(&mut system.bodies, &conditions, [step.dt, step.time])?;
    if adds_pressure {
        system.update_forces()?;
    }
    Ok(())
}

/// Moves the gas again, after an integrator other than leapfrog has moved it by gravity alone. It drifts along the
/// chord of that path, under its pressure.
fn add_pressure(system: &mut System, dt: f64) -> Result<(), StepError> {
    let beyond_chord = |(index, start): (usize, Vec3)| {
        let own = system.bodies.get(index);
        (index, own.velocity - (own.position - start) / dt as f32)
    };
    let kicks = Vec::from_iter(system.cpu[0].gas.positions().map(beyond_chord));
    kicks.iter().for_each(|&(index, kick)| system.bodies.kick(index, -kick));
    system.cpu[0].gas.advance(&mut system.bodies, |_| 1.0, TICKS)?;
    kicks.iter().for_each(|&(index, kick)| system.bodies.kick(index, kick));
    Ok(())
}

fn run_passes(
    system: &mut System,
    StepRecord { integrator, dt, .. }: StepRecord,
    mut conditions: Conditions,
) -> Result<(), StepError> {
    integrator.plan(&mut system.plan, dt);
    for number in 0..system.plan.passes().len() {
        system.centers.apply(&system.plan.passes()[number], &conditions);
        let [on_bodies, on_reserve] = &mut system.cpu;
        let sets = [(on_bodies, &mut system.bodies), (on_reserve, &mut system.reserve)];
        let [moment, reserve_moment] = match &system.plan.passes()[number] {
            Pass::Move(pass) => {
                sets.map(|(cpu, particles)| cpu.kick_drift_kick(particles, &conditions, *pass))
            }
            Pass::Custom(rule) => sets.map(|(cpu, particles)| cpu.apply(particles, &conditions, rule)),
            Pass::Forces => {
                system.update_forces()?;
                continue;
            }
        };
        (moment + reserve_moment).is_finite().then_some(()).ok_or(NotFinite)?;
        if system.mass > 0.0 {
            system.center = moment / system.mass;
            conditions.center = system.center;
        }
    }
    if system.centers.pinned > 0 {
        system
            .bodies
            .update(0..system.centers.pinned, |index, _| system.centers.particle(index, &conditions));
    }
    Ok(())
}

/// Advances the bodies by block time steps, and the reserve by one leapfrog step.
fn block_step(system: &mut System, first: Substep, conditions: &Conditions) -> Result<(), StepError> {
    let half_kick = KickDriftKick { before: first.dt / 2.0, ..Default::default() };
    system.cpu[1].kick_drift_kick(
        &mut system.reserve,
        conditions,
        KickDriftKick { drift: first.dt, ..half_kick },
    );
    let (last, moment) = system.cpu[0].run_substeps(&mut system.bodies, conditions, first)?;
    system.had_levels = last.has_levels;
    if system.mass > 0.0 {
        system.center = moment / system.mass;
    }
    system.update_forces()?;
    system.cpu[0].kick_active(&mut system.bodies, conditions, last)?;
    let moment = system.cpu[1].kick_drift_kick(&mut system.reserve, conditions, half_kick);
    moment.is_finite().then_some(()).ok_or_else(|| NotFinite.into())
}
