//! Cell lists, to find the spheres that one may touch before it or they change cells.
//!
//! Cells fit the usual spheres, which need only look at the 27 around them. The few that are larger are
//! giants: each searches a shell of cells itself, and is posted in coarse blocks for others to find.

use super::sphere::RoomBounds;
use glam::{DVec3, IVec3};
use prefetch_index::prefetch_index;

pub(crate) const NONE: u32 = u32::MAX;
/// A sphere leaves its cell this share of a cell late, so that round-off cannot send it back and forth.
const LINGER: f64 = 1e-7;
/// The side of a block, in cells.
const BLOCK: i32 = 4;
/// At most one sphere in this many is treated as a giant.
const RARITY_OF_GIANTS: usize = 16;
/// Cells per sphere: where the spheres are, and at most in the whole room.
const CELLS_EACH: f64 = 3.0;
const MOST_CELLS_EACH: f64 = 12.0;

#[derive(Clone, Copy)]
struct Giant {
    id: u32,
    cell: IVec3,
    /// The giant's radius plus that of the largest sphere that is no giant.
    reach: f64,
}

#[derive(Default)]
pub(crate) struct Grid {
    low: DVec3,
    /// The cell size that was asked for, and the actual sides of a cell.
    side: f64,
    cell_size: DVec3,
    cells: IVec3,
    /// The index strides, which allow for an empty border of one cell at each end.
    strides: [usize; 3],
    heads: Vec<u32>,
    next: Vec<u32>,
    /// The giant spheres near each block of cells. It is empty while there are none.
    blocks: Vec<Vec<Giant>>,
    /// The result of a search, and room to spare.
    found: Vec<u32>,
}

/// The side of the cells for spheres of these radii, which keep within this height on average.
pub(crate) fn side_for(chamber: &RoomBounds, radii: &mut [f64], mean_height: f64) -> f64 {
    let (size, count) = (chamber.size(), radii.len());
    if count == 0 {
        return size.max_element();
    }
    let (_, &mut usual, larger) =
        radii.select_nth_unstable_by(count - 1 - count / RARITY_OF_GIANTS, f64::total_cmp);
    let spacing =
        |height: f64, cells_each: f64| side_of_cells(size.with_z(height), cells_each * count as f64);
    let sparse = spacing(size.z.min(2.0 * mean_height), CELLS_EACH).max(spacing(size.z, MOST_CELLS_EACH));
    // A little more is cheaper than a giant.
    let affordable = 1.3 * usual.max(sparse / 2.0);
    let largest = larger.iter().copied().filter(|&radius| radius < affordable).fold(usual, f64::max);
    sparse.max(2.0 * largest * (1.0 + 8.0 * LINGER))
}

/// The side at which a box has at most so many cells, even if it is flatter or thinner than one.
fn side_of_cells(size: DVec3, cells: f64) -> f64 {
    let longest = size.max_element();
    let largest_face = (size.x * size.y).max(size.z * size.x.max(size.y));
    (size.element_product() / cells).cbrt().max((largest_face / cells).sqrt()).max(longest / cells)
}

impl Grid {
    /// Empties the grid, and sizes it for ids below `count`.
    pub(crate) fn reset(&mut self, chamber: &RoomBounds, side: f64, count: usize) {
        self.cells = (chamber.size() / side).as_ivec3().max(IVec3::ONE);
        (self.low, self.side, self.cell_size) = (chamber.low, side, chamber.size() / self.cells.as_dvec3());
        let [across, along, up] = (self.cells + 2).to_array().map(|cells| cells as usize);
        self.strides = [1, across, across * along];
        self.heads.clear();
        self.heads.resize(across * along * up, NONE);
        self.next.resize(count, NONE);
        self.found.resize(count + 1, NONE);
        self.blocks.clear();
    }

    /// Whether a stored side is one that [`side_for`] could have given.
    pub(crate) fn is_sensible(chamber: &RoomBounds, side: f64, count: usize) -> bool {
        side.is_finite() && side >= side_of_cells(chamber.size(), 8.0 * MOST_CELLS_EACH * count.max(1) as f64)
    }

    pub(crate) fn side(&self) -> f64 {
        self.side
    }

    pub(crate) fn has_cell(&self, cell: IVec3) -> bool {
        cell.cmpge(IVec3::ZERO).all() && cell.cmplt(self.cells).all()
    }

    pub(crate) fn cell_of(&self, position: DVec3) -> IVec3 {
        ((position - self.low) / self.cell_size).as_ivec3().clamp(IVec3::ZERO, self.cells - 1)
    }

    /// The corners of the box that a center must leave to change cells.
    #[inline(always)]
    pub(crate) fn bounds(&self, cell: IVec3) -> [DVec3; 2] {
        [-LINGER, 1.0 + LINGER].map(|share| self.low + (cell.as_dvec3() + share) * self.cell_size)
    }

    #[inline(always)]
    pub(crate) fn index(&self, cell: IVec3) -> usize {
        let [x, y, z] = (cell + 1).to_array();
        x as usize + y as usize * self.strides[1] + z as usize * self.strides[2]
    }

    #[inline(always)]
    pub(crate) fn is_giant(&self, radius: f64) -> bool {
        radius * (2.0 + 8.0 * LINGER) > self.side
    }

    fn reach(&self, radius: f64) -> f64 {
        radius + self.side / 2.0 + 4.0 * LINGER * self.cell_size.max_element()
    }

    /// Whether points of two cells can be nearer than `reach`.
    #[inline(always)]
    fn are_near(&self, apart: IVec3, reach: f64) -> bool {
        ((apart.abs() - 1).max(IVec3::ZERO).as_dvec3() * self.cell_size).length_squared() < reach * reach
    }

    /// The first and the last cell within `reach` of one.
    fn span(&self, cell: IVec3, reach: f64) -> [IVec3; 2] {
        let cells = (reach / self.cell_size).ceil().min(self.cells.as_dvec3()).as_ivec3();
        [(cell - cells).max(IVec3::ZERO), (cell + cells).min(self.cells - 1)]
    }

    #[inline(always)]
    fn block_of(cells: IVec3, block: IVec3) -> usize {
        let blocks = cells / BLOCK + 1;
        block.x as usize + blocks.x as usize * (block.y as usize + blocks.y as usize * block.z as usize)
    }

    fn blocks_around(&self, cell: IVec3, reach: f64) -> impl Iterator<Item = usize> + use<> {
        let ([first, last], cells) = (self.span(cell, reach).map(|cell| cell / BLOCK), self.cells);
        let row =
            move |y: i32, z: i32| (first.x..=last.x).map(move |x| Self::block_of(cells, IVec3::new(x, y, z)));
        (first.z..=last.z).flat_map(move |z| (first.y..=last.y).flat_map(move |y| row(y, z)))
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, id: u32, cell: IVec3, radius: f64) {
        if self.is_giant(radius) {
            return self.post(Giant { id, cell, reach: self.reach(radius) });
        }
        let index = self.index(cell);
        self.next[id as usize] = std::mem::replace(&mut self.heads[index], id);
    }

    #[cold]
    fn post(&mut self, giant: Giant) {
        self.blocks.resize(Self::block_of(self.cells, self.cells / BLOCK) + 1, Vec::new());
        self.blocks_around(giant.cell, giant.reach).for_each(|block| self.blocks[block].push(giant));
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, id: u32, cell: IVec3, radius: f64) {
        if self.is_giant(radius) {
            let blocks = self.blocks_around(cell, self.reach(radius));
            return blocks.for_each(|block| self.blocks[block].retain(|giant| giant.id != id));
        }
        let (index, after) = (self.index(cell), self.next[id as usize]);
        let mut link = &mut self.heads[index];
        while *link != id {
            let other = *link as usize;
            link = &mut self.next[other];
        }
        *link = after;
    }

    /// Returns the first index of each of the nine rows of three cells around `cell`.
    #[inline(always)]
    fn rows(&self, cell: IVec3) -> [usize; 9] {
        let (corner, [_, along, up]) = (self.index(cell - 1), self.strides);
        std::array::from_fn(|row| corner + row / 3 * up + row % 3 * along)
    }

    /// Returns the nine cells that become neighbors when a sphere enters `cell` by `step`.
    #[inline(always)]
    fn front(&self, cell: IVec3, axis: usize, step: IVec3) -> [usize; 9] {
        let [one, other] = [1, 2].map(|turn| self.strides[(axis + turn) % 3]);
        let corner = self.index(cell + step) - one - other;
        std::array::from_fn(|place| corner + place / 3 * one + place % 3 * other)
    }

    /// Asks memory for the cells that a search will read: around this one, or ahead if it is left by a step.
    /// With `spheres`, it takes those to have come, and asks for the first sphere of each.
    #[inline(always)]
    pub(crate) fn prefetch<T>(&self, cell: IVec3, leaving: Option<(usize, IVec3)>, spheres: Option<&[T]>) {
        let ask = |first: usize, width: usize| {
            let Some(spheres) = spheres else { return prefetch_index(&self.heads, first + width / 2) };
            // An empty cell wraps around to sphere 0.
            let ids = self.heads[first..first + width]
                .iter()
                .map(|head| head.wrapping_add(1).saturating_sub(1) as usize);
            ids.clone().for_each(|id| prefetch_index(spheres, id));
            prefetch_index(&self.next, ids.max().unwrap_or(0));
        };
        match leaving {
            Some((axis, step)) => {
                self.front(cell + step, axis, step).into_iter().for_each(|first| ask(first, 1))
            }
            None => self.rows(cell).into_iter().for_each(|first| ask(first, 3)),
        }
    }

    /// Returns the spheres that a sphere in `cell` may touch, itself included.
    #[inline(always)]
    pub(crate) fn around(&mut self, cell: IVec3, radius: f64) -> &[u32] {
        if self.is_giant(radius) {
            return self.in_shell(cell, 0.0, radius);
        }
        let mut heads = [[NONE; 3]; 9];
        for (heads, row) in heads.iter_mut().zip(self.rows(cell)) {
            heads.copy_from_slice(&self.heads[row..row + 3]);
        }
        let count = note(&mut self.found, 0, heads.as_flattened());
        self.with_giants(count, cell, None)
    }

    /// Returns the part of [`Self::around`] that is new to a sphere that has just entered `cell` by `step`. The
    /// sphere must not be a giant.
    #[inline(always)]
    pub(crate) fn ahead(&mut self, cell: IVec3, axis: usize, step: IVec3) -> &[u32] {
        let heads = self.front(cell, axis, step).map(|index| self.heads[index]);
        let count = note(&mut self.found, 0, &heads);
        self.with_giants(count, cell, Some(cell - step))
    }

    /// Adds the rest of each list to the heads that were found.
    #[inline(always)]
    fn follow_lists(&mut self, mut count: usize) -> usize {
        let mut done = 0;
        while done < count {
            let (listed, spare) = self.found.split_at_mut(count);
            let ids = &listed[done..count.min(done + 64)];
            for (added, place) in passing(ids, |id| self.next[id as usize] != NONE).enumerate() {
                (spare[added], count) = (self.next[ids[place] as usize], count + 1);
            }
            done += ids.len();
        }
        count
    }

    #[inline(always)]
    fn with_giants(&mut self, heads: usize, cell: IVec3, before: Option<IVec3>) -> &[u32] {
        let mut count = self.follow_lists(heads);
        if !self.blocks.is_empty() {
            for giant in &self.blocks[Self::block_of(self.cells, cell / BLOCK)] {
                let is_near = |cell: IVec3| self.are_near(cell - giant.cell, giant.reach);
                if is_near(cell) && !before.is_some_and(is_near) {
                    count = note(&mut self.found, count, &[giant.id]);
                }
            }
        }
        &self.found[..count]
    }

    /// Returns the spheres that a sphere of `radius` may touch, except those whose center is certainly within
    /// `hollow`.
    pub(crate) fn in_shell(&mut self, cell: IVec3, hollow: f64, radius: f64) -> &[u32] {
        let (reach, mut count) = (self.reach(radius), 0);
        let [first, last] = self.span(cell, reach);
        for z in first.z..=last.z {
            for y in first.y..=last.y {
                let apart = (IVec3::new(cell.x, y, z) - cell).abs().as_dvec3();
                // Half the chord of a sphere along this row, in cells, with the row nearer or farther by one.
                let chord = |radius: f64, shift: f64| {
                    let aside = ((apart + shift).max(DVec3::ZERO) * self.cell_size).with_x(0.0);
                    (radius * radius - aside.length_squared()).max(0.0).sqrt() / self.cell_size.x
                };
                let (outer, inner) =
                    (chord(reach, -1.0).min(1e9).ceil() as i32, chord(hollow, 1.0) as i32 - 1);
                let [start, end] = [(cell.x - outer).max(first.x), (cell.x + outer).min(last.x) + 1];
                let gap = if inner > 0 { [cell.x - inner + 1, cell.x + inner] } else { [end; 2] };
                let row = self.index(IVec3::new(0, y, z));
                for [from, to] in [[start, gap[0].max(start)], [gap[1].min(end), end]] {
                    count = note(&mut self.found, count, &self.heads[row + from as usize..row + to as usize]);
                }
            }
        }
        let listed = self.follow_lists(count);
        count = listed;
        for block in self.blocks_around(cell, reach).filter(|_| !self.blocks.is_empty()) {
            for giant in &self.blocks[block] {
                if !self.found[listed..count].contains(&giant.id) {
                    count = note(&mut self.found, count, &[giant.id]);
                }
            }
        }
        &self.found[..count]
    }
}

/// The places of those among at most 64 that pass a test. Whether a cell is empty or a sphere on its way cannot be
/// predicted, so the answers are first collected as bits, with no branch and no store to wait for.
#[inline(always)]
pub(crate) fn passing(ids: &[u32], test: impl Fn(u32) -> bool) -> impl Iterator<Item = usize> {
    let mut bits = 0u64;
    for &id in ids.iter().rev() {
        bits = bits << 1 | u64::from(test(id));
    }
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Appends the `ids` that are not [`NONE`] to `found`, and returns the new count.
#[inline(always)]
fn note(found: &mut [u32], mut count: usize, ids: &[u32]) -> usize {
    for ids in ids.chunks(64) {
        for place in passing(ids, |id| id != NONE) {
            (found[count], count) = (ids[place], count + 1);
        }
    }
    count
}
