//! True gravity on a Plummer sphere: pairs per second for `direct`, and time per body for `tree`.

use super::{Figures, best_of, figure};
use crate::base::bodies::Body;
use crate::base::error::Result;
use crate::director::{Request, Run, Source};
use crate::models::Purpose;
use crate::physics::law;
use rayon::prelude::*;

const DIRECT_COUNT: usize = 20_000;
const TREE_COUNTS: [(&str, usize); 3] = [("100k", 100_000), ("1m", 1_000_000), ("10m", 10_000_000)];
/// The bodies that the plain law is timed on, and that errors are sampled from.
const SAMPLE: usize = 500;

/// Returns a run, and the seconds that its fastest force evaluation took.
fn timed(solver: &str, count: usize, repeats: usize) -> Result<(Run, f64)> {
    let request =
        Request::new("plummer", &[("device", "cpu"), ("solver", solver), ("count", &count.to_string())]);
    let run = Run::start(Source::open(request)?, Purpose::NUMBERS)?;
    let seconds = (0..repeats)
        .filter_map(|_| Some(run.model().gravity()?.time_evaluation()))
        .fold(f64::INFINITY, f64::min);
    Ok((run, seconds))
}

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let (run, seconds) = timed("direct", DIRECT_COUNT, 30)?;
    let (pairs_per_second, bodies) =
        (DIRECT_COUNT.pow(2) as f64 / seconds, run.model().bodies().collect::<Vec<Body>>());
    let plain_seconds = best_of(5, || {
        let pulls = (0..SAMPLE).into_par_iter().map(|on| law::true_pull(&bodies, on, 1.0, 0.01));
        std::hint::black_box(pulls.collect::<Vec<_>>());
        Ok(())
    })?;
    let mut figures = vec![
        figure("direct_pairs_per_second", pairs_per_second),
        figure("direct_over_plain", pairs_per_second * plain_seconds / (SAMPLE * DIRECT_COUNT) as f64),
    ];
    for (name, count) in TREE_COUNTS {
        let (run, seconds) = timed("tree", count, (6_000_000 / count).max(3))?;
        let errors = run.model().gravity().map(|gravity| gravity.force_errors(SAMPLE)).unwrap_or_default();
        figures.extend([
            figure(format!("tree_seconds_{name}"), seconds),
            figure(format!("tree_over_direct_{name}"), (count as f64).powi(2) / pairs_per_second / seconds),
            figure(format!("tree_median_error_{name}"), errors.median),
            figure(format!("tree_p99_error_{name}"), errors.p99),
        ]);
    }
    Ok(figures)
}
