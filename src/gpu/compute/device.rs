//! An adapter that has been found fit for the physics, with its compiled kernels.

use super::Kernel;
use super::pacer::Pacer;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::gpu::Gpu;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use wgpu::{Buffer, BufferUsages};

/// However large a binding may be, no kernel's loops grow past what this many bodies need.
const LARGEST_CHUNK: u64 = 1 << 25;

/// A fault that a test causes on purpose, to check the recovery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultInjection {
    /// No buffer may have more bytes than this.
    Memory(u64),
    /// The device is destroyed after this many slices.
    Loss(u64),
}

pub(crate) struct Device {
    pub(crate) gpu: Arc<Gpu>,
    pipelines: Mutex<HashMap<&'static str, wgpu::ComputePipeline>>,
    pub(super) pacer: Mutex<Pacer>,
    inject_fault: Mutex<Option<FaultInjection>>,
    slices: AtomicU64,
}

impl Device {
    /// A slice of work will take about `slice_seconds`.
    pub(crate) fn new(gpu: Arc<Gpu>, slice_seconds: f64) -> Result<Self> {
        let limits = gpu.device.limits();
        let needs = [
            ("storage buffers in a shader", limits.max_storage_buffers_per_shader_stage, 8),
            ("bytes of workgroup memory", limits.max_compute_workgroup_storage_size, 16_352),
            ("threads in a workgroup", limits.max_compute_invocations_per_workgroup, 256),
        ];
        if let Some((what, has, needed)) = needs.into_iter().find(|(_, has, needed)| has < needed) {
            return Err(Error::failure(format!("it allows {has} {what}, and {needed} are needed")));
        }
        let pacer = Mutex::new(Pacer::new(slice_seconds));
        Ok(Self { gpu, pipelines: Mutex::default(), pacer, inject_fault: Mutex::default(), slices: 0.into() })
    }

    pub(crate) fn inject_fault(&self, inject_fault: FaultInjection) {
        self.slices.store(0, Relaxed);
        *self.inject_fault.lock() = Some(inject_fault);
    }

    /// How many items of 16 bytes go in one buffer. It is a power of two.
    pub(crate) fn chunk(&self) -> usize {
        let limits = self.gpu.device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        1 << (bytes / 16).min(LARGEST_CHUNK).ilog2()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.gpu.fault().map_or(Ok(()), |fault| Err(Error::failure(fault)))
    }

    /// Room for `len` items, which start as zeros.
    pub(crate) fn buffer<T>(&self, label: &str, len: usize) -> Result<Buffer> {
        self.allocate(
            label,
            (len.max(1) * size_of::<T>()) as u64,
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
        )
    }

    /// A failure here does not spoil the adapter for drawing.
    pub(super) fn allocate(&self, label: &str, bytes: u64, usage: BufferUsages) -> Result<Buffer> {
        let full = || Error::failure("it is out of memory");
        let refused = matches!(*self.inject_fault.lock(), Some(FaultInjection::Memory(most)) if bytes > most);
        if refused || (self.gpu.is_software() && memory::shortage(4 * bytes).is_some()) {
            return Err(full());
        }
        let _turn = self.gpu.turn();
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer = self.gpu.buffer(label, bytes, usage);
        pollster::block_on(scope.pop()).map_or(Ok(buffer), |_| Err(full()))
    }

    /// Returns a kernel's compiled pipeline. A compile error does not spoil the adapter for drawing.
    pub(super) fn pipeline(&self, kernel: &Kernel) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.lock().get(kernel.shader.name) {
            return Ok(pipeline.clone());
        }
        let (_turn, device) = (self.gpu.turn(), &self.gpu.device);
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|kind| device.push_error_scope(kind));
        let pipeline = kernel.compile(device);
        let errors: Vec<wgpu::Error> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(Error::failure(format!(
                "it cannot compile the shader {}: {error}",
                kernel.shader.name
            )));
        }
        self.pipelines.lock().insert(kernel.shader.name, pipeline.clone());
        Ok(pipeline)
    }

    pub(super) fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        if *self.inject_fault.lock() == Some(FaultInjection::Loss(self.slices.fetch_add(1, Relaxed))) {
            self.gpu.device.destroy();
        }
        self.gpu.submit_aside(encoder)
    }
}
