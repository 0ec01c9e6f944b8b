//! A cloud's list of objects: which of them it started with, and which have entered since.

use super::initial_conditions::{self, FIRST_THROWN_ID, InitialConditions};
use super::source::CloudSource;
use crate::appearance::Style;
use crate::base::bodies::Species;
use crate::base::error::{Error, Result};
use crate::base::objects::Object;
use crate::base::params::Settings;
use crate::base::state::State;
use crate::models::keys::{G, OBJECTS};
use crate::physics::particles::{OBJECT, Particle, Particles};
use crate::physics::system::System;
use glam::DVec3;

const ENTERED: &str = "objects.entered";

#[derive(Default)]
pub(super) struct Composition {
    /// The objects of the settings, in order of time.
    listed: Vec<Object>,
    /// How many of those are in the scene.
    entered: usize,
    /// The G that the cloud was built with, which the listed velocities go with.
    g: f64,
}

impl Composition {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { listed: settings.get(&OBJECTS), entered: 0, g: settings.get(&G) }
    }

    pub(super) fn own_objects(
        &self,
        initial: &InitialConditions,
        settings: &Settings,
    ) -> Option<Vec<Object>> {
        initial.own_objects.map(|own| own(settings, self.g))
    }

    /// Starts over, and returns the objects that a composed scene starts with. Any other scene has none.
    pub(super) fn start(&mut self, initial: &InitialConditions, settings: &Settings) -> Vec<Object> {
        let own = self.own_objects(initial, settings);
        self.entered =
            if own.is_some() { self.listed.partition_point(|object| object.time <= 0.0) } else { 0 };
        [&own.unwrap_or_default()[..], &self.listed[..self.entered]].concat()
    }

    pub(super) fn g(&self) -> f64 {
        self.g
    }

    pub(super) fn has_entered_any(&self) -> bool {
        self.entered > 0
    }

    /// The next object to enter, with its number in the list.
    pub(super) fn next(&self) -> Option<(usize, Object)> {
        self.listed.get(self.entered).map(|&object| (self.entered + 1, object))
    }

    pub(super) fn admit(&mut self) {
        self.entered += 1;
    }

    /// Takes a new list, which must begin with the objects that have entered.
    pub(super) fn relist(&mut self, settings: &Settings) -> Result<()> {
        let listed = settings.get(&OBJECTS);
        if !listed.starts_with(&self.listed[..self.entered]) {
            return Err(Error::input(
                "an object that is part of the run already cannot change; list the objects from the start of a scene instead",
            ));
        }
        self.listed = listed;
        Ok(())
    }

    /// The sampler's unit of speed, as the listed velocities know it.
    pub(super) fn unit_speed(&self, source: &CloudSource) -> f64 {
        Some((self.g * source.mass / source.length).sqrt()).filter(|speed| speed.is_normal()).unwrap_or(1.0)
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put(ENTERED, &[self.entered as u32]);
    }

    pub(super) fn restore(&mut self, state: &State, settings: &Settings) -> Result<()> {
        self.listed = settings.get(&OBJECTS);
        self.entered =
            if state.has(ENTERED) { state.one::<u32>(ENTERED)? as usize } else { 0 }.min(self.listed.len());
        Ok(())
    }
}

/// The position and the velocity of the objects' center of mass.
pub(super) fn center_of_mass(objects: &[Object]) -> (DVec3, DVec3) {
    let mass: f64 = objects.iter().map(|object| object.mass).sum();
    let mean =
        |of: fn(&Object) -> DVec3| objects.iter().map(|object| of(object) * (object.mass / mass)).sum();
    (mean(|object| object.position), mean(|object| object.velocity))
}

/// The correction that gives one object's sample its exact mass, center of mass and momentum.
#[derive(Clone, Copy)]
struct Correction {
    mass_factor: f64,
    /// A body moves by this for each unit of its distance from the center, so that the nucleus stays in place.
    shear: DVec3,
    position: DVec3,
    velocity: DVec3,
}

/// Moves the freshly sampled `objects` to their places about their center of mass, and puts the black holes first among
/// the bodies. The two numbers are the sampler's length and speed in the world.
pub(super) fn place(
    objects: &[Object],
    [length, speed]: [f64; 2],
    [may_be_drawn, is_exact]: [bool; 2],
    system: &mut System,
) {
    let (center, drift) = center_of_mass(objects);
    let start = |object: &Object| ((object.position - center) / length, (object.velocity - drift) / speed);
    let total_mass: f64 = objects.iter().map(|object| object.mass).sum();
    let numbers = system.bodies.attributes.get(&OBJECT).to_vec();
    let mut sums = vec![(0.0, 0.0, DVec3::ZERO, DVec3::ZERO); objects.len()];
    for (index, &number) in numbers.iter().enumerate() {
        let (Particle { position, velocity, mass }, sum) =
            (system.bodies.get(index), &mut sums[usize::from(number)]);
        let (mass, position) = (f64::from(mass), position.as_dvec3());
        *sum = (
            sum.0 + mass,
            sum.1 + mass * position.length(),
            sum.2 + mass * position,
            sum.3 + mass * velocity.as_dvec3(),
        );
    }
    // The sampler's masses are relative, so an object with no body at this count takes the factor of the whole.
    let usual_factor = sums.iter().map(|sum| sum.0).sum::<f64>().recip();
    let correction = |(object, (mass, reach, moment, momentum)): (&Object, (f64, f64, DVec3, DVec3))| {
        let (position, velocity) = start(object);
        if !is_exact || !(mass * reach).is_normal() {
            return Correction { mass_factor: usual_factor, shear: DVec3::ZERO, position, velocity };
        }
        let mass_factor = object.mass / total_mass / mass;
        Correction { mass_factor, shear: -moment / reach, position, velocity: velocity - momentum / mass }
    };
    let corrections = Vec::from_iter(objects.iter().zip(sums).map(correction));
    for particles in [&mut system.bodies, &mut system.reserve] {
        let numbers = particles.attributes.get(&OBJECT).to_vec();
        particles.update_all(|index, own| {
            let Correction { mass_factor, shear, position, velocity } =
                corrections[usize::from(numbers[index])];
            Particle {
                position: own.position + (position + shear * f64::from(own.position.length())).as_vec3(),
                velocity: own.velocity + velocity.as_vec3(),
                mass: (f64::from(own.mass) * mass_factor) as f32,
            }
        });
    }

    let hole = |(number, object): (u8, &Object)| {
        let ((position, velocity), mass) = (start(object), (object.mass / total_mass) as f32);
        let style = Style::new(Species::BlackHole, [0; 3], 0.0).in_object(number);
        (Particle { position: position.as_vec3(), velocity: velocity.as_vec3(), mass }, style)
    };
    let holes = Vec::from_iter((0..).zip(objects).filter(|(_, object)| object.is_hole()).map(hole));
    if !holes.is_empty() {
        let mut bodies = Particles::default();
        initial_conditions::append(&mut bodies, &holes, FIRST_THROWN_ID, may_be_drawn);
        bodies.append(&system.bodies, 0..system.bodies.len());
        system.bodies = bodies;
    }
}
