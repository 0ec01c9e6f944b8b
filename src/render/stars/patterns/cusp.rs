//! The middle of a bulge, where the light goes on rising to a nucleus, with the giant stars in it.

use super::levels::{Dot, Levels};
use crate::base::color;
use crate::base::random::Random;
use glam::Vec3;

/// The glow is this many Gaussians, each half as wide as the last. The light of each is in proportion to its width,
/// so that the surface brightness falls with about the inverse of the radius, as de Vaucouleurs' law does there.
const OCTAVES: i32 = 8;
/// The number of stars in each level.
const STAR_COUNTS: [usize; 10] = [0, 0, 0, 0, 0, 0, 150, 900, 3000, 6000];

pub(super) fn cusp(random: &mut Random) -> Levels {
    let glow = (0..OCTAVES).map(|octave| {
        let width = 0.5f32.powi(octave);
        let color = color::photographed(color::blackbody(4500.0 + 250.0 * f64::from(octave)));
        Dot::new(Vec3::ZERO, 0.5 * width, 0.6 * width, color)
    });
    let stars = (0..STAR_COUNTS[STAR_COUNTS.len() - 1]).map(|number| {
        let place = random.normal_vector().as_vec3() * random.log_between(0.06, 0.9) as f32;
        let kelvin = if random.unit() < 0.1 { 12_000.0 } else { random.log_between(3500.0, 6000.0) };
        Dot::new(place, 0.003 * (number as f32 + 10.0).powf(-0.8), 0.0, color::starlight(kelvin))
    });
    let dots = Vec::from_iter(glow.chain(stars));
    STAR_COUNTS.map(|count| dots[..OCTAVES as usize + count].to_vec()).into()
}
