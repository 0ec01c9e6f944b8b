//! Finding a sphere's next event.
//!
//! Of two spheres that may touch, the one that changed its path or its cell last has tested the other. So
//! one event for each is enough: if its partner turns away first, it looks again when the next best was due.

use super::Engine;
use crate::physics::hard_spheres::contact::{self, ContactPrediction, NEVER};
use crate::physics::hard_spheres::grid::{self, NONE};
use crate::physics::hard_spheres::sphere::{Ballistic, MotionState, RoomBounds};
use glam::IVec3;

/// A face of a cell, or a wall.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exit {
    pub(super) axis: u8,
    pub(super) upward: bool,
    pub(super) is_wall: bool,
}

#[repr(align(64))]
#[derive(Clone, Copy, Debug)]
pub(super) struct Prediction {
    /// The time of contact with `partner`. With no partner, the time at which the search must be repeated.
    pub(super) contact_time: f64,
    pub(super) partner: u32,
    /// Before this time, the sphere meets none of the other spheres that it has been tested against.
    pub(super) next_contact_time: f64,
    /// The number of changes of the partner's path when the contact was predicted, and of this sphere's own path.
    pub(super) partner_version: u32,
    pub(super) version: u32,
    pub(super) cell: IVec3,
    /// The time at which the sphere reaches `exit`.
    pub(super) exit_time: f64,
    pub(super) exit: Exit,
}

impl Exit {
    /// The offset to the cell beyond this exit.
    #[inline(always)]
    pub(super) fn step(&self) -> IVec3 {
        IVec3::AXES[usize::from(self.axis)] * if self.upward { 1 } else { -1 }
    }
}

impl Prediction {
    pub(super) fn idle(cell: IVec3) -> Self {
        Self {
            contact_time: NEVER,
            next_contact_time: NEVER,
            partner: NONE,
            partner_version: 0,
            version: 0,
            cell,
            exit_time: NEVER,
            exit: Exit::default(),
        }
    }
}

/// The inputs of the search for a sphere's next collision partner.
struct Search<'a> {
    chamber: &'a RoomBounds,
    paths: &'a [Ballistic],
    motion_states: &'a [MotionState],
    /// The sphere's own path, from now.
    own: Ballistic,
    fall: f64,
    /// A bit for each motion state whose acceleration differs from this sphere's.
    unlike: u8,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(
        chamber: &'a RoomBounds,
        paths: &'a [Ballistic],
        motion_states: &'a [MotionState],
        own: Ballistic,
        fall: f64,
    ) -> Self {
        let unlike = MotionState::ALL.iter().fold(0, |bits, &motion_state| {
            bits | u8::from(chamber.fall(motion_state) != fall) << motion_state as u8
        });
        Self { chamber, paths, motion_states, own, fall, unlike }
    }

    /// A quick filter that rejects most of the spheres that this one will miss.
    #[inline(always)]
    fn may_meet(&self, id: u32) -> bool {
        let (own, other) = (&self.own, self.paths[id as usize].at(self.own.since, self.fall));
        let is_unlike = self.unlike >> self.motion_states[id as usize] as u8 & 1 == 1;
        is_unlike
            | contact::may_meet(
                own.position - other.position,
                own.velocity - other.velocity,
                own.radius + other.radius,
            )
    }

    /// Updates the prediction with the earliest contact among `others`. A tie goes to the lower id, so that the
    /// order of the lists does not matter.
    #[inline(always)]
    fn improve(&self, prediction: &mut Prediction, others: &[u32]) {
        let (own, now) = (&self.own, self.own.since);
        let horizon = prediction.contact_time.min(prediction.exit_time) - now;
        for ids in others.chunks(64) {
            for id in grid::passing(ids, |id| self.may_meet(id)).map(|place| ids[place]) {
                let fall = self.chamber.fall(self.motion_states[id as usize]);
                let other = self.paths[id as usize].at(now, fall);
                let (offset, velocity) = (own.position - other.position, own.velocity - other.velocity);
                let reach = own.radius + other.radius;
                let (wait, partner) = if fall == self.fall {
                    (contact::straight(offset, velocity, reach), id)
                } else {
                    match contact::curved(offset, velocity, self.fall - fall, reach, horizon) {
                        ContactPrediction::Touch(wait) => (wait, id),
                        ContactPrediction::Clear(wait) => ((now + wait).max(now.next_up()) - now, NONE),
                    }
                };
                prediction.next_contact_time =
                    prediction.next_contact_time.min(prediction.contact_time.max(now + wait));
                if wait < NEVER && (now + wait, partner) < (prediction.contact_time, prediction.partner) {
                    (prediction.contact_time, prediction.partner) = (now + wait, partner);
                }
            }
        }
    }
}

/// Looks at all that is around a sphere.
pub(super) fn next_event(engine: &mut Engine, id: usize) {
    if !engine.motion_states[id].moves() {
        return;
    }
    let (own, fall) = (engine.path(id), engine.chamber.fall(engine.motion_states[id]));
    let mut prediction =
        Prediction { contact_time: NEVER, next_contact_time: NEVER, partner: NONE, ..engine.predictions[id] };
    (prediction.exit_time, prediction.exit) = exit(engine, &own, fall, prediction.cell);
    let others = match engine.grid.is_giant(own.radius) {
        true => engine.grid.in_shell(prediction.cell, own.radius, own.radius),
        false => engine.grid.around(prediction.cell, own.radius),
    };
    Search::new(&engine.chamber, &engine.paths, &engine.motion_states, own, fall)
        .improve(&mut prediction, others);
    schedule(engine, id, prediction, NONE);
}

/// Looks only at what a step into the next cell has brought near.
#[inline(always)]
pub(super) fn after_crossing(engine: &mut Engine, id: usize, axis: usize, step: IVec3) {
    let (own, fall) = (engine.path(id), engine.chamber.fall(engine.motion_states[id]));
    let mut prediction = engine.predictions[id];
    (prediction.exit_time, prediction.exit) = exit(engine, &own, fall, prediction.cell);
    let others = engine.grid.ahead(prediction.cell, axis, step);
    Search::new(&engine.chamber, &engine.paths, &engine.motion_states, own, fall)
        .improve(&mut prediction, others);
    // A giant can be found again, and then on another path.
    let kept = if prediction.contact_time == engine.predictions[id].contact_time {
        engine.predictions[id].partner
    } else {
        NONE
    };
    schedule(engine, id, prediction, kept);
}

/// `kept` is a partner from an earlier search.
#[inline(always)]
pub(super) fn schedule(engine: &mut Engine, id: usize, mut prediction: Prediction, kept: u32) {
    if prediction.partner != NONE && prediction.partner != kept {
        prediction.partner_version = engine.predictions[prediction.partner as usize].version;
    }
    engine.predictions[id] = prediction;
    engine.queue.set(id as u32, prediction.contact_time.min(prediction.exit_time));
}

/// Returns when and where a sphere next reaches a wall or a face of its cell.
#[inline(always)]
fn exit(engine: &Engine, own: &Ballistic, fall: f64, cell: IVec3) -> (f64, Exit) {
    let (faces, walls) = (engine.grid.bounds(cell), engine.chamber.inner(own.radius));
    let (below, above) = (own.position - faces[0].max(walls[0]), faces[1].min(walls[1]) - own.position);
    let is_upward = own.velocity.cmpgt(glam::DVec3::ZERO);
    let gaps = glam::DVec3::select(is_upward, above, below).max(glam::DVec3::splat(f64::MIN_POSITIVE));
    let (mut waits, mut upward) = (gaps / own.velocity.abs(), <[bool; 3]>::from(is_upward));
    if fall > 0.0 {
        let rising = contact::plane(above.z, -own.velocity.z, fall);
        (waits.z, upward[2]) = (rising.min(contact::plane(below.z, own.velocity.z, -fall)), rising < NEVER);
    }
    let axis = waits.min_position();
    if let Some(barrier) = engine.barrier {
        let (wait, upward) = barrier.meeting(own, engine.epoch[0] + own.since);
        if wait <= waits[axis] {
            return (own.since + wait, Exit { axis: 0, upward, is_wall: true });
        }
    }
    let is_wall =
        if upward[axis] { walls[1][axis] <= faces[1][axis] } else { walls[0][axis] >= faces[0][axis] };
    (own.since + waits[axis], Exit { axis: axis as u8, upward: upward[axis], is_wall })
}
