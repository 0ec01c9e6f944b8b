//! Shaders and their layouts. Pictures are tested where they are composed, in `video`.

use super::camera::CameraUniforms;
use super::room::Layout;
use super::stars::levels::Level;
use super::stars::patches::Patch;
use super::stars::uniforms::Uniforms;
use crate::gpu::reflection::Reflection;
use crate::gpu::shader;
use crate::view::stars::Instance;
use std::fs;
use std::mem::offset_of;
use std::path::Path;

#[test]
fn every_shader_is_valid_with_its_imports_and_needs_no_optional_capability() {
    let (sources, composed) = (Path::new(env!("CARGO_MANIFEST_DIR")), Path::new(env!("OUT_DIR")));
    for folder in ["shaders", "shaders/physics"] {
        let paths = fs::read_dir(sources.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let paths = Vec::from_iter(paths.filter(|path| path.is_file()));
        let all_text = String::from_iter(paths.iter().map(|path| fs::read_to_string(path).unwrap()));
        let imported = Vec::from_iter(all_text.lines().filter_map(|line| line.strip_prefix("#import ")));
        // An imported file may need names from its importer, and is validated as a part of that.
        for path in
            paths.iter().filter(|path| !imported.iter().any(|name| path.file_stem().unwrap() == *name))
        {
            println!("{path:?}");
            Reflection::of(
                &fs::read_to_string(composed.join(folder).join(path.file_name().unwrap())).unwrap(),
            );
        }
    }
}

macro_rules! assert_layout {
    ($wgsl:literal in $shader:literal is $rust:ty: $($field:ident)*) => {
        let shader = Reflection::of(shader!($shader).source);
        let (offsets, size) = shader.layout($wgsl);
        assert_eq!(offsets, [$((stringify!($field), offset_of!($rust, $field))),*]);
        assert_eq!(size, size_of::<$rust>());
    };
}

#[test]
fn structs_are_laid_out_alike_in_wgsl_and_rust() {
    // An instance is read as a vector of four words.
    assert_eq!(
        [offset_of!(Instance, position), offset_of!(Instance, weight_and_size), size_of::<Instance>()],
        [0, 12, 16]
    );
    assert_layout!("Level" in "stars" is Level: first width height texel_px);
    assert_layout!("Patch" in "threads" is Patch: rows amount scale first count);
    assert_layout!("CameraUniforms" in "solid" is CameraUniforms: right down forward center_px size_px focal_px fit_px exposure lift paper);
    assert_layout!("Room" in "gloss" is Layout: eye tile half softness to_light widest_margin cell_size shadows cells reflections);
    assert_eq!(
        Reflection::of(shader!("gloss").source).constant("TABLE_WIDTH"),
        super::room::table::WIDTH as usize
    );
    assert_layout!("View" in "stars" is Uniforms:
        right down forward center_px size_px focal_px pivot_depth fineness widest_glow_px
        star_count point_count point_share point_light rank_offset rank_power nearness_power home_scale_px least_weight brightest_grain pattern_glow
        glow_count glow_light glow_size halo_px dust_count dust_opacity dust_size bloom exposure glow_shown halo_share black roundness is_doppler level_count lens_count
        levels lenses
    );
}
