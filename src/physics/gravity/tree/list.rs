//! The interaction lists of the walks.

/// Cells are judged this many at a time and listed afterward, so that no test waits for the one before.
pub(super) const BATCH: usize = 64;

/// A list that grows without branching, since the processor could not guess which cells join it.
pub(super) struct List<T> {
    items: Vec<T>,
    pub(super) len: usize,
}

impl<T: Copy + Default> List<T> {
    pub(super) fn new() -> Self {
        Self { items: vec![T::default(); 512], len: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: T) {
        self.room(1)[0] = item;
        self.len += 1;
    }

    /// Adds the item that `pick` makes of each candidate, if it says so.
    #[inline(always)]
    pub(super) fn extend_if<C: Copy>(&mut self, candidates: &[C], pick: impl Fn(C) -> (bool, T)) {
        let (room, mut added) = (self.room(candidates.len()), 0);
        for &candidate in candidates {
            let (wanted, item) = pick(candidate);
            room[added] = item;
            added += usize::from(wanted);
        }
        self.len += added;
    }

    /// Does the same with two items for each candidate.
    #[inline(always)]
    pub(super) fn extend_pairs_if<C: Copy>(&mut self, candidates: &[C], pick: impl Fn(C) -> (bool, [T; 2])) {
        let (room, mut added) = (self.room(2 * candidates.len()).as_chunks_mut().0, 0);
        for &candidate in candidates {
            let (wanted, pair) = pick(candidate);
            room[added] = pair;
            added += usize::from(wanted);
        }
        self.len += 2 * added;
    }

    #[inline(always)]
    fn room(&mut self, more: usize) -> &mut [T] {
        if self.items.len() < self.len + more {
            self.items.resize(2 * (self.len + more), T::default());
        }
        &mut self.items[self.len..self.len + more]
    }

    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[T] {
        &self.items[..self.len]
    }

    #[inline(always)]
    pub(super) fn batch(&self, from: usize) -> &[T] {
        &self.items[from..self.len.min(from + BATCH)]
    }
}
