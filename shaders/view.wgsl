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
    // The most flux that a grain can have.
    brightest_grain: f32,
    // The factor on the wide points of patterns, which do not give way as the glow does.
    pattern_glow: f32,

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
    lens_count: u32,

    @align(16) levels: array<Level, 12>,
    // Each black hole's pixel, depth and Schwarzschild radius.
    lenses: array<vec4f, 16>,
}

@group(0) @binding(0) var<uniform> view: View;

// Light is summed as integers, because there are no float atomics, and because integer sums do not
// depend on their order. This is 1.0.
const ONE: f32 = 1048576.0;
// Texels around each level, for glows whose centers are just outside the picture.
const MARGIN: f32 = 3.0;
// The radius of a black hole's shadow, in Schwarzschild radii.
const SHADOW_RADII: f32 = 2.6;
// The sums of each pixel in `planes`: the grain, the optical depth of narrow threads, and the points' brightness times
// the share of the dust that is in front of them.
const GRAIN: u32 = 0u;
const THREADS: u32 = 1u;
const BEHIND: u32 = 2u;

// Where a pixel lies in the finest level of a pyramid.
fn finest_uv(pixel: vec2f) -> vec2f {
    let level = view.levels[0];
    return (pixel / level.texel_px + MARGIN) / vec2f(f32(level.width), f32(level.height));
}

// 0 within a black hole's shadow and 1 outside it, at a distance from its center.
fn outside_shadow(lens: vec4f, away_px: f32) -> f32 {
    let radius_px = SHADOW_RADII * lens.w * view.focal_px / lens.z;
    return smoothstep(0.9 * radius_px, 1.1 * radius_px, away_px);
}

fn mean(color: vec3f) -> f32 {
    return dot(color, vec3f(1.0 / 3.0));
}
