//! The table that `run --log` writes.

use crate::base::error::Result;
use crate::base::{files, text};
use crate::director::{DriftReading, Run};
use crate::models::Thermodynamics;
use crate::physics::ForceErrors;
use std::path::{Path, PathBuf};

const HEADER: &str =
    "step,time,count,energy,energy_drift,momentum_drift,angular_momentum_drift,virial_ratio,force_error";
/// These columns follow if the run has gas at any time.
const OF_GAS: &str = ",thermal_energy,star_formation_rate";
const OF_SPHERES: &str = ",pressure,temperature";
/// Checking the forces takes at most about this share of the time, and rows in between repeat the last result.
const CHECKING_SHARE: f64 = 0.015;

pub(super) struct Log {
    path: PathBuf,
    /// The text of each row, and its numbers for gas.
    rows: Vec<(String, Option<[f64; 2]>)>,
    last_step: Option<u64>,
    check: Option<Check>,
    /// The last reading of a room of spheres.
    room: Option<Thermodynamics>,
}

/// The last check of the forces.
#[derive(Clone, Copy)]
struct Check {
    step: u64,
    /// The cost of one check, in steps. It differs from one solver to the next, and a new solver is checked
    /// at once.
    cost: f64,
    median_error: f64,
}

impl Log {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, rows: Vec::new(), last_step: None, check: None, room: None }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a row for the present step, unless that has one.
    pub(super) fn note(&mut self, run: &Run) {
        let (model, step) = (run.model(), run.steps());
        let Some(reading) = (self.last_step != Some(step)).then(|| run.reading()).flatten() else { return };
        self.last_step = Some(step);
        self.check = model.gravity().map(|gravity| {
            let cost = ForceErrors::LIVE_SAMPLE as f64 * gravity.steps_per_exact_force();
            let is_recent =
                |last: &Check| last.cost == cost && step.abs_diff(last.step) as f64 * CHECKING_SHARE < cost;
            let anew =
                || Check { step, cost, median_error: gravity.force_errors(ForceErrors::LIVE_SAMPLE).median };
            self.check.filter(is_recent).unwrap_or_else(anew)
        });
        let force_error = self.check.map_or(f64::NAN, |check| check.median_error);

        let DriftReading { energy_drift, momentum_drift, angular_momentum_drift, virial_ratio, .. } = reading;
        let figures = [energy_drift, momentum_drift, angular_momentum_drift, virial_ratio, force_error];
        let earlier = std::mem::replace(&mut self.room, model.thermodynamics());
        let of_room =
            self.room.into_iter().flat_map(|room| [room.pressure(earlier.as_ref()), room.temperature]);
        let written =
            |figure: f64| if figure.is_finite() { text::brief(figure, 9) } else { "nan".to_owned() };
        let figures = Vec::from_iter(figures.into_iter().chain(of_room).map(written));
        let (time, energy) = (text::exact(reading.time), text::exact(reading.energy));
        let row = format!("{step},{time},{},{energy},{}", model.count(), figures.join(","));
        self.rows.push((row, reading.gas.map(|gas| [gas.thermal_energy, gas.star_formation_rate])));
    }

    pub(super) fn write(&self) -> Result<()> {
        let has_gas = self.rows.iter().any(|(_, gas)| gas.is_some());
        files::write(&self.path, |out| {
            writeln!(
                out,
                "{HEADER}{}",
                if has_gas {
                    OF_GAS
                } else if self.room.is_some() {
                    OF_SPHERES
                } else {
                    ""
                }
            )?;
            self.rows.iter().try_for_each(|(row, gas)| match gas.unwrap_or_default().map(text::exact) {
                [energy, rate] if has_gas => writeln!(out, "{row},{energy},{rate}"),
                _ => writeln!(out, "{row}"),
            })
        })
    }
}
