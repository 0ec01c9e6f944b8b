//! Falling asleep and waking. A sleeper has no events, and stands like a fixed sphere against gentle hits.

use super::predict::Prediction;
use super::{Engine, predict};
use crate::physics::hard_spheres::contact::NEVER;
use crate::physics::hard_spheres::grid::NONE;
use crate::physics::hard_spheres::sphere::{Ballistic, ContactState, MotionState, RoomBounds, Sphere};
use glam::DVec3;

/// Two speeds in units of √(g r) and a time in units of √(r / g), for the mean radius r.
const JITTER: f64 = 0.08;
const LEAST_SEPARATION: f64 = 1e-6;
const NEXT_SLEEP_CHECK: f64 = 1.5;
/// The jitter speed is at least this share of the rms speed, which matters where there is little gravity.
const WEIGHTLESS_JITTER: f64 = 0.002;
/// As shares of a sphere's radius: how far it may move and still count as resting, and the gap within which a
/// neighbor may be leaning on it.
const ANCHOR: f64 = 0.04;
const NEIGHBOR_GAP: f64 = 0.1;
/// A sphere with more hits than this in one epoch is trapped.
const TRAPPED: u32 = 300;
/// A hit that comes this many `hit_interval`s after the last is isolated, and no part of a pile.
const ISOLATED: f64 = 25.0;
/// A hit at this many wake speeds takes a sleeper's support away at once, and so wakes all that lie on it. After a lighter
/// one, those wake only if it has moved by the next check. Otherwise one small slip would stir a whole pile.
const DISLODGING: f64 = 8.0;
/// A sphere that is placed at rest is supported by whatever is within the first share of its radius, if that
/// carries all but the second share of its weight.
const SUPPORT_GAP: f64 = 1e-6;
const FORCE_TOLERANCE: f64 = 1e-6;
/// The steepest slope on which one sphere falls asleep on top of another, in an inelastic room.
const LEVEL: f64 = 0.01;

/// The speeds and times that count as small in one epoch. In rising order, the speeds are `least_separation`,
/// `hop`, `jitter` and `wake_speed`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RestThresholds {
    /// The usual and the smallest radius of those that can move.
    pub(super) radius: f64,
    pub(super) smallest: f64,
    /// The rms speed that the spheres would have at the height of the floor.
    pub(super) speed: f64,
    /// The speed at which a pile jitters.
    pub(super) jitter: f64,
    /// The least speed at which a sphere leaves what it is pressed on. Its energy is 5e-13 m g r.
    pub(super) least_separation: f64,
    /// Two hits within this time are nearly at once.
    pub(super) hit_interval: f64,
}

impl RestThresholds {
    pub(super) fn of(chamber: &RoomBounds, spheres: impl Iterator<Item = Sphere>) -> Self {
        let (mut count, mut radii, mut squares, mut heights, mut smallest) = (0.0, 0.0, 0.0, 0.0, f64::MAX);
        for sphere in spheres.filter(|sphere| !sphere.is_fixed()) {
            (count, radii, smallest) = (count + 1.0, radii + sphere.radius, smallest.min(sphere.radius));
            (squares, heights) = (squares + sphere.velocity.length_squared(), heights + sphere.position.z);
        }
        let [radius, square, height] = [radii, squares, heights].map(|sum| sum / f64::max(count, 1.0));
        let jitter = (JITTER * (chamber.gravity * radius).sqrt()).max(WEIGHTLESS_JITTER * square.sqrt());
        Self {
            radius,
            smallest,
            speed: (square + 2.0 * chamber.gravity * height).sqrt(),
            jitter,
            least_separation: LEAST_SEPARATION * (chamber.gravity * smallest.min(radius)).sqrt(),
            hit_interval: if jitter > 0.0 { JITTER * JITTER * radius / jitter } else { 0.0 },
        }
    }

    /// The speed of a hop, and that at which a sphere stays on the floor.
    pub(super) fn hop(&self) -> f64 {
        0.06 * self.jitter
    }

    /// The least speed of a hit within a pile that wakes a sleeping sphere.
    pub(super) fn wake_speed(&self) -> f64 {
        1.25 * self.jitter
    }
}

/// Whether contact forces along these normals can support a weight, by projected Gauss-Seidel iteration.
fn can_support(normals: &[DVec3]) -> bool {
    let (mut force, mut pushes) = (DVec3::NEG_Z, vec![0.0; normals.len()]);
    (0..400).any(|_| {
        for (normal, push) in normals.iter().zip(&mut pushes) {
            let more = (-force.dot(*normal)).max(-*push);
            (force, *push) = (force + more * *normal, *push + more);
        }
        force.length() < FORCE_TOLERANCE
    })
}

/// The others whose gap to a sphere at this place would be under `margin` of its radius.
fn neighbors_within(engine: &mut Engine, id: usize, place: DVec3, margin: f64) -> Vec<usize> {
    let radius = engine.paths[id].radius * (1.0 + margin);
    let mut others: Vec<usize> =
        engine.grid.around(engine.grid.cell_of(place), radius).iter().map(|&other| other as usize).collect();
    others.retain(|&other| {
        other != id && engine.path(other).position.distance(place) < radius + engine.paths[other].radius
    });
    others.sort_unstable();
    others
}

fn is_on_floor(engine: &Engine, id: usize) -> bool {
    let Ballistic { position, velocity, radius, .. } = engine.paths[id];
    engine.chamber.gravity > 0.0 && velocity.z == 0.0 && (position.z - radius).abs() < 1e-12 * radius
}

/// Sets the motion states of spheres that have just been added, from the floor upward.
pub(super) fn find_resting(engine: &mut Engine) {
    let mut resting = Vec::new();
    for id in 0..engine.len() {
        if engine.motion_states[id].moves()
            || (engine.motion_states[id] == MotionState::Asleep && engine.chamber.gravity == 0.0)
        {
            engine.motion_states[id] =
                if is_on_floor(engine, id) { MotionState::Sliding } else { MotionState::Flying };
            resting.extend(
                (engine.chamber.gravity > 0.0 && engine.paths[id].velocity == DVec3::ZERO).then_some(id),
            );
        }
    }
    resting.sort_by(|&a, &b| engine.paths[a].position.z.total_cmp(&engine.paths[b].position.z));
    for id in resting {
        let Ballistic { position, radius, .. } = engine.paths[id];
        let supports = neighbors_within(engine, id, position, SUPPORT_GAP)
            .into_iter()
            .filter(|&other| !engine.motion_states[other].moves());
        let mut normals: Vec<DVec3> =
            supports.map(|other| (position - engine.paths[other].position).normalize()).collect();
        let [low, high] = engine.chamber.inner(radius * (1.0 + SUPPORT_GAP));
        for (axis, &way) in DVec3::AXES.iter().enumerate() {
            normals.extend((position[axis] < low[axis]).then_some(way));
            normals.extend((position[axis] > high[axis]).then_some(-way));
        }
        if !normals.is_empty() && can_support(&normals) {
            engine.motion_states[id] = MotionState::Asleep;
        }
    }
    engine
        .contacts
        .iter_mut()
        .zip(&engine.motion_states)
        .for_each(|(contacts, &motion_state)| contacts.is_slow = motion_state == MotionState::Asleep);
}

fn has_sleep_checks(engine: &Engine) -> bool {
    engine.chamber.gravity > 0.0
        && (engine.chamber.restitution < 1.0 || engine.motion_states.contains(&MotionState::Asleep))
}

pub(super) fn sleep_check_interval(engine: &Engine) -> f64 {
    if has_sleep_checks(engine) {
        NEXT_SLEEP_CHECK * (engine.thresholds.radius / engine.chamber.gravity).sqrt()
    } else {
        NEVER
    }
}

/// Puts to sleep the spheres that have stayed slow and in place since the last check, and wakes those whose
/// support may have moved.
pub(super) fn check_sleep(engine: &mut Engine) {
    if engine.epoch[0] < engine.next_sleep_check || !has_sleep_checks(engine) {
        return;
    }
    let (wake_speed, mut resting, mut displaced) = (engine.thresholds.wake_speed(), Vec::new(), Vec::new());
    for id in (0..engine.len()).filter(|&id| engine.motion_states[id].moves()) {
        let (path, contacts) = (&engine.paths[id], &mut engine.contacts[id]);
        // A sphere at the top of its arc is slow too, but has touched nothing lately.
        let has_touched = engine.motion_states[id] == MotionState::Sliding
            || -contacts.last_hit * engine.chamber.gravity < 2.0 * wake_speed;
        let is_slow = engine.chamber.restitution < 1.0 && has_touched && path.velocity.length() < wake_speed;
        let was_slow = std::mem::replace(&mut contacts.is_slow, is_slow);
        if path.position.distance(contacts.anchor) > ANCHOR * path.radius {
            displaced.push((id, std::mem::replace(&mut contacts.anchor, path.position)));
        } else if was_slow && is_slow {
            resting.push(id);
        }
    }
    let mut disturbed = vec![false; engine.len()];
    if !resting.is_empty() || engine.motion_states.contains(&MotionState::Asleep) {
        for (id, anchor) in displaced {
            for place in [anchor, engine.paths[id].position] {
                for other in neighbors_within(engine, id, place, NEIGHBOR_GAP) {
                    disturbed[other] = !is_on_floor(engine, other);
                }
            }
        }
    }
    for id in (0..engine.len()).filter(|&id| disturbed[id]) {
        wake(engine, id, false);
    }
    for id in 0..engine.len() {
        if engine.motion_states[id] == MotionState::Asleep && !engine.contacts[id].is_slow {
            wake(engine, id, false).into_iter().for_each(|woken| engine.contacts[woken].is_slow = true);
        }
    }
    for id in resting.into_iter().filter(|&id| !disturbed[id]) {
        let position = engine.paths[id].position;
        let beside = neighbors_within(engine, id, position, NEIGHBOR_GAP);
        if is_on_floor(engine, id) || beside.iter().any(|&other| engine.paths[other].position.z < position.z)
        {
            fall_asleep(engine, id);
        }
    }
}

fn fall_asleep(engine: &mut Engine, id: usize) {
    let path = engine.path(id);
    engine.set_path(id, Ballistic { velocity: DVec3::ZERO, ..path }, MotionState::Asleep);
    engine.contacts[id].anchor = path.position;
    predict::schedule(
        engine,
        id,
        Prediction {
            version: engine.predictions[id].version,
            ..Prediction::idle(engine.predictions[id].cell)
        },
        NONE,
    );
}

/// Puts a sphere to sleep between two checks. Unless `is_lasting`, the next check wakes it, since its support may
/// have moved by then.
#[cold]
fn sleep_now(engine: &mut Engine, id: usize, is_lasting: bool) {
    if engine.motion_states[id].moves() {
        let ContactState { anchor, is_slow, .. } = engine.contacts[id];
        let has_stayed =
            is_slow && engine.path(id).position.distance(anchor) < ANCHOR * engine.paths[id].radius;
        fall_asleep(engine, id);
        engine.contacts[id].is_slow = is_lasting || has_stayed;
        // A sleeping sphere predicts no collisions, so its neighbors must predict theirs again.
        let others = engine.grid.around(engine.predictions[id].cell, engine.paths[id].radius).to_vec();
        others.into_iter().for_each(|other| predict::next_event(engine, other as usize));
    }
}

/// Puts to sleep a sphere that rattles in a tight place: if it is slow and supported, or caught against spheres
/// that cannot move.
#[inline(always)]
pub(super) fn sleep_if_trapped(engine: &mut Engine, id: usize, other: usize, is_above: bool) {
    let hits = engine.contacts[id].hits;
    if hits > TRAPPED && engine.chamber.gravity > 0.0 {
        let is_supported = engine.motion_states[id] == MotionState::Sliding
            || (is_above && engine.motion_states[other] != MotionState::Flying);
        let is_slow = engine.paths[id].velocity.length() < 0.5 * engine.thresholds.jitter;
        if (is_supported && is_slow) || (hits > 10 * TRAPPED && !engine.motion_states[other].moves()) {
            sleep_now(engine, id, false);
        }
    }
}

/// Puts two that touch to sleep at once, if one stands still right on top of the other, which is borne.
/// Where no energy is lost, they would otherwise chatter for good.
#[inline(always)]
pub(super) fn sleep_if_stacked(engine: &mut Engine, ids: [usize; 2], normal: DVec3) -> bool {
    let is_elastic = engine.chamber.restitution == 1.0;
    let (slope, speed) = if is_elastic {
        (FORCE_TOLERANCE, 3.0 * engine.thresholds.least_separation)
    } else {
        (LEVEL, engine.thresholds.hop())
    };
    let lower = ids[usize::from(normal.z > 0.0)];
    let sleeps = normal.truncate().length_squared() < slope * slope
        && engine.chamber.gravity > 0.0
        && engine.motion_states[lower] != MotionState::Flying
        && ids.iter().all(|&id| engine.path(id).velocity.length() < speed);
    if sleeps {
        ids.into_iter().for_each(|id| sleep_now(engine, id, is_elastic));
    }
    sleeps
}

/// A sleeper stands only the light, quick knocks of a pile that is losing energy.
pub(super) fn would_wake(engine: &Engine, hitter: usize, sleeper: usize, approach: f64) -> bool {
    let is_hard = engine.contacts[hitter].mass * approach
        > engine.contacts[sleeper].mass * engine.thresholds.wake_speed();
    let is_isolated =
        engine.now - engine.contacts[hitter].last_hit > ISOLATED * engine.thresholds.hit_interval;
    is_hard || is_isolated || engine.chamber.restitution == 1.0
}

#[cold]
pub(super) fn wake_and_predict(engine: &mut Engine, id: usize, approach: f64) {
    let is_dislodged = approach > DISLODGING * engine.thresholds.wake_speed();
    wake(engine, id, is_dislodged).into_iter().for_each(|woken| predict::next_event(engine, woken));
}

/// Wakes a sphere. If it `is_dislodged`, or the room is elastic, so do those that lie on it, and so on upward. Returns the
/// spheres that woke.
fn wake(engine: &mut Engine, first: usize, is_dislodged: bool) -> Vec<usize> {
    let (mut woken, mut waiting) = (Vec::new(), vec![first]);
    while let Some(id) = waiting.pop() {
        if engine.motion_states[id] == MotionState::Asleep {
            let path = engine.path(id);
            engine.set_path(
                id,
                path,
                if is_on_floor(engine, id) { MotionState::Sliding } else { MotionState::Flying },
            );
            engine.contacts[id].is_slow = false;
            woken.push(id);
            if !is_dislodged && engine.chamber.restitution < 1.0 {
                break;
            }
            let beside = neighbors_within(engine, id, path.position, NEIGHBOR_GAP).into_iter();
            waiting
                .extend(beside.filter(|&other| {
                    engine.paths[other].position.z > path.position.z + ANCHOR * path.radius
                }));
        }
    }
    woken
}
