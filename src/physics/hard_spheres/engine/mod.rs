//! The event loop. Each sphere has one event in the queue: its next collision, or its exit from its cell.
//!
//! Times count from the start of an epoch, so that round-off does not grow with the clock. Where an
//! epoch ends depends only on the spheres, and never on how far the engine is asked to go at once.

mod bounce;
mod predict;
mod prefetch;
mod rest;
pub(crate) mod save;
mod trail;

use super::barrier::{self, Barrier};
use super::calendar_queue::CalendarQueue;
use super::contact::NEVER;
use super::grid::{self, Grid, NONE};
use super::sphere::{Ballistic, ContactState, MotionState, RoomBounds, Sphere};
use crate::base::cancellation;
use crate::physics::StepError;
use glam::IVec3;
use predict::{Exit, Prediction};
use rest::RestThresholds;
use trail::{Snapshot, Trail};

/// In one epoch, a typical sphere travels at most this many cells, and at most the next constant's number of
/// smallest radii.
const EPOCH_CELLS: f64 = 32.0;
const EPOCH_RADII: f64 = 1e5;
/// [`Engine::run_to`] fails if it would take more events than this.
const MOST_EVENTS: f64 = 2e9;
/// The number of events between two checks for cancellation.
const BATCH: usize = 1 << 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CollisionCounts {
    pub(crate) collisions: u64,
    pub(crate) wall_hits: u64,
}

pub(crate) struct Engine {
    chamber: RoomBounds,
    /// Spheres are kept in the order of their cells, so that neighbors are near in memory, and an id here is
    /// a place in that order. These give each one's number in the source's order, and the way back.
    numbers: Vec<u32>,
    ids: Vec<u32>,
    paths: Vec<Ballistic>,
    motion_states: Vec<MotionState>,
    contacts: Vec<ContactState>,
    predictions: Vec<Prediction>,
    grid: Grid,
    queue: CalendarQueue,
    thresholds: RestThresholds,
    /// The clock's times: at present, and at the two ends of the epoch.
    time: f64,
    epoch: [f64; 2],
    /// The time of the next check for resting spheres, which also ends an epoch.
    next_sleep_check: f64,
    /// The current time, counted from the start of the epoch.
    now: f64,
    barrier: Option<Barrier>,
    /// The impulse that each unit of the walls' area has taken since time 0.
    pub(crate) wall_impulse: f64,
    pub(crate) counts: CollisionCounts,
    trail: Trail,
}

impl Engine {
    /// The memory for each sphere, with all that the engine allocates and the list that it is built from.
    pub(crate) const BYTES_PER_SPHERE: usize = 400;

    /// An empty room. It keeps a trail only if it will be `watched`.
    pub(crate) fn new(chamber: RoomBounds, watched: bool) -> Self {
        Self {
            chamber,
            numbers: Vec::new(),
            ids: Vec::new(),
            paths: Vec::new(),
            motion_states: Vec::new(),
            contacts: Vec::new(),
            predictions: Vec::new(),
            grid: Grid::default(),
            queue: CalendarQueue::default(),
            thresholds: RestThresholds::default(),
            time: 0.0,
            epoch: [0.0, NEVER],
            next_sleep_check: NEVER,
            now: 0.0,
            barrier: None,
            wall_impulse: 0.0,
            counts: CollisionCounts::default(),
            trail: Trail::new(watched),
        }
    }

    /// Frees the spheres, and keeps the clock and what has been counted.
    pub(crate) fn clear(&mut self) {
        *self = Self {
            time: self.time,
            counts: self.counts,
            wall_impulse: self.wall_impulse,
            ..Self::new(self.chamber, self.trail.is_kept())
        };
    }

    /// Goes on with these spheres instead, which must not overlap.
    pub(crate) fn load(&mut self, chamber: RoomBounds, spheres: Vec<Sphere>) {
        self.clear();
        let path = |&Sphere { position, velocity, radius, .. }: &Sphere| Ballistic {
            position,
            velocity,
            since: 0.0,
            radius,
        };
        self.chamber = chamber;
        self.paths = spheres.iter().map(path).collect();
        self.contacts = spheres.iter().map(ContactState::of).collect();
        self.motion_states = spheres.iter().map(|sphere| sphere.motion_state).collect();
        self.numbers = (0..spheres.len() as u32).collect();
        drop(spheres);
        self.begin_epoch(self.time, rest::find_resting);
    }

    pub(crate) fn chamber(&self) -> &RoomBounds {
        &self.chamber
    }

    pub(crate) fn barrier(&self) -> Option<Barrier> {
        self.barrier
    }

    /// Puts in a barrier, moves it on another course, or takes it out. No sphere may be asleep or beyond a piston.
    pub(crate) fn set_barrier(&mut self, barrier: Option<Barrier>) {
        self.barrier = barrier;
        (0..self.len()).for_each(|id| predict::next_event(self, id));
    }

    /// The volume that the spheres have, and the area of the walls around it.
    pub(crate) fn volume_and_area(&self) -> [f64; 2] {
        barrier::volume_and_area(&self.chamber, self.barrier, self.epoch[0] + self.now)
    }

    pub(crate) fn time(&self) -> f64 {
        self.time
    }

    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    #[inline(always)]
    fn path(&self, id: usize) -> Ballistic {
        self.paths[id].at(self.now, self.chamber.fall(self.motion_states[id]))
    }

    pub(crate) fn sphere(&self, number: usize) -> Sphere {
        self.at_present(self.ids[number] as usize)
    }

    fn at_present(&self, id: usize) -> Sphere {
        let Ballistic { position, velocity, radius, .. } = self.path(id);
        Sphere {
            position,
            velocity,
            radius,
            mass: self.contacts[id].mass,
            motion_state: self.motion_states[id],
        }
    }

    /// Faster than [`Self::spheres`], where the order does not matter.
    pub(crate) fn unordered(&self) -> impl ExactSizeIterator<Item = Sphere> {
        (0..self.len()).map(|id| self.at_present(id))
    }

    pub(crate) fn spheres(&self) -> impl ExactSizeIterator<Item = Sphere> + Clone {
        (0..self.len()).map(|number| self.sphere(number))
    }

    /// Restates every path from the current time, and fits the grid to the spheres. `settle` then decides which
    /// of them sleep.
    fn begin_epoch(&mut self, start: f64, settle: fn(&mut Self)) {
        for id in 0..self.len() {
            self.paths[id] = Ballistic { since: 0.0, ..self.path(id) };
            self.contacts[id].last_hit -= self.now;
            self.contacts[id].last_hard_hit -= self.now;
            self.contacts[id].hits = 0;
        }
        (self.now, self.epoch[0]) = (0.0, start);
        let mut radii: Vec<f64> = self.paths.iter().map(|path| path.radius).collect();
        let mean_height = self.paths.iter().map(|path| path.position.z).sum::<f64>() / self.len() as f64;
        let side = grid::side_for(&self.chamber, &mut radii, mean_height);
        drop(radii);
        self.grid.reset(&self.chamber, side, self.len());
        self.predictions = Vec::new();
        self.sort();
        self.predictions
            .extend(self.paths.iter().map(|path| Prediction::idle(self.grid.cell_of(path.position))));
        self.fill_grid();
        self.thresholds = RestThresholds::of(&self.chamber, self.unordered());
        settle(self);

        let RestThresholds { speed, smallest, .. } = self.thresholds;
        let length = (EPOCH_CELLS * side).min(EPOCH_RADII * smallest) / speed;
        self.next_sleep_check = (start + rest::sleep_check_interval(self))
            .min(if self.next_sleep_check > start { self.next_sleep_check } else { NEVER });
        let is_still = !self.motion_states.iter().any(|motion_state| motion_state.moves());
        self.epoch = [
            start,
            if is_still { NEVER } else { (start + length).min(self.next_sleep_check).max(start.next_up()) },
        ];
        let rate = Some(self.queue.rate()).filter(|&rate| rate > 0.0);
        self.queue.reset(self.len(), 0.0, rate.unwrap_or(2.0 * self.len() as f64 * speed / side));
        (0..self.len()).for_each(|id| predict::next_event(self, id));
    }

    fn sort(&mut self) {
        let key =
            |(id, path): (u32, &Ballistic)| (self.grid.index(self.grid.cell_of(path.position)) as u32, id);
        let mut order: Vec<(u32, u32)> = (0..).zip(&self.paths).map(key).collect();
        order.sort_unstable();
        fn arrange<T: Copy>(column: &mut Vec<T>, order: &[(u32, u32)]) {
            *column = order.iter().map(|&(_, id)| column[id as usize]).collect();
        }
        arrange(&mut self.numbers, &order);
        arrange(&mut self.paths, &order);
        arrange(&mut self.motion_states, &order);
        arrange(&mut self.contacts, &order);
    }

    /// Rebuilds the ids and the grid from the numbers and the predictions.
    fn fill_grid(&mut self) {
        self.ids.resize(self.len(), 0);
        (0..).zip(&self.numbers).for_each(|(id, &number)| self.ids[number as usize] = id);
        for (id, (prediction, path)) in self.predictions.iter().zip(&self.paths).enumerate() {
            self.grid.insert(id as u32, prediction.cell, path.radius);
        }
    }

    /// Resolves every event up to a time.
    pub(crate) fn run_to(&mut self, time: f64) -> Result<(), StepError> {
        self.trail.begin(self.time, self.len());
        let (round, mut events, mut checked) = ((1 << 22) + 64 * self.len(), 0, self.time);
        loop {
            let [start, end] = self.epoch;
            let until = time.min(end) - start;
            let batch_end = round.min(events + BATCH);
            while events < batch_end && self.resolve_next(until) {
                events += 1;
            }
            if cancellation::is_canceled() {
                return Err(StepError::Canceled);
            }
            if events >= round {
                let reached = start + self.now;
                if (time - reached) * events as f64 > MOST_EVENTS * (reached - checked) {
                    return Err(StepError::TooManyEvents);
                }
                (events, checked) = (0, reached);
                continue;
            } else if events == batch_end {
                continue;
            }
            self.now = until;
            if time < end {
                self.time = time;
                return Ok(());
            }
            self.begin_epoch(end, rest::check_sleep);
            events += self.len() + 16;
        }
    }

    /// Resolves the next event. Returns false if there is none up to `until`, a time within the epoch.
    #[inline(always)]
    fn resolve_next(&mut self, until: f64) -> bool {
        let Some((time, id)) = self.queue.next(until) else { return false };
        let (id, prediction) = (id as usize, self.predictions[id as usize]);
        self.now = time;
        prefetch::upcoming_events(self);
        if prediction.exit_time <= prediction.contact_time {
            match prediction.exit {
                Exit { is_wall: true, axis, upward } => bounce::hit_wall(self, id, axis.into(), upward),
                exit => self.cross(id, exit.axis.into(), exit.step()),
            }
        } else if prediction.partner == NONE {
            predict::next_event(self, id);
        } else if self.predictions[prediction.partner as usize].version == prediction.partner_version {
            bounce::collide(self, id, prediction.partner as usize);
        } else {
            predict::schedule(
                self,
                id,
                Prediction { contact_time: prediction.next_contact_time, partner: NONE, ..prediction },
                NONE,
            );
        }
        true
    }

    #[inline(always)]
    fn cross(&mut self, id: usize, axis: usize, step: IVec3) {
        let radius = self.paths[id].radius;
        let cell = self.predictions[id].cell + step;
        self.grid.remove(id as u32, cell - step, radius);
        self.grid.insert(id as u32, cell, radius);
        self.predictions[id].cell = cell;
        if self.grid.is_giant(radius) {
            predict::next_event(self, id)
        } else {
            predict::after_crossing(self, id, axis, step)
        }
    }

    /// Puts a sphere on a new path, which invalidates the other spheres' predictions that involve it.
    #[inline(always)]
    fn set_path(&mut self, id: usize, path: Ballistic, motion_state: MotionState) {
        if self.trail.is_kept() {
            self.trail.note(self.numbers[id], self.epoch[0] + self.now, self.snapshot(id, 0.0));
        }
        (self.paths[id], self.motion_states[id]) = (path, motion_state);
        self.predictions[id].version = self.predictions[id].version.wrapping_add(1);
    }

    /// Where a sphere was `lag` ago, if it had always been on its present path.
    pub(super) fn snapshot(&self, id: usize, lag: f64) -> Snapshot {
        let (time, fall) = (self.now - lag, self.chamber.fall(self.motion_states[id]));
        let path = self.paths[id].at(time, fall);
        let (position, velocity) = (path.position.as_vec3(), path.velocity.as_vec3());
        Snapshot {
            position,
            velocity,
            age: (time - self.contacts[id].last_hard_hit) as f32,
            fall: fall as f32,
        }
    }

    /// Calls `show` with each sphere's state `lag` ago. A sphere may be passed more than once, and the last call
    /// is the right one.
    pub(crate) fn look_back(&self, lag: f64, mut show: impl FnMut(usize, Snapshot)) {
        let time = (self.time - lag).max(self.trail.since).min(self.time);
        (0..self.len()).for_each(|id| show(self.numbers[id] as usize, self.snapshot(id, self.time - time)));
        let changes = self.trail.changes.iter().flatten().rev();
        for &(number, turned, before) in changes.take_while(|(_, turned, _)| *turned > time) {
            show(number as usize, before.earlier((turned - time) as f32));
        }
    }
}
