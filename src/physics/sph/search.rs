//! The neighbor search: a hierarchy of boxes over the leaves in their order. Each box holds sixteen of the level
//! below, which one vector tests at once.

use super::leaf::{Fluid, Motion, Row};
use crate::physics::gravity::lanes::{Bits, LANES, Lanes, Vectors, all};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3;
use rayon::prelude::*;

/// A box, and the largest kernel radius within it.
#[derive(Clone, Copy)]
pub(super) struct Region {
    low: Vec3,
    high: Vec3,
    pub(super) reach: f32,
}

impl Region {
    #[inline(always)]
    fn around<S: Simd>(simd: S, low: &[Row; 3], high: &[Row; 3], reach: &Row) -> Self {
        let ([x, y, z], [u, v, w]) = (Vectors::load(simd, low).0, Vectors::load(simd, high).0);
        Self {
            low: Vec3::new(x.reduce_min(), y.reduce_min(), z.reduce_min()),
            high: Vec3::new(u.reduce_max(), v.reduce_max(), w.reduce_max()),
            reach: Lanes::from_slice(simd, reach).reduce_max(),
        }
    }

    /// The boxes that the region's kernels reach, or whose own `reach` takes in the region.
    #[inline(always)]
    pub(super) fn touches<S: Simd>(&self, low: Vectors<S>, high: Vectors<S>, reach: Lanes<S>) -> Bits {
        let (mut squared, reach) = (all(reach.simd, 0.0), reach.max(self.reach));
        for axis in 0..3 {
            let gap = (low.0[axis] - self.high[axis]).max(-high.0[axis] + self.low[axis]).max(0.0);
            squared = gap.mul_add(gap, squared);
        }
        squared.simd_lt(reach * reach).to_bitmask() as Bits
    }
}

/// Sixteen regions. Spare lanes hold a box that is inside out.
#[derive(Clone)]
#[repr(align(64))]
struct Regions {
    low: [Row; 3],
    high: [Row; 3],
    reach: Row,
}

impl Regions {
    const EMPTY: Self =
        Self { low: [[f32::MAX; LANES]; 3], high: [[f32::MIN; LANES]; 3], reach: [0.0; LANES] };

    #[inline(always)]
    fn set(&mut self, lane: usize, region: Region) {
        super::leaf::set_vector(&mut self.low, lane, region.low);
        super::leaf::set_vector(&mut self.high, lane, region.high);
        self.reach[lane] = region.reach;
    }

    #[inline(always)]
    fn of_leaves<S: Simd>(simd: S, motions: &[Motion], fluids: &[Fluid]) -> Self {
        let mut regions = Self::EMPTY;
        for (lane, (motion, fluid)) in motions.iter().zip(fluids).enumerate() {
            regions.set(lane, Region::around(simd, &motion.position, &motion.position, &fluid.radius));
        }
        regions
    }

    #[inline(always)]
    fn of_level_below<S: Simd>(simd: S, below: &[Self]) -> Self {
        let mut regions = Self::EMPTY;
        for (lane, Self { low, high, reach }) in below.iter().enumerate() {
            regions.set(lane, Region::around(simd, low, high, reach));
        }
        regions
    }
}

#[derive(Default)]
pub(super) struct BoxTree {
    /// The first level has the leaves' regions, and the last has one vector.
    levels: Vec<Vec<Regions>>,
}

impl BoxTree {
    pub(super) fn fit(&mut self, level: Level, motions: &[Motion], fluids: &[Fluid]) {
        let leaves = motions.par_chunks(LANES).zip(fluids.par_chunks(LANES)).with_min_len(64);
        let lowest = leaves
            .map(|(motions, fluids)| dispatch!(level, simd => Regions::of_leaves(simd, motions, fluids)));
        self.levels = vec![lowest.collect()];
        while let Some(below) = self.levels.last().filter(|below| below.len() > 1) {
            let above = below
                .chunks(LANES)
                .map(|below| dispatch!(level, simd => Regions::of_level_below(simd, below)));
            self.levels.push(above.collect());
        }
    }

    #[inline(always)]
    pub(super) fn region(&self, leaf: usize) -> Region {
        let (Regions { low, high, reach }, lane) = (&self.levels[0][leaf / LANES], leaf % LANES);
        Region {
            low: super::leaf::vector(low, lane),
            high: super::leaf::vector(high, lane),
            reach: reach[lane],
        }
    }

    /// Returns the leaves that a region's kernels may reach, in order. If the search `is_mutual`, those whose kernels
    /// may reach the region count too.
    #[inline(always)]
    pub(super) fn leaves_near<'a, S: Simd>(
        &self,
        simd: S,
        region: &Region,
        is_mutual: bool,
        queue: &'a mut Vec<u32>,
    ) -> &'a [u32] {
        queue.clear();
        queue.push(0);
        let mut first = 0;
        for level in self.levels.iter().rev() {
            let parents = first..queue.len();
            first = parents.end;
            for place in parents {
                let parent = queue[place];
                let Regions { low, high, reach } = &level[parent as usize];
                let reach = if is_mutual { Lanes::from_slice(simd, reach) } else { all(simd, 0.0) };
                let (low, high) = (Vectors::load(simd, low), Vectors::load(simd, high));
                // In a step that has gone wrong, a region that is not finite touches even the spare lanes.
                let is_used = low.0[0].simd_le(high.0[0]).to_bitmask() as Bits;
                for lane in SetBits(region.touches(low, high, reach) & is_used) {
                    queue.push(parent * LANES as u32 + lane as u32);
                }
            }
        }
        &queue[first..]
    }
}

/// Iterates over the lanes whose bits are set.
pub(super) struct SetBits(pub(super) Bits);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_that_is_not_finite_finds_only_leaves_that_exist() {
        let (mut tree, mut queue) = (BoxTree::default(), Vec::new());
        tree.fit(Level::new(), &vec![Motion::default(); 20], &vec![Fluid::default(); 20]);
        for place in [Vec3::NAN, Vec3::INFINITY, Vec3::NEG_INFINITY] {
            let region = Region { low: place, high: place, reach: 1.0 };
            dispatch!(Level::new(), simd => {
                assert!(tree.leaves_near(simd, &region, true, &mut queue).iter().all(|&leaf| leaf < 20));
            });
        }
    }
}
