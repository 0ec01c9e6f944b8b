//! The choices of `look.color` that need more than a body's own numbers: its object, the density around it, and its age.

use super::color_scale::ColorScale;
use super::entry::Entry;
use super::file_galaxies::FileGalaxies;
use super::params::{self, COLOR};
use super::quantity::Quantity;
use super::snapshot::{ParticleAt, Snapshot};
use crate::base::bodies::{Details, Species};
use crate::base::params::Settings;
use crate::physics::spatial::neighbor_distances;
use crate::physics::sph::BIRTH_TIME;
use crate::view::frame::{Legend, Sampling};
use crate::view::look;
use crate::view::stars::Tint;
use rayon::prelude::*;
use std::f64::consts::PI;

/// The choice, unless it is another one or names a column of the file.
pub(super) fn chosen(settings: &Settings, snapshot: &Snapshot<'_, impl ParticleAt>) -> Option<&'static str> {
    let is_column = || Quantity::chosen(&COLOR, settings, snapshot.table).is_some();
    Some(settings.get(&COLOR)).filter(|name| look::DERIVED_COLORS.contains(name) && !is_column())
}

/// Gives the stars their colors, and returns the legend if any has a value. `zoom` is the instances' units in an internal
/// length.
pub(super) fn apply(
    stars: &mut [Entry],
    snapshot: &Snapshot<'_, impl ParticleAt>,
    sampling: &Sampling<'_>,
    zoom: f32,
) -> Option<Legend> {
    let quantity = match chosen(sampling.settings, snapshot)? {
        "density" => Quantity::Density,
        "age" => Quantity::Age,
        _ => {
            if snapshot.table.is_some() {
                FileGalaxies::find(stars, snapshot, zoom);
            }
            stars.par_iter_mut().for_each(|star| {
                star.tint = Tint { color: params::nth_tint(star.object.into()), sparkle: Tint::PLAIN }
            });
            return None;
        }
    };
    let values = if quantity == Quantity::Density {
        densities(stars, snapshot, zoom)
    } else {
        ages(stars, snapshot, sampling.time)
    };
    let is_known = values.iter().any(|value| value.is_finite());
    let scale = ColorScale::of_values(quantity, values.iter().copied(), sampling, snapshot.table.is_some());
    stars
        .par_iter_mut()
        .zip(values)
        .for_each(|(star, value)| star.tint = scale.tint_of_value(star.tint, value));
    is_known.then_some(scale.legend)
}

/// The mass in a unit of volume, from the distance to the eighth nearest body of the same group.
fn densities(stars: &[Entry], snapshot: &Snapshot<'_, impl ParticleAt>, zoom: f32) -> Vec<f64> {
    let positions =
        Vec::from_iter(stars.iter().map(|star| (snapshot.particle)(star.index as usize).position * zoom));
    let distances = neighbor_distances(&positions, &Vec::from_iter(stars.iter().map(|star| star.group)));
    let unit = snapshot.scale.length / f64::from(zoom);
    let density = |(star, distance): (&Entry, f32)| {
        8.0 * snapshot.body(star.index as usize).mass
            / (4.0 / 3.0 * PI * (f64::from(distance) * unit).powi(3))
    };
    stars.iter().zip(distances).map(density).collect()
}

/// The time since each star formed, in this run or as its file says. It is NaN for the others.
fn ages(stars: &[Entry], snapshot: &Snapshot<'_, impl ParticleAt>, time: f64) -> Vec<f64> {
    let (births, species, row) =
        (snapshot.attributes.get(&BIRTH_TIME), snapshot.attributes.species(), snapshot.rows());
    let stated = snapshot.table.and_then(|table| table.details.extra(Details::BIRTH_TIME));
    let birth = |index: usize| match species(index) {
        Species::FormedStar => births.get(index).copied(),
        Species::Gas => None,
        _ => stated.zip(row(index)).map(|(all, row)| all.get(row)),
    };
    stars
        .iter()
        .map(|star| {
            birth(star.index as usize).map_or(f64::NAN, |birth| (time - birth).clamp(0.0, f64::INFINITY))
        })
        .collect()
}
