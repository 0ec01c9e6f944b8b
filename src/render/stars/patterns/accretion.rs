//! The gas around a black hole: a thin disk of unit radius that is hottest at its inner edge.

use super::levels::{self, Dot, Levels};
use crate::base::color;
use crate::base::random::Random;
use glam::Vec3;
use std::f32::consts::TAU;

/// The innermost stable orbit is three Schwarzschild radii out, and the disk ends at ten.
const INNER_EDGE: f32 = 0.3;
const FINEST_LEVEL: u32 = 7;

pub(super) fn disk(random: &mut Random) -> Levels {
    let (step, mut dots) = (0.5f32.powi(FINEST_LEVEL as i32), Vec::new());
    for radius in (0..).map(|ring| INNER_EDGE + 1.3 * step * ring as f32).take_while(|&radius| radius < 1.0) {
        let inner = INNER_EDGE / radius;
        let brightness = inner.powi(3)
            * (1.02 - inner).sqrt()
            * (1.0 - radius * radius).powi(3)
            * (0.3 * random.normal() as f32).exp();
        let (color, count) =
            (color::blackbody((7000.0 * inner.powf(0.85)).into()), (TAU * radius / (1.3 * step)) as usize);
        let phases = [random.angle() as f32, random.angle() as f32];
        dots.extend((0..count).map(|number| {
            let angle = TAU * number as f32 / count as f32;
            let streaks = 1.0 + 0.3 * (2.0 * angle + phases[0]).sin() + 0.2 * (5.0 * angle + phases[1]).sin();
            Dot::new(
                radius * Vec3::new(angle.cos(), angle.sin(), 0.0),
                brightness * streaks,
                0.8 * step,
                color,
            )
        }));
    }
    levels::merged(dots, FINEST_LEVEL, 0.5)
}
