//! Faults that an environment variable brings about, so that tests can reach the program's recovery from outside.

use super::device::{Device, FaultInjection};
use crate::gpu::Gpu;

fn requested() -> String {
    std::env::var("MASSCLOUD_GPU_FAULT").unwrap_or_default()
}

/// The limits to ask an adapter for. `feature` leaves too few for the physics, and `device` makes the first adapter refuse.
pub(super) fn limits(mut limits: wgpu::Limits, is_first: bool) -> wgpu::Limits {
    match &*requested() {
        "feature" => limits.max_storage_buffers_per_shader_stage = 4,
        "device" if is_first => limits.max_bind_groups = u32::MAX,
        _ => {}
    }
    limits
}

/// `shader` makes a shader fail to compile.
pub(super) fn break_drawing(gpu: &Gpu) {
    if requested() == "shader" {
        let source = wgpu::ShaderSource::Wgsl("not a shader".into());
        let _ = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    }
}

/// `memory` makes an allocation fail, and `lost` loses the device after a while.
pub(super) fn break_physics(device: &Device) {
    match &*requested() {
        "memory" => device.inject_fault(FaultInjection::Memory(1 << 20)),
        "lost" => device.inject_fault(FaultInjection::Loss(300)),
        _ => {}
    }
}
