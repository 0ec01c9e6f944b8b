//! Asking memory early for what the next events will read. With many spheres, waiting for it is most of the cost.

use super::Engine;
use crate::physics::hard_spheres::grid::NONE;
use crate::physics::hard_spheres::sphere::Ballistic;
use prefetch_index::prefetch_index;

/// With no more spheres than this, prefetching costs more than it saves.
const FITS_IN_CACHE: usize = 12_000;

/// Prefetches for coming events in three stages, since each tells where the next is: a sphere, its
/// partner and cells, and its neighbors.
#[inline(always)]
pub(super) fn upcoming_events(engine: &Engine) {
    if engine.len() <= FITS_IN_CACHE {
        return;
    }
    if let Some(id) = engine.queue.upcoming(2) {
        prefetch_sphere(engine, id);
    }
    if let Some(id) = engine.queue.upcoming(1) {
        let prediction = &engine.predictions[id];
        if prediction.contact_time < prediction.exit_time && prediction.partner != NONE {
            prefetch_sphere(engine, prediction.partner as usize);
            [id, prediction.partner as usize].into_iter().for_each(|id| prefetch_index(&engine.contacts, id));
        }
        prefetch_around(engine, id, None);
    }
    if let Some(id) = engine.queue.upcoming(0) {
        prefetch_around(engine, id, Some(&engine.paths));
    }
}

#[inline(always)]
fn prefetch_sphere(engine: &Engine, id: usize) {
    prefetch_index(&engine.predictions, id);
    prefetch_index(&engine.paths, id);
}

#[inline(always)]
fn prefetch_around(engine: &Engine, id: usize, spheres: Option<&[Ballistic]>) {
    let prediction = &engine.predictions[id];
    let crosses = prediction.exit_time <= prediction.contact_time
        && prediction.exit_time.is_finite()
        && !prediction.exit.is_wall;
    engine.grid.prefetch(
        prediction.cell,
        crosses.then(|| (prediction.exit.axis.into(), prediction.exit.step())),
        spheres,
    );
}
