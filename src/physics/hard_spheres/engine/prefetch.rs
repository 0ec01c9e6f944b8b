//! Asking memory early for what the next events will read. With many spheres, waiting for it is most of the cost.

use super::Engine;
use crate::physics::hard_spheres::grid::NONE;
use crate::physics::hard_spheres::sphere::Ballistic;
use prefetch_index::prefetch_index;

/// With no more spheres than this, prefetching costs more than it saves.
const FITS_IN_CACHE: usize = 12_000;

impl Engine {
    /// Prefetches for coming events in three stages, since each tells where the next is: a sphere, its
    /// partner and cells, and its neighbors.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        if self.len() <= FITS_IN_CACHE {
            return;
        }
        if let Some(id) = self.calendar.upcoming(2) {
            self.prefetch_sphere(id);
        }
        if let Some(id) = self.calendar.upcoming(1) {
            let plan = &self.plans[id];
            if plan.meets < plan.leaves && plan.partner != NONE {
                self.prefetch_sphere(plan.partner as usize);
                [id, plan.partner as usize].into_iter().for_each(|id| prefetch_index(&self.traits, id));
            }
            self.prefetch_around(id, None);
        }
        if let Some(id) = self.calendar.upcoming(0) {
            self.prefetch_around(id, Some(&self.flights));
        }
    }

    #[inline(always)]
    fn prefetch_sphere(&self, id: usize) {
        prefetch_index(&self.plans, id);
        prefetch_index(&self.flights, id);
    }

    #[inline(always)]
    fn prefetch_around(&self, id: usize, spheres: Option<&[Ballistic]>) {
        let plan = &self.plans[id];
        let crosses = plan.leaves <= plan.meets && plan.leaves.is_finite() && !plan.exit.is_wall;
        self.grid.prefetch(plan.cell, crosses.then(|| (plan.exit.axis.into(), plan.exit.step())), spheres);
    }
}
