//! Measuring a run as it goes: its drifts, and the quantities that its plots show over time.

use super::Run;
use super::drift::{DriftTracker, Reading};
use crate::analysis::DRIFT;
use crate::base::change::Side;

/// How many measurements are made for each second on screen.
const READINGS_PER_SECOND: f64 = 8.0;

/// A series that moves on by more than so many seconds on screen has jumped.
const LONGEST_FRAME: f64 = 0.6;

impl Run {
    /// Starts keeping account of drift, unless it is kept already, or stops. It makes changes slower.
    pub(crate) fn watch(&mut self, wanted: bool) {
        self.watched = wanted;
        let is_kept = wanted || self.asked().is_on(&DRIFT);
        for (side, model) in self.place.sides.iter_mut().zip(&self.models) {
            if !is_kept {
                side.drift_tracker = None;
            } else if side.drift_tracker.is_none() && !self.invalid {
                side.drift_tracker = Some(DriftTracker::open(side.clock.time(), &**model));
            }
        }
    }

    pub(crate) fn reading(&self) -> Option<Reading> {
        self.side(Side::A).reading()
    }

    /// The time of the last snapshot that a jump from `since` has passed over.
    fn unread_snapshot(&self, since: Option<f64>) -> Option<f64> {
        let since = since.filter(|since| self.time() - since > LONGEST_FRAME * self.speed())?;
        let is_between = |time: &f64| since < *time && *time < self.time();
        self.source.series()?.with(|all| all.iter().map(|snapshot| snapshot.time).rfind(is_between))
    }

    /// Reads the open instruments if that is due, as it is at once when the bodies have `changed`.
    pub(super) fn measure_if_due(&mut self, changed: bool) {
        let interval = if changed { 0.0 } else { self.speed() / READINGS_PER_SECOND };
        for (index, side) in Side::BOTH.into_iter().enumerate().take(self.place.sides.len()) {
            let own = self.side(side);
            if own.time_series().is_due(own.asked(), own.time(), interval) {
                let drifts = |now: Reading| {
                    [now.energy_drift, now.momentum_drift, now.angular_momentum_drift, now.virial_ratio]
                };
                let mut time_series = own.time_series().clone();
                self.unread_snapshot(time_series.last_time())
                    .into_iter()
                    .for_each(|time| time_series.leave_gap(time));
                time_series.note(
                    own.asked(),
                    own.time(),
                    || own.model.stars().map(|stars| stars.census()),
                    || own.reading().map(drifts),
                );
                self.place.sides[index].time_series = time_series;
            }
        }
    }
}
