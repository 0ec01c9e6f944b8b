//! Shaders and their layouts. Pictures are tested where they are composed, in `video`.

use super::room::Layout;
use super::shaders;
use super::stage::Stage;
use super::stars::uniforms::{Level, Uniforms};
use crate::gpu::Shader;
use crate::gpu::reflection::Reflection;
use crate::view::frame::Instance;
use std::mem::offset_of;

const ALL: [Shader; 18] = [
    shaders::DUST,
    shaders::GLOW,
    shaders::POINTS,
    shaders::GRAIN,
    shaders::COLLAPSE,
    shaders::BLOOM,
    shaders::TONE,
    shaders::FRONT,
    shaders::SURFACE,
    shaders::RELIEF,
    shaders::BACKDROP,
    shaders::SOLID,
    shaders::RIBBON,
    shaders::OUTLINE,
    shaders::GLOSS,
    shaders::RIM,
    shaders::FILL,
    crate::gpu::shader!("quads"),
];

#[test]
fn every_shader_file_is_in_a_shader_that_needs_no_optional_capability() {
    ALL.iter().for_each(|shader| drop(Reflection::of(shader.source)));
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    for file in folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&file).unwrap();
        let is_in = |shader: &Shader| {
            text.lines().all(|line| line.starts_with("#import") || shader.source.contains(line))
        };
        assert!(ALL.iter().any(is_in), "{file:?}");
    }
}

macro_rules! assert_layout {
    ($wgsl:literal in $shader:ident is $rust:ty: $($field:ident)*) => {
        let shader = Reflection::of(shaders::$shader.source);
        let (offsets, size) = shader.layout($wgsl);
        assert_eq!(offsets, [$((stringify!($field), offset_of!($rust, $field))),*]);
        assert_eq!(size, size_of::<$rust>());
    };
}

#[test]
fn structs_are_laid_out_alike_in_wgsl_and_rust() {
    // An instance is read as one texel of four words.
    assert_eq!(
        [offset_of!(Instance, position), offset_of!(Instance, weight_and_size), size_of::<Instance>()],
        [0, 12, 16]
    );
    assert_eq!(Reflection::of(shaders::POINTS.source).constant("TABLE_WIDTH"), super::table::WIDTH as usize);
    assert_layout!("Level" in POINTS is Level: first width height texel_px);
    assert_layout!("Stage" in SOLID is Stage: right down forward center_px size_px focal_px fit_px exposure lift);
    assert_layout!("Room" in GLOSS is Layout: eye tile half softness to_light widest_margin cell_size shadows cells reflections);
    assert_eq!(Reflection::of(shaders::GLOSS.source).constant("TABLE_WIDTH"), super::table::WIDTH as usize);
    assert_layout!("View" in POINTS is Uniforms:
        right down forward center_px size_px focal_px pivot_depth fineness widest_glow_px
        star_count point_count point_share point_light rank_offset rank_power nearness_power home_scale_px least_weight brightest_grain grain_counts
        glow_count glow_light glow_size halo_px dust_count dust_opacity dust_size bloom exposure glow_shown halo_share black roundness is_doppler
        levels
    );
}
