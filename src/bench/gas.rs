//! The gas of `disk`: its density and force passes alone, and whole steps beside those with no pressure.

use super::{Figures, best_of, figure};
use crate::base::error::Result;
use crate::director::{Request, Run, Source};
use crate::models::Purpose;
use crate::models::nbody::Cloud;
use std::any::Any;

const COUNTS: [(&str, usize); 2] = [("100k", 100_000), ("1m", 1_000_000)];
/// The bodies times the steps that each figure is timed over.
const WORK: usize = 6_000_000;

fn disk(count: usize, hydro: &str) -> Result<Run> {
    let request = Request::new("disk", &[("count", &count.to_string()), ("hydro", hydro), ("device", "cpu")]);
    Run::start(Source::open(request)?, Purpose::NUMBERS)
}

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let (mut figures, mut step_seconds) = (Figures::new(), Vec::new());
    for (name, count) in COUNTS {
        let (mut runs, mut best) = ([disk(count, "true")?, disk(count, "false")?], [f64::INFINITY; 2]);
        for side in (0..2 * WORK / count).map(|turn| turn % 2) {
            best[side] = best[side].min(best_of(1, || runs[side].step())?);
        }
        step_seconds.push(best[0]);
        figures.push(figure(format!("gas_step_over_gravity_alone_{name}"), best[0] / best[1]));

        let [with_gas, _] = runs;
        let mut model = with_gas.into_model();
        if let Some(cloud) = (&mut *model as &mut dyn Any).downcast_mut::<Cloud>() {
            let system = cloud.system.get_mut();
            // This sorts the gas into leaves, and runs both passes on all of it.
            let seconds = best_of(WORK / count, || {
                system.restart_gas();
                Ok(())
            })?;
            let rate = system.gas.count() as f64 / seconds / rayon::current_num_threads() as f64;
            figures.push(figure(format!("gas_bodies_per_second_per_core_{name}"), rate));
        }
    }
    figures.push(figure("gas_step_1m_over_100k", step_seconds[1] / step_seconds[0]));
    Ok(figures)
}
