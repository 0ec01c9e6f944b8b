//! Coarser versions of a cloud of dots, like the mipmaps of a sparse texture.

use crate::base::color::Srgb;
use crate::view::stars::Tint;
use glam::{IVec3, Vec3};

/// The share of a level's weight that its brightest dots hold, which are the ones drawn.
const KEPT_SHARE: f32 = 0.92;

/// A pattern at each level of detail, from the coarsest.
pub(super) type Levels = Vec<Vec<Dot>>;

#[derive(Clone, Copy, Default)]
pub(super) struct Dot {
    pub(super) place: Vec3,
    pub(super) weight: f32,
    /// A standard deviation.
    pub(super) width: f32,
    /// In levels from 0 to 255.
    pub(super) color: Vec3,
}

impl Dot {
    pub(super) fn new(place: Vec3, weight: f32, width: f32, color: Srgb) -> Self {
        Self { place, weight, width, color: color.map(f32::from).into() }
    }

    pub(super) fn tint(&self) -> Tint {
        Tint { color: self.color.to_array().map(|level| level as u8), sparkle: Tint::PLAIN }
    }
}

/// Returns levels 0 to `finest`, each with a total weight of 1. In level n, the dots within a cell of 2⁻ⁿ are merged,
/// unless they are wider than that. A merged dot is at least `softness` of a cell wide, or as sharp as a star if that is 0.
pub(super) fn merged(mut dots: Vec<Dot>, finest: u32, softness: f32) -> Levels {
    let total: f32 = dots.iter().map(|dot| dot.weight).sum();
    dots.iter_mut().for_each(|dot| dot.weight /= total);
    let mut levels = Vec::new();
    for level in (0..=finest).rev() {
        let cell = 0.5f32.powi(level as i32);
        let key = |dot: &Dot| {
            // A wide dot joins only those that are as wide, in cells of its own size.
            let octave = (dot.width / cell).log2().max(0.0).ceil();
            let cell =
                (dot.place * Vec3::new(1.0, 1.0, 0.4) / (cell * octave.exp2()) + 0.5).floor().as_ivec3();
            (cell + IVec3::splat(1 << 15))
                .to_array()
                .into_iter()
                .fold(octave as u64, |key, part| key << 16 | part as u64)
        };
        let mut keyed = Vec::from_iter(dots.iter().map(|dot| (key(dot), *dot)));
        keyed.sort_by_key(|own| own.0);
        dots = keyed.chunk_by(|a, b| a.0 == b.0).map(|own| sum(own.iter().map(|own| &own.1))).collect();
        let widened = |dot: &Dot| Dot {
            width: if softness > 0.0 { dot.width.max(softness * cell) } else { 0.0 },
            ..*dot
        };
        levels.push(dots.iter().map(widened).collect());
    }
    levels.reverse();
    levels
}

/// Leaves out the many dots of each level that together hold little, and gives their weight to the others.
pub(super) fn pruned(levels: Levels) -> Levels {
    levels.into_iter().map(without_faintest).collect()
}

fn without_faintest(mut dots: Vec<Dot>) -> Vec<Dot> {
    dots.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut kept = 0.0;
    dots.retain(|dot| {
        let is_needed = kept < KEPT_SHARE;
        kept += if is_needed { dot.weight } else { 0.0 };
        is_needed
    });
    dots.iter().map(|dot| Dot { weight: dot.weight / kept, ..*dot }).collect()
}

/// One dot with the weight, center and second moment of several.
fn sum<'a>(dots: impl Iterator<Item = &'a Dot> + Clone) -> Dot {
    let weight = dots.clone().map(|dot| dot.weight).sum::<f32>().max(f32::MIN_POSITIVE);
    let mean = |of: fn(&Dot) -> Vec3| dots.clone().map(|dot| of(dot) * (dot.weight / weight)).sum::<Vec3>();
    let (place, color) = (mean(|dot| dot.place), mean(|dot| dot.color));
    let variance =
        dots.map(|dot| (dot.width.powi(2) + dot.place.distance_squared(place) / 2.0) * (dot.weight / weight));
    Dot { place, weight, width: variance.sum::<f32>().sqrt(), color }
}
