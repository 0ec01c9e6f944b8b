//! The paths that spheres left during the last step, so that any moment within it can be drawn.

use super::Engine;
use glam::Vec3;
use std::collections::VecDeque;

/// At least this many changes of path are kept, or one for each sphere. Of a step with more, the earliest are
/// lost.
const LEAST_KEPT: usize = 1 << 17;

/// A sphere at one moment, as finely as a picture needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Glimpse {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// The time since it was last struck.
    pub(crate) age: f32,
    fall: f32,
}

pub(super) struct Trail {
    /// A sphere's number, the clock's time at which it turned, and how it was just before.
    turns: Option<VecDeque<(u32, f64, Glimpse)>>,
    most: usize,
    /// The earliest time that can be drawn.
    since: f64,
}

impl Glimpse {
    fn earlier(self, span: f32) -> Self {
        let velocity = self.velocity + Vec3::Z * self.fall * span;
        let position = self.position - 0.5 * span * (self.velocity + velocity);
        Self { position, velocity, age: self.age - span, ..self }
    }
}

impl Trail {
    pub(super) fn new(is_kept: bool) -> Self {
        Self { turns: is_kept.then(VecDeque::new), most: LEAST_KEPT, since: f64::INFINITY }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.turns.is_some()
    }

    pub(super) fn begin(&mut self, time: f64, count: usize) {
        self.turns.iter_mut().for_each(VecDeque::clear);
        (self.since, self.most) = (time, LEAST_KEPT.max(count));
    }

    pub(super) fn note(&mut self, number: u32, time: f64, before: Glimpse) {
        let Some(turns) = &mut self.turns else { return };
        if let Some((_, lost, _)) = (turns.len() >= self.most).then(|| turns.pop_front()).flatten() {
            self.since = lost;
        }
        turns.push_back((number, time, before));
    }
}

impl Engine {
    /// Where a sphere was `lag` ago, if it had always been on its present path.
    pub(super) fn glimpse(&self, id: usize, lag: f64) -> Glimpse {
        let (time, fall) = (self.now - lag, self.chamber.fall(self.motion_states[id]));
        let flight = self.flights[id].at(time, fall);
        let (position, velocity) = (flight.position.as_vec3(), flight.velocity.as_vec3());
        Glimpse { position, velocity, age: (time - self.traits[id].struck) as f32, fall: fall as f32 }
    }

    /// Shows each sphere as it was so long ago. Some are shown more than once, and the last is right.
    pub(crate) fn look_back(&self, lag: f64, mut show: impl FnMut(usize, Glimpse)) {
        let time = (self.time - lag).max(self.trail.since).min(self.time);
        (0..self.len()).for_each(|id| show(self.numbers[id] as usize, self.glimpse(id, self.time - time)));
        let turns = self.trail.turns.iter().flatten().rev();
        for &(number, turned, before) in turns.take_while(|(_, turned, _)| *turned > time) {
            show(number as usize, before.earlier((turned - time) as f32));
        }
    }
}
