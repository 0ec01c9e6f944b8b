//! Chooses how much GPU work to submit at once. No result depends on it.

/// The number of recent slices that are remembered. A slice may have waited for drawing, so the fastest is used.
const REMEMBERED: usize = 8;
/// The cost of the first slice, in pair interactions. Even a software driver finishes it quickly.
const FIRST_SLICE: f64 = 1e7;
const MOST_GROWTH: f64 = 4.0;

pub(super) struct Pacer {
    /// How long a slice should take.
    seconds: f64,
    rates: [f64; REMEMBERED],
    budget: f64,
}

impl Pacer {
    pub(super) fn new(seconds: f64) -> Self {
        Self { seconds, rates: [0.0; REMEMBERED], budget: FIRST_SLICE }
    }

    pub(super) fn budget(&self) -> f64 {
        self.budget
    }

    /// Takes note of how long a slice was waited for.
    pub(super) fn note(&mut self, cost: f64, seconds: f64) {
        // The time of a small slice is mostly that of submitting it.
        if cost >= self.budget / (2.0 * MOST_GROWTH) {
            self.rates.rotate_right(1);
            self.rates[0] = cost / seconds.max(1e-6);
            let fastest = self.rates.into_iter().fold(0.0, f64::max);
            self.budget = (fastest * self.seconds)
                .min(MOST_GROWTH * cost.max(self.budget / 2.0))
                .max(FIRST_SLICE / 4.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_settle_at_their_time_on_any_adapter_though_some_wait_for_drawing() {
        let mut pacer = Pacer::new(0.01);
        for rate in [1e12, 1e9, 3e10] {
            for slice in 0..40 {
                let drawing = if slice % 3 == 0 { 0.07 } else { 0.0 };
                pacer.note(pacer.budget(), pacer.budget() / rate + drawing);
            }
            assert!((pacer.budget() / rate / 0.01 - 1.0).abs() < 1e-6, "{rate}");
        }
    }
}
