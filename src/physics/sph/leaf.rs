//! A leaf's sixteen particles, one to a lane. They are in four parts, since each pass writes its own part of a leaf
//! while it reads other parts of the neighbors. Spare lanes repeat the first particle, without its mass.

use super::law::GasLaw;
use super::particle::GasParticle;
use crate::physics::particles::{LANES, Particle};
use crate::physics::spatial::{Point, sort};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;

pub(super) type Row = [f32; LANES];

/// The state at the present tick. Between two kicks, the velocity and the energy are predictions.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Motion {
    pub(super) position: [Row; 3],
    pub(super) velocity: [Row; 3],
    pub(super) mass: Row,
    pub(super) energy: Row,
}

/// The results of the density pass. [`GasParticle`] explains the first five.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Fluid {
    pub(super) radius: Row,
    pub(super) density: Row,
    pub(super) correction: Row,
    pub(super) shear_switch: Row,
    pub(super) divergence: Row,
    /// f P/ρ²
    pub(super) pressure_term: Row,
    pub(super) sound_speed: Row,
    /// 1/H and 1/H⁵
    pub(super) inverse_radius: Row,
    pub(super) gradient_scale: Row,
}

/// The results of the force pass, as in [`GasParticle`].
#[derive(Clone, Default)]
#[repr(align(64))]
pub(super) struct Rates {
    pub(super) acceleration: [Row; 3],
    pub(super) heating: Row,
    pub(super) cooling: Row,
    pub(super) frequency: Row,
}

/// The ticks at which a leaf's step begins and ends.
#[derive(Clone, Copy, Default)]
pub(super) struct Interval {
    pub(super) begin: u32,
    pub(super) end: u32,
}

/// The state as the last kick left it.
#[derive(Clone, Default)]
pub(super) struct Kicked {
    pub(super) velocity: [Row; 3],
    pub(super) energy: Row,
    pub(super) interval: Interval,
    /// The indices among the bodies.
    pub(super) bodies: [u32; LANES],
    /// The change of velocity by gravity in a tick, and the tick in the middle of the step under gravity.
    pub(super) pull: [Row; 3],
    pub(super) gravity_middle: Row,
    /// The ticks in the shortest step that any of the bodies takes under gravity.
    pub(super) gravity_ticks: u32,
    /// The energy that the leaf has radiated in this step.
    pub(super) radiated: f64,
}

#[inline(always)]
pub(super) fn vector([x, y, z]: &[Row; 3], lane: usize) -> Vec3 {
    Vec3::new(x[lane], y[lane], z[lane])
}

#[inline(always)]
pub(super) fn set_vector([x, y, z]: &mut [Row; 3], lane: usize, vector: Vec3) {
    [x[lane], y[lane], z[lane]] = vector.into();
}

/// The particles in the order of the tree's leaves.
pub(super) struct Order {
    points: Vec<Point>,
    leaves: Vec<Range<usize>>,
}

impl Order {
    pub(super) fn new(len: usize, position: impl Fn(usize) -> Vec3 + Sync) -> Self {
        let point = |number: usize| Point { point: position(number).extend(0.0).into(), id: number as u32 };
        let mut points: Vec<Point> = (0..len).into_par_iter().with_min_len(4096).map(point).collect();
        let ranges = sort::into_leaves(&mut points).into_iter().scan(0, |end, len| {
            *end += len;
            Some(*end - len..*end)
        });
        Self { leaves: ranges.collect(), points }
    }

    pub(super) fn leaves(&self) -> usize {
        self.leaves.len()
    }

    /// The number of the particle in a lane, and whether that lane is its own and no spare one.
    pub(super) fn at(&self, leaf: usize, lane: usize) -> (usize, bool) {
        let points = &self.points[self.leaves[leaf].clone()];
        (points.get(lane).unwrap_or(&points[0]).id as usize, lane < points.len())
    }

    /// Each particle's leaf times [`LANES`], plus its lane.
    pub(super) fn slots(&self) -> Vec<u32> {
        let mut slots = vec![0; self.points.len()];
        for (leaf, range) in self.leaves.iter().enumerate() {
            for (lane, point) in self.points[range.clone()].iter().enumerate() {
                slots[point.id as usize] = (leaf * LANES + lane) as u32;
            }
        }
        slots
    }
}

/// Fills a leaf for the start of a step, but for what a drift or a density pass derives.
pub(super) fn pack(
    (motion, fluid, rates, kicked): (&mut Motion, &mut Fluid, &mut Rates, &mut Kicked),
    particle: impl Fn(usize) -> (GasParticle, Particle),
) {
    let mut bodies = [0; LANES];
    for (lane, body) in bodies.iter_mut().enumerate() {
        let (gas, Particle { position, velocity, mass }) = particle(lane);
        set_vector(&mut motion.position, lane, position);
        set_vector(&mut motion.velocity, lane, velocity);
        set_vector(&mut rates.acceleration, lane, gas.acceleration);
        (*body, motion.mass[lane], motion.energy[lane]) = (gas.body, mass, gas.energy);
        (fluid.radius[lane], fluid.density[lane], fluid.divergence[lane]) =
            (gas.radius, gas.density, gas.divergence);
        (fluid.correction[lane], fluid.shear_switch[lane]) = (gas.correction, gas.shear_switch);
        (rates.heating[lane], rates.cooling[lane], rates.frequency[lane]) =
            (gas.heating, gas.cooling, gas.frequency);
    }
    *kicked = Kicked { velocity: motion.velocity, energy: motion.energy, bodies, ..Kicked::default() };
}

pub(super) fn unpack(fluid: &Fluid, rates: &Rates, kicked: &Kicked, lane: usize) -> GasParticle {
    GasParticle {
        acceleration: vector(&rates.acceleration, lane),
        body: kicked.bodies[lane],
        energy: kicked.energy[lane],
        radius: fluid.radius[lane],
        density: fluid.density[lane],
        correction: fluid.correction[lane],
        shear_switch: fluid.shear_switch[lane],
        divergence: fluid.divergence[lane],
        heating: rates.heating[lane],
        cooling: rates.cooling[lane],
        frequency: rates.frequency[lane],
    }
}

impl Fluid {
    /// Computes the last four rows from the others.
    #[inline(always)]
    pub(super) fn derive(&mut self, energy: &Row, law: &GasLaw) {
        for (lane, &energy) in energy.iter().enumerate() {
            let pressure = law.pressure(energy, self.density[lane], self.radius[lane]);
            self.pressure_term[lane] = self.correction[lane] * pressure.over_density / self.density[lane];
            self.sound_speed[lane] = pressure.sound_speed;
            self.inverse_radius[lane] = self.radius[lane].recip();
            self.gradient_scale[lane] = self.inverse_radius[lane].powi(5);
        }
    }
}
