//! New particles that take a cloud's present shape. Each is a copy of a parent, moved a little.

use super::population::{Population, RESERVE};
use crate::analysis::Nucleus;
use crate::base::bodies::Species;
use crate::base::random::Random;
use crate::physics::particles::{ID, OBJECT, Particle, Particles, Totals};
use crate::physics::spatial::Neighborhoods;
use crate::physics::system::System;
use glam::{Quat, Vec3};
use rayon::prelude::*;
use std::ops::Range;

const COPIES_STREAM: u64 = 0x7e1a;
const NEIGHBORHOODS_STREAM: u64 = 0x7e1b;
const MOST_PARTITIONS: usize = 12;
/// How much of its parent's offset within the neighborhood a copy keeps. The rest is random.
const LIKENESS: f32 = 0.5;

/// Appends copies with these ids to the bodies. `totals` are those of the cloud before its count changed.
pub(super) fn add(ids: Range<usize>, totals: &Totals, population: &Population, system: &mut System) {
    // The parents are the first bodies, so that copies are seldom copied and their blur does not add up.
    let parents = system.bodies.slice(population.thrown.holes.len()..system.bodies.len().min(RESERVE));
    let (count, first_id) = (ids.len(), ids.start as u32);
    let new = if system.solver().is_newtonian || system.centers.all.len() > 1 {
        add_in_neighborhoods(&mut system.bodies, &parents, count, population)
    } else {
        let (conditions, center, velocity) =
            (system.conditions(), totals.center.as_vec3(), totals.velocity.as_vec3());
        let orbits = Orbits {
            center,
            velocity,
            gm: (conditions.g * totals.mass) as f32,
            softening: conditions.softening as f32,
        };
        add_on_orbits(&mut system.bodies, &parents, count, &orbits, population)
    };
    system.bodies.attributes.fill(&ID, new, |number| first_id.wrapping_add(number as u32));
}

/// Makes copies for Newtonian gravity, where one beside its parent would bind to it and heat the rest.
///
/// A copy lands anywhere in its parent's neighborhood, in a way that keeps that neighborhood's mean and covariance,
/// so thin disks stay thin. Its velocity is its parent's, turned as its direction from the object's center is.
fn add_in_neighborhoods(
    bodies: &mut Particles,
    parents: &Particles,
    count: usize,
    population: &Population,
) -> Range<usize> {
    let (first, seed) = (bodies.len(), population.seed);
    let nuclei = Nucleus::find(population.objects(), &parents.attributes, |index| parents.get(index));
    let (objects, species) = (parents.attributes.get(&OBJECT), parents.attributes.species());
    // Neighbors move alike only within one part of one object.
    let part = |species: Species| match species {
        _ if species.is_cold() => 0,
        _ if species.is_of_gas() => 1,
        Species::BulgeStar => 2,
        Species::DarkMatter => 3,
        _ => 4,
    };
    let groups = Vec::from_iter((0..parents.len()).map(|index| 5 * objects[index] + part(species(index))));
    // One partition would show as a grid among many copies, so each is made in a frame that is turned another way.
    let partition = |number: usize| {
        let turn = Quat::from_rotation_z(
            Random::new(seed, NEIGHBORHOODS_STREAM, (first + number) as u64).angle() as f32,
        );
        Neighborhoods::new(
            &Vec::from_iter((0..parents.len()).map(|index| turn * parents.get(index).position)),
            &groups,
        )
    };
    let partitions = (2 * count).div_ceil(parents.len()).min(MOST_PARTITIONS);
    let partitions: Vec<Neighborhoods> = (0..partitions).into_par_iter().map(partition).collect();

    // A prime stride goes round all parents evenly, wherever the new particles begin.
    let parent_of = |index: usize| (index as u64 * 1_000_003 % parents.len() as u64) as usize;
    let new = bodies.spawn_copies(parents, count, |number| parent_of(first + number));
    bodies.update(new.clone(), |index, parent| {
        let mut random = Random::new(seed, COPIES_STREAM, index as u64);
        let neighbors = partitions[random.below(partitions.len())].of(parent_of(index));
        let (count, positions) =
            (neighbors.len() as f32, neighbors.iter().map(|&own| parents.get(own as usize).position));
        let mean = positions.clone().sum::<Vec3>() / count;
        let scatter: Vec3 = positions.map(|position| (position - mean) * random.normal() as f32).sum();
        let position = mean
            + LIKENESS * (parent.position - mean)
            + scatter * ((1.0 - LIKENESS * LIKENESS) / count).sqrt();

        let Nucleus { center, velocity, .. } = nuclei[usize::from(objects[parent_of(index)]) % nuclei.len()];
        let [from, to] =
            [parent.position, position].map(|position| (position - center).normalize_or(Vec3::X));
        Particle {
            position,
            velocity: velocity + Quat::from_rotation_arc(from, to) * (parent.velocity - velocity),
            ..parent
        }
    });
    new
}

/// Makes copies for center pull. A mirrored pair's copies are a mirrored pair.
fn add_on_orbits(
    bodies: &mut Particles,
    parents: &Particles,
    count: usize,
    orbits: &Orbits,
    population: &Population,
) -> Range<usize> {
    let (first, family, species) =
        (bodies.len(), 1 + usize::from(population.is_mirrored), parents.attributes.species());
    let new = bodies.spawn_copies(parents, count, |number| (first + number) % parents.len());
    bodies.update(new.clone(), |index, _| {
        let (parent, number) = ((index - index % family) % parents.len(), (index / family) as u64);
        let copy = orbits.copy(
            parents.get(parent),
            species(parent),
            &mut Random::new(population.seed, COPIES_STREAM, number),
        );
        if index.is_multiple_of(family) { copy } else { copy.mirrored() }
    });
    new
}

/// The pull that the particles orbit in.
struct Orbits {
    center: Vec3,
    velocity: Vec3,
    gm: f32,
    softening: f32,
}

impl Orbits {
    fn softened_distance(&self, offset: Vec3) -> f32 {
        (offset.length_squared() + self.softening * self.softening).sqrt().max(1e-6)
    }

    /// A particle near `parent`, on an orbit of the same shape. Moving it by symmetries of the force, not at random,
    /// keeps thin disks thin and arms in step.
    fn copy(&self, parent: Particle, species: Species, random: &mut Random) -> Particle {
        // Dust and young stars travel in small flocks that share one period, so their copies stay close and keep
        // their energy. Each scatters as widely across its orbit as along it, so that no streaks show.
        let (slide, turn, tilt, resize) = match species {
            Species::YoungStar | Species::Dust => (0.011, 0.011, 0.003, 0.016),
            Species::Nebula => (0.002, 0.002, 0.001, 0.003),
            _ => (0.025, 0.02, 0.008, 0.03),
        };
        let mut normal = |width: f32| width * random.normal() as f32;
        let (mut x, mut v) = (parent.position - self.center, parent.velocity - self.velocity);

        // One leapfrog step moves the copy along its own orbit.
        let speed = v.length().max((self.gm / self.softened_distance(x)).sqrt());
        let dt = if speed > 0.0 { normal(slide) * self.softened_distance(x) / speed } else { 0.0 };
        x += v * dt / 2.0;
        v -= x * self.gm * dt / self.softened_distance(x).powi(3);
        x += v * dt / 2.0;

        let spin = x.cross(v).normalize_or(Vec3::Z) * normal(turn);
        let rotation = Quat::from_scaled_axis(spin + Vec3::new(normal(tilt), normal(tilt), normal(tilt)));
        let moved = rotation * x * (1.0 + normal(resize));
        let [before, after] = [x, moved].map(|offset| self.softened_distance(offset));
        let same_energy =
            1.0 + 2.0 * self.gm * (after.recip() - before.recip()) / v.length_squared().max(1e-12);
        let slower = if species.is_cold() { same_energy.clamp(0.8, 1.25) } else { before / after }.sqrt();
        Particle { position: self.center + moved, velocity: self.velocity + rotation * v * slower, ..parent }
    }
}
