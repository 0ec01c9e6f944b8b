//! Running an integrator's passes, on the CPU or on a GPU.

mod cpu;
mod gpu;
mod gpu_levels;
mod gpu_monitor;

pub(crate) use cpu::CpuBackend;
pub(crate) use gpu::{FieldJob, GpuBackend};
