//! A cloud's objects as the centers of the restricted solver. The black holes come first, and then the galaxies and
//! clusters in order.

use super::population::Population;
use crate::base::bodies::{self, Body, Species};
use crate::physics::centers::Centers;
use crate::physics::particles::{OBJECT, Particle};
use crate::physics::system::System;
use glam::DVec3;

/// The number of first bodies among which a galaxy's nucleus is sought.
const SAMPLE: usize = 65_536;

fn widened(Particle { position, velocity, mass }: Particle) -> Body {
    Body { position: position.as_dvec3(), velocity: velocity.as_dvec3(), mass: mass.into() }
}

/// Finds the centers anew if the solver has any, and otherwise removes them.
pub(super) fn renew(system: &mut System, population: &Population) {
    system.centers = if system.solver().has_centers { find(system, population) } else { Centers::default() };
}

/// Finds the centers from the bodies as they are now. A lone object's is its center of mass, as under center pull.
pub(super) fn find(system: &System, population: &Population) -> Centers {
    let (bodies, holes) = (&system.bodies, &population.thrown.holes);
    let (objects, species) = (bodies.attributes.get(&OBJECT), bodies.attributes.species());
    let of_hole = |(index, &mass): (usize, &f64)| Body { mass, ..widened(bodies.get(index)) };
    let of_object = |object: u8| {
        let mut center = center_of_mass(system, holes.len(), object);
        // Tails and a halo's few heavy bodies pull the center of mass away from the nucleus.
        let stars = (holes.len()..bodies.len().min(SAMPLE))
            .filter(|&index| objects[index] == object && species(index) != Species::DarkMatter);
        let stars = Vec::from_iter(stars.map(|index| widened(bodies.get(index))));
        if population.objects() > 1 && !stars.is_empty() {
            center.position = bodies::median(&stars, |star| star.position);
        }
        center
    };
    let all = holes.iter().enumerate().map(of_hole).chain((0..population.objects()).map(of_object));
    Centers::new(all.collect(), holes.len())
}

/// Gives each object's center the mass that its bodies have now.
pub(super) fn weigh(system: &mut System) {
    let holes = system.centers.pinned;
    for index in holes..system.centers.all.len() {
        system.centers.all[index].mass = center_of_mass(system, holes, (index - holes) as u8).mass;
    }
}

/// An object's center of mass in internal units, with its mass in the world's.
fn center_of_mass(system: &System, holes: usize, object: u8) -> Body {
    let objects = system.bodies.attributes.get(&OBJECT);
    let [mass, x, y, z, vx, vy, vz] = system.bodies.sum(|index, particle| {
        let Body { position: x, velocity: v, mass } = widened(particle);
        [1.0, x.x, x.y, x.z, v.x, v.y, v.z]
            .map(|term| if index >= holes && objects[index] == object { mass * term } else { 0.0 })
    });
    let [position, velocity] =
        [DVec3::new(x, y, z), DVec3::new(vx, vy, vz)].map(|sum| sum / mass.max(f64::MIN_POSITIVE));
    Body { position, velocity, mass: mass * system.scale.mass }
}

/// Puts each particle of an object on a circle about that object's center, in the plane that it moves in now.
pub(super) fn circularize(system: &mut System, object: u8) {
    let (conditions, holes) = (system.conditions(), system.centers.pinned);
    let center = system.centers.particle(holes + usize::from(object), &conditions);
    let (gm, softening) = (conditions.g as f32 * center.mass, conditions.softening as f32);
    for (particles, first) in [(&mut system.bodies, holes), (&mut system.reserve, 0)] {
        let objects = particles.attributes.get(&OBJECT).to_vec();
        particles.update(first..objects.len(), |index, own| {
            if objects[index] != object {
                return own;
            }
            let (x, v) = (own.position - center.position, own.velocity - center.velocity);
            let speed = x.length() * gm.sqrt() / x.length().hypot(softening).max(1e-12).powf(1.5);
            Particle { velocity: center.velocity + x.cross(v).cross(x).normalize_or_zero() * speed, ..own }
        });
    }
}
