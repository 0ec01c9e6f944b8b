//! A galaxy's nucleus. Softening and the width of a glow both flatten the middle of a bulge, so a cusp is drawn on it.

use super::SAMPLE;
use super::decorations::CARRYING;
use super::entry::Entry;
use crate::base::bodies::Species;
use crate::view::decoration::{Decoration, Pattern};
use glam::{Mat3, Vec3};

/// The cusp's radius, in a galaxy of the usual size.
const RADIUS: f32 = 0.08;
/// The cusp's share of the light, over the share of the bodies that are old stars within about that radius.
const CUSP_SHARE: f32 = 0.42;

/// The cusp of an object with this center, which fades if the old stars leave. `position` gives a star's position.
/// `length` is the unit that the galaxy's size is usual in, and `zoom` the instances' units in an internal length.
pub(super) fn cusp(
    (object, center): (u8, Vec3),
    (stars, position): (&[Entry], impl Fn(&Entry) -> Vec3),
    [length, zoom]: [f32; 2],
) -> Decoration {
    let (sample, radius) = (&stars[..stars.len().min(4 * SAMPLE)], RADIUS * length);
    let old = sample.iter().filter(|star| {
        star.object == object
            && matches!(star.species(), Species::Star | Species::BulgeStar)
            && (star.index as usize) < CARRYING
    });
    let near: f32 =
        old.map(|star| (1.0 + position(star).distance_squared(center) / (radius * radius)).powi(-2)).sum();
    Decoration {
        pattern: Pattern::Cusp,
        variant: object.into(),
        position: center * zoom,
        axes: Mat3::from_diagonal(Vec3::splat(radius * zoom)),
        amount: Vec3::splat(CUSP_SHARE * near / sample.len() as f32),
    }
}
