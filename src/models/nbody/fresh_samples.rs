//! New particles that are where they would be if they had been there from the start.
//!
//! While a generated cloud has felt only its own center pull, each orbit is an ellipse that the softening turns slowly.
//! So the sampler's next particles can be moved to the present in closed form, and they bring detail that copies cannot.

use super::initial_conditions::{self, Sample, Sampler};
use super::population::Population;
use crate::base::params::Settings;
use crate::physics::particles::{ID, Totals};
use crate::physics::system::System;
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;
use std::ops::Range;

/// The closed form is tried on so many of the bodies, and must put this share of them this near to where they are, as a
/// share of their distances and speeds. It is rough within a few softenings of the center, where no pattern shows.
const TRIALS: usize = 256;
const LEAST_AGREEING: f64 = 0.7;
const TOLERANCE: f64 = 0.1;

/// The motion about a softened center with GM = 1, over a time.
#[derive(Clone, Copy)]
struct Flow {
    time: f64,
    softening: f64,
    /// How far the integrator's velocities are behind its positions in time.
    velocity_lag: f64,
}

impl Flow {
    /// The acceleration for each unit of distance.
    fn pull(&self, position: DVec3) -> f64 {
        -self.potential(position).powi(3)
    }

    fn potential(&self, position: DVec3) -> f64 {
        -(position.length_squared() + self.softening * self.softening).sqrt().recip()
    }

    /// Returns `None` for a particle that is not bound.
    fn advance(&self, position: DVec3, velocity: DVec3) -> Option<(DVec3, DVec3)> {
        let velocity = velocity - position * self.pull(position) * self.velocity_lag;
        let (distance, spin) = (position.length(), position.cross(velocity));
        let energy = velocity.length_squared() / 2.0 + self.potential(position);

        // The secular rates, to first order in the square of the softening.
        let (axis, parameter) = (-0.5 / energy, spin.length_squared());
        let softness = (self.softening / parameter).powi(2).min(0.1);
        let squash = (parameter / axis).sqrt().min(1.0);
        let mean_motion = (axis * (1.0 - softness * squash)).powf(-1.5);
        let precession = -1.5 * softness * mean_motion * self.time;
        let mean_anomaly = mean_motion * self.time + precession * squash;

        // Lagrange's f and g, about the point mass that pulls as hard at the start.
        let gm = self.pull(position) * distance.powi(3);
        let axis = (2.0 / distance - velocity.length_squared() / gm).recip();
        let (e_cos, e_sin) = (1.0 - distance / axis, position.dot(velocity) / (gm * axis).sqrt());
        let wanted = mean_anomaly - TAU * (mean_anomaly / TAU).round();
        let mut anomaly = wanted;
        for _ in 0..4 {
            let (sin, cos) = anomaly.sin_cos();
            let error = anomaly - e_cos * sin + e_sin * (1.0 - cos) - wanted;
            anomaly -= (error / (1.0 - e_cos * cos + e_sin * sin)).clamp(-1.0, 1.0);
        }
        let ((sin, cos), rate) = (anomaly.sin_cos(), (gm / axis.powi(3)).sqrt());
        let reached = position * (1.0 - axis / distance * (1.0 - cos))
            + velocity * ((distance / axis * sin + e_sin * (1.0 - cos)) / rate);
        let heading = velocity * (reached.length() - axis * (1.0 - cos))
            - position * (axis * axis * rate * sin / distance);

        let turn = DQuat::from_scaled_axis(spin.normalize_or_zero() * precession);
        let (position, speed) = (turn * reached, (2.0 * (energy - self.potential(reached))).sqrt());
        let velocity =
            turn * heading.normalize() * speed + position * self.pull(position) * self.velocity_lag;
        (position.is_finite() && velocity.is_finite()).then_some((position, velocity))
    }
}

/// Appends the particles with these ids, and returns true, if that puts the present ones where they are. It does not
/// after a sudden change of G, a throw, or time under another solver. `totals` are those of the cloud before its count
/// changed.
pub(super) fn add(
    ids: Range<usize>,
    totals: &Totals,
    (population, settings): (&Population, &Settings),
    system: &mut System,
) -> bool {
    let is_center_pull = !system.solver().is_newtonian && system.centers.all.len() <= 1;
    let initial = population.source.initial_conditions();
    let Some(initial) = initial.filter(|_| is_center_pull && population.thrown.count() == 0) else {
        return false;
    };
    let ([time, dt], softening) = (population.age_and_step, system.conditions().softening);
    let flow = Flow { time, softening, velocity_lag: system.integrator.velocity_lag() * dt };
    let (at_start, Totals { center, velocity: drift, .. }) =
        ((initial.sampler)(settings, softening), *totals);
    let sampler: Sampler = Box::new(move |number| {
        let own = at_start(number);
        let (position, velocity) =
            flow.advance(own.position, own.velocity).unwrap_or((own.position, own.velocity));
        Sample { position: center + position, velocity: drift + velocity, ..own }
    });

    let (family, present) = (1 + usize::from(population.is_mirrored), system.bodies.attributes.get(&ID));
    let agrees = |&trial: &usize| {
        let index = trial * present.len() / TRIALS / family * family;
        let (body, sample) = (system.bodies.get(index), sampler(u64::from(present[index]) / family as u64));
        let is_near =
            |own: DVec3, other: DVec3, zero: DVec3| own.distance(other) < TOLERANCE * own.distance(zero);
        is_near(sample.position, body.position.as_dvec3(), center)
            && is_near(sample.velocity, body.velocity.as_dvec3(), drift)
    };
    let is_faithful = (0..TRIALS).filter(agrees).count() as f64 >= LEAST_AGREEING * TRIALS as f64;
    if is_faithful {
        initial_conditions::spawn(
            &mut system.bodies,
            ids,
            &sampler,
            population.is_mirrored,
            population.purpose.may_be_drawn,
        );
    }
    is_faithful
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_follows_euler_steps_for_a_hundred_orbits() {
        let (dt, steps) = (0.0015, 200_000);
        let flow = Flow { time: dt * f64::from(steps), softening: 0.011, velocity_lag: dt / 2.0 };
        let start = (DVec3::new(0.5, 0.1, 0.02), DVec3::new(0.1, 1.5, 0.05));
        let (mut position, mut velocity) = start;
        for _ in 0..steps {
            velocity -= position * dt / (position.length_squared() + 0.011f64.powi(2)).powf(1.5);
            position += velocity * dt;
        }
        let predicted = flow.advance(start.0, start.1).unwrap();
        assert!(
            predicted.0.distance(position) < 0.01 && predicted.1.distance(velocity) < 0.03,
            "{predicted:?} {position}"
        );
        assert_eq!(flow.advance(DVec3::X, DVec3::Y * 2.0), None);
    }
}
