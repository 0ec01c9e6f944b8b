// The largest size of any coordinate. Floats of one sign are in the order of their bits.

#import group
#import size
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> reach: atomic<u32>;

var<workgroup> own_reach: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if lane == 0u {
        atomicStore(&own_reach, 0u);
    }
    workgroupBarrier();
    let first = (job.first_group.x + group.x) * TILE;
    var largest = 0u;
    for (var body = first + lane; body < min(first + TILE, job.count); body += THREADS) {
        largest = max(largest, size_bits(points[body].xyz));
    }
    atomicMax(&own_reach, largest);
    workgroupBarrier();
    if lane == 0u {
        atomicMax(&reach, atomicLoad(&own_reach));
    }
}
