// One level of a pyramid: its own sums, plus all coarser levels (`source`) enlarged.

#import view
#import cover
#import screen

@group(0) @binding(3) var<storage> sums: array<vec4u>;
@group(0) @binding(4) var<uniform> level: Level;
@group(0) @binding(5) var dust: texture_2d<f32>;

fn own(pixel: vec2f) -> vec4f {
    return from_counts(sums[level.first + u32(pixel.y) * level.width + u32(pixel.x)]);
}

// Moves the moments of depth back to the range -1 to 1, where half floats hold them best.
fn own_dust(pixel: vec2f) -> vec4f {
    let m = own(pixel);
    return vec4f(m.x, 2.0 * m.y - m.x, 4.0 * (m.z - m.y) + m.x, 0.0);
}

fn coarser_uv(pixel: vec2f) -> vec2f {
    return (0.5 * (pixel - MARGIN) + MARGIN) / vec2f(textureDimensions(source));
}

@fragment
fn coarse_dust(in: Fragment) -> @location(0) vec4f {
    return own_dust(in.pixel.xy) + blurred(coarser_uv(in.pixel.xy), 0.5);
}

@fragment
fn coarse_glow(in: Fragment) -> @location(0) vec4f {
    return own(in.pixel.xy) + blurred(coarser_uv(in.pixel.xy), 0.5);
}

// The finest level has three quarters of the texels, and needs no more than one sample.
@fragment
fn finest_dust(in: Fragment) -> @location(0) vec4f {
    return own_dust(in.pixel.xy) + sample(source, coarser_uv(in.pixel.xy));
}

// The glow as seen through the dust, and in alpha its brightness without the dust.
@fragment
fn finest_glow(in: Fragment) -> @location(0) vec4f {
    let glow = own(in.pixel.xy) + sample(source, coarser_uv(in.pixel.xy));
    let depth = textureLoad(dust, vec2u(in.pixel.xy), 0).x * REDDENING;
    // Only the mean share of dust in front of this texel's light is known. Some light lies nearer
    // than that and some farther, and the nearer part is what keeps a thick lane from going black.
    let share = saturate(glow.a / max(mean(glow.rgb), 1e-6));
    let scatter = 0.8 * min(share, 1.0 - share);
    let passed = 0.5 * (exp(-depth * (share - scatter)) + exp(-depth * (share + scatter)));
    return vec4f(glow.rgb * passed, mean(glow.rgb));
}
