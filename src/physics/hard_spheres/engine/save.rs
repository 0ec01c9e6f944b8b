//! The engine as columns. Predictions are kept too, since made anew they would differ in their last bits.

use super::predict::{Exit, Prediction};
use super::rest::RestThresholds;
use super::{CollisionCounts, Engine};
use crate::base::error::Result;
use crate::base::state::{self, Number, State};
use crate::physics::hard_spheres::barrier::Barrier;
use crate::physics::hard_spheres::grid::{Grid, NONE};
use crate::physics::hard_spheres::sphere::{Ballistic, ContactState, MotionState, RoomBounds};
use glam::{DVec3, UVec3};

/// Position, velocity, the time of those, and radius.
const PATHS: &str = "spheres.flights";
/// Mass, the times of the last hit and the last hard hit, and the anchor.
const CONTACTS: &str = "spheres.traits";
/// The motion state, the calm count, and the exit's axis, direction and kind.
const FLAGS: &str = "spheres.flags";
/// The three times of a [`Prediction`].
const EVENTS: &str = "spheres.events";
/// Partner, the partner's turns and its own, its hits, and the cell.
const PREDICTIONS: &str = "spheres.plans";
/// The time, the epoch's ends, the time within it, the next sleep check, and the side of a cell.
const CLOCK: &str = "spheres.clock";
/// Each row's place in the source's order.
const NUMBERS: &str = "spheres.numbers";
const THRESHOLDS: &str = "spheres.scales";
const COUNTS: &str = "spheres.tally";
const BARRIER: &str = "spheres.barriers";
const WALL_IMPULSE: &str = "spheres.pressure";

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

pub(crate) fn save(engine: &Engine, state: &mut State) {
    let path = |&Ballistic { position: x, velocity: v, since, radius }: &Ballistic| {
        [x.x, x.y, x.z, v.x, v.y, v.z, since, radius]
    };
    let contacts = |&ContactState { mass, last_hit, last_hard_hit, anchor, .. }: &ContactState| {
        [mass, last_hit, last_hard_hit, anchor.x, anchor.y, anchor.z]
    };
    let flags = |id: usize| {
        let Exit { axis, upward, is_wall } = engine.predictions[id].exit;
        [
            engine.motion_states[id] as u8,
            engine.contacts[id].is_slow.into(),
            axis,
            upward.into(),
            is_wall.into(),
        ]
    };
    let prediction = |(prediction, contacts): (&Prediction, &ContactState)| {
        let [x, y, z] = prediction.cell.as_uvec3().to_array();
        [prediction.partner, prediction.partner_version, prediction.version, contacts.hits, x, y, z]
    };
    put_rows(state, PATHS, engine.paths.iter().map(path));
    put_rows(state, CONTACTS, engine.contacts.iter().map(contacts));
    put_rows(state, FLAGS, (0..engine.len()).map(flags));
    put_rows(
        state,
        EVENTS,
        engine
            .predictions
            .iter()
            .map(|prediction| [prediction.contact_time, prediction.next_contact_time, prediction.exit_time]),
    );
    put_rows(state, PREDICTIONS, engine.predictions.iter().zip(&engine.contacts).map(prediction));
    let RestThresholds { radius, smallest, speed, jitter, least_separation, hit_interval } =
        engine.thresholds;
    state.put(NUMBERS, &engine.numbers);
    state.put(THRESHOLDS, &[radius, smallest, speed, jitter, least_separation, hit_interval]);
    state.put(
        CLOCK,
        &[
            engine.time,
            engine.epoch[0],
            engine.epoch[1],
            engine.now,
            engine.next_sleep_check,
            engine.grid.side(),
        ],
    );
    state.put(COUNTS, &[engine.counts.collisions, engine.counts.wall_hits]);
    state.put(BARRIER, &engine.barrier.map_or(Vec::new(), Barrier::numbers));
    state.put(WALL_IMPULSE, &[engine.wall_impulse]);
}

pub(crate) fn restore(engine: &mut Engine, state: &State, chamber: RoomBounds) -> Result<()> {
    engine.clear();
    let count = state.get::<f64>(PATHS)?.len() / 8;
    let [radius, smallest, speed, jitter, least_separation, hit_interval] = state.array(THRESHOLDS)?;
    let ([time, start, end, now, next_sleep_check, side], [collisions, wall_hits]) =
        (state.array(CLOCK)?, state.array(COUNTS)?);
    if !(Grid::is_sensible(&chamber, side, count) && (start..end).contains(&time) && now >= 0.0) {
        return Err(state::unusable(CLOCK));
    }
    (engine.chamber, engine.time, engine.epoch, engine.now) = (chamber, time, [start, end], now);
    engine.thresholds = RestThresholds { radius, smallest, speed, jitter, least_separation, hit_interval };
    (engine.next_sleep_check, engine.counts) = (next_sleep_check, CollisionCounts { collisions, wall_hits });
    (engine.barrier, engine.wall_impulse) =
        (Barrier::from_numbers(state.get(BARRIER)?), state.one(WALL_IMPULSE)?);
    engine.grid.reset(&chamber, side, count);

    let path = |row: &[f64; 8]| Ballistic {
        position: DVec3::from_slice(row),
        velocity: DVec3::from_slice(&row[3..]),
        since: row[6],
        radius: row[7],
    };
    engine.paths = rows(state, PATHS, count)?.iter().map(path).collect();
    let (contacts, flags) = (rows::<f64, 6>(state, CONTACTS, count)?, rows::<u8, 5>(state, FLAGS, count)?);
    let (events, predictions) =
        (rows::<f64, 3>(state, EVENTS, count)?, rows::<u32, 7>(state, PREDICTIONS, count)?);
    engine.numbers = state.exactly(NUMBERS, count)?.to_vec();
    if engine.numbers.iter().any(|&number| number as usize >= count) {
        return Err(state::unusable(NUMBERS));
    }
    engine.contacts.reserve_exact(count);
    engine.predictions.reserve_exact(count);
    for id in 0..count {
        let ([mass, last_hit, last_hard_hit, anchor @ ..], [motion_state, is_slow, axis, upward, is_wall]) =
            (contacts[id], flags[id]);
        let (
            [contact_time, next_contact_time, exit_time],
            [partner, partner_version, version, hits, cell @ ..],
        ) = (events[id], predictions[id]);
        let (cell, exit) =
            (UVec3::from(cell).as_ivec3(), Exit { axis, upward: upward != 0, is_wall: is_wall != 0 });
        let fits = engine.grid.has_cell(cell) && axis < 3 && (partner == NONE || (partner as usize) < count);
        let motion_state = MotionState::ALL
            .get(usize::from(motion_state))
            .filter(|_| fits && contact_time.min(next_contact_time).min(exit_time) >= now);
        engine.motion_states.push(*motion_state.ok_or_else(|| state::unusable(PREDICTIONS))?);
        engine.contacts.push(ContactState {
            mass,
            last_hit,
            last_hard_hit,
            anchor: anchor.into(),
            is_slow: is_slow != 0,
            hits,
        });
        engine.predictions.push(Prediction {
            contact_time,
            next_contact_time,
            partner,
            partner_version,
            version,
            cell,
            exit_time,
            exit,
        });
    }
    engine.fill_grid();
    engine.queue.reset(count, now, 2.0 * count as f64 * speed / side);
    for (id, prediction) in engine.predictions.iter().enumerate() {
        engine.queue.set(id as u32, prediction.contact_time.min(prediction.exit_time));
    }
    Ok(())
}
