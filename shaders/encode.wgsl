// Converts linear light to a picture's levels.

fn srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

// Noise between 0 and 1 without clumps (Roberts's R2 sequence).
fn noise(pixel: vec2u) -> f32 {
    return f32((pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u) >> 8u) / 16777216.0;
}

// Hides the steps between 8-bit levels, and leaves black black.
fn dither(pixel: vec2f) -> f32 {
    return 0.98 * (noise(vec2u(pixel)) - 0.5) / 255.0;
}
