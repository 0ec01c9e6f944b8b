// How much dust lies between a star and the camera.

#import view
#import splat

@group(0) @binding(2) var dust: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

// The optical depth along the whole line of sight, and the share of it that is in front of the star.
fn dust_toward(star: Seen) -> vec2f {
    let moments = textureSampleLevel(dust, smooth_sampler, finest_uv(star.pixel), 0.0);
    let total = max(moments.x, 1e-4);
    let middle = moments.y / total;
    let spread = sqrt(max(moments.z / total - middle * middle, 0.0) + 4e-4);
    return vec2f(moments.x, smoothstep(-2.8, 1.5, (star.nearly_depth - middle) / spread));
}
