//! Changing the count while the cloud runs.
//!
//! Going down moves bodies to the reserve. Going up brings them back, and past those a generated cloud adds fresh
//! samples where it can, and copies where not.

use super::initial_conditions::FIRST_THROWN_ID;
use super::population::{Population, UNPAIRED_ID};
use super::{copies, fresh_samples};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::text;
use crate::models::keys::COUNT;
use crate::physics::particles::{ID, Particle, Particles, Totals};
use crate::physics::system::System;

pub(super) fn resample(settings: &Settings, population: &Population, system: &mut System) -> Result<()> {
    let count = settings.get(&COUNT) as usize;
    check(count, population, system)?;
    system.clear_tracers();
    let before = system.bodies.totals();
    let center = system.scale.center(&before);
    let unpaired = population.is_mirrored.then(|| take_unpaired(&mut system.bodies, &before));
    let (len, wanted) = (system.bodies.len(), count - if population.is_mirrored { count % 2 } else { 0 });
    if wanted < len {
        let capacity = population.reserve_capacity(count, system.solver());
        let mut reserve = system.bodies.slice(wanted..len.min(wanted + capacity));
        reserve.append(&system.reserve, 0..system.reserve.len().min(capacity - reserve.len()));
        system.bodies.resize(wanted);
        system.reserve = reserve;
    } else {
        let returning = system.reserve.len().min(wanted - len);
        system.bodies.append(&system.reserve, 0..returning);
        system.reserve = system.reserve.slice(returning..system.reserve.len());
        let ids = system.bodies.attributes.get(&ID).iter();
        let first_id = ids.filter(|&&id| id < FIRST_THROWN_ID).max().map_or(0, |&last| last as usize + 1);
        let ids = first_id..first_id + wanted - len - returning;
        if !ids.is_empty() && !fresh_samples::add(ids.clone(), &before, (population, settings), system) {
            copies::add(ids, &before, population, system);
        }
    }
    unpaired.inspect(|unpaired| system.bodies.append(unpaired, 0..count - wanted));
    let totals = population.weigh(system);
    // A generated cloud keeps its center of mass and momentum. A file's bodies stay exactly where they are, and so do
    // centers.
    if population.source.table().is_none() && system.centers.all.is_empty() {
        system.scale.place(&totals, center);
    }
    population.settle(system);
    Ok(())
}

fn check(count: usize, population: &Population, system: &System) -> Result<()> {
    let (available, holes) = (system.bodies.len() + system.reserve.len(), population.thrown.holes.len());
    let can_copy =
        population.source.table().is_none() && available > holes + usize::from(population.is_mirrored);
    if count <= holes && count != available {
        Err(Error::input("the black holes are part of the count; ask for more, or take them out"))
    } else if count > available && !can_copy {
        Err(Error::input(format!("it has only {}; set count to that or less", text::bodies(available))))
    } else {
        population.check_room(available, count, system.solver())
    }
}

/// Leaves only whole pairs. Returns the particle that was left over, or a new one at the center of mass.
fn take_unpaired(bodies: &mut Particles, totals: &Totals) -> Particles {
    let len = bodies.len();
    let mut unpaired = bodies.slice(len - 1..len);
    if len.is_multiple_of(2) {
        let (position, velocity) = (totals.center.as_vec3(), totals.velocity.as_vec3());
        unpaired.update_all(|_, own| Particle { position, velocity, ..own });
        unpaired.attributes.fill(&ID, 0..1, |_| UNPAIRED_ID);
    }
    bodies.resize(len - len % 2);
    unpaired
}
