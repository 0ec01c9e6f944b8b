//! A figure's solids as instances.

use crate::base::color;
use crate::view::figure::{Finish, Solid};
use crate::view::projection::{NEAR, Projection};
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

/// `Solid` in solid.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Instance([[f32; 4]; 5]);

impl Instance {
    pub(super) const ATTRIBUTES: [wgpu::VertexAttribute; 5] = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4];
}

/// The solids that may be visible, with the farthest first, since their edges blend.
pub(super) fn instances(solids: &[Solid], projection: &Projection<'_>, is_on_paper: bool) -> Vec<Instance> {
    let mut seen: Vec<(f64, Instance)> = solids
        .iter()
        .filter_map(|&solid| instance(&if is_on_paper { on_paper(solid) } else { solid }, projection))
        .collect();
    seen.sort_by(|a, b| b.0.total_cmp(&a.0));
    seen.into_iter().map(|(_, instance)| instance).collect()
}

/// A solid keeps its color against white, unless it would be lost there.
fn on_paper(solid: Solid) -> Solid {
    let is_pale = solid.color.iter().all(|&level| level > 200);
    Solid {
        color: if is_pale || solid.finish == Finish::Ghostly {
            color::on_paper(solid.color)
        } else {
            solid.color
        },
        finish: if solid.finish == Finish::Shining { Finish::Glossy } else { solid.finish },
        ..solid
    }
}

fn instance(solid: &Solid, projection: &Projection<'_>) -> Option<(f64, Instance)> {
    let (center, half, size_px) =
        (projection.sight(solid.center), projection.shrunk(solid.half), projection.view.viewport.size_px);
    let depth = projection.depth(center).max(NEAR);
    let rounding = projection.ball_px(solid.rounding, depth).max(0.7) * depth / projection.view.focal_px;
    let (mut low, mut high, mut too_near) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0);
    for corner in 0..8 {
        let signs = DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let sight = center + signs * (half + rounding);
        too_near += usize::from(projection.depth(sight) <= NEAR);
        (low, high) = (low.min(projection.pixel(sight)), high.max(projection.pixel(sight)));
    }
    let (low, high) = match too_near {
        0 => ((low - 1.0).max(DVec2::ZERO), (high + 1.0).min(size_px)),
        8 => return None,
        _ => (DVec2::ZERO, size_px),
    };
    let (finish, to_sun) = match solid.finish {
        Finish::Glossy => (0.0, DVec3::Z),
        Finish::Matte => (1.0, DVec3::Z),
        Finish::Sunlit(sun) => (2.0, (sun - solid.center).normalize_or(DVec3::Z)),
        Finish::Shining => (3.0, DVec3::Z),
        Finish::Ghostly => (4.0, DVec3::Z),
    };
    let color = DVec3::from_array(solid.color.map(f64::from)) / 255.0;
    let parts = [
        low.extend(high.x).extend(high.y),
        center.extend(rounding),
        half.extend(finish),
        color.extend(1.0),
        to_sun.extend(0.0),
    ];
    // Ghosts come after all that may show through them.
    let order = if solid.finish == Finish::Ghostly { -1.0 / depth } else { depth };
    (low.cmplt(high).all() && center.is_finite())
        .then(|| (order, Instance(parts.map(|part| part.as_vec4().to_array()))))
}
