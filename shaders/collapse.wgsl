// One level of a pyramid: its own sums, plus all coarser levels (`source`) enlarged.

#import view
#import cover
#import screen

@group(0) @binding(3) var<storage> sums: array<vec4u>;
@group(0) @binding(4) var<uniform> level: Level;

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

@fragment
fn finest_glow(in: Fragment) -> @location(0) vec4f {
    return own(in.pixel.xy) + sample(source, coarser_uv(in.pixel.xy));
}
