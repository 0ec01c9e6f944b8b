//! A gas body between two steps.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use std::f64::consts::PI;

/// The first guess of a kernel's radius, in internal lengths, if no density is known.
const FIRST_RADIUS: f32 = 0.02;

/// What a gas body carries from one step to the next. The forces depend on velocities that were predicted within the
/// step, so they cannot be computed again from the bodies.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub(super) struct GasParticle {
    /// By pressure and viscosity.
    pub(super) acceleration: Vec3,
    /// The index among the bodies.
    pub(super) body: u32,
    /// The specific internal energy.
    pub(super) energy: f32,
    /// The radius H of the kernel's support.
    pub(super) radius: f32,
    pub(super) density: f32,
    /// The factor f that allows for the change of H with the density.
    pub(super) correction: f32,
    /// Balsara's factor on the viscosity, from 0 in pure shear to 1 in pure compression.
    pub(super) shear_switch: f32,
    pub(super) divergence: f32,
    /// The power for each unit of mass that goes into the internal energy, and that which is radiated.
    pub(super) heating: f32,
    pub(super) cooling: f32,
    /// One over the longest time step that is stable.
    pub(super) frequency: f32,
}

impl GasParticle {
    /// A particle with no forces yet, and with the radius that suits this mass and density.
    pub(super) fn new(body: u32, energy: f32, [mass, density]: [f32; 2], neighbors: f32) -> Self {
        let radius =
            Some((neighbors * mass / density * (0.75 / PI) as f32).cbrt()).filter(|own| own.is_normal());
        Self { body, energy, density, radius: radius.unwrap_or(FIRST_RADIUS), ..Self::default() }
    }
}
