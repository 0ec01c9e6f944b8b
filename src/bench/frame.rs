//! The time for a finished frame at 1280×720: filling, upload, dust, glow, points, bloom and tone curve.
//! The plain quads that it is compared with are only drawn, from a buffer that is already there. Where native code
//! draws the stars, the shaders are timed too.

use super::{Figures, best_of, figure};
use crate::base::error::Result;
use crate::director::{Director, Request};
use crate::gpu::{self, Gpu};
use crate::video::Canvas;
use crate::view::camera::{Camera, View, Viewport};
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::stars::Instance;
use glam::{DMat4, DVec4};

const SIZE: [u32; 2] = [1280, 720];
const ROUNDS: usize = 8;

pub(super) fn run(adapter: Option<&str>) -> Result<Figures> {
    let mut gpu = Gpu::headless(adapter)?;
    let mut figures: Figures = vec![("adapter".to_owned(), gpu::describe(&gpu.adapter).into())];
    let (mut canvas, mut frame) = (Canvas::new(&gpu), Frame::default());
    for (name, count) in [("200k", "200000"), ("1m", "1000000")] {
        let director = Director::open(Request::new("galaxy", &[("count", count)]))?;
        let settings = director.run().asked();
        let (view, look) = (Camera::of(settings).view(Viewport::whole(SIZE)), Look::of(settings));
        director.fill(usize::MAX, &mut frame);
        let quads = Quads::new(&gpu, &frame, &view);

        // Taking turns gives both the same share of a busy machine's bad moments.
        let ([mut ours, mut shaders, mut plain], is_native) = ([f64::INFINITY; 3], gpu.draws_stars_on_cpu);
        let mut finished = |gpu: &Gpu| {
            director.fill(usize::MAX, &mut frame);
            canvas.prepare(gpu, &frame, &view, &look);
            canvas.compose(gpu, None);
            gpu.finish()
        };
        for _ in 0..ROUNDS {
            ours = ours.min(best_of(5, || finished(&gpu))?);
            plain = plain.min(best_of(1, || quads.draw(&gpu))?);
            if is_native {
                gpu.draws_stars_on_cpu = false;
                shaders = shaders.min(best_of(1, || finished(&gpu))?);
                gpu.draws_stars_on_cpu = true;
            }
        }
        figures.extend(is_native.then(|| figure(format!("frame_over_shaders_{name}"), ours / shaders)));
        figures.push(figure(format!("frame_ms_{name}"), 1e3 * ours));
        figures.push(figure(format!("quads_ms_{name}"), 1e3 * plain));
        figures.push(figure(format!("frame_over_quads_{name}"), ours / plain));
    }
    Ok(figures)
}

struct Quads {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    instances: wgpu::Buffer,
    count: u32,
    target: wgpu::TextureView,
}

impl Quads {
    fn new(gpu: &Gpu, frame: &Frame, view: &View) -> Self {
        let format = wgpu::TextureFormat::Rgba16Float;
        let module = &gpu::shader!("quads").compile(&gpu.device);
        let add =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let target = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState { color: add, alpha: add }),
            ..format.into()
        };
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3],
        };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("quads"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(layout)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });

        let pixel = 2.0 / view.viewport.size_px;
        let [right, down, forward] = view.rows(frame.home_radius / frame.unit);
        let rows = DMat4::from_cols(
            right * view.focal_px * pixel.x,
            -down * view.focal_px * pixel.y,
            forward / 2.0,
            forward,
        );
        let columns = rows.transpose().as_mat4().to_cols_array_2d();
        let corner = DVec4::new(pixel.x, pixel.y, 0.0, 0.0).as_vec4().to_array();
        let uniform = gpu.uniform("quads", &[columns[0], columns[1], columns[2], columns[3], corner]);
        let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: uniform.as_entire_binding() }],
        });
        let bytes: &[u8] = bytemuck::cast_slice(&frame.stars.instances);
        let instances = gpu.buffer("quads", bytes.len() as u64, wgpu::BufferUsages::VERTEX);
        gpu.queue.write_buffer(&instances, 0, bytes);
        Self {
            pipeline,
            bindings,
            instances,
            count: frame.stars.instances.len() as u32,
            target: gpu.texture("quads", SIZE, format),
        }
    }

    fn draw(&self, gpu: &Gpu) -> Result<()> {
        let mut encoder = gpu.encoder();
        let mut pass = gpu::render_pass(&mut encoder, &self.target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..4, 0..self.count);
        drop(pass);
        gpu.submit(encoder);
        gpu.finish()
    }
}
