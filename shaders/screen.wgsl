// Shared by the passes that filter a texture of starlight.

#import view

@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var source: texture_2d<f32>;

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
