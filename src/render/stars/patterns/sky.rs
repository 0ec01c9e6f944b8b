//! Stars that are too faint to be bodies: those of a galaxy seen from near, and those of the sky with its far galaxies.

use super::levels::{Dot, Levels};
use crate::base::color;
use crate::base::random::Random;
use glam::{Quat, Vec3};

/// A field has no stars before this level, and then four times as many with each.
const FIRST_FIELD_LEVEL: usize = 7;
const FIELD_COUNTS: [usize; 5] = [48, 192, 768, 3072, 8192];
/// In each tile.
const SKY_STARS: usize = 320;
const SKY_GALAXIES: usize = 26;

/// Star n has a weight of about 1/n, so that the faintest of each level are equally bright on the screen.
pub(super) fn field(random: &mut Random) -> Levels {
    let star = |number: usize| {
        let place = random.normal_vector().as_vec3().clamp_length_max(2.6) * 0.5;
        let kelvin = if random.unit() < 0.3 {
            random.log_between(7000.0, 25_000.0)
        } else {
            random.log_between(3300.0, 6500.0)
        };
        Dot::new(place, 1.0 / (number as f32 + 3.0), 0.0, color::starlight(kelvin))
    };
    let stars = Vec::from_iter((0..FIELD_COUNTS[4]).map(star));
    std::iter::repeat_n(0, FIRST_FIELD_LEVEL)
        .chain(FIELD_COUNTS)
        .map(|count| stars[..count].to_vec())
        .collect()
}

/// One level, in the xy plane. A weight of 1 is a star that is plain to see.
pub(super) fn tile(random: &mut Random) -> Levels {
    let mut dots = Vec::new();
    let anywhere = |random: &mut Random| {
        Quat::from_rotation_z(random.angle() as f32) * Vec3::X * random.unit().sqrt() as f32
    };
    for _ in 0..SKY_STARS {
        let (weight, kelvin) =
            (0.012 * (random.unit() + 0.0004).powf(-0.95), random.log_between(3000.0, 11_000.0));
        dots.push(Dot::new(anywhere(random), weight as f32, 0.0, color::starlight(kelvin)));
    }
    for _ in 0..SKY_GALAXIES {
        let (center, size) = (anywhere(random), 0.005 * (random.unit() as f32 + 0.01).powf(-0.42));
        add_galaxy(center, size, &mut dots, random);
    }
    vec![dots]
}

/// One level, in the xy plane. The spikes are the diffraction by the vanes of a telescope's secondary mirror.
pub(super) fn spiked_star(_: &mut Random) -> Levels {
    const STEPS: u32 = 24;
    let mut dots = vec![Dot::new(Vec3::ZERO, 1.0, 0.0, [255; 3]), Dot::new(Vec3::ZERO, 0.25, 0.13, [255; 3])];
    for (way, step) in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
        .into_iter()
        .flat_map(|way| (2..STEPS).map(move |step| (way, step)))
    {
        let along = step as f32 / STEPS as f32;
        dots.push(Dot::new(way * along, 0.0012 * (1.0 - along).powi(2) / along, 0.0, [255; 3]));
    }
    vec![dots]
}

/// A tilted disk about a bulge. The smaller galaxies are farther, and so redder.
fn add_galaxy(center: Vec3, size: f32, dots: &mut Vec<Dot>, random: &mut Random) {
    const PARTS: usize = 22;
    let (weight, turn) = (
        16000.0 * size * size * random.log_between(0.25, 1.6) as f32,
        Quat::from_rotation_z(random.angle() as f32),
    );
    let (tilt, kelvin) = (random.between(0.1, 1.0) as f32, random.log_between(2400.0, 4800.0));
    let disk_color = color::starlight(kelvin * random.log_between(1.0, 2.2));
    dots.push(Dot::new(center, 0.3 * weight, 0.13 * size, color::starlight(kelvin)));
    for part in 0..PARTS {
        // The parts of the disk follow two arms.
        let radius = (part as f32 + 2.0) / PARTS as f32;
        let (sin, cos) = (5.5 * radius.sqrt()
            + 0.5 * random.normal() as f32
            + std::f32::consts::PI * part as f32
            + 9.0 * tilt)
            .sin_cos();
        let place = center + turn * Vec3::new(cos, sin * tilt, 0.0) * radius * size;
        dots.push(Dot::new(
            place,
            0.07 * weight * (-1.6 * radius).exp(),
            0.2 * size * tilt.sqrt(),
            disk_color,
        ));
    }
}
