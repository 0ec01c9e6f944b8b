// For each batch, the sums of mass times: 1, velocity, x × v, v², minus the potential, x·a and x².
// The CPU adds the batches up in f64.

#import group
#import field
#import total

struct Job {
    first_group: vec4u,
    field: Field,
    count: u32,
    first_batch: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> points: array<vec4f>;
@group(0) @binding(2) var<storage> velocities: array<vec4f>;
@group(0) @binding(3) var<storage> forces: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> sums: array<mat3x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let batch = job.first_group.x + group.x;
    let end = min((batch + 1u) * BATCH, job.count);
    let center = job.field.center;
    var own = mat3x4f();
    for (var body = batch * BATCH + lane; body < end; body += THREADS) {
        let point = points[body];
        let x = point.xyz - center;
        let v = velocities[body].xyz;
        let force = force_on(body, point, center);
        own += point.w * mat3x4f(
            vec4f(1.0, v),
            vec4f(cross(x, v), dot(v, v)),
            vec4f(-force.w, dot(x, force.xyz), dot(x, x), 0.0),
        );
    }
    let sum = mat3x4f(total(lane, own[0]), total(lane, own[1]), total(lane, own[2]));
    if lane == 0u {
        sums[job.first_batch + batch] = sum;
    }
}
