//! The softening and the units that suit a file's bodies.

use super::FEW;
use crate::bodies::{Bodies, Body, Ranked, Summary};
use crate::formats::About;
use crate::units::Units;
use glam::DVec3;

/// So many stand for all in the pull on the center, unless one is heavy.
const MOST_WEIGHED: usize = 250_000;
const NEIGHBOR_SAMPLE: usize = 1024;
/// The most that a cloud should accelerate itself, as a share of the pull on a typical body.
const CALM: f64 = 0.05;
/// Units are recognized if their G holds the bodies in orbit to within this factor.
const PLAUSIBLE_G: f64 = 20.0;

/// Bodies at rest all fall through the center, and need a wide soft spot there. Moving ones get the
/// smallest that keeps the cloud from running away with itself. `inner` and `half` are the radii
/// that hold a tenth and a half of them.
pub(super) fn center_softening(bodies: &Bodies, all: &Summary, moving: bool, [inner, half]: [f64; 2]) -> f64 {
    let few = (moving && bodies.len() > MOST_WEIGHED).then(|| bodies.miniature(MOST_WEIGHED, all.total_mass));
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
pub(super) fn true_softening(bodies: &Bodies, all: &Summary, moving: bool, [inner, half]: [f64; 2]) -> f64 {
    if bodies.len() <= FEW {
        // From rest they fall straight at each other, which no fixed step could follow unsoftened.
        return if moving { 0.0 } else { 0.02 * half };
    }
    if !bodies.masses.all(|mass| mass <= all.total_mass / 2.0) {
        return 0.01 * inner;
    }
    // Neighbors are sought among a sample, since the size of two clumps says nothing of their gaps.
    let sample = bodies.sample(NEIGHBOR_SAMPLE);
    let nearest = |body: &Body| {
        let gaps = sample.iter().map(|other| other.position.distance(body.position));
        gaps.filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min)
    };
    let gap =
        Ranked::new(sample.iter().map(nearest)).at(0.5) * (sample.len() as f64 / bodies.len() as f64).cbrt();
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

/// Those that were `asked` for, or else those that the file states, or else a guess, which `about` is told of.
pub(super) fn units(
    bodies: &Bodies,
    (all, sample): (&Summary, &[Body]),
    asked: Option<&str>,
    about: &mut About,
) -> Units {
    let (stated, has_masses) = (about.stated, !bodies.masses.is_empty());
    let own = match (stated.scales.system(has_masses, !bodies.velocities.is_empty()), stated.g) {
        // Grams and centimeters with another G are only a way of naming no units.
        (Some(units), Some(g)) if units.cgs != Some([1.0; 3]) || (g / units.g - 1.0).abs() < 0.01 => {
            Some(Units { g, ..units })
        }
        (_, Some(g)) => Some(Units { g, ..Units::NBODY }),
        (units, None) => units,
    };
    let named = Units::ALL
        .into_iter()
        .find(|units| Some(units.key) == asked && own.is_none_or(|own| own.key != units.key));
    if let Some(units) = named.or(own) {
        return units;
    }
    let is_moving = has_masses && sample.iter().any(|body| body.velocity != sample[0].velocity);
    let fitting = fitting_units(all, sample)
        .filter(|units| is_moving && !stated.is_comoving && stated.scales.agree_with(units));
    let is_of_unit_size = (all.total_mass - 1.0).abs() < 1e-4 && (all.max - all.min).max_element() < 100.0;
    let (units, reason) = match (fitting, stated.customary) {
        (Some(units), _) => (units, "the speeds suit them"),
        (None, Some(_)) if is_of_unit_size => (Units::NBODY, "the masses sum to 1"),
        (None, Some(units)) => (units, "that is the custom in this format"),
        (None, None) => match stated.scales.length_alone() {
            Some(units) => (units, "the file names only the unit of length"),
            None => (Units::NBODY, "nothing tells otherwise"),
        },
    };
    about.assumed.push(format!("The units are taken as {}, since {reason}.", units.summary));
    units
}

/// The system whose G is near the one that would hold a typical body in orbit, v² r / M.
fn fitting_units(all: &Summary, sample: &[Body]) -> Option<Units> {
    let drift = all.momentum / all.total_mass;
    let holding = |body: &Body| {
        body.velocity.distance_squared(drift) * body.position.distance(all.center_of_mass) / all.total_mass
    };
    let g = Ranked::new(sample.iter().map(holding)).at(0.5);
    Units::ALL.into_iter().find(|units| (g / units.g).ln().abs() < PLAUSIBLE_G.ln())
}
