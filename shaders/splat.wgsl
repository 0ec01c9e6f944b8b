// Shared by the passes that add instances into a buffer of fixed-point sums.

#import view

struct Chunk {
    first: u32,
}

@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(1) @binding(0) var<uniform> chunk: Chunk;
// `Instance` in src/view/stars.rs: a position, and then weight and size.
@group(1) @binding(1) var<storage> instances: array<vec4u>;

// A sum with this bit set is full, and is read as full whatever its other bits are.
const FULL: u32 = 0x80000000u;
// The most that one instance adds to a sum. It is less than a full sum.
const LARGEST_ADDITION: f32 = 1024.0;

struct Seen {
    pixel: vec2f,
    // Pixels per unit of length at its depth.
    scale_px: f32,
    // Depth about the pivot, squeezed into -1 to 1.
    nearly_depth: f32,
    // The star's weight, which fades to 0 as it passes the camera.
    weight: f32,
    size: f32,
}

fn see(index: u32) -> Seen {
    let instance = instances[index];
    let position = vec4f(bitcast<vec3f>(instance.xyz), 1.0);
    let depth = dot(view.forward, position);
    let near = 0.02 * view.pivot_depth;
    let scale_px = view.focal_px / max(depth, near);
    let past_pivot = depth - view.pivot_depth;
    let weight = bitcast<f32>(instance.w & 0xffff0000u);
    return Seen(
        view.center_px + scale_px * vec2f(dot(view.right, position), dot(view.down, position)),
        scale_px,
        past_pivot / (abs(past_pivot) + 2.0),
        weight * smoothstep(near, 4.0 * near, depth),
        bitcast<f32>(instance.w << 16u),
    );
}

// Added before rounding down, so that light fainter than one count still adds up on average.
fn dither(rank: u32) -> f32 {
    return f32((rank * 0x9e3779b9u) >> 8u) / 16777216.0;
}

fn counts(amount: vec4f, rounding: f32) -> vec4u {
    return vec4u(vec4i(min(amount, vec4f(LARGEST_ADDITION)) * ONE + rounding));
}

// Adds to a sum that saturates, however many threads add at once. The addition that wraps the sum around sees that in
// the old value, and sets the top bit again. After the last such addition nothing clears that bit.
fn add(at: u32, amount: u32) {
    if atomicAdd(&sums[at], amount) > ~amount {
        atomicOr(&sums[at], FULL);
    }
}

fn add3(at: u32, amount: vec4u) {
    add(at, amount.x);
    add(at + 1u, amount.y);
    add(at + 2u, amount.z);
}

// The shares of the four texels around a point that is `part` past the first one's center, row by row.
fn bilinear(part: vec2f) -> vec4f {
    return vec2f(1.0 - part.x, part.x).xyxy * vec2f(1.0 - part.y, part.y).xxyy;
}

// Where those four texels are from the first, in rows of this width.
fn corners(width: u32) -> vec4u {
    return vec4u(0u, 1u, width, width + 1u);
}
