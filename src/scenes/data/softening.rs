//! The softening that suits a file's bodies.

use crate::base::bodies::{Bodies, Body, Ranked, Summary};
use crate::models::point_masses::FEW;
use glam::DVec3;
use rayon::prelude::*;

/// The number of bodies that are sampled for the pull on the center. Heavy bodies are always included.
const MOST_WEIGHED: usize = 250_000;
const NEIGHBOR_SAMPLE: usize = 1024;
/// The most that a cloud should accelerate itself, as a share of the pull on a typical body.
const CALM: f64 = 0.05;

/// Bodies at rest all fall through the center, and need a wide soft spot there. Moving ones get the
/// smallest that keeps the cloud from running away with itself. `inner` and `half` are the radii
/// that hold a tenth and a half of them.
pub(super) fn for_center_pull(bodies: &Bodies, all: &Summary, moving: bool, [inner, half]: [f64; 2]) -> f64 {
    let few =
        (moving && bodies.len() > MOST_WEIGHED).then(|| bodies.subsampled(MOST_WEIGHED, all.total_mass));
    let bodies =
        few.as_ref().filter(|_| bodies.masses.all(|mass| mass < 1e-3 * all.total_mass)).unwrap_or(bodies);
    let (mut softening, widest) = (0.05 * inner, 0.15 * half);
    while softening < widest && (!moving || self_propulsion(bodies, all, softening) > CALM / half.powi(2)) {
        softening = widest.min(1.4 * softening);
    }
    softening
}

/// A third of the usual gap between neighbors, so that samples of a smooth mass do not scatter each
/// other like stars. Orbits about a sun must not feel it.
pub(super) fn for_true_gravity(bodies: &Bodies, all: &Summary, moving: bool, [inner, half]: [f64; 2]) -> f64 {
    if all.count <= FEW {
        // Bodies at rest fall straight at each other, which no fixed step could follow unsoftened.
        return if moving { 0.0 } else { 0.02 * half };
    }
    if !bodies.masses.all(|mass| mass <= all.total_mass / 2.0) {
        return 0.01 * inner;
    }
    // Neighbors are sought among a sample, since the size of two clumps says nothing of their gaps.
    let sample = bodies.sample(NEIGHBOR_SAMPLE);
    let nearest = |body: &Body| {
        let squares = sample.iter().map(|other| other.position.distance_squared(body.position));
        squares.fold(f64::INFINITY, |least, own| if own < least && own > 0.0 { own } else { least }).sqrt()
    };
    let gaps: Vec<f64> = sample.par_iter().map(nearest).collect();
    let gap = Ranked::new(gaps.into_iter()).at(0.5) * (sample.len() as f64 / all.count as f64).cbrt();
    if gap > 0.0 { gap / 3.0 } else { 0.01 * half }
}

/// The acceleration of the center of mass under center pull, over GM. It is large where a heavy body
/// sits close to that center.
fn self_propulsion(bodies: &Bodies, all: &Summary, softening: f64) -> f64 {
    let push = |body: Body| {
        let (toward, share) = (all.center_of_mass - body.position, body.mass / all.total_mass);
        share * (1.0 - share) * toward / toward.length().hypot(softening).powi(3)
    };
    bodies.fold(DVec3::default, |sum, body| sum + push(body)).into_iter().sum::<DVec3>().length()
}
