// Shared by the passes that add instances into a buffer of fixed-point sums.

#import view

struct Chunk {
    first: u32,
}

@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;
@group(1) @binding(0) var<uniform> chunk: Chunk;
// `Instance` in src/view/stars.rs: a position, and then weight and size.
@group(1) @binding(1) var instances: texture_2d<u32>;

// A sum with this bit set is full, and is read as full whatever its other bits are.
const FULL: u32 = 0x80000000u;
const LARGEST_ADDITION: f32 = 4194304.0;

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
    let instance = textureLoad(instances, cell(index), 0);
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
    return vec4u(vec4i(min(amount * ONE, vec4f(LARGEST_ADDITION)) + rounding));
}

// Adds to three sums, and returns their old bits together.
fn add3(at: u32, amount: vec4u) -> u32 {
    return atomicAdd(&sums[at], amount.x) | atomicAdd(&sums[at + 1u], amount.y) | atomicAdd(&sums[at + 2u], amount.z);
}

// Pushes a full sum back, long before it can wrap around. Guarding every sum that an instance adds
// to would cost as much as the adding, so instances take turns among them by rank.
fn guard(old: u32, at: u32) {
    if old >= FULL {
        atomicMin(&sums[at], FULL);
    }
}

// How an amount is shared among the four texels around it.
struct Shares {
    weights: vec4f,
    // From the first of the four.
    offsets: vec4u,
}

// For a point that is `part` past the first texel's center, in rows of `width`. If it is `round`, the
// weights are bilinear. Otherwise the last is 0, which saves a quarter of the adding. The other three
// are as smooth and as well centered, but lean along a diagonal, so ranks take turns between the two.
fn shares(part: vec2f, width: u32, rank: u32, round: bool) -> Shares {
    let mirrored = (rank >> 4u) & 1u;
    let x = select(part.x, 1.0 - part.x, mirrored == 1u);
    let low = min(x, part.y);
    let high = max(x, part.y);
    let last = select(0.0, low * (1.0 - high), round);
    let sides = vec2u(1u - mirrored, mirrored + width);
    return Shares(
        vec4f(1.0 - high - last, low - last, high - low + last, last),
        vec4u(mirrored, 1u - mirrored + width, select(sides.yx, sides, x > part.y)),
    );
}
