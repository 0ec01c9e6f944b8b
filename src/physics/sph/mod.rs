//! Gas, by smoothed particle hydrodynamics with the formulas of GADGET-4 (Springel et al., arXiv:2010.03567).
//!
//! Pressure and viscosity are a force with block time steps of its own. They take the place of the gas's drift between
//! two kicks of gravity, so gas that needs short steps costs no more evaluations of gravity.
//!
//! Between steps the gas is a [`Gas`]. For a step, its particles are sorted into leaves of sixteen by the tree that
//! gravity uses. The particles of a leaf share a vector and a time step.

mod cpu;
mod density;
mod force;
mod gas;
mod gpu;
mod law;
mod leaf;
#[cfg(test)]
mod oracle;
pub(crate) mod params;
mod particle;
mod search;
mod star_formation;
mod steps;
#[cfg(test)]
mod tests;

pub(super) use cpu::CpuGas;
pub(crate) use gas::{DENSITY, ENERGY, Gas, GasSource, GasTotals, RECENT_DENSITY};
pub(super) use gpu::{BodyBuffers, GpuGas};
pub(crate) use star_formation::{BIRTH_CLOCK, BIRTH_TIME};
