//! The force pass: the acceleration by pressure and viscosity, the heating, and the limit on the time step.
//! gas_force.wgsl does the same on a GPU.

use super::density::TINY;
use super::law::{GasLaw, KERNEL_NORM};
use super::leaf::{Fluid, Motion, Rates, set_vector, vector};
use super::search::{BoxTree, SetBits};
use crate::physics::gravity::lanes::{Bits, LANES, Lanes, Vectors, all, rough_inverse_root};
use fearless_simd::prelude::*;
use glam::Vec3;

/// A step is at most this times H over the largest signal speed.
const COURANT: f32 = 0.4;
/// It is also at most this times √(H/a), and changes the density by at most this share.
const ACCELERATING: f32 = 0.3;
const COMPRESSING: f32 = 0.4;
/// The kernel's gradient is −this (1 − q)³ r / H⁵.
const GRADIENT_NORM: f32 = 20.0 * KERNEL_NORM;

#[inline(always)]
pub(super) fn solve<S: Simd>(
    simd: S,
    (leaf, rates): (usize, &mut Rates),
    (motions, fluids, tree): (&[Motion], &[Fluid], &BoxTree),
    law: &GasLaw,
    queue: &mut Vec<u32>,
) {
    let (motion, fluid, region) = (&motions[leaf], &fluids[leaf], tree.region(leaf));
    let (position, velocity) = (Vectors::load(simd, &motion.position), Vectors::load(simd, &motion.velocity));
    let (density, shear_switch) =
        (Lanes::from_slice(simd, &fluid.density), Lanes::from_slice(simd, &fluid.shear_switch));
    let (pressure_term, sound_speed) =
        (Lanes::from_slice(simd, &fluid.pressure_term), Lanes::from_slice(simd, &fluid.sound_speed));
    let (inverse_radius, gradient_scale) =
        (Lanes::from_slice(simd, &fluid.inverse_radius), Lanes::from_slice(simd, &fluid.gradient_scale));
    let (zero, one) = (all(simd, 0.0), all(simd, 1.0));
    let (mut acceleration, mut expansion, mut dissipation, mut fastest) =
        (Vectors([zero; 3]), zero, zero, zero);

    for &near in tree.leaves_near(simd, &region, true, queue) {
        let (other, its) = (&motions[near as usize], &fluids[near as usize]);
        let (places, radii) = (Vectors::load(simd, &other.position), Lanes::from_slice(simd, &its.radius));
        let has_mass = Lanes::from_slice(simd, &other.mass).simd_gt(0.0).to_bitmask() as Bits;
        for lane in SetBits(region.touches(places, places, radii) & has_mass) {
            let apart = position - Vectors::all(simd, vector(&other.position, lane));
            let squared = apart.dot_add(apart, all(simd, TINY));
            let nearness = rough_inverse_root(squared);
            let minus_distance = -squared * nearness;
            let own_rest = minus_distance.mul_add(inverse_radius, one).max(zero);
            let its_rest = minus_distance.mul_add(its.inverse_radius[lane], one).max(zero);
            let own_gradient = own_rest * own_rest * (own_rest * gradient_scale);
            let its_gradient = its_rest * its_rest * (its_rest * its.gradient_scale[lane]);
            let both_gradients = own_gradient + its_gradient;

            let parting = (velocity - Vectors::all(simd, vector(&other.velocity, lane))).dot(apart);
            let approach = (parting * nearness).min(zero);
            let signal = approach.mul_add(-3.0, sound_speed + its.sound_speed[lane]);
            fastest = both_gradients.simd_gt(zero).select(fastest.max(signal), fastest);
            // This is −4 Π times the mean of the two gradients.
            let viscous = signal
                * approach
                * (shear_switch + its.shear_switch[lane])
                * (both_gradients / (density + its.density[lane]));

            let pressure = own_gradient.mul_add(pressure_term, its_gradient * its.pressure_term[lane]);
            let (mass, parting) = (other.mass[lane], parting * other.mass[lane]);
            acceleration = apart.mul_add(viscous.mul_add(-0.25, pressure) * mass, acceleration);
            expansion = own_gradient.mul_add(parting, expansion);
            dissipation = viscous.mul_add(parting, dissipation);
        }
    }

    let acceleration = acceleration * all(simd, GRADIENT_NORM);
    let (work, friction) = (pressure_term * expansion * -GRADIENT_NORM, dissipation * (GRADIENT_NORM / 8.0));
    let frequency = (fastest * inverse_radius / COURANT)
        .max((acceleration.dot(acceleration).sqrt() * inverse_radius).sqrt() / ACCELERATING)
        .max(Lanes::from_slice(simd, &fluid.divergence).abs() / COMPRESSING);
    frequency.store_slice(&mut rates.frequency);
    let [x, y, z] = acceleration.0;
    for lane in 0..LANES {
        let kept_work = law.pressure(motion.energy[lane], fluid.density[lane], fluid.radius[lane]).kept_work;
        set_vector(&mut rates.acceleration, lane, Vec3::new(x[lane], y[lane], z[lane]));
        rates.heating[lane] = work[lane] * kept_work + friction[lane] * law.kept_heat;
        rates.cooling[lane] = work[lane] + friction[lane] - rates.heating[lane];
    }
}
