//! The kinds of pass: one thread per instance, one per pixel, and shapes that hide each other.

use crate::gpu::{self, Gpu, Shader};
use wgpu::BindingResource;

pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub(super) const CLEAR: wgpu::LoadOp<wgpu::Color> = wgpu::LoadOp::Clear(wgpu::Color::BLACK);

/// Resources by their binding numbers.
pub(super) type Bindings<'a> = [(u32, BindingResource<'a>)];

pub(super) fn texture(view: &wgpu::TextureView) -> BindingResource<'_> {
    BindingResource::TextureView(view)
}

pub(super) fn bind(gpu: &Gpu, layout: &wgpu::BindGroupLayout, bindings: &Bindings<'_>) -> wgpu::BindGroup {
    gpu.bind(layout, bindings.iter().cloned())
}

/// Writes `items` to the buffer, after replacing it with a larger one if they do not fit.
pub(super) fn upload(gpu: &Gpu, buffer: &mut wgpu::Buffer, items: &[impl bytemuck::Pod]) {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    if bytes.len() as u64 > buffer.size() {
        *buffer = gpu.buffer("shapes", bytes.len().next_multiple_of(1 << 18) as u64, buffer.usage());
    }
    gpu.queue.write_buffer(buffer, 0, bytes);
}

pub(super) fn depth_texture(gpu: &Gpu, size: [u32; 2]) -> wgpu::TextureView {
    gpu.texture_for("depth", size, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT)
}

/// Begins a pass with a cleared depth buffer. Depth is reversed: the greater is the nearer.
pub(super) fn with_depth<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    depth: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color =
        wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.0),
                store: wgpu::StoreOp::Discard,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// With no `buffers`, the shader makes its own triangles. A depth that passes the test is written.
pub(super) fn pipeline(
    gpu: &Gpu,
    (module, entry): (&wgpu::ShaderModule, &str),
    buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
    target: wgpu::ColorTargetState,
    test: Option<wgpu::CompareFunction>,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: Default::default(),
        depth_stencil: test.map(|test| wgpu::DepthStencilState {
            format: DEPTH,
            depth_compare: Some(test),
            depth_write_enabled: Some(test != wgpu::CompareFunction::Equal),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

pub(super) struct ScreenPass(wgpu::RenderPipeline);

impl ScreenPass {
    pub(super) fn new(
        gpu: &Gpu,
        shader: &Shader,
        entry: &str,
        target: impl Into<wgpu::ColorTargetState>,
    ) -> Self {
        Self(pipeline(gpu, (&shader.compile(&gpu.device), entry), &[], target.into(), None))
    }

    /// With `mix`, a pass that blends mixes that share into what is there.
    pub(super) fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        bindings: &Bindings<'_>,
        target: &wgpu::TextureView,
        mix: Option<f64>,
    ) {
        let load =
            if mix.is_some() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT) };
        let mut pass = gpu::render_pass(encoder, target, load);
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &bind(gpu, &self.0.get_bind_group_layout(0), bindings), &[]);
        if let Some(share) = mix {
            pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        }
        pass.draw(0..3, 0..1);
    }
}
