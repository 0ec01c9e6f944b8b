// The uniforms of the star passes. `Uniforms` in src/render/stars/uniforms.rs has the same layout.

// One level of a pyramid of sums. Its texels are 2^(level + 1) pixels wide.
struct Level {
    first: u32,
    width: u32,
    height: u32,
    texel_px: f32,
}

struct View {
    // Dot each with (position, 1) for the place in view space, in the instances' own unit.
    right: vec4f,
    down: vec4f,
    forward: vec4f,
    center_px: vec2f,
    size_px: vec2u,
    focal_px: f32,
    pivot_depth: f32,
    // Pixels per pixel of a picture 720 high.
    fineness: f32,
    widest_glow_px: f32,

    star_count: u32,
    // The stars before this rank are points, and the rest are grain.
    point_count: u32,
    point_share: f32,
    point_light: f32,
    rank_offset: f32,
    rank_power: f32,
    // Below 1, points change less with distance than true light would.
    nearness_power: f32,
    home_scale_px: f32,
    least_weight: f32,
    // The most flux that a grain can have, and the counts that stand for it.
    brightest_grain: f32,
    grain_counts: f32,

    glow_count: u32,
    glow_light: f32,
    glow_size: f32,
    halo_px: f32,
    dust_count: u32,
    dust_opacity: f32,
    dust_size: f32,
    bloom: f32,
    exposure: f32,
    glow_shown: f32,
    halo_share: f32,
    black: f32,
    // From 0 for solid points that are flat discs, to 1 for balls.
    roundness: f32,
    // Whether the tints hold velocities.
    is_doppler: u32,
    level_count: u32,

    @align(16) levels: array<Level, 12>,
}

@group(0) @binding(0) var<uniform> view: View;

// Light is summed as integers, because there are no float atomics, and because integer sums do not
// depend on their order. This is 1.0.
const ONE: f32 = 1048576.0;
// Texels around each level, for glows whose centers are just outside the picture.
const MARGIN: f32 = 3.0;
// Dust takes more blue than red.
const REDDENING: vec3f = vec3f(0.78, 1.0, 1.28);

// Where a pixel lies in the finest level of a pyramid.
fn finest_uv(pixel: vec2f) -> vec2f {
    let level = view.levels[0];
    return (pixel / level.texel_px + MARGIN) / vec2f(f32(level.width), f32(level.height));
}

fn mean(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0 / 3.0));
}
