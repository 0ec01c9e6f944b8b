//! A function known at some points, and taken as straight between them.

pub(crate) struct Graph(Vec<(f64, f64)>);

impl Graph {
    /// Takes at least one point, in rising order of x.
    pub(crate) fn new(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self(points.into_iter().collect())
    }

    /// Interpolates at `x`. Beyond its ends the function is constant.
    pub(crate) fn at(&self, x: f64) -> f64 {
        let after = self.0.partition_point(|point| point.0 <= x);
        let (low, high) = (self.0[after.saturating_sub(1)], self.0[after.min(self.0.len() - 1)]);
        if high.0 > low.0 { low.1 + (high.1 - low.1) * (x - low.0) / (high.0 - low.0) } else { low.1 }
    }
}
