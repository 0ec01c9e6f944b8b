//! The initial conditions of a generated scene.

use super::timestep::{PASSING_STEP, PLUNGING_STEP};
use crate::appearance::{Galaxies, Style};
use crate::base::objects::Object;
use crate::base::params::Settings;
use crate::base::progress;
use crate::physics::particles::{BLOCK, ID, Particle, Particles};
use crate::physics::sph::GasSource;
use crate::view::stars::Lighting;
use glam::DVec3;
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::ops::Range;

/// The ids of black holes and thrown particles start here, past every row of a file.
pub(super) const FIRST_THROWN_ID: u32 = 1 << 31;
/// Particles are sampled this many at a time, which bounds the memory that it takes.
const BATCH: usize = 16 * BLOCK;

/// Gives the particle, or the mirrored pair, with this number. It works in units where GM = 1.
pub(crate) type Sampler = Box<dyn Fn(u64) -> Sample + Sync>;

/// Gives the sampler of one galaxy or cluster, at rest at the origin, in units where GM = 1 and its size is 1. It takes a
/// number that tells the object from others, the scene's settings, and the softening in those units.
pub(crate) type ObjectSampler = fn(&Object, u8, &Settings, f64) -> Sampler;

pub(crate) struct Sample {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    /// The mass, relative to those of the others.
    pub(crate) mass: f64,
    /// The particle's style, and that of its mirror image.
    pub(crate) styles: [Style; 2],
}

/// The law that a sampler's velocities are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Balance {
    CenterPull,
    TrueGravity,
    /// The sampler looks at the solver itself, or is not meant to be in balance.
    Either,
}

/// A generated scene's sampler and properties. Lengths and times are in the sampler's units.
#[derive(Clone, Copy)]
pub(crate) struct InitialConditions {
    /// Takes the settings and the softening.
    pub(crate) sampler: fn(&Settings, f64) -> Sampler,
    pub(crate) objects: ObjectSampler,
    /// The scene's own objects under a G, if it is composed of objects. Those that are listed for time 0 join them, and
    /// the sampler then gives each about its own center.
    pub(crate) own_objects: Option<fn(&Settings, f64) -> Vec<Object>>,
    /// Writes the values that the sampler takes for its parameters that are `auto`.
    pub(crate) resolve: fn(&mut Settings),
    pub(crate) balance: Balance,
    /// Whether each particle has a mirror image at (−x, −v). That holds the center of mass exactly still, which only
    /// center pull needs, so under true gravity only a sampler made for center pull is mirrored.
    pub(crate) mirrored: bool,
    /// The sampler's unit of length, and the total mass, in the world.
    pub(crate) length: f64,
    pub(crate) total_mass: f64,
    /// What a softening of `auto` stands for, in a scene that accepts that.
    pub(crate) auto_softening: f64,
    /// The total mass instead, if it follows the settings.
    pub(crate) weigh: Option<fn(&Settings) -> f64>,
    /// The radius to frame.
    pub(crate) radius: f64,
    /// The time that takes ten seconds on screen.
    pub(crate) period: f64,
    /// `dt = auto` under center pull, in units of √(ε³/GM), while the scene is in balance.
    pub(crate) step: f64,
    /// The most softenings that a fast body moves in a step of true gravity.
    pub(crate) passing_step: f64,
    /// The properties of any gas, with its density as a share of the total mass.
    pub(crate) gas: GasSource,
    pub(crate) lighting: Lighting,
    pub(crate) galaxies: Option<Galaxies>,
}

impl InitialConditions {
    /// The fields that a scene leaves out.
    pub(crate) const fn of(sampler: fn(&Settings, f64) -> Sampler, objects: ObjectSampler) -> Self {
        Self {
            sampler,
            objects,
            own_objects: None,
            resolve: |_| {},
            balance: Balance::CenterPull,
            mirrored: false,
            length: 1.0,
            total_mass: 1.0,
            auto_softening: 0.0,
            weigh: None,
            radius: 1.0,
            period: TAU,
            step: PLUNGING_STEP,
            passing_step: PASSING_STEP,
            lighting: Lighting { total: 1.0, ranked: true, flat: false },
            gas: GasSource { sound_speed: 0.0, usual_density: 0.0 },
            galaxies: None,
        }
    }
}

/// Appends the particles with these ids. If they are mirrored, ids 2k and 2k + 1 are the pair of sample k, and the
/// range must hold whole pairs.
pub(super) fn spawn(
    particles: &mut Particles,
    ids: Range<usize>,
    sampler: &Sampler,
    is_mirrored: bool,
    may_be_drawn: bool,
) {
    let (family, mut batch) = (1 + usize::from(is_mirrored), Vec::new());
    for first in ids.clone().step_by(BATCH) {
        batch.resize(BATCH.min(ids.end - first), Default::default());
        batch.par_chunks_mut(family).enumerate().for_each(|(number, members)| {
            let Sample { position, velocity, mass, styles } = sampler((first / family + number) as u64);
            let particle =
                Particle { position: position.as_vec3(), velocity: velocity.as_vec3(), mass: mass as f32 };
            members.copy_from_slice(&[(particle, styles[0]), (particle.mirrored(), styles[1])][..family]);
        });
        append(particles, &batch, first as u32, may_be_drawn);
        progress::report((first - ids.start) as f64 / ids.len() as f64);
    }
}

/// Appends particles with their styles, and with ids from `first_id` on.
pub(super) fn append(
    particles: &mut Particles,
    new: &[(Particle, Style)],
    first_id: u32,
    may_be_drawn: bool,
) {
    let range = particles.spawn(new.len(), |number| new[number].0);
    particles.attributes.fill(&ID, range.clone(), |number| first_id.wrapping_add(number as u32));
    Style::store(&mut particles.attributes, range, may_be_drawn, |number| new[number].1);
}
