//! Bodies stepped per second under center pull, and the cost of a second center.

use super::{Figures, best_of, figure};
use crate::base::bodies::Body;
use crate::base::error::Result;
use crate::director::{Request, Run, Source};
use crate::models::Purpose;
use crate::physics::law;

const COUNTS: [(&str, usize); 3] = [("200k", 200_000), ("1m", 1_000_000), ("10m", 10_000_000)];

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let mut figures = Figures::new();
    let mut last = None;
    for (name, count) in COUNTS {
        let request = Request::new("galaxy", &[("count", &count.to_string())]);
        let mut run = Run::start(Source::open(request)?, Purpose::NUMBERS)?;
        let rate = count as f64 / best_of(400_000_000 / count, || run.step())?;
        figures.push(figure(format!("bodies_per_second_{name}"), rate));
        last = Some((run, rate));
    }
    for (name, count) in COUNTS {
        let start = |scene: &str, solver: &str| {
            let request = Request::new(scene, &[("count", &count.to_string()), ("solver", solver)]);
            Run::start(Source::open(request)?, Purpose::NUMBERS)
        };
        let (mut runs, mut best) =
            ([start("galaxy", "center")?, start("collision", "restricted")?], [f64::INFINITY; 2]);
        for side in (0..200_000_000 / count).map(|turn| turn % 2) {
            best[side] = best[side].min(best_of(2, || runs[side].step())?);
        }
        figures.push(figure(format!("two_centers_over_one_{name}"), best[1] / best[0]));
    }
    if let Some((run, tuned_rate)) = last {
        let mut bodies: Vec<Body> = run.model().bodies().collect();
        let plain_seconds = best_of(4, || {
            law::center_pull_step(&mut bodies, 1.0, 0.015, 0.002);
            Ok(())
        })?;
        let plain_rate = bodies.len() as f64 / plain_seconds;
        figures.push(figure("plain_bodies_per_second_10m", plain_rate));
        figures.push(figure("tuned_over_plain", tuned_rate / plain_rate));
    }
    Ok(figures)
}
