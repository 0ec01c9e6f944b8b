//! The states that a motion has lately been through, for trails, plots and the picture between steps.

use super::Phase;

/// The most numbers that are kept, and the fewest and the most states.
const MOST_NUMBERS: usize = 600_000;
const STATES: (usize, usize) = (64, 4000);

/// A past state, with its time.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a> {
    pub(crate) time: f64,
    pub(crate) x: &'a [f64],
    pub(crate) v: &'a [f64],
}

#[derive(Clone)]
pub(crate) struct History {
    /// A time, the coordinates and their rates, for one state after another.
    numbers: Vec<f64>,
    coordinates: usize,
}

impl History {
    pub(super) fn new(time: f64, phase: &Phase) -> Self {
        let mut history = Self { numbers: Vec::new(), coordinates: phase.x.len() };
        history.push(time, phase);
        history
    }

    fn stride(&self) -> usize {
        1 + 2 * self.coordinates
    }

    fn len(&self) -> usize {
        self.numbers.len() / self.stride()
    }

    /// The least number of states that the history keeps.
    pub(super) fn capacity(&self) -> usize {
        (MOST_NUMBERS / self.stride()).clamp(STATES.0, STATES.1)
    }

    fn get(&self, index: usize) -> Past<'_> {
        let row = &self.numbers[index * self.stride()..][..self.stride()];
        let (x, v) = row[1..].split_at(self.coordinates);
        Past { time: row[0], x, v }
    }

    /// The number of states before `time`.
    fn count_before(&self, time: f64) -> usize {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = (low + high) / 2;
            if self.get(middle).time < time { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// The span of time that the history covers before `now`, or will once it is full. It changes smoothly,
    /// although states are dropped in batches.
    pub(crate) fn reach(&self, now: f64) -> f64 {
        let kept = self.len().min(self.capacity());
        (now - self.get(self.len() - kept).time) * self.capacity() as f64 / kept as f64
    }

    /// The states with times in `from..to`.
    pub(crate) fn between(&self, from: f64, to: f64) -> impl Iterator<Item = Past<'_>> + Clone {
        (self.count_before(from)..self.count_before(to)).map(|index| self.get(index))
    }

    pub(super) fn push(&mut self, time: f64, phase: &Phase) {
        if self.len() >= self.capacity() * 5 / 4 {
            self.numbers.drain(..(self.len() - self.capacity()) * self.stride());
        }
        self.numbers.push(time);
        self.numbers.extend(phase.x.iter().chain(&phase.v));
    }

    /// Drops the last state but one, if it is closer than `spacing` to the one before.
    pub(super) fn thin(&mut self, spacing: f64) {
        let (len, stride) = (self.len(), self.stride());
        if len >= 3 && self.get(len - 2).time - self.get(len - 3).time < spacing {
            self.numbers.drain((len - 2) * stride..(len - 1) * stride);
        }
    }

    /// Makes this state the last.
    pub(super) fn end_with(&mut self, time: f64, phase: &Phase) {
        self.numbers.truncate(self.count_before(time) * self.stride());
        self.push(time, phase);
    }

    /// The state at a time, or at the nearer end. Between two it is Hermite's cubic, or else `straight`.
    pub(super) fn at(&self, time: f64, straight: bool) -> Phase {
        let next = self.count_before(time);
        let (a, b) = (self.get(next.saturating_sub(1)), self.get(next.min(self.len() - 1)));
        let h = b.time - a.time;
        let s = if h > 0.0 { (time - a.time) / h } else { 0.0 };
        let one = |i: usize| {
            let chord = b.x[i] - a.x[i];
            if straight || h <= 0.0 {
                return (a.x[i] + s * chord, a.v[i] + s * (b.v[i] - a.v[i]));
            }
            let (early, late) = (h * a.v[i] - chord, h * b.v[i] - chord);
            let bend = (1.0 - s) * early - s * late;
            let rate = chord + (1.0 - 2.0 * s) * bend - s * (1.0 - s) * (early + late);
            (a.x[i] + s * chord + s * (1.0 - s) * bend, rate / h)
        };
        let (x, v) = (0..self.coordinates).map(one).unzip();
        Phase { x, v }
    }

    pub(super) fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    pub(super) fn from_numbers(numbers: &[f64], coordinates: usize) -> Option<Self> {
        let history = Self { numbers: numbers.to_vec(), coordinates };
        (history.len() > 0 && numbers.len().is_multiple_of(history.stride())).then_some(history)
    }
}
