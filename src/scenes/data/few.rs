//! A file's bodies as point masses.

use crate::base::bodies::{Bodies, Body};
use crate::base::error::{Error, Result};
use crate::base::params::{Group, Settings, Spec, Value};
use crate::base::text;
use crate::base::units::Units;
use crate::models::keys::{COUNT, G};
use crate::models::point_masses::{self, FEW, PointMasses, Setup};
use crate::models::{Model, Purpose};
use foldhash::HashMap;
use rayon::prelude::*;
use std::f64::consts::TAU;
use std::sync::Arc;

/// A pair is named if it turns this many times while a typical body turns once.
const TIGHT: f64 = 30_000.0;
/// Tight pairs are sought among this many bodies that pull.
const MOST_PAIRED: usize = 5000;

pub(super) fn declare(settings: Settings, bodies: &Bodies, count: Spec) -> Settings {
    let whole = Spec {
        group: Group::Unlisted,
        help: "All of the file's bodies. Only model=cloud takes fewer.",
        ..count
    };
    let (has_sun, has_crowd) = (point_masses::sun_of(bodies).is_some(), bodies.len() > FEW);
    let mut settings = if has_crowd {
        point_masses::declare_with_crowd(settings, bodies)
    } else {
        point_masses::declare(settings)
    };
    settings.set("look.orbits", Value::Flag(has_sun));
    settings.set("look.grid", Value::Flag(!has_sun && !has_crowd));
    settings.declare(&[whole])
}

pub(super) fn build(
    bodies: Arc<Bodies>,
    units: Units,
    settings: &Settings,
    purpose: Purpose,
) -> Result<Box<dyn Model>> {
    if settings.get(&COUNT) != bodies.len() as u64 {
        return Err(Error::input(point_masses::NO_COUNT));
    }
    let g = settings.get(&G);
    PointMasses::build(move |_| Ok(Setup::of_table(bodies.clone(), units, g)), settings, purpose)
}

/// Names the bodies that are listed twice, and if G is known, a pair that will slow the run.
pub(super) fn warnings(bodies: &Bodies, g: Option<f64>) -> impl Iterator<Item = String> {
    [twins(bodies), g.and_then(|g| tight_pair(bodies, g))].into_iter().flatten()
}

fn twins(bodies: &Bodies) -> Option<String> {
    let mut first_rows = HashMap::with_capacity_and_hasher(bodies.len(), Default::default());
    let twin = |(row, body): (usize, Body)| {
        let state = [body.position, body.velocity].map(|vector| (vector + 0.0).to_array().map(f64::to_bits));
        Some((*first_rows.entry(state).or_insert(row), row)).filter(|(first, _)| *first != row)
    };
    let twins: Vec<(usize, usize)> = bodies.iter().enumerate().filter_map(twin).collect();
    let &(first, later) = twins.first()?;
    let name = Some(bodies.details.names.get(later))
        .filter(|name| !name.is_empty())
        .map(|name| format!(" ({})", text::quoted(name)))
        .unwrap_or_default();
    Some(format!(
        "{} listed twice: body {} is a duplicate of body {}{name}. All are kept, and bodies at one place do not pull each other.",
        if twins.len() == 1 { "1 body is".to_owned() } else { format!("{} bodies are", twins.len()) },
        later + 1,
        first + 1,
    ))
}

fn tight_pair(table: &Bodies, g: f64) -> Option<String> {
    let bodies = Vec::from_iter(table.iter());
    let limit = point_masses::test_mass(bodies.iter().map(|body| body.mass));
    let rows = Vec::from_iter((0..bodies.len()).filter(|&row| bodies[row].mass > limit).take(MOST_PAIRED));
    let longest = TAU * point_masses::dynamical_time(&bodies, g) / TIGHT;
    let period = |first: &Body, second: &Body| {
        let (gm, distance) = (g * (first.mass + second.mass), first.position.distance(second.position));
        let axis = 1.0 / (2.0 / distance - first.velocity.distance_squared(second.velocity) / gm);
        Some(TAU * axis * (axis / gm).sqrt()).filter(|&period| 0.0 < period && period < longest)
    };
    // No pair that is tight enough can be farther apart than twice the axis of the heaviest possible one.
    let heaviest = bodies.iter().map(|body| body.mass).fold(0.0, f64::max);
    let reach_squared = (2.0 * (2.0 * g * heaviest * (longest / TAU).powi(2)).cbrt()).powi(2);
    let (bodies, rows) = (&bodies, &rows);
    let pairs = (0..rows.len()).into_par_iter().flat_map_iter(|later| {
        let second = &bodies[rows[later]];
        let near = rows[..later]
            .iter()
            .filter(move |&&row| bodies[row].position.distance_squared(second.position) < reach_squared);
        near.filter_map(move |&row| Some((period(&bodies[row], second)?, row + 1, rows[later] + 1)))
    });
    let (period, first, second) =
        pairs.min_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))))?;
    Some(format!(
        "bodies {first} and {second} circle each other with a period of {}, which slows the run. If their orbit does not \
         matter, merge them into one body.",
        text::brief(period, 3)
    ))
}
