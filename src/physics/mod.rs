//! Forces, integrators and collisions. Nothing here knows of frames, looks or the panel.

pub(crate) mod backend;
pub(crate) mod block_steps;
pub(crate) mod centers;
mod diagnostics;
pub(crate) mod field;
pub(crate) mod forces;

pub(crate) mod gravity;
pub(crate) mod hard_spheres;
pub(crate) mod integrators;
pub(crate) mod law;
pub(crate) mod ode;
pub(crate) mod particles;
pub(crate) mod readings;
pub(crate) mod retrace;
mod scale;
pub(crate) mod spatial;
pub(crate) mod sph;
mod step_error;
pub(crate) mod system;

pub(crate) use readings::{Conserved, FieldSample, ForceErrors};
pub(crate) use scale::Scale;
pub(crate) use step_error::{NotFinite, StepError};

/// The name of the vector instructions that the kernels chose on this processor.
pub(crate) fn vector_instructions() -> String {
    let level = format!("{:?}", fearless_simd::Level::new());
    level.split('(').next().unwrap_or_default().to_uppercase().replace('_', ".")
}
