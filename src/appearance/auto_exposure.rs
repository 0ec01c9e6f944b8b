//! Meters a file's bodies once, for the scene's size and the light that it needs.

use super::SAMPLE;
use crate::base::bodies::{self, Bodies, Body, Details, Ranked, Species};
use crate::base::random::Random;
use glam::DVec3;

const PROBES: usize = 192;
/// The brightness of a crowded part of the picture, for each class.
const BRIGHTNESS: [f64; 3] = [1.7, 0.6, 0.02];
/// The share of bodies whose surroundings are less crowded than that.
const CROWDED: f64 = 0.75;
/// About the way that a scene is first looked at.
const SIGHT: DVec3 = DVec3::new(0.0, 0.866, -0.5);

/// The classes of particle. Each is exposed by itself, so that a halo does not drown its galaxy.
pub(super) const CLASSES: [Species; 3] = [Species::Star, Species::Gas, Species::DarkMatter];

/// The one of the [`CLASSES`] that a species belongs to.
pub(super) fn class(species: Species) -> Species {
    if CLASSES.contains(&species) { species } else { Species::Star }
}

/// The place of a species' class in [`CLASSES`].
pub(super) fn class_index(species: Species) -> usize {
    CLASSES.iter().position(|&class| class == species).unwrap_or(0)
}

pub(super) struct AutoExposure {
    pub(super) radius: f64,
    pub(super) fixed_center: Option<DVec3>,
    /// The center of the bodies as the file has them.
    pub(super) first_center: DVec3,
    /// For each class, the area in square radii that would hold all of it at its densest, and its share of the
    /// usual brightness. A uniform distribution gets less, since it would be a white fog at 1.
    areas: [(f64, f64); 3],
    /// The class that the view is fitted to, or `None` for all.
    pub(super) framed_class: Option<Species>,
    /// Whether each body stands only for itself.
    pub(super) is_catalog: bool,
}

/// Rows picked at random, since every hundredth of a lattice or a scan lies in a few lines.
fn some_rows(len: usize, count: usize) -> Vec<usize> {
    let pick = |part: usize| {
        let (start, end) = (part * len / count, (part + 1) * len / count);
        start + Random::new(0, 0, part as u64).below(end - start)
    };
    if len <= count { (0..len).collect() } else { (0..count).map(pick).collect() }
}

/// The center of what is seen, where a heavy body counts no more than any other.
pub(super) fn middle(sample: &[Body]) -> DVec3 {
    bodies::bulk_center(&Vec::from_iter(sample.iter().map(|body| Body { mass: 1.0, ..*body })))
}

/// For some of the points, the distances to the nearest others of these ranks.
fn distances<const N: usize>(points: &[DVec3], ranks: [usize; N]) -> Vec<[f64; N]> {
    let probe = |own: &DVec3| {
        let mut squares: Vec<f64> = points.iter().map(|other| other.distance_squared(*own)).collect();
        ranks.map(|rank| squares.select_nth_unstable_by(rank.min(points.len() - 1), f64::total_cmp).1.sqrt())
    };
    points.iter().step_by(points.len().div_ceil(PROBES).max(1)).map(probe).collect()
}

/// Whether the bodies look like a scan: points that cover a surface evenly. For a format of solid objects, it is
/// enough that they do not cluster like stars.
pub(super) fn is_solid(bodies: &Bodies, is_object: bool) -> bool {
    let points: Vec<DVec3> =
        some_rows(bodies.len(), SAMPLE).into_iter().map(|row| bodies.positions.get(row)).collect();
    let gaps = distances(&points, [4, 16]);
    let wide = Ranked::new(gaps.iter().map(|gaps| gaps[1]));
    // Four times the neighbors are twice as far on a surface, and 1.59 times in a volume.
    let is_surface = Ranked::new(gaps.iter().map(|gaps| gaps[1] / gaps[0])).at(0.5) > 1.85;
    let unevenness = wide.at(0.9) / wide.at(0.1);
    if is_object {
        unevenness < 4.0 || bodies.len() < SAMPLE
    } else {
        is_surface && unevenness < 1.8 && bodies.len() >= SAMPLE
    }
}

impl AutoExposure {
    pub(super) fn read(bodies: &Bodies, fills_a_box: bool) -> Self {
        let species = bodies.details.kinds.species();
        let mut samples: [Vec<Body>; 3] = Default::default();
        let rows = some_rows(bodies.len(), 20 * SAMPLE);
        rows.iter().for_each(|&row| samples[class_index(species(row))].push(bodies.get(row)));
        // The stars are what there is to see, unless they are only a few among the rest.
        let framed = (0..CLASSES.len()).find(|&class| 50 * samples[class].len() > rows.len() && !fills_a_box);

        let thinned = |sample: &[Body]| -> Vec<Body> {
            some_rows(sample.len(), SAMPLE).into_iter().map(|row| sample[row]).collect()
        };
        let sample = thinned(&framed.map_or_else(|| samples.concat(), |class| samples[class].clone()));

        let summary = bodies::Summary::of(sample.iter().copied());
        let fixed_center = fills_a_box.then(|| summary.min.midpoint(summary.max));
        let center = fixed_center.unwrap_or_else(|| middle(&sample));
        let radius =
            Some(bodies::framing_radius(&sample, center)).filter(|radius| radius.is_normal()).unwrap_or(1.0);
        let area = |sample: &[Body]| {
            let on_the_sky =
                |body: &Body| ((body.position - center) / radius).reject_from_normalized(SIGHT.normalize());
            let points: Vec<DVec3> = thinned(sample).iter().map(on_the_sky).collect();
            let reaches = Ranked::new(distances(&points, [16]).into_iter().map(|[reach]| reach));
            let reach = reaches.at(1.0 - CROWDED);
            if points.len() <= 32 || reach == 0.0 {
                return (0.1, 1.0);
            }
            let area = std::f64::consts::PI * reach * reach * points.len() as f64 / 16.0;
            (area.clamp(1e-4, 30.0), ((reaches.at(0.9) / reach - 1.0) / 2.5).powi(2).clamp(0.05, 1.0))
        };
        Self {
            radius,
            fixed_center,
            first_center: center,
            areas: samples.each_ref().map(|sample| area(sample)),
            framed_class: framed.map(|class| CLASSES[class]),
            is_catalog: bodies.details.extra(Details::MAGNITUDE).is_some(),
        }
    }

    /// The total light of the class with this index. One that is `alone` is as bright as stars would be.
    pub(super) fn light(&self, class: usize, alone: bool) -> f64 {
        let (area, contrast) = self.areas[class];
        area * (BRIGHTNESS[if alone { 0 } else { class }] * contrast).max(BRIGHTNESS[2])
    }
}
