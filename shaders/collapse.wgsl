// One level of a pyramid: its own sums, plus all coarser levels (`source`) enlarged.

@group(0) @binding(3) var<storage, read> sums: array<vec4u>;
@group(0) @binding(4) var<uniform> level: Level;

fn own(pixel: vec2f) -> vec4f {
    return from_counts(sums[level.first + u32(pixel.y) * level.width + u32(pixel.x)]);
}

fn coarser(pixel: vec2f) -> vec4f {
    return blurred((0.5 * (pixel - MARGIN) + MARGIN) / vec2f(textureDimensions(source)), 0.5);
}

@fragment
fn glow(in: Fragment) -> @location(0) vec4f {
    return own(in.pixel.xy) + coarser(in.pixel.xy);
}

// Moves the moments of depth back to the range -1 to 1, where half floats hold them best.
@fragment
fn dust(in: Fragment) -> @location(0) vec4f {
    let m = own(in.pixel.xy);
    return vec4f(m.x, 2.0 * m.y - m.x, 4.0 * (m.z - m.y) + m.x, 0.0) + coarser(in.pixel.xy);
}
