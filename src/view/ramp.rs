//! The simulation time at each second of a video: a curve through given moments whose speed never jumps.

use crate::base::curve::monotone_cubic;

/// Pairs of a video second and a simulation time, neither of which goes down.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ramp(Vec<(f64, f64)>);

impl Ramp {
    /// With no moments there is no ramp. Time 0 is at second 0 unless a moment says otherwise.
    pub(crate) fn through(mut moments: Vec<(f64, f64)>) -> Option<Self> {
        if moments.first()?.0 > 0.0 {
            moments.insert(0, (0.0, 0.0));
        }
        Some(Self(moments))
    }

    /// The mean speed on the way to a moment, if that takes any time.
    fn pace(&self, to: usize) -> Option<f64> {
        let (from, to) = (self.0.get(to.checked_sub(1)?)?, self.0.get(to)?);
        (to.0 > from.0).then(|| (to.1 - from.1) / (to.0 - from.0))
    }

    /// After the last moment, time goes on at the speed that it has there.
    pub(crate) fn time_at(&self, seconds: f64) -> f64 {
        let next = self.0.partition_point(|moment| moment.0 <= seconds.max(0.0));
        let (from, start) = self.0[next - 1];
        let Some(&(to, end)) = self.0.get(next) else {
            return start + (seconds - from) * self.pace(next - 1).unwrap_or(0.0);
        };
        let slopes = [self.pace(next - 1), self.pace(next + 1)];
        monotone_cubic([start, end], to - from, slopes, (seconds - from) / (to - from)).clamp(start, end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_meets_its_moments_and_its_speed_never_jumps_or_turns_back() {
        let moments = vec![(0.0, 0.0), (5.0, 120.0), (8.0, 120.0), (12.0, 121.0), (15.0, 140.0)];
        let ramp = Ramp::through(moments.clone()).unwrap();
        assert!(moments.iter().all(|&(seconds, time)| (ramp.time_at(seconds) - time).abs() < 1e-12));
        let times = Vec::from_iter((0..20_000).map(|step| ramp.time_at(f64::from(step) * 1e-3)));
        let speeds = Vec::from_iter(times.array_windows().map(|[before, after]| (after - before) * 1e3));
        assert!(speeds.iter().all(|&speed| speed >= 0.0));
        // A jump between any two of these legs would be at least 0.25.
        assert!(speeds.array_windows().all(|[before, after]| (after - before).abs() < 0.03));
        assert_eq!(Ramp::through(vec![(4.0, 8.0)]).unwrap().time_at(1.0), 2.0);
    }
}
