//! Draws stars and dust.
//!
//! They are not rasterized. Compute passes add them from the instance buffer into integer sums,
//! which is several times faster and, unlike blending half floats, loses no light in a dense core.

pub(super) mod instances;
mod solid;
mod splat;
pub(super) mod targets;
pub(super) mod uniforms;

use super::pass::{ScreenPass, texture};
use super::stars::splat::SplatPass;
use super::table::Sums;
use super::{LayerKind, LayerRenderer, PICTURE_FORMAT, Target};
use crate::gpu::{Gpu, shader};
use crate::view::camera::View;
use crate::view::frame::Frame;
use crate::view::look::Look;
use crate::view::stars::Substance;
use instances::{InstanceBuffers, Storage, Uploader};
use solid::Solid;
use targets::{HDR, Targets};
use uniforms::Uniforms;
use wgpu::util::StagingBelt;
use wgpu::{BindingResource, CommandEncoder, TextureView};

/// How much of each size of bloom comes from the wider ones.
const BLOOM_REACH: f64 = 0.6;
/// Sizes with more texels than this across the scene only pass the wider ones on, so that bloom is
/// equally wide at any resolution.
const FINEST_BLOOM: f64 = 260.0;

/// A frame with no layers is drawn as an empty sky.
pub(super) const KIND: LayerKind = LayerKind {
    is_in: |frame| frame.stars.star_count() > 0 || !frame.has_solids(),
    new: |gpu| Box::new(StarRenderer::new(gpu)),
};

struct StarRenderer {
    passes: Passes,
    /// The passes for point clouds that are solids, made when they are first needed.
    solid: Option<Solid>,
    is_solid: bool,
    uniforms: wgpu::Buffer,
    sampler: wgpu::Sampler,
    belt: StagingBelt,
    stars: InstanceBuffers,
    dust: InstanceBuffers,
    targets: Targets,
}

struct Passes {
    dust: SplatPass,
    glow: SplatPass,

    points: SplatPass,
    grain: SplatPass,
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
        let collapse = |entry: &str| ScreenPass::new(gpu, &shader!("collapse"), entry, HDR);
        Self {
            dust: SplatPass::new(gpu, &shader!("dust")),
            glow: SplatPass::new(gpu, &shader!("glow")),

            points: SplatPass::new(gpu, &shader!("points")),
            grain: SplatPass::new(gpu, &shader!("grain")),
            collapse_dust: ["coarse_dust", "finest_dust"].map(collapse),
            collapse_glow: ["coarse_glow", "finest_glow"].map(collapse),
            shrink: ScreenPass::new(gpu, &shader!("bloom"), "shrink", HDR),
            enlarge: ScreenPass::new(gpu, &shader!("bloom"), "enlarge", mixing),
            tone: ScreenPass::new(gpu, &shader!("tone"), "main", PICTURE_FORMAT),
        }
    }
}

impl StarRenderer {
    fn new(gpu: &Gpu) -> Self {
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
        let (passes, targets) = (&self.passes, &self.targets);
        for sums in [&targets.dust_sums, &targets.glow_sums, &targets.point_sums, &targets.grain_sums] {
            encoder.clear_buffer(&sums.buffer, 0, None);
        }
        let bindings = [self.view(), (1, targets.dust_sums.buffer.as_entire_binding())];
        passes.dust.run(gpu, encoder, &bindings, &self.dust, 0..uniforms.dust_count);
        self.collapse(gpu, encoder, &passes.collapse_dust, (&targets.dust_sums, &targets.dust), None);

        for (pass, sums, count) in [
            (&passes.glow, &targets.glow_sums, uniforms.glow_count.max(uniforms.point_count)),
            (&passes.points, &targets.point_sums, uniforms.point_count),
        ] {
            let bindings = [
                self.view(),
                (1, sums.buffer.as_entire_binding()),
                (2, texture(&targets.dust)),
                self.sampler(3),
            ];
            pass.run(gpu, encoder, &bindings, &self.stars, 0..count);
        }
        let bindings = [self.view(), (1, targets.grain_sums.buffer.as_entire_binding())];
        passes.grain.run(gpu, encoder, &bindings, &self.stars, uniforms.point_count..uniforms.star_count);
        targets.point_sums.publish(encoder);
        targets.grain_sums.publish(encoder);
        self.collapse(
            gpu,
            encoder,
            &passes.collapse_glow,
            (&targets.glow_sums, targets.glow()),
            Some(&targets.dust),
        );
    }

    /// Adds up a pyramid's levels into `result`, coarsest first.
    fn collapse(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        [coarse, finest]: &[ScreenPass; 2],
        (sums, result): (&Sums, &TextureView),
        dust: Option<&TextureView>,
    ) {
        let targets = &self.targets;
        sums.publish(encoder);
        for (index, level) in targets.level_uniforms.iter().enumerate().rev() {
            let mut bindings = vec![
                self.sampler(1),
                (2, texture(&targets.collapsed[index + 1])),
                (3, sums.table.binding()),
                (4, level.as_entire_binding()),
            ];
            if index > 0 {
                coarse.run(gpu, encoder, &bindings, &targets.collapsed[index], None);
            } else {
                bindings.extend(dust.map(|dust| (5, texture(dust))));
                finest.run(gpu, encoder, &bindings, result, None);
            }
        }
    }

    fn bloom(&self, gpu: &Gpu, encoder: &mut CommandEncoder, fit_px: f64) {
        let sizes = &self.targets.bloom;
        for (larger, smaller) in [self.targets.glow()].into_iter().chain(sizes).zip(sizes) {
            self.passes.shrink.run(gpu, encoder, &[self.sampler(1), (2, texture(larger))], smaller, None);
        }
        for (index, pair) in sizes.windows(2).enumerate().rev() {
            let share = if fit_px / f64::from(4 << index) > FINEST_BLOOM { 1.0 } else { BLOOM_REACH };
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

impl LayerRenderer for StarRenderer {
    fn prepare(&mut self, gpu: &Gpu, frame: &Frame, view: &View, look: &Look) {
        let size = view.viewport.size_px.as_uvec2().to_array();
        if self.targets.size != size {
            self.targets = Targets::new(gpu, size);
        }
        let (stars, tints, dust) = match &frame.stars.resident {
            None => (
                Storage::Cpu(&frame.stars.instances),
                Storage::Cpu(&frame.stars.tints),
                Storage::Cpu(&frame.stars.dust),
            ),
            Some(own) if own.is_on(gpu) => {
                (Storage::Gpu(&own.stars), Storage::Gpu(&own.tints), Storage::Gpu(&own.dust))
            }
            // The instances were on a GPU that has been lost. The next frame has them in main memory.
            Some(_) => return,
        };
        let uniforms = Uniforms::new(frame, view, look, &self.targets.levels);
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&uniforms));

        let mut encoder = gpu.encoder();
        let uploader = &mut Uploader { gpu, belt: &mut self.belt, encoder: &mut encoder };
        self.stars.upload(uploader, stars, frame.stars.star_count());
        self.stars.upload_tints(uploader, tints, frame.stars.star_count(), frame.stars.tint_stamp);
        self.dust.upload(uploader, dust, uniforms.dust_count as usize);
        self.belt.finish();

        self.is_solid = frame.stars.substance == Substance::Solid;
        if self.is_solid {
            let solid = self.solid.take().unwrap_or_else(|| Solid::new(gpu));
            solid.gather(gpu, &mut encoder, self, uniforms.star_count);
            self.solid = Some(solid);
        } else {
            self.gather(gpu, &mut encoder, &uniforms);
            self.bloom(gpu, &mut encoder, view.viewport.fit_px);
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
            (4, targets.point_sums.table.binding()),
            (5, targets.grain_sums.table.binding()),
        ];
        self.passes.tone.run(gpu, encoder, &bindings, target.picture, None);
    }
}
