//! Paints egui's large plain rectangles, such as the cards behind the panel and the plots. egui's own shader
//! samples a texture for every pixel, which makes a card slow on a software driver.

use super::{PICTURE_FORMAT, pass};
use crate::gpu::{Gpu, shader};
use bytemuck::{Pod, Zeroable};
use egui::epaint::{ClippedShape, Mesh, Tessellator};
use egui::{Color32, PaintCallbackInfo, Pos2, Rect, Shape, Vec2};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};
use std::ops::Range;

/// The least area, in square points, for which a rectangle is worth a draw call of its own.
const LEAST_AREA: f32 = 10_000.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Vertex {
    share: Vec2,
    color: Color32,
}

#[derive(Clone)]
pub(crate) struct Fills {
    pipeline: wgpu::RenderPipeline,
    vertices: wgpu::Buffer,
}

/// One rectangle's vertices.
struct Fill(Fills, Range<u32>);

impl CallbackTrait for Fill {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        let Self(fills, range) = self;
        pass.set_pipeline(&fills.pipeline);
        pass.set_vertex_buffer(0, fills.vertices.slice(..));
        pass.draw(range.clone(), 0..1);
    }
}

/// The shape itself, or all that it holds.
fn leaves<'a>(shape: &'a mut Shape, found: &mut Vec<&'a mut Shape>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter_mut().for_each(|shape| leaves(shape, found)),
        leaf => found.push(leaf),
    }
}

impl Fills {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let module = &shader!("fill").compile(&gpu.device);
        let layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Unorm8x4],
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { blend, ..PICTURE_FORMAT.into() };
        Self {
            pipeline: pass::pipeline(gpu, (module, "main"), &[Some(layout)], target, None),
            vertices: gpu.buffer("fills", 256, wgpu::BufferUsages::VERTEX),
        }
    }

    /// Replaces such rectangles with calls that paint egui's own triangles for them. `size` is the picture's,
    /// in points.
    pub(crate) fn take_over(
        &mut self,
        gpu: &Gpu,
        shapes: &mut [ClippedShape],
        size: Vec2,
        pixels_per_point: f32,
    ) {
        let mut tessellator = Tessellator::new(pixels_per_point, Default::default(), [1, 1], Vec::new());
        let (mut all, mut taken, mut mesh) = (Vec::new(), Vec::new(), Mesh::default());
        shapes.iter_mut().for_each(|clipped| leaves(&mut clipped.shape, &mut all));
        for shape in all {
            if let Shape::Rect(plain) = shape
                && plain.brush.is_none()
                && plain.rect.area() >= LEAST_AREA
            {
                let first = mesh.indices.len() as u32;
                tessellator.tessellate_rect(plain, &mut mesh);
                taken.push((shape, first..mesh.indices.len() as u32));
            }
        }
        let corners = mesh.indices.iter().map(|&index| mesh.vertices[index as usize]);
        let vertices: Vec<Vertex> = corners
            .map(|corner| Vertex { share: corner.pos.to_vec2() / size, color: corner.color })
            .collect();
        pass::upload(gpu, &mut self.vertices, &vertices);
        let picture = Rect::from_min_size(Pos2::ZERO, size);
        for (shape, range) in taken {
            *shape = Callback::new_paint_callback(picture, Fill(self.clone(), range)).into();
        }
    }
}
