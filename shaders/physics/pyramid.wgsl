// One level of the pyramid of moments, from the level below. Any run of leaves is a few of its pieces.

#import group
#import moments

struct Job {
    first_group: vec4u,
    // Where the level below starts, and its length. This one follows it, and leaves out what is left over.
    below: u32,
    len: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> pyramid: array<Moments>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = job.first_group.x * THREADS + thread.x;
    if index < job.len / FAN {
        let first = job.below + FAN * index;
        pyramid[job.below + job.len + index] =
            merged(merged(pyramid[first], pyramid[first + 1u]), merged(pyramid[first + 2u], pyramid[first + 3u]));
    }
}
