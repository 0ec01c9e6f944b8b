//! Measuring the run for the accuracy plots, as often as a small share of the time allows.

use crate::base::change::Side;
use crate::director::{Director, DriftReading};
use crate::physics::ForceErrors;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Up to this many bodies the plots are kept even while hidden, so that they open with a history.
const ALWAYS_UP_TO: usize = 1_000_000;
/// Each of the two measurements waits this many times as long as it took.
const REST: u32 = 60;
/// The readings are thinned to this many when there are twice as many.
const KEPT: usize = 200;

/// The data of the accuracy plots.
#[derive(Clone, Default)]
pub(in crate::app) struct Measured {
    /// The readings, in order of time.
    pub(in crate::app) readings: Arc<Vec<DriftReading>>,
    pub(in crate::app) force_error: Option<f64>,
}

/// When a measurement was last made, in steps and changes, and when it may be made again.
#[derive(Default)]
struct Throttle(Option<((u64, usize), Instant)>);

impl Throttle {
    fn take<T>(&mut self, state: (u64, usize), playing: bool, measure: impl FnOnce() -> T) -> Option<T> {
        let start = Instant::now();
        if self.0.is_some_and(|(then, due)| then == state || (playing && start < due)) {
            return None;
        }
        let result = measure();
        self.0 = Some((state, start + (REST * start.elapsed()).max(Duration::from_millis(30))));
        Some(result)
    }
}

#[derive(Default)]
pub(super) struct AccuracyMeasurements {
    pub(super) shown: bool,
    /// The measurements of each side.
    measured: Vec<Measured>,
    turns: [[Throttle; 2]; 2],
}

impl AccuracyMeasurements {
    pub(super) fn forget(&mut self) {
        *self = Self { shown: self.shown, ..Self::default() };
    }

    pub(super) fn keep(&mut self, side: Side) {
        self.measured.drain(..(side as usize).min(self.measured.len().saturating_sub(1)));
    }

    pub(super) fn measured(&self) -> Option<Vec<Measured>> {
        self.shown.then(|| self.measured.clone())
    }

    pub(super) fn measure(&mut self, director: &mut Director, playing: bool) {
        let watched = self.shown || director.run().model().count() <= ALWAYS_UP_TO;
        director.watch(watched);
        if !watched {
            return self.forget();
        }
        let run = director.run();
        let state = (run.steps(), run.history().changes().count());
        // Until the fork, B's history is A's.
        self.measured.resize(run.sides().count(), self.measured.first().cloned().unwrap_or_default());
        for ((side, measured), turns) in run.sides().zip(&mut self.measured).zip(&mut self.turns) {
            if let Some(reading) = turns[0].take(state, playing, || side.reading()).flatten() {
                note(Arc::make_mut(&mut measured.readings), reading);
            }
            if let Some(gravity) = side.model.gravity().filter(|_| self.shown) {
                let error =
                    turns[1].take(state, playing, || gravity.force_errors(ForceErrors::LIVE_SAMPLE).median);
                measured.force_error = error.or(measured.force_error);
            }
        }
    }
}

/// The last reading is always the newest, and stays for good only once it is far enough from the one before.
fn note(readings: &mut Vec<DriftReading>, reading: DriftReading) {
    readings.retain(|old| old.time < reading.time && old.since == reading.since);
    if let [first, .., before, last] = readings[..]
        && last.time - before.time < (last.time - first.time) / KEPT as f64
    {
        readings.pop();
    }
    readings.push(reading);
    if readings.len() > 2 * KEPT {
        let (spacing, mut kept) = ((reading.time - readings[0].time) / KEPT as f64, f64::NEG_INFINITY);
        readings.retain(|old| {
            let keep = old.time - kept >= spacing || old.time == reading.time;
            kept = if keep { old.time } else { kept };
            keep
        });
    }
}
