// Moves every body, and sums m x for each batch.
//
//     v += a before;    x += v drift;    v += a after

#import group
#import size
#import field
#import total

struct Job {
    first_group: vec4u,
    // The center in these arguments is not used, since the CPU may not have read back the latest one.
    field: Field,
    before: f32,
    drift: f32,
    after: f32,
    count: u32,
    first_batch: u32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> velocities: array<vec4f>;
@group(0) @binding(3) var<storage> forces: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> moments: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> summary: Summary;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let batch = job.first_group.x + group.x;
    let end = min((batch + 1u) * BATCH, job.count);
    let kick = vec3f(job.before, job.drift, job.after);
    let center = summary.center;
    var moment = vec3f();
    var largest = vec2u();
    for (var body = batch * BATCH + lane; body < end; body += THREADS) {
        let point = points[body];
        let old = velocities[body];
        let acceleration = force_on(body, point, center).xyz;
        let drifting = fma(acceleration, kick.xxx, old.xyz);
        let position = fma(drifting, kick.yyy, point.xyz);
        let velocity = fma(acceleration, kick.zzz, drifting);
        if kick.y != 0.0 {
            points[body] = vec4f(position, point.w);
        }
        velocities[body] = vec4f(velocity, old.w);
        moment += point.w * position;
        largest = max(largest, vec2u(size_bits(position), size_bits(velocity)));
    }
    // A record is seldom broken, so few threads write.
    if largest.x > atomicLoad(&summary.farthest) {
        atomicMax(&summary.farthest, largest.x);
    }
    if largest.y > atomicLoad(&summary.fastest) {
        atomicMax(&summary.fastest, largest.y);
    }
    let sum = total(lane, vec4f(moment, 0.0));
    if lane == 0u {
        moments[job.first_batch + batch] = sum;
    }
}
