//! Making a cloud from a file's bodies.

use super::columns::{Columns, Point};
use super::scale::{Scale, power_of_two_near};
use super::{Cloud, Solver, Style, Supply, resample};
use crate::appearance::{Appearance, ShownBodies};
use crate::base::bodies::{self, Bodies, Ranked, Summary};
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::params::Settings;
use crate::base::random::Random;
use crate::models::Purpose;
use crate::models::keys::COUNT;
use crate::view::frame::{Frame, Sampling};
use std::sync::{Arc, OnceLock};

/// A body with this share of the mass is the last to go when the count goes down.
const DOMINANT_SHARE: f64 = 0.05;
/// Bytes for each body: the two orders and the kept mass, and its styling while it is drawn.
const MORE_BYTES: (usize, usize) = (12, 50);

/// The file that a cloud is made from.
#[derive(Clone, Default)]
pub(crate) struct Original {
    pub(crate) bodies: Arc<Bodies>,
    /// That of the orbit whose period sets the default speed.
    pub(crate) turning_radius: f64,
    pub(crate) fills_a_box: bool,
    /// What it was read at.
    pub(crate) stride: u64,
}

pub(super) struct Data {
    pub(super) original: Original,
    /// `slots[row]` holds that row of the file, and `rows[slot]` is that slot's row.
    pub(super) slots: Vec<u32>,
    pub(super) rows: Vec<u32>,
    pub(super) total_mass: f64,
    appearance: OnceLock<Appearance>,
}

/// The inverse permutation, or `None` if `order` is not a permutation.
pub(super) fn inverse(order: &[u32]) -> Option<Vec<u32>> {
    let mut inverse = vec![u32::MAX; order.len()];
    for (place, &number) in order.iter().enumerate() {
        *inverse.get_mut(number as usize).filter(|old| **old == u32::MAX)? = place as u32;
    }
    Some(inverse)
}

fn bytes_each(solver: Solver, purpose: Purpose) -> u64 {
    let more = MORE_BYTES.0 + if purpose == Purpose::Pictures { MORE_BYTES.1 } else { 0 };
    (resample::bytes_each(solver, purpose) + more) as u64
}

impl Cloud {
    /// The memory that each of a file's bodies takes under the most frugal solver.
    pub(crate) fn least_bytes_each(purpose: Purpose) -> u64 {
        bytes_each(Solver::Center, purpose)
    }

    pub(crate) fn from_file(original: &Original, settings: &Settings, purpose: Purpose) -> Result<Self> {
        let &Original { ref bodies, turning_radius, stride, .. } = original;
        let len = bodies.len();
        memory::room_for_file(len as u64, bytes_each(Solver::of(settings), purpose), stride)?;
        Solver::of(settings).check_count(settings.get(&COUNT) as usize, purpose)?;
        let total_mass = Summary::of(bodies.iter()).total_mass;
        let rows = fair_order(bodies, total_mass);

        let sample: Vec<_> = rows.iter().take(super::SAMPLE).map(|&row| bodies.get(row as usize)).collect();
        let median =
            (bodies::median(&sample, |body| body.position), bodies::median(&sample, |body| body.velocity));
        // A sun is pulled from a hair's breadth away, which f32 can resolve only next to the origin.
        let sun = sample.iter().find(|body| body.mass > total_mass / 2.0);
        let (origin, drift) = sun.map_or(median, |sun| (sun.position, sun.velocity));
        let center = bodies::bulk_center(&sample);
        let radius = Some(bodies::framing_radius(&sample, center)).filter(|r| r.is_normal());
        let radius = radius.unwrap_or(turning_radius);
        let half_radius = bodies::distances(&sample, center).at(0.5).max(radius / 8.0);
        let length = power_of_two_near(half_radius);
        let orbital_speed = (settings.get(&super::G) * total_mass / length).sqrt();
        let fastest = Ranked::new(sample.iter().map(|body| body.velocity.distance(drift))).at(0.9);
        let speed = power_of_two_near(fastest.max(orbital_speed));
        let scale = Scale { origin, drift, length, speed, mass: power_of_two_near(total_mass) };

        let mut columns = Columns::default();
        columns.resize(len);
        columns.update(0..len, |slot, _| scale.internal(bodies.get(rows[slot] as usize)));
        let slots = inverse(&rows).unwrap_or_default();
        let data = Data { original: original.clone(), slots, rows, total_mass, appearance: OnceLock::new() };
        let mut cloud =
            Self { columns, ..Self::empty(Supply::Data(Box::new(data)), scale, settings, purpose) };
        let totals = cloud.columns.totals();
        if !(totals.center.is_finite() && totals.velocity.is_finite()) {
            return Err(Error::input(
                "some bodies are over 1e38 times farther or faster than the rest; remove those rows",
            ));
        }
        cloud.kept_masses = (0..len).map(|slot| cloud.columns.get(slot).mass).collect();
        cloud.shown = 0..settings.get(&COUNT) as usize;
        cloud.weigh();
        cloud.choose_device(settings);
        cloud.solve().map_err(|_| {
            Error::input("some bodies are over 1e18 times farther out than the rest; remove those rows")
        })?;
        cloud.note_balance();

        cloud.looks.styles = vec![Style::default(); len];
        cloud.looks.home_length = length;
        Ok(cloud)
    }

    /// That of a row of the file, if it is shown.
    pub(super) fn slot_of(&self, row: usize) -> Option<usize> {
        let Supply::Data(data) = &self.supply else { return None };
        Some(data.slots[row] as usize).filter(|slot| self.shown.contains(slot))
    }

    pub(super) fn portray(&self, data: &Data, sampling: &Sampling<'_>, frame: &mut Frame) {
        let (Original { bodies, fills_a_box, .. }, (lag, bend)) =
            (&data.original, self.way_back(sampling.lag));
        let now = |slot: usize| {
            let point = self.columns.get(slot);
            let curve =
                if bend == 0.0 { glam::Vec3::ZERO } else { self.field.acceleration(slot, &point) * bend };
            self.scale.world(Point { position: point.position - point.velocity * lag + curve, ..point })
        };
        let appearance = data.appearance.get_or_init(|| Appearance::new(bodies, *fills_a_box));
        appearance.paint(&ShownBodies { bodies, rows: &data.rows[self.shown.clone()], now }, sampling, frame);
        frame.center_of_mass = self.scale.world_position(self.center);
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
    let heaviest = rows.iter().map(|&row| mass(row)).fold(0.0, f64::max);
    let (mut first, rest): (Vec<u32>, Vec<u32>) =
        rows.iter().partition(|&&row| mass(row) >= heaviest.min(DOMINANT_SHARE * total_mass));
    first.extend(rest);
    first
}
