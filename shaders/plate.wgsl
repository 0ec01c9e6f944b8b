// Turns a picture of stars into dark ones on white, as on a photographic plate.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32((index << 1u) & 2u) * 2.0 - 1.0, 1.0 - f32(index & 2u) * 2.0, 0.0, 1.0);
}

// This is `on_paper` of src/base/color.rs.
@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = textureLoad(source, vec2u(pixel.xy), 0).rgb;
    let luma = dot(color, vec3f(0.299, 0.587, 0.114));
    let tint = color - luma;
    let least = min(tint.r, min(tint.g, tint.b));
    let most = max(tint.r, max(tint.g, tint.b));
    let mirrored = clamp(1.025 * (1.0 - luma), min(most - least, 0.42), 1.0);
    let room = min(mirrored / (1e-6 - least), (1.0 - mirrored) / (1e-6 + most));
    return vec4f(mirrored + min(room, 1.2) * tint, 1.0);
}
