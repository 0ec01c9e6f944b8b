//! Listing the graphics adapters, and choosing among them.

use super::SOFTWARE;
use crate::base::error::{Error, Result};
use crate::base::text;

/// DX12 comes before Vulkan, since some of Intel's Vulkan drivers for Windows crash as a device is created.
fn backend_rank(backend: wgpu::Backend) -> u8 {
    match backend {
        wgpu::Backend::Dx12 | wgpu::Backend::Metal => 0,
        wgpu::Backend::Vulkan => 1,
        _ => 2,
    }
}

/// Whether the adapter can run compute shaders. NVIDIA's OpenGL 3.3 context advertises them by an extension, but
/// cannot compile any.
fn has_compute_shaders(adapter: &wgpu::Adapter) -> bool {
    let info = adapter.get_info();
    let too_old = info.backend == wgpu::Backend::Gl && ("0".."4.3").contains(&info.driver_info.as_str());
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::FRAGMENT_STORAGE;
    !too_old && adapter.get_downlevel_capabilities().flags.contains(needed)
}

/// The adapters that can run our shaders, best first.
pub(crate) fn adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(has_compute_shaders);
    adapters.sort_by_key(|adapter| {
        let info = adapter.get_info();
        let kind = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => 0,
            wgpu::DeviceType::IntegratedGpu => 1,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
            wgpu::DeviceType::Cpu => 3,
        };
        (kind, backend_rank(info.backend))
    });
    adapters
}

/// The text that `--adapter` is matched against.
pub(crate) fn describe(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    let backend = match info.backend {
        wgpu::Backend::Gl => "OpenGL".to_owned(),
        other => format!("{other:?}"),
    };
    let end = if info.device_type == wgpu::DeviceType::Cpu { SOFTWARE } else { ")" };
    format!("{} ({backend}{end}", info.name)
}

pub(crate) const NO_ADAPTER: &str = if cfg!(target_os = "linux") {
    "found no graphics adapter with compute shaders; install a driver, such as the package \
     mesa-vulkan-drivers (Debian, Ubuntu, Fedora) or vulkan-swrast (Arch), which need no GPU"
} else {
    "found no graphics adapter with compute shaders; install or update your graphics driver"
};

/// The adapters whose description contains `wanted` and that can draw on `surface`, best first. There is at least one.
pub(crate) fn candidates(
    instance: &wgpu::Instance,
    wanted: Option<&str>,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<Vec<wgpu::Adapter>> {
    let mut usable = adapters(instance);
    usable.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if usable.is_empty() {
        return Err(Error::failure(NO_ADAPTER));
    }
    let (wanted, names) = (wanted.unwrap_or_default(), Vec::from_iter(usable.iter().map(describe)));
    usable.retain(|adapter| describe(adapter).to_lowercase().contains(&wanted.to_lowercase()));
    if usable.is_empty() {
        let (wanted, names) = (text::quoted(wanted), names.join("; "));
        return Err(Error::input(format!("no adapter matches {wanted}; give part of: {names}")));
    }
    Ok(usable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use wgpu::Backend::{Dx12, Gl, Vulkan};

    #[test]
    fn windows_tries_dx12_then_vulkan_then_opengl() {
        assert!([Dx12, Vulkan, Gl].map(backend_rank).is_sorted_by(|a, b| a < b));
    }
}
