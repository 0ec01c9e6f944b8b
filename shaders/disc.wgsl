// Shared by the two passes that draw a solid point, as a disc that bulges toward the eye.

#import view
#import splat
#import chunk

@group(1) @binding(2) var<storage> tints: array<u32>;

// Software drivers cut a longer loop than this radius takes.
const WIDEST_PX: f32 = 110.0;
const NARROWEST_PX: f32 = 0.9;
const LEAST_BULGE: f32 = 0.25;

struct Disc {
    // The disc's center in pixels, and the first and last pixel of its bounding box.
    center: vec2f,
    low: vec2f,
    high: vec2f,
    radius_px: f32,
    // The inverse of the disc's depth, in pixels per unit, and its growth for one radius toward the eye.
    nearness: f32,
    thickness: f32,
    color: vec3f,
}

// Projects an instance. A disc that cannot be seen has no pixels.
fn disc(index: u32) -> Disc {
    let point = see(index);
    let packed = unpack4x8unorm(tints[index]);
    let radius_px = clamp(point.size * point.scale_px, NARROWEST_PX, WIDEST_PX);
    let center = point.pixel - 0.5;
    let high = min(floor(center + radius_px), vec2f(view.size_px) - 1.0);
    let is_seen = chunk.first + index < view.star_count && point.weight > 0.0 && packed.a > 0.0;
    return Disc(
        center,
        max(ceil(center - radius_px), vec2f(0.0)),
        select(vec2f(-1.0), high, is_seen),
        radius_px,
        point.scale_px,
        point.scale_px * radius_px / view.focal_px,
        packed.rgb,
    );
}

// Returns the normal that a ball would have at a pixel. Outside the disc, z is 0.
fn bulge(own: Disc, pixel: vec2f) -> vec3f {
    let offset = (pixel - own.center) / own.radius_px;
    return vec3f(offset, sqrt(max(1.0 - dot(offset, offset), 0.0)));
}

fn nearness_at(own: Disc, normal: vec3f) -> f32 {
    return own.nearness + own.thickness * normal.z * max(view.roundness, LEAST_BULGE);
}

fn place(pixel: vec2f) -> u32 {
    return u32(pixel.y) * view.size_px.x + u32(pixel.x);
}

fn after(own: Disc, pixel: vec2f) -> vec2f {
    return select(vec2f(pixel.x + 1.0, pixel.y), vec2f(own.low.x, pixel.y + 1.0), pixel.x == own.high.x);
}
