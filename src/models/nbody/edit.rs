//! Changing a running cloud.

use super::params::DARK_MATTER;
use super::{Cloud, ENTER, SAMPLE, centers, file_gas, population, resample, throwing};
use crate::base::change::Change;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::Settings;
use crate::models::keys::{COUNT, SOFTENING};
use crate::physics::forces::Solver;
use crate::physics::sph::params::SOUND_SPEED;
use crate::physics::system::measure;
use crate::view::touch::Throw;

pub(super) fn set_g(cloud: &mut Cloud, g: f64) -> Result<()> {
    let system = cloud.system.get_mut();
    if cloud.is_gentle && g > 0.0 && system.g > 0.0 {
        let (k, mut scale) = (g / system.g, system.scale);
        scale.contract(k, &measure::totals(system));
        if !(1e-120..1e120).contains(&scale.time()) {
            return Err(Error::input(
                "that is too large a change of G to make gently; set g_change to sudden",
            ));
        }
        (system.scale, system.softening) = (scale, system.softening / k);
        system.gas.sound_speed *= k;
        cloud.equilibrium.g *= k;
    } else {
        cloud.equilibrium.is_disturbed |= g != system.g;
    }
    system.g = g;
    Ok(())
}

/// Makes a change that needs the particles, and then the forces anew.
pub(super) fn edit(cloud: &mut Cloud, change: &Change, settings: &mut Settings) -> Result<()> {
    let (system, population) = (cloud.system.get_mut(), &mut cloud.population);
    let (count, was_newtonian) = (system.bodies.len(), system.solver().is_newtonian);
    let mut needs_timestep = true;
    match (change, Throw::of(change)) {
        (_, Some(throw)) => {
            throwing::throw(&throwing::object_of(throw, population, system), settings, population, system)?;
            cloud.equilibrium.is_disturbed = true;
        }
        (Change::Act(ENTER, _), _) => {
            let Some((number, object)) = population.composition.next() else { return Ok(()) };
            throwing::throw(&object, settings, population, system)
                .map_err(|error| error.within(format!("object {number}")))?;
            population.composition.admit();
            cloud.equilibrium.is_disturbed = true;
        }
        (&Change::Set(key, _), _) if key == COUNT.spec.key => {
            resample::resample(settings, population, system)?;
            needs_timestep = count < system.bodies.len().min(SAMPLE);
        }
        (&Change::Set(key, _), _) if key == SOFTENING.spec.key => {
            system.softening = population.source.softening(settings, &system.scale)
        }
        (&Change::Set(key, _), _) if key == SOUND_SPEED.spec.key => {
            system.gas.set_sound_speed(settings, &system.scale);
            needs_timestep = false;
        }
        (&Change::Set(key, _), _) if key == DARK_MATTER.spec.key => {
            (population.has_dark_matter, needs_timestep) = (settings.get(&DARK_MATTER), false);
            population.settle(system);
            centers::weigh(system);
        }
        _ => {
            let solver = Solver::of(settings);
            population::check_count(count, solver, population.purpose)?;
            let more_bytes =
                population.force_bytes(solver).saturating_sub(population.force_bytes(system.solver()));
            memory::room_for_bodies(0, count + system.reserve.len(), more_bytes)?;
            population
                .source
                .table()
                .map_or(Ok(()), |table| file_gas::check(table, &system.bodies, settings))?;
            system.configure(settings);
            population.settle(system);
            if solver.has_centers == system.centers.all.is_empty() {
                centers::renew(system, population);
            }
            needs_timestep = solver.is_newtonian != was_newtonian;
        }
    }
    // Switching the dark matter leaves the gas as it is, so that switching it back changes no bit.
    if !matches!(change, Change::Set(key, _) if *key == DARK_MATTER.spec.key) {
        system.restart_gas();
    }
    let _ = system.update_forces();
    if system.solver().is_newtonian != was_newtonian {
        cloud.equilibrium.find_unbinding_share(system);
    }
    if needs_timestep {
        cloud.timestep.measure(system);
    }
    Ok(())
}
