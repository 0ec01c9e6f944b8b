//! The block time steps of the leaves, in the ticks of [`block_steps`](crate::physics::block_steps).
//! gas_steps.wgsl does the same on a GPU.
//!
//! A leaf takes kick-drift-kick steps that suit its fastest particle. So that a shock cannot run into gas that is in
//! the middle of a long step, a leaf's step is limited by those of its neighbors, and is cut short if that limit falls
//! (Saitoh and Makino, arXiv:0808.0773).

use super::law::GasLaw;
use super::leaf::{Fluid, Interval, Kicked, Motion, Rates, set_vector, vector};
use crate::physics::block_steps::{TICKS, longest_at};
use crate::physics::particles::LANES;
use glam::Vec3;

/// A leaf's step is at most this many times as long as a neighbor's, and as those of its bodies under gravity.
pub(super) const NEIGHBOR_RATIO: u32 = 4;
/// A kick or a prediction leaves at least this share of the internal energy.
const LEAST_ENERGY: f32 = 0.25;

/// The ticks in the step that a leaf would begin at `tick`. It is 0 if even one tick is far too long, or if a
/// force has overflowed.
pub(super) fn wanted_ticks(rates: &Rates, kicked: &Kicked, tick: u32, tick_time: f32) -> u32 {
    let allowed = (rates.frequency.into_iter().fold(0.0, f32::max) * tick_time).recip();
    let is_finite = rates.acceleration.as_flattened().iter().fold(true, |all, own| all & own.is_finite());
    let longest = longest_at(tick).min(NEIGHBOR_RATIO * kicked.gravity_ticks);
    if allowed < 0.5 || !is_finite { 0 } else { 1 << (allowed as u32).clamp(1, longest).ilog2() }
}

/// Kicks for half of so many ticks, which may be negative.
#[inline(always)]
pub(super) fn half_kick(kicked: &mut Kicked, motion: &Motion, rates: &Rates, ticks: i32, tick_time: f32) {
    let time = ticks as f32 * tick_time / 2.0;
    for (velocity, acceleration) in
        kicked.velocity.as_flattened_mut().iter_mut().zip(rates.acceleration.as_flattened())
    {
        *velocity += acceleration * time;
    }
    for (energy, heating) in kicked.energy.iter_mut().zip(rates.heating) {
        *energy = (*energy + heating * time).max(*energy * LEAST_ENERGY);
    }
    let cooling: f32 = motion.mass.iter().zip(rates.cooling).map(|(mass, cooling)| mass * cooling).sum();
    kicked.radiated += f64::from(cooling * time);
}

/// Gives a leaf whose step ends at `tick` a new one of at most `limit` ticks, or ends a longer step that is under way at
/// the next multiple of the limit. Returns the ticks to kick for.
pub(super) fn reschedule(interval: &mut Interval, tick: u32, limit: u32) -> i32 {
    let (old_end, end) = (interval.end, (tick / limit + 1) * limit);
    *interval = if old_end == tick {
        Interval { begin: tick, end }
    } else {
        Interval { end: end.min(old_end), ..*interval }
    };
    debug_assert!(interval.end <= TICKS);
    interval.end as i32 - old_end as i32
}

/// Takes a body's `velocity`, which gravity may have kicked at the present `tick`, for a step of so many `ticks`.
///
/// The predicted velocities spread each such kick over its step. A kick as it is would be a sudden compression, and
/// the viscosity would turn that into heat.
#[inline(always)]
pub(super) fn receive_kick(
    (motion, kicked): (&mut Motion, &mut Kicked),
    lane: usize,
    velocity: Vec3,
    [tick, ticks]: [f32; 2],
) {
    let (kick, past) = (velocity - vector(&kicked.velocity, lane), tick - kicked.gravity_middle[lane]);
    if kick != Vec3::ZERO {
        let pull = kick / (past + ticks / 2.0).max(0.5);
        let predicted = vector(&motion.velocity, lane) + (pull - vector(&kicked.pull, lane)) * past;
        set_vector(&mut motion.velocity, lane, predicted);
        set_vector(&mut kicked.velocity, lane, velocity);
        set_vector(&mut kicked.pull, lane, pull);
        kicked.gravity_middle[lane] = tick + ticks / 2.0;
    }
}

/// Drifts a leaf between two ticks, and predicts the rest of its state.
#[inline(always)]
pub(super) fn drift(
    (motion, fluid): (&mut Motion, &mut Fluid),
    (rates, kicked): (&Rates, &Kicked),
    [from, to]: [u32; 2],
    tick_time: f32,
    law: &GasLaw,
) {
    let Interval { begin, end } = kicked.interval;
    let (time, since_middle) =
        ((to - from) as f32 * tick_time, (to as f32 - (begin + end) as f32 / 2.0) * tick_time);
    for axis in 0..3 {
        for lane in 0..LANES {
            motion.position[axis][lane] += kicked.velocity[axis][lane] * time;
            motion.velocity[axis][lane] = kicked.velocity[axis][lane]
                + rates.acceleration[axis][lane] * since_middle
                + kicked.pull[axis][lane] * (to as f32 - kicked.gravity_middle[lane]);
        }
    }
    for lane in 0..LANES {
        let (energy, swelling) = (kicked.energy[lane], 1.0 + fluid.divergence[lane] * time / 3.0);
        motion.energy[lane] = (energy + rates.heating[lane] * since_middle).max(energy * LEAST_ENERGY);
        fluid.radius[lane] *= swelling;
        fluid.density[lane] /= swelling * swelling * swelling;
    }
    fluid.derive(&motion.energy, law);
}
