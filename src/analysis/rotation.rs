//! The rotation curve.

use super::census::{Census, ForceLaw, from_axis};
use super::{BLUE, GOLD, GREEN, PINK, RED, VIOLET, WHITE};
use crate::base::bodies::{Ranked, Species};
use crate::view::plot_panel::Curve;
use glam::{Vec2, Vec4};
use rayon::prelude::*;
use std::f32::consts::TAU;

const RINGS: usize = 20;
/// The circular speeds go on beyond the stars, for measured points there, in so many rings of twice the width.
const OUTER_RINGS: usize = 12;
/// The names of the curves that [`super::rotation_plot`] treats apart.
pub(super) const STARS: &str = "stars";
pub(super) const VISIBLE: &str = "visible mass alone";
pub(super) const ALL: &str = "all";
pub(super) const KEPLER: &str = "Kepler";
/// The pull on a ring is the mean of that on this many vectors of four places.
const QUARTERS: usize = 3;
/// The curve ends at the radius that holds this share of the stars.
const SHOWN_SHARE: f64 = 0.97;
/// A sample's bodies are heavier than the cloud's, so they are softened by at least this share of that radius.
pub(super) const LEAST_SOFTENING: f32 = 0.008;
/// A ring with fewer stars has no mean speed.
const FEWEST: usize = 5;

/// The square of the circular speed that these would give at a radius. Each is x, y, z² + ε² and mass.
fn speed_squared(sources: &[Vec4], radius: f32) -> f64 {
    let of_quarter = |quarter: usize| {
        let way = [0, 1, 2, 3]
            .map(|lane| Vec2::from_angle(TAU * (quarter + QUARTERS * lane) as f32 / (4 * QUARTERS) as f32));
        let (cos, sin) = (Vec4::from(way.map(|way| way.x)), Vec4::from(way.map(|way| way.y)));
        let pull = |source: &Vec4| {
            let (x, y) = (radius * cos - source.x, radius * sin - source.y);
            let squared = x * x + y * y + source.z;
            (x * cos + y * sin) * source.w / (squared * squared.sqrt())
        };
        sources.iter().map(pull).sum::<Vec4>().element_sum()
    };
    f64::from(radius * (0..QUARTERS).map(of_quarter).sum::<f32>() / (4 * QUARTERS) as f32)
}

/// The radius of the middle of a ring, over that of the outermost stars.
fn middle(ring: usize) -> f64 {
    (ring as f64 + 0.5 + (ring + 1).saturating_sub(RINGS) as f64) / RINGS as f64
}

/// The circular speeds of the whole and of its parts, at the middle of each ring.
fn pulled(census: &Census, law: ForceLaw, reach: f64, mass: f64) -> Vec<Curve> {
    let softening = ((law.softening / reach) as f32).max(LEAST_SOFTENING);
    let of_part = |part: Species| {
        let own = census.members.iter().filter(|own| own.species == part).map(|own| {
            let place = (own.body.position / reach).as_vec3().clamp_length_max(1e6);
            place.with_z(place.z * place.z + softening * softening).extend((own.body.mass / mass) as f32)
        });
        let sources: Vec<Vec4> = own.collect();
        let at = |ring: usize| speed_squared(&sources, middle(ring) as f32) * law.g * mass / reach;
        (!sources.is_empty()).then(|| (0..RINGS + OUTER_RINGS).into_par_iter().map(at).collect::<Vec<f64>>())
    };
    let named = [
        ("disk", BLUE, Species::Star),
        ("bulge", GOLD, Species::BulgeStar),
        ("halo", VIOLET, Species::DarkMatter),
    ];
    let mut parts: Vec<_> =
        named.into_iter().filter_map(|(name, color, part)| Some((name, color, of_part(part)?))).collect();
    let sum = |but: &str| -> Vec<f64> {
        let at = |ring: usize| parts.iter().filter(|part| part.0 != but).map(|part| part.2[ring]).sum();
        (0..RINGS + OUTER_RINGS).map(at).collect()
    };
    let sums = [(VISIBLE, RED, sum("halo")), (ALL, WHITE, sum(""))];
    parts.truncate(if parts.len() > 1 { parts.len() } else { 0 });
    parts.splice(..0, sums);
    let point = |(ring, square): (usize, f64)| [middle(ring) * reach, square.max(0.0).sqrt()];
    parts
        .into_iter()
        .map(|(name, color, squares)| Curve::new(name, color, squares.into_iter().enumerate().map(point)))
        .collect()
}

pub(super) fn curves(census: &Census) -> Vec<Curve> {
    let reach = Ranked::new(census.crowd().map(|star| from_axis(star.position))).at(SHOWN_SHARE);
    let (mass, mut rings) = (census.visible_mass(), [(0.0, 0.0, 0); RINGS]);
    if !reach.is_normal() {
        return Vec::new();
    }
    let disk = census
        .members
        .iter()
        .filter(|own| own.species == Species::Star)
        .map(|own| (from_axis(own.body.position), own.body));
    for (radius, star) in disk.filter(|(radius, _)| *radius > 0.0 && *radius < reach) {
        let (radii, speeds, count) = &mut rings[((radius / reach * RINGS as f64) as usize).min(RINGS - 1)];
        (*radii, *count) = (*radii + radius, *count + 1);
        *speeds += star.position.cross(star.velocity).z / radius;
    }
    let rings = rings.into_iter().filter(|ring| ring.2 >= FEWEST);
    let means = rings.map(|(radii, speeds, count)| [radii, speeds].map(|sum| sum / count as f64));
    let mut curves = vec![Curve::new(STARS, GREEN, means)];
    let Some(law) = census.law else { return curves };
    if !law.is_center_pull {
        curves.extend(pulled(census, law, reach, mass));
    }
    // The curve starts away from the center, where its values would dwarf the rest.
    let radii = (1..=2 * RINGS).map(|step| reach * step as f64 / (2 * RINGS) as f64);
    let fastest = curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(0.0, f64::max);
    let kepler = radii.map(|radius| [radius, (law.g * mass / radius).sqrt()]);
    let kepler = kepler.filter(|&[radius, speed]| speed < 1.3 * fastest || radius > reach / 2.0);
    curves.push(Curve::new(KEPLER, PINK, kepler));
    curves
}
