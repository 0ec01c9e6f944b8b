//! The formulas of SPH as they are written down, in f64 and over all pairs.

use super::params::Hydro;
use crate::base::bodies::Body;
use glam::DVec3;
use rayon::prelude::*;
use std::f64::consts::PI;

fn kernel(distance: f64, radius: f64) -> f64 {
    let q = (distance / radius).min(1.0);
    21.0 / (2.0 * PI * radius.powi(3)) * (1.0 - q).powi(4) * (1.0 + 4.0 * q)
}

fn derivative(function: impl Fn(f64) -> f64, at: f64, scale: f64) -> f64 {
    (function(at + 1e-6 * scale) - function(at - 1e-6 * scale)) / (2e-6 * scale)
}

fn gradient(apart: DVec3, radius: f64) -> DVec3 {
    apart.normalize_or_zero() * derivative(|distance| kernel(distance, radius), apart.length(), radius)
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Exact {
    pub(super) radius: f64,
    pub(super) density: f64,
    pub(super) correction: f64,
    pub(super) shear_switch: f64,
    pub(super) acceleration: DVec3,
    pub(super) heating: f64,
    pub(super) cooling: f64,
    pressure: f64,
    thermal_pressure: f64,
    sound_speed: f64,
}

/// The pressure is at least `floor` H² ρ².
pub(super) fn solve(bodies: &[Body], energies: &[f64], hydro: &Hydro, floor: f64) -> Vec<Exact> {
    let fluid: Vec<Exact> =
        (bodies, energies).into_par_iter().map(|(own, &u)| density(bodies, own, u, hydro, floor)).collect();
    (bodies, &fluid).into_par_iter().map(|own| force(bodies, &fluid, own, hydro)).collect()
}

fn density(bodies: &[Body], own: &Body, energy: f64, hydro: &Hydro, floor: f64) -> Exact {
    let weighted = |radius: f64, weight: fn(&Body) -> f64| -> f64 {
        bodies.iter().map(|other| weight(other) * kernel(other.position.distance(own.position), radius)).sum()
    };
    let (mut low, mut radius): (f64, f64) = (1e-4, 8.0);
    for _ in 0..24 {
        let middle = (low * radius).sqrt();
        let neighbors = 4.0 / 3.0 * PI * middle.powi(3) * weighted(middle, |_| 1.0);
        if neighbors < hydro.neighbors as f64 { low = middle } else { radius = middle }
    }
    let density_at = |radius: f64| weighted(radius, |other| other.mass);
    let density = density_at(radius);
    let (divergence, curl) = bodies.iter().fold((0.0, DVec3::ZERO), |(divergence, curl), other| {
        let relative = (other.velocity - own.velocity) * other.mass / density;
        let gradient = gradient(own.position - other.position, radius);
        (divergence + relative.dot(gradient), curl + relative.cross(gradient))
    });
    let (thermal_pressure, least) =
        ((hydro.gamma - 1.0) * density * energy, floor * (radius * density).powi(2));
    let stiffness =
        (thermal_pressure * if hydro.is_adiabatic { hydro.gamma } else { 1.0 }).max(4.0 / 3.0 * least);
    let sound_speed = (stiffness / density).sqrt();
    Exact {
        radius,
        density,
        correction: (1.0 + radius / (3.0 * density) * derivative(density_at, radius, radius)).recip(),
        shear_switch: divergence.abs() / (divergence.abs() + curl.length() + 1e-4 * sound_speed / radius),
        pressure: thermal_pressure.max(least),
        thermal_pressure,
        sound_speed,
        ..Exact::default()
    }
}

fn force(bodies: &[Body], fluid: &[Exact], (body, own): (&Body, &Exact), hydro: &Hydro) -> Exact {
    let term = |of: &Exact| of.correction * of.pressure / of.density.powi(2);
    let (mut acceleration, mut work, mut friction) = (DVec3::ZERO, 0.0, 0.0);
    for (other, its) in bodies.iter().zip(fluid) {
        let (apart, relative) = (body.position - other.position, body.velocity - other.velocity);
        let (own_gradient, its_gradient) = (gradient(apart, own.radius), gradient(apart, its.radius));
        let approach = relative.dot(apart.normalize_or_zero()).min(0.0);
        let viscosity = -0.5 * (own.sound_speed + its.sound_speed - 3.0 * approach) * approach
            / own.density.midpoint(its.density)
            * own.shear_switch.midpoint(its.shear_switch);
        let viscous = viscosity * own_gradient.midpoint(its_gradient);
        acceleration -= other.mass * (term(own) * own_gradient + term(its) * its_gradient + viscous);
        work += other.mass * term(own) * relative.dot(own_gradient);
        friction += other.mass * relative.dot(viscous) / 2.0;
    }
    let heating =
        if hydro.is_adiabatic { work * own.thermal_pressure / own.pressure + friction } else { 0.0 };
    Exact { acceleration, heating, cooling: work + friction - heating, ..*own }
}
