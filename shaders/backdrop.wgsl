// What is behind a figure: night blue, a little lighter around it.

@vertex
fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32((index << 1u) & 2u) * 2.0 - 1.0, 1.0 - f32(index & 2u) * 2.0, 0.0, 1.0);
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let away = (pixel.xy - stage.center_px) / stage.fit_px;
    let nearness = 1.0 / (1.0 + 2.2 * dot(away, away));
    let levels = mix(vec3f(3.0, 4.0, 9.0), vec3f(15.0, 20.0, 37.0), nearness) + stage.lift * vec3f(20.0, 22.0, 29.0);
    return vec4f(levels / 255.0 + dither(pixel.xy), 1.0);
}
