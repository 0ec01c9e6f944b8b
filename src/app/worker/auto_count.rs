//! Choosing a count for a scene under true gravity that this machine can keep up with.

use crate::base::error::Result;
use crate::base::text;
use crate::director::{Request, Run, Source};
use crate::gpu::compute::Accelerator;
use crate::models::Purpose;
use crate::models::keys::COUNT;
use crate::scenes;
use std::time::Instant;

/// Fewer bodies than this cost as much, because the reserve makes up the difference.
const LEAST_COUNT: u64 = 20_000;
/// The share of the time that the steps may take at first, where a GPU draws and where the processor must. Steps get
/// slower as a nucleus grows dense.
const LOAD: [f64; 2] = [0.7, 0.27];
const TIMED_STEPS: usize = 4;

/// Adds a count to a request for a built-in scene that names none, if the scene's own is too many. Takes and saved runs
/// then record it like one that the user chose.
pub(crate) fn with_count(request: Request) -> Request {
    let has_hardware = || Accelerator::shared().hardware().is_some();
    // An error is left for the opening itself to report.
    let trial = || SpeedTrial::of(&request, has_hardware).ok().flatten();
    match trial().and_then(|trial| trial.count(LOAD[usize::from(!has_hardware())])) {
        Some(count) => at_count(request, count),
        None => request,
    }
}

fn at_count(mut request: Request, count: u64) -> Request {
    request.set.push((COUNT.spec.key.to_owned(), count.to_string()));
    request
}

struct SpeedTrial {
    default_count: u64,
    /// The seconds of stepping that one body needs for each second on screen.
    load_each: f64,
}

impl SpeedTrial {
    /// Returns `None` where the count is not ours to choose. A GPU is timed at the full count, since it is slow at few.
    fn of(request: &Request, has_hardware: impl Fn() -> bool) -> Result<Option<Self>> {
        let is_scene = request.name.to_str().and_then(scenes::find).is_some();
        if !is_scene || request.set.iter().any(|(key, _)| key == COUNT.spec.key) {
            return Ok(None);
        }
        let source = Source::open(request.clone())?;
        let Some(default_count) = source.sampled_count().filter(|&count| count > LEAST_COUNT) else {
            return Ok(None);
        };
        let count = if has_hardware() { default_count } else { LEAST_COUNT };
        let mut run = Run::start(Source::open(at_count(request.clone(), count))?, Purpose::NUMBERS)?;
        let mut load = f64::INFINITY;
        for _ in 0..TIMED_STEPS {
            let start = Instant::now();
            // A step of a comparison is a step of one side.
            for _ in 0..run.sides().count() {
                run.step()?;
            }
            run.model().gravity().inspect(|gravity| gravity.wait());
            load = load.min(start.elapsed().as_secs_f64() * run.speed() / run.dt());
        }
        Ok(Some(Self { default_count, load_each: load / count as f64 }))
    }

    /// The count that makes this load, if that is fewer than the default.
    fn count(&self, load: f64) -> Option<u64> {
        let count = (text::rounded(load / self.load_each, 2) as u64).max(LEAST_COUNT);
        (count < self.default_count).then_some(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_what_fits_the_time_between_the_reserve_and_the_default() {
        let count = |load_each| SpeedTrial { default_count: 150_000, load_each }.count(0.5);
        assert_eq!([1e-6, 1.2e-5, 1.0].map(count), [None, Some(42_000), Some(20_000)]);
    }

    #[test]
    fn only_a_scene_under_true_gravity_with_no_count_given_is_timed() {
        let is_timed = |name, set| SpeedTrial::of(&Request::new(name, set), || false).unwrap().is_some();
        assert!(is_timed("disk", &[]) && is_timed("galaxy", &[("solver", "tree")]));
        assert!(!is_timed("disk", &[("count", "150000")]) && !is_timed("disk", &[("solver", "center")]));
        assert!(!is_timed("galaxy", &[]) && !is_timed("spheres", &[]) && !is_timed("asteroids", &[]));
        assert!(!is_timed("a.csv", &[]));
    }
}
