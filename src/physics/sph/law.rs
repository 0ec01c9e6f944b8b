//! The equation of state and the limits of the kernel, in internal units.

use super::params::Hydro;
use crate::physics::forces::Conditions;
use bytemuck::{Pod, Zeroable};
use std::f64::consts::PI;

/// Wendland's C2 kernel is this over H³, times (1 − q)⁴ (1 + 4q), where q = r/H.
pub(super) const KERNEL_NORM: f32 = (21.0 / (2.0 * PI)) as f32;
/// The floor keeps the Jeans mass at so many kernel masses (Robertson and Kravtsov, arXiv:0710.2102). SWIFT takes 10,
/// which blurs a galaxy's arms. Less is enough here, since gravity is softened over about a kernel's radius.
const JEANS_NUMBER: f64 = 1.6;
/// No kernel's radius is less than this share of the softening, within which gravity resolves nothing.
const LEAST_SHARE: f64 = 0.01;
/// The limits on that least radius, and the largest radius, in internal lengths.
const LEAST_RADIUS: (f64, f64) = (1e-6, 1e-3);
const MOST_RADIUS: f32 = 8.0;

/// `GasLaw` in gas.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(super) struct GasLaw {
    /// γ − 1. Isothermal gas has it too, with the energy that gives its sound speed.
    pub(super) pressure_per_energy: f32,
    /// 1 for adiabatic gas, and 0 for isothermal gas.
    pub(super) kept_heat: f32,
    /// The pressure is at least this times H² ρ².
    pub(super) floor: f32,
    pub(super) neighbors: f32,
    pub(super) least_radius: f32,
    pub(super) most_radius: f32,
}

/// The thermodynamic state of a particle.
#[derive(Clone, Copy)]
pub(super) struct Pressure {
    pub(super) over_density: f32,
    pub(super) sound_speed: f32,
    /// The share of the pressure's work that changes the internal energy. The rest is radiated or injected.
    pub(super) kept_work: f32,
}

impl GasLaw {
    pub(super) fn new(hydro: &Hydro, conditions: &Conditions) -> Self {
        let floor = 4.0 / PI * conditions.g * JEANS_NUMBER.powf(2.0 / 3.0) / hydro.gamma;
        Self {
            pressure_per_energy: (hydro.gamma - 1.0) as f32,
            kept_heat: f32::from(hydro.is_adiabatic),
            floor: if hydro.has_floor { floor as f32 } else { 0.0 },
            neighbors: hydro.neighbors as f32,
            least_radius: (LEAST_SHARE * conditions.softening).clamp(LEAST_RADIUS.0, LEAST_RADIUS.1) as f32,
            most_radius: MOST_RADIUS,
        }
    }

    #[inline(always)]
    pub(super) fn pressure(&self, energy: f32, density: f32, radius: f32) -> Pressure {
        let (thermal, floor) = (self.pressure_per_energy * energy, self.floor * (radius * radius * density));
        // With a fixed number of neighbors, the floor goes as ρ^(4/3).
        let stiffness =
            (thermal * (1.0 + self.kept_heat * self.pressure_per_energy)).max(floor * (4.0 / 3.0));
        let kept_work = self.kept_heat * if floor > thermal { thermal / floor } else { 1.0 };
        Pressure { over_density: thermal.max(floor), sound_speed: stiffness.sqrt(), kept_work }
    }
}
