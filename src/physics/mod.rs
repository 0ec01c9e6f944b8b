//! Forces, integrators and collisions. Nothing here knows of frames, settings or the panel.

pub(crate) mod gravity;
pub(crate) mod hard_spheres;
pub(crate) mod law;
pub(crate) mod ode;
pub(crate) mod readings;
mod stop;

pub(crate) use readings::{Conserved, Force, ForceErrors};
pub(crate) use stop::{NotFinite, Stop};

/// The name of the vector instructions that the kernels chose on this processor.
pub(crate) fn vector_instructions() -> String {
    let level = format!("{:?}", fearless_simd::Level::new());
    level.split('(').next().unwrap_or_default().to_uppercase().replace('_', ".")
}
