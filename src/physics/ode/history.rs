//! The states that a motion has lately been through, for trails, plots and the picture between steps.

use super::{LANES, Phase};

/// The history keeps as many states as fit in this many numbers, within the next two limits.
const MOST_NUMBERS: usize = 600_000;
const FEWEST_STATES: usize = 64;
const MOST_STATES: usize = 4000;

/// A past state, with its time.
#[derive(Clone, Copy)]
pub(crate) struct PastState<'a> {
    pub(crate) time: f64,
    pub(crate) x: &'a [f64],
    pub(crate) v: &'a [f64],
}

#[derive(Clone)]
pub(crate) struct History {
    /// A time, the coordinates and their rates, for one state after another.
    numbers: Vec<f64>,
    coordinate_count: usize,
    /// The bodies whose coordinates are kept, if not all.
    recorded: Option<Vec<u32>>,
}

impl History {
    pub(super) fn new(time: f64, phase: &Phase, recorded: Option<&[u32]>) -> Self {
        let coordinate_count =
            recorded.map_or(phase.x.len(), |bodies| 3 * bodies.len().next_multiple_of(LANES));
        let mut history =
            Self { numbers: Vec::new(), coordinate_count, recorded: recorded.map(<[u32]>::to_vec) };
        history.push(time, phase);
        history
    }

    fn stride(&self) -> usize {
        1 + 2 * self.coordinate_count
    }

    fn len(&self) -> usize {
        self.numbers.len() / self.stride()
    }

    /// The number of states that are left after a trim. Up to a quarter more build up between trims.
    pub(super) fn capacity(&self) -> usize {
        (MOST_NUMBERS / self.stride()).clamp(FEWEST_STATES, MOST_STATES)
    }

    fn get(&self, index: usize) -> PastState<'_> {
        let row = &self.numbers[index * self.stride()..][..self.stride()];
        let (x, v) = row[1..].split_at(self.coordinate_count);
        PastState { time: row[0], x, v }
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
    pub(crate) fn time_span(&self, now: f64) -> f64 {
        let kept = self.len().min(self.capacity());
        (now - self.get(self.len() - kept).time) * self.capacity() as f64 / kept as f64
    }

    /// The states with times in `from..to`.
    pub(crate) fn between(&self, from: f64, to: f64) -> impl Iterator<Item = PastState<'_>> + Clone {
        (self.count_before(from)..self.count_before(to)).map(|index| self.get(index))
    }

    pub(super) fn push(&mut self, time: f64, phase: &Phase) {
        if self.len() >= self.capacity() * 5 / 4 {
            self.numbers.drain(..(self.len() - self.capacity()) * self.stride());
        }
        let part =
            |bodies: &[u32]| Phase::of_bodies(bodies.iter().map(|&index| phase.of_body(index as usize)));
        let part = self.recorded.as_deref().map(part);
        let phase = part.as_ref().unwrap_or(phase);
        self.numbers.push(time);
        self.numbers.extend_from_slice(&phase.x);
        self.numbers.extend_from_slice(&phase.v);
    }

    /// Keeps only the last state, and appends this one.
    pub(super) fn go_on_to(&mut self, time: f64, phase: &Phase) {
        self.numbers.drain(..self.numbers.len() - self.stride());
        self.push(time, phase);
    }

    /// Drops the last state but one, if it is closer than `spacing` to the one before.
    pub(super) fn thin(&mut self, spacing: f64) {
        let (len, stride) = (self.len(), self.stride());
        if len >= 3 && self.get(len - 2).time - self.get(len - 3).time < spacing {
            self.numbers.drain((len - 2) * stride..(len - 1) * stride);
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.coordinate_count, &self.recorded) == (other.coordinate_count, &other.recorded)
    }

    /// Ends the history with a jump from one state to another. Of several jumps at one time, the first start stays.
    pub(super) fn jump(&mut self, time: f64, [before, after]: [&Phase; 2]) {
        let earlier = self.count_before(time);
        let has_jumped = earlier < self.len() && self.get(earlier).time == time;
        self.numbers.truncate((earlier + usize::from(has_jumped)) * self.stride());
        if !has_jumped {
            self.push(time, before);
        }
        self.push(time, after);
    }

    /// Interpolates the state at `time`: linearly if `is_linear`, and otherwise by a cubic Hermite spline. Outside
    /// the stored times, returns the nearer end.
    pub(super) fn at(&self, time: f64, is_linear: bool) -> Phase {
        // At a jump, the state after it counts.
        let next = self.count_before(time.next_up());
        let (a, b) = (self.get(next.saturating_sub(1)), self.get(next.min(self.len() - 1)));
        let h = b.time - a.time;
        let s = if h > 0.0 { (time - a.time) / h } else { 0.0 };
        let one = |i: usize| {
            let chord = b.x[i] - a.x[i];
            if is_linear || h <= 0.0 {
                return (a.x[i] + s * chord, a.v[i] + s * (b.v[i] - a.v[i]));
            }
            // Each excess is the tangent at one end minus the chord.
            let (start_excess, end_excess) = (h * a.v[i] - chord, h * b.v[i] - chord);
            let bend = (1.0 - s) * start_excess - s * end_excess;
            let rate = chord + (1.0 - 2.0 * s) * bend - s * (1.0 - s) * (start_excess + end_excess);
            (a.x[i] + s * chord + s * (1.0 - s) * bend, rate / h)
        };
        let (x, v) = (0..self.coordinate_count).map(one).unzip();
        Phase { x, v }
    }

    pub(super) fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    /// The inverse of [`Self::numbers`], for the same coordinates.
    pub(super) fn set_numbers(&mut self, numbers: &[f64]) -> Option<()> {
        (!numbers.is_empty() && numbers.len().is_multiple_of(self.stride()))
            .then(|| self.numbers = numbers.to_vec())
    }
}
