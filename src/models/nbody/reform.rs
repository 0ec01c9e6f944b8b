//! Generating a cloud's particles from its initial conditions.

use super::equilibrium::Equilibrium;
use super::params::DARK_MATTER;
use super::{Cloud, centers, composition, equilibrium};
use crate::base::params::Settings;
use crate::base::progress;
use crate::physics::sph::params::SOUND_SPEED;

/// Generates all particles anew, in balance with the present G and solver, at the present place and size.
pub(super) fn reform(cloud: &mut Cloud, count: usize, settings: &Settings) {
    let (system, population) = (cloud.system.get_mut(), &mut cloud.population);
    let Some(ref initial) = population.source.initial_conditions() else { return };
    population.source.weigh(settings);
    let center = system.scale.world_position(system.center);
    // Sampling is nearly all of the work, unless there are forces between the bodies to compute.
    let sampled = if system.solver().is_newtonian { 0.6 } else { 0.9 };
    let objects = progress::part([0.0, sampled], || population.generate(initial, count, system, settings));
    if settings.find(&SOUND_SPEED) == Some(None) {
        system.gas.set_sound_speed(settings, &system.scale);
    }
    system.restart_gas();
    centers::renew(system, population);
    let has_several_centers = system.centers.all.len() > 1;
    if has_several_centers {
        (0..population.objects()).for_each(|object| centers::circularize(system, object));
    }
    let _ = progress::part([sampled, 0.95], || system.update_forces());
    if !has_several_centers && equilibrium::adapt(initial, system, population.seed) && system.is_on_gpu() {
        let _ = system.update_forces();
    }
    let totals = system.bodies.totals();
    system.scale.place(
        &totals,
        if objects.is_empty() { (center, glam::DVec3::ZERO) } else { composition::center_of_mass(&objects) },
    );
    cloud.equilibrium = Equilibrium::of(system);
    cloud.timestep.measure(system);
    if settings.find(&DARK_MATTER) == Some(false) {
        population.has_dark_matter = false;
        population.settle(system);
        centers::weigh(system);
        let _ = system.update_forces();
    }
}
