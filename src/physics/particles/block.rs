//! The columns that the kernels read, for a few thousand particles.
//!
//! A block is the unit of parallel work and of summation, so sums do not depend on the number of threads.

use fearless_simd::{f32x16, f64x8, prelude::*};
use glam::{DVec3, Vec3};

/// Particles per vector, whatever the CPU's own width.
pub(crate) const LANES: usize = 16;
/// Particles per block. An odd number of cache lines keeps the columns out of each other's cache sets.
pub(crate) const BLOCK: usize = 255 * LANES;
/// Fewer blocks than this are not worth waking another thread for.
pub(crate) const BLOCKS_PER_TASK: usize = 8;

/// One particle, in the internal units of a [`Scale`](crate::physics::Scale).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Particle {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) mass: f32,
}

impl Particle {
    /// The particle's reflection through the origin.
    pub(crate) fn mirrored(self) -> Self {
        Self { position: -self.position, velocity: -self.velocity, ..self }
    }

    /// The particle as it was `lag` ago, had it moved in a straight line.
    #[inline]
    pub(crate) fn earlier(self, lag: f32) -> Self {
        Self { position: self.position - self.velocity * lag, ..self }
    }
}

#[repr(C, align(64))]
pub(crate) struct Block {
    pub(crate) position: [[f32; BLOCK]; 3],
    pub(crate) velocity: [[f32; BLOCK]; 3],
    pub(crate) mass: [f32; BLOCK],
}

impl Block {
    /// The names of [`Self::columns`] in a saved run.
    pub(super) const NAMES: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "mass"];

    pub(super) fn empty() -> Box<Self> {
        Box::new(Self { position: [[0.0; BLOCK]; 3], velocity: [[0.0; BLOCK]; 3], mass: [0.0; BLOCK] })
    }

    pub(super) fn columns(&self) -> [&[f32; BLOCK]; 7] {
        let Self { position: [x, y, z], velocity: [vx, vy, vz], mass } = self;
        [x, y, z, vx, vy, vz, mass]
    }

    pub(super) fn columns_mut(&mut self) -> [&mut [f32; BLOCK]; 7] {
        let Self { position: [x, y, z], velocity: [vx, vy, vz], mass } = self;
        [x, y, z, vx, vy, vz, mass]
    }

    #[inline]
    pub(crate) fn get(&self, i: usize) -> Particle {
        let vector = |[x, y, z]: &[[f32; BLOCK]; 3]| Vec3::new(x[i], y[i], z[i]);
        Particle { position: vector(&self.position), velocity: vector(&self.velocity), mass: self.mass[i] }
    }

    #[inline]
    pub(crate) fn set(&mut self, i: usize, particle: Particle) {
        for axis in 0..3 {
            self.position[axis][i] = particle.position[axis];
            self.velocity[axis][i] = particle.velocity[axis];
        }
        self.mass[i] = particle.mass;
    }
}

/// The first eight numbers, in f64.
#[inline(always)]
pub(crate) fn widened<S: Simd>(simd: S, numbers: &[f32]) -> f64x8<S> {
    let mut wide = [0.0; 8];
    for (wide, &number) in wide.iter_mut().zip(&numbers[..8]) {
        *wide = number.into();
    }
    f64x8::from_slice(simd, &wide)
}

/// The particles of a mirrored pair sit in neighboring lanes, whose sums are exact opposites. Adding the lanes in
/// order cancels them to the last bit, and the mirror symmetry is unstable to anything less.
#[inline(always)]
pub(crate) fn sum_lanes_in_order<S: Simd>(sums: [f32x16<S>; 3]) -> DVec3 {
    DVec3::from_array(sums.map(|lanes| lanes.as_slice().iter().copied().map(f64::from).sum()))
}
