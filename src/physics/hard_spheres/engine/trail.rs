//! The paths that spheres left during the last step, so that any moment within it can be drawn.

use glam::Vec3;
use std::collections::VecDeque;

/// At least this many changes of path are kept, or one for each sphere. Of a step with more, the earliest are
/// lost.
const LEAST_KEPT: usize = 1 << 17;

/// A sphere at one moment, as finely as a picture needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Snapshot {
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
    /// The time since the sphere's last hard hit.
    pub(crate) age: f32,
    pub(super) fall: f32,
}

pub(super) struct Trail {
    /// A sphere's number, the clock's time at which it turned, and how it was just before.
    pub(super) changes: Option<VecDeque<(u32, f64, Snapshot)>>,
    most: usize,
    /// The earliest time that can be drawn.
    pub(super) since: f64,
}

impl Snapshot {
    pub(super) fn earlier(self, span: f32) -> Self {
        let velocity = self.velocity + Vec3::Z * self.fall * span;
        let position = self.position - 0.5 * span * (self.velocity + velocity);
        Self { position, velocity, age: self.age - span, ..self }
    }
}

impl Trail {
    pub(super) fn new(is_kept: bool) -> Self {
        Self { changes: is_kept.then(VecDeque::new), most: LEAST_KEPT, since: f64::INFINITY }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.changes.is_some()
    }

    pub(super) fn begin(&mut self, time: f64, count: usize) {
        self.changes.iter_mut().for_each(VecDeque::clear);
        (self.since, self.most) = (time, LEAST_KEPT.max(count));
    }

    pub(super) fn note(&mut self, number: u32, time: f64, before: Snapshot) {
        let Some(changes) = &mut self.changes else { return };
        if let Some((_, lost, _)) = (changes.len() >= self.most).then(|| changes.pop_front()).flatten() {
            self.since = lost;
        }
        changes.push_back((number, time, before));
    }
}
