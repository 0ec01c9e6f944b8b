// Shared by the passes that compute every pixel of a texture.

@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;

struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Fragment {
    let uv = vec2f(f32((index << 1u) & 2u), f32(index & 2u));
    return Fragment(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn sample(image: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(image, smooth_sampler, uv, 0.0);
}

// The mean of four bilinear samples of `source`, this many of its texels to each side.
fn blurred(uv: vec2f, texels: f32) -> vec4f {
    let d = texels / vec2f(textureDimensions(source));
    let e = vec2f(d.x, -d.y);
    return 0.25 * (sample(source, uv + d) + sample(source, uv - d) + sample(source, uv + e) + sample(source, uv - e));
}

fn from_counts(sum: vec4u) -> vec4f {
    return vec4f(vec4i(min(sum, vec4u(0x7fffffffu)))) / ONE;
}
