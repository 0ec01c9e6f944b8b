//! The spheres' own colors.

use super::Spheres;
use crate::base::bodies::Details;
use crate::base::color::Srgb;
use crate::base::random::Random;
use crate::physics::hard_spheres::sphere::Sphere;

const ENAMELS: [Srgb; 6] =
    [[232, 62, 72], [250, 168, 40], [36, 180, 140], [42, 118, 236], [150, 84, 226], [240, 236, 226]];

/// The color of a sphere that has been given none.
pub(super) fn enamel(id: usize) -> Srgb {
    ENAMELS[Random::new(0, 0, id as u64).below(ENAMELS.len())]
}

/// The colors of a file's spheres, from its red, green and blue or from its column of colors, if it has any.
pub(super) fn of_file(details: &Details) -> Vec<Srgb> {
    let Some(column) =
        details.extra(Spheres::COLOR.name).filter(|own| (0..own.len()).any(|row| !own.get(row).is_nan()))
    else {
        return details.colors.clone();
    };
    let unpacked = |row: usize| {
        let [_, color @ ..] = (column.get(row) as u32).to_be_bytes();
        if column.get(row).is_nan() { enamel(row) } else { color }
    };
    (0..column.len()).map(unpacked).collect()
}

/// The colors of the spheres that stay when only so many may move.
pub(super) fn kept(model: &Spheres, count: usize) -> Vec<Srgb> {
    let mut moving = 0;
    let stays = |(_, sphere): &(&Srgb, Sphere)| {
        moving += usize::from(!sphere.is_fixed());
        sphere.is_fixed() || moving <= count
    };
    model.colors.iter().zip(model.engine.spheres()).filter(stays).map(|(&color, _)| color).collect()
}
