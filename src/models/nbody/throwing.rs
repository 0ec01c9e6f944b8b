//! Throwing a black hole, a cluster or a galaxy into a cloud.

use super::centers;
use super::initial_conditions::{self, Sample};
use super::population::{self, FIRST_THROWN_ID, MOST_HOLES, Population};
use crate::appearance::{MOST_OBJECTS, Style};
use crate::base::bodies::{Body, Species};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::state::State;
use crate::physics::particles::{OBJECT, Particle, Particles};
use crate::physics::system::System;
use crate::view::touch::{Projectile, Throw};
use glam::DVec3;
use rayon::prelude::*;

/// The limit on a throw's distance and speed, in internal units.
const FARTHEST: f32 = 1e4;
const FEWEST_PARTICLES: usize = 30;
/// The ids of one throw's particles start this far after those of the throw before.
const IDS_PER_THROW: u32 = 1 << 24;

pub(super) fn throw(throw: Throw, population: &mut Population, system: &mut System) -> Result<()> {
    let (count, is_hole) = (check(throw, population, system)?, throw.projectile == Projectile::Hole);
    // The reserve gets its share too, so that the object is whole at a higher count. Among very few bodies that share
    // would be many times the whole reserve.
    let for_reserve = if is_hole {
        0
    } else {
        (count.min(system.bodies.len()) as u64 * system.reserve.len() as u64 / system.bodies.len() as u64)
            as usize
    };
    let (mass, new) = (
        throw.projectile.mass_share() * population.source.mass,
        sample(throw, [count, for_reserve], population, system),
    );
    let (first_id, holes) =
        (FIRST_THROWN_ID + population.thrown.count() as u32 * IDS_PER_THROW, population.thrown.holes.len());
    system.clear_tracers();
    let [bodies, reserve] = [&mut system.bodies, &mut system.reserve];
    initial_conditions::append(bodies, &new[..count], first_id, population.purpose.may_be_drawn);
    initial_conditions::append(
        reserve,
        &new[count..],
        first_id + count as u32,
        population.purpose.may_be_drawn,
    );
    if is_hole {
        let last = bodies.len() - 1;
        *bodies = bodies
            .gather(last + 1, |index| if index == holes { last } else { index - usize::from(index > holes) });
        population.thrown.holes.push(mass);
    } else {
        (*bodies, *reserve) = (interleave(bodies, holes, count), interleave(reserve, 0, for_reserve));
        population.thrown.objects += 1;
    }
    (population.thrown.mass, population.is_mirrored) = (population.thrown.mass + mass, false);
    population.weigh(system);
    population.settle(system);
    Ok(())
}

/// Adds the center of what has just been thrown, under the restricted solver.
pub(super) fn add_center(
    Throw { projectile, position, velocity }: Throw,
    population: &Population,
    system: &mut System,
) {
    let start = system.scale.internal(Body { position, velocity, mass: 0.0 });
    let mass = projectile.mass_share() * population.source.mass;
    let (center, centers) = (
        Body { position: start.position.as_dvec3(), velocity: start.velocity.as_dvec3(), mass },
        &mut system.centers,
    );
    if projectile == Projectile::Hole {
        centers.all.insert(centers.pinned, center);
        centers.pinned += 1;
    } else {
        centers.all.push(center);
        centers::circularize(system, population.objects() - 1);
    }
}

/// Returns the number of bodies that the throw adds.
fn check(
    Throw { projectile, position, velocity }: Throw,
    population: &Population,
    system: &System,
) -> Result<usize> {
    let start = system.scale.internal(Body { position, velocity, mass: 0.0 });
    if start.position.length().max(start.velocity.length()) >= FARTHEST {
        return Err(Error::input(
            "that is too far or too fast; keep within 10,000 times the scene's size and speed",
        ));
    } else if system.mass == 0.0 {
        return Err(Error::input(
            "what is thrown gets a share of the bodies' mass, and they have none; give them masses",
        ));
    }
    let own_objects = population.objects() - population.thrown.objects;
    let own =
        system.bodies.attributes.get(&OBJECT).iter().filter(|&&object| object < own_objects).count() as f64;
    let has_most_objects = usize::from(population.objects()) >= MOST_OBJECTS;
    let (count, is_full) = match projectile {
        Projectile::Hole => (1, population.thrown.holes.len() == MOST_HOLES),
        Projectile::Cluster => {
            (FEWEST_PARTICLES.max((2.0 * projectile.mass_share() * own) as usize), has_most_objects)
        }
        Projectile::Galaxy => {
            (FEWEST_PARTICLES.max((projectile.mass_share() * own) as usize), has_most_objects)
        }
    };
    if is_full {
        return Err(Error::input(format!(
            "a scene holds {MOST_OBJECTS} galaxies and clusters, and {MOST_HOLES} black holes; rewind, or restart it"
        )));
    }
    let (total, solver) = (system.bodies.len() + count, system.solver());
    population::check_count(total, solver, population.purpose)?;
    let each =
        population::bytes_each(population.force_bytes(solver), population.purpose) + size_of::<Sample>();
    let bytes = (count * each + State::usual_bytes(total + system.reserve.len())) as u64;
    memory::shortage(bytes).map_or(Ok(count), |free| {
        let [needed, free] = [bytes, free].map(memory::gigabytes);
        Err(Error::input(format!("that needs {needed} of memory, and {free} is free; lower the count first")))
    })
}

/// Samples `count` bodies, which have the projectile's mass and momentum, and then `more` of the same kind.
fn sample(
    throw: Throw,
    [count, more]: [usize; 2],
    population: &Population,
    system: &System,
) -> Vec<(Particle, Style)> {
    let (Throw { projectile, position, velocity }, source, object) =
        (throw, &population.source, population.objects());
    let mass = projectile.mass_share() * source.mass;
    let length = source.radius
        * system.scale.length
        * match projectile {
            Projectile::Hole => {
                let style = Style::new(Species::BlackHole, [0; 3], 0.0);
                return vec![(system.scale.internal(Body { position, velocity, mass }), style)];
            }
            Projectile::Cluster => 0.06,
            Projectile::Galaxy => 0.3,
        };
    let sampler = (source.projectiles)(projectile, object.into(), system.softening / length);
    let samples: Vec<Sample> = (0..(count + more) as u64).into_par_iter().map(&sampler).collect();
    let total: f64 = samples[..count].iter().map(|own| own.mass).sum();
    let drift = samples[..count].iter().map(|own| own.velocity * own.mass).sum::<DVec3>() / total;
    let speed = (system.g * mass / length).sqrt();
    let placed = |own: &Sample| {
        let (position, velocity) =
            (position + own.position * length, velocity + (own.velocity - drift) * speed);
        (
            system.scale.internal(Body { position, velocity, mass: mass * own.mass / total }),
            own.styles[0].in_object(object),
        )
    };
    samples.par_iter().map(placed).collect()
}

/// Spreads the last `new` particles evenly among the others after the first `fixed`, so that any first part is
/// still a fair sample.
fn interleave(particles: &Particles, fixed: usize, new: usize) -> Particles {
    let len = particles.len();
    let new_before =
        |index: usize| (index.saturating_sub(fixed) as u64 * new as u64 / (len - fixed) as u64) as usize;
    particles.gather(len, |index| match new_before(index) {
        before if new_before(index + 1) > before => len - new + before,
        before => index - before,
    })
}
