//! The engine as columns. Predictions are kept too, since made anew they would differ in their last bits.

use super::predict::{Exit, Prediction};
use super::rest::RestThresholds;
use super::{Engine, Tally};
use crate::base::error::Result;
use crate::base::state::{self, Number, State};
use crate::physics::hard_spheres::grid::{Grid, NONE};
use crate::physics::hard_spheres::sphere::{Ballistic, Chamber, MotionState, Traits};
use glam::{DVec3, UVec3};

/// Position, velocity, the time of those, and radius.
const FLIGHTS: &str = "spheres.flights";
/// Mass, the times of the last touch and the last hard hit, and the bed.
const TRAITS: &str = "spheres.traits";
/// The motion state, the calm count, and the exit's axis, direction and kind.
const FLAGS: &str = "spheres.flags";
/// When it meets its partner, or else another, and when it reaches its exit.
const EVENTS: &str = "spheres.events";
/// Partner, the partner's turns and its own, its hits, and the cell.
const PLANS: &str = "spheres.plans";
/// The time, the epoch's ends, the time within it, the next roll call, and the side of a cell.
const CLOCK: &str = "spheres.clock";
/// Each row's place in the source's order.
const NUMBERS: &str = "spheres.numbers";
const SCALES: &str = "spheres.scales";
const TALLY: &str = "spheres.tally";

fn put_rows<T: Number, const N: usize>(
    state: &mut State,
    name: &str,
    rows: impl ExactSizeIterator<Item = [T; N]>,
) {
    state
        .column(name, N * rows.len())
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(rows)
        .for_each(|(slot, row)| *slot = row);
}

fn rows<'a, T: Number, const N: usize>(state: &'a State, name: &str, count: usize) -> Result<&'a [[T; N]]> {
    Ok(state.exactly(name, N * count)?.as_chunks().0)
}

impl Engine {
    pub(crate) fn save(&self, state: &mut State) {
        let flight = |&Ballistic { position: x, velocity: v, since, radius }: &Ballistic| {
            [x.x, x.y, x.z, v.x, v.y, v.z, since, radius]
        };
        let traits = |&Traits { mass, touched, struck, bed, .. }: &Traits| {
            [mass, touched, struck, bed.x, bed.y, bed.z]
        };
        let flags = |id: usize| {
            let Exit { axis, upward, is_wall } = self.plans[id].exit;
            [self.motion_states[id] as u8, self.traits[id].calm.into(), axis, upward.into(), is_wall.into()]
        };
        let plan = |(plan, traits): (&Prediction, &Traits)| {
            let [x, y, z] = plan.cell.as_uvec3().to_array();
            [plan.partner, plan.partner_turns, plan.turns, traits.hits, x, y, z]
        };
        put_rows(state, FLIGHTS, self.flights.iter().map(flight));
        put_rows(state, TRAITS, self.traits.iter().map(traits));
        put_rows(state, FLAGS, (0..self.len()).map(flags));
        put_rows(state, EVENTS, self.plans.iter().map(|plan| [plan.meets, plan.otherwise, plan.leaves]));
        put_rows(state, PLANS, self.plans.iter().zip(&self.traits).map(plan));
        let RestThresholds { radius, smallest, speed, hush, whisper, instant } = self.scales;
        state.put(NUMBERS, &self.numbers);
        state.put(SCALES, &[radius, smallest, speed, hush, whisper, instant]);
        state.put(
            CLOCK,
            &[self.time, self.epoch[0], self.epoch[1], self.now, self.roll_call, self.grid.side()],
        );
        state.put(TALLY, &[self.tally.collisions, self.tally.wall_hits]);
    }

    pub(crate) fn restore(&mut self, state: &State, chamber: Chamber) -> Result<()> {
        self.clear();
        let count = state.get::<f64>(FLIGHTS)?.len() / 8;
        let [radius, smallest, speed, hush, whisper, instant] = state.array(SCALES)?;
        let ([time, start, end, now, roll_call, side], [collisions, wall_hits]) =
            (state.array(CLOCK)?, state.array(TALLY)?);
        if !(Grid::is_sensible(&chamber, side, count) && (start..end).contains(&time) && now >= 0.0) {
            return Err(state::unusable(CLOCK));
        }
        (self.chamber, self.time, self.epoch, self.now) = (chamber, time, [start, end], now);
        self.scales = RestThresholds { radius, smallest, speed, hush, whisper, instant };
        (self.roll_call, self.tally) = (roll_call, Tally { collisions, wall_hits });
        self.grid.reset(&chamber, side, count);

        let flight = |row: &[f64; 8]| Ballistic {
            position: DVec3::from_slice(row),
            velocity: DVec3::from_slice(&row[3..]),
            since: row[6],
            radius: row[7],
        };
        self.flights = rows(state, FLIGHTS, count)?.iter().map(flight).collect();
        let (traits, flags) = (rows::<f64, 6>(state, TRAITS, count)?, rows::<u8, 5>(state, FLAGS, count)?);
        let (events, plans) = (rows::<f64, 3>(state, EVENTS, count)?, rows::<u32, 7>(state, PLANS, count)?);
        self.numbers = state.exactly(NUMBERS, count)?.to_vec();
        if self.numbers.iter().any(|&number| number as usize >= count) {
            return Err(state::unusable(NUMBERS));
        }
        self.traits.reserve_exact(count);
        self.plans.reserve_exact(count);
        for id in 0..count {
            let ([mass, touched, struck, bed @ ..], [motion_state, calm, axis, upward, is_wall]) =
                (traits[id], flags[id]);
            let ([meets, otherwise, leaves], [partner, partner_turns, turns, hits, cell @ ..]) =
                (events[id], plans[id]);
            let (cell, exit) =
                (UVec3::from(cell).as_ivec3(), Exit { axis, upward: upward != 0, is_wall: is_wall != 0 });
            let fits =
                self.grid.has_cell(cell) && axis < 3 && (partner == NONE || (partner as usize) < count);
            let motion_state = MotionState::ALL
                .get(usize::from(motion_state))
                .filter(|_| fits && meets.min(otherwise).min(leaves) >= now);
            self.motion_states.push(*motion_state.ok_or_else(|| state::unusable(PLANS))?);
            self.traits.push(Traits { mass, touched, struck, bed: bed.into(), calm: calm != 0, hits });
            self.plans.push(Prediction {
                meets,
                otherwise,
                partner,
                partner_turns,
                turns,
                cell,
                leaves,
                exit,
            });
        }
        self.fill_grid();
        self.calendar.reset(count, now, 2.0 * count as f64 * speed / side);
        for (id, plan) in self.plans.iter().enumerate() {
            self.calendar.set(id as u32, plan.meets.min(plan.leaves));
        }
        Ok(())
    }
}
