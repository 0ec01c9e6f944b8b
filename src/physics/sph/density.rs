//! The density pass: each particle's kernel radius and density, and the divergence and curl of the velocity.
//! gas_density.wgsl does the same on a GPU.

use super::law::{GasLaw, KERNEL_NORM};
use super::leaf::{Fluid, Motion, vector};
use super::search::{BoxTree, Region, SetBits};
use crate::physics::gravity::lanes::{Bits, LANES, Lanes, Vectors, all, rough_inverse_root};
use fearless_simd::prelude::*;

/// This is added to squared distances, so that a particle's distance from itself has an inverse.
pub(super) const TINY: f32 = 1e-30;
/// The volume of the kernel's support, times the kernel's central value.
const SELF_WEIGHT: f32 = 14.0;
/// A radius is accepted when the number of neighbors is within this share of the one wanted. A last Newton step then
/// corrects the radius and the density to first order, with no further pass.
const TOLERANCE: f32 = 0.1;
const MOST_PASSES: usize = 40;
/// A particle with next to no neighbors would have a boundless correction.
const MOST_CORRECTION: f32 = 4.0;

/// Sums over the neighbors, with w = (1 − q)⁴ (1 + 4q) and its slope s = q² (1 − q)³ = −(q/20) dw/dq.
struct Sums<S: Simd> {
    /// Σ w and Σ s
    number: [Lanes<S>; 2],
    /// Σ m w and Σ m s
    mass: [Lanes<S>; 2],
    /// Σ m (1 − q)³ v·r, and the same with v × r.
    divergence: Lanes<S>,
    curl: Vectors<S>,
}

#[inline(always)]
fn sum<S: Simd>(
    own: &Motion,
    radius: Lanes<S>,
    region: &Region,
    leaves: &[u32],
    motions: &[Motion],
) -> Sums<S> {
    let (simd, zero) = (radius.simd, all(radius.simd, 0.0));
    let (position, velocity) = (Vectors::load(simd, &own.position), Vectors::load(simd, &own.velocity));
    let (inverse_radius, one) = (all(simd, 1.0) / radius, all(simd, 1.0));
    let mut sums = Sums { number: [zero; 2], mass: [zero; 2], divergence: zero, curl: Vectors([zero; 3]) };
    for &leaf in leaves {
        let other = &motions[leaf as usize];
        let places = Vectors::load(simd, &other.position);
        let has_mass = Lanes::from_slice(simd, &other.mass).simd_gt(0.0).to_bitmask() as Bits;
        for lane in SetBits(region.touches(places, places, zero) & has_mass) {
            let apart = position - Vectors::all(simd, vector(&other.position, lane));
            let squared = apart.dot_add(apart, all(simd, TINY));
            let q = (squared * inverse_radius * rough_inverse_root(squared)).min(one);
            let (rest, mass) = (one - q, all(simd, other.mass[lane]));
            let cube = rest * rest * rest;
            let (weight, slope) = (cube * rest * q.mul_add(4.0, one), cube * (q * q));
            sums.number = [sums.number[0] + weight, sums.number[1] + slope];
            sums.mass = [weight.mul_add(mass, sums.mass[0]), slope.mul_add(mass, sums.mass[1])];
            let relative = (velocity - Vectors::all(simd, vector(&other.velocity, lane))) * (cube * mass);
            sums.divergence = relative.dot_add(apart, sums.divergence);
            sums.curl = relative.cross_add(apart, sums.curl);
        }
    }
    sums
}

/// Finds the radii by Newton's method on the number of neighbors, from those in `fluid`, and falls back on bisection.
#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    (leaf, fluid): (usize, &mut Fluid),
    (motions, tree): (&[Motion], &BoxTree),
    law: &GasLaw,
    queue: &mut Vec<u32>,
) {
    let (own, mut region, one) = (&motions[leaf], tree.region(leaf), all(simd, 1.0));
    let mut radius = Lanes::from_slice(simd, &fluid.radius).max(law.least_radius).min(law.most_radius);
    let (mut low, mut high) = (all(simd, 0.0), all(simd, f32::MAX));
    for pass in 1.. {
        region.reach = radius.reduce_max();
        let sums = sum(own, radius, &region, tree.leaves_near(simd, &region, false, queue), motions);
        let found = sums.number[0] * SELF_WEIGHT;
        // The lack is about ln(wanted/found), and the slope is that of ln(found) against ln H.
        let lack = (-found + law.neighbors) * 2.0 / (found + law.neighbors);
        let change = (lack * sums.number[0] / (sums.number[1] * 20.0).max(1e-6)).max(-0.7).min(0.7);
        let newton = (radius * change.mul_add(change.mul_add(0.5, one), one))
            .max(law.least_radius)
            .min(law.most_radius);
        let is_near = lack.abs().simd_lt(TOLERANCE) & change.abs().simd_lt(TOLERANCE);
        if (is_near | newton.simd_eq(radius)).all_true() || pass == MOST_PASSES {
            let is_free = is_near & newton.simd_gt(law.least_radius) & newton.simd_lt(law.most_radius);
            let [found, settled] =
                [is_free.select(all(simd, law.neighbors), found), is_free.select(newton, radius)];
            let mean_mass = sums.mass[0] / sums.number[0];
            let density = mean_mass * found * (KERNEL_NORM / SELF_WEIGHT) / (settled * settled * settled);
            let correction = is_free.select((sums.mass[0] * 0.15 / sums.mass[1]).min(MOST_CORRECTION), one);
            let per_sum = all(simd, 20.0) / (sums.mass[0] * radius * radius);
            let (divergence, curl) = (sums.divergence * per_sum, sums.curl * per_sum);
            settled.store_slice(&mut fluid.radius);
            density.store_slice(&mut fluid.density);
            correction.store_slice(&mut fluid.correction);
            (divergence * correction).store_slice(&mut fluid.divergence);
            fluid.derive(&own.energy, law);
            let noise = (Lanes::from_slice(simd, &fluid.sound_speed) / settled).mul_add(1e-4, TINY);
            let shear_switch = divergence.abs() / (divergence.abs() + curl.dot(curl).sqrt() + noise);
            return shear_switch.store_slice(&mut fluid.shear_switch[..LANES]);
        }
        let is_short = lack.simd_gt(0.0);
        (low, high) = (is_short.select(radius, low), is_short.select(high, radius));
        let is_bracketed = (newton.simd_gt(low) & newton.simd_lt(high)) | newton.simd_eq(radius);
        radius = is_bracketed.select(newton, (low + high) * 0.5);
    }
}
