// One workgroup finds the center of mass from the batches' sums.

#import group
#import total

struct Job {
    first_group: vec4u,
    batches: u32,
    mass: f32,
}

@group(0) @binding(0) var<storage> job: Job;
@group(0) @binding(1) var<storage> moments: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> summary: Summary;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
    let batches = job.batches;
    var own = vec4f();
    for (var batch = lane; batch < batches; batch += THREADS) {
        own += moments[batch];
    }
    let sum = total(lane, own);
    if lane == 0u {
        summary.center = sum.xyz / job.mass;
    }
}
