//! A black hole, as a lens and a disk of gas that shines the more, the more gas and dust is near.

use super::SAMPLE;
use super::decorations::CARRYING;
use super::entry::Entry;
use crate::physics::particles::Particle;
use crate::view::decoration::{Decoration, Lens, Pattern};
use crate::view::stars::StarLayer;
use glam::{Mat3, Vec3};

/// The drawn Schwarzschild radius of a hole as heavy as all the rest, and the least, in the instances' units.
const RADII: (f32, f32) = (0.05, 0.002);
/// Gas counts as near within about this many drawn radii.
const FEEDING_RADII: f32 = 16.0;
/// The disk's radius in drawn radii.
const DISK_RADII: f32 = 10.0;
/// The disk's light over the square of the drawn radius, with no gas near and with much. It is half as bright as that
/// where this share of the gas is near.
const LIGHT: (f32, f32) = (12.0, 110.0);
const HALF_FED: f32 = 0.02;

/// Adds the hole with an index. `body` gives one of the `count` bodies, with its position in the instances' units.
pub(super) fn add(
    index: usize,
    (count, body): (usize, impl Fn(usize) -> Particle),
    dust: &[Entry],
    layer: &mut StarLayer,
) {
    let (hole, sampled) = (body(index), count.min(SAMPLE));
    let others: f32 = (0..sampled).filter(|&other| other != index).map(|other| body(other).mass).sum();
    let share = hole.mass / (others * count as f32 / sampled as f32 + hole.mass).max(f32::MIN_POSITIVE);
    let radius = (RADII.0 * share.sqrt()).max(RADII.1);

    let gas = &dust[..dust.partition_point(|own| (own.index as usize) < CARRYING)];
    let (near, spin) = gas.iter().fold((0.0, Vec3::ZERO), |(near, spin), own| {
        let Particle { position, velocity, .. } = body(own.index as usize);
        let nearness =
            (1.0 + position.distance_squared(hole.position) / (FEEDING_RADII * radius).powi(2)).powi(-2);
        (
            near + nearness,
            spin + nearness * (position - hole.position).cross(velocity - hole.velocity).normalize_or_zero(),
        )
    });
    // The disk leans toward the plane in which the gas comes in.
    let normal = (0.5 * spin / (near + 1.0) + Vec3::Z).normalize();
    let along = Vec3::X.reject_from(normal).normalize();
    let axes = Mat3::from_cols(along, normal.cross(along), normal) * DISK_RADII * radius;
    let fed = near / (near + HALF_FED * gas.len().max(1) as f32);
    let amount = Vec3::splat((LIGHT.0 + LIGHT.1 * fed) * radius * radius);
    layer.lenses.push(Lens { position: hole.position, radius });
    layer.decorations.push(Decoration {
        pattern: Pattern::Accretion,
        variant: 0,
        position: hole.position,
        axes,
        amount,
    });
}
