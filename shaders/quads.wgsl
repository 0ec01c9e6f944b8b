// The plain way to draw stars, for the benchmark to compare with: a 2-pixel quad for each, blended.

struct Plain {
    clip_from_instance: mat4x4f,
    // Half a quad, in clip space.
    corner: vec4f,
}

@group(0) @binding(0) var<uniform> plain: Plain;

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) position: vec3f) -> @builtin(position) vec4f {
    let clip = plain.clip_from_instance * vec4f(position, 1.0);
    let side = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    return clip + vec4f(side * plain.corner.xy * clip.w, 0.0, 0.0);
}

@fragment
fn color() -> @location(0) vec4f {
    return vec4f(0.02, 0.02, 0.03, 1.0);
}
