// Moves the instances that are shown a share of the way to the latest ones, as src/app/worker/tween.rs does in main memory.

struct Job {
    first_group: vec4u,
    share: f32,
    count: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> latest: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> shown: array<vec4u>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let rank = job.first_group.x * 256u + thread.x;
    if rank < job.count {
        let position = mix(bitcast<vec3f>(shown[rank].xyz), bitcast<vec3f>(latest[rank].xyz), job.share);
        shown[rank] = vec4u(bitcast<vec3u>(position), latest[rank].w);
    }
}
