//! The star passes as shaders.
//!
//! Stars are not rasterized. Compute passes add them from the instance buffer into integer sums,
//! which, unlike blending half floats, loses no light in a dense core.

mod instances;
mod patches;
mod solid;
mod splat;
mod targets;

pub(crate) use targets::size_limits;

use super::levels;
use super::patches::Patches;
use super::uniforms::Uniforms;
use crate::gpu::{Gpu, shader};
use crate::render::pass::{ScreenPass, texture};
use crate::render::{LayerRenderer, PICTURE_FORMAT, Target};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::stars::PointKind;
use instances::{InstanceBuffers, Uploader};
use patches::PatchPass;
use solid::Solid;
use splat::SplatPass;
use targets::{HDR, Targets};
use wgpu::util::StagingBelt;
use wgpu::{BindingResource, Buffer, CommandEncoder, TextureView};

pub(super) struct GpuStars {
    passes: Passes,
    /// The passes for point clouds that are solids, made when they are first needed.
    solid: Option<Solid>,
    is_solid: bool,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    belt: StagingBelt,
    stars: InstanceBuffers,
    dust: InstanceBuffers,
    patches: Patches,
    targets: Targets,
}

struct Passes {
    dust: SplatPass,
    threads: PatchPass,
    stars: SplatPass,
    clusters: PatchPass,
    /// The passes for the coarse levels of the dust's pyramid, and for the finest.
    collapse_dust: [ScreenPass; 2],
    collapse_glow: [ScreenPass; 2],
    shrink: ScreenPass,
    enlarge: ScreenPass,
    tone: ScreenPass,
}

impl Passes {
    fn new(gpu: &Gpu) -> Self {
        let mix = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Constant,
            dst_factor: wgpu::BlendFactor::OneMinusConstant,
            operation: wgpu::BlendOperation::Add,
        };
        let mixing =
            wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color: mix, alpha: mix }), ..HDR.into() };
        let patterns = patches::upload_patterns(gpu);
        let collapse = |entry: &str| ScreenPass::new(gpu, &shader!("collapse"), entry, HDR);
        Self {
            dust: SplatPass::new(gpu, &shader!("dust")),
            threads: PatchPass::new(gpu, &shader!("threads"), &patterns[..1]),
            stars: SplatPass::new(gpu, &shader!("stars")),
            clusters: PatchPass::new(gpu, &shader!("clusters"), &patterns),
            collapse_dust: ["coarse_dust", "finest_dust"].map(collapse),
            collapse_glow: ["coarse_glow", "finest_glow"].map(collapse),
            shrink: ScreenPass::new(gpu, &shader!("bloom"), "shrink", HDR),
            enlarge: ScreenPass::new(gpu, &shader!("bloom"), "enlarge", mixing),
            tone: ScreenPass::new(gpu, &shader!("tone"), "main", PICTURE_FORMAT),
        }
    }
}

impl GpuStars {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let sampler =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            passes: Passes::new(gpu),
            solid: None,
            is_solid: false,
            uniforms: gpu.buffer("view", size_of::<Uniforms>() as u64, wgpu::BufferUsages::UNIFORM),
            sampler: gpu.device.create_sampler(&sampler),
            belt: StagingBelt::new(gpu.device.clone(), instances::CHUNK_BYTES),
            stars: InstanceBuffers::default(),
            dust: InstanceBuffers::default(),
            patches: Patches::default(),
            targets: Targets::new(gpu, [1, 1]),
        }
    }

    fn view(&self) -> (u32, BindingResource<'_>) {
        (0, self.uniforms.as_entire_binding())
    }

    fn sampler(&self, binding: u32) -> (u32, BindingResource<'_>) {
        (binding, BindingResource::Sampler(&self.sampler))
    }

    fn gather(&self, gpu: &Gpu, encoder: &mut CommandEncoder, uniforms: &Uniforms) {
        let (passes, targets, images) = (&self.passes, &self.targets, 1 + uniforms.lens_count.min(1));
        for sums in [&targets.dust_sums, &targets.glow_sums, &targets.point_sums, &targets.plane_sums] {
            encoder.clear_buffer(sums, 0, None);
        }
        let planes = (5, targets.plane_sums.as_entire_binding());
        let bindings = [self.view(), (1, targets.dust_sums.as_entire_binding()), planes.clone()];
        passes.dust.run(gpu, encoder, &bindings[..2], &self.dust, [uniforms.dust_count, images]);
        passes.threads.run(gpu, encoder, &bindings, images);
        self.collapse(gpu, encoder, &passes.collapse_dust, (&targets.dust_sums, &targets.dust));

        let (glow, colors) = (targets.glow_sums.as_entire_binding(), targets.point_sums.as_entire_binding());
        let bindings =
            [self.view(), (1, glow), (2, texture(&targets.dust)), self.sampler(3), (4, colors), planes];
        passes.stars.run(gpu, encoder, &bindings, &self.stars, [uniforms.star_count, images]);
        passes.clusters.run(gpu, encoder, &bindings, images);
        self.collapse(gpu, encoder, &passes.collapse_glow, (&targets.glow_sums, targets.glow()));
    }

    /// Adds up a pyramid's levels into `result`, coarsest first.
    fn collapse(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        [coarse, finest]: &[ScreenPass; 2],
        (sums, result): (&Buffer, &TextureView),
    ) {
        let targets = &self.targets;
        for (index, level) in targets.level_uniforms.iter().enumerate().rev() {
            let bindings = [
                self.sampler(1),
                (2, texture(&targets.collapsed[index + 1])),
                (3, sums.as_entire_binding()),
                (4, level.as_entire_binding()),
            ];
            if index > 0 {
                coarse.run(gpu, encoder, &bindings, &targets.collapsed[index], None);
            } else {
                finest.run(gpu, encoder, &bindings, result, None);
            }
        }
    }

    fn bloom(&self, gpu: &Gpu, encoder: &mut CommandEncoder, fineness: f32) {
        let sizes = &self.targets.bloom;
        for (larger, smaller) in [self.targets.glow()].into_iter().chain(sizes).zip(sizes) {
            self.passes.shrink.run(gpu, encoder, &[self.sampler(1), (2, texture(larger))], smaller, None);
        }
        for (index, pair) in sizes.windows(2).enumerate().rev() {
            let share = levels::wider_bloom_share(index, fineness).into();
            self.passes.enlarge.run(
                gpu,
                encoder,
                &[self.sampler(1), (2, texture(&pair[1]))],
                &pair[0],
                Some(share),
            );
        }
    }
}

impl LayerRenderer for GpuStars {
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        let size = view.viewport.size_px.as_uvec2().to_array();
        if self.targets.size != size {
            self.targets = Targets::new(gpu, size);
        }
        let (layer, resident) = (&frame.stars, frame.stars.resident.as_ref());
        // The instances were on a GPU that has been lost. The next frame has them in main memory.
        if resident.is_some_and(|own| !own.is_on(gpu)) {
            return;
        }
        let uniforms = Uniforms::new(frame, view, look);
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

        let mut encoder = gpu.encoder();
        let uploader = &mut Uploader { gpu, belt: &mut self.belt, encoder: &mut encoder };
        let dust = layer.dust.get(..uniforms.dust_count as usize).unwrap_or_default();
        let tints = self.stars.tints.get_or_insert_default();
        tints.set(uploader, resident.map(|own| &own.tints), (&layer.tints, Some(layer.tint_stamp)));
        self.stars.instances.set(
            uploader,
            resident.map(|own| &own.stars),
            (&layer.instances, layer.instance_stamp),
        );
        self.dust.instances.set(uploader, resident.map(|own| &own.dust), (dust, layer.instance_stamp));
        self.stars.prepare_for(gpu, layer.star_count());
        self.dust.prepare_for(gpu, layer.dust_count());
        self.patches.select(&uniforms, layer, look);
        self.passes.threads.upload(uploader, &self.patches.dust);
        self.passes.clusters.upload(uploader, &self.patches.light);
        self.belt.finish();

        self.is_solid = frame.stars.substance == PointKind::Solid;
        if self.is_solid {
            let solid = self.solid.take().unwrap_or_else(|| Solid::new(gpu));
            solid.gather(gpu, &mut encoder, self, uniforms.star_count);
            self.solid = Some(solid);
        } else {
            self.gather(gpu, &mut encoder, &uniforms);
            self.bloom(gpu, &mut encoder, uniforms.fineness);
        }
        gpu.submit(encoder);
        self.belt.recall();
    }

    fn draw(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, target: Target<'_>) {
        if let Some(solid) = self.solid.as_ref().filter(|_| self.is_solid) {
            return solid.draw(gpu, encoder, self, target.picture);
        }
        let targets = &self.targets;
        let bindings = [
            self.view(),
            self.sampler(1),
            (2, texture(targets.glow())),
            (3, texture(&targets.bloom[0])),
            (4, targets.point_sums.as_entire_binding()),
            (5, targets.plane_sums.as_entire_binding()),
            (6, texture(&targets.dust)),
        ];
        self.passes.tone.run(gpu, encoder, &bindings, target.picture, None);
    }
}
