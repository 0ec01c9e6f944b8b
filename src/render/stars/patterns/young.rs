//! Young stars, and the gas that they ionize.

use super::curve;
use super::levels::{self, Dot, Levels};
use crate::base::color::{self, Srgb};
use crate::base::random::Random;
use glam::{Vec3, Vec4Swizzles};

/// Hydrogen's red line with less of its blue ones, at the rim of a shell and inside it.
const SHELL_COLORS: [Srgb; 2] = [[255, 108, 142], [255, 132, 174]];
/// The most that clusters scatter out of the plane. So the large ones are flat, and the small ones round.
const HEIGHT: f32 = 0.05;

/// Adds a star whose luminosity has a power-law tail. A few are red supergiants.
fn add_star(place: Vec3, weight: f32, dots: &mut Vec<Dot>, random: &mut Random) {
    let kelvin = if random.unit() < 0.06 { 3800.0 } else { random.log_between(11_000.0, 40_000.0) };
    dots.push(Dot::new(
        place,
        weight * (random.unit() as f32 + 0.002).powf(-0.75),
        0.0,
        color::starlight(kelvin),
    ));
}

/// Clusters within clusters (Soneira and Peebles, 1978), of uneven weights.
fn add_clusters(
    center: Vec3,
    radius: f32,
    (weight, depth): (f32, u32),
    dots: &mut Vec<Dot>,
    random: &mut Random,
) {
    if depth == 0 {
        return add_star(center, weight, dots, random);
    }
    for _ in 0..4 {
        let place = center
            + random.normal_vector().as_vec3()
                * Vec3::new(radius, 0.75 * radius, (0.75 * radius).min(HEIGHT));
        let (shrinking, share) = (random.between(0.25, 0.95) as f32, (0.35 * random.normal() as f32).exp());
        add_clusters(place, radius * shrinking, (weight * share, depth - 1), dots, random);
    }
}

pub(super) fn association(random: &mut Random) -> Levels {
    let mut dots = Vec::new();
    add_clusters(Vec3::ZERO, 0.42, (1.0, 6), &mut dots, random);
    // One of its clusters is far denser than the rest, and burns out to white.
    let (center, weight) = (
        random.normal_vector().as_vec3() * Vec3::new(0.4, 0.4, HEIGHT),
        random.log_between(2.0, 135.0) as f32,
    );
    add_clusters(center, 0.02, (weight, 3), &mut dots, random);
    levels::pruned(levels::merged(dots, 8, 0.0))
}

pub(super) fn nebula(random: &mut Random) -> Levels {
    let mut dots = Vec::new();
    add_clusters(Vec3::ZERO, 0.12, (1.0, 3), &mut dots, random);
    let stars: f32 = dots.iter().map(|dot| dot.weight).sum();
    dots.iter_mut().for_each(|dot| dot.weight *= 0.45 / stars);
    // The gas is in arcs on a few bubbles, which are brightest toward the cloud that they eat into.
    for bubble in 0..6 {
        let radius = if bubble == 0 { 0.42 } else { random.log_between(0.06, 0.3) as f32 };
        let center = random.normal_vector().as_vec3()
            * if bubble == 0 { Vec3::splat(0.1) } else { Vec3::new(0.7, 0.3, 0.3) };
        let (cloud, weight) = (random.direction().as_vec3(), radius.powf(1.1) * 0.6);
        for _ in 0..6 {
            let start = (random.direction().as_vec3() + 0.6 * cloud).normalize();
            let end = (start + 0.9 * random.direction().as_vec3()).normalize();
            let arc = curve::fractal([start, end], 0.035 / radius, [0.16, 0.4], random);
            let on_bubble = |point: Vec3| center + radius * point.lerp(point.normalize(), 0.8);
            dots.extend(arc.iter().map(|point| {
                Dot::new(on_bubble(point.xyz()), 0.2 * weight * point.w, 0.022, SHELL_COLORS[0])
            }));
        }
        dots.push(Dot::new(center + 0.5 * radius * cloud, 0.6 * weight, 0.25 * radius, SHELL_COLORS[1]));
        dots.push(Dot::new(center, 0.6 * weight, 0.75 * radius, SHELL_COLORS[1]));
    }
    levels::pruned(levels::merged(dots, 6, 0.3))
}
