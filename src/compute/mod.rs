//! Running physics on a graphics adapter: which one, its kernels, and their work in slices.

mod accelerator;
mod device;
mod kernel;
mod pacer;
mod rack;
mod work;

pub(crate) use accelerator::Accelerator;
#[cfg(test)]
pub(crate) use accelerator::testing;
pub(crate) use device::{Device, Sabotage};
pub(crate) use kernel::{Kernel, kernel};
pub(crate) use rack::Rack;
pub(crate) use work::{Parcel, Work};
