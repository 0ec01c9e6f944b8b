//! Which bodies pull the others, and which are drawn with a name and a trail.

use super::params::TEST_MASS;
use super::roster::Member;
use crate::base::bodies::{Bodies, Body, Ranked};
use crate::base::error::{Error, Result};
use crate::base::params::Settings;
use crate::base::state::{self, State};
use crate::base::text;
use glam::DVec3;
use rayon::prelude::*;

/// Up to this many bodies are all prominent.
pub(crate) const FEW: usize = 100;
/// The most bodies that pull. One step of them all then takes about half a second.
pub(crate) const MOST_SOURCES: usize = 30_000;
/// Among up to this many bodies every mass pulls, since that costs little.
const MOST_WITHOUT_TEST_PARTICLES: usize = 500;
/// Test particles have at most the first share of the whole mass each, and the second together.
const LIGHT: (f64, f64) = (1e-9, 1e-4);
/// The most bodies that are prominent for their mass, and the most for having a name.
const MOST_PROMINENT: usize = 32;
/// A prominent body has over so many times the median mass, and over a share of the whole: the first beside a
/// sun, and the second among stars.
const STANDING_OUT: (f64, [f64; 2]) = (10.0, [1e-10, 0.02]);
/// The most neighbors on each side along a line that are examined as a light body's satellite.
const NEIGHBORS: usize = 64;

/// Each list has indices of bodies, in rising order.
#[derive(Clone)]
pub(super) struct Roles {
    /// The bodies that pull. The others are test particles.
    pub(super) sources: Vec<u32>,
    /// The sources that are drawn as balls. All other bodies are the *crowd*, which is drawn as points.
    pub(super) prominent: Vec<u32>,
}

impl Roles {
    pub(super) fn all(count: usize) -> Self {
        Self { sources: (0..count as u32).collect(), prominent: (0..count as u32).collect() }
    }

    pub(super) fn new(members: &[Member], bodies: &[Body], settings: &Settings, g: f64) -> Result<Self> {
        let limit =
            settings.get(&TEST_MASS).unwrap_or_else(|| test_mass(bodies.iter().map(|body| body.mass)));
        let mut pulls = Vec::from_iter(
            members.iter().zip(bodies).map(|(member, body)| member.is_prominent || body.mass > limit),
        );
        if settings.get(&TEST_MASS).is_none() {
            with_satellites(bodies, &pulls, g).into_iter().for_each(|index| pulls[index] = true);
        }
        let sources = Vec::from_iter((0..bodies.len() as u32).filter(|&index| pulls[index as usize]));
        check_sources(sources.len())?;
        Ok(Self { sources, prominent: prominent(members) })
    }

    pub(super) fn save(&self, state: &mut State) {
        state.put("few.sources", &self.sources);
    }

    pub(super) fn restore(state: &State, members: &[Member]) -> Result<Self> {
        let (sources, prominent) = (state.get::<u32>("few.sources")?.to_vec(), prominent(members));
        let is_valid = sources.is_sorted_by(|a, b| a < b)
            && sources.last().is_none_or(|&last| (last as usize) < members.len())
            && prominent.iter().all(|index| sources.binary_search(index).is_ok());
        is_valid.then_some(Self { sources, prominent }).ok_or_else(|| state::unusable("few.sources"))
    }
}

fn prominent(members: &[Member]) -> Vec<u32> {
    (0..members.len() as u32).filter(|&index| members[index as usize].is_prominent).collect()
}

fn check_sources(count: usize) -> Result<()> {
    if count > MOST_SOURCES {
        let (count, most) = (text::bodies(count), text::grouped(MOST_SOURCES as u64));
        return Err(Error::input(format!(
            "{count} have mass, and model=few takes at most {most} massive ones; raise test_mass, or use \
             model=cloud"
        )));
    }
    Ok(())
}

/// The mass up to which a body is a test particle, at `test_mass = auto`.
pub(crate) fn test_mass(masses: impl Iterator<Item = f64> + Clone) -> f64 {
    let (count, total) = masses.clone().fold((0, 0.0), |(count, total), mass| (count + 1, total + mass));
    let limit = LIGHT.0 * total;
    let light: f64 = masses.filter(|&mass| mass <= limit).sum();
    if count > MOST_WITHOUT_TEST_PARTICLES && light <= LIGHT.1 * total { limit } else { 0.0 }
}

/// The light bodies to which another is bound within their Hill radius, as in a binary asteroid. Neighbors are found
/// by sorting the bodies along one line.
fn with_satellites(bodies: &[Body], pulls: &[bool], g: f64) -> Vec<usize> {
    const LINE: DVec3 = DVec3::new(0.8, 0.48, 0.36);
    let is_light = |index: usize| !pulls[index] && bodies[index].mass > 0.0;
    let heaviest = bodies.iter().max_by(|a, b| a.mass.total_cmp(&b.mass));
    let Some(sun) = heaviest.filter(|_| (0..bodies.len()).any(is_light)) else { return Vec::new() };
    let mut order = Vec::from_iter(bodies.iter().map(|body| body.position.dot(LINE)).zip(0..));
    order.par_sort_unstable_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let has_satellite = |&rank: &usize| {
        let (along, own) = (order[rank].0, &bodies[order[rank].1]);
        let hill_radius = own.position.distance(sun.position) * (own.mass / sun.mass / 3.0).cbrt();
        let is_near = |other: &&(f64, usize)| (other.0 - along).abs() < hill_radius;
        let before = order[..rank].iter().rev().take(NEIGHBORS).take_while(is_near);
        before.chain(order[rank + 1..].iter().take(NEIGHBORS).take_while(is_near)).any(|&(_, index)| {
            let (other, distance) = (&bodies[index], bodies[index].position.distance(own.position));
            let is_bound =
                other.velocity.distance_squared(own.velocity) * distance < 2.0 * g * (own.mass + other.mass);
            0.0 < distance && distance < hill_radius && is_bound
        })
    };
    let light = (0..order.len()).into_par_iter().filter(|&rank| is_light(order[rank].1));
    light.filter(has_satellite).map(|rank| order[rank].1).collect()
}

/// The rows of a table that are prominent: all of a few, and of many those that stand out by mass or by having a name.
pub(super) fn prominent_rows(table: &Bodies, has_sun: bool) -> Vec<usize> {
    if table.len() <= FEW {
        return (0..table.len()).collect();
    }
    let mass = |row: usize| table.get(row).mass;
    let (median, total) =
        (Ranked::new((0..table.len()).map(mass)).at(0.5), (0..table.len()).map(mass).sum::<f64>());
    let least = (STANDING_OUT.0 * median).max(STANDING_OUT.1[usize::from(!has_sun)] * total);
    let mut rows = Vec::from_iter((0..table.len()).filter(|&row| mass(row) > least));
    rows.sort_by(|&a, &b| mass(b).total_cmp(&mass(a)));
    rows.truncate(MOST_PROMINENT);
    let named = Vec::from_iter((0..table.len()).filter(|&row| !table.details.names.get(row).is_empty()));
    if named.len() <= MOST_PROMINENT {
        rows.extend(named);
    }
    rows
}
