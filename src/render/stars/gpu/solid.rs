//! Draws the instances as a solid: the nearest at each pixel, shaded by how the depth changes around it.

use super::GpuStars;
use super::splat::SplatPass;
use crate::gpu::{Gpu, shader};
use crate::render::PICTURE_FORMAT;
use crate::render::pass::ScreenPass;
use wgpu::{CommandEncoder, TextureView};

/// The passes that draw points as a solid. They reuse the stars' sums: the planes for depth and weight, and
/// the points' for color.
pub(super) struct Solid {
    front: SplatPass,
    surface: SplatPass,
    relief: ScreenPass,
}

impl Solid {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            front: SplatPass::new(gpu, &shader!("front")),
            surface: SplatPass::new(gpu, &shader!("surface")),
            relief: ScreenPass::new(gpu, &shader!("relief"), "main", PICTURE_FORMAT),
        }
    }

    pub(super) fn gather(&self, gpu: &Gpu, encoder: &mut CommandEncoder, stars: &GpuStars, count: u32) {
        let sums = [&stars.targets.plane_sums, &stars.targets.point_sums];
        sums.iter().for_each(|sums| encoder.clear_buffer(sums, 0, None));
        let [front, colors] = sums.map(|sums| sums.as_entire_binding());
        self.front.run(gpu, encoder, &[stars.view(), (1, front.clone())], &stars.stars, [count, 1]);
        self.surface.run(gpu, encoder, &[stars.view(), (1, colors), (2, front)], &stars.stars, [count, 1]);
    }

    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        stars: &GpuStars,
        picture: &TextureView,
    ) {
        let targets = &stars.targets;
        let bindings = [
            stars.view(),
            (4, targets.point_sums.as_entire_binding()),
            (5, targets.plane_sums.as_entire_binding()),
        ];
        self.relief.run(gpu, encoder, &bindings, picture, None);
    }
}
