//! Draws a lab's solids, lines and tubes. Every edge gets its coverage from the exact distance to it, so there is no
//! multisampling to pay for.

mod ribbons;
mod solids;

use super::camera::CameraUniforms;
use super::pass::{self, DEPTH, depth_texture, upload};
use super::{LayerKind, LayerRenderer, PICTURE_FORMAT, Target};
use crate::gpu::{Gpu, Shader, shader};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::projection::Projection;
use ribbons::{Ribbons, Vertex};
use solids::Instance;
use std::ops::Range;
use wgpu::{BufferUsages, CompareFunction, RenderPipeline, VertexBufferLayout, VertexStepMode};

pub(super) const KIND: LayerKind = LayerKind {
    is_in: |_, frame, _| !frame.figure.is_empty(),
    new: |gpu| Box::new(FigureRenderer::new(gpu)),
};

struct FigureRenderer {
    backdrop: RenderPipeline,
    solid: RenderPipeline,
    flat_ribbon: RenderPipeline,
    tube_depth_prepass: RenderPipeline,
    tube: RenderPipeline,
    camera: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    depth: wgpu::TextureView,
    ribbons: Ribbons,
    /// Solids, vertices and indices.
    buffers: [wgpu::Buffer; 3],
    solid_count: u32,
    /// The indices of the ribbons under the solids, of the tubes, and of the ribbons over them.
    ribbon_ranges: [Range<u32>; 3],
}

struct Builder<'a> {
    gpu: &'a Gpu,
    layout: wgpu::PipelineLayout,
}

impl Builder<'_> {
    /// `depth` is the test, and whether it writes.
    fn pipeline(
        &self,
        (shader, entry): (&Shader, &str),
        buffer: Option<VertexBufferLayout<'_>>,
        depth: (CompareFunction, bool),
    ) -> RenderPipeline {
        let module = &shader.compile(&self.gpu.device);
        let is_indexed = buffer.as_ref().is_some_and(|buffer| buffer.step_mode == VertexStepMode::Vertex);
        let topology = if is_indexed {
            wgpu::PrimitiveTopology::TriangleList
        } else {
            wgpu::PrimitiveTopology::TriangleStrip
        };
        let blend = buffer.is_some().then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(shader.name),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &[buffer],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..PICTURE_FORMAT.into() })],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_compare: Some(depth.0),
                depth_write_enabled: Some(depth.1),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

impl FigureRenderer {
    fn new(gpu: &Gpu) -> Self {
        let camera = gpu.buffer("camera", size_of::<CameraUniforms>() as u64, BufferUsages::UNIFORM);
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let entry = wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let layout = &gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[entry] });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: camera.as_entire_binding() }];
        let bindings =
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let layouts =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
        let builder = Builder { gpu, layout: gpu.device.create_pipeline_layout(&layouts) };

        let instances = VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &Instance::ATTRIBUTES,
        };
        let vertices = VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &Vertex::ATTRIBUTES,
        };
        // Depth is reversed: the greater is the nearer.
        let nearer = CompareFunction::GreaterEqual;
        let ribbon = |entry: &str, writes: bool| {
            builder.pipeline((&shader!("ribbon"), entry), Some(vertices.clone()), (nearer, writes))
        };
        Self {
            backdrop: builder.pipeline(
                (&shader!("backdrop"), "main"),
                None,
                (CompareFunction::Always, false),
            ),
            solid: builder.pipeline((&shader!("solid"), "main"), Some(instances), (nearer, true)),
            flat_ribbon: ribbon("main", false),
            tube_depth_prepass: ribbon("core", true),
            tube: ribbon("round_tube", false),
            camera,
            bindings,
            depth: depth_texture(gpu, [1, 1]),
            ribbons: Ribbons::default(),
            buffers: [BufferUsages::VERTEX, BufferUsages::VERTEX, BufferUsages::INDEX]
                .map(|usage| gpu.buffer("figure", 256, usage)),
            solid_count: 0,
            ribbon_ranges: [0..0, 0..0, 0..0],
        }
    }
}

impl LayerRenderer for FigureRenderer {
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        let (viewport, projection) = (view.viewport, Projection::new(frame, view, look));
        let size = viewport.size_px.as_uvec2().to_array();
        if size != [self.depth.texture().width(), self.depth.texture().height()] {
            self.depth = depth_texture(gpu, size);
        }
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&CameraUniforms::new(view, look)));

        let instances = solids::instances(&frame.figure.solids, &projection, look.is_light);
        self.ribbons.lay_out(&frame.figure, &projection, look.is_light);
        let [solids, vertices, indices] = &mut self.buffers;
        upload(gpu, solids, &instances);
        upload(gpu, vertices, &self.ribbons.vertices);
        upload(gpu, indices, &self.ribbons.layers.concat());
        let [under, tubes, over] = self.ribbons.layers.each_ref().map(|layer| layer.len() as u32);
        self.ribbon_ranges = [0..under, under..under + tubes, under + tubes..under + tubes + over];
        self.solid_count = instances.len() as u32;
    }

    fn draw(&self, _: &Gpu, encoder: &mut wgpu::CommandEncoder, target: Target<'_>) {
        let load = if target.is_blank { pass::CLEAR } else { wgpu::LoadOp::Load };
        let mut pass = pass::with_depth(encoder, target.picture, &self.depth, load);
        let [solids, vertices, indices] = &self.buffers;
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        if target.is_blank {
            pass.set_pipeline(&self.backdrop);
            pass.draw(0..3, 0..1);
        }

        let [under, tubes, over] = &self.ribbon_ranges;
        let ribbons = |pass: &mut wgpu::RenderPass<'_>, pipeline: &RenderPipeline, range: &Range<u32>| {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.draw_indexed(range.clone(), 0, 0..1);
        };
        ribbons(&mut pass, &self.flat_ribbon, under);
        ribbons(&mut pass, &self.tube_depth_prepass, tubes);
        pass.set_pipeline(&self.solid);
        pass.set_vertex_buffer(0, solids.slice(..));
        pass.draw(0..4, 0..self.solid_count);
        ribbons(&mut pass, &self.tube, tubes);
        ribbons(&mut pass, &self.flat_ribbon, over);
    }
}
