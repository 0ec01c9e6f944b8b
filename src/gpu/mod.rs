//! Access to the graphics adapter. Every submit passes through here.

mod adapters;
pub(crate) mod compute;
#[cfg(test)]
pub(crate) mod reflection;
mod shader;
pub(crate) mod traffic;

pub(crate) use adapters::{NO_ADAPTER, adapters, candidates, describe};
pub(crate) use shader::{Shader, shader};

use crate::base::error::{Error, Result};

use crate::base::panics;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use std::sync::{Arc, OnceLock};
use traffic::Traffic;
use wgpu::{BindingResource, SubmissionIndex};

const LOST: &str = "the device was lost";
/// The storage buffers that the star passes bind at once.
const STAR_BUFFERS: u32 = 6;
/// How the description of a software driver ends.
pub(crate) const SOFTWARE: &str = ", software)";

pub(crate) struct Gpu {
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    /// Whether stars are drawn by native code and not by shaders, as is faster where the adapter is software.
    pub(crate) draws_stars_on_cpu: bool,
    pub(crate) traffic: Traffic,
    /// A lock around submits, because wgpu fails if one thread submits while another configures a surface. It
    /// holds the last drawing's submission.
    gate: Mutex<Option<SubmissionIndex>>,
    /// Makes threads take turns at OpenGL's single context. It is `None` on other backends.
    context: Option<ReentrantMutex<()>>,
    /// The first thing that went wrong. wgpu would panic instead.
    fault: Arc<OnceLock<String>>,
}

/// An instance for drawing with no window. `WGPU_BACKEND` narrows the backends.
pub(crate) fn headless_instance() -> wgpu::Instance {
    instance(wgpu::InstanceDescriptor::new_without_display_handle())
}

pub(crate) fn instance(descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    wgpu::Instance::new(
        wgpu::InstanceDescriptor { flags: wgpu::InstanceFlags::empty(), ..descriptor }.with_env(),
    )
}

impl Gpu {
    pub(crate) fn headless(wanted: Option<&str>) -> Result<Self> {
        let adapter = candidates(&headless_instance(), wanted, None)?.remove(0);
        Self::within(adapter.limits(), adapter)
    }

    pub(crate) fn within(required_limits: wgpu::Limits, adapter: wgpu::Adapter) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(|cause| {
            Error::failure(format!(
                "cannot use {}: {cause}; choose another with --adapter",
                describe(&adapter)
            ))
        })?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, _| drop(on_loss.set(LOST.to_owned())));
        let context = (adapter.get_info().backend == wgpu::Backend::Gl).then(ReentrantMutex::default);
        let has_too_few_buffers = device.limits().max_storage_buffers_per_shader_stage < STAR_BUFFERS;
        let draws_stars_on_cpu =
            adapter.get_info().device_type == wgpu::DeviceType::Cpu || has_too_few_buffers;
        let (traffic, gate) = Default::default();
        Ok(Self { adapter, device, queue, draws_stars_on_cpu, traffic, gate, context, fault })
    }

    /// Threads that share an adapter hold this while they use it. OpenGL has one context, and wgpu
    /// panics if it has to wait long for that.
    pub(crate) fn turn(&self) -> Option<ReentrantMutexGuard<'_, ()>> {
        self.context.as_ref().map(ReentrantMutex::lock)
    }

    pub(crate) fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    pub(crate) fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub(crate) fn submit(&self, encoder: wgpu::CommandEncoder) -> SubmissionIndex {
        let mut gate = self.gate.lock();
        gate.insert(self.queue.submit([encoder.finish()])).clone()
    }

    /// Submits physics work, which [`Self::finish`] does not wait for.
    pub(crate) fn submit_aside(&self, encoder: wgpu::CommandEncoder) -> SubmissionIndex {
        let _gate = self.gate.lock();
        self.queue.submit([encoder.finish()])
    }

    /// Configures a surface. Returns false if it refused, as it may while its window is being resized or hidden.
    pub(crate) fn configure(
        &self,
        surface: &wgpu::Surface<'_>,
        configuration: &wgpu::SurfaceConfiguration,
    ) -> bool {
        let _gate = self.gate.lock();
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        surface.configure(&self.device, configuration);
        pollster::block_on(scope.pop()).is_none()
    }

    /// Wraps a call of wgpu or egui that panics if the device is lost. Returns `None` if it was.
    pub(crate) fn unless_lost<T>(&self, call: impl FnOnce() -> T) -> Option<T> {
        let outcome = self.fault().is_none().then(|| panics::contain(call))?;
        if outcome.is_none() {
            let _ = self.fault.set(LOST.to_owned());
        }
        outcome
    }

    /// Waits for all drawing, and reports anything that has gone wrong.
    pub(crate) fn finish(&self) -> Result<()> {
        self.traffic.note_stall();
        self.wait_for(self.last_drawing())
    }

    pub(crate) fn last_drawing(&self) -> Option<SubmissionIndex> {
        self.gate.lock().clone()
    }

    /// Like [`Self::finish`], but work that was submitted after this may go on.
    pub(crate) fn wait_for(&self, submission_index: Option<SubmissionIndex>) -> Result<()> {
        let wait = || self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        // A lost device has refused the submission.
        if self.unless_lost(wait).is_some_and(|waited| waited.is_err()) {
            let _ = self.fault.set(LOST.to_owned());
        }
        self.check()
    }

    /// Reports anything that has gone wrong so far, without waiting.
    pub(crate) fn check(&self) -> Result<()> {
        self.fault().map_or(Ok(()), |fault| {
            Err(Error::failure(format!(
                "the graphics adapter failed: {fault}\ntry a smaller count or size, or another --adapter"
            )))
        })
    }

    pub(crate) fn buffer(&self, label: &str, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size: bytes, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub(crate) fn uniform(&self, label: &str, value: &impl bytemuck::Pod) -> wgpu::Buffer {
        let buffer = self.buffer(label, size_of_val(value) as u64, wgpu::BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, bytemuck::bytes_of(value));
        buffer
    }

    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        bindings: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource): (u32, _)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<wgpu::BindGroupEntry<'_>> = bindings.into_iter().map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A texture that can be drawn into, sampled and copied.
    pub(crate) fn texture(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usage;
        self.texture_for(
            label,
            size,
            format,
            Usage::RENDER_ATTACHMENT | Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST,
        )
    }

    pub(crate) fn texture_for(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }
}

/// Starts drawing into `target`.
pub(crate) fn render_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}
