//! The event loop. Each sphere has one event in the calendar: its next collision, or its leaving its cell.
//!
//! Times count from the start of an epoch, so that round-off does not grow with the clock. Where an
//! epoch ends depends only on the spheres, and never on how far the engine is asked to go at once.

mod bounce;
mod predict;
mod prefetch;
mod rest;
mod save;
mod trail;

use super::calendar_queue::CalendarQueue;
use super::contact::NEVER;
use super::grid::{self, Grid, NONE};
use super::sphere::{Ballistic, Chamber, MotionState, Sphere, Traits};
use crate::base::cancellation;
use crate::physics::Stop;
use glam::IVec3;
use predict::{Exit, Prediction};
use rest::RestThresholds;
use trail::Trail;

/// In one epoch, a typical sphere travels at most this many cells, and at most the next constant's number of
/// smallest radii.
const EPOCH_CELLS: f64 = 32.0;
const EPOCH_RADII: f64 = 1e5;
/// One call fails if it would take more events than this.
const MOST_EVENTS: f64 = 2e9;
/// Between two looks at whether the step is still wanted.
const BATCH: usize = 1 << 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) collisions: u64,
    pub(crate) wall_hits: u64,
}

pub(crate) struct Engine {
    chamber: Chamber,
    /// Spheres are kept in the order of their cells, so that neighbors are near in memory, and an id here is
    /// a place in that order. These give each one's number in the source's order, and the way back.
    numbers: Vec<u32>,
    ids: Vec<u32>,
    flights: Vec<Ballistic>,
    motion_states: Vec<MotionState>,
    traits: Vec<Traits>,
    plans: Vec<Prediction>,
    grid: Grid,
    calendar: CalendarQueue,
    scales: RestThresholds,
    /// The clock's times: at present, and at the two ends of the epoch.
    time: f64,
    epoch: [f64; 2],
    /// When the next roll call is due, at which an epoch ends.
    roll_call: f64,
    /// Within the epoch.
    now: f64,
    pub(crate) tally: Tally,
    trail: Trail,
}

impl Engine {
    /// The memory for each sphere, with all that the engine allocates and the list that it is built from.
    pub(crate) const BYTES_PER_SPHERE: usize = 400;

    /// An empty room. It keeps a trail only if it will be `watched`.
    pub(crate) fn new(chamber: Chamber, watched: bool) -> Self {
        Self {
            chamber,
            numbers: Vec::new(),
            ids: Vec::new(),
            flights: Vec::new(),
            motion_states: Vec::new(),
            traits: Vec::new(),
            plans: Vec::new(),
            grid: Grid::default(),
            calendar: CalendarQueue::default(),
            scales: RestThresholds::default(),
            time: 0.0,
            epoch: [0.0, NEVER],
            roll_call: NEVER,
            now: 0.0,
            tally: Tally::default(),
            trail: Trail::new(watched),
        }
    }

    /// Frees the spheres, and keeps the clock and the tally.
    pub(crate) fn clear(&mut self) {
        *self = Self { time: self.time, tally: self.tally, ..Self::new(self.chamber, self.trail.is_kept()) };
    }

    /// Goes on with these spheres instead, which must not overlap.
    pub(crate) fn load(&mut self, chamber: Chamber, spheres: Vec<Sphere>) {
        self.clear();
        let flight = |&Sphere { position, velocity, radius, .. }: &Sphere| Ballistic {
            position,
            velocity,
            since: 0.0,
            radius,
        };
        self.chamber = chamber;
        self.flights = spheres.iter().map(flight).collect();
        self.traits = spheres.iter().map(Traits::of).collect();
        self.motion_states = spheres.iter().map(|sphere| sphere.motion_state).collect();
        self.numbers = (0..spheres.len() as u32).collect();
        drop(spheres);
        self.begin_epoch(self.time, Self::bed_down);
    }

    pub(crate) fn chamber(&self) -> &Chamber {
        &self.chamber
    }

    pub(crate) fn time(&self) -> f64 {
        self.time
    }

    pub(crate) fn len(&self) -> usize {
        self.flights.len()
    }

    #[inline(always)]
    fn flight(&self, id: usize) -> Ballistic {
        self.flights[id].at(self.now, self.chamber.fall(self.motion_states[id]))
    }

    pub(crate) fn sphere(&self, number: usize) -> Sphere {
        self.at_present(self.ids[number] as usize)
    }

    fn at_present(&self, id: usize) -> Sphere {
        let Ballistic { position, velocity, radius, .. } = self.flight(id);
        Sphere {
            position,
            velocity,
            radius,
            mass: self.traits[id].mass,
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

    /// Describes all flights from now, and fits the grid to them. `settle` then says which of them rest.
    fn begin_epoch(&mut self, start: f64, settle: fn(&mut Self)) {
        for id in 0..self.len() {
            self.flights[id] = Ballistic { since: 0.0, ..self.flight(id) };
            self.traits[id].touched -= self.now;
            self.traits[id].struck -= self.now;
            self.traits[id].hits = 0;
        }
        (self.now, self.epoch[0]) = (0.0, start);
        let mut radii: Vec<f64> = self.flights.iter().map(|flight| flight.radius).collect();
        let mean_height =
            self.flights.iter().map(|flight| flight.position.z).sum::<f64>() / self.len() as f64;
        let side = grid::side_for(&self.chamber, &mut radii, mean_height);
        drop(radii);
        self.grid.reset(&self.chamber, side, self.len());
        self.plans = Vec::new();
        self.sort();
        self.plans
            .extend(self.flights.iter().map(|flight| Prediction::idle(self.grid.cell_of(flight.position))));
        self.fill_grid();
        self.scales = RestThresholds::of(&self.chamber, self.unordered());
        settle(self);

        let RestThresholds { speed, smallest, .. } = self.scales;
        let length = (EPOCH_CELLS * side).min(EPOCH_RADII * smallest) / speed;
        self.roll_call =
            (start + self.until_roll_call()).min(if self.roll_call > start { self.roll_call } else { NEVER });
        let is_still = !self.motion_states.iter().any(|motion_state| motion_state.moves());
        self.epoch =
            [start, if is_still { NEVER } else { (start + length).min(self.roll_call).max(start.next_up()) }];
        let rate = Some(self.calendar.rate()).filter(|&rate| rate > 0.0);
        self.calendar.reset(self.len(), 0.0, rate.unwrap_or(2.0 * self.len() as f64 * speed / side));
        (0..self.len()).for_each(|id| self.predict(id));
    }

    fn sort(&mut self) {
        let key = |(id, flight): (u32, &Ballistic)| {
            (self.grid.index(self.grid.cell_of(flight.position)) as u32, id)
        };
        let mut order: Vec<(u32, u32)> = (0..).zip(&self.flights).map(key).collect();
        order.sort_unstable();
        fn arrange<T: Copy>(column: &mut Vec<T>, order: &[(u32, u32)]) {
            *column = order.iter().map(|&(_, id)| column[id as usize]).collect();
        }
        arrange(&mut self.numbers, &order);
        arrange(&mut self.flights, &order);
        arrange(&mut self.motion_states, &order);
        arrange(&mut self.traits, &order);
    }

    /// Makes what follows from the numbers and the plans.
    fn fill_grid(&mut self) {
        self.ids.resize(self.len(), 0);
        (0..).zip(&self.numbers).for_each(|(id, &number)| self.ids[number as usize] = id);
        for (id, (plan, flight)) in self.plans.iter().zip(&self.flights).enumerate() {
            self.grid.insert(id as u32, plan.cell, flight.radius);
        }
    }

    /// Resolves every event up to a time.
    pub(crate) fn run_to(&mut self, time: f64) -> Result<(), Stop> {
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
                return Err(Stop::Canceled);
            }
            if events >= round {
                let reached = start + self.now;
                if (time - reached) * events as f64 > MOST_EVENTS * (reached - checked) {
                    return Err(Stop::TooManyEvents);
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
            self.begin_epoch(end, Self::call_roll);
            events += self.len() + 16;
        }
    }

    /// False if there is no event up to this time of the epoch.
    #[inline(always)]
    fn resolve_next(&mut self, until: f64) -> bool {
        let Some((time, id)) = self.calendar.next(until) else { return false };
        let (id, plan) = (id as usize, self.plans[id as usize]);
        self.now = time;
        self.prefetch();
        if plan.leaves <= plan.meets {
            match plan.exit {
                Exit { is_wall: true, axis, upward } => self.hit_wall(id, axis.into(), upward),
                exit => self.cross(id, exit.axis.into(), exit.step()),
            }
        } else if plan.partner == NONE {
            self.predict(id);
        } else if self.plans[plan.partner as usize].turns == plan.partner_turns {
            self.collide(id, plan.partner as usize);
        } else {
            self.schedule(id, Prediction { meets: plan.otherwise, partner: NONE, ..plan }, NONE);
        }
        true
    }

    #[inline(always)]
    fn cross(&mut self, id: usize, axis: usize, step: IVec3) {
        let radius = self.flights[id].radius;
        let cell = self.plans[id].cell + step;
        self.grid.remove(id as u32, cell - step, radius);
        self.grid.insert(id as u32, cell, radius);
        self.plans[id].cell = cell;
        if self.grid.is_giant(radius) { self.predict(id) } else { self.look_ahead(id, axis, step) }
    }

    /// Puts a sphere on another path from now, which voids what others have predicted with it.
    #[inline(always)]
    fn turn(&mut self, id: usize, flight: Ballistic, motion_state: MotionState) {
        if self.trail.is_kept() {
            self.trail.note(self.numbers[id], self.epoch[0] + self.now, self.glimpse(id, 0.0));
        }
        (self.flights[id], self.motion_states[id]) = (flight, motion_state);
        self.plans[id].turns = self.plans[id].turns.wrapping_add(1);
    }
}
