//! The interval between two snapshots: the matching of their bodies, and the cubic that interpolates each.

use crate::appearance;
use crate::base::bodies::{Bodies, Body, PeriodicBox, Ranked};
use crate::base::random::Random;
use crate::physics::particles::Attributes;
use glam::DVec3;
use rayon::prelude::*;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

const GONE: u32 = u32::MAX;
const SAMPLE: usize = 2048;
/// A body that has gone around since the last snapshot would be flung far out by its own velocity, so a
/// tangent is at most this many chords long. Half a circle needs 1.57.
const LONGEST_TANGENT: f64 = 2.5;

pub(super) struct Interval {
    /// The first snapshot's index in the series.
    pub(super) index: usize,
    /// The two snapshots with their times, or only one at the end of the series.
    ends: Vec<(f64, Arc<Bodies>)>,
    /// The rows of the first snapshot, shuffled by id, so that a body keeps about its rank in each interval.
    pub(super) order: Vec<u32>,
    /// The ids and species of those rows.
    pub(super) attributes: Attributes,
    /// For each row of the first snapshot, the same body's row in the second.
    partners: Vec<u32>,
    /// The interval's length, in the unit that turns the velocities into lengths. It is 0 if they are of no use.
    duration: f64,
    periodic: Option<PeriodicBox>,
}

/// Returns the rows sorted by a hash of their id or name, or of the row number if those are not unique.
fn rows_by_hash(bodies: &Bodies) -> (Vec<(u64, u32)>, bool) {
    let draw = |key: &(dyn Fn(usize) -> u64 + Sync)| {
        let mut lots: Vec<(u64, u32)> = (0..bodies.len())
            .into_par_iter()
            .map(|row| (Random::new(0, 0, key(row)).bits(), row as u32))
            .collect();
        lots.par_sort_unstable();
        lots
    };
    let (ids, names) = (&bodies.details.ids, &bodies.details.names);
    let id = |row: usize| {
        if ids.is_empty() {
            BuildHasherDefault::<DefaultHasher>::new().hash_one(names.get(row))
        } else {
            ids.whole(row)
        }
    };
    let by_id = (!ids.is_empty() || !names.is_empty()).then(|| draw(&id));
    // A few twins do no harm, but some files give all bodies the same.
    let by_id = by_id.filter(|lots| 2 * lots.chunk_by(|a, b| a.0 == b.0).count() > lots.len());
    by_id.map_or_else(|| (draw(&|row| row as u64), false), |lots| (lots, true))
}

impl Interval {
    /// Matches two snapshots. `time_scale` converts their times to the velocities' unit of time. Without it, the
    /// factor is estimated from the motion.
    pub(super) fn new(
        index: usize,
        ends: Vec<(f64, Arc<Bodies>)>,
        time_scale: Option<f64>,
        periodic: Option<PeriodicBox>,
    ) -> Self {
        let ((time, start), (lots, has_ids)) = (&ends[0], rows_by_hash(&ends[0].1));
        let (mut partners, mut stated) = (vec![GONE; start.len()], 0.0);
        if let Some((end_time, end)) = ends.get(1) {
            let (end_lots, end_has_ids) = rows_by_hash(end);
            if has_ids && end_has_ids {
                let mut others = end_lots.into_iter().peekable();
                for &(lot, row) in &lots {
                    while others.next_if(|other| other.0 < lot).is_some() {}
                    partners[row as usize] =
                        others.next_if(|other| other.0 == lot).map_or(GONE, |other| other.1);
                }
            } else if start.len() == end.len() {
                partners = (0..start.len() as u32).collect();
            }
            stated =
                if start.velocities.is_empty() || end.velocities.is_empty() { 0.0 } else { end_time - time };
        }
        let (order, mut attributes) =
            (Vec::from_iter(lots.into_iter().map(|lot| lot.1)), Attributes::default());
        appearance::rows_as_attributes(start, &order, &mut attributes);
        let mut interval = Self {
            index,
            ends,
            order,
            attributes,
            partners,
            duration: stated * time_scale.unwrap_or(0.0),
            periodic,
        };
        if stated > 0.0 && time_scale.is_none() {
            interval.duration = interval.fitted_duration();
        }
        interval
    }

    /// The time that takes most bodies along their chords.
    fn fitted_duration(&self) -> f64 {
        let duration = |&row: &u32| {
            let (start, end) = (self.start().get(row as usize), self.end(row as usize)?);
            Some(start.time_along_arc(&end, self.chord(&start, &end)))
        };
        Ranked::new(self.order.iter().take(SAMPLE).filter_map(duration)).at(0.5).max(0.0)
    }

    pub(super) fn start(&self) -> &Arc<Bodies> {
        &self.ends[0].1
    }

    pub(super) fn has_end(&self) -> bool {
        self.ends.len() > 1
    }

    /// The snapshots, with their indices in the series.
    pub(super) fn snapshots(&self) -> impl Iterator<Item = (usize, Arc<Bodies>)> {
        (self.index..).zip(self.ends.iter().map(|end| end.1.clone()))
    }

    fn end(&self, row: usize) -> Option<Body> {
        Some(self.partners[row])
            .filter(|&partner| partner != GONE)
            .map(|partner| self.ends[1].1.get(partner as usize))
    }

    /// The short way, in a periodic box.
    fn chord(&self, start: &Body, end: &Body) -> DVec3 {
        let chord = end.position - start.position;
        self.periodic.map_or(chord, |own| own.shortest(chord))
    }

    /// Interpolates a body. A body that the second snapshot lacks stays where it was.
    pub(super) fn body(&self, row: usize, time: f64) -> Body {
        let (since, start) = (time - self.ends[0].0, self.start().get(row));
        let Some(end) = self.end(row).filter(|_| since > 0.0) else {
            let unwrapping = self.periodic.filter(PeriodicBox::is_across_an_edge);
            return Body {
                position: unwrapping.map_or(start.position, |own| own.wrap(start.position)),
                ..start
            };
        };
        let share = since / (self.ends[1].0 - self.ends[0].0);
        let body = interpolate(&start, &end, self.chord(&start, &end), self.duration, share);
        Body { position: self.periodic.map_or(body.position, |own| own.wrap(body.position)), ..body }
    }
}

/// The state at a share `s` of the way, on the cubic Hermite spline that fits both ends. With a `duration`
/// of 0 the velocities are of no use, and the way is straight.
pub(super) fn interpolate(start: &Body, end: &Body, chord: DVec3, duration: f64, s: f64) -> Body {
    let wanted = [start.velocity, end.velocity].map(|velocity| velocity * duration);
    let [from, to] = if duration > 0.0 {
        wanted.map(|tangent| tangent.clamp_length_max(LONGEST_TANGENT * chord.length()))
    } else {
        [chord; 2]
    };
    let (square, cube) = (3.0 * chord - 2.0 * from - to, from + to - 2.0 * chord);
    let slope = from + s * (2.0 * square + 3.0 * s * cube);
    Body {
        position: start.position + s * (from + s * (square + s * cube)),
        velocity: if duration > 0.0 && [from, to] == wanted {
            slope / duration
        } else {
            start.velocity.lerp(end.velocity, s)
        },
        mass: start.mass + s * (end.mass - start.mass),
    }
}
