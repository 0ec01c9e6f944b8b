//! Sizing instances by the local interparticle spacing, where nothing else says how wide they are.

use super::SAMPLE;
use super::entry::{Entry, SOLID_POWER};
use crate::base::bodies::Ranked;
use crate::physics::spatial::neighbor_distances;
use crate::view::stars::{Instance, PointKind, StarLayer};
use glam::Vec3;

/// The interparticle spacing, over the distance to the eighth nearest.
const SPACING_PER_DISTANCE: f32 = 1.17;
/// Up to this many points are shown as balls.
const MOST_BALLS: usize = 2000;
/// A type with fewer bodies than this is no sample of something smooth, and its spacings count for less.
const CROWD: f32 = 600.0;

/// A glow's width, in spacings.
const GLOW_SPACINGS: f32 = 0.5;
/// A solid point's radius in spacings, up to `SPARSE` points and from five times as many. Narrow points keep the shape
/// of a sparse scan, and wide ones close the pinholes that chance leaves in a dense one.
const SOLID_SPACINGS: (f32, f32) = (0.5, 0.75);
const SPARSE: f32 = 25_000.0;
/// No glow is wider than this share of the scene's radius, and no solid point than so many usual ones.
const WIDEST_GLOW: f32 = 0.08;
const WIDEST_SOLID: f32 = 1.6;

/// Sets the size of each instance that needs one. `entries` are in the same order.
pub(super) fn resize(stars: &mut [Instance], entries: &[Entry], substance: PointKind) {
    let len =
        if substance == PointKind::Solid { stars.len() } else { stars.len().min(StarLayer::MOST_GLOWS) };
    let positions: Vec<Vec3> = stars[..len].iter().map(|star| star.position.into()).collect();
    let sizes = if substance == PointKind::Solid {
        let factors = entries.iter().map(|entry| entry.weight.powf(1.0 / SOLID_POWER as f32).min(3.0));
        solid_radii(&positions).into_iter().zip(factors).map(|(radius, factor)| radius * factor).collect()
    } else {
        glow_widths(&positions, entries)
    };
    for (star, size) in stars.iter_mut().zip(sizes) {
        *star = Instance::new(star.position.into(), star.unpacked().0, size);
    }
}

/// The width of a glow at each position. `entries` are in the same order.
pub(super) fn glow_widths(positions: &[Vec3], entries: &[Entry]) -> Vec<f32> {
    let groups: Vec<u8> = entries[..positions.len()].iter().map(|entry| entry.group).collect();
    spacings(positions, &groups)
        .into_iter()
        .map(|spacing| (GLOW_SPACINGS * spacing).min(WIDEST_GLOW))
        .collect()
}

fn solid_radii(positions: &[Vec3]) -> Vec<f32> {
    if let Some(nearest) = usual_nearest(positions) {
        return vec![0.62 * nearest; positions.len()];
    }
    let spacings = spacings(positions, &[]);
    let widest = WIDEST_SOLID
        * Ranked::new(spacings.iter().take(SAMPLE).map(|&spacing| spacing.into())).at(0.6) as f32;
    let share = (positions.len() as f32 / SPARSE).log(5.0).clamp(0.0, 1.0);
    let factor = SOLID_SPACINGS.0 + share * (SOLID_SPACINGS.1 - SOLID_SPACINGS.0);
    spacings.into_iter().map(|spacing| factor * spacing.min(widest)).collect()
}

/// The local spacing about each particle, among those of its group.
pub(super) fn spacings(positions: &[Vec3], groups: &[u8]) -> Vec<f32> {
    let (group, mut counts) =
        (|index: usize| usize::from(groups.get(index).copied().unwrap_or(0)), [0u32; 256]);
    (0..positions.len()).for_each(|index| counts[group(index)] += 1);
    let spacing = |(index, distance): (usize, f32)| {
        SPACING_PER_DISTANCE * distance * (counts[group(index)] as f32 / CROWD).min(1.0)
    };
    neighbor_distances(positions, groups).into_iter().enumerate().map(spacing).collect()
}

/// The median distance to the nearest other point, if they are few.
fn usual_nearest(positions: &[Vec3]) -> Option<f32> {
    let nearest = |own: &Vec3| {
        positions
            .iter()
            .map(|other| other.distance(*own))
            .filter(|&distance| distance > 0.0)
            .fold(1.0, f32::min)
    };
    (positions.len() <= MOST_BALLS)
        .then(|| Ranked::new(positions.iter().map(|own| nearest(own).into())).at(0.5) as f32)
}
