//! The adaptive integrator beside RK4, at a step that brings that near round-off too, and beside Hermite.

use super::{Figures, best_of, figure};
use crate::base::error::Result;
use crate::director::{Request, Run, Source};
use crate::models::Purpose;

/// RK4's step is halved until it holds the energy to this.
const GOAL: f64 = 1e-12;

/// The seconds that a run takes, and its relative error of energy.
fn timed(scene: &str, set: &[(&str, &str)], until: f64, repeats: usize) -> Result<(f64, f64)> {
    let mut error = 0.0;
    let seconds = best_of(repeats, || {
        let mut run = Run::start(Source::open(Request::new(scene, set))?, Purpose::NUMBERS)?;
        let first = run.model().conserved().energy;
        while run.time() < until {
            run.step_toward(until)?;
        }
        error = (run.model().conserved().energy / first - 1.0).abs();
        Ok(())
    })?;
    Ok((seconds, error))
}

pub(super) fn run(_adapter: Option<&str>) -> Result<Figures> {
    let (seconds, error) = timed("pythagorean", &[], 70.0, 20)?;
    let mut figures = vec![figure("pythagorean_seconds", seconds), figure("pythagorean_energy_error", error)];
    for (name, scene, until, first_dt) in
        [("solar", "solar-system", 36_525.0, 0.4), ("pendulum", "pendulum", 1000.0, 0.004)]
    {
        let (seconds, error) = timed(scene, &[], until, 5)?;
        let mut plain = (f64::NAN, f64::INFINITY);
        for dt in (0..6).map(|halvings| first_dt / f64::from(1 << halvings)) {
            if plain.1 > GOAL {
                plain = timed(scene, &[("integrator", "rk4"), ("dt", &dt.to_string())], until, 1)?;
            }
        }
        figures.extend([
            figure(format!("{name}_seconds"), seconds),
            figure(format!("{name}_energy_error"), error),
            figure(format!("{name}_rk4_energy_error"), plain.1),
            figure(format!("{name}_adaptive_over_rk4"), plain.0 / seconds),
        ]);
    }
    // A year of asteroids, by block time steps and by one step for all.
    let year =
        |integrator: &str| timed("asteroids", &[("count", "20000"), ("integrator", integrator)], 365.25, 3);
    let (hermite, adaptive) = (year("hermite")?.0, year("adaptive")?.0);
    figures.extend([
        figure("asteroids_seconds", hermite),
        figure("asteroids_hermite_over_adaptive", adaptive / hermite),
    ]);
    Ok(figures)
}
