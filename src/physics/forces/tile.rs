//! What a force reads and writes: a few hundred particles at a time, so that accelerations stay in the cache and
//! need no column of their own.

use super::{Conditions, Force};
use crate::physics::particles::{BLOCK, Block, LANES};
use glam::Vec4;
use std::ops::Range;

/// The most particles in a tile.
pub(crate) const TILE: usize = 15 * LANES;
const _: () = assert!(BLOCK.is_multiple_of(TILE));

/// Consecutive particles. Each column may be read past [`Self::len`], to the end of a vector.
pub(crate) struct Tile<'a> {
    /// The index of the first particle.
    pub(crate) first: usize,
    pub(crate) len: usize,
    pub(crate) position: [&'a [f32]; 3],
    pub(crate) mass: &'a [f32],
}

impl<'a> Tile<'a> {
    /// The tile at `offset` in a block that holds the particles in `range`.
    pub(crate) fn new(block: &'a Block, range: &Range<usize>, offset: usize) -> Self {
        let part = |column: &'a [f32; BLOCK]| &column[offset..offset + TILE];
        Self {
            first: range.start + offset,
            len: TILE.min(range.len() - offset),
            position: block.position.each_ref().map(part),
            mass: part(&block.mass),
        }
    }

    pub(crate) fn derivatives(&self, forces: &[Box<dyn Force>], conditions: &Conditions) -> Derivatives {
        let mut sum = Derivatives { acceleration: [[0.0; TILE]; 3], potential: [0.0; TILE] };
        forces.iter().for_each(|force| force.accumulate(self, conditions, &mut sum));
        sum
    }
}

/// The sums of all forces on a tile's particles.
pub(crate) struct Derivatives {
    pub(crate) acceleration: [[f32; TILE]; 3],
    pub(crate) potential: [f32; TILE],
}

impl Derivatives {
    /// The acceleration of the tile's particle `i`, and in `w` its potential.
    #[inline]
    pub(crate) fn get(&self, i: usize) -> Vec4 {
        let [x, y, z] = &self.acceleration;
        Vec4::new(x[i], y[i], z[i], self.potential[i])
    }

    /// Adds an acceleration, and in `w` a potential.
    #[inline]
    pub(crate) fn add(&mut self, i: usize, force: Vec4) {
        let [x, y, z] = &mut self.acceleration;
        [x[i], y[i], z[i], self.potential[i]] =
            (Vec4::new(x[i], y[i], z[i], self.potential[i]) + force).to_array();
    }
}
