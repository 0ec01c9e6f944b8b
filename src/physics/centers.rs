//! The centers of the restricted N-body problem: a few softened point masses that pull each other and every particle.
//! They are integrated on the CPU, by the same passes as the particles.

use super::diagnostics::Sums;
use super::forces::Conditions;
use super::integrators::{Pass, Scratch};
use super::law;
use super::particles::Particle;
use crate::base::bodies::{Body, Summary};
use crate::base::error::Result;
use crate::base::objects::MOST_OBJECTS;
use crate::base::state::{self, State};
use glam::{DVec3, Vec4};

/// The kernels have room for this many. A black hole takes two: a pinned one, and a massless one for its object.
pub(crate) const MOST_CENTERS: usize = 2 * MOST_OBJECTS;

#[derive(Clone, Default)]
pub(crate) struct Centers {
    /// Positions and velocities are in internal units. Masses are in the world's, since the internal unit of mass
    /// follows the count.
    pub(crate) all: Vec<Body>,
    /// So many first centers are also the first bodies, which are held exactly on them.
    pub(crate) pinned: usize,
    scratch: Vec<Scratch>,
}

impl Centers {
    pub(crate) fn new(all: Vec<Body>, pinned: usize) -> Self {
        Self { all, pinned, scratch: Vec::new() }
    }

    fn internal(&self, conditions: &Conditions) -> impl Iterator<Item = Body> + Clone {
        let unit = conditions.scale.mass;
        self.all.iter().map(move |center| Body { mass: center.mass / unit, ..*center })
    }

    /// Each position, with the internal mass in `w`.
    pub(crate) fn sources(&self, conditions: &Conditions) -> impl Iterator<Item = Vec4> {
        self.internal(conditions).map(|center| center.position.extend(center.mass).as_vec4())
    }

    /// The body that is pinned to a center.
    pub(crate) fn particle(&self, index: usize, conditions: &Conditions) -> Particle {
        let Body { position, velocity, mass } = self.all[index];
        Particle {
            position: position.as_vec3(),
            velocity: velocity.as_vec3(),
            mass: (mass / conditions.scale.mass) as f32,
        }
    }

    pub(crate) fn apply(&mut self, pass: &Pass, conditions: &Conditions) {
        if self.all.is_empty() || matches!(pass, Pass::Forces) {
            return;
        }
        let before = Vec::from_iter(self.internal(conditions));
        self.scratch.resize(before.len(), Scratch::default());
        for index in 0..before.len() {
            let acceleration = law::true_pull(&before, index, conditions.g, conditions.softening).0;
            let (particle, center) = (self.particle(index, conditions), &mut self.all[index]);
            match pass {
                Pass::Move(pass) => {
                    center.position += (center.velocity + acceleration * pass.before) * pass.drift;
                    center.velocity += acceleration * (pass.before + pass.after);
                }
                Pass::Custom(rule) => {
                    let moved = rule(particle, acceleration.as_vec3(), &mut self.scratch[index]);
                    (center.position, center.velocity) =
                        (moved.position.as_dvec3(), moved.velocity.as_dvec3());
                }
                Pass::Forces => {}
            }
        }
    }

    /// The sums over the centers as an N-body system, with G = 1.
    pub(super) fn sums(&self, conditions: &Conditions) -> Sums {
        let (all, mut sums) = (Vec::from_iter(self.internal(conditions)), Sums::default());
        let barycenter = Summary::of(all.iter().copied()).center_of_mass;
        for (index, &Body { position, velocity: v, mass }) in all.iter().enumerate() {
            let (x, (acceleration, potential, _)) =
                (position - barycenter, law::true_pull(&all, index, 1.0, conditions.softening));
            let DVec3 { x: lx, y: ly, z: lz } = x.cross(v);
            let terms = [1.0, v.x, v.y, v.z, lx, ly, lz, v.dot(v), -potential, x.dot(acceleration), x.dot(x)];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += mass * term);
        }
        sums
    }

    pub(super) fn save(&self, state: &mut State) {
        let numbers = |&Body { position: x, velocity: v, mass }: &Body| [x.x, x.y, x.z, v.x, v.y, v.z, mass];
        state.put("centers", &Vec::from_iter(self.all.iter().flat_map(numbers)));
        state.put("centers.pinned", &[self.pinned as u32]);
    }

    /// Restores the centers of a system with this many `bodies`.
    pub(super) fn restore(state: &State, bodies: usize) -> Result<Self> {
        let ((rows, rest), pinned) =
            (state.get::<f64>("centers")?.as_chunks::<7>(), state.one::<u32>("centers.pinned")? as usize);
        if !rest.is_empty() || rows.len() > MOST_CENTERS || pinned > rows.len().min(bodies) {
            return Err(state::unusable("centers"));
        }
        let center = |row: &[f64; 7]| Body {
            position: DVec3::from_slice(row),
            velocity: DVec3::from_slice(&row[3..]),
            mass: row[6],
        };
        Ok(Self::new(rows.iter().map(center).collect(), pinned))
    }
}
