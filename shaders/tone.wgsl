// From linear light (`source`) to the screen's sRGB.

@group(0) @binding(3) var bloom: texture_2d<f32>;

// Lifts the faint outskirts and compresses the core, as astronomers stretch their photographs.
fn curve(light: vec3f) -> vec3f {
    let stretched = light * (light + 0.003) / (light + 0.012);
    return stretched / (stretched + 0.72);
}

fn srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

// Noise between 0 and 1 without clumps (Roberts's R2 sequence).
fn noise(pixel: vec2u) -> f32 {
    return f32((pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u) >> 8u) / 16777216.0;
}

@fragment
fn main(in: Fragment) -> @location(0) vec4f {
    let pixel = vec2u(in.pixel.xy);
    let light = view.exposure * mix(textureLoad(source, pixel, 0).rgb, sample(bloom, in.uv).rgb, view.bloom);
    // Bending each channel alone washes colors out; bending only the brightest never reaches white.
    let brightest = max(max(light.r, light.g), max(light.b, 1e-9));
    let bent = curve(light);
    let top = max(max(bent.r, bent.g), bent.b);
    let color = mix(light * top / brightest, bent, top);
    // Dither hides the steps between 8-bit levels, and leaves black black.
    return vec4f(srgb(saturate(1.03 * color)) + 0.98 * (noise(pixel) - 0.5) / 255.0, 1.0);
}
