// Shared by the passes that add instances into a buffer of fixed-point sums.

#import view

@group(0) @binding(1) var<storage, read_write> sums: array<atomic<u32>>;

// A sum with this bit set is full, and is read as full whatever its other bits are.
const FULL: u32 = 0x80000000u;
// The most that one instance adds to a sum. It is less than a full sum.
const LARGEST_ADDITION: f32 = 1024.0;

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
