//! A curve that wanders and clumps at every scale.

use crate::base::random::Random;
use glam::{Vec3, Vec4, Vec4Swizzles};

/// Points from `start` to `end`, at most about `step` apart, by midpoint displacement (Fournier, Fussell and Carpenter,
/// 1982). Each has in `w` a density along the curve, which is lognormal and falls to 0 at the ends.
pub(super) fn fractal(
    [start, end]: [Vec3; 2],
    step: f32,
    [roughness, clumping]: [f32; 2],
    random: &mut Random,
) -> Vec<Vec4> {
    let (mut points, mut length) = (vec![start.extend(0.0), end.extend(0.0)], start.distance(end));
    while length > step {
        let middle = |pair: &[Vec4]| {
            let aside = (random.normal_vector().as_vec3() * roughness * length)
                .reject_from(pair[1].xyz() - pair[0].xyz());
            [pair[0], pair[0].midpoint(pair[1]) + aside.extend(clumping * random.normal() as f32)]
        };
        points = points.windows(2).flat_map(middle).chain([end.extend(0.0)]).collect();
        length /= 2.0;
    }
    let count = points.len() as f32;
    for (number, point) in points.iter_mut().enumerate() {
        let along = (number as f32 + 0.5) / count;
        point.w = point.w.exp() * (4.0 * along * (1.0 - along)).sqrt();
    }
    let total: f32 = points.iter().map(|point| point.w).sum();
    points.iter_mut().for_each(|point| point.w /= total);
    points
}
