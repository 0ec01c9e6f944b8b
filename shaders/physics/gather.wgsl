// The bodies in the order of their keys.

#import group
#import entry

struct Job {
    first_group: vec4u,
    count: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> entries: array<Entry>;
@group(0) @binding(2) var<storage> points: array<vec4f>;
// The masses are in w. This is usually the buffer of points.
@group(0) @binding(3) var<storage> masses: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> sorted: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let index = job.first_group.x * THREADS + thread.x;
    if index < job.count {
        let body = entries[index].body;
        sorted[index] = vec4f(points[body].xyz, masses[body].w);
    }
}
