//! Where the sky's tiles and its brightest stars are. All are at a distance of 1, and come from fixed seeds.

use crate::base::color;
use crate::base::random::Random;
use crate::view::decoration::{Decoration, Pattern};
use glam::{Mat3, Vec2, Vec3};
use std::sync::LazyLock;

const STREAM: u64 = 0x5c1;
const TILE_COUNT: u32 = 700;
/// In radians.
const TILE_RADIUS: f32 = 0.115;
const GOLDEN_ANGLE: f32 = 2.399_963;
const BRIGHT_STAR_COUNT: u64 = 350;
/// The light of the faintest star with spikes, in the units of a tile's weights.
const BRIGHT_STAR_LIGHT: f32 = 35.0;

/// The tiles lie on a Fibonacci lattice, and overlap about twice.
pub(super) static TILES: LazyLock<Vec<Decoration>> = LazyLock::new(|| {
    let tile = |number: u32| {
        let mut random = Random::new(0, STREAM, number.into());
        let z = 1.0 - (2 * number + 1) as f32 / TILE_COUNT as f32;
        let position = (Vec2::from_angle(GOLDEN_ANGLE * number as f32) * (1.0 - z * z).sqrt()).extend(z);
        let along = random.direction().as_vec3().reject_from(position).normalize();
        let axes = Mat3::from_cols(along, position.cross(along), position) * TILE_RADIUS;
        let amount = Vec3::splat(random.log_between(0.7, 1.3) as f32);
        Decoration { pattern: Pattern::Sky, variant: random.bits() as u16, position, axes, amount }
    };
    (0..TILE_COUNT).map(tile).collect()
});

/// The direction and the light of each star with spikes.
pub(super) static BRIGHT_STARS: LazyLock<Vec<(Vec3, Vec3)>> = LazyLock::new(|| {
    let star = |number: u64| {
        let mut random = Random::new(1, STREAM, number);
        let color = color::starlight(random.log_between(3000.0, 12_000.0))
            .map(|level| color::linear(f64::from(level) / 255.0) as f32);
        let direction = random.direction().as_vec3();
        (direction, Vec3::from(color) * BRIGHT_STAR_LIGHT * (random.unit() as f32 + 0.03).powf(-0.9))
    };
    (0..BRIGHT_STAR_COUNT).map(star).collect()
});
