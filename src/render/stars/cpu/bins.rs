//! Splats sorted by the band of rows that they touch. One thread sums a band, within its own cache and in the order of
//! the instances, so the picture is the same at any thread count.

use prefetch_index::prefetch_index;
use rayon::prelude::*;

/// The number of instances that one task projects and sorts.
pub(super) const BATCH: usize = 8192;

/// Cuts patches into a few batches for each thread. The cuts do not change the order of the sums.
pub(super) fn batches<T>(patches: &[T]) -> std::slice::Chunks<'_, T> {
    patches.chunks(patches.len().div_ceil(3 * rayon::current_num_threads()).max(1))
}

/// The processor cannot foresee where the next of these short lists starts, so this many of its cache lines are asked for.
const PREFETCHED_LINES: usize = 24;

const fn per_line<T>() -> usize {
    64 / size_of::<T>()
}

/// One batch's splats, for each band.
pub(super) struct Batch<T>(Vec<Vec<T>>);

impl<T> Batch<T> {
    #[inline(always)]
    pub(super) fn push(&mut self, band: u32, splat: T) {
        let band = &mut self.0[band as usize];
        band.push(splat);
        prefetch_index(&*band, band.len() + 2 * per_line::<T>());
    }

    /// Empties the bands. Each keeps its memory, unless the view has moved most of its splats elsewhere.
    fn reset(&mut self, bands: usize) {
        self.0.resize_with(bands, Vec::new);
        for band in &mut self.0 {
            if band.capacity() > 4 * band.len() + 2048 {
                band.shrink_to(2 * band.len());
            }
            band.clear();
        }
    }
}

pub(super) struct Bins<T>(Vec<Batch<T>>);

impl<T> Default for Bins<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Send> Bins<T> {
    /// Returns so many empty batches.
    pub(super) fn refill(
        &mut self,
        count: usize,
        bands: usize,
    ) -> impl IndexedParallelIterator<Item = &mut Batch<T>> {
        self.0.resize_with(count, || Batch(Vec::new()));
        self.0.par_iter_mut().with_max_len(1).map(move |batch| {
            batch.reset(bands);
            batch
        })
    }

    /// Each batch's splats in one band.
    #[inline(always)]
    pub(super) fn of(&self, band: usize) -> impl Iterator<Item = &[T]> {
        self.0.iter().enumerate().map(move |(number, batch)| {
            let next = self.0.get(number + 1).map_or(&[][..], |next| &next.0[band]);
            (0..next.len())
                .step_by(per_line::<T>())
                .take(PREFETCHED_LINES)
                .for_each(|index| prefetch_index(next, index));
            batch.0[band].as_slice()
        })
    }
}
