//! Dust, as threads that branch. Each has a dark core in a wider, translucent sheath.

use super::curve;
use super::levels::{self, Dot, Levels};
use crate::base::random::Random;
use glam::{Quat, Vec3, Vec4Swizzles};

const FINEST_LEVEL: u32 = 8;
const STEP: f32 = 1.0 / 256.0;
/// The main threads trail by this angle, in radians, as spiral arms do.
const PITCH: f32 = 0.33;
const SHORTEST: f32 = 0.07;

pub(super) fn web(random: &mut Random) -> Levels {
    let mut dots = Vec::new();
    let way = Quat::from_rotation_z(-PITCH + 0.16 * random.normal() as f32) * Vec3::X;
    add_thread([-way, way], 1.0, &mut dots, random);
    levels::pruned(levels::merged(dots, FINEST_LEVEL, 0.36))
}

fn add_thread(ends: [Vec3; 2], weight: f32, dots: &mut Vec<Dot>, random: &mut Random) {
    let (points, length) = (curve::fractal(ends, STEP, [0.09, 0.5], random), ends[0].distance(ends[1]));
    // The core is as wide as it is dense, so that it has knots.
    let usual = 1.0 / points.len() as f32;
    let core = 0.008 * length.sqrt();
    dots.extend(points.iter().map(|point| {
        Dot::new(point.xyz(), weight * point.w, (core * (point.w / usual).sqrt()).max(0.6 * STEP), [255; 3])
    }));
    // The sheath is clumps of every width, which lie mostly on one side.
    let side = (ends[1] - ends[0]).cross(Vec3::Z).normalize() * if random.unit() < 0.5 { 1.0 } else { -1.0 };
    let widths = (1..).map(|octave| STEP * 2f32.powi(octave)).take_while(|&width| width < 0.1 * length);
    for width in widths {
        let share = 0.85 * (width / (0.03 * length)).powf(0.6);
        for part in points.chunks((width / STEP) as usize) {
            let own = share
                * weight
                * part.iter().map(|point| point.w).sum::<f32>()
                * (0.8 * random.normal() as f32).exp();
            let offset = (random.normal_vector().as_vec3() + 0.7 * side) * (1.2 * width + 0.01 * length);
            dots.push(Dot::new(part[part.len() / 2].xyz() + offset, own, width, [255; 3]));
        }
    }
    for _ in 0..if length > 1.0 { 6 } else { 3 } {
        let shorter = random.log_between(0.18, 0.5) as f32;
        if length * shorter > SHORTEST {
            // Most branches are feathers, which lean across the thread the way that shear would turn them.
            let lean = random.between(0.2, 0.7) as f32 * if random.unit() < 0.75 { -1.0 } else { 0.7 };
            let way = Quat::from_rotation_z(lean)
                * (ends[1] - ends[0])
                * shorter
                * if random.unit() < 0.5 { 1.0 } else { -1.0 };
            let start = points[random.below(points.len())].xyz() - 0.1 * way;
            let rise = Vec3::Z * way.length() * 0.6 * random.normal() as f32;
            add_thread([start, start + way + rise], weight * shorter.powf(1.5), dots, random);
        }
    }
}
