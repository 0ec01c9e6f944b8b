// How much dust lies between a star and the camera.

#import view
#import seen

@group(0) @binding(2) var dust: texture_2d<f32>;
@group(0) @binding(3) var smooth_sampler: sampler;

// The share of the dust along the line of sight that is in front of the star.
fn dust_in_front_of(star: Seen) -> f32 {
    let moments = textureSampleLevel(dust, smooth_sampler, finest_uv(star.pixel), 0.0);
    let total = max(moments.x, 1e-4);
    let middle = moments.y / total;
    let spread = sqrt(max(moments.z / total - middle * middle, 0.0) + 4e-4);
    return smoothstep(-2.8, 1.5, (star.nearly_depth - middle) / spread);
}
