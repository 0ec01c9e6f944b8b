//! Draws a room of spheres by rays. `outline` finds the ball at each pixel, `gloss` lights it with rays
//! through a grid, and `rim` smooths the edges.

mod cells;
mod shades;
pub(super) mod table;

use super::camera::CameraUniforms;
use super::pass::{self, CLEAR, ScreenPass, depth_texture, pipeline, texture};
use super::{LayerKind, LayerRenderer, PICTURE_FORMAT, Target};
use crate::gpu::{Gpu, shader};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::room::Room;
use bytemuck::{Pod, Zeroable};
use cells::Cells;
use glam::Vec3;
use std::ops::Range;
use table::Table;
use wgpu::CompareFunction::{Always, Equal, Greater};
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages, TextureView};

const OUTLINES: TextureFormat = TextureFormat::R32Uint;
/// The passes of gloss.wgsl, each with the bindings that it reads.
const GLOSS: [(&str, &[usize]); 4] = [
    ("backdrop", &[0, 1, 6]),
    ("matte_faces", &[0, 1, 3, 4, 6]),
    ("polished_floor", EVERY),
    ("spheres", EVERY),
];
const EVERY: &[usize] = &[0, 1, 2, 3, 4, 5, 6, 7];
/// Floor tiles along the room's shorter side.
const TILES: f32 = 8.0;
/// The texels along a face for each pixel across the scene, and the least and the most of them.
const SHADE_TEXELS: (f64, u32, u32) = (0.5, 256, 1024);

/// `Room` in room.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Layout {
    pub(super) eye: Vec3,
    pub(super) tile: f32,
    pub(super) half: Vec3,
    pub(super) softness: f32,
    pub(super) to_light: Vec3,
    pub(super) widest_margin: f32,
    pub(super) cell_size: Vec3,
    pub(super) shadows: f32,
    pub(super) cells: Vec3,
    pub(super) reflections: f32,
}

struct Targets {
    depth: TextureView,
    outlines: TextureView,
    traced: TextureView,
}

/// A room is opaque, and hides the layers behind it.
pub(super) const KIND: LayerKind =
    LayerKind { is_in: |_, frame, _| frame.room.exists(), new: |gpu| Box::new(RoomRenderer::new(gpu)) };

struct RoomRenderer {
    outline: wgpu::RenderPipeline,
    gloss: [wgpu::RenderPipeline; GLOSS.len()],
    rim: ScreenPass,
    camera: wgpu::Buffer,
    layout: wgpu::Buffer,
    sampler: wgpu::Sampler,
    targets: Targets,
    /// The room that the buffers were made from. If only the camera moves, they are not made again.
    room: Room,
    cells: Cells,
    /// The cells' balls, paints and lists.
    tables: [Table; 3],
    texels: Vec<[u8; 2]>,
    shades: TextureView,
}

impl Targets {
    fn new(gpu: &Gpu, size: [u32; 2]) -> Self {
        let (outlines, traced) =
            (gpu.texture("outlines", size, OUTLINES), gpu.texture("traced", size, PICTURE_FORMAT));
        Self { depth: depth_texture(gpu, size), outlines, traced }
    }
}

fn shades_texture(gpu: &Gpu, side: u32) -> TextureView {
    gpu.texture_for(
        "shades",
        [side, 6 * side],
        TextureFormat::Rg8Unorm,
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
    )
}

impl RoomRenderer {
    fn new(gpu: &Gpu) -> Self {
        let [outline, gloss] =
            [shader!("outline"), shader!("gloss")].map(|shader| shader.compile(&gpu.device));
        let smooth = wgpu::FilterMode::Linear;
        let formats = [TextureFormat::Rgba32Uint, TextureFormat::Rgba8Unorm, TextureFormat::Rg32Uint];
        Self {
            outline: pipeline(gpu, (&outline, "main"), &[], OUTLINES.into(), Some(Greater)),
            gloss: GLOSS.map(|(entry, _)| {
                pipeline(
                    gpu,
                    (&gloss, entry),
                    &[],
                    PICTURE_FORMAT.into(),
                    Some(if entry == GLOSS[0].0 { Always } else { Equal }),
                )
            }),
            rim: ScreenPass::new(gpu, &shader!("rim"), "main", PICTURE_FORMAT),
            camera: gpu.buffer("camera", size_of::<CameraUniforms>() as u64, BufferUsages::UNIFORM),
            layout: gpu.buffer("room", size_of::<Layout>() as u64, BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: smooth,
                min_filter: smooth,
                ..Default::default()
            }),
            targets: Targets::new(gpu, [1, 1]),
            room: Room::default(),
            cells: Cells::default(),
            tables: formats.map(|format| Table::new(gpu, "cells", 1, format)),
            texels: Vec::new(),
            shades: shades_texture(gpu, 1),
        }
    }

    fn upload_room(&mut self, gpu: &Gpu, room: &Room, side: u32) {
        self.room.clone_from(room);
        rayon::join(
            || self.cells.fill(room),
            || room.shadows.then(|| shades::fill(room, side as usize, &mut self.texels)),
        );
        let [balls, paints, lists] = &mut self.tables;
        balls.write(gpu, &self.cells.balls);
        paints.write(gpu, &self.cells.paints);
        lists.write(gpu, &self.cells.lists);
        if self.shades.texture().width() != side {
            self.shades = shades_texture(gpu, side);
        }
        if room.shadows {
            let (shades, layout) = (
                self.shades.texture(),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(2 * side), ..Default::default() },
            );
            gpu.queue.write_texture(
                shades.as_image_copy(),
                self.texels.as_flattened(),
                layout,
                shades.size(),
            );
        }
    }
}

impl LayerRenderer for RoomRenderer {
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        let room = &frame.room;
        let (size, traced) = (view.viewport.size_px.as_uvec2().to_array(), self.targets.traced.texture());
        if size != [traced.width(), traced.height()] {
            self.targets = Targets::new(gpu, size);
        }
        let side = ((SHADE_TEXELS.0 * view.viewport.fit_px) as u32)
            .next_multiple_of(128)
            .clamp(SHADE_TEXELS.1, SHADE_TEXELS.2);
        if *room != self.room || side != self.shades.texture().width() {
            self.upload_room(gpu, room, side);
        }
        let layout = Layout {
            eye: view.eye.as_vec3(),
            tile: 2.0 * room.half.x.min(room.half.y) / TILES,
            half: room.half,
            softness: shades::SOFTNESS,
            to_light: shades::TO_LIGHT,
            widest_margin: self.cells.widest_margin,
            cell_size: self.cells.size,
            shadows: u8::from(room.shadows).into(),
            cells: self.cells.counts.as_vec3(),
            reflections: u8::from(room.reflections).into(),
        };
        gpu.queue.write_buffer(&self.camera, 0, bytemuck::bytes_of(&CameraUniforms::new(view, look)));
        gpu.queue.write_buffer(&self.layout, 0, bytemuck::bytes_of(&layout));

        let [balls, paints, lists] = self.tables.each_ref().map(Table::binding);
        let bindings = [
            (0, self.camera.as_entire_binding()),
            (1, self.layout.as_entire_binding()),
            (2, balls),
            (3, texture(&self.shades)),
            (4, BindingResource::Sampler(&self.sampler)),
            (5, lists),
            (6, texture(&self.targets.outlines)),
            (7, paints),
        ];
        let draw = |pass: &mut wgpu::RenderPass<'_>,
                    pipeline: &wgpu::RenderPipeline,
                    reads: &[usize],
                    vertices: Range<u32>| {
            let read: Vec<(u32, BindingResource<'_>)> =
                reads.iter().map(|&binding| bindings[binding].clone()).collect();
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &pass::bind(gpu, &pipeline.get_bind_group_layout(0), &read), &[]);
            pass.draw(vertices, 0..1);
        };
        let (mut encoder, Targets { depth, outlines, traced }) = (gpu.encoder(), &self.targets);
        draw(
            &mut pass::with_depth(&mut encoder, outlines, depth, CLEAR),
            &self.outline,
            &EVERY[..3],
            0..6 * room.balls.len() as u32,
        );
        let mut pass = pass::with_depth(&mut encoder, traced, depth, CLEAR);
        for (kind, (pipeline, (_, reads))) in (0..).zip(self.gloss.iter().zip(GLOSS)) {
            draw(&mut pass, pipeline, reads, 3 * kind..3 * kind + 3);
        }
        drop(pass);
        gpu.submit(encoder);
    }

    fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: Target<'_>) {
        self.rim.run(gpu, encoder, &[(0, texture(&self.targets.traced))], target.picture, None);
    }
}
