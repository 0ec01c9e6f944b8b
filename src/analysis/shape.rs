//! The distribution of the mass: in radius, and in azimuth.

use super::census::{Census, MassProfile, from_axis};
use super::{BLUE, VIOLET};
use crate::base::bodies::{Body, Species};
use crate::view::plot_panel::Curve;
use glam::{DVec2, DVec3};
use std::f64::consts::PI;

pub(super) const MASS_SHARES: [f64; 3] = [0.1, 0.5, 0.9];
const SHELLS: usize = 18;
/// A shell holds at least so many bodies.
const FEWEST: usize = 40;
/// The arms are measured in this many rings of equal mass, between these shares of it. The bar is inside them.
const ARM_RINGS: (usize, f64, f64) = (8, 0.5, 0.9);

/// Shells are as even in the logarithm as their counts allow.
fn profile<'a>(bodies: impl Iterator<Item = &'a Body>) -> Vec<[f64; 2]> {
    let bodies = MassProfile::new(bodies, DVec3::length).bodies;
    let bodies = &bodies[bodies.len().min(FEWEST / 4)..bodies.len() - bodies.len() / 100];
    let (Some(first), Some(last)) = (bodies.first(), bodies.last()) else { return Vec::new() };
    let growth = (last.0 / first.0.max(1e-4 * last.0)).powf(1.0 / SHELLS as f64);
    let (mut inner, mut mass, mut count, mut points) = (first.0, 0.0, 0, Vec::new());
    for &(radius, body) in &bodies[1..] {
        (mass, count) = (mass + body.mass, count + 1);
        if count >= FEWEST && radius > growth * inner {
            points.push([inner.midpoint(radius), mass / (4.0 / 3.0 * PI * (radius.powi(3) - inner.powi(3)))]);
            (inner, mass, count) = (radius, 0.0, 0);
        }
    }
    points
}

pub(super) fn densities(census: &Census) -> Vec<Curve> {
    let dark: Vec<&Body> =
        census.members.iter().filter(|own| own.species == Species::DarkMatter).map(|own| &own.body).collect();
    let mut curves = vec![Curve::new("visible", BLUE, profile(census.crowd()))];
    if !dark.is_empty() {
        curves.push(Curve::new("halo", VIOLET, profile(dark.into_iter())));
    }
    curves
}

pub(super) fn lagrangian_radii(census: &Census) -> [f64; 3] {
    let stars = MassProfile::new(census.crowd(), DVec3::length);
    MASS_SHARES.map(|share| stars.radius(share))
}

/// |Σ m exp(2iφ)| / Σ m, less what chance alone would give.
fn two_sidedness(ring: &[(f64, &Body)]) -> f64 {
    let (mut wave, mut mass, mut chance) = (DVec2::ZERO, f64::MIN_POSITIVE, 0.0);
    let unit = ring.first().map_or(1.0, |(_, body)| body.mass).max(1e-150);
    for (_, body) in ring {
        let (way, own) = (body.position.truncate().normalize_or_zero(), body.mass / unit);
        (wave, mass, chance) = (wave + own * way.rotate(way), mass + own, chance + own * own);
    }
    (wave.length_squared() - chance).max(0.0).sqrt() / mass
}

pub(super) fn bar_and_arms(census: &Census) -> [f64; 2] {
    let (stars, (rings, from, to)) = (MassProfile::new(census.crowd(), from_axis), ARM_RINGS);
    let edge = |ring: usize| stars.count_within(from + (to - from) * ring as f64 / rings as f64);
    let arms: f64 = (0..rings).map(|ring| two_sidedness(&stars.bodies[edge(ring)..edge(ring + 1)])).sum();
    [two_sidedness(&stars.bodies[..edge(0)]), arms / rings as f64]
}

pub(super) fn bar(census: &Census) -> f64 {
    let stars = MassProfile::new(census.crowd(), from_axis);
    two_sidedness(&stars.bodies[..stars.count_within(ARM_RINGS.1)])
}
