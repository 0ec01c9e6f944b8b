//! Adding a black hole, a cluster or a galaxy to a cloud that is running.

use super::centers;
use super::initial_conditions::{self, FIRST_THROWN_ID, Sample};
use super::population::{self, Population};
use crate::appearance::Style;
use crate::base::bodies::{Body, Species};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::objects::{MOST_OBJECTS, Object, ObjectKind};
use crate::base::params::{Settings, Value};
use crate::base::state::State;
use crate::models::keys::{COUNT, KEEP_SOLVER, SOLVER};
use crate::physics::particles::{OBJECT, Particle, Particles};
use crate::physics::system::System;
use crate::view::touch::Throw;
use glam::{DQuat, DVec3};
use rayon::prelude::*;

/// The limit on an object's distance, speed and size, in internal units.
const FARTHEST: f64 = 1e4;
const FEWEST_PARTICLES: usize = 30;
/// An object brings at most this many times as many bodies as the cloud has of its own.
const MOST_GROWTH: f64 = 2.0;
/// The ids of one object's particles start this far after those of the object before.
const IDS_PER_THROW: u32 = 1 << 24;

/// The object of a throw's action. A galaxy has a light halo and no gas, and a cluster does not rotate.
pub(super) fn object_of(throw: Throw, population: &Population, system: &System) -> Object {
    let object = throw.object(&population.source.throw_scale(&system.scale));
    let turn = DQuat::from_rotation_z(2.4 * f64::from(population.objects())) * DQuat::from_rotation_x(0.4);
    match object.kind {
        ObjectKind::Spiral => {
            Object { spin: turn * DVec3::Z, halo: Some(2.0 / 3.25), gas: Some(0.0), ..object }
        }
        _ => Object { spin: DVec3::ZERO, ..object },
    }
}

/// Adds an object, and amends the count and the solver in the settings. After an error nothing has changed.
pub(super) fn throw(
    object: &Object,
    settings: &mut Settings,
    population: &mut Population,
    system: &mut System,
) -> Result<()> {
    let count = check(object, population, system)?.min(IDS_PER_THROW as usize / 2);
    // Under center pull, what is thrown would only move the one center.
    if settings.get(&SOLVER) == "center" && !settings.get(&KEEP_SOLVER) {
        let centers = centers::find(system, population);
        settings.set(SOLVER.spec.key, Value::Choice("restricted"));
        system.configure(settings);
        system.centers = centers;
    }
    add_particles(object, count, settings, population, system);
    if system.solver().has_centers {
        add_center(object, population, system);
    }
    settings.set(COUNT.spec.key, Value::Whole(system.bodies.len() as u64));
    Ok(())
}

fn add_particles(
    object: &Object,
    count: usize,
    settings: &Settings,
    population: &mut Population,
    system: &mut System,
) {
    // The reserve gets its share too, so that the object is whole at a higher count. Among very few bodies that share
    // would be many times the whole reserve.
    let share =
        count.min(system.bodies.len()) as u64 * system.reserve.len() as u64 / system.bodies.len() as u64;
    let for_reserve = if object.is_hole() { 0 } else { share.min(u64::from(IDS_PER_THROW) / 2) as usize };
    let new = sample(object, [count, for_reserve], settings, population, system);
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
    if object.is_hole() {
        let last = bodies.len() - 1;
        *bodies = bodies
            .gather(last + 1, |index| if index == holes { last } else { index - usize::from(index > holes) });
        population.thrown.holes.push(object.mass);
    } else {
        (*bodies, *reserve) = (interleave(bodies, holes, count), interleave(reserve, 0, for_reserve));
    }
    population.thrown.objects += 1;
    (population.thrown.mass, population.is_mirrored) = (population.thrown.mass + object.mass, false);
    population.weigh(system);
    population.settle(system);
}

fn body_of(&Object { position, velocity, mass, .. }: &Object) -> Body {
    Body { position, velocity, mass }
}

/// Adds the center of what has just been thrown, under the restricted solver.
fn add_center(object: &Object, population: &Population, system: &mut System) {
    let (start, centers) = (system.scale.internal(body_of(object)), &mut system.centers);
    let center =
        Body { position: start.position.as_dvec3(), velocity: start.velocity.as_dvec3(), mass: object.mass };
    if object.is_hole() {
        centers.all.insert(centers.pinned, center);
        centers.pinned += 1;
        centers.all.push(Body { mass: 0.0, ..center });
    } else {
        centers.all.push(center);
        centers::circularize(system, population.objects() - 1);
    }
}

/// Returns the number of bodies that the object adds.
fn check(object: &Object, population: &Population, system: &System) -> Result<usize> {
    let (start, size) = (system.scale.internal(body_of(object)), object.size / system.scale.length);
    if f64::from(start.position.length().max(start.velocity.length())) >= FARTHEST {
        return Err(Error::input(
            "the object is too far or too fast; keep within 10,000 times the scene's size and speed",
        ));
    } else if system.mass == 0.0 {
        return Err(Error::input(
            "a thrown object's mass is a share of the scene's, which is 0; give them masses",
        ));
    } else if !(object.is_hole() || (FARTHEST.recip()..FARTHEST).contains(&size))
        || object.mass > FARTHEST * population.source.mass
    {
        return Err(Error::input(
            "the object is out of proportion; keep its size and mass within 10,000 times the scene's",
        ));
    } else if usize::from(population.objects()) >= MOST_OBJECTS {
        return Err(Error::input(format!("a scene holds {MOST_OBJECTS} objects; remove some")));
    }
    // A cluster has no halo, and its stars should be many enough to be seen.
    let share =
        object.mass / population.source.mass * if object.kind == ObjectKind::Cluster { 2.0 } else { 1.0 };
    let by_mass = (share.min(MOST_GROWTH) * own_count(population, system) as f64) as usize;
    let count = if object.is_hole() { 1 } else { by_mass.max(FEWEST_PARTICLES) };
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

/// The number of bodies that were not thrown in.
pub(super) fn own_count(population: &Population, system: &System) -> usize {
    let own_objects = population.own_objects();
    system.bodies.attributes.get(&OBJECT).iter().filter(|&&object| object < own_objects).count()
}

/// Samples `count` bodies, which have the object's mass and momentum, and then `more` of the same kind.
fn sample(
    object: &Object,
    [count, more]: [usize; 2],
    settings: &Settings,
    population: &Population,
    system: &System,
) -> Vec<(Particle, Style)> {
    let (&Object { position, velocity, mass, size, .. }, number) = (object, population.objects());
    if object.is_hole() {
        let style = Style::new(Species::BlackHole, [0; 3], 0.0).in_object(number);
        return vec![(system.scale.internal(body_of(object)), style)];
    }
    let sampler = (population.source.objects)(object, number, settings, system.softening / size);
    let samples: Vec<Sample> = (0..(count + more) as u64).into_par_iter().map(&sampler).collect();
    let total: f64 = samples[..count].iter().map(|own| own.mass).sum();
    let drift = samples[..count].iter().map(|own| own.velocity * own.mass).sum::<DVec3>() / total;
    let speed = (system.g * mass / size).sqrt();
    let placed = |own: &Sample| {
        let (position, velocity) =
            (position + own.position * size, velocity + (own.velocity - drift) * speed);
        (system.scale.internal(Body { position, velocity, mass: mass * own.mass / total }), own.styles[0])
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
