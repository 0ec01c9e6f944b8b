//! Shaders and their layouts. Pictures are tested where they are composed, in `record`.

use super::room::Layout;
use super::shaders::{self, Shader};
use super::stage::Stage;
use super::stars::uniforms::{Level, Uniforms};
use crate::frame::Instance;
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
    Shader { name: "quads", source: include_str!("../../shaders/quads.wgsl") },
];

fn parse(shader: &Shader) -> naga::Module {
    naga::front::wgsl::parse_str(shader.source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(shader.source)))
}

#[test]
fn every_shader_file_is_in_a_shader_that_needs_no_optional_capability() {
    for shader in &ALL {
        let mut validator = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::empty(),
        );
        validator.validate(&parse(shader)).unwrap_or_else(|error| panic!("{}: {error:?}", shader.name));
    }
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    for file in folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()) {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(ALL.iter().any(|shader| shader.source.contains(&text)), "{file:?}");
    }
}

macro_rules! assert_layout {
    ($wgsl:literal in $shader:ident is $rust:ty: $($field:ident)*) => {
        let module = parse(&shaders::$shader);
        let found = module.types.iter().find(|(_, kind)| kind.name.as_deref() == Some($wgsl)).unwrap().1;
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", $wgsl) };
        let offsets: Vec<_> = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!(offsets, [$((stringify!($field), offset_of!($rust, $field))),*]);
        assert_eq!(*span as usize, size_of::<$rust>());
    };
}

#[test]
fn structs_are_laid_out_alike_in_wgsl_and_rust() {
    // An instance is read as one texel of four words.
    assert_eq!(
        [offset_of!(Instance, position), offset_of!(Instance, weight_and_size), size_of::<Instance>()],
        [0, 12, 16]
    );
    assert!(shaders::POINTS.source.contains(&format!("index & {}u", super::table::WIDTH - 1)));
    assert_layout!("Level" in POINTS is Level: first width height texel_px);
    assert_layout!("Stage" in SOLID is Stage: right down forward center_px size_px focal_px fit_px exposure lift);
    assert_layout!("Room" in GLOSS is Layout: eye tile half softness to_light widest_margin cell_size shadows cells reflections);
    assert!(shaders::GLOSS.source.contains(&format!("index & {}u", super::table::WIDTH - 1)));
    assert_layout!("View" in POINTS is Uniforms:
        right down forward center_px size_px focal_px pivot_depth fineness widest_glow_px
        star_count point_count point_share point_light rank_offset rank_power nearness_power home_scale_px least_weight brightest_grain grain_counts
        glow_count glow_light glow_size halo_px dust_count dust_opacity dust_size bloom exposure glow_shown halo_share black roundness is_doppler
        levels
    );
}
