//! Where a cloud's hot data lives: f32 columns, cut into blocks.
//!
//! A block is the unit of parallel work and of summation, so sums do not depend on the number of
//! threads. Blocks are boxed, so a growing cloud never copies itself.

use fearless_simd::{f32x16, f64x8, prelude::*};
use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// Bodies per vector, whatever the CPU's own width.
pub(super) const LANES: usize = 16;
/// Bodies per block. An odd number of cache lines keeps the columns out of each other's cache sets.
pub(super) const BLOCK: usize = 255 * LANES;
/// Fewer blocks than this are not worth waking another thread for.
pub(super) const BLOCKS_PER_TASK: usize = 8;

#[repr(C, align(64))]
pub(super) struct Block {
    pub(super) position: [[f32; BLOCK]; 3],
    pub(super) velocity: [[f32; BLOCK]; 3],
    pub(super) mass: [f32; BLOCK],
}

/// One body in the cloud's internal units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    pub(super) mass: f32,
}

impl Point {
    pub(super) fn mirrored(self) -> Self {
        Self { position: -self.position, velocity: -self.velocity, ..self }
    }
}

impl Block {
    fn empty() -> Box<Self> {
        Box::new(Self { position: [[0.0; BLOCK]; 3], velocity: [[0.0; BLOCK]; 3], mass: [0.0; BLOCK] })
    }

    #[inline]
    pub(super) fn get(&self, i: usize) -> Point {
        let vector = |[x, y, z]: &[[f32; BLOCK]; 3]| Vec3::new(x[i], y[i], z[i]);
        Point { position: vector(&self.position), velocity: vector(&self.velocity), mass: self.mass[i] }
    }

    #[inline]
    pub(super) fn set(&mut self, i: usize, point: Point) {
        for axis in 0..3 {
            self.position[axis][i] = point.position[axis];
            self.velocity[axis][i] = point.velocity[axis];
        }
        self.mass[i] = point.mass;
    }
}

#[derive(Default)]
pub(super) struct Columns {
    pub(super) blocks: Vec<Box<Block>>,
    len: usize,
}

/// Sums over all bodies, in f64.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Totals {
    pub(super) mass: f64,
    pub(super) center: DVec3,
    pub(super) velocity: DVec3,
}

impl Columns {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn resize(&mut self, len: usize) {
        let blocks = len.div_ceil(BLOCK);
        self.blocks.truncate(blocks);
        self.blocks.par_extend((self.blocks.len()..blocks).into_par_iter().map(|_| Block::empty()));
        self.len = len;
        self.clear_padding();
    }

    /// Kernels work on whole vectors, and the slots that fill up the last one must count for nothing.
    pub(super) fn clear_padding(&mut self) {
        for slot in self.len..self.len.next_multiple_of(LANES) {
            self.set(slot, Point::default());
        }
    }

    #[inline]
    pub(super) fn get(&self, slot: usize) -> Point {
        self.blocks[slot / BLOCK].get(slot % BLOCK)
    }

    #[inline]
    pub(super) fn position_and_mass(&self, slot: usize) -> Vec4 {
        let point = self.get(slot);
        point.position.extend(point.mass)
    }

    pub(super) fn set(&mut self, slot: usize, point: Point) {
        self.blocks[slot / BLOCK].set(slot % BLOCK, point);
    }

    /// Each with the number of its bodies.
    pub(super) fn filled_blocks(&self) -> impl IndexedParallelIterator<Item = (&Block, usize)> {
        self.blocks
            .par_iter()
            .enumerate()
            .map(|(index, block)| (&**block, BLOCK.min(self.len - index * BLOCK)))
    }

    /// Replaces each body in `slots`, in parallel.
    pub(super) fn update(&mut self, slots: Range<usize>, new: impl Fn(usize, Point) -> Point + Sync) {
        self.blocks.par_iter_mut().enumerate().for_each(|(index, block)| {
            let first = index * BLOCK;
            for slot in slots.start.max(first)..slots.end.min(first + BLOCK) {
                block.set(slot - first, new(slot, block.get(slot - first)));
            }
        });
    }

    /// Replaces every body, with a note of its own to read and write.
    pub(super) fn update_with<T: Send>(
        &mut self,
        notes: &mut [T],
        new: impl Fn(usize, Point, &mut T) -> Point + Sync,
    ) {
        let blocks = self.blocks.par_iter_mut().zip(notes.par_chunks_mut(BLOCK));
        blocks.enumerate().for_each(|(index, (block, notes))| {
            for (i, note) in notes.iter_mut().enumerate() {
                block.set(i, new(index * BLOCK + i, block.get(i), note));
            }
        });
    }

    /// Adds up a function of the bodies. Neighbors are added in order, so mirrored twins cancel exactly.
    pub(super) fn sum<const N: usize>(&self, term: impl Fn(usize, Point) -> [f64; N] + Sync) -> [f64; N] {
        let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|k| a[k] + b[k]);
        let of_block = |(index, block): (usize, &Block)| {
            let len = BLOCK.min(self.len - index * BLOCK);
            (0..len).map(|i| term(index * BLOCK + i, block.get(i))).fold([0.0; N], add)
        };
        let parts: Vec<[f64; N]> =
            self.blocks.par_iter().map(Box::as_ref).enumerate().map(of_block).collect();
        parts.into_iter().fold([0.0; N], add)
    }

    pub(super) fn totals(&self) -> Totals {
        let [mass, x, y, z, vx, vy, vz] = self.sum(|_, point| {
            let mass = f64::from(point.mass);
            let (x, v) = (point.position.as_dvec3() * mass, point.velocity.as_dvec3() * mass);
            [mass, x.x, x.y, x.z, v.x, v.y, v.z]
        });
        let mean = |sum: DVec3| if mass > 0.0 { sum / mass } else { sum };
        Totals { mass, center: mean(DVec3::new(x, y, z)), velocity: mean(DVec3::new(vx, vy, vz)) }
    }
}

/// Eight numbers of a column, in f64.
#[inline(always)]
pub(super) fn widened<S: Simd>(simd: S, numbers: &[f32]) -> f64x8<S> {
    let mut wide = [0.0; 8];
    for (wide, &number) in wide.iter_mut().zip(&numbers[..8]) {
        *wide = number.into();
    }
    f64x8::from_slice(simd, &wide)
}

/// Mirrored twins sit in neighboring lanes, whose sums are exact opposites. Adding lanes in order
/// cancels them to the last bit, and the mirror symmetry is unstable to anything less.
#[inline(always)]
pub(super) fn lanes_in_order<S: Simd>(sums: [f32x16<S>; 3]) -> DVec3 {
    DVec3::from_array(sums.map(|lanes| lanes.as_slice().iter().copied().map(f64::from).sum()))
}
