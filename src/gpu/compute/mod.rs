//! Running physics on a graphics adapter: which one, its kernels, and their work in slices.

mod accelerator;
mod chunked_buffer;
mod device;
mod faults;
mod kernel;
mod pacer;
mod work;

pub(crate) use accelerator::Accelerator;
#[cfg(test)]
pub(crate) use accelerator::testing;
pub(crate) use chunked_buffer::ChunkedBuffer;
pub(crate) use device::Device;
#[cfg(test)]
pub(crate) use device::FaultInjection;
pub(crate) use kernel::Kernel;
pub(crate) use work::{PendingRead, Work};
