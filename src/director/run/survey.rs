//! Reading the instruments as a run goes.

use super::{Reading, Run};
use crate::change::Side;

/// How often the instruments are read, by the seconds on screen.
const READINGS_PER_SECOND: f64 = 8.0;

/// A series that moves on by more than so many seconds on screen has jumped.
const LONGEST_FRAME: f64 = 0.6;

impl Run {
    /// The time of the last snapshot that a jump from `since` has passed over.
    fn unread_snapshot(&self, since: Option<f64>) -> Option<f64> {
        let since = since.filter(|since| self.time() - since > LONGEST_FRAME * self.speed())?;
        let is_between = |time: &f64| since < *time && *time < self.time();
        self.source.series()?.with(|all| all.iter().map(|snapshot| snapshot.time).rfind(is_between))
    }

    /// Reads the open instruments if that is due, as it is at once when the bodies have `changed`.
    pub(super) fn survey(&mut self, changed: bool) {
        let interval = if changed { 0.0 } else { self.speed() / READINGS_PER_SECOND };
        for (index, side) in Side::BOTH.into_iter().enumerate().take(self.place.sides.len()) {
            let own = self.side(side);
            if own.logbook().is_due(own.asked(), own.time(), interval) {
                let drifts = |now: Reading| {
                    [now.energy_drift, now.momentum_drift, now.angular_momentum_drift, now.virial_ratio]
                };
                let mut logbook = own.logbook().clone();
                self.unread_snapshot(logbook.last_time())
                    .into_iter()
                    .for_each(|time| logbook.leave_gap(time));
                logbook.note(own.asked(), own.time(), || own.model.census(), || own.reading().map(drifts));
                self.place.sides[index].logbook = logbook;
            }
        }
    }
}
