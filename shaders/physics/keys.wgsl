// Morton keys that float. The top four bits name a cube around the origin, each 32 times smaller than
// the last, and the other 60 a place in the smallest that holds the body. So far bodies do not cost the
// others their resolution.

#import group
#import size
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage> reach: u32;
@group(0) @binding(3) var<storage, read_write> entries: array<Entry>;

// Ten bits of each axis, taking turns.
fn interleaved(cell: vec3u) -> u32 {
    var bits = cell & vec3u(0x3ffu);
    bits = (bits | (bits << vec3u(16u))) & vec3u(0x030000ffu);
    bits = (bits | (bits << vec3u(8u))) & vec3u(0x0300f00fu);
    bits = (bits | (bits << vec3u(4u))) & vec3u(0x030c30c3u);
    bits = (bits | (bits << vec3u(2u))) & vec3u(0x09249249u);
    return (bits.x << 2u) | (bits.y << 1u) | bits.z;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let body = job.first_group.x * THREADS + thread.x;
    if body >= job.count {
        return;
    }
    let place = points[body].xyz;
    let outermost = clamp(reach >> 23u, 80u, 240u);
    let cube = min((outermost - min(size_bits(place) >> 23u, outermost)) / 5u, 15u);
    // Within a quarter of the origin, which goes to a third so that no cut runs along a disk.
    let scaled = place * bitcast<f32>((251u - outermost + 5u * cube) << 23u);
    let cell = vec3u(clamp(scaled + 1.0 / 3.0, vec3f(), vec3f(0.75)) * 1048576.0);
    let coarse = interleaved(cell >> vec3u(10u));
    entries[body] = Entry((coarse << 30u) | interleaved(cell), (cube << 28u) | (coarse >> 2u), body);
}
