//! Particles as a structure of arrays.
//!
//! Position, velocity and mass are f32 columns in [`Block`]s, which the kernels read. All else is a named
//! [`Attribute`]. Spawning, copying, removing and saving treat every column alike.

mod attributes;
mod block;

pub(crate) use attributes::{Attribute, Attributes, ID, OBJECT, SPECIES};
pub(crate) use block::{BLOCK, BLOCKS_PER_TASK, Block, LANES, Particle, sum_lanes_in_order, widened};

use crate::base::bodies::Species;
use crate::base::error::Result;
use crate::base::state::State;
use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// The mass that a tracer has again once it ceases to be one. It is 0 for other particles.
pub(crate) const TRACER_MASS: Attribute<f32> = Attribute::new("tracer_mass");

#[derive(Default)]
pub(crate) struct Particles {
    /// Each block is boxed, so that growing never copies the particles.
    blocks: Vec<Box<Block>>,
    pub(crate) attributes: Attributes,
}

/// The total mass, and the position and velocity of the center of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub(crate) mass: f64,
    pub(crate) center: DVec3,
    pub(crate) velocity: DVec3,
}

impl Particles {
    pub(crate) fn len(&self) -> usize {
        self.attributes.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Particle {
        self.blocks[index / BLOCK].get(index % BLOCK)
    }

    #[inline]
    pub(crate) fn position_and_mass(&self, index: usize) -> Vec4 {
        let particle = self.get(index);
        particle.position.extend(particle.mass)
    }

    /// Adds to one particle's velocity.
    pub(crate) fn kick(&mut self, index: usize, change: Vec3) {
        let own = self.get(index);
        self.blocks[index / BLOCK].set(index % BLOCK, Particle { velocity: own.velocity + change, ..own });
    }

    /// The block that holds a particle, with the indices of all its particles.
    pub(crate) fn block_of(&self, index: usize) -> (&Block, Range<usize>) {
        (&self.blocks[index / BLOCK], block_range(index / BLOCK, self.len()))
    }

    /// Each block, with the indices of its particles.
    pub(crate) fn blocks(&self) -> impl IndexedParallelIterator<Item = (&Block, Range<usize>)> {
        let len = self.len();
        self.blocks.par_iter().enumerate().map(move |(number, block)| (&**block, block_range(number, len)))
    }

    /// Each block, with the indices of its particles.
    pub(crate) fn blocks_mut(&mut self) -> impl IndexedParallelIterator<Item = (&mut Block, Range<usize>)> {
        let (len, blocks) = (self.len(), self.blocks.par_iter_mut());
        blocks.enumerate().map(move |(number, block)| (&mut **block, block_range(number, len)))
    }

    /// Runs a kernel that may write whole vectors on each block, and collects the results in the blocks' order.
    pub(crate) fn map_blocks<T: Send>(
        &mut self,
        results: &mut Vec<T>,
        kernel: impl Fn((&mut Block, Range<usize>)) -> T + Sync + Send,
    ) {
        if self.blocks.len() < 2 * BLOCKS_PER_TASK {
            // Even a parallel loop that is not split takes as long as a step of a few hundred particles.
            let (len, blocks) = (self.len(), self.blocks.iter_mut().enumerate());
            results.clear();
            results.extend(blocks.map(|(number, block)| kernel((block, block_range(number, len)))));
        } else {
            self.blocks_mut().with_min_len(BLOCKS_PER_TASK).map(kernel).collect_into_vec(results);
        }
        self.clear_padding();
    }

    /// Zeroes the unused lanes of the last vector, so that they add nothing to any sum.
    fn clear_padding(&mut self) {
        for index in self.len()..self.len().next_multiple_of(LANES) {
            self.blocks[index / BLOCK].set(index % BLOCK, Particle::default());
        }
    }

    /// Replaces each particle in `range`, in parallel.
    pub(crate) fn update(&mut self, range: Range<usize>, new: impl Fn(usize, Particle) -> Particle + Sync) {
        let (len, numbers) = (self.len(), range.start / BLOCK..range.end.div_ceil(BLOCK));
        self.blocks[numbers.clone()].par_iter_mut().zip(numbers).for_each(|(block, number)| {
            let own = block_range(number, len);
            for index in range.start.max(own.start)..range.end.min(own.end) {
                block.set(index - own.start, new(index, block.get(index - own.start)));
            }
        });
    }

    pub(crate) fn update_all(&mut self, new: impl Fn(usize, Particle) -> Particle + Sync) {
        self.update(0..self.len(), new);
    }

    /// Removes particles from the end, or adds ones that must then be set.
    pub(crate) fn resize(&mut self, len: usize) {
        let blocks = len.div_ceil(BLOCK);
        self.blocks.truncate(blocks);
        self.blocks.par_extend((self.blocks.len()..blocks).into_par_iter().map(|_| Block::empty()));
        self.attributes.resize(len);
        self.clear_padding();
    }

    /// Appends `count` particles, numbered from 0, and returns their indices. Their attributes are zero.
    pub(crate) fn spawn(&mut self, count: usize, new: impl Fn(usize) -> Particle + Sync) -> Range<usize> {
        let range = self.len()..self.len() + count;
        self.resize(range.end);
        self.update(range.clone(), |index, _| new(index - range.start));
        range
    }

    /// Appends `count` copies of particles of `source`, and returns their indices. `pick` gives the index there
    /// for each number from 0.
    pub(crate) fn spawn_copies(
        &mut self,
        source: &Self,
        count: usize,
        pick: impl Fn(usize) -> usize + Sync,
    ) -> Range<usize> {
        let range = self.spawn(count, |number| source.get(pick(number)));
        self.attributes.copy_from(range.clone(), &source.attributes, pick);
        range
    }

    pub(crate) fn append(&mut self, source: &Self, range: Range<usize>) {
        self.spawn_copies(source, range.len(), |number| range.start + number);
    }

    /// A copy of `count` picked particles: a permutation, a subset, or both.
    pub(crate) fn gather(&self, count: usize, pick: impl Fn(usize) -> usize + Sync) -> Self {
        let mut picked = Self::default();
        picked.spawn_copies(self, count, pick);
        picked
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> Self {
        self.gather(range.len(), |number| range.start + number)
    }

    /// Makes tracers of some particles, which then feel forces and exert none. There must be no tracers yet.
    pub(crate) fn make_tracers(&mut self, is_tracer: impl Fn(usize, Species) -> bool + Sync) {
        let withheld = |index: usize, species: Species| {
            if is_tracer(index, species) { self.get(index).mass } else { 0.0 }
        };
        let codes = self.attributes.get(&SPECIES).par_iter().enumerate();
        let masses: Vec<f32> =
            codes.map(|(index, &code)| withheld(index, Species::from_code(code))).collect();
        self.update_all(|index, particle| Particle { mass: particle.mass - masses[index], ..particle });
        self.attributes.fill(&TRACER_MASS, 0..masses.len(), |index| masses[index]);
    }

    /// Gives every tracer its mass back.
    pub(crate) fn clear_tracers(&mut self) {
        if let Some(masses) = self.attributes.remove(&TRACER_MASS) {
            self.update_all(|index, particle| Particle { mass: particle.mass + masses[index], ..particle });
        }
    }

    /// Adds up a function of the particles in f64. Neighbors are added in order, so mirrored pairs cancel exactly.
    pub(crate) fn sum<const N: usize>(&self, term: impl Fn(usize, Particle) -> [f64; N] + Sync) -> [f64; N] {
        let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|k| a[k] + b[k]);
        let of_block = |(block, range): (&Block, Range<usize>)| {
            range.enumerate().map(|(i, index)| term(index, block.get(i))).fold([0.0; N], add)
        };
        self.blocks().map(of_block).collect::<Vec<[f64; N]>>().into_iter().fold([0.0; N], add)
    }

    pub(crate) fn mass(&self) -> f64 {
        self.sum(|_, particle| [particle.mass.into()])[0]
    }

    pub(crate) fn totals(&self) -> Totals {
        let [mass, x, y, z, vx, vy, vz] = self.sum(|_, particle| {
            let mass = f64::from(particle.mass);
            let (x, v) = (particle.position.as_dvec3() * mass, particle.velocity.as_dvec3() * mass);
            [mass, x.x, x.y, x.z, v.x, v.y, v.z]
        });
        let mean = |sum: DVec3| if mass > 0.0 { sum / mass } else { sum };
        Totals { mass, center: mean(DVec3::new(x, y, z)), velocity: mean(DVec3::new(vx, vy, vz)) }
    }

    /// Writes every column under a name that starts with `prefix`.
    pub(crate) fn save(&self, state: &mut State, prefix: &str) {
        for (number, name) in Block::NAMES.into_iter().enumerate() {
            let parts = state.column(&format!("{prefix}.{name}"), self.len()).par_chunks_mut(BLOCK);
            parts.zip(&self.blocks).for_each(|(part, block)| {
                part.copy_from_slice(&block.columns()[number][..part.len()]);
            });
        }
        self.attributes.save(state, &format!("{prefix}.attribute."));
    }

    pub(crate) fn saved_len(state: &State, prefix: &str) -> Result<usize> {
        state.get::<f32>(&format!("{prefix}.{}", Block::NAMES[0])).map(<[f32]>::len)
    }

    pub(crate) fn restore(&mut self, state: &State, prefix: &str) -> Result<()> {
        let len = Self::saved_len(state, prefix)?;
        let columns = Block::NAMES.iter().map(|name| state.exactly(&format!("{prefix}.{name}"), len));
        let columns: Vec<&[f32]> = columns.collect::<Result<_>>()?;
        self.attributes = Attributes::restore(state, &format!("{prefix}.attribute."), len)?;
        self.resize(len);
        self.blocks_mut().for_each(|(block, range)| {
            for (own, saved) in block.columns_mut().into_iter().zip(&columns) {
                own[..range.len()].copy_from_slice(&saved[range.clone()]);
            }
        });
        Ok(())
    }
}

fn block_range(number: usize, len: usize) -> Range<usize> {
    number * BLOCK..len.min((number + 1) * BLOCK)
}

#[cfg(test)]
mod tests {
    use super::*;

    const AGE: Attribute<f32> = Attribute::new("age");

    /// Each column holds a function of the id.
    fn numbered(ids: Range<usize>) -> Particles {
        let mut particles = Particles::default();
        let id = |index: usize| ids.start + index;
        let all = particles.spawn(ids.len(), |index| Particle {
            position: Vec3::splat(id(index) as f32),
            velocity: Vec3::X,
            mass: 2.0,
        });
        particles.attributes.fill(&ID, all.clone(), |index| id(index) as u32);
        particles.attributes.fill(&SPECIES, all, |index| (id(index) % 7) as u8);
        particles
    }

    #[test]
    fn columns_stay_in_line_through_copying_removing_and_saving() {
        let (mut all, mut aged) = (numbered(0..5003), numbered(6000..6010));
        aged.attributes.fill(&AGE, 0..10, |index| index as f32 + 1.0);
        all.resize(5001);
        all.append(&aged, 3..10);
        let (mut state, mut restored) = (State::default(), numbered(0..9000));
        all.gather(5008, |index| 5007 - index).save(&mut state, "a");
        restored.restore(&state, "a").unwrap();

        let ids = restored.attributes.get(&ID);
        assert!(ids.iter().copied().eq((6003..6010).rev().chain((0..5001).rev())));
        for (index, &id) in ids.iter().enumerate() {
            assert_eq!(restored.get(index).position.x, id as f32);
            assert_eq!(u32::from(restored.attributes.get(&SPECIES)[index]), id % 7);
            assert_eq!(restored.attributes.get(&AGE)[index], id.saturating_sub(5999) as f32);
        }
    }

    #[test]
    fn a_tracer_has_no_mass_until_it_gets_its_own_back() {
        let (mut particles, mut state) = (numbered(0..10), State::default());
        particles.make_tracers(|index, _| index >= 4);
        assert_eq!(particles.totals(), Totals { mass: 8.0, center: DVec3::splat(1.5), velocity: DVec3::X });
        particles.save(&mut state, "a");
        particles.clear_tracers();
        // The state is used again, and must not keep the attribute that has gone.
        particles.save(&mut state, "a");
        particles.restore(&state, "a").unwrap();
        particles.clear_tracers();
        assert_eq!(particles.mass(), 20.0);
    }
}
