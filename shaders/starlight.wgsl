// Shared by the two passes that draw each star: as a point, and as a glow.

@group(0) @binding(2) var dust: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;
@group(1) @binding(2) var<storage, read> tints: array<u32>;

struct Tint {
    // Linear, and about equally bright whatever the hue.
    color: vec3f,
    // The share of the star's light that is in its point.
    point_share: f32,
}

fn tint(index: u32) -> Tint {
    let packed = unpack4x8unorm(tints[index]);
    let color = packed.rgb * packed.rgb * (0.8 + 0.2 * packed.rgb);
    let brightest = max(color.r, max(color.g, color.b));
    let evened = color * brightest / max(dot(color, vec3f(0.3, 0.45, 0.25)), 1e-6);
    return Tint(evened, min(view.point_share * packed.a * (255.0 / 64.0), 0.9));
}

// The optical depth along the whole line of sight, and the share of it that is in front of the star.
fn dust_toward(star: Seen) -> vec2f {
    let moments = textureSampleLevel(dust, smooth_sampler, finest_uv(star.pixel), 0.0);
    let total = max(moments.x, 1e-4);
    let mean = moments.y / total;
    let spread = sqrt(max(moments.z / total - mean * mean, 0.0) + 4e-4);
    return vec2f(moments.x, smoothstep(-2.6, 1.6, (star.nearly_depth - mean) / spread));
}
