//! Making particles of a file's bodies.

use super::initial_conditions::ObjectSampler;
use super::population::{self, Population};
use super::source::{CloudSource, FileBodies, Origin};
use super::timestep::StepLimits;
use super::{SAMPLE, file_gas};
use crate::appearance;
use crate::base::bodies::{self, Bodies, Body, Ranked, Summary};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::models::Purpose;
use crate::models::keys::G;
use crate::physics::Scale;
use crate::physics::sph::GasSource;
use crate::physics::system::System;
use std::f64::consts::TAU;

/// A body with this share of the mass stands only for itself, and is the last to go when the count goes down.
pub(super) const DOMINANT_SHARE: f64 = 0.05;
/// The bytes that a file's body needs besides a particle's: for the order of the rows, and for its style while it
/// is drawn.
const MORE_BYTES: (usize, usize) = (8, 34);

pub(super) fn bytes_each(solver_bytes: usize, purpose: Purpose) -> u64 {
    let more = MORE_BYTES.0 + if purpose.is_drawn { MORE_BYTES.1 } else { 0 };
    (population::bytes_each(solver_bytes, purpose) + more) as u64
}

/// The order and the internal units that suit a file's bodies.
pub(super) struct Layout {
    rows: Vec<u32>,
    pub(super) scale: Scale,
    pub(super) gas: GasSource,
    total_mass: f64,
    radius: f64,
}

impl Layout {
    pub(super) fn of(FileBodies { bodies, turning_radius, .. }: &FileBodies, settings: &Settings) -> Self {
        let total_mass = Summary::of(bodies.iter()).total_mass;
        let rows = fair_order(bodies, total_mass);
        let sample: Vec<Body> = rows.iter().take(SAMPLE).map(|&row| bodies.get(row as usize)).collect();
        let median =
            (bodies::median(&sample, |body| body.position), bodies::median(&sample, |body| body.velocity));
        // A sun is very near the center of mass, and f32 can resolve that gap only next to the origin.
        let sun = sample.iter().find(|body| body.mass > total_mass / 2.0);
        let (origin, drift) = sun.map_or(median, |sun| (sun.position, sun.velocity));
        let center = bodies::bulk_center(&sample);
        let radius = Some(bodies::framing_radius(&sample, center)).filter(|radius| radius.is_normal());
        let radius = radius.unwrap_or(*turning_radius);
        let length = Scale::unit_near(bodies::distances(&sample, center).at(0.5).max(radius / 8.0));
        let fastest = Ranked::new(sample.iter().map(|body| body.velocity.distance(drift))).at(0.9);
        let fastest = fastest.max((settings.get(&G) * total_mass / length).sqrt());
        let speed = Scale::unit_near(fastest.max(file_gas::thermal_speed(bodies, settings)));
        let sound_speed =
            file_gas::sound_speed(bodies, settings, if fastest.is_normal() { fastest } else { speed })
                / speed;
        Self {
            rows,
            scale: Scale { origin, drift, length, speed, mass: Scale::unit_near(total_mass) },
            total_mass,
            radius,
            gas: GasSource { sound_speed, usual_density: 0.0 },
        }
    }

    pub(super) fn source(&self, file: &FileBodies, objects: ObjectSampler) -> CloudSource {
        let length = self.scale.length;
        CloudSource {
            origin: Origin::File(file.clone()),
            mass: self.total_mass,
            length,
            radius: self.radius / length,
            period: [TAU, file.turning_radius / length],
            step_limits: StepLimits::CAUTIOUS,
            objects,
            gas_share: file_gas::share(&file.bodies),
        }
    }

    /// Makes bodies of the first `count` rows in this order, and the reserve of the rest.
    pub(super) fn load(
        self,
        table: &Bodies,
        count: usize,
        population: &Population,
        system: &mut System,
    ) -> Result<()> {
        let (rows, others) = self.rows.split_at(count);
        let others = &others[..others.len().min(population.reserve_capacity(count, system.solver()))];
        for (particles, rows) in [(&mut system.bodies, rows), (&mut system.reserve, others)] {
            particles.spawn(rows.len(), |index| self.scale.internal(table.get(rows[index] as usize)));
            appearance::rows_as_attributes(table, rows, &mut particles.attributes);
        }
        let all = [population.weigh(system), system.reserve.totals()];
        if !all.iter().all(|totals| totals.center.is_finite() && totals.velocity.is_finite()) {
            return Err(Error::input(
                "some bodies are over 1e38 times farther or faster than the rest; remove those rows",
            ));
        }
        file_gas::load_energies(table, system);
        population.make_tracers(system);
        Ok(())
    }
}

/// The rows in an order where any first part is an even sample: dominant bodies, then the rest shuffled.
fn fair_order(bodies: &Bodies, total_mass: f64) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..bodies.len() as u32).collect();
    let mut random = Random::new(0, 0, 0);
    for last in (1..rows.len()).rev() {
        rows.swap(last, random.below(last + 1));
    }
    let mass = |row: u32| bodies.get(row as usize).mass;
    let heaviest = (0..rows.len() as u32).map(mass).fold(0.0, f64::max);
    // Of many that are equally the heaviest, such as the bodies of a halo, only one is put first.
    let first_heaviest = rows.iter().copied().find(|&row| mass(row) == heaviest);
    let (mut first, rest): (Vec<u32>, Vec<u32>) = rows
        .iter()
        .partition(|&&row| mass(row) >= DOMINANT_SHARE * total_mass || Some(row) == first_heaviest);
    first.extend(rest);
    first
}
